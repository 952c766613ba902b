summary: Apache Kafka cluster on Kubernetes with topics and certificate-authenticated users.
operations:
  create: {timeout: 20m}
params:
  clusterConfiguration.replicas: {description: Number of brokers.}
  accessConfiguration.allocationExternal: {description: Whether the cluster has an external address., opens_access: true}
  accessConfiguration.masterAccessList: {guards: accessConfiguration.allocationExternal}
endpoints:
  bootstrap_servers:
    description: The bootstrap address as HOST:PORT, for the client setting of that name.
    from: ["{internalConnect.bootstrap.fqdn}:{internalConnect.bootstrap.port}", "{externalConnect.bootstrap.fqdn}:{externalConnect.bootstrap.port}"]
    moves_with: [accessConfiguration.allocationExternal]
  host:
    description: Host name to bootstrap from. It is the external one if the cluster has an external address.
    from: ["{internalConnect.bootstrap.fqdn}", "{externalConnect.bootstrap.fqdn}"]
    moves_with: [accessConfiguration.allocationExternal]
  port:
    description: Port for TLS with a client certificate.
    from: ["{internalConnect.bootstrap.port}", "{externalConnect.bootstrap.port}", "9093"]
    moves_with: [accessConfiguration.allocationExternal]
  external_host: {from: ["{externalConnect.bootstrap.fqdn}"]}
subresources:
  topic:
    summary: A topic of a Kafka cluster.
    params:
      nameTopic: {description: Name of the topic.}
      partitions:
        description: Number of partitions.
        grow_only: true
        checks:
          - at_most: 100 * parent:clusterConfiguration.replicas * replicas
            total: true
            text: takes the cluster above 100 partitions for each broker and replica; lower it, or add brokers
      replicas:
        description: "Replication factor, at most the number of brokers."
        checks:
          - at_most: parent:clusterConfiguration.replicas
            text: exceeds the number of brokers; lower it, or raise the cluster's cluster_configuration.replicas
    rules:
      - '`name_topic` must be unique in the cluster.'
      - '`partitions` can only grow. All topics together may have 100 × brokers × `replicas`.'
      - '`replicas` may not exceed the number of brokers, which is the cluster''s `cluster_configuration.replicas`.'
  user:
    summary: A user of a Kafka cluster, who signs in with a certificate.
    holds_data: false
    password: true
    secrets:
      description: "`user.crt`, `user.key`, `user.p12`, `ca.crt` and `ca.p12` in base64, and the two stores' `user.password` and `ca.password`."
    uri: {scheme: kafka, description: "The bootstrap address with the user's name and password. Signing in also takes the certificate in `secrets`."}
    params:
      nameTopic:
        description: "The topic that the rights apply to: an exact name, or * for all."
        checks:
          - {matches: '^(\*|[^*]*)$', text: "must be one exact name or a lone *, since the platform takes no masks"}
      operations: {description: Rights on the topic.}
      group: {description: "The consumer group, or * for all."}
      accessHosts: {description: "Hosts or subnets from which the user may connect, or * for all."}
    rules:
      - '`name_topic` is one exact name, or `*` for all. A mask such as `orders-*` is refused.'
      - The platform issues the user's certificate and key, but does not say where it keeps them. `secrets` has them if the cluster's vault has an entry under the user's name.
rules:
  - A cluster has either an internal or an external address. Turning on `access_configuration.allocation_external` moves `bootstrap_servers` and `host` to the external one.
  - With an external address (`allocation_external`), list in `master_access_list` who may connect. An empty list admits everyone. Without an external address the list has no effect.
  - Port 9093 takes TLS with a client certificate, from inside and outside. Port 9092 takes plain text, from inside only.
