tosca_definitions_version: tosca_simple_yaml_1_3
description: >
  A network with one subnet on OpenStack.

metadata:
  tags: openstack

imports:
  - types.yaml

topology_template:
  substitution_mappings:
    node_type: tosca.nodes.network.Network
    properties:
      network_name: [network_name]
      cidr: [cidr]
      ip_version: [ip_version]
      gateway_ip: [gateway_ip]
      start_ip: [start_ip]
      end_ip: [end_ip]
      dhcp_enabled: [dhcp_enabled]
    attributes:
      network_id: [id]
    capabilities:
      link: [network, link]

  inputs:
    network_name: { type: string, required: false }
    cidr: { type: string, default: 10.0.0.0/24 }
    ip_version: { type: integer }
    gateway_ip: { type: string, required: false }
    start_ip: { type: string, required: false }
    end_ip: { type: string, required: false }
    dhcp_enabled: { type: boolean }

  node_templates:
    network:
      type: openstack.Network
      properties:
        network_name: { get_input: network_name }
        cidr: { get_input: cidr }
        ip_version: { get_input: ip_version }
        gateway_ip: { get_input: gateway_ip }
        start_ip: { get_input: start_ip }
        end_ip: { get_input: end_ip }
        dhcp_enabled: { get_input: dhcp_enabled }

  outputs:
    id: { value: { get_attribute: [network, network_id] } }
