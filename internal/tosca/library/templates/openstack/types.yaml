tosca_definitions_version: tosca_simple_yaml_1_3
description: >
  Resources of OpenStack, each made by the Terraform module in the folder that its implementation names. The cloud and
  credentials come from the OS_ variables of the environment. The first three types work together, as node templates
  called lookup, firewall and server.

artifact_types:
  nubes.artifacts.OpenStackLookup:
    derived_from: tosca.artifacts.Implementation
    description: Has nubes tosca find the flavor, image and networks that fit the inputs. It makes nothing.

node_types:
  openstack.Lookup:
    derived_from: tosca.nodes.Root
    properties:
      network: { type: string, required: false }
      image: { type: string, required: false }
      flavor: { type: string, required: false }
      floating: { type: boolean, default: false }
      pool: { type: string, required: false }
    attributes:
      flavor_id: { type: string }
      image_id: { type: string }
      network_id: { type: string }
      pool_name: { type: string }
      user: { type: string }
    interfaces:
      Standard:
        operations:
          create:
            implementation:
              primary: { type: nubes.artifacts.OpenStackLookup, file: lookup }
            inputs:
              network: { get_property: [SELF, network] }
              image: { get_property: [SELF, image] }
              flavor: { get_property: [SELF, flavor] }
              floating: { get_property: [SELF, floating] }
              pool: { get_property: [SELF, pool] }
              cpus: { get_property: [server, host, num_cpus] }
              memory: { get_property: [server, host, mem_size] }
              disk: { get_property: [server, host, disk_size] }
              os_type: { get_property: [server, os, type] }
              distribution: { get_property: [server, os, distribution] }
              release: { get_property: [server, os, version] }
              architecture: { get_property: [server, os, architecture] }
              network_name: { get_property: [server, endpoint, network_name] }
            outputs:
              flavor_id: [SELF, flavor_id]
              image_id: [SELF, image_id]
              network_id: [SELF, network_id]
              pool_name: [SELF, pool_name]
              user: [SELF, user]

  openstack.Firewall:
    derived_from: tosca.nodes.Root
    properties:
      allowed_addresses: { type: list, entry_schema: string }
    attributes:
      group: { type: string }
    interfaces:
      Standard:
        operations:
          create:
            implementation: firewall
            inputs:
              name: { get_attribute: [SELF, tosca_id] }
              allowed_addresses: { get_property: [SELF, allowed_addresses] }
              protocol: { get_property: [server, endpoint, protocol] }
              port: { get_property: [server, endpoint, port] }
              ports: { get_property: [server, endpoint, ports] }
            outputs:
              name: [SELF, group]

  openstack.Server:
    derived_from: tosca.nodes.Compute
    properties:
      key_name: { type: string, required: false }
      public_key: { type: string, required: false }
      security_groups: { type: list, entry_schema: string }
    attributes:
      id: { type: string }
      ssh_user: { type: string, default: { get_attribute: [lookup, user] } }
    interfaces:
      Standard:
        operations:
          create:
            implementation: server
            inputs:
              name: { get_attribute: [SELF, tosca_id] }
              network_id: { get_attribute: [lookup, network_id] }
              image_id: { get_attribute: [lookup, image_id] }
              flavor_id: { get_attribute: [lookup, flavor_id] }
              own_group: { get_attribute: [firewall, group] }
              key_name: { get_property: [SELF, key_name] }
              public_key: { get_property: [SELF, public_key] }
              security_groups: { get_property: [SELF, security_groups] }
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
