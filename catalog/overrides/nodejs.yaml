summary: Runs a Node.js application from a Git repository on Kubernetes.
params:
  appConfiguration.version: {description: Version of Node.js.}
endpoints:
  url: {}
rules:
  - An FQDN as domain must already have an A record pointing at the realm's ingress; a bare label gets a record in the platform's zone.
  - gitPath must be an https URL that the platform can reach.
