tosca_definitions_version: tosca_simple_yaml_1_3
description: >
  Resources of AWS, each made by the Terraform module in the folder that its implementation names. The provider takes
  its region and credentials from the environment.

relationship_types:
  aws.AttachesTo:
    derived_from: tosca.relationships.AttachesTo
    interfaces:
      Configure:
        operations:
          pre_configure_source:
            implementation: attachment
            inputs:
              machine_id: { get_attribute: [SOURCE, id] }
              volume_id: { get_attribute: [TARGET, volume_id] }
              device: { get_property: [SELF, device] }

node_types:
  aws.Instance:
    derived_from: tosca.nodes.Compute
    properties:
      ami: { type: string, required: false }
      instance_type: { type: string, required: false }
      subnet_id: { type: string, required: false }
      key_name: { type: string, required: false }
      public_key: { type: string, required: false }
      allowed_addresses: { type: list, entry_schema: string }
    attributes:
      id: { type: string }
      ssh_user: { type: string }
    requirements:
      - local_storage: { capability: tosca.capabilities.Attachment, relationship: aws.AttachesTo, occurrences: [0, UNBOUNDED] }
    interfaces:
      Standard:
        operations:
          create:
            implementation: instance
            inputs:
              name: { get_attribute: [SELF, tosca_id] }
              ami: { get_property: [SELF, ami] }
              instance_type: { get_property: [SELF, instance_type] }
              subnet_id: { get_property: [SELF, subnet_id] }
              key_name: { get_property: [SELF, key_name] }
              public_key: { get_property: [SELF, public_key] }
              allowed_addresses: { get_property: [SELF, allowed_addresses] }
              port: { get_property: [SELF, endpoint, port] }
              ports: { get_property: [SELF, endpoint, ports] }
              protocol: { get_property: [SELF, endpoint, protocol] }
              cpus: { get_property: [SELF, host, num_cpus] }
              memory: { get_property: [SELF, host, mem_size] }
              disk: { get_property: [SELF, host, disk_size] }
              os_type: { get_property: [SELF, os, type] }
              architecture: { get_property: [SELF, os, architecture] }
              distribution: { get_property: [SELF, os, distribution] }
              release: { get_property: [SELF, os, version] }
            outputs:
              id: [SELF, id]
              private_address: [SELF, private_address]
              public_address: [SELF, public_address]
              address: [SELF, endpoint, ip_address]
              user: [SELF, ssh_user]

  aws.Volume:
    derived_from: tosca.nodes.Storage.BlockStorage
    properties:
      subnet_id: { type: string, required: false }
    interfaces:
      Standard:
        operations:
          create:
            implementation: volume
            inputs:
              node: { get_attribute: [SELF, tosca_id] }
              name: { get_property: [SELF, name] }
              size: { get_property: [SELF, size] }
              volume_id: { get_property: [SELF, volume_id] }
              snapshot_id: { get_property: [SELF, snapshot_id] }
              subnet_id: { get_property: [SELF, subnet_id] }
            outputs:
              id: [SELF, volume_id]

  aws.Network:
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
            outputs:
              id: [SELF, network_id]

  aws.Port:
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
              order: { get_property: [SELF, order] }
            outputs:
              ip_address: [SELF, ip_address]
