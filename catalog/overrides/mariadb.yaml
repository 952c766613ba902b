summary: Single-primary MariaDB on Kubernetes (mariadb-operator, no Galera) with S3 backups, users and databases.
params:
  clusterConfiguration.disk: {grow_only: true, floor_when: autoscaleConfiguration.enabled}
  mariadbConfiguration: {description: The MariaDB server.}
  mariadbConfiguration.version: {description: Version of MariaDB., grow_only: true}
  backupConfiguration.retain: {description: "How long backups are kept, in hours."}
  autoscaleConfiguration.quota:
    checks:
      - {at_least: clusterConfiguration.disk, text: "is below cluster_configuration.disk; raise it, even while automatic growth is off"}
endpoints:
  host: {from: ["{internalConnect.master}", "{internalConnect.master.dns}"]}
  port: {from: ["{internalConnect.master.port}", "3306"]}
  external_host: {from: ["{externalConnect.master.dns}", "{externalConnect.master.ip}"]}
subresources:
  database:
    summary: A database of a MariaDB server.
    params:
      dbName:
        checks:
          - not_in: [mysql, sys, information_schema, performance_schema]
            text: is a name that the server reserves; choose another
    rules:
      - '`db_name` must be unique on the server. The names mysql, sys, information\_schema and performance\_schema are reserved.'
      - A database cannot be deleted while a user lists it, so remove the user first. Deleting it destroys its data.
  user:
    summary: A user of a MariaDB server, with all privileges on its databases.
    holds_data: false
    secrets: {field: users}
    uri: {scheme: mysql, database: dbName, description: "The address of the user's first database, password included."}
    params:
      password: {description: The user's password., generate: true, in_vault: users}
      dbName: {description: The databases to grant. They must exist.}
      dbName.dbname:
        description: Name of the database; this key is all in lower case.
        checks:
          - {names: database, text: "names no database of the server; create it first, and refer to its db_name"}
      accessHosts: {description: "The host pattern, as in user@host."}
      username:
        checks:
          - {not_in: [root, healthcheck, mariadb.sys], text: is a name that the server reserves; choose another}
    rules:
      - 'Each database in `db_name` must exist first: refer to its `nubes_mariadb_database`.'
      - The names root, healthcheck and mariadb.sys are reserved.
rules:
  - 'Backups are compulsory: set `backup_configuration.s3_uid` to an existing `nubes_s3`. Nothing in `backup_configuration` can change later.'
  - '`backup_configuration.retain` is in hours: 720 is 30 days.'
  - The platform has no restore. Backups lie in the bucket `technicals3backup-ID`, where ID is the instance's `id`, under mariadb/backups/, and you apply them by hand.
  - '`cluster_configuration.disk` and `mariadb_configuration.version` can only rise. CPU and memory move both ways.'
  - '`autoscale_configuration.quota` must be at least `cluster_configuration.disk`, even while automatic growth is off.'
  - With `autoscale_configuration.enabled`, the platform grows the disk by itself, by 1 GB or more at a time. `cluster_configuration.disk` is then a floor, and a larger disk is no drift.
  - With an external address (`master_ip_space`), list in `master_access_list` who may connect. An empty list admits everyone. Without an external address the list has no effect.
  - Setting `master_ip_space` to `"no-needed"` removes the external address, with its DNS record and firewall rule.
  - There is one node. To stop it, set `suspended`; the disk stays.
  - The administrator's login is in `vault_secrets`, under `"adminUser"` and `"adminPass"`.
