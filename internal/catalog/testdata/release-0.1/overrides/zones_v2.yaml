summary: An authoritative DNS zone (PowerDNS realm), with records managed one name at a time or as a whole set.
params:
  zoneName: {description: The domain.}
  zoneKind: {description: "NATIVE is edited here; SLAVE mirrors other servers."}
  zoneMastersForSlave: {description: "Addresses of the servers that a SLAVE zone mirrors, separated by spaces."}
  zoneRefresh: {description: "SOA refresh, in seconds."}
  zoneRetry: {description: "SOA retry, in seconds."}
  zoneExpire: {description: "SOA expiry, in seconds."}
  zoneTTL: {description: "Default time to live, in seconds."}
  records:
    description: Records, one item for each value. Only the names and types that it has listed are managed, so nubes_zones_v2_record may add others.
    item_key: [recordName, recordType]
    shared: true
subresources:
  record:
    summary: The records of one name and type in a DNS zone.
    holds_data: false
    key: [recordName, recordType]
    spread: {param: recordInput, column: recordInput}
    rows_in: records
    params:
      recordInput: {description: The values.}
      recordInput.record: {description: "One value, in the format of the record's type."}
rules:
  - create checks that the zone is not already on the servers and that its name is not reserved; the reserved names are not listed. The zone belongs to the user who created it.
  - The zone is used publicly only after the registrar delegates the domain to ns3.ngcloud.ru and ns4.ngcloud.ru; create succeeds without that.
  - A NATIVE zone is edited here. A SLAVE zone mirrors the external servers in zoneMastersForSlave.
  - recordName is relative; the platform appends the zone name.
  - Record values are checked only once the operation runs, so a bad value shows up as a failed operation with the reason in its log.
  - modify takes the complete desired record set, grouped by name, type and TTL. It cannot change any parameter of create.
  - create_record merges into an existing set of the same name and type.
  - delete_record removes every record of that name, whatever the type.
  - 'The help for modify_record conflicts: the operation text clears all records of the name before adding the new one, while the recordInput text replaces only those of the given type.'
  - reconcile refreshes the instance's record list from the DNS servers and changes nothing on them; it is the way to pick up outside edits.
  - delete removes the zone with all its records.
