summary: Runs a given container image as an HTTP deployment behind the realm's ingress.
params:
  domain: {unique_in: domain}
  registryPath: {description: The container image.}
  ingressAnnotations: {description: Simple annotations of the ingress.}
rules:
  - An FQDN as domain has its A record checked; a bare label is added to the realm's DNS zone.
