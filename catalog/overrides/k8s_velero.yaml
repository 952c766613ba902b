summary: Velero backup controller for a Kubernetes realm, writing to an S3 bucket.
params:
  nodeAgentConfiguration: {description: The agent that runs on each worker node.}
  backupConfiguration.s3BucketUid: {description: The bucket that holds the backups., ref: s3bucket}
rules:
  - '`backup_configuration.s3_bucket_uid` must name an existing `nubes_s3bucket`. The platform makes an account for that bucket if there is none.'
  - The node agent runs once on each worker node, so it has no number of replicas.
