summary: Gitea Git hosting on Kubernetes, with its database in an existing PostgreSQL instance.
params:
  domain: {unique_in: domain}
  psqlUid: {description: The PostgreSQL cluster in which Gitea makes its database.}
  resourceDisk: {description: "Disk for repositories, in GB."}
  ingressExtraAnnotations: {description: Extra annotations of the ingress.}
  iniServerParams: {description: Keys of the server section of app.ini.}
endpoints:
  url: {}
rules:
  - create needs an existing PostgreSQL (service 90) and makes the database gitea and a user in it. The user is techgitea in the manual, techGitea in the parameter help.
  - An FQDN as domain has its A record checked; a bare label is added to the realm's DNS zone. The TLS certificate is issued automatically.
  - The platform generates the administrator's login and password and keeps them in Vault.
  - From outside, Git works over HTTPS only; SSH stays inside the cluster.
  - Uploads are limited to 500 MB by default, both by the server (MAX_CONTENT_LENGTH in iniServerParams) and by the ingress (nginx.ingress.kubernetes.io/proxy-body-size in ingressExtraAnnotations).
  - The manual lists a deployment platform as an input, but create has no resourceRealm parameter.
