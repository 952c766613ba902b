summary: Managed PostgreSQL cluster on Kubernetes (Zalando operator) with S3 backups, users and databases.
operations:
  create: {timeout: 20m}
  restart: {description: Deletes the cluster's pods so that they start again. It can break the cluster.}
  recovery: {timeout: 20m}
params:
  clusterConfiguration.disk: {floor_when: autoscaleConfiguration.enabled}
  clusterConfiguration.replicas: {description: "Number of nodes, the master included."}
  startupConfiguration.recoveryPoint:
    description: The point to restore to, such as the name of a backup. The platform does not state the format.
    checks:
      - {names: backup, doubtful: true, text: "names no backup that the instance shows; check it, or reconcile the instance if the backup is new"}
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
    summary: A backup of a PostgreSQL cluster, made once.
    named_by_platform: backupName
  database:
    summary: A database of a PostgreSQL cluster.
    params:
      dbOwner:
        description: The user that owns it. The user must exist.
        checks:
          - {names: user, text: "names no user of the cluster; create a nubes_postgres_user first, and refer to its username"}
    rules:
      - '`db_owner` must be a user of the cluster already: refer to its `nubes_postgres_user`.'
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
      - The names admin, postgres and standby are reserved.
      - A user that owns a database cannot be deleted, and so cannot be replaced. Let one user own the database, and give applications others.
      - You cannot choose the password. To get a new one, replace the user.
rules:
  - 'Backups are compulsory: set `backup_configuration.s3_uid` to an existing `nubes_s3`.'
  - With an external address (`master_ip_space`), list in `master_access_list` who may connect. An empty list admits everyone. Without an external address the list has no effect. The same holds for `slave_ip_space` and `slave_access_list`.
  - The IP spaces on offer are those of the organization that hosts the realm. `slave_ip_space` has an effect only with several `cluster_configuration.replicas`.
  - With `autoscale_configuration.enabled`, the platform grows the disk by itself, by 1 GB or more at a time. `cluster_configuration.disk` is then a floor, and a larger disk is no drift.
  - 'Client certificates (`mtls_configuration.type`) need `postgres_configuration.ssl_required`. With `"auto"` they work at once. With `"manual"`, the new instance shows a signing request: sign it, then set `cert_ca` and `cert_server` and apply again.'
  - '`duration_server` may not exceed `duration_ca`. The server''s certificate is renewed yearly if it lasts over two years, and otherwise every six months.'
  - The action `nubes_postgres_recovery` restores from a backup. The platform does not say whether it overwrites this cluster or makes a new one, so expect it to overwrite.
  - The action `nubes_postgres_restart` deletes the pods, which can break the cluster.
