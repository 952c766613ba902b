format_version: 1
name: harbor
service_id: 82
service_display_name: Container Registry
service_short_name: harbor
operations:
  - name: create
    id: 14
    kind: instance
    action: create
    params:
      - {id: 16, code: domain, data_type: string, required: true, volatile_default: true, regex: '^(?:[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\.)*[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$'}
      - {id: 110, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru], func: getAvailableResourceRealms}
      - {id: 228, code: resourceCPU, data_type: integer > 0, required: true, default: "1000", minvalue: 500, maxvalue: 4000, is_modifiable: true}
      - {id: 229, code: resourceMemory, data_type: integer > 0, required: true, default: "1024", minvalue: 512, maxvalue: 8192, is_modifiable: true}
      - {id: 230, code: resourceInstances, data_type: integer > 0, required: true, default: "1", minvalue: 1, maxvalue: 7, is_modifiable: true}
      - {id: 231, code: s3Uid, data_type: uuid, ref_svc_id: 12}
      - {id: 1126, code: pvType, data_type: string, required: true, default: s3, value_list: [s3, local]}
      - {id: 1127, code: resourceDisk, data_type: integer > 0, default: "5", minvalue: 5, maxvalue: 4096, is_modifiable: true}
      - {id: 1128, code: authType, data_type: string, required: true, default: local, value_list: [local, keycloak]}
  - name: delete
    id: 15
    kind: instance
    action: delete
    params: []
  - name: modify
    id: 270
    kind: instance
    action: modify
    params:
      - {id: 822, code: resourceInstances, data_type: integer > 0, required: true, minvalue: 1, maxvalue: 7}
      - {id: 823, code: resourceCPU, data_type: integer > 0, minvalue: 500, maxvalue: 4000}
      - {id: 824, code: resourceMemory, data_type: integer > 0, required: true, minvalue: 512, maxvalue: 8192}
      - {id: 1129, code: resourceDisk, data_type: integer > 0, minvalue: 5, maxvalue: 4096}
  - name: reconcile
    id: 405
    kind: action
    action: reconcile
    params: []
  - name: resume
    id: 415
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 416
    kind: instance
    action: suspend
    params: []
