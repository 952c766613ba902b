summary: 'A Cloud Director virtual data center: a CPU, RAM and storage allocation inside an organization.'
delete: {after_suspend: true, wait_days: 14, takes_contents: true}
params:
  organizationUid: {description: The organization.}
  cpuAllocated: {description: "CPU, in virtual cores."}
  cpuGuaranteed: {description: "Reserved share of the CPU, in percent."}
  memAllocated: {description: "Memory, in GB."}
  suffixName: {description: The end of the vDC's name.}
  storageConfig: {description: Storage policies. The first is the default one., item_key: [name], ordered: true}
  storageConfig.name: {description: "The policy, such as SSD or SATA."}
  storageConfig.size: {description: "Size, in GB."}
rules:
  - The organization (19) must exist first.
  - delete needs an earlier suspend plus a 14-day wait.
  - delete wipes all the vDC holds (VMs, networks, catalogs). The Deck instances of its children (Edge, vApp, VM, Shturval cluster) stay listed, and only support can clear them.
  - suspend locks the vDC against changes; its VMs keep running.
  - modify covers CPU, RAM and storage only. The guaranteed share, network settings and suffixName are fixed at create.
  - The first storageConfig element is the default storage policy, so element order matters.
  - Valid storage policy names are the keys under vcd.hardware.providerVdcs[<providerVdc>].storage in the configuration of the organization's resourceRealm. SATA and SSD are named as examples.
  - The manual also describes a guaranteed RAM share and a 20 percent CPU share; no parameter accepts either.
  - Outputs include the vDC name and the allocated totals; their key names are not documented.
