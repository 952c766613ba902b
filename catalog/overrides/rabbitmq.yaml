summary: RabbitMQ broker on Kubernetes, single node or replicated, with the management web UI.
operations:
  create: {timeout: 20m}
params:
  clusterConfiguration.disk: {grow_only: true}
  clusterConfiguration.replicas: {grow_only: true}
  mqConfiguration: {description: The broker.}
  mqConfiguration.maxMessageSize: {description: Greatest size of a message. The platform does not state the unit.}
endpoints:
  # The platform has spelt one key without its first t.
  host: {from: ["{internalConnect}", "{inernalConnect.master}"]}
  port: {description: Port for AMQP., from: ["5672"]}
  external_host: {from: ["{externalConnect.master}", "{externalConnect.master.fqdn}"]}
  url:
    description: Address of the management UI.
    from: ["{externalConnect.admin}", "{externalConnect.admin.fqdn}"]
    moves_with: [accessConfiguration.masterIpSpace]
rules:
  - '`cluster_configuration.disk` and `cluster_configuration.replicas` can only grow. CPU and memory move both ways.'
  - With an external address (`master_ip_space`), list in `master_access_list` who may connect. An empty list admits everyone. Without an external address the list has no effect. The address can be added, moved and removed later.
  - The platform offers suspending, but says that it does not work yet. If a destroy fails on it, set `suspend_on_destroy = false` or `delete_on_destroy = true`.
  - AMQP is on port 5672, and management on 15672. `url` serves the management UI over HTTPS, even without an external address.
  - The administrator's login is in `vault_secrets`, under `"adminUser"` and `"adminPass"`.
