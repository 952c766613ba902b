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
  - disk and replicas can only grow; cpu and memory move both ways.
  - modify can switch the external address on or off and change its ip space.
  - masterAccessList matters only once an external IP is reserved; an empty list admits every source.
  - suspend is listed but documented as not working yet (the cluster cannot be scaled to zero).
  - The manual spells the internal output key inernalConnect, without the first t, in both places where it occurs.
  - externalConnect.master applies only with an external IP; externalConnect.admin is the management UI, served over HTTPS.
  - 'Ports: 5672 for AMQP, 15672 for management.'
  - The instance's credentials hold adminUser and adminPass.
