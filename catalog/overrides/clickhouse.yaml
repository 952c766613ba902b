summary: Sharded, replicated ClickHouse on Kubernetes (Altinity operator) with S3 backups, users and databases.
delete: {after_suspend: true}
operations:
  create: {timeout: 20m}
params:
  clusterConfiguration.disk: {floor_when: autoscaleConfiguration.enabled}
  clusterConfiguration.replicas: {description: Number of copies of each shard.}
  clusterConfiguration.shards: {description: Number of shards.}
  clickhouseConfiguration: {description: The ClickHouse server.}
  clickhouseKeeperConfiguration: {description: "ClickHouse Keeper, which replication needs."}
  clickhouseKeeperConfiguration.replicas:
    description: Number of Keeper nodes; 0 deploys none.
    checks:
      - when: {clusterConfiguration.replicas: {at_least: 2}}
        at_least: 1
        doubtful: true
        text: deploys no Keeper, which several cluster_configuration.replicas need to replicate; set it to 1 or 3
  backupConfiguration.retain: {description: How long backups are kept. The platform does not state the unit.}
  clickhouseFilesConfiguration: {description: Extra XML configuration files., item_key: [path]}
  clickhouseFilesConfiguration.path:
    description: File name.
    checks:
      - {unique: true, doubtful: true, text: repeats that of an earlier file; join the two}
  clickhouseFilesConfiguration.xmlConfig:
    description: "Content, with all whitespace removed."
    checks:
      - {avoids: '\s', text: "must have no spaces, tabs or line breaks; remove them"}
endpoints:
  host: {from: ["{localConnectionUrlHttp}"]}
  port: {description: Port for the native protocol., from: ["{localConnectionUrlTcp}", ":9000"], form: port}
  url: {description: "Address of the HTTP interface, inside the realm.", from: ["{localConnectionUrlHttp}"]}
  external_host: {from: ["{externalConnectionUrlHttp}", "{externalConnectionUrlTcp}"]}
  external_url:
    description: Address of the HTTP interface from outside. Null without an external address.
    from: ["{externalConnectionUrlHttp}"]
    moves_with: [accessConfiguration.masterIpSpace]
subresources:
  database:
    summary: A database on every replica of a ClickHouse cluster.
    rules:
      - Deleting a database destroys its data on every replica, for good.
  user:
    summary: A user of a ClickHouse cluster, with a password that the platform generates.
    holds_data: false
    password: true
    uri: {scheme: clickhouse, database: dbName, description: "The address of the user's first database, password included."}
    params:
      dbName: {description: The databases that the user may reach. They must exist.}
      accessHosts: {description: The network from which the user may connect.}
      dbName.dbName:
        checks:
          - {names: database, text: "names no database of the server; create it first, and refer to its db_name"}
    rules:
      - 'Each database in `db_name` must exist first: refer to its `nubes_clickhouse_database`.'
      - You cannot choose the password. To get a new one, replace the user.
rules:
  - 'Backups are compulsory: set `backup_configuration.s3_uid` to an existing `nubes_s3`.'
  - Replication and fault tolerance need Keeper. With several `cluster_configuration.replicas`, set `clickhouse_keeper_configuration.replicas` to 1 or 3.
  - With an external address (`master_ip_space`), list in `master_access_list` who may connect. An empty list admits everyone. Without an external address the list has no effect.
  - With `autoscale_configuration.enabled`, the platform grows the disk by itself, by 1 GB or more at a time. `cluster_configuration.disk` is then a floor, and a larger disk is no drift.
  - In `clickhouse_files_configuration`, write `xml_config` without spaces, tabs or line breaks. The platform calls this a temporary limit.
  - The HTTP interface is on port 8123. In ON CLUSTER statements, the cluster is called clickhousek8s.
  - Suspending removes the pods and keeps the volumes.
  - The platform deletes only a suspended instance, so `delete_on_destroy` suspends it first. The platform may also ask for a wait, whose length it does not state.
