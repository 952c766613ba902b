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
  - 'Required order: (1) create the organization, service 19; (2) create a vDC, service 21, large enough for all nodes; (3) create an Edge, service 22, with needEnableAVI true and virtualServicesCount of 3 or more; (4) modify the organization to hold 3 public IPs in total over any ipSpaces; (5) modify the Edge with an ipSpaceName, which gives SNAT; (6) create the cluster.'
  - A vDC holds at most one cluster (described as a temporary limit).
  - 'Minimum size: one control plane node and one worker, each with 4 vCPU, 8 GB RAM and 50 GB disk.'
  - Sizing policies come from the vDC.
  - Node disks use the vDC's first storage policy.
  - groupName must be unique in the cluster.
  - With autoscale true, count is overridden. autoscaleMin cannot be 0, and autoscaleMax cannot be below autoscaleMin.
  - An empty access IP list allows every address.
  - When modify shrinks or drops a worker group, nodes whose pods hold named-disk volumes are left in place; move those pods first.
  - create_user only takes effect for addresses that already have a Nubes console account.
