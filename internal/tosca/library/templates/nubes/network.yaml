tosca_definitions_version: tosca_simple_yaml_1_3
description: >
  A network on Nubes Cloud: an Edge gateway with its routed /24. A machine joins it through its input "edge".

metadata:
  tags: nubes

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
      cidr: [cidr]
    capabilities:
      link: [edge, link]

  inputs:
    vdc: { type: string, description: Name or UUID of the virtual data center. }
    network_name: { type: string, required: false }
    cidr: { type: string, default: 10.10.102.0/24, constraints: [pattern: '.*\.0/24'] }

  node_templates:
    edge:
      type: nubes.network.Edge
      properties:
        resource_name: { get_input: network_name }
        vdc_uid: { get_input: vdc }
        routed_net_configuration: { ip_addr_pool: { get_input: cidr } }

  outputs:
    id: { value: { get_attribute: [edge, id] } }
    cidr: { value: { get_input: cidr } }
