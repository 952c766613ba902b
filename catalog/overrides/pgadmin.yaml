summary: pgAdmin web UI for PostgreSQL administration, run on Kubernetes.
operations:
  create: {timeout: 15m}
params:
  domain: {unique_in: domain}
  login: {description: "The login, in the form of an e-mail address."}
  password: {description: The password of that login.}
endpoints:
  url: {}
rules:
  - A full domain name gets its DNS A record checked; a bare label is added to the zone of the resourceRealm.
