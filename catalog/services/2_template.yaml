format_version: 1
name: template
service_id: 2
service_display_name: Темплейт k8s
service_short_name: template
operations:
  - name: create
    id: 74
    kind: instance
    action: create
    params:
      - id: 813
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 172, code: cpu, data_type: integer > 0, required: true, default: "100"}
          - {id: 173, code: memory, data_type: integer > 0, required: true, default: "128"}
          - {id: 174, code: replicas, data_type: integer > 0, required: true, default: "1"}
          - {id: 175, code: disk, data_type: integer > 0, required: true, default: "5"}
      - id: 814
        code: startupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 176, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru]}
      - id: 815
        code: accessConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 177, code: type, data_type: string, required: true, default: ingress, value_list: [ingress, service]}
          - {id: 178, code: domain, data_type: string, required: true, volatile_default: true, regex: '(?=^.{1,63}$)^[a-z0-9]([a-z0-9-]*[a-z0-9])?$'}
          - {id: 179, code: masterIpSpace, data_type: string, required: true}
          - {id: 180, code: masterAccessList, data_type: json, required: true, default: '[]'}
          - {id: 181, code: slaveIpSpace, data_type: string, required: true}
          - {id: 182, code: slaveAccessList, data_type: json, required: true, default: '[]'}
  - name: delete
    id: 75
    kind: instance
    action: delete
    params: []
  - name: modify
    id: 76
    kind: instance
    action: modify
    params:
      - id: 816
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 183, code: cpu, data_type: integer > 0, required: true}
          - {id: 184, code: memory, data_type: integer > 0, required: true}
          - {id: 185, code: disk, data_type: integer >= 0, required: true}
          - {id: 186, code: replicas, data_type: integer > 0, required: true}
      - id: 817
        code: accessConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 187, code: type, data_type: string, required: true, value_list: [ingress, service]}
          - {id: 188, code: domain, data_type: string, required: true}
          - {id: 189, code: masterIpSpace, data_type: string, required: true}
          - {id: 190, code: slaveIpSpace, data_type: string, required: true}
          - {id: 191, code: masterAccessList, data_type: json, required: true}
          - {id: 192, code: slaveAccessList, data_type: json, required: true}
  - name: reconcile
    id: 298
    kind: action
    action: reconcile
    params: []
  - name: resume
    id: 98
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 97
    kind: instance
    action: suspend
    params: []
