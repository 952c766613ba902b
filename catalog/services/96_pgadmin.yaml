format_version: 1
name: pgadmin
service_id: 96
service_display_name: pgAdmin
service_short_name: pgadmin
operations:
  - name: create
    id: 62
    kind: instance
    action: create
    params:
      - {id: 164, code: domain, data_type: string, required: true, volatile_default: true, regex: '^(?:[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\.)*[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$', unique_scope: provider}
      - {id: 165, code: resourceCPU, data_type: integer > 0, required: true, default: "500", minvalue: 500, maxvalue: 4000, is_modifiable: true}
      - {id: 166, code: resourceMemory, data_type: integer > 0, required: true, default: "512", minvalue: 512, maxvalue: 8192, is_modifiable: true}
      - {id: 167, code: resourceDisk, data_type: integer > 0, required: true, default: "1", minvalue: 1, maxvalue: 999, is_modifiable: true}
      - {id: 169, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru], func: getAvailableResourceRealms}
      - {id: 170, code: login, data_type: string, required: true, regex: '^([a-zA-Z0-9._-]+@[a-zA-Z0-9._-]+\.[a-zA-Z0-9_-]+)$', minlength: 3, maxlength: 255}
      - {id: 171, code: password, data_type: string, required: true, is_sensitive: true}
  - name: delete
    id: 63
    kind: instance
    action: delete
    params: []
  - name: modify
    id: 64
    kind: instance
    action: modify
    params:
      - {id: 172, code: resourceCPU, data_type: integer > 0, minvalue: 100, maxvalue: 4000}
      - {id: 173, code: resourceMemory, data_type: integer > 0, minvalue: 128, maxvalue: 8192}
      - {id: 174, code: resourceDisk, data_type: integer > 0, default: "1", minvalue: 1, maxvalue: 999}
  - name: redeploy
    id: 65
    kind: action
    action: redeploy
    params:
      - {id: 277, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru], func: getAvailableResourceRealms}
  - name: resume
    id: 123
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 122
    kind: instance
    action: suspend
    params: []
