tosca_definitions_version: tosca_simple_yaml_1_3
description: >
  A machine with a port on a network of its own. On Nubes Cloud, add --input server.edge=backend, and
  --input name_prefix=backend- to keep it apart from the machine of server.yaml.

topology_template:
  node_templates:
    backend:
      type: tosca.nodes.network.Network
      directives: [substitute]
      properties:
        network_name: backend
        cidr: 10.20.30.0/24

    server:
      type: tosca.nodes.Compute
      directives: [substitute]
      requirements:
        - dependency: backend

    port:
      type: tosca.nodes.network.Port
      directives: [substitute]
      requirements:
        - link: backend
        - binding: server

  outputs:
    address: { value: { get_attribute: [port, ip_address] } }
