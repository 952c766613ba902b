format_version: 1
name: nodejs
service_id: 95
service_display_name: NodeJS
service_short_name: nodejs
operations:
  - name: create
    id: 58
    kind: instance
    action: create
    params:
      - id: 1028
        code: startupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 445, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru]}
      - id: 1029
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 446, code: cpu, data_type: integer > 0, required: true, default: "200"}
          - {id: 447, code: memory, data_type: integer > 0, required: true, default: "256"}
          - {id: 448, code: replicas, data_type: integer > 0, required: true, default: "1", value_list: ["1", "3", "5", "7"]}
      - id: 1030
        code: accessConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 449, code: domain, data_type: string, required: true, volatile_default: true}
      - id: 1031
        code: appConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 450, code: version, data_type: string, required: true, default: "23", value_list: ["18", "20", "22", "23"]}
          - {id: 451, code: gitPath, data_type: string, required: true, volatile_default: true}
          - {id: 452, code: healthPath, data_type: string}
      - {id: 1032, code: jsonEnv, data_type: map, default: '{}', is_modifiable: true}
  - name: delete
    id: 61
    kind: instance
    action: delete
    params: []
  - name: modify
    id: 59
    kind: instance
    action: modify
    params:
      - id: 1033
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 453, code: cpu, data_type: integer > 0, required: true}
          - {id: 454, code: memory, data_type: integer > 0, required: true}
          - {id: 455, code: replicas, data_type: integer > 0, required: true, value_list: ["1", "3", "5", "7"]}
      - id: 1034
        code: appConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 456, code: version, data_type: string, required: true, value_list: ["18", "20", "22", "23"]}
          - {id: 457, code: gitPath, data_type: string, required: true}
          - {id: 458, code: healthPath, data_type: string}
      - {id: 1035, code: jsonEnv, data_type: map}
  - name: reconcile
    id: 374
    kind: action
    action: reconcile
    params: []
  - name: redeploy
    id: 60
    kind: action
    action: redeploy
    params:
      - id: 1036
        code: startupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 459, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru]}
  - name: resume
    id: 121
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 120
    kind: instance
    action: suspend
    params: []
