tosca_definitions_version: tosca_simple_yaml_1_3
description: >
  A further network interface for a machine on AWS.

metadata:
  tags: aws

imports:
  - types.yaml

topology_template:
  substitution_mappings:
    node_type: tosca.nodes.network.Port
    properties:
      ip_address: [ip_address]
      order: [order]
    attributes:
      ip_address: [ip_address]
    requirements:
      link: [port, link]
      binding: [port, binding]

  inputs:
    ip_address: { type: string, required: false }
    order: { type: integer }

  node_templates:
    port:
      type: aws.Port
      properties:
        ip_address: { get_input: ip_address }
        order: { get_input: order }

  outputs:
    ip_address: { value: { get_attribute: [port, ip_address] } }
