tosca_definitions_version: tosca_simple_yaml_1_3
description: One machine, on whichever cloud the tags choose.

topology_template:
  inputs:
    cpus: { type: integer, default: 2 }

  node_templates:
    server:
      type: tosca.nodes.Compute
      directives: [substitute]
      capabilities:
        host:
          properties:
            num_cpus: { get_input: cpus }
            mem_size: 4 GB
        os:
          properties:
            distribution: ubuntu

  outputs:
    address:
      value: { get_attribute: [server, private_address] }
