format_version: 1
name: dnsrecord
service_id: 111
service_display_name: DNS запись
service_short_name: dnsrecord
operations:
  - name: create
    id: 45
    kind: instance
    action: create
    params:
      - {id: 75, code: zoneUid, data_type: uuid, required: true, ref_svc_id: 109}
      - {id: 76, code: recordType, data_type: string, required: true, value_list: [A, AAAA, CNAME, MX, PTR, SOA, SRV, TXT, LUA, NS, SSHFP]}
      - {id: 77, code: recordName, data_type: string, required: true, unique_scope: parent}
      - {id: 78, code: recordInput, data_type: string, required: true, is_modifiable: true}
      - {id: 450, code: recordTTL, data_type: integer > 0, required: true, default: "3600", minvalue: 30, maxvalue: 604800}
  - name: delete
    id: 46
    kind: instance
    action: delete
    params: []
  - name: modify
    id: 90
    kind: instance
    action: modify
    params:
      - {id: 256, code: recordInput, data_type: string, required: true}
  - name: reconcile
    id: 408
    kind: action
    action: reconcile
    params: []
