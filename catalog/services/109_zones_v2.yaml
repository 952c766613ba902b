format_version: 1
name: zones_v2
service_id: 109
service_display_name: Управление DNS
service_short_name: zonesV2
operations:
  - name: create
    id: 254
    kind: instance
    action: create
    params:
      - {id: 761, code: zoneName, data_type: string, required: true, regex: '^([a-z0-9-]+\.)+[a-z0-9-]+$', minlength: 1, maxlength: 64}
      - {id: 762, code: zoneKind, data_type: string, required: true, default: NATIVE, value_list: [NATIVE, SLAVE]}
      - {id: 763, code: zoneMastersForSlave, data_type: string}
      - {id: 764, code: zoneRefresh, data_type: integer > 0, required: true, default: "86400", minvalue: 600}
      - {id: 765, code: zoneRetry, data_type: integer > 0, required: true, default: "7200", minvalue: 600}
      - {id: 766, code: zoneExpire, data_type: integer > 0, required: true, default: "3600000", minvalue: 3600}
      - {id: 767, code: zoneTTL, data_type: integer > 0, required: true, default: "86400", minvalue: 600}
      - {id: 768, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [powerdns], func: getAvailableResourceRealms}
  - name: create_record
    id: 260
    kind: subresource
    action: create
    subresource: record
    params:
      - {id: 777, code: recordName, data_type: string, required: true, regex: '^([a-zA-Z0-9\-_]+\.)*[a-zA-Z0-9\-_]+$|^(\d{1,3}\.){3}\d{1,3}$|^.+$', minlength: 1, maxlength: 64, unique_scope: parent}
      - {id: 778, code: recordTTL, data_type: integer > 0, required: true, default: "3600", minvalue: 30, maxvalue: 84000}
      - {id: 779, code: recordType, data_type: string, required: true, default: A, value_list: [A, AAAA, CNAME, MX, SRV, TXT, LUA, NS, SSHFP]}
      - id: 780
        code: recordInput
        data_type: array-map-fixed
        required: true
        default: '[{}]'
        sub_params:
          - {id: 240, code: record, data_type: string, required: true}
  - name: delete
    id: 255
    kind: instance
    action: delete
    params: []
  - name: delete_record
    id: 261
    kind: subresource
    action: delete
    subresource: record
    params:
      - {id: 781, code: recordName, data_type: string, required: true}
  - name: modify
    id: 256
    kind: instance
    action: modify
    params:
      - id: 769
        code: records
        data_type: array-map-fixed
        required: true
        sub_params:
          - {id: 85, code: recordType, data_type: string, required: true, default: A, value_list: [A, AAAA, CNAME, MX, SRV, TXT, LUA, NS, SSHFP, CAA]}
          - {id: 86, code: recordName, data_type: string, required: true, regex: '^([a-zA-Z0-9\-_]+\.)*[a-zA-Z0-9\-_]+$|^(\d{1,3}\.){3}\d{1,3}$|^.+$'}
          - {id: 87, code: recordInput, data_type: string, required: true}
          - {id: 88, code: recordTTL, data_type: integer > 0, required: true, default: "3600"}
  - name: modify_record
    id: 262
    kind: subresource
    action: modify
    subresource: record
    params:
      - {id: 783, code: recordName, data_type: string, required: true}
      - {id: 784, code: recordTTL, data_type: integer > 0, required: true, minvalue: 30, maxvalue: 84000}
      - {id: 785, code: recordType, data_type: string, required: true, value_list: [A, AAAA, CNAME, MX, SRV, TXT, LUA, NS, SSHFP]}
      - id: 786
        code: recordInput
        data_type: array-map-fixed
        required: true
        default: '[{}]'
        depends_on: recordName
        sub_params:
          - {id: 241, code: record, data_type: string, required: true}
  - name: reconcile
    id: 259
    kind: action
    action: reconcile
    params: []
