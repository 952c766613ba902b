summary: Apache Superset on Kubernetes, with two-factor sign-in through Keycloak.
params:
  domain: {unique_in: domain}
  emails:
    description: "The administrators, separated by spaces. Each must exist in Keycloak."
    when_omitted: The platform's sample account becomes the administrator.
rules:
  - A full name in `domain` needs an A record that points at the realm's ingress before you apply. A single label gets a name in the realm's own zone.
  - Each account in `emails` must exist in Keycloak already. If you leave it out, the platform's sample account becomes the administrator.
