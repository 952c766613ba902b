summary: MongoDB replica set on Kubernetes (Percona operator) with S3 backups, rollback and users.
operations:
  rollback: {description: Restores the cluster from one of its backups. Later changes are lost., as_resource: true, restores: true}
  create: {timeout: 15m}
params:
  clusterConfiguration.disk: {grow_only: true}
  backupConfiguration.retain: {description: Number of scheduled backups kept.}
  mongoConfiguration: {description: The MongoDB server.}
  mongoConfiguration.tls: {description: Whether external connections may use TLS.}
  backupName:
    description: The backup to restore from.
    checks:
      - {names: backup, doubtful: true, text: "names no backup that the instance shows; check it, or reconcile the instance if the backup is new"}
  clusterConfiguration.replicas:
    checks:
      - at_least: before:clusterConfiguration.replicas
        doubtful: true
        text: goes down, which the platform advises against; make a backup first
endpoints:
  host: {description: "Host name of the replica set, inside the realm.", from: ["{internalConnect}"]}
  port: {from: ["27017"]}
  external_host: {from: ["{externalConnect}"]}
subresources:
  backup:
    summary: A backup of a MongoDB cluster that is kept until it is deleted.
    params:
      backupName: {description: Name of the backup.}
  user:
    summary: A user of a MongoDB cluster, with a password that the platform generates.
    holds_data: false
    password: true
    uri: {scheme: mongodb, database: dbName, query: "replicaSet=rs0&authSource=admin"}
    params:
      dbName: {description: The database that the role applies to. It is made if it is missing.}
      role: {description: The user's role in that database.}
    rules:
      - '`username` must be unique in the cluster.'
      - The database in `db_name` is made if it is missing.
rules:
  - 'Backups are compulsory: set `backup_configuration.s3_uid` to an existing `nubes_s3`. That and `mongo_configuration.tls` cannot change later.'
  - With `tls`, the server takes both plain and TLS connections; without it, only plain ones. Connections inside the realm are plain.
  - 'A TLS client presents the certificate in `vault_secrets["cer"]`: a JSON object whose keys ca, cer and key are in base64.'
  - '`cluster_configuration.disk` can only grow. The platform advises against lowering `cluster_configuration.replicas`.'
  - With an external address (`master_ip_space`), list in `master_access_list` who may connect. An empty list admits everyone. Without an external address the list has no effect.
  - '`backup_configuration.retain` counts scheduled backups only. A `nubes_mongodb_backup` stays until it is deleted.'
  - Deleting the cluster keeps the bucket with its backups, unless `delete_s3_bucket` is set.
  - '`nubes_mongodb_rollback` takes the name of a finished backup, made by you or on schedule. Scheduled ones are named like cron-mongok8s-...-YYYYMMDDhhmmss.'
  - '`host` stands for the whole replica set. Connect with `?replicaSet=rs0&authSource=admin`, as a user''s `uri` does, or writes may reach a secondary.'
