summary: A VMware Cloud Director organization (tenant); the root of the chain org, vDC, Edge, vApp, VM.
delete: {after_suspend: true, wait_days: 14, takes_contents: true}
params:
  organizationType: {description: "iaas gives you a login to the tenant; saas is run by Nubes."}
  vIPConfigure:
    description: Quotas of public addresses. It needs a vDC with an Edge, so a new organization sets it through nubes_vc_org_ip_allocation.
    item_key: [name]
    removed_as: {count: "0"}
  vIPConfigure.name: {description: The IP space.}
  vIPConfigure.count: {description: Number of addresses.}
subresources:
  user:
    summary: Administrators of an organization.
    holds_data: false
    spread: {param: admins, column: email}
settings:
  ip_allocation:
    summary: An organization's quotas of public addresses. The organization must have a vDC with an Edge.
    description: The quotas, one for each IP space.
    param: vIPConfigure
    attribute: vip_configure
    parent_attribute: organization
    "off": "[]"
rules:
  - delete needs an earlier suspend plus a 14-day wait.
  - delete wipes all the tenant holds (vDCs, Edges, IP pools, networks, VMs). The Deck instances of those children (vDC, Edge, vApp, VM, Shturval cluster) stay listed, and only support can clear them.
  - suspend locks the tenant against changes; its VMs keep running.
  - modify handles only public IP quotas (ipSpaces). It works once the org has a vDC (21) and that vDC has an Edge (22), so the order is org create, vDC create, Edge create, org modify.
  - An ipSpace with any virtual IP still bound survives an attempt to remove it.
  - Type iaas gives the creator a Keycloak login to the tenant; type saas is run by Nubes and gives no direct access.
  - create_user only takes effect for addresses that already have a Nubes console account.
  - Outputs include the tenant URL and its status; their key names are not documented.
