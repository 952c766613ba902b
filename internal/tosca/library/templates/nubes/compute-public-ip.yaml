tosca_definitions_version: tosca_simple_yaml_1_3
description: >
  A virtual machine on Nubes Cloud, in a vApp of its own, with a public address.
  The image fixes the system disk, so host.disk_size is the size of a second one.

metadata:
  tags: nubes, public-ip

imports:
  - types.yaml

topology_template:
  substitution_mappings:
    node_type: tosca.nodes.Compute
    attributes:
      private_address: [private_address]
      public_address: [public_address]
    capabilities:
      host: [vm, host]
      os: [vm, os]
      endpoint: [vm, endpoint]
      scalable: [vm, scalable]
      binding: [vm, binding]

  inputs:
    vdc: { type: string, description: Name or UUID of the virtual data center. }
    edge: { type: string, description: Name or UUID of the Edge gateway whose network the machine joins. }
    public_key: { type: string, description: An SSH public key. }
    login: { type: string, default: admin }
    name_prefix: { type: string, default: "", description: Tells the machines of several deployments apart. }
    delete_on_destroy: { type: boolean, default: false, description: Have undeploy delete the machine and not suspend it. }
    adopt_existing_on_create: { type: boolean, default: false }
    open_ports:
      type: list
      description: By default the port of the endpoint.
      default: [{ port: { concat: [{ get_property: [vm, endpoint, port] }] }, type: tcp }]
    images:
      type: map
      description: The image for each distribution and version.
      default:
        ubuntu: &ubuntu { "0.0": Ubuntu_22-20G, "22.04": Ubuntu_22-20G }
        debian: &debian { "0.0": Debian_13-20G, "13": Debian_13-20G, "13.0": Debian_13-20G }
        rocky: &rocky { "0.0": RockyLinux_9-16G-cloudinit, "9": RockyLinux_9-16G-cloudinit, "9.0": RockyLinux_9-16G-cloudinit }
        Ubuntu: *ubuntu
        Debian: *debian
        Rocky: *rocky
    # The platform does not document under which keys of state_out it reports addresses.
    private_address_key: { type: string, default: internalIp }
    public_address_key: { type: string, default: externalIp }
    ip_space: { type: string, default: internet-ipv4-v1, description: Where the public address comes from. }
    allowed_addresses: { type: list, entry_schema: string, default: [0.0.0.0/0] }

  node_templates:
    vapp:
      type: nubes.compute.VApp
      properties:
        resource_name: &name { concat: [{ get_input: name_prefix }, { get_attribute: [SELF, tosca_id] }] }
        vdc_uid: { get_input: vdc }
        nsxt_uid: { get_input: edge }
        delete_on_destroy: { get_input: delete_on_destroy }
        adopt_existing_on_create: { get_input: adopt_existing_on_create }

    vm:
      type: nubes.compute.Machine
      properties:
        resource_name: *name
        vapp_uid: { get_attribute: [vapp, id] }
        image_vm: { get_input: [images, { get_property: [SELF, os, distribution] }, { get_property: [SELF, os, version] }] }
        user_login: { get_input: login }
        user_public_key: { get_input: public_key }
        access_port_list: { get_input: open_ports }
        ip_space_name: { get_input: ip_space }
        access_ip_list: { get_input: allowed_addresses }
        delete_on_destroy: { get_input: delete_on_destroy }
        adopt_existing_on_create: { get_input: adopt_existing_on_create }
      capabilities:
        endpoint:
          attributes:
            ip_address: &address { get_attribute: [vm, state_out, { get_input: public_address_key }] }
      requirements:
        - dependency: vapp

  outputs:
    private_address: { value: { get_attribute: [vm, state_out, { get_input: private_address_key }] } }
    public_address: { value: *address }
