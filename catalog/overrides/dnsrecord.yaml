summary: A single DNS record held as its own instance, inside a zone.
holds_data: false
params:
  zoneUid: {description: The zone that holds the record.}
endpoints:
  fqdn: {from: ["{record}"]}
  name_servers: {}
rules:
  - The zone (109) must exist first.
  - recordName is relative; the platform appends the zone name.
  - modify changes only the value; name, type and TTL are fixed at create.
