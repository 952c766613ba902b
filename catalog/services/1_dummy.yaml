format_version: 1
name: dummy
service_id: 1
service_display_name: Болванка
service_short_name: dummy
operations:
  - name: create
    id: 18
    kind: instance
    action: create
    params:
      - {id: 198, code: durationMs, data_type: integer >= 0, required: true, default: "0", is_modifiable: true}
      - {id: 199, code: failAtStart, data_type: boolean, required: true, default: "false", value_list: ["false", "true"], is_modifiable: true}
      - {id: 200, code: failInProgress, data_type: boolean, required: true, default: "false", value_list: ["false", "true"], is_modifiable: true}
      - {id: 201, code: whereFail, data_type: integer > 0, default: "1", value_list: ["1", "2", "3"], is_modifiable: true}
      - {id: 242, code: resourceRealm, data_type: string, required: true, func: getAvailableResourceRealms}
      - {id: 286, code: bodymessage, data_type: string, is_modifiable: true}
      - id: 321
        code: mapExample
        data_type: map
        is_modifiable: true
        sub_params:
          - {id: 1, code: subparam1, data_type: string}
          - {id: 2, code: subparam2, data_type: string}
          - {id: 3, code: secret, data_type: string, is_sensitive: true}
      - {id: 322, code: jsonExample, data_type: json, is_modifiable: true}
      - {id: 396, code: nestedRefExample}
      - id: 647
        code: mapFixed
        data_type: map-fixed
        sub_params:
          - {id: 10, code: param1, data_type: integer > 0, required: true, volatile_default: true, is_sensitive: true}
          - {id: 11, code: param2, data_type: string, required: true, default: "1", value_list: ['["1"', '"2"', '"3"]']}
          - {id: 12, code: param3, data_type: integer > 0, required: true, default: "1"}
          - {id: 13, code: bol1, data_type: boolean, required: true, default: "false", value_list: ["false", "true"]}
          - {id: 14, code: minStr1, data_type: string, required: true, default: abracadabra, value_list: [abracadabra]}
      - id: 654
        code: arrayMapFixedExample
        data_type: array-map-fixed
        sub_params:
          - {id: 15, code: param1, data_type: integer > 0, required: true, is_sensitive: true}
          - {id: 16, code: param2, data_type: string, required: true, value_list: ['["1"', '"2"', '"3"]']}
          - {id: 17, code: param3, data_type: integer > 0, required: true, default: "1"}
          - {id: 18, code: bol1, data_type: boolean, required: true, value_list: ["false", "true"]}
          - {id: 19, code: minStr1, data_type: string, required: true, value_list: [abracadabra]}
      - {id: 863, code: arr, data_type: array, required: true, value_list: [test, "2", val1]}
  - name: delete
    id: 71
    kind: instance
    action: delete
    params: []
  - name: modify
    id: 92
    kind: instance
    action: modify
    params:
      - {id: 287, code: durationMs, data_type: integer >= 0, required: true, default: "0"}
      - {id: 288, code: failAtStart, data_type: boolean, required: true, default: "false", value_list: ["false", "true"]}
      - {id: 289, code: failInProgress, data_type: boolean, required: true, default: "false", value_list: ["false", "true"]}
      - {id: 290, code: whereFail, data_type: integer > 0, value_list: ["1", "2", "3"]}
      - {id: 291, code: bodymessage}
      - id: 373
        code: mapExample
        data_type: map
        default: '{}'
        sub_params:
          - {id: 4, code: secret, data_type: string, required: true, is_sensitive: true}
      - {id: 374, code: jsonExample}
  - name: reconcile
    id: 257
    kind: action
    action: reconcile
    params: []
  - name: redeploy
    id: 240
    kind: action
    action: redeploy
    params: []
  - name: resume
    id: 94
    kind: instance
    action: resume
    params: []
  - name: suspend
    id: 93
    kind: instance
    action: suspend
    params: []
