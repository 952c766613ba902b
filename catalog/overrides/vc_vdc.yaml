summary: 'A Cloud Director virtual data center: a CPU, RAM and storage allocation inside an organization.'
delete: {after_suspend: true, wait_days: 14, takes_contents: true}
params:
  organizationUid: {description: The organization.}
  cpuAllocated: {description: "CPU, in virtual cores."}
  cpuGuaranteed: {description: "Reserved share of the CPU, in percent."}
  memAllocated: {description: "Memory, in GB."}
  suffixName: {description: The end of the vDC's name.}
  storageConfig: {description: Storage policies. The first is the default one., item_key: [name], ordered: true}
  storageConfig.name:
    description: "The policy, such as SSD or SATA."
    checks:
      - {unique: true, doubtful: true, text: repeats that of an earlier policy; join the two}
  storageConfig.size: {description: "Size, in GB."}
rules:
  - '`organization_uid` must name an existing `nubes_vc_org`.'
  - Only `cpu_allocated`, `mem_allocated` and `storage_config` can change later.
  - The first item of `storage_config` is the default policy, so order matters. The names are those of the storage policies of `provider_vdc`, such as SSD and SATA.
  - The platform's manual also describes guaranteed memory, and a guaranteed CPU share of 20 percent, but its API takes neither.
  - Suspending locks the vDC against changes. Its VMs keep running.
  - The platform deletes it only 14 days after it was suspended, and its VMs, networks and catalogs go too. Until then `delete_on_destroy` only suspends it, and gives the date.
  - Destroy what it holds first. Otherwise those instances stay listed, and only support can clear them.
  - '`state_out` has the vDC''s name and totals, under keys that are not known.'
