summary: An isolated tenant of VALO Cloud, a document storage and sync product that keeps its data in S3.
delete: {after_suspend: true}
operations:
  modify: {warning: Any change takes the tenant from trial to production., when_output: isDemo}
params:
  domain: {description: One label under valo.ngcloud.ru., unique_in: domain}
  s3Storage: {description: "Storage, in GB."}
  valoOptions: {description: Options of the tariff.}
  valoOptions.userCount: {description: Number of users.}
  valoOptions.requestApproveMaxPeriod: {description: "Time to approve a request, in days."}
  valoOptions.ffOnlineEditor: {description: Whether documents can be edited online.}
  valoOptions.ffWatermark: {description: Whether watermarks are available.}
  valoOptions.ffUserImport: {description: Whether users can be imported.}
  valoOptions.ffThemes: {description: Whether themes are available.}
  valoOptions.ffPublicLink: {description: Whether public links are available.}
  valoOptions.ffLogging: {description: Whether logging is available.}
endpoints:
  url: {from: ["{urlConnect}"]}
rules:
  - A new tenant is a trial of two months, after which the platform suspends it.
  - Any change takes the tenant from trial to production.
  - The platform deletes only a suspended instance, so `delete_on_destroy` suspends it first.
