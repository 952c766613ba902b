tosca_definitions_version: tosca_simple_yaml_1_3
description: A file server as a process on this machine, on a free loopback port.

imports:
  - ../types.yaml

node_types:
  example.Process:
    derived_from: example.FileServer
    attributes:
      pid: { type: integer }
    interfaces:
      Standard:
        inputs:
          folder: { get_attribute: [SELF, folder] }
          pid: { get_attribute: [SELF, pid] }
        operations:
          create:
            implementation: ../artifacts/create.sh
            outputs:
              folder: [SELF, folder]
          start:
            implementation: { primary: ../artifacts/start.sh, timeout: 60 }
            outputs:
              url: [SELF, url]
              pid: [SELF, pid]
          stop: ../artifacts/stop.sh
          delete: ../artifacts/delete.sh

topology_template:
  substitution_mappings:
    node_type: example.FileServer
    attributes:
      url: [url]
      folder: [folder]

  node_templates:
    process:
      type: example.Process

  outputs:
    url: { value: { get_attribute: [process, url] } }
    folder: { value: { get_attribute: [process, folder] } }
