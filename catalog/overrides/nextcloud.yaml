summary: Nextcloud file sharing on Kubernetes, built on an existing PostgreSQL and Redis, with file backups in Velero.
operations:
  create_backup: {while_suspended: true}
  recovery: {description: "Makes a new instance from a backup, and leaves this one alone. A parameter that is left out takes this instance's value."}
params:
  clusterConfiguration.disk: {description: "Disk for users' files, in GB.", grow_only: true}
  startupConfiguration.psqlEnabled: {description: Whether PostgreSQL is used.}
  startupConfiguration.redisEnabled: {description: Whether Redis is used.}
  startupConfiguration.psqlUid:
    description: "The PostgreSQL cluster, in the same realm and with ssl_required false."
    ref: postgres
    checks:
      - of: psqlUid:postgresConfiguration.sslRequired
        not_in: ["true"]
        text: names a PostgreSQL that requires TLS; set its postgres_configuration.ssl_required to false
      - of: psqlUid:startupConfiguration.resourceRealm
        equals: resourceRealm
        text: names a PostgreSQL in another realm; give both the same resource_realm
      - on: [recovery]
        when: {appConfiguration.version: {differs: "parent:appConfiguration.version"}}
        differs: parent:startupConfiguration.psqlUid
        text: must name another PostgreSQL, since the backup is of another version
  startupConfiguration.redisUid:
    description: "The Redis cluster for cache and locks, in the same realm."
    ref: redis
    checks:
      - of: redisUid:startupConfiguration.resourceRealm
        equals: resourceRealm
        text: names a Redis in another realm; give both the same resource_realm
  startupConfiguration.veleroUid: {description: The Velero that holds the backup., ref: k8s_velero}
  startupConfiguration.recoveryPoint:
    description: Name of the backup.
    checks:
      - {names: backup, doubtful: true, text: "names no backup that the instance shows; check it, or reconcile the instance if the backup is new"}
  appConfiguration.documentServer: {description: "The office server, an extra pod of 1.8 cores and 2 GiB.", value_list: open}
  appConfiguration.logLevel: {description: The application's log level.}
  accessConfiguration.domain:
    checks:
      - on: [recovery]
        differs: parent:accessConfiguration.domain
        text: must differ from that of the instance, since a recovery makes a new one; set another
  appConfiguration.version:
    checks:
      - one_step: true
        text: may only rise one step at a time; apply the next patch, or the next release at patch 0, first
endpoints:
  url: {}
subresources:
  backup:
    summary: A backup of Nextcloud's files in Velero. It can be made only while the instance is suspended.
    named_by_platform: backupName
    params:
      startupConfiguration: {description: Where the backup goes.}
      startupConfiguration.veleroUid:
        description: A Velero in the same realm.
        ref: k8s_velero
        checks:
          - of: veleroUid:startupConfiguration.resourceRealm
            equals: parent:startupConfiguration.resourceRealm
            text: names a Velero in another realm; choose one in the resource_realm of the instance
    rules:
      - Set `suspended = true` on the `nubes_nextcloud` first.
      - '`velero_uid` must name a `nubes_k8s_velero` in the same realm. All backups of one instance go to the same Velero.'
      - A backup holds the files, but not the database. The platform names it DATE-VERSION-NAMESPACE.
      - Backups outlive the instance, and can be removed only in Velero.
rules:
  - '`psql_uid` and `redis_uid` must name a `nubes_postgres` and a `nubes_redis` in the same `resource_realm`.'
  - That PostgreSQL needs `ssl_required = false`, and must have no database or user called nextcloud, since Nextcloud makes both.
  - A full name in `access_configuration.domain` needs an A record that points at the realm's ingress before you apply. A single label gets a name in the realm's own zone.
  - '`cluster_configuration.disk` can only grow.'
  - 'Raise `app_configuration.version` one step at a time: by one patch, or to the next release at patch 0. The latter works only from the last patch of the present release.'
  - Suspending stops the application, its office server and its metrics exporter.
  - The action `nubes_nextcloud_recovery` makes a new instance and leaves this one alone. Give it another `domain`, and another `psql_uid` if the backup is of another version.
  - Deleting it removes its files, and leaves the PostgreSQL and the Redis alone.
  - The platform reconciles the instance unasked, to record its version.
  - The administrator is admin, with the password `vault_secrets["adminPass"]`. Other users are managed in Nextcloud itself.
