summary: Harbor registry for container images, stored in S3 or on local disks.
params:
  domain: {unique_in: domain}
  s3Uid:
    description: "The S3 account that holds the images, for pv_type s3."
    checks:
      - when: {pvType: {in: [s3]}}
        on: [create]
        set: true
        text: must name an S3 account while pv_type is s3, which is the default; set it, or set pv_type to local
  pvType: {description: Where images are stored.}
  resourceDisk: {description: "Disk for images, in GB, for pv_type local."}
  authType: {description: "Who signs in: the registry's own users, or accounts of the cloud."}
endpoints:
  url: {}
rules:
  - With pvType s3, s3Uid is needed and the platform creates a bucket there. With pvType local, resourceDisk is needed.
  - An FQDN as domain has its A record checked; a bare label is added to the realm's DNS zone.
