tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  App:
    derived_from: SoftwareComponent
    properties:
      seed: { type: string }
    attributes:
      result: { type: string }
    interfaces:
      Standard:
        inputs: { who: { get_attribute: [SELF, tosca_id] }, value: { get_property: [SELF, seed] } }
        create: { implementation: step.sh, inputs: { op: create }, outputs: { result: [SELF, result] } }
        delete: { implementation: step.sh, inputs: { op: delete } }
topology_template:
  node_templates:
    store:
      type: Root
      interfaces: { Standard: { create: { implementation: module, inputs: { text: kept } } } }
    server:
      type: Compute
      attributes: { private_address: server.invalid }
      capabilities: { scalable: { properties: { min_instances: 2, max_instances: 2 } } }
    app:
      type: App
      properties: { seed: { get_operation_output: [store, Standard, create, id] } }
      requirements: [host: server]
  outputs:
    results: { value: { get_attribute: [app, result] } }
