summary: AKHQ web UI for browsing a Kafka cluster.
params:
  domain: {unique_in: domain}
  kafkaUid: {description: The Kafka cluster to browse.}
endpoints:
  url: {}
rules:
  - A Kafka instance (service 116) must exist first. kafkaUid is the only thing modify can change.
  - domain must be unique.
  - A full domain name gets its DNS A record checked; a bare label is added to the zone of the resourceRealm.
  - The UI answers over HTTPS only a few minutes after create ends.
  - The platform issues a login and a password with read-only access; their field names are not documented.
