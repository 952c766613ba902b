summary: AKHQ web UI for browsing a Kafka cluster.
params:
  domain: {unique_in: domain}
  kafkaUid: {description: The Kafka cluster to browse.}
endpoints:
  url: {}
rules:
  - '`kafka_uid` must name an existing `nubes_kafka`. It is the only value that can change later.'
  - No other instance may have the same `domain`.
  - A full name in `domain` needs an A record that points at the realm's ingress before you apply. A single label gets a name in the realm's own zone.
  - The UI starts to answer a few minutes after the apply ends.
  - 'The platform issues a read-only login and password. The names of their fields are not known: `vault_fields` lists what the instance has.'
