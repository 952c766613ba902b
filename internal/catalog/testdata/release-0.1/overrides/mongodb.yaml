summary: MongoDB replica set on Kubernetes (Percona operator) with S3 backups, rollback and users.
operations:
  rollback: {description: Restores the cluster from one of its backups. Later changes are lost., as_resource: true}
params:
  clusterConfiguration.disk: {grow_only: true}
  backupConfiguration.retain: {description: Number of scheduled backups kept.}
  mongoConfiguration: {description: The MongoDB server.}
  mongoConfiguration.tls: {description: Whether external connections may use TLS.}
  backupName: {description: The backup to restore from.}
subresources:
  backup:
    summary: A backup of a MongoDB cluster that is kept until it is deleted.
    params:
      backupName: {description: Name of the backup.}
  user:
    summary: A user of a MongoDB cluster, with a password that the platform generates.
    holds_data: false
    password: true
    params:
      dbName: {description: The database that the role applies to. It is made if it is missing.}
      role: {description: The user's role in that database.}
rules:
  - mongoConfiguration.tls and backupConfiguration.s3Uid are set at create only; modify takes neither.
  - tls true selects mode allowTLS (plain and TLS both accepted), false selects disabled. The manual gives the default as false, the parameter has an empty one.
  - 'With TLS, create stores the client certificates in Vault: block cer, fields ca, cer and key, each base64. External TLS connections present that certificate; internal ones are plain.'
  - disk can only grow. Lowering replicas is discouraged but not stated to be refused.
  - The manual calls all modify parameters optional, with stored values filled in; the definitions flag them required.
  - masterIpSpace = no-needed means no external address. An empty access list admits every source.
  - retain rotates scheduled backups only. A backup from create_backup stays until delete_backup removes it.
  - rollback takes the name of an existing backup in state ready, scheduled or manual. Scheduled names look like cron-mongok8s-...-<YYYYMMDDhhmmss>.
  - deleteS3Bucket false keeps the bucket and its backups. The manual gives the default as false, the parameter as true.
  - User names are unique within the cluster; a duplicate create_user fails.
  - create_user and modify_user create the named database if it is missing; modify_user needs an existing user.
  - delete_user and delete_backup take an array of names, whereas their create operations take one string.
  - Outputs internalConnect and externalConnect are endpoints of the whole replica set; their inner structure is not documented.
  - Port 27017. Connection strings need replicaSet=rs0, or writes may hit a secondary; the documented ones also set authSource=admin.
