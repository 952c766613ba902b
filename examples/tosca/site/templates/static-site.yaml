tosca_definitions_version: tosca_simple_yaml_1_3
description: A site as pages in the folder of a file server, which is abstract in its turn.

imports:
  - ../types.yaml

node_types:
  example.Pages:
    derived_from: tosca.nodes.Root
    properties:
      title: { type: string }
    attributes:
      page: { type: string }
    requirements:
      - server: { capability: tosca.capabilities.Node, node: example.FileServer, relationship: tosca.relationships.DependsOn }
    interfaces:
      Standard:
        operations:
          configure:
            implementation: ../artifacts/write-pages.yaml
            inputs:
              title: { get_property: [SELF, title] }
              folder: { get_attribute: [SELF, server, folder] }
            outputs:
              page: [SELF, page]
      Maintenance:
        operations:
          backup:
            implementation: ../artifacts/backup.sh
            inputs:
              folder: { get_attribute: [SELF, server, folder] }

topology_template:
  substitution_mappings:
    node_type: example.Site
    properties:
      title: [title]
    attributes:
      url: [url]
    interfaces:
      Maintenance: [pages, Maintenance]

  inputs:
    title: { type: string }

  node_templates:
    server:
      type: example.FileServer
      directives: [substitute]

    pages:
      type: example.Pages
      properties:
        title: { get_input: title }
      requirements:
        - server: server

  outputs:
    url:
      value: { concat: [{ get_attribute: [server, url] }, /, { get_attribute: [pages, page] }] }
