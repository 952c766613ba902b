# What holds for every service, unless its own file says otherwise. A parameter is found by its path, then by its code.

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
  recovery: {description: Restores from a backup. A parameter that is left out takes the instance's own value., restores: true}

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
  cpu: {description: "CPU of each node, in millicores.", size: true}
  memory: {description: "Memory of each node, in MB.", size: true}
  disk: {description: "Disk of each node, in GB.", size: true}
  replicas: {description: Number of nodes.}
  resourceCPU: {description: "CPU of each pod, in millicores.", size: true}
  resourceMemory: {description: "Memory of each pod, in MB.", size: true}
  resourceDisk: {description: "Disk, in GB.", size: true}
  resourceInstances: {description: Number of pods.}
  version: {description: Version of the software., value_list: open}
  appVersion: {description: Version of the software., value_list: open}
  autoscaleConfiguration.enabled: {description: Whether the platform grows the disk by itself. The configured disk is then a floor.}
  autoscaleConfiguration.percent: {description: "Step of growth, in percent of the current size; at least 1 GB."}
  autoscaleConfiguration.quota:
    description: "Ceiling of automatic growth, in GB."
    checks:
      - when: {enabled: {in: ["true"]}}
        at_least: clusterConfiguration.disk
        doubtful: true
        text: is below cluster_configuration.disk, so the disk can never grow by itself; raise it
  autoscaleConfiguration.schedule: {description: Hour of the maintenance window. The platform does not apply it yet.}

  # Access.
  domain: {description: "A full domain name whose A record points at the realm, or one label for a name in the realm's zone."}
  masterIpSpace: {description: "IP space of the external address, such as internet-no-antiddos-v1, or no-needed for none."}
  slaveIpSpace: {description: "IP space of the replicas' external address, or no-needed for none."}
  masterAccessList: {description: Addresses and subnets that may reach the external address. An empty list admits everyone., access_list: true, guards: accessConfiguration.masterIpSpace}
  slaveAccessList: {description: Addresses and subnets that may reach the replicas' external address. An empty list admits everyone., access_list: true, guards: accessConfiguration.slaveIpSpace}

  # Backups.
  s3Uid: {description: The S3 account that holds the data., ref: s3}
  backupConfiguration.s3Uid: {description: The S3 account that holds the backups.}
  backupConfiguration.schedule:
    description: "When backups are made, as a cron expression."
    checks:
      - {format: cron, doubtful: true, text: 'should be a cron expression of five fields, minute first, such as "30 2 * * *"'}
  backupConfiguration.retain: {description: Number of backups kept.}
  deleteS3Bucket: {description: Whether deleting the instance also destroys the bucket with its backups.}

  # Applications.
  gitPath:
    description: HTTPS address of the Git repository.
    when_omitted: The platform's sample application will run, with the variables that are set here.
    checks:
      - {matches: "^https://[^/]", text: "must be an https URL, such as https://git.example.com/team/app.git"}
  healthPath: {description: "Path that answers 200 when the application is well. If empty, only the port is checked."}
  jsonEnv: {description: Environment variables of the application.}

  # Users and databases.
  username: {description: Name of the user.}
  dbName: {description: Name of the database.}
  admins:
    description: The administrators. Each needs an account in the web console already.
    needed: true
    checks:
      - {set: true, text: must list at least one administrator}
  admins.email:
    description: E-mail address.
    checks:
      - {format: email, doubtful: true, text: should be the e-mail address of an account in the web console}

  # Kubernetes clusters.
  clusterName: {description: Name of the cluster.}
  controlPlaneConfiguration: {description: The control plane nodes.}
  workerConfiguration: {description: The groups of worker nodes., item_key: [groupName]}
  groupName:
    description: "Name of the group, unique in the cluster."
    checks:
      - {unique: true, text: repeats that of an earlier group; give each group its own name}
  sizingPolicy: {description: "Size of each node, as the name of a sizing policy.", value_list: junk}
  sizingDisk: {description: "Disk of each node, in GB."}
  count: {description: Number of nodes.}
  autoscale: {description: Whether the group scales by itself; count is then ignored.}
  autoscaleMin: {description: Least number of nodes when scaling.}
  autoscaleMax:
    description: Greatest number of nodes when scaling.
    checks:
      - when: {autoscale: {in: ["true"]}}
        at_least: autoscaleMin
        text: is below autoscale_min; raise it, or lower autoscale_min
  labelDeck: {description: Whether the cloud's services may be scheduled on this group.}
  needExternalAddressAPI: {description: Whether the Kubernetes API has a public address.}
  needExternalAddressIngress: {description: Whether the ingress has a public address.}
  accessIpListAPI:
    description: Addresses and subnets that may reach the Kubernetes API. An empty list admits everyone.
    access_list: true
    checks:
      - when: {needExternalAddressAPI: {in: ["true"]}}
        given: true
        doubtful: true
        text: is not set, so every address may reach the Kubernetes API; list those that may, or write [] to admit all
  accessIpListIngress:
    description: Addresses and subnets that may reach the ingress. An empty list admits everyone.
    access_list: true
    checks:
      - when: {needExternalAddressIngress: {in: ["true"]}}
        given: true
        doubtful: true
        text: is not set, so every address may reach the ingress; list those that may, or write [] to admit all

  # Cloud Director.
  vdcUid: {description: The virtual data center., ref: vc_vdc}
  nsxtUid: {description: The Edge gateway whose network is used., ref: vc_nsxt}
  providerVdc: {description: The physical resource pool. A 2.8 in its name stands for vCPUs of 2800 MHz.}
  networkProvider: {description: The network provider of the cloud.}

  # DNS.
  recordName:
    description: "Name of the record, relative to the zone."
    checks:
      - {avoids: '\.$', doubtful: true, text: "ends in a dot, but the platform appends the zone's name; give only the part before it"}
  recordType: {description: Type of the record.}
  recordTTL: {description: "Time to live, in seconds."}
  recordInput:
    description: "Value of the record, in the format of its type."
    checks: &record
      - {when: {recordType: {in: [A]}}, format: ipv4, text: "must be an IPv4 address, since record_type is A"}
      - {when: {recordType: {in: [AAAA]}}, format: ipv6, text: "must be an IPv6 address, since record_type is AAAA"}
      - {when: {recordType: {in: [CNAME]}}, matches: '\.\s*$', text: "must end in a dot, since record_type is CNAME; add one after the target's full name"}
      - when: {recordType: {in: [MX, NS, PTR, SRV]}}
        matches: '\.\s*$'
        doubtful: true
        text: should end in a dot; add one after the target's full name
  recordInput.record: {checks: *record}

# These apply only to a service that lists the endpoint.
endpoints:
  host: {description: Host name inside the realm., form: host}
  port: {description: Port for clients., type: integer}
  external_host:
    description: Host name or address from outside. Null without an external address.
    form: host
    moves_with: [accessConfiguration.masterIpSpace, accessConfiguration.allocationExternal]
  url:
    description: Web address.
    from: ["{connectionUrl}"]
    form: url
    moves_with: [domain, accessConfiguration.domain, accessConfiguration.type]
  name_servers: {description: The servers that answer for the zone., type: list, from: ["{dnsServers}"]}
  fqdn: {description: "Full name of the record, with no final dot.", form: domain}
