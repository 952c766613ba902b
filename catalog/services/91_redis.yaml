format_version: 1
name: redis
service_id: 91
service_display_name: Redis
service_short_name: redis
operations:
  - name: create
    id: 21
    kind: instance
    action: create
    params:
      - id: 1061
        code: startupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 510, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru]}
      - id: 1062
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 511, code: cpu, data_type: integer > 0, required: true, default: "500"}
          - {id: 512, code: memory, data_type: integer > 0, required: true, default: "512"}
          - {id: 513, code: replicas, data_type: integer > 0, required: true, default: "1", value_list: ["1", "3", "5", "7"]}
          - {id: 514, code: disk, data_type: integer > 0, required: true, default: "10"}
      - id: 1063
        code: accessConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 515, code: masterIpSpace, data_type: string, required: true}
          - {id: 516, code: masterAccessList, data_type: json, required: true, default: '[]'}
          - {id: 517, code: slaveIpSpace, data_type: string, required: true}
          - {id: 518, code: slaveAccessList, data_type: json, required: true, default: '[]'}
  - name: delete
    id: 22
    kind: instance
    action: delete
    params: []
  - name: modify
    id: 394
    kind: instance
    action: modify
    params:
      - id: 1064
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 519, code: cpu, data_type: integer > 0, required: true}
          - {id: 520, code: memory, data_type: integer > 0, required: true}
          - {id: 521, code: replicas, data_type: integer > 0, required: true, value_list: ["1", "3", "5", "7"]}
          - {id: 522, code: disk, data_type: integer > 0, required: true}
      - id: 1065
        code: accessConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 523, code: masterIpSpace, data_type: string, required: true}
          - {id: 524, code: masterAccessList, data_type: json, required: true}
          - {id: 525, code: slaveIpSpace, data_type: string, required: true}
          - {id: 526, code: slaveAccessList, data_type: json, required: true}
  - name: reconcile
    id: 391
    kind: action
    action: reconcile
    params: []
  - name: resume
    id: 393
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 392
    kind: instance
    action: suspend
    params: []
