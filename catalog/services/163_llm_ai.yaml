format_version: 1
name: llm_ai
service_id: 163
service_display_name: ML Улей
service_short_name: llmAi
operations:
  - name: create
    id: 271
    kind: instance
    action: create
    params:
      - {id: 826, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [llmAi.aillm.ru], func: getAvailableResourceRealms}
  - name: create_secrets
    id: 274
    kind: subresource
    action: create
    subresource: secrets
    params:
      - {id: 833, code: models, data_type: array, required: true, depends_on: teamName}
      - {id: 834, code: rpmLimit, data_type: integer > 0, required: true, default: "60", minvalue: 1}
      - {id: 835, code: tpmLimit, data_type: integer > 0, required: true, default: "100000", minvalue: 1}
      - {id: 857, code: keyName, data_type: string, required: true, regex: '^[a-zA-Z0-9\-]+$'}
      - {id: 859, code: teamName, data_type: string, required: true}
  - name: create_team
    id: 278
    kind: subresource
    action: create
    subresource: team
    params:
      - {id: 858, code: teamName, data_type: string, required: true, regex: '^[a-zA-Z0-9\-]+$'}
      - {id: 860, code: models, data_type: array, required: true}
      - {id: 861, code: rpmLimit, data_type: integer > 0, required: true, default: "60"}
      - {id: 862, code: tpmLimit, data_type: integer > 0, required: true, default: "100000"}
  - name: delete
    id: 273
    kind: instance
    action: delete
    params: []
  - name: delete_secrets
    id: 275
    kind: subresource
    action: delete
    subresource: secrets
    params:
      - {id: 836, code: keyName, data_type: string, required: true, depends_on: teamName}
      - {id: 876, code: teamName, data_type: string, required: true}
  - name: delete_team
    id: 280
    kind: subresource
    action: delete
    subresource: team
    params:
      - {id: 868, code: teamName, data_type: string, required: true}
  - name: modify_team
    id: 279
    kind: subresource
    action: modify
    subresource: team
    params:
      - {id: 864, code: teamName, data_type: string, required: true}
      - {id: 865, code: models, data_type: array, required: true, depends_on: teamName}
      - {id: 873, code: rpmLimit, data_type: integer > 0, required: true, default: "60", minvalue: 1}
      - {id: 874, code: tpmLimit, data_type: integer > 0, required: true, default: "100000", minvalue: 1}
  - name: reconcile
    id: 412
    kind: action
    action: reconcile
    params: []
  - name: update_secrets
    id: 277
    kind: subresource
    action: update
    subresource: secrets
    params:
      - {id: 852, code: keyName, data_type: string, required: true, depends_on: teamName}
      - {id: 853, code: models, data_type: array, required: true, depends_on: teamName}
      - {id: 854, code: rpmLimit, data_type: integer > 0, required: true, default: "60"}
      - {id: 855, code: tpmLimit, data_type: integer > 0, required: true, default: "100000"}
      - {id: 875, code: teamName, data_type: string, required: true}
