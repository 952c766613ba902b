summary: A VMware Cloud Director organization (tenant); the root of the chain org, vDC, Edge, vApp, VM.
delete: {after_suspend: true, wait_days: 14, takes_contents: true}
params:
  organizationType: {description: "iaas gives you a login to the tenant; saas is run by Nubes."}
  vIPConfigure:
    description: Quotas of public addresses. It needs a vDC with an Edge, so a new organization sets it through nubes_vc_org_ip_allocation.
    item_key: [name]
    removed_as: {count: "0"}
    checks:
      - on: [create]
        set: false
        text: cannot be set before the organization has a vDC with an Edge; use a nubes_vc_org_ip_allocation that depends on the Edge
  vIPConfigure.name:
    description: The IP space.
    checks:
      - {unique: true, doubtful: true, text: repeats that of an earlier quota; join the two}
  vIPConfigure.count: {description: Number of addresses.}
subresources:
  user:
    summary: Administrators of an organization.
    holds_data: false
    spread: {param: admins, column: email}
    rules:
      - Each address in `admins` needs an account in the Nubes web console already. For any other, the platform does nothing.
settings:
  ip_allocation:
    summary: An organization's quotas of public addresses. The organization must have a vDC with an Edge.
    description: The quotas, one for each IP space.
    param: vIPConfigure
    attribute: vip_configure
    parent_attribute: organization
    "off": "[]"
rules:
  - With `organization_type = "iaas"` you get a Keycloak login to the tenant. With `"saas"`, Nubes runs it and you have no direct access.
  - Quotas of public addresses need a vDC with an Edge, so set them with a `nubes_vc_org_ip_allocation` that depends on the `nubes_vc_nsxt`.
  - A quota stays while one of its addresses is in use, even if you remove it.
  - Suspending locks the tenant against changes. Its VMs keep running.
  - The platform deletes it only 14 days after it was suspended, and its vDCs, Edges, addresses, networks and VMs go too. Until then `delete_on_destroy` only suspends it, and gives the date.
  - Destroy what it holds first. Otherwise those instances stay listed, and only support can clear them.
  - '`state_out` has the tenant''s address and status, under keys that are not known.'
