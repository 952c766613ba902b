summary: Runs a Python Flask application from a Git repository on Kubernetes.
delete: {after_suspend: true}
operations:
  modify: {warning: Any change redeploys the application.}
params:
  appConfiguration.version: {description: Version of Python.}
endpoints:
  url: {}
rules:
  - The repository must be public, with requirements.txt at its root and the code in the folder site. The platform runs `python app.py`.
  - '`app_configuration.git_path` must be an HTTPS address that the platform can reach. If you leave it out, the platform''s sample application runs, with your `json_env`.'
  - A full name in `access_configuration.domain` needs an A record that points at the realm's ingress before you apply. A single label gets a name in the realm's own zone.
  - Every change redeploys the application.
  - The platform deletes only a suspended instance, so `delete_on_destroy` suspends it first.
