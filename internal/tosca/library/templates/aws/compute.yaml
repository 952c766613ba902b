tosca_definitions_version: tosca_simple_yaml_1_3
description: >
  An EC2 instance: the smallest of some common types that has the CPUs and memory asked for, with a security group that
  opens the port of its endpoint.

metadata:
  tags: aws

imports:
  - types.yaml

topology_template:
  substitution_mappings:
    node_type: tosca.nodes.Compute
    attributes:
      private_address: [private_address]
      public_address: [public_address]
    capabilities:
      host: [instance, host]
      os: [instance, os]
      endpoint: [instance, endpoint]
      scalable: [instance, scalable]
      binding: [instance, binding]
    requirements:
      local_storage: [instance, local_storage]

  inputs:
    ami: { type: string, required: false, description: An image. By default the newest of the distribution and version. }
    instance_type: { type: string, required: false }
    subnet_id: { type: string, required: false, description: By default the default subnet of the region's first zone. }
    key_name: { type: string, required: false, description: A key pair that the account has. }
    public_key: { type: string, required: false, description: An SSH public key to make a key pair of. }
    allowed_addresses: { type: list, entry_schema: string, default: [0.0.0.0/0] }

  node_templates:
    instance:
      type: aws.Instance
      properties:
        ami: { get_input: ami }
        instance_type: { get_input: instance_type }
        subnet_id: { get_input: subnet_id }
        key_name: { get_input: key_name }
        public_key: { get_input: public_key }
        allowed_addresses: { get_input: allowed_addresses }

  outputs:
    private_address: { value: { get_attribute: [instance, private_address] } }
    public_address: { value: { get_attribute: [instance, public_address] } }
