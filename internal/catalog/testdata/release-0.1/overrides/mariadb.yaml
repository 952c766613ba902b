summary: Single-primary MariaDB on Kubernetes (mariadb-operator, no Galera) with S3 backups, users and databases.
params:
  clusterConfiguration.disk: {grow_only: true, floor_when: autoscaleConfiguration.enabled}
  mariadbConfiguration: {description: The MariaDB server.}
  mariadbConfiguration.version: {description: Version of MariaDB., grow_only: true}
  backupConfiguration.retain: {description: "How long backups are kept, in hours."}
subresources:
  database:
    summary: A database of a MariaDB server.
  user:
    summary: A user of a MariaDB server, with all privileges on its databases.
    holds_data: false
    params:
      password: {description: The user's password., generate: true}
      dbName: {description: The databases to grant. They must exist.}
      dbName.dbname: {description: Name of the database; this key is all in lower case.}
      accessHosts: {description: "The host pattern, as in user@host."}
rules:
  - Backups need an existing S3 instance, named by backupConfiguration.s3Uid.
  - backupConfiguration is fixed at create; modify does not take it.
  - backupConfiguration.retain is in hours here (720 = 30 days). The manual gives its default as 7, the parameter as 720.
  - There is no restore operation. Backups lie in bucket technicals3backup-<instanceUid> under mariadb/backups/ and are applied by hand.
  - disk can only grow; cpu and memory move both ways.
  - version can only rise; a downgrade is rejected before anything changes.
  - autoscaleConfiguration.quota must be at least clusterConfiguration.disk.
  - Disk autoscaling runs modify on the instance by itself when its alert fires. A step is at least 1 GB. The hour window is not implemented yet.
  - On modify the platform fills in the stored value for whatever is left unchanged.
  - The manual treats replicas = 0 as another way to suspend, but the type and value list admit only 1.
  - suspend scales the pod to zero; the disk stays.
  - masterIpSpace = no-needed means no external address. Setting it through modify removes the external service, DNS record and firewall rule.
  - externalConnect is missing from the outputs altogether (not empty) while there is no external address.
  - masterAccessList guards port 3306 from outside; an empty list admits every source.
  - 'Reserved database names: mysql, sys, information_schema, performance_schema. create_database also refuses a name already in use.'
  - 'Reserved user names, neither creatable nor deletable: root, healthcheck, mariadb.sys.'
  - 'Order: create_database before create_user. Every database listed for a user must exist, and the user gets ALL PRIVILEGES on it.'
  - delete_database needs an existing database that no user refers to, so delete the users first. It destroys the data.
  - delete_user needs an existing user.
