format_version: 1
name: queue
service_id: 500
service_display_name: Очередь
service_short_name: Queue
operations:
  - name: create
    id: 5000
    kind: instance
    action: create
    params:
      - {id: 1, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [east, west], func: getAvailableResourceRealms}
      - {id: 2, code: s3Uid, data_type: uuid, ref_svc_id: 12, depends_on: resourceRealm}
      - id: 3
        code: clusterConfiguration
        data_type: map-fixed
        required: true
        is_modifiable: true
        sub_params:
          - {id: 1, code: disk, data_type: integer >= 0, default: "10", minvalue: 0, maxvalue: 100}
          - {id: 2, code: password, minlength: 8, maxlength: 62, is_sensitive: true}
  - name: create_topic
    id: 5001
    kind: subresource
    action: create
    subresource: topic
    params:
      - {id: 4, code: topicName, required: true, regex: '^[a-z]+$', unique_scope: parent}
  - name: restart
    id: 5002
    kind: action
    action: restart
    params: []
