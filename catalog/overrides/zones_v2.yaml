summary: An authoritative DNS zone (PowerDNS realm), with records managed one name at a time or as a whole set.
params:
  zoneName: {description: The domain.}
  zoneKind: {description: "NATIVE is edited here; SLAVE mirrors other servers."}
  zoneMastersForSlave:
    description: "Addresses of the servers that a SLAVE zone mirrors, separated by spaces."
    checks:
      - {when: {zoneKind: {in: [SLAVE]}}, set: true, text: "must list the servers to mirror, since zone_kind is SLAVE"}
      - {format: addresses, doubtful: true, text: should be addresses separated by spaces}
  zoneRefresh: {description: "SOA refresh, in seconds."}
  zoneRetry: {description: "SOA retry, in seconds."}
  zoneExpire: {description: "SOA expiry, in seconds."}
  zoneTTL: {description: "Default time to live, in seconds."}
  records:
    description: Records, one item for each value. Only the names and types that it has listed are managed, so nubes_zones_v2_record may add others.
    item_key: [recordName, recordType]
    shared: true
    checks:
      - {when: {zoneKind: {in: [SLAVE]}}, set: false, text: cannot be set in a SLAVE zone; edit them on the servers that it mirrors}
endpoints:
  name_servers: {}
subresources:
  record:
    summary: The records of one name and type in a DNS zone.
    holds_data: false
    key: [recordName, recordType]
    spread: {param: recordInput, column: recordInput}
    rows_in: records
    params:
      recordInput:
        description: The values.
        needed: true
        checks:
          - {set: true, text: must list at least one value}
          - {of: "parent:zoneKind", not_in: [SLAVE], text: cannot be written to a SLAVE zone; edit the record on the servers that it mirrors}
      recordInput.record: {description: "One value, in the format of the record's type."}
    endpoints:
      fqdn: {from: ["{own:recordName}.{parent:zoneName}"]}
    rules:
      - '`record_name` is relative: the platform appends the zone''s name.'
      - 'One resource holds all values of one name and type. Several types may share a name: the platform''s own operations may clear them all, so the provider keeps the others for you.'
      - The target of a CNAME must end in a dot.
rules:
  - '`zone_name` must not be on the platform''s servers yet, nor be one of the names that it reserves, which it does not list. The zone belongs to the user who made it.'
  - The world sees the zone only once your registrar delegates the domain to ns3.ngcloud.ru and ns4.ngcloud.ru. The apply does not wait for that.
  - With `zone_kind = "SLAVE"` the zone mirrors the servers in `zone_masters_for_slave`, and takes no records.
  - 'Only `records` can change later. A `record_name` is relative: the platform appends the zone''s name.'
  - A plan checks addresses and the final dot of a target. The platform checks other values only in the job, and gives the reason in its log.
  - Edits made directly on the DNS servers show only after you change `reconcile_trigger`, which alters nothing on them.
  - Deleting the zone deletes all its records.
