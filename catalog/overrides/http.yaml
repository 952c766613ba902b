summary: Runs a given container image as an HTTP deployment behind the realm's ingress.
params:
  domain: {unique_in: domain}
  registryPath:
    description: The container image.
    when_omitted: The platform's sample image will run, with the variables that are set here.
  ingressAnnotations: {description: Simple annotations of the ingress.}
endpoints:
  url: {}
rules:
  - An FQDN as domain has its A record checked; a bare label is added to the realm's DNS zone.
