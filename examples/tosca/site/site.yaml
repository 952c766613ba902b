tosca_definitions_version: tosca_simple_yaml_1_3
description: >
  A web site on this machine, by nested substitution. It needs bash, python3 and ansible-playbook:

    nubes tosca deploy site.yaml --templates templates
    nubes tosca run backup --input archive="$PWD/site.tar"
    nubes tosca undeploy

imports:
  - types.yaml

topology_template:
  inputs:
    title: { type: string, default: Hello from TOSCA }

  node_templates:
    site:
      type: example.Site
      directives: [substitute]
      properties:
        title: { get_input: title }

  workflows:
    backup:
      inputs:
        archive: { type: string, description: The absolute path of the file to write. }
      steps:
        pack:
          target: site
          activities:
            - call_operation:
                operation: Maintenance.backup
                inputs:
                  archive: { get_input: archive }

  outputs:
    url: { value: { get_attribute: [site, url] } }
