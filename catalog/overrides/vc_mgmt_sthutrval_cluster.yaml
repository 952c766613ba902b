summary: A Shturval management Kubernetes cluster, placed by resource realm rather than on an existing vDC.
operations:
  create: {timeout: 60m}
params:
  clusterConfiguration: {description: The version of the cluster.}
rules:
  - 'create is the only operation: there is no modify, suspend or delete.'
  - Sizing policies come from the chosen resourceRealm.
  - groupName must be unique in the cluster.
  - With autoscale true, count is overridden. autoscaleMin cannot be 0, and autoscaleMax cannot be below autoscaleMin.
  - An empty access IP list allows every address.
