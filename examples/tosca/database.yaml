tosca_definitions_version: tosca_simple_yaml_1_3
description: A database and a bucket for an application. On Nubes Cloud, name the S3 account with --input s3=NAME.

topology_template:
  node_templates:
    dbms:
      type: tosca.nodes.DBMS
      directives: [substitute]
      properties:
        component_version: 17.0
      capabilities:
        host:
          properties: { num_cpus: 1, mem_size: 2 GB, disk_size: 20 GB }

    shop:
      type: tosca.nodes.Database
      directives: [substitute]
      properties:
        name: shop
      requirements:
        - host: dbms

    uploads:
      type: tosca.nodes.Storage.ObjectStorage
      directives: [substitute]
      properties:
        name: shop-uploads
        maxsize: 10 GB

  outputs:
    host: { value: { get_attribute: [shop, database_endpoint, ip_address] } }
    user: { value: { get_attribute: [shop, user] } }
    password: { value: { get_attribute: [shop, password] } }
