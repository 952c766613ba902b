format_version: 1
name: akhq
service_id: 119
service_display_name: Akhq
service_short_name: Akhq
operations:
  - name: create
    id: 175
    kind: instance
    action: create
    params:
      - {id: 550, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru], func: getAvailableResourceRealms}
      - {id: 551, code: resourceMemory, data_type: integer > 0, required: true, default: "512", minvalue: 512}
      - {id: 552, code: resourceCPU, data_type: integer > 0, required: true, default: "500", minvalue: 500}
      - {id: 553, code: domain, data_type: string, required: true, regex: '^(?:[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\.)*[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$'}
      - {id: 554, code: resourceInstances, data_type: integer > 0, required: true, default: "1", minvalue: 1}
      - {id: 555, code: kafkaUid, data_type: uuid, required: true, ref_svc_id: 116, is_modifiable: true}
  - name: delete
    id: 176
    kind: instance
    action: delete
    params: []
  - name: modify
    id: 180
    kind: instance
    action: modify
    params:
      - {id: 565, code: kafkaUid, data_type: uuid, required: true, ref_svc_id: 116}
  - name: resume
    id: 178
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 177
    kind: instance
    action: suspend
    params: []
