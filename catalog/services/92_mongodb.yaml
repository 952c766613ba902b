format_version: 1
name: mongodb
service_id: 92
service_display_name: MongoDB
service_short_name: mongodb
operations:
  - name: create
    id: 37
    kind: instance
    action: create
    params:
      - id: 1089
        code: startupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 594, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru]}
      - id: 1090
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 595, code: cpu, data_type: integer > 0, required: true, default: "1000"}
          - {id: 596, code: memory, data_type: integer > 0, required: true, default: "1024"}
          - {id: 597, code: replicas, data_type: integer > 0, required: true, default: "1", value_list: ["1", "3", "5", "7"]}
          - {id: 598, code: disk, data_type: integer > 0, required: true, default: "5"}
      - id: 1091
        code: accessConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 599, code: masterIpSpace, data_type: string, required: true}
          - {id: 600, code: masterAccessList, data_type: json, required: true, default: '[]'}
      - id: 1102
        code: backupConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 635, code: s3Uid, data_type: uuid, required: true}
          - {id: 636, code: retain, data_type: integer > 0, required: true, default: "7"}
          - {id: 637, code: schedule, data_type: string, required: true, default: 0 0 * * *, regex: '^((((\d+,)+\d+|(\d+(\/|-|#)\d+)|(\d+L?)|(\*(\/\d+)?)|(L(-\d+)?)|(\?)|([A-Z]{3}(-[A-Z]{3})?)) ?){5,7})|(@(annually|yearly|monthly|weekly|daily|hourly|reboot))|(@every (\d+(ns|us|µs|ms|s|m|h))+)$'}
      - id: 1116
        code: mongoConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 679, code: tls, data_type: boolean, required: true, value_list: ["true", "false"]}
  - name: create_backup
    id: 411
    kind: subresource
    action: create
    subresource: backup
    params:
      - {id: 1109, code: backupName, data_type: string, required: true, regex: '^[a-z0-9-]+$'}
  - name: create_user
    id: 198
    kind: subresource
    action: create
    subresource: user
    params:
      - {id: 635, code: username, data_type: string, required: true}
      - {id: 636, code: dbName, data_type: string, required: true}
      - {id: 643, code: role, data_type: string, required: true, value_list: [read, readWrite, dbAdmin, dbOwner]}
  - name: delete
    id: 190
    kind: instance
    action: delete
    params:
      - {id: 1103, code: deleteS3Bucket, data_type: boolean, required: true, default: "true", value_list: ["false", "true"]}
  - name: delete_backup
    id: 414
    kind: subresource
    action: delete
    subresource: backup
    params:
      - {id: 1111, code: backupName, data_type: array, required: true}
  - name: delete_user
    id: 199
    kind: subresource
    action: delete
    subresource: user
    params:
      - {id: 644, code: username, data_type: array, required: true}
  - name: modify
    id: 201
    kind: instance
    action: modify
    params:
      - id: 1092
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 601, code: cpu, data_type: integer > 0, required: true}
          - {id: 602, code: memory, data_type: integer > 0, required: true}
          - {id: 603, code: replicas, data_type: integer > 0, required: true, value_list: ["1", "3", "5", "7"]}
          - {id: 604, code: disk, data_type: integer > 0, required: true}
      - id: 1093
        code: accessConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 605, code: masterIpSpace, data_type: string, required: true}
          - {id: 606, code: masterAccessList, data_type: json, required: true}
      - id: 1104
        code: backupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 638, code: retain, data_type: integer > 0, required: true}
          - {id: 639, code: schedule, data_type: string, required: true, regex: '^((((\d+,)+\d+|(\d+(\/|-|#)\d+)|(\d+L?)|(\*(\/\d+)?)|(L(-\d+)?)|(\?)|([A-Z]{3}(-[A-Z]{3})?)) ?){5,7})|(@(annually|yearly|monthly|weekly|daily|hourly|reboot))|(@every (\d+(ns|us|µs|ms|s|m|h))+)$'}
  - name: modify_user
    id: 200
    kind: subresource
    action: modify
    subresource: user
    params:
      - {id: 640, code: username, data_type: string, required: true}
      - {id: 641, code: dbName, data_type: string, required: true}
      - {id: 642, code: role, data_type: string, required: true, value_list: [read, readWrite, dbAdmin, dbOwner]}
  - name: reconcile
    id: 409
    kind: action
    action: reconcile
    params: []
  - name: resume
    id: 196
    kind: instance
    action: resume
    params: []
  - name: rollback
    id: 413
    kind: action
    action: rollback
    params:
      - {id: 1108, code: backupName, data_type: string, required: true}
  - name: suspend
    id: 194
    kind: instance
    action: suspend
    params: []
