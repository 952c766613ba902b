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
  - '`psql_uid` must name an existing `nubes_postgres`. Gitea makes the database gitea and the user techgitea in it. There is no realm to choose.'
  - A full name in `domain` needs an A record that points at the realm's ingress before you apply. A single label gets a name in the realm's own zone. The certificate is issued for you.
  - The platform generates the administrator's login and password, and keeps them in `vault_secrets`.
  - From outside, Git works over HTTPS only. SSH stays inside the realm.
  - Uploads are limited to 500 MB. To raise that, set both `MAX_CONTENT_LENGTH` in `ini_server_params` and `nginx.ingress.kubernetes.io/proxy-body-size` in `ingress_extra_annotations`.
