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
    network: { type: string, required: false, description: The name or id of a network. It wins over endpoint.network_name. }
    image: { type: string, required: false, description: The name or id of an image. It wins over the capability os. }
    flavor: { type: string, required: false, description: The name or id of a flavor. It wins over the capability host. }
    key_name: { type: string, required: false, description: A key pair that the project has. }
    public_key: { type: string, required: false, description: An SSH public key to make a key pair of. }
    security_groups: { type: list, entry_schema: string, default: [default], description: Groups to join beside its own. }
    allowed_addresses: { type: list, entry_schema: string, default: [0.0.0.0/0], description: Who may reach the endpoint. }

  node_templates:
    lookup:
      type: openstack.Lookup
      properties:
        network: { get_input: network }
        image: { get_input: image }
        flavor: { get_input: flavor }

    firewall:
      type: openstack.Firewall
      properties:
        allowed_addresses: { get_input: allowed_addresses }
      requirements:
        - dependency: lookup

    server:
      type: openstack.Server
      properties:
        key_name: { get_input: key_name }
        public_key: { get_input: public_key }
        security_groups: { get_input: security_groups }
      capabilities:
        endpoint:
          attributes:
            ip_address: { get_attribute: [server, private_address] }

  outputs:
    private_address: { value: { get_attribute: [server, private_address] } }
