tosca_definitions_version: tosca_simple_yaml_1_3

node_types:
  example.Site:
    derived_from: tosca.nodes.Root
    properties:
      title: { type: string }
    attributes:
      url: { type: string }
    interfaces:
      Maintenance:
        operations:
          backup:
            inputs:
              archive: { type: string }

  example.FileServer:
    derived_from: tosca.nodes.Root
    attributes:
      url: { type: string }
      folder: { type: string }
