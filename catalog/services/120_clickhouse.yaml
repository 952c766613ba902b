format_version: 1
name: clickhouse
service_id: 120
service_display_name: ClickHouse
service_short_name: clickhouse
operations:
  - name: create
    id: 181
    kind: instance
    action: create
    params:
      - id: 837
        code: startupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 194, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru]}
      - id: 838
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 195, code: cpu, data_type: integer > 0, required: true, default: "1000"}
          - {id: 196, code: memory, data_type: integer > 0, required: true, default: "2048"}
          - {id: 197, code: replicas, data_type: integer > 0, required: true, default: "1", value_list: ["1", "3", "5", "7"]}
          - {id: 198, code: disk, data_type: integer > 0, required: true, default: "10"}
          - {id: 199, code: shards, data_type: integer > 0, required: true, default: "1", value_list: ["1", "2", "3"]}
      - id: 839
        code: accessConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 200, code: masterIpSpace, data_type: string, required: true}
          - {id: 201, code: masterAccessList, data_type: json, required: true, default: '[]'}
      - id: 840
        code: clickhouseKeeperConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 202, code: cpu, data_type: integer > 0, required: true, default: "500"}
          - {id: 203, code: memory, data_type: integer > 0, required: true, default: "512"}
          - {id: 204, code: replicas, data_type: integer >= 0, required: true, default: "0", value_list: ["0", "1", "3"]}
      - id: 841
        code: clickhouseConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 205, code: version, data_type: string, required: true, default: "25.10", value_list: ["25.10"]}
      - id: 842
        code: backupConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 206, code: s3Uid, data_type: uuid, required: true}
          - {id: 207, code: retain, data_type: integer > 0, required: true, default: "7"}
          - {id: 208, code: schedule, data_type: string, required: true, default: 0 0 * * *, regex: '^((((\d+,)+\d+|(\d+(\/|-|#)\d+)|(\d+L?)|(\*(\/\d+)?)|(L(-\d+)?)|(\?)|([A-Z]{3}(-[A-Z]{3})?)) ?){5,7})|(@(annually|yearly|monthly|weekly|daily|hourly|reboot))|(@every (\d+(ns|us|µs|ms|s|m|h))+)$'}
      - id: 843
        code: autoscaleConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 209, code: enabled, data_type: boolean, required: true, default: "false", value_list: ["false", "true"]}
          - {id: 210, code: schedule, data_type: integer >= 0, required: true, default: "0", value_list: ["0", "5", "12", "23"]}
          - {id: 211, code: quota, data_type: integer > 0, required: true, default: "100"}
          - {id: 212, code: percent, data_type: integer > 0, required: true, default: "10", value_list: ["10", "15", "20"]}
      - id: 851
        code: clickhouseFilesConfiguration
        data_type: array-map-fixed
        is_modifiable: true
        sub_params:
          - {id: 234, code: path, data_type: string, required: true, default: something.xml, regex: '^[a-zA-Z0-9]+\.xml$'}
          - {id: 235, code: xmlConfig, data_type: string, required: true, volatile_default: true, is_sensitive: true}
  - name: create_database
    id: 186
    kind: subresource
    action: create
    subresource: database
    params:
      - {id: 600, code: dbName, data_type: string, required: true, default: db01, regex: '^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$'}
  - name: create_user
    id: 185
    kind: subresource
    action: create
    subresource: user
    params:
      - {id: 596, code: username, data_type: string, required: true, default: myusername, regex: '^(?![0-9_])[a-zA-Z_][a-zA-Z0-9_]{0,62}$', minlength: 2, maxlength: 62}
      - id: 598
        code: dbName
        data_type: array-map-fixed
        required: true
        default: '[{}]'
        sub_params:
          - {id: 233, code: dbName, data_type: string, required: true}
      - {id: 599, code: accessHosts, data_type: string, required: true, default: '::/0'}
  - name: delete
    id: 184
    kind: instance
    action: delete
    params: []
  - name: delete_database
    id: 188
    kind: subresource
    action: delete
    subresource: database
    params:
      - {id: 602, code: dbName, data_type: string, required: true}
  - name: delete_user
    id: 187
    kind: subresource
    action: delete
    subresource: user
    params:
      - {id: 601, code: username, required: true}
  - name: modify
    id: 189
    kind: instance
    action: modify
    params:
      - id: 844
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 213, code: cpu, data_type: integer > 0, required: true}
          - {id: 214, code: memory, data_type: integer > 0, required: true}
          - {id: 215, code: replicas, data_type: integer > 0, required: true, value_list: ["1", "3", "5", "7"]}
          - {id: 216, code: shards, data_type: integer > 0, required: true, value_list: ["1", "2", "3"]}
          - {id: 217, code: disk, data_type: integer > 0, required: true}
      - id: 845
        code: clickhouseKeeperConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 218, code: cpu, data_type: integer > 0, required: true}
          - {id: 219, code: memory, data_type: integer > 0, required: true}
          - {id: 220, code: replicas, data_type: integer >= 0, required: true, value_list: ["0", "1", "3"]}
      - id: 846
        code: accessConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 221, code: masterIpSpace, data_type: string, required: true}
          - {id: 222, code: masterAccessList, data_type: json, required: true}
      - id: 847
        code: clickhouseConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 223, code: version, data_type: string, required: true, value_list: ["25.10"]}
      - id: 848
        code: backupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 224, code: s3Uid, data_type: uuid, required: true}
          - {id: 225, code: retain, data_type: integer > 0, required: true}
          - {id: 226, code: schedule, data_type: string, required: true, regex: '^((((\d+,)+\d+|(\d+(\/|-|#)\d+)|(\d+L?)|(\*(\/\d+)?)|(L(-\d+)?)|(\?)|([A-Z]{3}(-[A-Z]{3})?)) ?){5,7})|(@(annually|yearly|monthly|weekly|daily|hourly|reboot))|(@every (\d+(ns|us|µs|ms|s|m|h))+)$'}
      - id: 849
        code: autoscaleConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 227, code: enabled, data_type: boolean, required: true, default: 'false,true'}
          - {id: 228, code: schedule, data_type: integer >= 0, required: true, value_list: ["0", "5", "12", "23"]}
          - {id: 229, code: quota, data_type: integer > 0, required: true}
          - {id: 230, code: percent, data_type: integer > 0, required: true, value_list: ["10", "15", "20"]}
      - id: 850
        code: clickhouseFilesConfiguration
        data_type: array-map-fixed
        sub_params:
          - {id: 231, code: path, data_type: string, required: true, default: something.xml, regex: '^[a-zA-Z0-9]+\.xml$'}
          - {id: 232, code: xmlConfig, data_type: string, required: true, volatile_default: true, is_sensitive: true}
  - name: reconcile
    id: 276
    kind: action
    action: reconcile
    params: []
  - name: resume
    id: 183
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 182
    kind: instance
    action: suspend
    params: []
