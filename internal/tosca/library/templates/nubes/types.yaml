tosca_definitions_version: tosca_simple_yaml_1_3
description: >
  Services of Nubes Cloud with the capabilities of the standard types that they stand for. The input "convert" has
  the runner count a size in the platform's unit, or make a name that the platform accepts.

imports:
  - nubes-profile.yaml

node_types:
  nubes.compute.VApp:
    derived_from: nubes.nodes.vapp
    interfaces:
      Standard:
        operations:
          create:
            inputs:
              convert: { resource_name: dns-label }

  nubes.compute.Machine:
    derived_from: nubes.nodes.vc_vm_v3
    attributes:
      ssh_user: { type: string, default: { get_attribute: [SELF, user_login] } }
    capabilities:
      host: tosca.capabilities.Compute
      scalable: tosca.capabilities.Scalable
      binding: tosca.capabilities.network.Bindable
      endpoint:
        type: tosca.capabilities.Endpoint.Admin
        properties:
          port: { default: 22 }
      os:
        type: tosca.capabilities.OperatingSystem
        properties:
          distribution: { default: ubuntu }
          version: { default: 0.0 } # TOSCA's way to say "any"
    interfaces:
      Standard:
        operations:
          create:
            inputs:
              vm_name: { get_property: [SELF, resource_name] }
              vm_cpu: { get_property: [SELF, host, num_cpus] }
              vm_ram: { get_property: [SELF, host, mem_size] }
              vm_disk: { get_property: [SELF, host, disk_size] }
              convert: { resource_name: dns-label, vm_name: dns-label, vm_ram: GiB, vm_disk: GiB }

  nubes.network.Edge:
    derived_from: nubes.nodes.vc_nsxt
    capabilities:
      link: tosca.capabilities.network.Linkable

  nubes.network.Interface:
    derived_from: tosca.nodes.network.Port
    interfaces:
      Standard:
        operations:
          create:
            implementation: check-port.sh
            inputs:
              wanted: { get_property: [SELF, ip_address] }
              address: { get_attribute: [SELF, binding, private_address] }
              cidr: { get_attribute: [SELF, link, cidr] }
            outputs:
              address: [SELF, ip_address]

  nubes.database.Cluster:
    derived_from: nubes.nodes.postgres
    capabilities:
      host: tosca.capabilities.Compute
    attributes:
      address: { type: string, default: { get_attribute: [SELF, host] } }
    interfaces:
      Standard:
        operations:
          create:
            inputs:
              cluster_configuration:
                replicas: { get_property: [SELF, cluster_configuration, replicas] }
                cpu: { concat: [{ get_property: [SELF, host, num_cpus] }, "000"] }
                memory: { get_property: [SELF, host, mem_size] }
                disk: { get_property: [SELF, host, disk_size] }
              convert: { cluster_configuration.memory: MiB, cluster_configuration.disk: GiB }

  nubes.database.Owner:
    derived_from: nubes.nodes.postgres_user
    requirements:
      - cluster: { capability: tosca.capabilities.Compute, relationship: tosca.relationships.HostedOn }

  nubes.database.Database:
    derived_from: nubes.nodes.postgres_database
    capabilities:
      endpoint: tosca.capabilities.Endpoint.Database

  nubes.storage.Bucket:
    derived_from: nubes.nodes.s3bucket
    properties:
      limit: { type: scalar-unit.size, required: false }
    capabilities:
      endpoint: tosca.capabilities.Endpoint
    interfaces:
      Standard:
        operations:
          create:
            inputs:
              max_size: { get_property: [SELF, limit] }
              convert: { max_size: B }
