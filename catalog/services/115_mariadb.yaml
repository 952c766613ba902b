format_version: 1
name: mariadb
service_id: 115
service_display_name: Mariadb
service_short_name: mariadb
operations:
  - name: create
    id: 138
    kind: instance
    action: create
    params:
      - id: 877
        code: startupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 242, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru]}
      - id: 878
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 243, code: cpu, data_type: integer > 0, required: true, default: "500"}
          - {id: 244, code: memory, data_type: integer > 0, required: true, default: "512"}
          - {id: 245, code: replicas, data_type: integer > 0, required: true, default: "1", value_list: ["1"]}
          - {id: 246, code: disk, data_type: integer > 0, required: true, default: "10"}
      - id: 879
        code: accessConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 247, code: masterIpSpace, data_type: string, required: true}
          - {id: 248, code: masterAccessList, data_type: json, required: true, default: '[]'}
      - id: 880
        code: mariadbConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 249, code: version, data_type: string, required: true, default: 9.4.0, value_list: [8.4.0, 9.4.0]}
      - id: 881
        code: backupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 250, code: s3Uid, data_type: uuid, required: true}
          - {id: 251, code: retain, data_type: integer > 0, required: true, default: "720"}
          - {id: 252, code: schedule, data_type: string, required: true, default: 0 0 * * *, regex: '^((((\d+,)+\d+|(\d+(\/|-|#)\d+)|(\d+L?)|(\*(\/\d+)?)|(L(-\d+)?)|(\?)|([A-Z]{3}(-[A-Z]{3})?)) ?){5,7})|(@(annually|yearly|monthly|weekly|daily|hourly|reboot))|(@every (\d+(ns|us|µs|ms|s|m|h))+)$'}
      - id: 882
        code: autoscaleConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 253, code: enabled, data_type: boolean, required: true, default: "false", value_list: ["false", "true"]}
          - {id: 254, code: schedule, data_type: integer >= 0, required: true, default: "0", value_list: ["0", "5", "12", "23"]}
          - {id: 255, code: quota, data_type: integer > 0, required: true, default: "100"}
          - {id: 256, code: percent, data_type: integer > 0, required: true, default: "10", value_list: ["10", "15", "20"]}
  - name: create_database
    id: 242
    kind: subresource
    action: create
    subresource: database
    params:
      - {id: 734, code: dbName, data_type: string, required: true, volatile_default: true, regex: '^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$'}
  - name: create_user
    id: 243
    kind: subresource
    action: create
    subresource: user
    params:
      - {id: 735, code: username, data_type: string, required: true, volatile_default: true, regex: '^(?![0-9_])[a-zA-Z_][a-zA-Z0-9_]{0,62}$', minlength: 2, maxlength: 62}
      - {id: 736, code: password, data_type: string, required: true, volatile_default: true, minlength: 8, maxlength: 62, is_sensitive: true}
      - id: 737
        code: dbName
        data_type: array-map-fixed
        required: true
        default: '[{}]'
        sub_params:
          - {id: 54, code: dbname, data_type: string, required: true}
      - {id: 738, code: accessHosts, data_type: string, required: true, default: '%'}
  - name: delete
    id: 139
    kind: instance
    action: delete
    params:
      - {id: 456, code: deleteS3Bucket, data_type: boolean, required: true, default: "true", value_list: ["false", "true"]}
  - name: delete_database
    id: 248
    kind: subresource
    action: delete
    subresource: database
    params:
      - {id: 745, code: dbName, data_type: string, required: true}
  - name: delete_user
    id: 247
    kind: subresource
    action: delete
    subresource: user
    params:
      - {id: 744, code: username, data_type: string, required: true}
  - name: modify
    id: 142
    kind: instance
    action: modify
    params:
      - id: 883
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 257, code: cpu, data_type: integer > 0, required: true}
          - {id: 258, code: memory, data_type: integer > 0, required: true}
          - {id: 259, code: replicas, data_type: integer > 0, required: true, value_list: ["1"]}
          - {id: 260, code: disk, data_type: integer > 0, required: true}
      - id: 884
        code: accessConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 261, code: masterIpSpace, data_type: string, required: true}
          - {id: 262, code: masterAccessList, data_type: json, required: true}
      - id: 885
        code: mariadbConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 263, code: version, data_type: string, required: true, value_list: [8.4.0, 9.4.0]}
      - id: 887
        code: autoscaleConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 267, code: enabled, data_type: boolean, required: true, value_list: ["false", "true"]}
          - {id: 268, code: schedule, data_type: integer >= 0, required: true, value_list: ["0", "5", "12", "23"]}
          - {id: 269, code: quota, data_type: integer > 0, required: true}
          - {id: 270, code: percent, data_type: integer > 0, required: true, value_list: ["10", "15", "20"]}
  - name: reconcile
    id: 287
    kind: action
    action: reconcile
    params: []
  - name: resume
    id: 141
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 140
    kind: instance
    action: suspend
    params: []
