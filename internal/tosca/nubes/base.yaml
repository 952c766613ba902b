tosca_definitions_version: tosca_simple_yaml_1_3
description: The services of Nubes Cloud as node types. Their properties are named as in the Terraform provider.

artifact_types:
  nubes.artifacts.Service:
    derived_from: tosca.artifacts.Implementation
    description: Has nubes tosca manage the kind of resource that the artifact's file names, through the cloud's API.

node_types:
  nubes.nodes.Root:
    derived_from: tosca.nodes.Root
    properties:
      adopt_existing_on_create:
        type: boolean
        required: false
        description: Take over what already has the name.
      delete_on_destroy:
        type: boolean
        required: false
        description: Have undeploy delete it with its data. Otherwise whatever holds data is suspended or left.
      keep_on_destroy:
        type: boolean
        required: false
        description: Have undeploy leave it as it is.
    attributes:
      id: { type: string, description: The UUID of the instance. }
    interfaces:
      Standard:
        operations:
          create:
            inputs:
              adopt_existing_on_create: { value: { get_property: [SELF, adopt_existing_on_create] } }
              delete_on_destroy: { value: { get_property: [SELF, delete_on_destroy] } }
              keep_on_destroy: { value: { get_property: [SELF, keep_on_destroy] } }
            outputs:
              id: [SELF, id]

  nubes.nodes.Instance:
    derived_from: nubes.nodes.Root
    properties:
      resource_name:
        type: string
        required: false
        description: The name of the instance. By default it is made of the node's id.
    attributes:
      status: { type: string, description: The platform's word for the instance's status. }
      state_out: { type: map, description: "What the service reports, such as its addresses." }
      vault_secrets: { type: map, description: The instance's secrets by name. }
    interfaces:
      Standard:
        operations:
          create:
            inputs:
              resource_name: { value: { get_property: [SELF, resource_name] } }
            outputs:
              status: [SELF, status]
              state_out: [SELF, state_out]
              vault_secrets: [SELF, vault_secrets]

