format_version: 1
name: vc_vdc_group
service_id: 29
service_display_name: Группа датацентров
service_short_name: vcVdcGroup
operations:
  - name: add_vdc
    id: 192
    kind: subresource
    action: add
    subresource: vdc
    params:
      - {id: 619, code: vdcUid, data_type: uuid, required: true, ref_svc_id: 21}
  - name: create
    id: 191
    kind: instance
    action: create
    params:
      - {id: 618, code: vdcUid, data_type: uuid, required: true, ref_svc_id: 21}
  - name: delete
    id: 195
    kind: instance
    action: delete
    params: []
  - name: reconcile
    id: 251
    kind: action
    action: reconcile
    params: []
  - name: remove_vdc
    id: 193
    kind: subresource
    action: remove
    subresource: vdc
    params:
      - {id: 620, code: vdcName, data_type: string, required: true}
