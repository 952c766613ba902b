format_version: 1
name: http
service_id: 98
service_display_name: Простой HTTP контейнер
service_short_name: http
operations:
  - name: create
    id: 77
    kind: instance
    action: create
    params:
      - {id: 212, code: domain, data_type: string, required: true, volatile_default: true, regex: '^(?:[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\.)*[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$', unique_scope: provider}
      - {id: 213, code: resourceCPU, data_type: integer > 0, required: true, default: "100", minvalue: 100, maxvalue: 4000, is_modifiable: true}
      - {id: 214, code: resourceMemory, data_type: integer > 0, required: true, default: "200", minvalue: 128, maxvalue: 8192, is_modifiable: true}
      - {id: 215, code: resourceInstances, data_type: integer > 0, required: true, default: "1", minvalue: 1, maxvalue: 7, is_modifiable: true}
      - {id: 216, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru], func: getAvailableResourceRealms}
      - {id: 217, code: registryPath, data_type: string, required: true, volatile_default: true, is_modifiable: true}
      - {id: 241, code: jsonEnv, data_type: map, is_modifiable: true}
      - {id: 782, code: ingressAnnotations, data_type: map, default: '{}', is_modifiable: true}
  - name: delete
    id: 78
    kind: instance
    action: delete
    params: []
  - name: modify
    id: 81
    kind: instance
    action: modify
    params:
      - {id: 218, code: resourceCPU, data_type: integer > 0, required: true, minvalue: 100, maxvalue: 4000}
      - {id: 219, code: resourceMemory, data_type: integer > 0, required: true, minvalue: 128, maxvalue: 8192}
      - {id: 220, code: resourceInstances, data_type: integer > 0, required: true, minvalue: 1, maxvalue: 7}
      - {id: 1120, code: registryPath, data_type: string, required: true}
      - {id: 1121, code: jsonEnv, data_type: map}
      - {id: 1122, code: ingressAnnotations, data_type: map}
  - name: reconcile
    id: 403
    kind: action
    action: reconcile
    params: []
  - name: redeploy
    id: 79
    kind: action
    action: redeploy
    params:
      - {id: 272, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru], func: getAvailableResourceRealms}
  - name: resume
    id: 130
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 131
    kind: instance
    action: suspend
    params: []
