# What holds for every service, unless its own file says otherwise. A parameter is found by its path, then by its code.

# Keys of free-form state whose values are redacted in the state_* attributes.
secret_keys: (?i)(pass(word|wd|phrase)?|pwd|secrets?|token|credentials?|(secret|private|access|api|root|unseal)_?key(_?\d+)?)$

operations:
  modify: {timeout: 7m}
  suspend: {timeout: 7m}
  resume: {timeout: 7m}
  create_user: {timeout: 7m}
  create_database: {timeout: 7m}
  delete_user: {timeout: 6m}
  delete_database: {timeout: 6m}
  reconcile: {description: Refreshes the platform's record of the instance from the real system.}
  redeploy: {description: Deploys the instance again from its source.}
  restart: {description: Restarts the instance.}
  recovery: {description: Restores from a backup. A parameter that is left out takes the instance's own value.}

params:
  # Groups.
  accessConfiguration: {description: How the instance is reached.}
  appConfiguration: {description: The application and its version.}
  autoscaleConfiguration: {description: Automatic growth of the disk.}
  backupConfiguration: {description: Backups to S3.}
  clusterConfiguration: {description: Size of the cluster.}
  startupConfiguration: {description: Settings that are fixed when the instance is created.}

  # Placement and size.
  resourceRealm: {description: "The platform to run on; the nubes_realms data source lists those of the account.", value_list: open, realm: true}
  cpu: {description: "CPU of each node, in millicores."}
  memory: {description: "Memory of each node, in MB."}
  disk: {description: "Disk of each node, in GB."}
  replicas: {description: Number of nodes.}
  resourceCPU: {description: "CPU of each pod, in millicores."}
  resourceMemory: {description: "Memory of each pod, in MB."}
  resourceDisk: {description: "Disk, in GB."}
  resourceInstances: {description: Number of pods.}
  version: {description: Version of the software., value_list: open}
  appVersion: {description: Version of the software., value_list: open}
  autoscaleConfiguration.enabled: {description: Whether the platform grows the disk by itself. The configured disk is then a floor.}
  autoscaleConfiguration.percent: {description: "Step of growth, in percent of the current size; at least 1 GB."}
  autoscaleConfiguration.quota: {description: "Ceiling of automatic growth, in GB."}
  autoscaleConfiguration.schedule: {description: Hour of the maintenance window. The platform does not apply it yet.}

  # Access.
  domain: {description: "A full domain name whose A record points at the realm, or one label for a name in the realm's zone."}
  masterIpSpace: {description: "IP space of the external address, such as internet-no-antiddos-v1, or no-needed for none."}
  slaveIpSpace: {description: "IP space of the replicas' external address, or no-needed for none."}
  masterAccessList: {description: Addresses and subnets that may reach the external address. An empty list admits everyone., access_list: true}
  slaveAccessList: {description: Addresses and subnets that may reach the replicas' external address. An empty list admits everyone., access_list: true}

  # Backups.
  s3Uid: {description: The S3 account that holds the data., ref: s3}
  backupConfiguration.s3Uid: {description: The S3 account that holds the backups.}
  backupConfiguration.schedule: {description: "When backups are made, as a cron expression."}
  backupConfiguration.retain: {description: Number of backups kept.}
  deleteS3Bucket: {description: Whether deleting the instance also destroys the bucket with its backups.}

  # Applications.
  gitPath: {description: HTTPS address of the Git repository.}
  healthPath: {description: "Path that answers 200 when the application is well. If empty, only the port is checked."}
  jsonEnv: {description: Environment variables of the application.}

  # Users and databases.
  username: {description: Name of the user.}
  dbName: {description: Name of the database.}
  admins: {description: The administrators. Each needs an account in the web console already.}
  admins.email: {description: E-mail address.}

  # Kubernetes clusters.
  clusterName: {description: Name of the cluster.}
  controlPlaneConfiguration: {description: The control plane nodes.}
  workerConfiguration: {description: The groups of worker nodes., item_key: [groupName]}
  groupName: {description: "Name of the group, unique in the cluster."}
  sizingPolicy: {description: "Size of each node, as the name of a sizing policy.", value_list: junk}
  sizingDisk: {description: "Disk of each node, in GB."}
  count: {description: Number of nodes.}
  autoscale: {description: Whether the group scales by itself; count is then ignored.}
  autoscaleMin: {description: Least number of nodes when scaling.}
  autoscaleMax: {description: Greatest number of nodes when scaling.}
  labelDeck: {description: Whether the cloud's services may be scheduled on this group.}
  needExternalAddressAPI: {description: Whether the Kubernetes API has a public address.}
  needExternalAddressIngress: {description: Whether the ingress has a public address.}
  accessIpListAPI: {description: Addresses and subnets that may reach the Kubernetes API. An empty list admits everyone., access_list: true}
  accessIpListIngress: {description: Addresses and subnets that may reach the ingress. An empty list admits everyone., access_list: true}

  # Cloud Director.
  vdcUid: {description: The virtual data center., ref: vc_vdc}
  nsxtUid: {description: The Edge gateway whose network is used., ref: vc_nsxt}
  providerVdc: {description: The physical resource pool. A 2.8 in its name stands for vCPUs of 2800 MHz.}
  networkProvider: {description: The network provider of the cloud.}

  # DNS.
  recordName: {description: "Name of the record, relative to the zone."}
  recordType: {description: Type of the record.}
  recordTTL: {description: "Time to live, in seconds."}
  recordInput: {description: "Value of the record, in the format of its type."}
