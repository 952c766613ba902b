# Cloud Director: organization, vDC, Edge, vApp, VM, and the Kubernetes clusters on them.

service "vc_org" {
  also_valid           = { "vIPConfigure.count" = "0" }
  only_while_suspended = ["delete"]
  retention_days       = 14
  dependants           = "stay"
  let = {
    edges  = dependants(uid, "vc_nsxt")
    spaces = [for space in new.vIPConfigure : space.name if space.count != "0"]
  }

  subresource "user" {
    key  = ["email"]
    each = "admins"
  }

  refuse "no_edge" {
    on      = ["modify"]
    when    = length(let.edges) == 0 && length(let.spaces) > 0
    because = "Public IP quotas need a vDC with an Edge in the organization"
  }
  refuse "bound" {
    on = ["modify"]
    when = contains([
      for edge in let.edges : external(edge.params.ipSpaceName) && !contains(let.spaces, edge.params.ipSpaceName)
    ], true)
    because = "An ipSpace with an address in use cannot be removed"
  }
}

service "vc_vdc" {
  only_while_suspended = ["delete"]
  retention_days       = 14
  dependants           = "stay"

  refuse "locked" {
    on      = ["create", "modify"]
    when    = instance(new.organizationUid).status == "suspended"
    because = "The organization is suspended and locked against changes"
  }
}

service "vc_vdc_group" {
  subresource "vdc" {
    key  = ["vdcUid"]
    item = { vdcName = instance(sent.vdcUid).name }
  }
  add "vdc" {
    to   = uid
    item = { vdcUid = new.vdcUid, vdcName = instance(new.vdcUid).name }
  }

  refuse "primary" {
    on      = ["remove_vdc"]
    when    = was.vdcUid == new.vdcUid
    because = "The primary vDC of a group cannot be removed"
  }
  refuse "other_organization" {
    on      = ["add_vdc"]
    when    = instance(sent.vdcUid).params.organizationUid != instance(new.vdcUid).params.organizationUid
    because = "The vDCs of a group belong to one organization"
  }
}

service "vc_nsxt" {
  let = {
    vdc = instance(new.vdcType == "vdcGroup" ? instance(new.vdcGroupUid).params.vdcUid : new.vdcUid)
  }
  uses = [let.vdc.params.organizationUid]

  refuse "no_parent" {
    on      = ["create"]
    when    = (new.vdcType == "vdc" ? new.vdcUid : new.vdcGroupUid) == ""
    because = "vdcType vdc needs vdcUid, and vdcType vdcGroup needs vdcGroupUid"
  }
  refuse "locked" {
    on      = ["create", "modify"]
    when    = let.vdc.status == "suspended"
    because = "The vDC is suspended and locked against changes"
  }
  refuse "no_count" {
    on      = ["create", "modify"]
    when    = new.needEnableAVI == "true" && new.virtualServicesCount == ""
    because = "needEnableAVI needs virtualServicesCount"
  }
  refuse "pool" {
    on      = ["modify"]
    when    = new.routedNetConfiguration.ipAddrPool != old.routedNetConfiguration.ipAddrPool
    because = "ipAddrPool cannot change after create"
  }
  refuse "no_address" {
    on = ["modify"]
    when = external(new.ipSpaceName) && new.ipSpaceName != old.ipSpaceName && (
      sum([for space in instance(let.vdc.params.organizationUid).params.vIPConfigure : space.count if space.name == new.ipSpaceName]) <=
      length([for edge in dependants(let.vdc.params.organizationUid, "vc_nsxt") : edge if edge.params.ipSpaceName == new.ipSpaceName])
    )
    because = "The organization has no free public IP in that ipSpace; modify its vIPConfigure first"
  }
}

service "vapp" {
  only_while_suspended = ["delete"]
  retention_days       = 14
  dependants           = "go"
  powers_dependants    = true
  unique               = { vappName = "${instance(new.vdcUid).params.organizationUid}/${new.vappName}" }

  refuse "locked" {
    on      = ["create"]
    when    = instance(new.vdcUid).status == "suspended"
    because = "The vDC is suspended and locked against changes"
  }
}

