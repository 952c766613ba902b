tosca_definitions_version: tosca_simple_yaml_1_3
description: >
  A database and its owner in managed PostgreSQL on Nubes Cloud. The platform makes the password: read it from the
  attribute "password", and the host from database_endpoint.ip_address.

metadata:
  tags: nubes, postgresql

imports:
  - types.yaml

topology_template:
  substitution_mappings:
    node_type: tosca.nodes.Database
    properties:
      name: [name]
      user: [user]
    attributes:
      user: [user]
      password: [password]
      port: [port]
    capabilities:
      database_endpoint: [database, endpoint]
    requirements:
      host: [owner, cluster]

  inputs:
    name: { type: string, constraints: [pattern: "[A-Za-z0-9]+"] }
    user: { type: string, default: { concat: [{ get_input: name }, owner] }, constraints: [pattern: "[A-Za-z0-9]+"] }
    delete_on_destroy: { type: boolean, default: false, description: Have undeploy delete the database and not leave it. }
    adopt_existing_on_create: { type: boolean, default: false }

  node_templates:
    owner:
      type: nubes.database.Owner
      properties:
        postgres_id: &cluster { get_attribute: [owner, cluster, id] }
        username: { get_input: user }
        role: ddl_user
        delete_on_destroy: { get_input: delete_on_destroy }
        adopt_existing_on_create: { get_input: adopt_existing_on_create }

    database:
      type: nubes.database.Database
      properties:
        postgres_id: *cluster
        db_name: { get_input: name }
        db_owner: { get_input: user }
        delete_on_destroy: { get_input: delete_on_destroy }
        adopt_existing_on_create: { get_input: adopt_existing_on_create }
      capabilities:
        endpoint:
          properties: { port: 5432 }
          attributes:
            ip_address: { get_attribute: [owner, cluster, address] }
      requirements:
        - dependency: owner

  outputs:
    user: { value: { get_input: user } }
    password: { value: { get_attribute: [owner, password] } }
    port: { value: 5432 }
