summary: A Shturval Kubernetes cluster on the customer's own vDC and Edge.
operations:
  create: {timeout: 60m}
  modify: {timeout: 60m}
  delete: {timeout: 60m}
  suspend: {timeout: 30m}
  resume: {timeout: 30m}
params:
  clusterConfiguration: {description: The version of the cluster.}
  startupConfiguration.exLogging: {description: "Whether logs are shipped to Loki, which the console needs to show them."}
  startupConfiguration.exMonitoring: {description: "Whether metrics are collected, which the console needs to show them."}
  startupConfiguration.exLocalCsi: {description: Whether the driver for local volumes is installed.}
  startupConfiguration.exNamedCsi: {description: Whether the driver for named disks is installed.}
  startupConfiguration.exVip: {description: Whether the virtual IP add-on is installed.}
  startupConfiguration.exUpdate: {description: Whether the update add-on is installed.}
  startupConfiguration.exIngress: {description: Whether the ingress controller is installed.}
  controlPlaneConfiguration.sizingPolicy: {needed: true}
  startupConfiguration.vdcUid: {unique_in: vDC}
  startupConfiguration.nsxtUid:
    checks:
      - of: nsxtUid:needEnableAVI
        in: ["true"]
        text: names an Edge without a load balancer; set its need_enable_avi
      - of: nsxtUid:virtualServicesCount
        at_least: 3
        text: names an Edge with too few virtual services; set its virtual_services_count to 3 or more
      - of: nsxtUid:ipSpaceName
        not_in: ["", no-needed]
        text: names an Edge without SNAT; add a nubes_vc_nsxt_snat, and make the cluster depend on it
  controlPlaneConfiguration.sizingDisk:
    checks:
      - {at_least: 50, text: must be at least 50}
  workerConfiguration.sizingDisk:
    checks:
      - {at_least: 50, text: must be at least 50}
  workerConfiguration:
    needed: true
    checks:
      - {set: true, text: must list at least one group of workers}
endpoints:
  api_address:
    description: Address of the Kubernetes API, as the platform gives it.
    from: ["{kubernetesApiAddress}"]
    moves_with: [accessConfiguration.needExternalAddressAPI]
  ingress_address:
    description: Address of the ingress, as the platform gives it.
    from: ["{ingressAddress}"]
    moves_with: [accessConfiguration.needExternalAddressIngress]
subresources:
  user:
    summary: Administrators of a Kubernetes cluster.
    holds_data: false
    spread: {param: admins, column: email}
    rules:
      - Each address in `admins` needs an account in the Nubes web console already. For any other, the platform does nothing.
rules:
  - 'The cluster needs these first, in this order: a `nubes_vc_org`; a `nubes_vc_vdc` large enough for all nodes; a `nubes_vc_nsxt` with `need_enable_avi` and a `virtual_services_count` of 3 or more; a `nubes_vc_org_ip_allocation` of 3 public addresses in all; and a `nubes_vc_nsxt_snat`.'
  - A vDC holds at most one cluster. The platform calls this a temporary limit.
  - The least size is one control plane node and one worker, each with 4 vCPUs, 8 GB of memory and a `sizing_disk` of 50.
  - '`sizing_policy` must be one of the vDC''s. Disks use the vDC''s first storage policy.'
  - Each group in `worker_configuration` needs its own `group_name`.
  - With `autoscale`, a group's `count` is ignored. `autoscale_min` must be at least 1, and `autoscale_max` no less than that.
  - An empty `access_ip_list_api` or `access_ip_list_ingress` admits everyone, and both addresses are public by default.
  - When you shrink or remove a group, nodes whose pods hold named disks stay. Move those pods first.