service "vc_vm_v3" {
  stores_params = ["redeploy"]
  unique        = { vmName = "${new.vappUid}/${new.vmName}" }
  let = {
    network = split(".", instance(instance(new.vappUid).params.nsxtUid).params.routedNetConfiguration.ipAddrPool)
  }
  # The platform's keys for the two addresses are not known.
  out = {
    internalIp  = address("${let.network[0]}.${let.network[1]}.${let.network[2]}", uid)
    externalIp  = external(new.ipSpaceName) ? address("192.0.2", uid) : ""
    instanceUid = uid
    monitoring  = {}
  }

  effect {
    on = ["create", "modify", "redeploy"]
    params = {
      userPublicKey = trimspace(new.userPublicKey)
      cloudInit     = new.cloudInit != "" ? trimspace(new.cloudInit) : null
      accessPortList = concat(new.accessPortList, [
        for port in ["22", "10050"] : { port = port, type = "tcp" }
        if !contains([for open in new.accessPortList : open.port if open.type != "udp"], port)
      ])
    }
  }
  effect {
    on     = ["create", "modify", "redeploy"]
    when   = length(new.accessIpList) == 0
    params = { accessIpList = ["0.0.0.0/0"] }
  }
}

service "vcexternalip" {
  references = { serviceUid = "*" }
  # The platform's key for the address is not known.
  out = { externalIp = address("192.0.2", uid), instanceUid = uid }

  refuse "no_network" {
    on      = ["create"]
    when    = contains([for service in ["vc_org", "vc_vdc", "vc_nsxt", "vapp"] : count(service) > 0], false)
    because = "An organization, a vDC, an Edge and a vApp must exist first"
  }
}

service "k8s_sthutrval_cluster" {
  references = { "startupConfiguration.vdcUid" = "vc_vdc", "startupConfiguration.nsxtUid" = "vc_nsxt" }
  defaults = {
    "startupConfiguration.clusterName" = "example-<random>"
    "workerConfiguration.groupName"    = "workers-<random>"
  }
  let = {
    edge         = instance(new.startupConfiguration.nsxtUid).params
    organization = instance(instance(new.startupConfiguration.vdcUid).params.organizationUid).params
  }
  # The keys of the two addresses are the platform's; the form of their values is not known.
  out = {
    kubernetesApiAddress = address("192.0.2", uid)
    ingressAddress       = address("192.0.2", "ingress ${uid}")
    instanceUid          = uid
    monitoring           = {}
  }

  subresource "user" {
    key  = ["email"]
    each = "admins"
  }

  refuse "no_balancer" {
    on      = ["create"]
    when    = let.edge.needEnableAVI != "true" || let.edge.virtualServicesCount < 3
    because = "The Edge needs needEnableAVI true and a virtualServicesCount of 3 or more"
  }
  refuse "few_addresses" {
    on      = ["create"]
    when    = sum(let.organization.vIPConfigure[*].count) < 3
    because = "The organization must hold 3 public IPs"
  }
  refuse "no_snat" {
    on      = ["create"]
    when    = !external(let.edge.ipSpaceName)
    because = "The Edge needs SNAT; modify it with an ipSpaceName"
  }
  refuse "second" {
    on      = ["create"]
    when    = length(dependants(new.startupConfiguration.vdcUid, "k8s_sthutrval_cluster")) > 0
    because = "A vDC holds at most one cluster"
  }
  refuse "small" {
    on = ["create", "modify"]
    when = length(new.workerConfiguration) == 0 || contains([
      for nodes in concat([new.controlPlaneConfiguration], new.workerConfiguration) : nodes.sizingDisk < 50
    ], true)
    because = "A cluster needs a worker group, and 50 GB of disk on every node"
  }
  refuse "same_group" {
    on      = ["create", "modify"]
    when    = length(keys({ for group in new.workerConfiguration : group.groupName => group... })) < length(new.workerConfiguration)
    because = "groupName must be unique in the cluster"
  }
  refuse "autoscale" {
    on      = ["create", "modify"]
    when    = contains([for group in new.workerConfiguration : group.autoscaleMax < group.autoscaleMin if group.autoscale == "true"], true)
    because = "autoscaleMax cannot be below autoscaleMin"
  }
}

service "vc_mgmt_sthutrval_cluster" {
  defaults = {
    "startupConfiguration.clusterName" = "k8s-<random>"
    "workerConfiguration.groupName"    = "workers-<random>"
  }

  refuse "same_group" {
    on      = ["create"]
    when    = length(keys({ for group in new.workerConfiguration : group.groupName => group... })) < length(new.workerConfiguration)
    because = "groupName must be unique in the cluster"
  }
  refuse "autoscale" {
    on      = ["create"]
    when    = contains([for group in new.workerConfiguration : group.autoscaleMax < group.autoscaleMin if group.autoscale == "true"], true)
    because = "autoscaleMax cannot be below autoscaleMin"
  }
}
