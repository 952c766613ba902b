tosca_definitions_version: tosca_simple_yaml_1_3
description: >
  A bucket under an S3 account on Nubes Cloud.

metadata:
  tags: nubes

imports:
  - types.yaml

topology_template:
  substitution_mappings:
    node_type: tosca.nodes.Storage.ObjectStorage
    properties:
      name: [name]
      maxsize: [maxsize]
    capabilities:
      storage_endpoint: [bucket, endpoint]

  inputs:
    s3: { type: string, description: Name or UUID of the S3 account. }
    name: { type: string, constraints: [pattern: "[a-z0-9-]+"] }
    maxsize: { type: scalar-unit.size, required: false }
    delete_on_destroy: { type: boolean, default: false, description: Have undeploy delete the bucket and not leave it. }
    adopt_existing_on_create: { type: boolean, default: false }

  node_templates:
    bucket:
      type: nubes.storage.Bucket
      properties:
        resource_name: { get_input: name }
        bucket_name: { get_input: name }
        s3_user_uid: { get_input: s3 }
        limit: { get_input: maxsize }
        delete_on_destroy: { get_input: delete_on_destroy }
        adopt_existing_on_create: { get_input: adopt_existing_on_create }
