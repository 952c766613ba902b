tosca_definitions_version: tosca_simple_yaml_1_3
description: >
  A server on OpenStack, with a private address.

metadata:
  tags: openstack

imports:
  - types.yaml

topology_template:
  substitution_mappings:
    node_type: tosca.nodes.Compute
    attributes:
      private_address: [private_address]
    capabilities:
      host: [server, host]
      os: [server, os]
      endpoint: [server, endpoint]
      scalable: [server, scalable]
      binding: [server, binding]

  inputs:
    network: { type: string, default: private, description: The name of the network to join. }
    image: { type: string, required: false, description: The name of an image. By default DISTRIBUTION-VERSION. }
    flavor: { type: string, required: false, description: By default the one with the CPUs and memory asked for. }
    key_name: { type: string, required: false, description: A key pair that the project has. }
    public_key: { type: string, required: false, description: An SSH public key to make a key pair of. }
    security_groups: { type: list, entry_schema: string, default: [default] }

  node_templates:
    server:
      type: openstack.Server
      properties:
        network: { get_input: network }
        image: { get_input: image }
        flavor: { get_input: flavor }
        key_name: { get_input: key_name }
        public_key: { get_input: public_key }
        security_groups: { get_input: security_groups }
      capabilities:
        endpoint:
          attributes:
            ip_address: { get_attribute: [server, private_address] }

  outputs:
    private_address: { value: { get_attribute: [server, private_address] } }
