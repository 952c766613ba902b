summary: Runs a Lucee (CFML) application from a Git repository on Kubernetes.
params:
  appConfiguration.version: {description: Version of Lucee.}
endpoints:
  url: {}
rules:
  - '`app_configuration.git_path` must be an HTTPS address that the platform can reach. If you leave it out, the platform''s sample application runs, with your `json_env`.'
  - A full name in `access_configuration.domain` needs an A record that points at the realm's ingress before you apply. A single label gets a name in the realm's own zone.
