summary: 'A Cloud Director vApp: the container that VMs are created in, tied to one vDC and one Edge.'
delete: {after_suspend: true, wait_days: 14, takes_contents: true}
operations:
  suspend: {warning: Suspending a vApp powers off every VM in it., stops_contents: true}
params:
  vappName: {description: "Name of the vApp, unique in the organization. It is part of the DNS names of its VMs."}
rules:
  - '`vdc_uid` and `nsxt_uid` must name an existing `nubes_vc_vdc` and `nubes_vc_nsxt`. Both are needed, since one Edge may serve a group of vDCs.'
  - '`vapp_name` must be unique in the organization. It becomes part of the DNS names of the VMs.'
  - Suspending powers off every VM in it, and resuming powers them all on.
  - The platform deletes it only 14 days after it was suspended, and the VMs in it go too. Until then `delete_on_destroy` only suspends it, and gives the date.
