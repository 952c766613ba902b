format_version: 1
name: vapp
service_id: 26
service_display_name: Виртуальный каталог ВМ (vApp)
service_short_name: vapp
operations:
  - name: create
    id: 69
    kind: instance
    action: create
    params:
      - {id: 190, code: nsxtUid, data_type: uuid, required: true, ref_svc_id: 22}
      - {id: 191, code: vappName, data_type: string, required: true, volatile_default: true, regex: '^[a-z0-9][a-z0-9.-]{3,61}[a-z0-9]$', minlength: 3}
      - {id: 623, code: vdcUid, data_type: uuid, required: true, ref_svc_id: 21}
  - name: delete
    id: 70
    kind: instance
    action: delete
    params: []
  - name: resume
    id: 209
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 208
    kind: instance
    action: suspend
    params: []
