summary: An Edge gateway with one routed network for a vDC or a vDC group, optionally with the AVI load balancer (ALB).
holds_data: false
params:
  vdcType: {description: "The kind of parent: vdc needs vdc_uid, and vdcGroup needs vdc_group_uid."}
  vdcGroupUid: {description: The group of virtual data centers.}
  needEnableAVI: {description: Whether the load balancer is on.}
  virtualServicesCount: {description: Number of virtual services reserved on the load balancer.}
  qosProfile: {description: The QoS profile. The platform does not apply it yet.}
  ipSpaceName: {description: "IP space of the SNAT address, or no-needed for none. Leave it out if nubes_vc_nsxt_snat sets it."}
  routedNetConfiguration: {description: The routed network.}
  routedNetConfiguration.ipAddrPool: {description: "The network, a /24 in CIDR form.", immutable: true}
  routedNetConfiguration.mainDns: {description: First resolver of new VMs.}
  routedNetConfiguration.secondDns: {description: Second resolver of new VMs.}
settings:
  snat:
    summary: Outbound NAT of an Edge gateway. The organization must have a free public address.
    description: IP space of the SNAT address, or no-needed for none.
    param: ipSpaceName
    parent_attribute: nsxt_uid
    "off": no-needed
rules:
  - vdcType vdc makes vdcUid mandatory; vdcType vdcGroup makes vdcGroupUid mandatory. The manual spells the second value groupvdc, but the value list has vdcGroup.
  - With vdcGroup the network spans every vDC of the group; with vdc it stays inside that vDC.
  - 'create also makes the routed network. It is always a /24: .1 is the gateway and .2 to .254 go to VMs.'
  - ipAddrPool cannot change after create, although modify requires it.
  - needEnableAVI true calls for virtualServicesCount. The manual also asks for a segroup name, for which no parameter exists.
  - A Shturval cluster (150) needs the ALB on.
  - SNAT is set up only by modify (ipSpaceName), and the organization must have a free public IP; that quota is set by modify on the organization (19).
  - While a vApp, VM or Shturval cluster uses the routed network, delete can be started but ends in an error.
  - Outputs include the Edge name and the routed network name; their key names are not documented.
