format_version: 1
name: flask
service_id: 89
service_display_name: Web-сервер с фреймворком Flask
service_short_name: flask
operations:
  - name: create
    id: 376
    kind: instance
    action: create
    params:
      - id: 1037
        code: startupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 460, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru]}
      - id: 1038
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 461, code: cpu, data_type: integer > 0, required: true, default: "200"}
          - {id: 462, code: memory, data_type: integer > 0, required: true, default: "256"}
          - {id: 463, code: replicas, data_type: integer > 0, required: true, default: "1", value_list: ["1", "3", "5", "7"]}
      - id: 1039
        code: accessConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 464, code: domain, data_type: string, required: true, volatile_default: true}
      - id: 1040
        code: appConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 465, code: gitPath, data_type: string, required: true, volatile_default: true}
          - {id: 466, code: healthPath, data_type: string}
          - {id: 467, code: version, data_type: string, required: true, default: "3.12", value_list: ["3.12"]}
      - {id: 1041, code: jsonEnv, data_type: map, default: '{}', is_modifiable: true}
  - name: delete
    id: 379
    kind: instance
    action: delete
    params: []
  - name: modify
    id: 375
    kind: instance
    action: modify
    params:
      - id: 1042
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 468, code: cpu, data_type: integer > 0, required: true}
          - {id: 469, code: memory, data_type: integer > 0, required: true}
          - {id: 470, code: replicas, data_type: integer > 0, required: true, value_list: ["1", "3", "5", "7"]}
      - id: 1043
        code: appConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 471, code: gitPath, data_type: string, required: true}
          - {id: 472, code: healthPath, data_type: string}
          - {id: 473, code: version, data_type: string, required: true, value_list: ["3.12"]}
      - {id: 1044, code: jsonEnv, data_type: map}
  - name: reconcile
    id: 381
    kind: action
    action: reconcile
    params: []
  - name: redeploy
    id: 380
    kind: action
    action: redeploy
    params:
      - id: 1045
        code: startupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 474, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru]}
  - name: resume
    id: 378
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 377
    kind: instance
    action: suspend
    params: []
