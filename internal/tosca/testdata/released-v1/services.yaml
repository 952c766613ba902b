tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    server:
      type: Compute
      directives: [substitute]
      capabilities: { host: { properties: { num_cpus: 2, mem_size: 4 GB } } }
    postgres:
      type: DBMS
      directives: [substitute]
      capabilities: { host: { properties: { num_cpus: 1, mem_size: 2 GB, disk_size: 20 GB } } }
    shop: { type: Database, directives: [substitute], properties: { name: shop }, requirements: [host: postgres] }
    pictures: { type: ObjectStorage, directives: [substitute], properties: { name: pictures } }
