format_version: 1
name: vcexternalip
service_id: 25
service_display_name: Публичные IP адреса
service_short_name: vcexternalip
operations:
  - name: create
    id: 56
    kind: instance
    action: create
    params:
      - {id: 140, code: serviceUid, data_type: string, required: true, is_modifiable: true}
      - {id: 141, code: dnatCreate, data_type: boolean, required: true, default: "true", is_modifiable: true}
      - {id: 142, code: internalPortAccess, data_type: string, required: true, default: "5432", is_modifiable: true}
      - {id: 143, code: snatCreate, data_type: boolean, is_modifiable: true}
      - {id: 144, code: internalAddrAccess, data_type: string, required: true, is_modifiable: true}
      - {id: 324, code: fromServiceNamespace, data_type: string, required: true}
      - {id: 325, code: fromServiceCloudEdgeName, data_type: string}
      - {id: 326, code: fromServiceCloudVdcName}
      - {id: 327, code: fromServiceCloudOrgName, data_type: string}
      - {id: 328, code: fromServiceCloudVmwareUrl, data_type: string}
      - {id: 336, code: ipSpaceName, data_type: string, required: true, is_modifiable: true}
      - {id: 488, code: resourceRealm, data_type: string, required: true, volatile_default: true, value_list: [ngcloud.ru], func: getAvailableResourceRealms}
      - {id: 624, code: fromServiceCloudEdgeScope, data_type: string}
      - {id: 626, code: fromServiceVdcGroupName, data_type: string}
  - name: delete
    id: 57
    kind: instance
    action: delete
    params: []
  - name: modify
    id: 197
    kind: instance
    action: modify
    params:
      - {id: 627, code: serviceUid, data_type: string, required: true}
      - {id: 628, code: ipSpaceName, data_type: string, required: true}
      - {id: 629, code: dnatCreate, data_type: boolean, required: true}
      - {id: 630, code: snatCreate, data_type: boolean, required: true}
      - {id: 631, code: internalPortAccess, data_type: string, required: true}
      - {id: 632, code: internalAddrAccess, data_type: string, required: true}
