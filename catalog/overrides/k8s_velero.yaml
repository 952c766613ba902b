summary: Velero backup controller for a Kubernetes realm, writing to an S3 bucket.
params:
  nodeAgentConfiguration: {description: The agent that runs on each worker node.}
  backupConfiguration.s3BucketUid: {description: The bucket that holds the backups., ref: s3bucket}
rules:
  - create needs an existing S3 bucket instance (service 13); the platform makes an account for it if there is none.
  - 'The node agent has no replica setting: the platform runs one for each worker node.'
