format_version: 1
name: postgres
service_id: 90
service_display_name: PostgreSQL
service_short_name: postgres
operations:
  - name: create
    id: 19
    kind: instance
    action: create
    params:
      - id: 788
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 104, code: cpu, data_type: integer > 0, required: true, default: "500"}
          - {id: 105, code: memory, data_type: integer > 0, required: true, default: "512"}
          - {id: 106, code: replicas, data_type: integer > 0, required: true, default: "1", value_list: ["1", "3", "5", "7"]}
          - {id: 107, code: disk, data_type: integer > 0, required: true, default: "10"}
      - id: 789
        code: startupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 108, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru]}
      - id: 790
        code: accessConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 109, code: masterIpSpace, data_type: string, required: true}
          - {id: 110, code: masterAccessList, data_type: json, required: true, default: '[]'}
          - {id: 111, code: slaveIpSpace, data_type: string, required: true}
          - {id: 112, code: slaveAccessList, data_type: json, required: true, default: '[]'}
      - id: 791
        code: postgresConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 113, code: version, data_type: string, required: true, default: "17", value_list: ["18", "17", "16", "15"]}
          - {id: 114, code: poolerMaster, data_type: boolean, required: true, default: "false", value_list: ["false", "true"]}
          - {id: 115, code: poolerSlave, data_type: boolean, required: true, default: "false", value_list: ["false", "true"]}
          - {id: 116, code: sslRequired, data_type: boolean, required: true, default: "true", value_list: ["true", "false"]}
      - id: 792
        code: postgresConf
        data_type: map-fixed
        is_modifiable: true
        sub_params:
          - {id: 117, code: log_disconnections, data_type: string, default: "off", value_list: ["off", "on"]}
          - {id: 118, code: log_connections, data_type: string, default: "off", value_list: ["off", "on"]}
          - {id: 735, code: max_connections, data_type: integer > 0, default: "100"}
      - id: 793
        code: backupConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 119, code: s3Uid, data_type: string, default: 00000000-0000-0000-0000-000000000000}
          - {id: 120, code: retain, data_type: integer > 0, required: true, default: "7"}
          - {id: 121, code: schedule, data_type: string, required: true, default: 0 0 * * *, regex: '^((((\d+,)+\d+|(\d+(\/|-|#)\d+)|(\d+L?)|(\*(\/\d+)?)|(L(-\d+)?)|(\?)|([A-Z]{3}(-[A-Z]{3})?)) ?){5,7})|(@(annually|yearly|monthly|weekly|daily|hourly|reboot))|(@every (\d+(ns|us|µs|ms|s|m|h))+)$'}
          - {id: 697, code: incrementCount, data_type: integer >= 0, default: "0"}
      - id: 794
        code: autoscaleConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 122, code: enabled, data_type: boolean, required: true, default: "false", value_list: ["false", "true"]}
          - {id: 123, code: schedule, data_type: integer >= 0, required: true, default: "0", value_list: ["0", "5", "12", "23"]}
          - {id: 124, code: quota, data_type: integer > 0, required: true, default: "100"}
          - {id: 125, code: percent, data_type: integer > 0, required: true, default: "10", value_list: ["10", "15", "20"]}
      - id: 1094
        code: mtlsConfiguration
        data_type: map-fixed
        required: true
        default: '{}'
        is_modifiable: true
        sub_params:
          - {id: 609, code: type, data_type: string, required: true, default: "off", value_list: ["off", manual, auto]}
          - {id: 610, code: durationCA, data_type: integer > 0, required: true, default: "175200"}
          - {id: 611, code: durationServer, data_type: integer > 0, required: true, default: "43800"}
          - {id: 612, code: certCA, data_type: string}
          - {id: 613, code: certServer, data_type: string}
  - name: create_backup
    id: 264
    kind: subresource
    action: create
    subresource: backup
    params: []
  - name: create_database
    id: 245
    kind: subresource
    action: create
    subresource: database
    params:
      - {id: 741, code: dbName, data_type: string, required: true, regex: '^[A-Za-z0-9]+$'}
      - {id: 742, code: dbOwner, data_type: string, required: true}
  - name: create_user
    id: 241
    kind: subresource
    action: create
    subresource: user
    params:
      - {id: 733, code: username, data_type: string, required: true, regex: '^[A-Za-z0-9]+$', minlength: 2, maxlength: 62}
      - {id: 740, code: role, data_type: string, required: true, value_list: [app_user, ddl_user]}
      - {id: 1096, code: mtlsAccess, data_type: boolean, required: true, default: "false", value_list: ["false", "true"]}
  - name: delete
    id: 20
    kind: instance
    action: delete
    params:
      - {id: 457, code: deleteS3Bucket, data_type: boolean, required: true, default: "true", value_list: ["false", "true"]}
  - name: delete_database
    id: 246
    kind: subresource
    action: delete
    subresource: database
    params:
      - {id: 743, code: dbName, data_type: string, required: true}
  - name: delete_user
    id: 244
    kind: subresource
    action: delete
    subresource: user
    params:
      - {id: 739, code: username, data_type: string, required: true}
  - name: modify
    id: 48
    kind: instance
    action: modify
    params:
      - id: 795
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 126, code: cpu, data_type: integer > 0, required: true}
          - {id: 127, code: memory, data_type: integer > 0, required: true}
          - {id: 128, code: replicas, data_type: integer > 0, required: true, value_list: ["1", "3", "5", "7"]}
          - {id: 129, code: disk, data_type: integer > 0, required: true}
      - id: 796
        code: accessConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 130, code: masterIpSpace, data_type: string, required: true}
          - {id: 131, code: masterAccessList, data_type: json, required: true}
          - {id: 132, code: slaveIpSpace, data_type: string, required: true}
          - {id: 133, code: slaveAccessList, data_type: json, required: true}
      - id: 797
        code: postgresConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 134, code: version, data_type: string, required: true, value_list: ["18", "17", "16"]}
          - {id: 135, code: sslRequired, data_type: boolean, required: true, default: 'false,true'}
          - {id: 136, code: poolerMaster, data_type: boolean, required: true, value_list: ["false", "true"]}
          - {id: 137, code: poolerSlave, data_type: boolean, required: true, value_list: ["false", "true"]}
      - id: 798
        code: postgresConf
        data_type: map-fixed
        sub_params:
          - {id: 271, code: log_connections, data_type: string, value_list: ["off", "on"]}
          - {id: 272, code: log_disconnections, data_type: string, value_list: ["off", "on"]}
          - {id: 737, code: max_connections, data_type: integer > 0}
      - id: 799
        code: backupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 138, code: retain, data_type: integer > 0, required: true}
          - {id: 139, code: schedule, data_type: string, required: true, default: 0 0 * * *, regex: '^((((\d+,)+\d+|(\d+(\/|-|#)\d+)|(\d+L?)|(\*(\/\d+)?)|(L(-\d+)?)|(\?)|([A-Z]{3}(-[A-Z]{3})?)) ?){5,7})|(@(annually|yearly|monthly|weekly|daily|hourly|reboot))|(@every (\d+(ns|us|µs|ms|s|m|h))+)$'}
          - {id: 193, code: s3Uid, data_type: uuid, required: true}
          - {id: 698, code: incrementCount, data_type: integer >= 0}
      - id: 800
        code: autoscaleConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 140, code: enabled, data_type: boolean, required: true, value_list: ["false", "true"]}
          - {id: 141, code: schedule, data_type: integer >= 0, required: true, value_list: ["0", "5", "12", "23"]}
          - {id: 142, code: quota, data_type: integer > 0, required: true}
          - {id: 143, code: percent, data_type: integer > 0, required: true, value_list: ["10", "15", "20"]}
      - id: 1095
        code: mtlsConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 614, code: type, data_type: string, required: true, value_list: ["off", manual, auto]}
          - {id: 615, code: durationCA, data_type: integer > 0, required: true}
          - {id: 616, code: durationServer, data_type: integer > 0, required: true}
          - {id: 617, code: certCA, data_type: string}
          - {id: 618, code: certServer, data_type: string}
          - {id: 634, code: refreshCert, data_type: boolean, default: "false", value_list: ["false", "true"]}
  - name: reconcile
    id: 263
    kind: action
    action: reconcile
    params: []
  - name: recovery
    id: 47
    kind: action
    action: recovery
    params:
      - id: 801
        code: startupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 144, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru]}
          - {id: 166, code: recoveryPoint, data_type: string, required: true}
      - id: 802
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 145, code: cpu, data_type: integer > 0, required: true, default: "500"}
          - {id: 146, code: memory, data_type: integer > 0, required: true, default: "512"}
          - {id: 147, code: replicas, data_type: integer > 0, required: true, default: "1", value_list: ["1", "3", "5", "7"]}
          - {id: 148, code: disk, data_type: integer > 0, required: true, default: "10"}
      - id: 803
        code: accessConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 149, code: masterIpSpace, data_type: string, required: true}
          - {id: 150, code: masterAccessList, data_type: json, required: true, default: '[]'}
          - {id: 151, code: slaveIpSpace, data_type: string, required: true}
          - {id: 152, code: slaveAccessList, data_type: json, required: true, default: '[]'}
      - id: 804
        code: postgresConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 153, code: version, data_type: string, required: true, default: "17", value_list: ["17", "16"]}
          - {id: 154, code: sslRequired, data_type: boolean, required: true, default: "true", value_list: ["false", "true"]}
          - {id: 155, code: poolerMaster, data_type: boolean, required: true, default: "false", value_list: ["false", "true"]}
          - {id: 156, code: poolerSlave, data_type: boolean, required: true, default: "false", value_list: ["false", "true"]}
      - id: 805
        code: postgresConf
        data_type: map-fixed
        sub_params:
          - {id: 475, code: log_connections, data_type: string, value_list: ["off", "on"]}
          - {id: 476, code: log_disconnections, data_type: string, value_list: ["off", "on"]}
          - {id: 736, code: max_connections, data_type: integer > 0}
      - id: 806
        code: backupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 159, code: s3Uid, data_type: uuid, required: true}
          - {id: 160, code: retain, data_type: integer > 0, required: true, default: "7"}
          - {id: 161, code: schedule, data_type: string, required: true, default: 0 0 * * *, regex: '^((((\d+,)+\d+|(\d+(\/|-|#)\d+)|(\d+L?)|(\*(\/\d+)?)|(L(-\d+)?)|(\?)|([A-Z]{3}(-[A-Z]{3})?)) ?){5,7})|(@(annually|yearly|monthly|weekly|daily|hourly|reboot))|(@every (\d+(ns|us|µs|ms|s|m|h))+)$'}
          - {id: 699, code: incrementCount, data_type: integer >= 0}
      - id: 807
        code: autoscaleConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 162, code: enabled, data_type: boolean, required: true, default: "false", value_list: ["false", "true"]}
          - {id: 163, code: schedule, data_type: integer >= 0, required: true, default: "0", value_list: ["0", "5", "12", "23"]}
          - {id: 164, code: quota, data_type: integer > 0, required: true, default: "100"}
          - {id: 165, code: percent, data_type: integer > 0, required: true, default: "10", value_list: ["10", "15", "20"]}
      - id: 1106
        code: mtlsConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 643, code: type, data_type: string, required: true, default: "off", value_list: ["off", manual, auto]}
          - {id: 644, code: durationCA, data_type: integer > 0, required: true, default: "175200"}
          - {id: 645, code: durationServer, data_type: integer > 0, required: true, default: "87600"}
  - name: restart
    id: 54
    kind: action
    action: restart
    params: []
  - name: resume
    id: 114
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 115
    kind: instance
    action: suspend
    params: []
