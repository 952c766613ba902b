summary: Runs a Python Flask application from a Git repository on Kubernetes.
delete: {after_suspend: true}
operations:
  modify: {warning: Any change redeploys the application.}
params:
  appConfiguration.version: {description: Version of Python.}
endpoints:
  url: {}
rules:
  - delete is accepted only after suspend.
  - modify redeploys the application.
  - An FQDN as domain must already have an A record pointing at the realm's ingress; a bare label gets a record in the platform's zone.
  - The repository must be public over HTTPS, with requirements.txt at its root and the code in site/. The start command is python app.py.
  - The manual lists no outputs for create.
