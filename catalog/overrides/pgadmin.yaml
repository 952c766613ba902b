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
  - A full name in `domain` needs an A record that points at the realm's ingress before you apply. A single label gets a name in the realm's own zone.
