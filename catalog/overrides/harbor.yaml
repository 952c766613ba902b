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
  - With `pv_type = "s3"`, the default, set `s3_uid`; the platform makes a bucket in that account. With `"local"`, images lie on a disk of `resource_disk` GB.
  - A full name in `domain` needs an A record that points at the realm's ingress before you apply. A single label gets a name in the realm's own zone.
  - The administrator's password is `vault_secrets["adminPass"]`.
