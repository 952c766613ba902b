# docs/guides/recipes.md describes the keys.
references:
  key_pair: openstack_compute_keypair_v2
  security_groups: openstack_networking_secgroup_v2

types:
  openstack_compute_instance_v2:
    # Each restates another argument, and would undo an edit of that.
    omit: [access_ip_v4, access_ip_v6, flavor_name, image_name]
