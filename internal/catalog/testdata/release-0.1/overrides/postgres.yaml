summary: Managed PostgreSQL cluster on Kubernetes (Zalando operator) with S3 backups, users and databases.
operations:
  create: {timeout: 7m}
  restart: {description: Deletes the cluster's pods so that they start again. It can break the cluster.}
params:
  clusterConfiguration.disk: {floor_when: autoscaleConfiguration.enabled}
  clusterConfiguration.replicas: {description: "Number of nodes, the master included."}
  startupConfiguration.recoveryPoint: {description: The point to restore to. The platform does not state the format.}
  postgresConfiguration: {description: The PostgreSQL server.}
  postgresConfiguration.version: {description: Major version of PostgreSQL.}
  postgresConfiguration.poolerMaster: {description: "Whether writes go through PgBouncer, an extra pod of 200 millicores and 400 MiB."}
  postgresConfiguration.poolerSlave: {description: "Whether reads go through PgBouncer, an extra pod of 200 millicores and 400 MiB."}
  postgresConfiguration.sslRequired: {description: Whether clients must use TLS.}
  postgresConf: {description: "Runtime settings, under PostgreSQL's own names."}
  postgresConf.log_connections: {description: Whether connections are logged.}
  postgresConf.log_disconnections: {description: Whether disconnections are logged.}
  postgresConf.max_connections: {description: Greatest number of connections.}
  backupConfiguration.s3Uid: {description: The S3 account that holds the backups. The platform needs one.}
  backupConfiguration.retain: {description: Number of full backups kept.}
  backupConfiguration.incrementCount: {description: Number of incremental backups.}
  mtlsConfiguration: {description: "Client certificates, which need ssl_required."}
  mtlsConfiguration.type: {description: "Who issues the certificates: nobody (off), you (manual) or the platform (auto)."}
  mtlsConfiguration.durationCA: {description: "Lifetime of the authority, in hours, for type auto."}
  mtlsConfiguration.durationServer: {description: "Lifetime of the server's certificate, in hours, for type auto."}
  mtlsConfiguration.certCA: {description: "The authority's certificate as one line of base64, for type manual."}
  mtlsConfiguration.certServer: {description: "The server's certificate as one line of base64, for type manual."}
  mtlsConfiguration.refreshCert: {description: Turning it on renews the certificate once., momentary: true}
subresources:
  backup:
    summary: A backup of a PostgreSQL cluster, made once. The platform cannot delete it.
    named_by_platform: backupName
  database:
    summary: A database of a PostgreSQL cluster.
    params:
      dbOwner: {description: The user that owns it. The user must exist.}
  user:
    summary: A user of a PostgreSQL cluster, with a password that the platform generates.
    holds_data: false
    password: true
    needed_by: {database: dbOwner}
    params:
      role: {description: "app_user reads and writes rows; ddl_user also makes databases and roles."}
      mtlsAccess: {description: Whether the user may sign in with a certificate and no password.}
rules:
  - Backups need an existing S3 instance, named by backupConfiguration.s3Uid. create lists the field as an optional string with an all-zero default although it is described as mandatory.
  - 'Reserved user names: admin, postgres, standby.'
  - 'Order: create_user before create_database, because dbOwner must already be a user of the cluster.'
  - delete_user is refused while the user owns a database.
  - An access list matters only once an external IP is reserved; an empty list admits every source.
  - The ip space choices come from the organization that hosts the resource platform. A replica address has effect only if the cluster has a replica.
  - mTLS types manual and auto need postgresConfiguration.sslRequired = true.
  - 'mTLS auto: cert-manager issues the certificates and mTLS works at once. mTLS manual: create publishes a signing request among the instance data; the customer signs it and sends certCA and certServer through modify, and only then does mTLS work.'
  - durationServer may not exceed durationCA. The server certificate renews yearly if its lifetime is over two years, every six months if under.
  - Disk autoscaling runs modify on the instance by itself when its alert fires, so the disk size can change outside the client. A step is at least 1 GB. The hour window (autoscaleConfiguration.schedule) is not implemented yet.
  - recovery restores from a backup and takes a full configuration, platform included. Whether it makes a new instance is not documented.
  - create_backup takes no parameters and has no delete counterpart.
  - restart deletes the pods and can break the cluster.
  - Port 5432. The write host is write.<namespace>, the read host read.<namespace>.
  - In the documented output the internal write host sits three levels deep, at internalConnect.master.master.master.
  - 'The manual''s examples do not always pass the parameter definitions: myapp_user and myapp_db fail the regexes, and 2 replicas is not in the value list.'
