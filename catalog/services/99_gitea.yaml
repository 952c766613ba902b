format_version: 1
name: gitea
service_id: 99
service_display_name: Gitea
service_short_name: gitea
operations:
  - name: create
    id: 82
    kind: instance
    action: create
    params:
      - {id: 232, code: resourceCPU, data_type: integer > 0, required: true, default: "500", minvalue: 300, maxvalue: 4000, is_modifiable: true}
      - {id: 233, code: resourceMemory, data_type: integer > 0, required: true, default: "512", minvalue: 256, maxvalue: 8192, is_modifiable: true}
      - {id: 234, code: resourceDisk, data_type: integer > 0, required: true, default: "1", minvalue: 1, maxvalue: 999, is_modifiable: true}
      - {id: 235, code: resourceInstances, data_type: integer > 0, required: true, default: "1", minvalue: 1, maxvalue: 7, is_modifiable: true}
      - {id: 237, code: domain, data_type: string, required: true, volatile_default: true, regex: '^(?:[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\.)*[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$', unique_scope: provider}
      - {id: 238, code: psqlUid, data_type: uuid, required: true, ref_svc_id: 90}
      - {id: 818, code: ingressExtraAnnotations, data_type: map, is_modifiable: true}
      - {id: 821, code: iniServerParams, data_type: map, is_modifiable: true}
  - name: delete
    id: 83
    kind: instance
    action: delete
    params: []
  - name: modify
    id: 91
    kind: instance
    action: modify
    params:
      - {id: 259, code: resourceCPU, data_type: integer > 0, required: true, minvalue: 500, maxvalue: 4000}
      - {id: 260, code: resourceMemory, data_type: integer > 0, required: true, minvalue: 256, maxvalue: 8192}
      - {id: 261, code: resourceDisk, data_type: integer > 0, required: true, minvalue: 1, maxvalue: 999}
      - {id: 262, code: resourceInstances, data_type: integer > 0, required: true, minvalue: 1, maxvalue: 7}
      - {id: 819, code: ingressExtraAnnotations, data_type: map}
      - {id: 820, code: iniServerParams, data_type: map}
  - name: resume
    id: 127
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 126
    kind: instance
    action: suspend
    params: []
