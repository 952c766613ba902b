summary: Redis cluster for caching, run by an operator on Kubernetes.
endpoints:
  host: {description: "Host name of the master, inside the realm.", from: ["{internalConnect.master}"]}
  port: {from: ["6379"]}
rules:
  - With an external address (`master_ip_space`), list in `master_access_list` who may connect. An empty list admits everyone. Without an external address the list has no effect. The same holds for `slave_ip_space` and `slave_access_list`.
  - The IP spaces on offer are those of the organization that hosts the realm.
  - The password is `vault_secrets["adminPass"]`.
