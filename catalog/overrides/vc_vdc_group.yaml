summary: A group of vDCs of one organization that can share a network.
holds_data: false
params:
  vdcUid: {description: "The primary member, which cannot leave the group."}
subresources:
  vdc:
    summary: The membership of a virtual data center in a group.
    holds_data: false
    key: [vdcUid]
    name_of: {vdcName: vdcUid}
    given_by_parent: vdcUid
    params:
      vdcUid:
        checks:
          - {on: [create], differs: "parent:vdcUid", text: "names the primary member, which is in the group already; remove this resource"}
    rules:
      - '`vdc_uid` must name an existing `nubes_vc_vdc` that is not in the group yet. The primary member is in it from the start.'
rules:
  - '`vdc_uid` is the primary member, which cannot leave. Another primary takes a new group.'
  - The group has no network of its own. Give it a `nubes_vc_nsxt` with `vdc_type = "vdcGroup"`.
