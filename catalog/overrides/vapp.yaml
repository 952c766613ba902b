summary: 'A Cloud Director vApp: the container that VMs are created in, tied to one vDC and one Edge.'
delete: {after_suspend: true, wait_days: 14, takes_contents: true}
operations:
  suspend: {warning: Suspending a vApp powers off every VM in it., stops_contents: true}
params:
  vappName: {description: "Name of the vApp, unique in the organization. It is part of the DNS names of its VMs."}
rules:
  - The vDC (21) and the Edge (22) must exist first. Both are given because an Edge on a vDC group serves several vDCs.
  - vappName must be unique in the organization and becomes part of the DNS names of its VMs.
  - suspend powers off every VM inside; resume powers them all on.
  - delete needs an earlier suspend plus a 14-day wait, and destroys the VMs inside too.
