# Values that make examples read well and pass the platform's rules. A type needs no entry: what a resource
# must set is made up from its spec.

# For a parameter of any type, by its code, if the example shows it.
codes:
  dbName: shop
  email: admin@example.com
  ipSpaceName: no-needed
  masterIpSpace: no-needed
  slaveIpSpace: no-needed
  models: '["gpt-oss-20b"]'
  nameTopic: orders
  networkProvider: my-network-provider
  providerVdc: my-provider-vdc
  password: change-me-1234
  recordName: www
  sizingPolicy: my-sizing-policy
  groupName: workers
  username: app
  teamName: analytics
  kvName: apps
  backupName: before-upgrade

# values: what the example shows, by path, with the keys of items in snake_case. For a reference, the service that it names, and
#         after a dot a label, if it must be another instance than the first.
# flags:  attributes of the provider's own that are set to true.
# after:  types that must exist first, although the resource does not refer to them.
# tunes:  what this type demands of others in its stack.
types:
  akhq:
    values: {domain: my-akhq}
  clickhouse_user:
    values: {dbName: '[{"db_name":"shop"}]'}
    after: [clickhouse_database]
  dnsrecord:
    values: {recordInput: 192.0.2.10}
  dummy:
    values: {resourceRealm: dummy}
  flask:
    values: {accessConfiguration.domain: my-flask, appConfiguration.gitPath: "https://git.example.com/team/app.git"}
  harbor:
    values: {domain: my-harbor, s3Uid: s3}
  http:
    values: {domain: my-app, registryPath: "images.example.com/team/app:1.0", jsonEnv: '{"LOG_LEVEL":"info"}'}
  k8s_openbao_policy:
    values: {policyName: readers, policySettings.path: apps/data/*}
  k8s_openbao_secrets:
    values: {secretPath: shop/database, secretData: '{"password":"change-me-1234"}'}
    after: [k8s_openbao_kv]
  k8s_sthutrval_cluster:
    values: &cluster
      startupConfiguration.clusterName: main
      accessConfiguration.accessIpListAPI: '["192.0.2.0/24"]'
      accessConfiguration.accessIpListIngress: '[]'
      controlPlaneConfiguration.sizingPolicy: my-sizing-policy
      workerConfiguration: '[{"group_name":"workers","sizing_policy":"my-sizing-policy","sizing_disk":50,"count":2}]'
    after: [vc_nsxt_snat]
    tunes:
      vc_nsxt:
        values: {needEnableAVI: "true", virtualServicesCount: "3"}
  k8s_sthutrval_cluster_user:
    values: {admins: '[{"email":"admin@example.com"}]'}
  kafka:
    values: {clusterConfiguration.replicas: "3"}
  kafka_topic:
    values: {partitions: "6", replicas: "3"}
  kafka_user:
    values: {operations: '["Read","Write"]'}
    after: [kafka_topic]
  llm_ai_secrets:
    values: {keyName: reports}
    after: [llm_ai_team]
  lucee:
    values: {accessConfiguration.domain: my-lucee, appConfiguration.gitPath: "https://git.example.com/team/app.git"}
  mariadb_user:
    values: {dbName: '[{"dbname":"shop"}]'}
    after: [mariadb_database]
  mongodb:
    values: {mongoConfiguration.tls: "true"}
  mongodb_rollback:
    values: {run_id: "1"}
    after: [mongodb_backup]
  mongodb_user:
    values: {role: readWrite}
  nextcloud:
    tunes:
      postgres:
        values: {postgresConfiguration.sslRequired: "false"}
  nextcloud_backup:
    tunes:
      nextcloud:
        flags: [suspended]
  nodejs:
    values: {accessConfiguration.domain: my-nodejs, appConfiguration.gitPath: "https://git.example.com/team/app.git"}
  pgadmin:
    values: {login: admin@example.com}
  postgres:
    values:
      clusterConfiguration.cpu: "1000"
      clusterConfiguration.memory: "2048"
      clusterConfiguration.disk: "20"
      backupConfiguration.s3Uid: s3
  postgres_database:
    values: {dbOwner: app}
    after: [postgres_user]
  s3:
    values: {displayName: my_account}
  s3_sub_user:
    values: {subUserName: reader}
  s3bucket:
    values: {bucketName: my-files}
  superset:
    values: {emails: admin@example.com}
  valo_tenant:
    values: {domain: my-company}
  vc_mgmt_sthutrval_cluster:
    values: *cluster
  vc_nsxt:
    values: {vdcUid: vc_vdc}
  vc_nsxt_snat:
    values: {ipSpaceName: internet-no-antiddos-v1}
    after: [vc_org_ip_allocation]
  vc_org_ip_allocation:
    values: {vIPConfigure: '[{"name":"internet-no-antiddos-v1","count":3}]'}
    after: [vc_nsxt]
  vc_org_user:
    values: {admins: '[{"email":"admin@example.com"}]'}
  vc_vdc:
    values: {storageConfig: '[{"name":"SSD","size":200}]'}
  vc_vdc_group_vdc:
    values: {vdcUid: vc_vdc.second}
  vc_vm_v3:
    values:
      vmName: web01
      imageVm: Debian_13-20G
      userPublicKey: ssh-ed25519 AAAA... admin@example.com
      accessPortList: '[{"port":"443","type":"tcp"}]'
  vcexternalip:
    values: {serviceUid: vc_vm_v3, internalAddrAccess: 10.10.102.10, internalPortAccess: "443", ipSpaceName: internet-no-antiddos-v1}
  zones_v2:
    values: {zoneName: example.com}
  zones_v2_record:
    values: {recordType: A, recordInput: '[{"record":"192.0.2.10"}]'}
