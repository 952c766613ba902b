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
  - If you leave `registry_path` out, the platform's sample image runs, with your `json_env`.
  - A full name in `domain` needs an A record that points at the realm's ingress before you apply. A single label gets a name in the realm's own zone.
