format_version: 1
name: k8s_openbao
service_id: 151
service_display_name: Vault
service_short_name: k8sOpenbao
operations:
  - name: create
    id: 210
    kind: instance
    action: create
    params:
      - {id: 663, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [k8s-4-ext-nubes-ru], func: getAvailableResourceRealms}
      - {id: 664, code: resourceCPU, data_type: integer > 0, required: true, default: "500", minvalue: 250, maxvalue: 8000, is_modifiable: true}
      - {id: 665, code: resourceInstances, data_type: integer > 0, required: true, default: "3", minvalue: 1, maxvalue: 7, is_modifiable: true}
      - {id: 666, code: resourceMemory, data_type: integer > 0, required: true, default: "512", minvalue: 256, maxvalue: 8192, is_modifiable: true}
      - {id: 667, code: resourceDisk, data_type: integer > 0, required: true, default: "10", minvalue: 1, maxvalue: 999, is_modifiable: true}
      - {id: 668, code: appVersion, data_type: string, required: true, default: 2.5.2, value_list: [2.5.2], is_modifiable: true}
      - {id: 669, code: domain, data_type: string, required: true, volatile_default: true, regex: '^(?:[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\.)*[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$', unique_scope: provider}
  - name: create_kv
    id: 212
    kind: subresource
    action: create
    subresource: kv
    params:
      - {id: 675, code: kvName, data_type: string, required: true, volatile_default: true, regex: '^[a-zA-Z0-9-]{1,24}$'}
  - name: create_policy
    id: 237
    kind: subresource
    action: create
    subresource: policy
    params:
      - id: 728
        code: policySettings
        data_type: array-map-fixed
        required: true
        sub_params:
          - {id: 49, code: path, data_type: string, required: true}
          - {id: 50, code: capabilities, data_type: json, required: true, default: '["read", "list"]'}
      - {id: 729, code: policyName, required: true, volatile_default: true, regex: '^(?:[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\.)*[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$'}
  - name: create_secrets
    id: 214
    kind: subresource
    action: create
    subresource: secrets
    params:
      - {id: 677, code: kvName, data_type: string, required: true}
      - {id: 678, code: secretPath, data_type: string, required: true, default: path/to/mysecret, regex: '^[a-zA-Z0-9_-]+(?:\/[a-zA-Z0-9_-]+)*$'}
      - {id: 679, code: secretData, data_type: map, required: true}
  - name: delete
    id: 231
    kind: instance
    action: delete
    params: []
  - name: delete_kv
    id: 213
    kind: subresource
    action: delete
    subresource: kv
    params:
      - {id: 676, code: kvName, data_type: string, required: true}
  - name: delete_policy
    id: 239
    kind: subresource
    action: delete
    subresource: policy
    params:
      - {id: 732, code: policyName, data_type: string, required: true}
  - name: delete_secrets
    id: 233
    kind: subresource
    action: delete
    subresource: secrets
    params:
      - {id: 726, code: kvName, data_type: string, required: true}
      - {id: 727, code: secretPath, data_type: string, required: true, depends_on: kvName}
  - name: modify
    id: 211
    kind: instance
    action: modify
    params:
      - {id: 670, code: resourceInstances, data_type: integer > 0, required: true, minvalue: 1, maxvalue: 7}
      - {id: 671, code: resourceCPU, data_type: integer > 0, required: true, default: "500", minvalue: 250, maxvalue: 8000}
      - {id: 672, code: resourceMemory, data_type: integer > 0, required: true, default: "512", minvalue: 256, maxvalue: 8192}
      - {id: 673, code: resourceDisk, data_type: integer > 0, required: true, minvalue: 1, maxvalue: 999}
      - {id: 674, code: appVersion, data_type: string, required: true, value_list: [2.5.2]}
  - name: reconcile
    id: 236
    kind: action
    action: reconcile
    params: []
  - name: recovery_secrets
    id: 232
    kind: subresource
    action: recovery
    subresource: secrets
    params:
      - {id: 723, code: kvName, data_type: string, required: true}
      - {id: 724, code: secretPath, data_type: string, required: true, depends_on: kvName}
      - {id: 725, code: secretVersion, data_type: string, required: true, depends_on: 'kvName,secretPath'}
  - name: resume
    id: 216
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 215
    kind: instance
    action: suspend
    params: []
  - name: update_policy
    id: 238
    kind: subresource
    action: update
    subresource: policy
    params:
      - {id: 730, code: policyName, data_type: string, required: true}
      - id: 731
        code: policySettings
        data_type: array-map-fixed
        required: true
        sub_params:
          - {id: 51, code: path, data_type: string, required: true}
          - {id: 52, code: capabilities, data_type: string, required: true}
  - name: update_secrets
    id: 230
    kind: subresource
    action: update
    subresource: secrets
    params:
      - {id: 719, code: kvName, data_type: string, required: true}
      - {id: 720, code: secretPath, data_type: string, required: true, depends_on: kvName}
      - {id: 721, code: needFullUpdateSecret, data_type: boolean, required: true, default: "false", value_list: ["false", "true"]}
      - {id: 722, code: secretData, data_type: map, required: true}
