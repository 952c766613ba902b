summary: A Shturval management Kubernetes cluster, placed by resource realm rather than on an existing vDC.
operations:
  create: {timeout: 60m}
params:
  clusterConfiguration: {description: The version of the cluster.}
rules:
  - 'The platform can only create it: nothing can be changed, suspended or deleted afterwards.'
  - '`sizing_policy` must be one of the `resource_realm`''s.'
  - Each group in `worker_configuration` needs its own `group_name`.
  - With `autoscale`, a group's `count` is ignored. `autoscale_min` must be at least 1, and `autoscale_max` no less than that.
  - An empty `access_ip_list_api` or `access_ip_list_ingress` admits everyone, and both addresses are public by default.
