tosca_definitions_version: tosca_simple_yaml_1_3
description: >
  A further network interface for a machine on OpenStack.

metadata:
  tags: openstack

imports:
  - types.yaml

topology_template:
  substitution_mappings:
    node_type: tosca.nodes.network.Port
    properties:
      ip_address: [ip_address]
    attributes:
      ip_address: [ip_address]
    requirements:
      link: [port, link]
      binding: [port, binding]

  inputs:
    ip_address: { type: string, required: false }

  node_templates:
    port:
      type: openstack.Port
      properties:
        ip_address: { get_input: ip_address }

  outputs:
    ip_address: { value: { get_attribute: [port, ip_address] } }
