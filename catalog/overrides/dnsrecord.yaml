summary: A single DNS record held as its own instance, inside a zone.
holds_data: false
params:
  zoneUid: {description: The zone that holds the record.}
endpoints:
  fqdn: {from: ["{record}"]}
  name_servers: {}
rules:
  - '`zone_uid` must name an existing `nubes_zones_v2`.'
  - '`record_name` is relative: the platform appends the zone''s name.'
  - Only `record_input` changes in place. Another name, type or `record_ttl` takes a new record.
