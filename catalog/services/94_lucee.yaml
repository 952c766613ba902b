format_version: 1
name: lucee
service_id: 94
service_display_name: Lucee
service_short_name: lucee
operations:
  - name: create
    id: 49
    kind: instance
    action: create
    params:
      - id: 1019
        code: startupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 430, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru]}
      - id: 1020
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 431, code: cpu, data_type: string, required: true, default: "200"}
          - {id: 432, code: memory, data_type: integer > 0, required: true, default: "256"}
          - {id: 433, code: replicas, data_type: integer > 0, required: true, default: "1", value_list: ["1", "3", "5", "7"]}
      - id: 1021
        code: accessConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 434, code: domain, data_type: string, required: true, volatile_default: true}
      - id: 1022
        code: appConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 435, code: version, data_type: string, required: true, default: "6.0", value_list: ["5.4", "6.0"]}
          - {id: 436, code: gitPath, data_type: string, required: true, volatile_default: true}
          - {id: 437, code: healthPath, data_type: string}
      - {id: 1023, code: jsonEnv, data_type: map, default: '{}', is_modifiable: true}
  - name: delete
    id: 50
    kind: instance
    action: delete
    params: []
  - name: modify
    id: 55
    kind: instance
    action: modify
    params:
      - id: 1024
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 438, code: cpu, data_type: string, required: true}
          - {id: 439, code: memory, data_type: integer > 0, required: true}
          - {id: 440, code: replicas, data_type: integer > 0, required: true, value_list: ["1", "3", "5", "7"]}
      - id: 1025
        code: appConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 441, code: version, data_type: string, required: true, value_list: ["6.0", "5.4"]}
          - {id: 442, code: gitPath, data_type: string, required: true}
          - {id: 443, code: healthPath, data_type: string}
      - {id: 1026, code: jsonEnv, data_type: map}
  - name: reconcile
    id: 373
    kind: action
    action: reconcile
    params: []
  - name: redeploy
    id: 53
    kind: action
    action: redeploy
    params:
      - id: 1027
        code: startupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 444, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru]}
  - name: restart
    id: 163
    kind: action
    action: restart
    params: []
  - name: resume
    id: 95
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 96
    kind: instance
    action: suspend
    params: []
