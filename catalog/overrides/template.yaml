summary: Template service on Kubernetes; it has no manual and no parameter descriptions.
params:
  accessConfiguration.type: {description: How the instance is published.}
  accessConfiguration.domain: {description: One label for a name in the realm's zone.}
endpoints:
  url: {}
