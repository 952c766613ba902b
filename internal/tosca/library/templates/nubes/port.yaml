tosca_definitions_version: tosca_simple_yaml_1_3
description: >
  The one interface that a machine on Nubes Cloud has. It comes with the machine, so this template creates nothing: it
  checks that the machine is on the port's network, and reports the address.

metadata:
  tags: nubes

imports:
  - types.yaml

topology_template:
  substitution_mappings:
    node_type: tosca.nodes.network.Port
    substitution_filter:
      properties:
        - order: { equal: 0 }
    properties:
      ip_address: [ip_address]
    attributes:
      ip_address: [ip_address]
    requirements:
      link: [interface, link]
      binding: [interface, binding]

  inputs:
    ip_address: { type: string, required: false }

  node_templates:
    interface:
      type: nubes.network.Interface
      properties:
        ip_address: { get_input: ip_address }

  outputs:
    ip_address: { value: { get_attribute: [interface, ip_address] } }
