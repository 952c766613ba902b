format_version: 1
name: k8s_velero
service_id: 86
service_display_name: Velero
service_short_name: k8sVelero
operations:
  - name: create
    id: 332
    kind: instance
    action: create
    params:
      - id: 962
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 334, code: cpu, data_type: integer > 0, required: true, default: "1000"}
          - {id: 336, code: memory, data_type: integer > 0, required: true, default: "2048"}
          - {id: 337, code: replicas, data_type: integer > 0, required: true, default: "1", value_list: ["1", "2", "3"]}
      - id: 963
        code: startupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 338, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru]}
      - id: 964
        code: nodeAgentConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 551, code: cpu, data_type: integer > 0, required: true, default: "2000"}
          - {id: 552, code: memory, data_type: integer > 0, required: true, default: "2048"}
      - id: 1076
        code: backupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 555, code: s3BucketUid, data_type: uuid, required: true}
  - name: delete
    id: 331
    kind: instance
    action: delete
    params:
      - {id: 1082, code: deleteS3Bucket, data_type: boolean, required: true, default: "false", value_list: ["false", "true"]}
  - name: modify
    id: 334
    kind: instance
    action: modify
    params:
      - id: 965
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 345, code: cpu, data_type: integer > 0, required: true}
          - {id: 347, code: memory, data_type: integer > 0, required: true}
          - {id: 348, code: replicas, data_type: integer > 0, required: true, value_list: ["1", "2", "3"]}
      - id: 966
        code: nodeAgentConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 553, code: cpu, data_type: integer > 0, required: true}
          - {id: 554, code: memory, data_type: integer > 0, required: true}
  - name: reconcile
    id: 336
    kind: action
    action: reconcile
    params: []
  - name: resume
    id: 335
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 333
    kind: instance
    action: suspend
    params: []
