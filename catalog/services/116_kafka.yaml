format_version: 1
name: kafka
service_id: 116
service_display_name: ApacheKafka
service_short_name: kafka
operations:
  - name: create
    id: 148
    kind: instance
    action: create
    params:
      - id: 1084
        code: startupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 579, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru]}
      - id: 1085
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 580, code: cpu, data_type: integer > 0, required: true, default: "2000"}
          - {id: 581, code: memory, data_type: integer > 0, required: true, default: "2048"}
          - {id: 582, code: replicas, data_type: integer > 0, required: true, value_list: ["1", "3", "5", "7"]}
          - {id: 583, code: disk, data_type: integer > 0, required: true, default: "1"}
      - id: 1086
        code: accessConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 584, code: allocationExternal, data_type: boolean, required: true, default: "false", value_list: ["false", "true"]}
          - {id: 585, code: masterAccessList, data_type: json, required: true, default: '[]'}
  - name: create_topic
    id: 165
    kind: subresource
    action: create
    subresource: topic
    params:
      - {id: 523, code: nameTopic, data_type: string, required: true}
      - {id: 524, code: partitions, data_type: integer > 0, required: true}
      - {id: 525, code: replicas, data_type: integer > 0, required: true}
  - name: create_user
    id: 168
    kind: subresource
    action: create
    subresource: user
    params:
      - {id: 530, code: username, data_type: string, required: true}
      - {id: 531, code: nameTopic, data_type: string, required: true}
      - {id: 532, code: operations, data_type: array, required: true, value_list: [Create, Describe, Read, Write]}
      - {id: 533, code: group, data_type: string, required: true, default: '*'}
      - {id: 534, code: accessHosts, data_type: string, required: true, default: '*'}
  - name: delete
    id: 149
    kind: instance
    action: delete
    params: []
  - name: delete_topic
    id: 167
    kind: subresource
    action: delete
    subresource: topic
    params:
      - {id: 529, code: nameTopic, data_type: string, required: true}
  - name: delete_user
    id: 170
    kind: subresource
    action: delete
    subresource: user
    params:
      - {id: 540, code: username, data_type: string, required: true}
  - name: modify
    id: 162
    kind: instance
    action: modify
    params:
      - id: 1087
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 586, code: cpu, data_type: integer > 0, required: true, default: "2000"}
          - {id: 587, code: memory, data_type: integer > 0, required: true, default: "2048"}
          - {id: 588, code: replicas, data_type: integer > 0, required: true, default: "1", value_list: ["1", "3", "5", "7"]}
          - {id: 589, code: disk, data_type: integer > 0, required: true, default: "1"}
      - id: 1088
        code: accessConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 590, code: allocationExternal, data_type: boolean, required: true, default: "false", value_list: ["false", "true"]}
          - {id: 591, code: masterAccessList, data_type: json, required: true, default: '[]'}
  - name: modify_topic
    id: 166
    kind: subresource
    action: modify
    subresource: topic
    params:
      - {id: 526, code: nameTopic, data_type: string, required: true}
      - {id: 527, code: partitions}
      - {id: 528, code: replicas}
  - name: modify_user
    id: 169
    kind: subresource
    action: modify
    subresource: user
    params:
      - {id: 535, code: nameTopic, data_type: string, default: '*'}
      - {id: 536, code: operations, data_type: array, value_list: [Create, Describe, Read, Write]}
      - {id: 537, code: group, data_type: string, default: '*'}
      - {id: 538, code: accessHosts, data_type: string, default: '*'}
      - {id: 539, code: username, data_type: string, required: true}
  - name: resume
    id: 161
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 160
    kind: instance
    action: suspend
    params: []
