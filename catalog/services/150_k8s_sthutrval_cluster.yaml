format_version: 1
name: k8s_sthutrval_cluster
service_id: 150
service_display_name: Kubernetes кластер Штурвал
service_short_name: k8sSthutrvalCluster
operations:
  - name: create
    id: 108
    kind: instance
    action: create
    params:
      - id: 750
        code: startupConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 57, code: vdcUid, data_type: string, required: true}
          - {id: 58, code: nsxtUid, data_type: string, required: true}
          - {id: 59, code: clusterName, data_type: string, required: true, volatile_default: true, regex: '(?=^.{1,63}$)^[a-z0-9]([a-z0-9-]*[a-z0-9])?$'}
          - {id: 660, code: exLogging, data_type: boolean, default: "true", value_list: ["true", "false"]}
          - {id: 661, code: exMonitoring, data_type: boolean, default: "true", value_list: ["true", "false"]}
          - {id: 663, code: exLocalCsi, data_type: boolean, default: "true", value_list: ["true", "false"]}
          - {id: 664, code: exVip, data_type: boolean, default: "true", value_list: ["true", "false"]}
          - {id: 665, code: exUpdate, data_type: boolean, default: "true", value_list: ["true", "false"]}
          - {id: 666, code: exIngress, data_type: boolean, default: "true", value_list: ["true", "false"]}
          - {id: 667, code: exNamedCsi, data_type: boolean, default: "true", value_list: ["true", "false"]}
      - id: 751
        code: controlPlaneConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 61, code: sizingPolicy, data_type: string, required: true, default: '[]', value_list: ['{}']}
          - {id: 62, code: sizingDisk, data_type: integer > 0, required: true, default: "50"}
          - {id: 63, code: count, data_type: integer > 0, required: true, default: "1", value_list: ["1", "3", "5"]}
      - id: 752
        code: workerConfiguration
        data_type: array-map-fixed
        required: true
        default: '[{}]'
        is_modifiable: true
        sub_params:
          - {id: 64, code: groupName, data_type: string, required: true, volatile_default: true, regex: '(?=^.{3,40}$)^[a-z0-9]([a-z0-9-]*[a-z0-9])?$'}
          - {id: 65, code: sizingPolicy, data_type: string, required: true, value_list: ['{}']}
          - {id: 66, code: sizingDisk, data_type: integer > 0, required: true, default: "50"}
          - {id: 67, code: count, data_type: integer > 0, required: true, default: "2"}
          - {id: 656, code: autoscale, data_type: boolean, default: "false", value_list: ["false", "true"]}
          - {id: 657, code: autoscaleMin, data_type: integer > 0, default: "2"}
          - {id: 658, code: autoscaleMax, data_type: integer > 0, default: "3"}
          - {id: 659, code: labelDeck, data_type: boolean, required: true, default: "true", value_list: ["true", "false"]}
      - id: 753
        code: accessConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 68, code: needExternalAddressAPI, data_type: boolean, required: true, default: "true", value_list: ["true"]}
          - {id: 69, code: accessIpListAPI, data_type: json, required: true, default: '[]'}
          - {id: 70, code: needExternalAddressIngress, data_type: boolean, required: true, default: "true", value_list: ["true"]}
          - {id: 71, code: accessIpListIngress, data_type: json, required: true, default: '[]'}
      - id: 755
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 72, code: appVersion, data_type: string, required: true, default: 2.14.0, value_list: [2.14.0, 2.13.1, 2.12.1, 2.11.0]}
  - name: create_user
    id: 281
    kind: subresource
    action: create
    subresource: user
    params:
      - id: 869
        code: admins
        data_type: array-map-fixed
        required: true
        default: '[{}]'
        sub_params:
          - {id: 236, code: email, data_type: string, required: true}
  - name: delete
    id: 109
    kind: instance
    action: delete
    params: []
  - name: delete_user
    id: 282
    kind: subresource
    action: delete
    subresource: user
    params:
      - id: 870
        code: admins
        data_type: array-map-fixed
        required: true
        sub_params:
          - {id: 237, code: email, data_type: string, required: true}
  - name: modify
    id: 110
    kind: instance
    action: modify
    params:
      - id: 756
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 73, code: appVersion, data_type: string, required: true, value_list: [2.14.0, 2.13.1, 2.12.1, 2.11.0]}
      - id: 757
        code: controlPlaneConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 74, code: sizingPolicy, data_type: string, required: true, value_list: ['{}']}
          - {id: 75, code: sizingDisk, data_type: integer > 0, required: true}
          - {id: 76, code: count, data_type: integer > 0, required: true, value_list: ["1", "3", "5"]}
      - id: 758
        code: workerConfiguration
        data_type: array-map-fixed
        required: true
        sub_params:
          - {id: 77, code: groupName, data_type: string, required: true, volatile_default: true, regex: '(?=^.{3,40}$)^[a-z0-9]([a-z0-9-]*[a-z0-9])?$'}
          - {id: 78, code: sizingPolicy, data_type: string, required: true, value_list: ['{}']}
          - {id: 79, code: sizingDisk, data_type: integer > 0, required: true}
          - {id: 80, code: count, data_type: integer >= 0, required: true}
          - {id: 671, code: autoscale, data_type: boolean, value_list: ["false", "true"]}
          - {id: 672, code: autoscaleMin, data_type: integer > 0}
          - {id: 673, code: autoscaleMax, data_type: integer > 0}
          - {id: 674, code: labelDeck, data_type: boolean, required: true, value_list: ["true", "false"]}
      - id: 759
        code: accessConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 81, code: needExternalAddressAPI, data_type: boolean, required: true, default: "true", value_list: ["true"]}
          - {id: 82, code: accessIpListAPI, data_type: json, required: true, default: '[]'}
          - {id: 83, code: needExternalAddressIngress, data_type: boolean, required: true, default: "true", value_list: ["true"]}
          - {id: 84, code: accessIpListIngress, data_type: json, required: true, default: '[]'}
  - name: reconcile
    id: 253
    kind: action
    action: reconcile
    params: []
  - name: resume
    id: 174
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 173
    kind: instance
    action: suspend
    params: []
