format_version: 1
name: nextcloud
service_id: 50
service_display_name: Nextcloud
service_short_name: nextcloud
operations:
  - name: create
    id: 16
    kind: instance
    action: create
    params:
      - id: 1055
        code: startupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 492, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru]}
          - {id: 493, code: psqlEnabled, data_type: boolean, required: true, default: "true", value_list: ["true"]}
          - {id: 494, code: redisEnabled, data_type: boolean, required: true, default: "true", value_list: ["true"]}
          - {id: 495, code: psqlUid, data_type: uuid, required: true}
          - {id: 496, code: redisUid, data_type: uuid, required: true}
      - id: 1056
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 497, code: cpu, data_type: integer > 0, required: true, default: "1000", value_list: ["1000", "2000", "3000", "4000"]}
          - {id: 498, code: memory, data_type: integer > 0, required: true, default: "1024", value_list: ["1024", "2048", "3072", "4096", "5120", "6144", "7168", "8192"]}
          - {id: 499, code: replicas, data_type: integer > 0, required: true, default: "1", value_list: ["1", "2"]}
          - {id: 500, code: disk, data_type: integer > 0, required: true, default: "10"}
      - id: 1057
        code: accessConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 501, code: domain, data_type: string, required: true, volatile_default: true}
      - id: 1058
        code: appConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 502, code: version, data_type: string, required: true, default: 33.0.4, value_list: [33.0.4]}
          - {id: 503, code: documentServer, data_type: string, required: true, default: collabora, value_list: [collabora]}
          - {id: 549, code: logLevel, data_type: string, required: true, default: INFO, value_list: [DEBUG, INFO, WARN, ERROR, FATAL, NONE]}
  - name: create_backup
    id: 404
    kind: subresource
    action: create
    subresource: backup
    params:
      - id: 1077
        code: startupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 578, code: veleroUid, data_type: string, required: true}
  - name: delete
    id: 17
    kind: instance
    action: delete
    params: []
  - name: modify
    id: 67
    kind: instance
    action: modify
    params:
      - id: 1059
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 504, code: cpu, data_type: integer > 0, required: true, value_list: ["1000", "2000", "3000", "4000"]}
          - {id: 505, code: memory, data_type: integer > 0, required: true, value_list: ["1024", "2048", "3072", "4096", "5120", "6144", "7168", "8192"]}
          - {id: 506, code: replicas, data_type: integer > 0, required: true, value_list: ["1", "2"]}
          - {id: 507, code: disk, data_type: integer > 0, required: true}
      - id: 1060
        code: appConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 508, code: version, data_type: string, required: true, value_list: [33.0.4]}
          - {id: 509, code: documentServer, data_type: string, required: true, value_list: [collabora]}
          - {id: 550, code: logLevel, data_type: string, required: true, value_list: [DEBUG, INFO, WARN, ERROR, FATAL, NONE]}
  - name: reconcile
    id: 390
    kind: action
    action: reconcile
    params: []
  - name: recovery
    id: 406
    kind: action
    action: recovery
    params:
      - id: 1078
        code: startupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 556, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru]}
          - {id: 557, code: psqlEnabled, data_type: boolean, required: true, default: "true", value_list: ["true"]}
          - {id: 558, code: redisEnabled, data_type: boolean, required: true, default: "true", value_list: ["true"]}
          - {id: 559, code: recoveryPoint, data_type: string, required: true}
          - {id: 560, code: psqlUid, data_type: uuid, required: true}
          - {id: 561, code: redisUid, data_type: uuid, required: true}
          - {id: 570, code: veleroUid, data_type: string, required: true}
      - id: 1079
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 562, code: cpu, data_type: integer > 0, required: true, value_list: ["1000", "2000", "3000", "4000"]}
          - {id: 563, code: memory, data_type: integer > 0, required: true, value_list: ["1024", "2048", "3072", "4096", "5120", "6144", "7168", "8192"]}
          - {id: 564, code: replicas, data_type: integer > 0, required: true, default: '1,2'}
          - {id: 565, code: disk, data_type: integer > 0, required: true, default: "10"}
      - id: 1080
        code: accessConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 566, code: domain, data_type: string, required: true, volatile_default: true}
      - id: 1081
        code: appConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 567, code: documentServer, data_type: string, required: true, default: collabora, value_list: [collabora]}
          - {id: 568, code: logLevel, data_type: string, required: true, default: NONE, value_list: [DEBUG, INFO, WARN, ERROR, FATAL, NONE]}
          - {id: 569, code: version, data_type: string}
  - name: restart
    id: 66
    kind: action
    action: restart
    params: []
  - name: resume
    id: 129
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 128
    kind: instance
    action: suspend
    params: []
