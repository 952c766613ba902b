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
  - Backups are compulsory, so an S3 Object Storage instance must exist before create.
  - 'Order: create, create_database, then create_user with that database in its list.'
  - delete works only on a suspended instance. The operation's text also asks for a wait of unstated length.
  - suspend removes all pods and keeps the volumes.
  - Coordination and fault tolerance need ClickHouse Keeper; clickhouseKeeperConfiguration.replicas = 0 deploys none.
  - create_database makes the database on every replica. delete_database destroys its data for good.
  - delete_user takes a name made by create_user. create_user has no password parameter.
  - An access list matters only once an external IP is reserved; an empty list admits every source.
  - Disk autoscaling runs modify on the instance by itself when its alert fires. A step is at least 1 GB. The hour window is not implemented yet.
  - xmlConfig must be sent with all newlines, spaces and tabs stripped (described as a temporary limitation).
  - HTTP interface on port 8123. The cluster name for ON CLUSTER statements is clickhousek8s.
