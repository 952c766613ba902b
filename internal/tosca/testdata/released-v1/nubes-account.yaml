tosca_definitions_version: tosca_simple_yaml_1_3
description: >
  What an account on Nubes Cloud has before its first machine or database. Deploy it, with a --state of its own, to
  furnish an empty sandbox; nubes-inputs.yaml names what it makes.

imports:
  - nubes-profile.yaml

topology_template:
  node_templates:
    organization:
      type: nubes.nodes.vc_org

    vdc:
      type: nubes.nodes.vc_vdc
      properties:
        organization_uid: { get_attribute: [organization, id] }
        provider_vdc: pool-2.8
        network_provider: nsxt
        storage_config: [{ name: SSD, size: 500 }]

    edge:
      type: nubes.nodes.vc_nsxt
      properties:
        vdc_uid: { get_attribute: [vdc, id] }

    s3:
      type: nubes.nodes.s3
      properties:
        display_name: example
