format_version: 1
name: vc_vdc
service_id: 21
service_display_name: Виртуальный датацентр (vDC)
service_short_name: vc_vdc
operations:
  - name: create
    id: 9
    kind: instance
    action: create
    params:
      - {id: 30, code: organizationUid, data_type: uuid, required: true, ref_svc_id: 19}
      - {id: 335, code: providerVdc, data_type: string, required: true, depends_on: 'organizationUid,networkProvider'}
      - id: 361
        code: storageConfig
        data_type: array-map-fixed
        required: true
        default: '[{}]'
        is_modifiable: true
        sub_params:
          - {id: 41, code: name, data_type: string, required: true}
          - {id: 42, code: size, data_type: integer > 0, required: true, default: "2000"}
      - {id: 397, code: cpuGuaranteed, data_type: integer >= 0, required: true, default: "0", value_list: ["0", "50", "80"]}
      - {id: 557, code: cpuAllocated, data_type: integer > 0, required: true, default: "80", minvalue: 1, maxvalue: 1000, is_modifiable: true}
      - {id: 558, code: memAllocated, data_type: integer > 0, required: true, default: "200", minvalue: 1, maxvalue: 4096, is_modifiable: true}
      - {id: 746, code: networkProvider, data_type: string, required: true, depends_on: organizationUid}
      - {id: 1130, code: suffixName, data_type: string, volatile_default: true, regex: '^[a-zA-Z0-9-]+$', minlength: 1, maxlength: 16}
  - name: delete
    id: 24
    kind: instance
    action: delete
    params: []
  - name: modify
    id: 112
    kind: instance
    action: modify
    params:
      - {id: 560, code: cpuAllocated, data_type: integer > 0, required: true, minvalue: 1, maxvalue: 999}
      - {id: 561, code: memAllocated, data_type: integer > 0, required: true, minvalue: 1, maxvalue: 1024}
      - id: 562
        code: storageConfig
        data_type: array-map-fixed
        required: true
        sub_params:
          - {id: 43, code: name, data_type: string, required: true}
          - {id: 44, code: size, data_type: integer > 0, required: true}
  - name: reconcile
    id: 250
    kind: action
    action: reconcile
    params: []
  - name: resume
    id: 172
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 171
    kind: instance
    action: suspend
    params: []
