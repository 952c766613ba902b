format_version: 1
name: superset
service_id: 81
service_display_name: Apache Superset
service_short_name: superset
operations:
  - name: create
    id: 12
    kind: instance
    action: create
    params:
      - {id: 14, code: domain, data_type: string, required: true, volatile_default: true, regex: '^(?:[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\.)*[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$'}
      - {id: 20, code: emails, data_type: string, required: true, default: testuser1}
      - {id: 96, code: resourceCPU, data_type: integer > 0, required: true, default: "500", minvalue: 100, maxvalue: 4000}
      - {id: 97, code: resourceMemory, data_type: integer > 0, required: true, default: "512", minvalue: 128, maxvalue: 8192}
      - {id: 98, code: resourceDisk, data_type: integer > 0, required: true, default: "1", minvalue: 1, maxvalue: 999}
      - {id: 109, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru], func: getAvailableResourceRealms}
      - {id: 227, code: resourceInstances, data_type: integer > 0, required: true, default: "1", minvalue: 1, maxvalue: 7}
  - name: delete
    id: 13
    kind: instance
    action: delete
    params: []
