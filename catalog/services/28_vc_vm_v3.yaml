format_version: 1
name: vc_vm_v3
service_id: 28
service_display_name: Виртуальная машина
service_short_name: vc_vm_v3
operations:
  - name: create
    id: 132
    kind: instance
    action: create
    params:
      - {id: 407, code: vappUid, data_type: uuid, required: true, ref_svc_id: 26}
      - {id: 408, code: vmName, data_type: string, required: true, default: web01, regex: '^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$'}
      - {id: 409, code: vmCpu, data_type: integer > 0, required: true, default: "1", minvalue: 1, maxvalue: 64, is_modifiable: true}
      - {id: 410, code: vmRam, data_type: integer > 0, required: true, default: "1", minvalue: 1, maxvalue: 256, is_modifiable: true}
      - {id: 411, code: vmDisk, data_type: integer > 0, regex: '^(?:$|(?:0|[1-9]\d{0,2}|1\d{3}|20(?:[0-3]\d|4[0-8])))$', is_modifiable: true}
      - {id: 412, code: ipSpaceName, data_type: string, required: true, depends_on: vappUid, is_modifiable: true}
      - {id: 413, code: accessIpList, data_type: array, default: '["0.0.0.0/0"]', regex: '^\[("[0-9]{1,3}\.[0-9]{1,3}\.[0-9]{1,3}\.[0-9]{1,3}(/[0-9]{1,2})?"\s*,\s*)*"[0-9]{1,3}\.[0-9]{1,3}\.[0-9]{1,3}\.[0-9]{1,3}(/[0-9]{1,2})?"\]$', is_modifiable: true}
      - {id: 414, code: imageVm, data_type: string, required: true, depends_on: vappUid}
      - {id: 415, code: cloudInit, data_type: yaml}
      - {id: 416, code: userLogin, required: true, default: myuser}
      - {id: 417, code: userPublicKey, data_type: string, required: true}
      - id: 448
        code: accessPortList
        data_type: array-map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 682, code: port, data_type: string, required: true, default: "22"}
          - {id: 683, code: type, data_type: string, required: true, default: all, value_list: [tcp, udp, all]}
      - {id: 1118, code: sameSnat, data_type: boolean, default: "false", value_list: ["false", "true"], is_modifiable: true}
  - name: delete
    id: 133
    kind: instance
    action: delete
    params: []
  - name: modify
    id: 159
    kind: instance
    action: modify
    params:
      - {id: 493, code: vmCpu, data_type: integer > 0, minvalue: 1, maxvalue: 64}
      - {id: 494, code: vmRam, data_type: integer > 0, minvalue: 1, maxvalue: 256}
      - {id: 495, code: vmDisk, data_type: integer > 0, regex: '^(?:$|(?:0|[1-9]\d{0,2}|1\d{3}|20(?:[0-3]\d|4[0-8])))$'}
      - {id: 496, code: ipSpaceName, data_type: string}
      - {id: 497, code: accessIpList, data_type: json, regex: '^\[("[0-9]{1,3}\.[0-9]{1,3}\.[0-9]{1,3}\.[0-9]{1,3}(/[0-9]{1,2})?"\s*,\s*)*"[0-9]{1,3}\.[0-9]{1,3}\.[0-9]{1,3}\.[0-9]{1,3}(/[0-9]{1,2})?"\]$'}
      - id: 498
        code: accessPortList
        data_type: array-map-fixed
        sub_params:
          - {id: 688, code: port, data_type: string, required: true}
          - {id: 689, code: type, data_type: string, required: true, default: all, value_list: [tcp, udp, all]}
      - {id: 1119, code: sameSnat, data_type: boolean, required: true, value_list: ["false", "true"]}
  - name: reconcile
    id: 286
    kind: action
    action: reconcile
    params: []
  - name: redeploy
    id: 164
    kind: action
    action: redeploy
    params:
      - {id: 509, code: vmName, data_type: string, required: true, regex: '^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$'}
      - {id: 510, code: vmCpu, data_type: integer > 0, required: true, minvalue: 1, maxvalue: 64}
      - {id: 511, code: vmRam, data_type: integer > 0, required: true, minvalue: 1, maxvalue: 256}
      - {id: 512, code: vmDisk, data_type: integer > 0, regex: '^(?:$|(?:0|[1-9]\d{0,2}|1\d{3}|20(?:[0-3]\d|4[0-8])))$'}
      - {id: 513, code: ipSpaceName, data_type: string}
      - {id: 514, code: accessIpList, data_type: json, regex: '^\[("[0-9]{1,3}\.[0-9]{1,3}\.[0-9]{1,3}\.[0-9]{1,3}(/[0-9]{1,2})?"\s*,\s*)*"[0-9]{1,3}\.[0-9]{1,3}\.[0-9]{1,3}\.[0-9]{1,3}(/[0-9]{1,2})?"\]$'}
      - {id: 515, code: imageVm, data_type: string, required: true, value_list: [RockyLinux_9-16G-cloudinit, Ubuntu_22-20G, Debian_13-20G]}
      - {id: 516, code: userLogin, data_type: string, required: true}
      - {id: 517, code: userPublicKey, data_type: string, required: true}
      - {id: 518, code: cloudInit, data_type: yaml}
      - id: 520
        code: accessPortList
        data_type: array-map-fixed
        sub_params:
          - {id: 690, code: port, data_type: string, required: true}
          - {id: 691, code: type, data_type: string, required: true, default: all, value_list: [tcp, udp, all]}
      - {id: 1123, code: sameSnat, data_type: boolean, required: true, value_list: ["false", "true"]}
  - name: resume
    id: 135
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 134
    kind: instance
    action: suspend
    params: []
