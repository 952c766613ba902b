tosca_definitions_version: tosca_simple_yaml_1_3
description: >
  A VPC with one subnet, in the region's first zone. Its network_id is that of the subnet.

metadata:
  tags: aws

imports:
  - types.yaml

topology_template:
  substitution_mappings:
    node_type: tosca.nodes.network.Network
    substitution_filter:
      properties:
        - ip_version: { equal: 4 }
    properties:
      network_name: [network_name]
      cidr: [cidr]
    attributes:
      network_id: [id]
    capabilities:
      link: [network, link]

  inputs:
    network_name: { type: string, required: false }
    cidr: { type: string, default: 10.0.0.0/24 }

  node_templates:
    network:
      type: aws.Network
      properties:
        network_name: { get_input: network_name }
        cidr: { get_input: cidr }

  outputs:
    id: { value: { get_attribute: [network, network_id] } }
