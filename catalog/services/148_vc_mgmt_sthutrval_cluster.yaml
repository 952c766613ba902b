format_version: 1
name: vc_mgmt_sthutrval_cluster
service_id: 148
service_display_name: Менеджмент Kubernetes кластер Штурвал
service_short_name: vcMgmtSthutrvalCluster
operations:
  - name: create
    id: 258
    kind: instance
    action: create
    params:
      - id: 771
        code: startupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 89, code: clusterName, data_type: string, required: true, volatile_default: true, regex: '(?=^.{1,16}$)^[a-z0-9]([a-z0-9-]*[a-z0-9])?$'}
          - {id: 91, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [ngcloud.ru]}
          - {id: 700, code: providerVdc, data_type: string, required: true}
          - {id: 701, code: networkProvider, data_type: string, required: true}
      - id: 772
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 90, code: appVersion, data_type: string, required: true, default: 2.14.0, value_list: [2.14.0, 2.13.1, 2.12.1, 2.11.0]}
      - id: 773
        code: controlPlaneConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 92, code: sizingPolicy, data_type: string, required: true, value_list: ['{}']}
          - {id: 93, code: sizingDisk, data_type: integer > 0, required: true, default: "50"}
          - {id: 94, code: count, data_type: integer > 0, required: true, default: "1", value_list: ["1", "3", "5"]}
      - id: 774
        code: workerConfiguration
        data_type: array-map-fixed
        required: true
        default: '[{}]'
        sub_params:
          - {id: 95, code: groupName, data_type: string, required: true, volatile_default: true, regex: '(?=^.{3,40}$)^[a-z0-9]([a-z0-9-]*[a-z0-9])?$'}
          - {id: 96, code: sizingPolicy, data_type: string, required: true, value_list: ['{}']}
          - {id: 97, code: sizingDisk, data_type: integer > 0, required: true, default: "50"}
          - {id: 98, code: count, data_type: integer > 0, required: true, default: "2"}
          - {id: 693, code: autoscale, data_type: boolean, required: true, default: "false", value_list: ["false", "true"]}
          - {id: 694, code: autoscaleMin, data_type: integer > 0, required: true, default: "2"}
          - {id: 695, code: autoscaleMax, data_type: integer > 0, required: true, default: "3"}
          - {id: 696, code: labelDeck, data_type: boolean, required: true, default: "true", value_list: ["true", "false"]}
      - id: 775
        code: accessConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 99, code: needExternalAddressAPI, data_type: boolean, required: true, default: "true", value_list: ["true"]}
          - {id: 100, code: accessIpListAPI, data_type: json, required: true, default: '[]'}
          - {id: 101, code: needExternalAddressIngress, data_type: boolean, required: true, default: "true", value_list: ["true"]}
          - {id: 102, code: accessIpListIngress, data_type: json, required: true, default: '[]'}
