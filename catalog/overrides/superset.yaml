summary: Apache Superset on Kubernetes, with two-factor sign-in through Keycloak.
params:
  domain: {unique_in: domain}
  emails:
    description: "The administrators, separated by spaces. Each must exist in Keycloak."
    when_omitted: The platform's sample account becomes the administrator.
rules:
  - An FQDN as domain has its A record checked; a bare label is added to the realm's DNS zone.
  - Every account in emails must already exist in Keycloak.
