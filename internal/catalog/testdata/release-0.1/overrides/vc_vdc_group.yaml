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
rules:
  - Each member vDC (21) must exist before it joins.
  - The vDC given to create is the primary member and cannot be removed; replacing it means deleting the group and making a new one.
  - add_vdc should not be given a vDC that is already a member.
  - add_vdc identifies the vDC by instance UID, remove_vdc by name.
  - The group makes no network itself; that takes an Edge (22) with vdcType vdcGroup.
