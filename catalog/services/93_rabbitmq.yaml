format_version: 1
name: rabbitmq
service_id: 93
service_display_name: RabbitMQ
service_short_name: rabbitmq
operations:
  - name: create
    id: 38
    kind: instance
    action: create
    params:
      - id: 1097
        code: startupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 619, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru]}
      - id: 1098
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 620, code: cpu, data_type: integer > 0, required: true, default: "1000"}
          - {id: 621, code: memory, data_type: integer > 0, required: true, default: "1024"}
          - {id: 622, code: replicas, data_type: integer > 0, required: true, default: "1", value_list: ["1", "3", "5", "7"]}
          - {id: 623, code: disk, data_type: integer > 0, required: true, default: "5"}
      - id: 1099
        code: accessConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 624, code: masterIpSpace, data_type: string, required: true}
          - {id: 625, code: masterAccessList, data_type: json, required: true, default: '[]'}
      - id: 1113
        code: mqConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 668, code: maxMessageSize, data_type: integer > 0, required: true, default: "4"}
  - name: delete
    id: 39
    kind: instance
    action: delete
    params: []
  - name: modify
    id: 106
    kind: instance
    action: modify
    params:
      - id: 1100
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 626, code: cpu, data_type: integer > 0, required: true}
          - {id: 627, code: memory, data_type: integer > 0, required: true}
          - {id: 628, code: replicas, data_type: integer > 0, required: true, value_list: ["1", "3", "5", "7"]}
          - {id: 629, code: disk, data_type: integer > 0, required: true}
      - id: 1101
        code: accessConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 630, code: masterIpSpace, data_type: string, required: true}
          - {id: 631, code: masterAccessList, data_type: json, required: true}
      - id: 1114
        code: mqConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 669, code: maxMessageSize, data_type: integer > 0, required: true}
  - name: reconcile
    id: 410
    kind: action
    action: reconcile
    params: []
  - name: resume
    id: 117
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 116
    kind: instance
    action: suspend
    params: []
