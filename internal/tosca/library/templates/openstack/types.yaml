tosca_definitions_version: tosca_simple_yaml_1_3
description: >
  Resources of OpenStack, each made by the Terraform module in the folder that its implementation names. The provider
  takes its cloud and credentials from the OS_ variables of the environment.

node_types:
  openstack.Server:
    derived_from: tosca.nodes.Compute
    properties:
      network: { type: string }
      image: { type: string, required: false }
      flavor: { type: string, required: false }
      key_name: { type: string, required: false }
      public_key: { type: string, required: false }
      security_groups: { type: list, entry_schema: string }
    attributes:
      id: { type: string }
    interfaces:
      Standard:
        operations:
          create:
            implementation: server
            inputs:
              name: { get_attribute: [SELF, tosca_id] }
              network: { get_property: [SELF, network] }
              image: { get_property: [SELF, image] }
              flavor: { get_property: [SELF, flavor] }
              key_name: { get_property: [SELF, key_name] }
              public_key: { get_property: [SELF, public_key] }
              security_groups: { get_property: [SELF, security_groups] }
              cpus: { get_property: [SELF, host, num_cpus] }
              memory: { get_property: [SELF, host, mem_size] }
              disk: { get_property: [SELF, host, disk_size] }
              distribution: { get_property: [SELF, os, distribution] }
              release: { get_property: [SELF, os, version] }
            outputs:
              id: [SELF, id]
              address: [SELF, private_address]

  openstack.FloatingIP:
    derived_from: tosca.nodes.Root
    properties:
      pool: { type: string }
    attributes:
      address: { type: string }
    requirements:
      # Being hosted on the server, it is multiplied with it.
      - server: { capability: tosca.capabilities.Node, node: openstack.Server, relationship: tosca.relationships.HostedOn }
    interfaces:
      Standard:
        operations:
          create:
            implementation: floating-ip
            inputs:
              pool: { get_property: [SELF, pool] }
              server_id: { get_attribute: [SELF, server, id] }
              fixed_ip: { get_attribute: [SELF, server, private_address] }
            outputs:
              address: [SELF, address]

  openstack.Network:
    derived_from: tosca.nodes.network.Network
    interfaces:
      Standard:
        operations:
          create:
            implementation: network
            inputs:
              node: { get_attribute: [SELF, tosca_id] }
              name: { get_property: [SELF, network_name] }
              cidr: { get_property: [SELF, cidr] }
              ip_version: { get_property: [SELF, ip_version] }
              gateway_ip: { get_property: [SELF, gateway_ip] }
              start_ip: { get_property: [SELF, start_ip] }
              end_ip: { get_property: [SELF, end_ip] }
              dhcp_enabled: { get_property: [SELF, dhcp_enabled] }
            outputs:
              id: [SELF, network_id]

  openstack.Port:
    derived_from: tosca.nodes.network.Port
    interfaces:
      Standard:
        operations:
          create:
            implementation: port
            inputs:
              network_id: { get_attribute: [SELF, link, network_id] }
              machine_id: { get_attribute: [SELF, binding, id] }
              ip_address: { get_property: [SELF, ip_address] }
            outputs:
              ip_address: [SELF, ip_address]
