tosca_definitions_version: tosca_2_0
description: Machines in TOSCA 2.0, on whichever cloud the tags choose.

imports:
  - profile: org.oasis-open.simple:2.0
    namespace: simple

service_template:
  inputs:
    servers:
      type: integer
      default: 2
      validation: { $greater_or_equal: [$value, 1] }
    cpus:
      type: integer
      default: 2
      validation: { $valid_values: [$value, [1, 2, 4, 8]] }

  node_templates:
    machine:
      type: simple:Compute
      directives: [substitute]
      count: { $get_input: servers }
      capabilities:
        host:
          properties:
            num_cpus: { $get_input: cpus }
            mem_size: { $product: [2 GB, { $get_input: cpus }] }
        os:
          properties:
            distribution: ubuntu

  outputs:
    addresses:
      value: { $get_attribute: [machine, ALL, private_address] }
