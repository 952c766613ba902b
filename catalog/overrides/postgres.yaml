summary: Managed PostgreSQL cluster on Kubernetes (Zalando operator) with S3 backups, users and databases.
operations:
  create: {timeout: 20m}
  restart: {description: Deletes the cluster's pods so that they start again. It can break the cluster.}
  recovery: {timeout: 20m}
params:
  clusterConfiguration.disk: {floor_when: autoscaleConfiguration.enabled}
  clusterConfiguration.replicas: {description: "Number of nodes, the master included."}
  startupConfiguration.recoveryPoint: {description: The point to restore to. The platform does not state the format.}
  postgresConfiguration: {description: The PostgreSQL server.}
  postgresConfiguration.version: {description: Major version of PostgreSQL.}
  postgresConfiguration.poolerMaster: {description: "Whether writes go through PgBouncer, an extra pod of 200 millicores and 400 MiB."}
  postgresConfiguration.poolerSlave: {description: "Whether reads go through PgBouncer, an extra pod of 200 millicores and 400 MiB."}
  postgresConfiguration.sslRequired:
    description: Whether clients must use TLS.
    opens_access: true
    checks:
      - when: &mtls {mtlsConfiguration.type: {in: [manual, auto]}}
        on: [create, recovery]
        in: ["true"]
        text: must be true for client certificates; turn it on, or set mtls_configuration.type to off
      - when: *mtls
        on: [modify]
        in: ["true"]
        doubtful: true
        text: is off, so the platform will refuse client certificates; turn it on, or set mtls_configuration.type to off
  postgresConf: {description: "Runtime settings, under PostgreSQL's own names."}
  postgresConf.log_connections: {description: Whether connections are logged.}
  postgresConf.log_disconnections: {description: Whether disconnections are logged.}
  postgresConf.max_connections: {description: Greatest number of connections.}
  backupConfiguration.s3Uid:
    description: The S3 account that holds the backups. The platform needs one.
    needed: true
    checks:
      - on: [create]
        not_in: [00000000-0000-0000-0000-000000000000]
        text: names no S3 account; set it to the id of a nubes_s3
  backupConfiguration.retain: {description: Number of full backups kept.}
  backupConfiguration.incrementCount: {description: Number of incremental backups.}
  mtlsConfiguration: {description: "Client certificates, which need ssl_required."}
  mtlsConfiguration.type: {description: "Who issues the certificates: nobody (off), you (manual) or the platform (auto)."}
  mtlsConfiguration.durationCA: {description: "Lifetime of the authority, in hours, for type auto."}
  mtlsConfiguration.durationServer:
    description: "Lifetime of the server's certificate, in hours, for type auto."
    checks:
      - {at_most: durationCA, text: "exceeds duration_ca; lower it, or raise duration_ca"}
  mtlsConfiguration.certCA: {description: "The authority's certificate as one line of base64, for type manual."}
  mtlsConfiguration.certServer: {description: "The server's certificate as one line of base64, for type manual."}
  mtlsConfiguration.refreshCert: {description: Turning it on renews the certificate once., momentary: true}
  accessConfiguration.slaveIpSpace:
    checks:
      - when: {clusterConfiguration.replicas: {at_most: 1}}
        in: ["", no-needed]
        doubtful: true
        text: has no effect on a cluster of one node; set it to no-needed, or raise cluster_configuration.replicas
endpoints:
  host:
    description: Host name of the master, inside the realm.
    from: ["{internalMaster}", "{internalConnect.master.master.master}", "{internalConnect.master}"]
    moves_with: [postgresConfiguration.poolerMaster]
  replica_host:
    description: Host name for reads from the replicas, inside the realm.
    from: ["{internalSlave}", "{internalConnect.slave}"]
    form: host
    moves_with: [clusterConfiguration.replicas, postgresConfiguration.poolerSlave]
  port: {from: ["5432"]}
  external_host: {from: ["{externalMaster}", "{externalConnect.master.ip}"]}
subresources:
  backup:
    summary: A backup of a PostgreSQL cluster, made once. The platform cannot delete it.
    named_by_platform: backupName
  database:
    summary: A database of a PostgreSQL cluster.
    params:
      dbOwner:
        description: The user that owns it. The user must exist.
        checks:
          - {names: user, text: "names no user of the cluster; create a nubes_postgres_user first, and refer to its username"}
  user:
    summary: A user of a PostgreSQL cluster, with a password that the platform generates.
    holds_data: false
    password: true
    uri:
      scheme: postgresql
      description: The address to sign in with, password included. Append `/DATABASE`, and `?sslmode=require` if the cluster requires TLS.
    needed_by: {database: dbOwner}
    params:
      role: {description: "app_user reads and writes rows; ddl_user also makes databases and roles."}
      mtlsAccess: {description: Whether the user may sign in with a certificate and no password., opens_access: true}
      username:
        checks:
          - {avoids: "(?i)^(admin|postgres|standby)$", text: is a name that the cluster reserves; choose another}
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
