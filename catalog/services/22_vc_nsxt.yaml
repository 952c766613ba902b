format_version: 1
name: vc_nsxt
service_id: 22
service_display_name: Сетевой шлюз периметра (Edge)
service_short_name: vc_nsxt
operations:
  - name: create
    id: 10
    kind: instance
    action: create
    params:
      - {id: 8, code: vdcUid, data_type: string, ref_svc_id: 21}
      - {id: 340, code: needEnableAVI, data_type: boolean, required: true, default: "false", value_list: ["false", "true"], is_modifiable: true}
      - {id: 341, code: virtualServicesCount, data_type: integer > 0, default: "1", minvalue: 1, maxvalue: 4, is_modifiable: true}
      - {id: 621, code: vdcType, data_type: string, required: true, default: vdc, value_list: [vdc, vdcGroup]}
      - {id: 622, code: vdcGroupUid, data_type: string, ref_svc_id: 29}
      - {id: 825, code: qosProfile, depends_on: 'vdcUid,vdcGroupUid', is_modifiable: true}
      - id: 1110
        code: routedNetConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 649, code: ipAddrPool, data_type: string, required: true, default: 10.10.102.0/24, regex: '^((25[0-4]|2[0-4][0-9]|1[0-9]{2}|[1-9][0-9]?|0)\.){3}0/24$'}
          - {id: 650, code: mainDns, data_type: string, required: true, default: 81.22.46.22, regex: '^((25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9][0-9]?|0)\.){3}(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9][0-9]?|0)$'}
          - {id: 651, code: secondDns, data_type: string, required: true, default: 185.247.187.77, regex: '^((25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9][0-9]?|0)\.){3}(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9][0-9]?|0)$'}
  - name: delete
    id: 25
    kind: instance
    action: delete
    params: []
  - name: modify
    id: 111
    kind: instance
    action: modify
    params:
      - {id: 368, code: needEnableAVI, data_type: boolean, value_list: ["false", "true"]}
      - {id: 369, code: virtualServicesCount, data_type: integer > 0, minvalue: 1, maxvalue: 4}
      - {id: 372, code: ipSpaceName, data_type: string}
      - {id: 856, code: qosProfile, data_type: string}
      - id: 1112
        code: routedNetConfiguration
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 652, code: ipAddrPool, data_type: string, required: true, regex: '^((25[0-4]|2[0-4][0-9]|1[0-9]{2}|[1-9][0-9]?|0)\.){3}0/24$'}
          - {id: 653, code: mainDns, data_type: string, required: true, regex: '^((25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9][0-9]?|0)\.){3}(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9][0-9]?|0)$'}
          - {id: 654, code: secondDns, data_type: string, required: true, regex: '^((25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9][0-9]?|0)\.){3}(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9][0-9]?|0)$'}
  - name: reconcile
    id: 252
    kind: action
    action: reconcile
    params: []
