tosca_definitions_version: tosca_simple_yaml_1_3
description: >
  Managed PostgreSQL on Nubes Cloud. It needs no host; the capability "host" gives the size of each replica.

metadata:
  tags: nubes, postgresql

imports:
  - types.yaml

topology_template:
  substitution_mappings:
    node_type: tosca.nodes.DBMS
    properties:
      component_version: [version]
      port: [port]
    attributes:
      port: [port]
    capabilities:
      host: [cluster, host]

  inputs:
    s3: { type: string, description: Name or UUID of the S3 account that holds the backups. }
    name: { type: string, required: false, description: The name of the instance. By default it is made of the node's. }
    version: { type: version, default: 17 }
    port: { type: integer, default: 5432, constraints: [equal: 5432] }
    replicas: { type: integer, default: 1 }
    delete_on_destroy: { type: boolean, default: false, description: Have undeploy delete the data and not suspend the cluster. }
    adopt_existing_on_create: { type: boolean, default: false }

  node_templates:
    cluster:
      type: nubes.database.Cluster
      properties:
        resource_name: { get_input: name }
        cluster_configuration: { replicas: { get_input: replicas } }
        postgres_configuration: { version: { token: [{ get_input: version }, ., 0] } }
        access_configuration: { master_ip_space: no-needed, slave_ip_space: no-needed }
        backup_configuration: { s3_uid: { get_input: s3 } }
        delete_on_destroy: { get_input: delete_on_destroy }
        adopt_existing_on_create: { get_input: adopt_existing_on_create }

  outputs:
    port: { value: { get_input: port } }
