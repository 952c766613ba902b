format_version: 1
name: s3
service_id: 12
service_display_name: S3 Object Storage
service_short_name: s3
operations:
  - name: create
    id: 1
    kind: instance
    action: create
    params:
      - {id: 163, code: resourceRealm, required: true, volatile_default: true, value_list: [s3.msk-1.ngcloud.ru], func: getAvailableResourceRealms}
      - {id: 320, code: displayName, data_type: string, required: true, regex: '^[a-zA-Z0-9_]{1,61}[a-zA-Z0-9]$'}
  - name: create_sub_user
    id: 6
    kind: subresource
    action: create
    subresource: sub_user
    params:
      - {id: 60, code: subUserName, data_type: string, required: true}
      - {id: 61, code: subUserAccess, data_type: string, required: true, value_list: [read, write, readwrite, full]}
  - name: delete
    id: 5
    kind: instance
    action: delete
    params: []
  - name: delete_sub_user
    id: 7
    kind: subresource
    action: delete
    subresource: sub_user
    params:
      - {id: 63, code: subUserName, data_type: string, required: true}
  - name: modify
    id: 4
    kind: instance
    action: modify
    params:
      - {id: 50, code: maxSizeGbPerUser, data_type: integer > 0, minvalue: 1, maxvalue: 50000}
      - {id: 51, code: maxObjectsPerBucket, data_type: integer > 0, minvalue: 1, maxvalue: 10000000}
      - {id: 52, code: maxBucketsPerUser, data_type: integer > 0, minvalue: 1, maxvalue: 1000}
  - name: reconcile
    id: 407
    kind: action
    action: reconcile
    params: []
  - name: resume
    id: 3
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 2
    kind: instance
    action: suspend
    params: []
