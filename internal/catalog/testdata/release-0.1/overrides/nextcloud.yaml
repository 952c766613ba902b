summary: Nextcloud file sharing on Kubernetes, built on an existing PostgreSQL and Redis, with file backups in Velero.
operations:
  recovery: {description: "Makes a new instance from a backup, and leaves this one alone. A parameter that is left out takes this instance's value."}
params:
  clusterConfiguration.disk: {description: "Disk for users' files, in GB.", grow_only: true}
  startupConfiguration.psqlEnabled: {description: Whether PostgreSQL is used.}
  startupConfiguration.redisEnabled: {description: Whether Redis is used.}
  startupConfiguration.psqlUid: {description: "The PostgreSQL cluster, in the same realm and with ssl_required false.", ref: postgres}
  startupConfiguration.redisUid: {description: "The Redis cluster for cache and locks, in the same realm.", ref: redis}
  startupConfiguration.veleroUid: {description: The Velero that holds the backup., ref: k8s_velero}
  startupConfiguration.recoveryPoint: {description: Name of the backup.}
  appConfiguration.documentServer: {description: "The office server, an extra pod of 1.8 cores and 2 GiB.", value_list: open}
  appConfiguration.logLevel: {description: The application's log level.}
subresources:
  backup:
    summary: A backup of Nextcloud's files in Velero. It can be made only while the instance is suspended.
    named_by_platform: backupName
    params:
      startupConfiguration: {description: Where the backup goes.}
      startupConfiguration.veleroUid: {description: A Velero in the same realm., ref: k8s_velero}
rules:
  - create needs a PostgreSQL (service 90) and a Redis (service 91) that already exist in the same resourceRealm.
  - That PostgreSQL must have sslRequired false and hold neither a database nor a user called nextcloud; create makes both.
  - 'A domain with a dot is the customer''s own: its A record must already point at the realm''s ingress, or create fails. A bare label gets a platform DNS record (<domain>.nextcloudk8s) and a certificate.'
  - The disk cannot shrink.
  - 'Upgrades go one step at a time: one patch, or the next minor at patch 0. A minor or major step fails until the instance is on the last release of its current line.'
  - suspend scales the application, Collabora and the metrics exporter to 0 replicas; resume restores clusterConfiguration.replicas.
  - create_backup is accepted only while the instance is suspended. The Velero (service 86) must be in the same realm, and an instance stays with one Velero for good.
  - The platform names a backup <date>-<version>-<namespace>. It holds the files only, not the database.
  - There is no delete_backup. Backups outlive the instance and are removed in Velero.
  - recovery leaves this instance alone and creates a NEW one (the platform runs create with instanceUidFrom). The new domain must differ from the old; if the backup's version is not the current one, psqlUid must name another PostgreSQL.
  - delete removes the whole namespace and does not touch the PostgreSQL or the Redis.
  - The platform itself starts reconcile, to sync the version.
  - The administrator is admin; the password is the Vault field adminPass. Other users are managed inside the application only.
