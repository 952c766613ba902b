format_version: 1
name: valo_tenant
service_id: 149
service_display_name: VALO Cloud
service_short_name: valoTenant
operations:
  - name: create
    id: 202
    kind: instance
    action: create
    params:
      - {id: 655, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [valo.ngcloud.ru], func: getAvailableResourceRealms}
      - {id: 656, code: domain, data_type: string, required: true, regex: '^[a-z0-9](?:[a-z0-9-]{3,61}[a-z0-9])?$', minlength: 3, maxlength: 61}
      - id: 657
        code: valoOptions
        data_type: map-fixed
        required: true
        default: '{}'
        is_modifiable: true
        sub_params:
          - {id: 20, code: requestApproveMaxPeriod, data_type: integer > 0, required: true, default: "2"}
          - {id: 21, code: ffOnlineEditor, data_type: boolean, required: true, default: "true", value_list: ["false", "true"]}
          - {id: 22, code: ffWatermark, data_type: boolean, required: true, default: "true", value_list: ["false", "true"]}
          - {id: 23, code: ffUserImport, data_type: boolean, required: true, default: "true", value_list: ["false", "true"]}
          - {id: 24, code: ffThemes, data_type: boolean, required: true, default: "true", value_list: ["false", "true"]}
          - {id: 25, code: ffPublicLink, data_type: boolean, required: true, default: "true", value_list: ["false", "true"]}
          - {id: 26, code: ffLogging, data_type: boolean, required: true, default: "true", value_list: ["false", "true"]}
          - {id: 28, code: userCount, data_type: integer > 0, required: true, default: "10"}
      - {id: 658, code: s3Storage, data_type: integer > 0, required: true, default: "10", minvalue: 1, maxvalue: 999, is_modifiable: true}
  - name: delete
    id: 206
    kind: instance
    action: delete
    params: []
  - name: modify
    id: 203
    kind: instance
    action: modify
    params:
      - id: 659
        code: valoOptions
        data_type: map-fixed
        required: true
        sub_params:
          - {id: 29, code: userCount, data_type: integer > 0, required: true}
          - {id: 30, code: requestApproveMaxPeriod, data_type: integer > 0, required: true}
          - {id: 31, code: ffOnlineEditor, data_type: boolean, required: true, value_list: ["false", "true"]}
          - {id: 32, code: ffWatermark, data_type: boolean, required: true, value_list: ["false", "true"]}
          - {id: 33, code: ffUserImport, data_type: boolean, required: true, value_list: ["false", "true"]}
          - {id: 34, code: ffThemes, data_type: boolean, required: true, value_list: ["false", "true"]}
          - {id: 35, code: ffPublicLink, data_type: boolean, required: true, value_list: ["false", "true"]}
          - {id: 36, code: ffLogging, data_type: boolean, required: true, default: "true", value_list: ["false", "true"]}
      - {id: 660, code: s3Storage, data_type: integer > 0, required: true}
  - name: resume
    id: 205
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 204
    kind: instance
    action: suspend
    params: []
