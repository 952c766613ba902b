tosca_definitions_version: tosca_simple_yaml_1_3
description: >
  An encrypted EBS volume, which a machine attaches through its requirement local_storage. With a volume_id, it is that
  volume, and undeploy leaves it.

metadata:
  tags: aws

imports:
  - types.yaml

topology_template:
  substitution_mappings:
    node_type: tosca.nodes.Storage.BlockStorage
    properties:
      name: [name]
      size: [size]
      volume_id: [volume_id]
      snapshot_id: [snapshot_id]
    attributes:
      volume_id: [id]
    capabilities:
      attachment: [volume, attachment]

  inputs:
    name: { type: string, required: false }
    size: { type: scalar-unit.size }
    volume_id: { type: string, required: false }
    snapshot_id: { type: string, required: false }
    subnet_id: { type: string, required: false, description: "The machine's subnet, which gives the zone." }

  node_templates:
    volume:
      type: aws.Volume
      properties:
        name: { get_input: name }
        size: { get_input: size }
        volume_id: { get_input: volume_id }
        snapshot_id: { get_input: snapshot_id }
        subnet_id: { get_input: subnet_id }

  outputs:
    id: { value: { get_attribute: [volume, volume_id] } }
