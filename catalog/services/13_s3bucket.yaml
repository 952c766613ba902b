format_version: 1
name: s3bucket
service_id: 13
service_display_name: S3 бакет
service_short_name: s3bucket
operations:
  - name: create
    id: 51
    kind: instance
    action: create
    params:
      - {id: 124, code: s3UserUid, data_type: uuid, required: true, ref_svc_id: 12}
      - {id: 125, code: bucketName, data_type: string, required: true, regex: '^[a-z0-9-]+$'}
      - {id: 126, code: maxSize, required: true, default: "-1"}
      - {id: 127, code: readAll, data_type: boolean, required: true, default: "false", value_list: ["false", "true"]}
      - {id: 128, code: listAll, data_type: boolean, required: true, default: "false", value_list: ["false", "true"]}
      - {id: 129, code: corsAll, data_type: boolean, required: true, default: "false", value_list: ["false", "true"]}
      - {id: 130, code: placement, data_type: string, required: true, default: HOT, value_list: [HOT, COLD]}
  - name: delete
    id: 52
    kind: instance
    action: delete
    params: []
