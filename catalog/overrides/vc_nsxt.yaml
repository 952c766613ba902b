summary: An Edge gateway with one routed network for a vDC or a vDC group, optionally with the AVI load balancer (ALB).
holds_data: false
params:
  vdcType: {description: "The kind of parent: vdc needs vdc_uid, and vdcGroup needs vdc_group_uid."}
  vdcGroupUid:
    description: The group of virtual data centers.
    checks:
      - {when: {vdcType: {in: [vdcGroup]}}, on: [create], set: true, text: must be set while vdc_type is vdcGroup}
  needEnableAVI: {description: Whether the load balancer is on.}
  virtualServicesCount: {description: Number of virtual services reserved on the load balancer.}
  qosProfile: {description: The QoS profile. The platform does not apply it yet., unused: true}
  ipSpaceName: {description: "IP space of the SNAT address, or no-needed for none. Leave it out if nubes_vc_nsxt_snat sets it."}
  routedNetConfiguration: {description: The routed network.}
  routedNetConfiguration.ipAddrPool: {description: "The network, a /24 in CIDR form.", immutable: true}
  routedNetConfiguration.mainDns: {description: First resolver of new VMs.}
  routedNetConfiguration.secondDns: {description: Second resolver of new VMs.}
  vdcUid:
    checks:
      - when: {vdcType: {in: [vdc]}}
        on: [create]
        set: true
        text: must be set while vdc_type is vdc, which is the default; for a group, set vdc_type to vdcGroup
settings:
  snat:
    summary: Outbound NAT of an Edge gateway. The organization must have a free public address.
    description: IP space of the SNAT address, or no-needed for none.
    param: ipSpaceName
    parent_attribute: nsxt_uid
    "off": no-needed
rules:
  - With `vdc_type = "vdc"`, the default, set `vdc_uid`; the network stays inside that vDC. With `"vdcGroup"`, set `vdc_group_uid`; the network spans the group.
  - The routed network, `ip_addr_pool`, is always a /24 and cannot change later. Its address .1 is the gateway, and .2 to .254 go to VMs.
  - '`need_enable_avi` turns on the load balancer, with `virtual_services_count` services. A `nubes_k8s_sthutrval_cluster` needs it.'
  - SNAT needs a free public address in the organization. Make a `nubes_vc_org_ip_allocation` after the Edge, and a `nubes_vc_nsxt_snat` after that.
  - The Edge cannot be deleted while a vApp, a VM or a Kubernetes cluster uses its network.
  - '`state_out` has the names of the Edge and its network, under keys that are not known.'
