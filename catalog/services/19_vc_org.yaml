format_version: 1
name: vc_org
service_id: 19
service_display_name: Организация в Cloud Director
service_short_name: vcOrg
operations:
  - name: create
    id: 136
    kind: instance
    action: create
    params:
      - {id: 418, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [ngcloud.ru], func: getAvailableResourceRealms}
      - {id: 556, code: organizationType, data_type: string, required: true, default: iaas, value_list: [iaas, saas]}
  - name: create_user
    id: 283
    kind: subresource
    action: create
    subresource: user
    params:
      - id: 871
        code: admins
        data_type: array-map-fixed
        required: true
        default: '[{}]'
        sub_params:
          - {id: 238, code: email, data_type: string, required: true}
  - name: delete
    id: 137
    kind: instance
    action: delete
    params: []
  - name: delete_user
    id: 284
    kind: subresource
    action: delete
    subresource: user
    params:
      - id: 872
        code: admins
        data_type: array-map-fixed
        required: true
        sub_params:
          - {id: 239, code: email, data_type: string, required: true}
  - name: modify
    id: 207
    kind: instance
    action: modify
    params:
      - id: 662
        code: vIPConfigure
        data_type: array-map-fixed
        required: true
        sub_params:
          - {id: 39, code: name, data_type: string, required: true}
          - {id: 40, code: count, data_type: integer > 0, required: true}
  - name: reconcile
    id: 249
    kind: action
    action: reconcile
    params: []
  - name: resume
    id: 144
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 143
    kind: instance
    action: suspend
    params: []
