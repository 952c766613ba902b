terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

variable "name" { type = string }
variable "network" { type = string }
variable "security_groups" { type = list(string) }
variable "image" { default = null }
variable "flavor" { default = null }
variable "key_name" { default = null }
variable "public_key" { default = null }
variable "cpus" { default = 1 }
variable "memory" { default = "1 GiB" }
variable "disk" { default = "0 B" }
variable "distribution" { default = "ubuntu" }
variable "release" { default = null }

locals {
  # TOSCA sizes are text, such as "4 GB". Clouds count in binary units, so GB is read as GiB.
  mib_per_unit = { b = 1 / 1048576, k = 1 / 1024, m = 1, g = 1024, t = 1048576 }
  mib = {
    for name, size in { memory = var.memory, disk = var.disk } :
    name => ceil(regex("[0-9.]+", size) * local.mib_per_unit[lower(regex("[A-Za-z]", size))])
  }

  name = trim(replace(var.name, "/[^A-Za-z0-9]+/", "-"), "-")
}

data "openstack_compute_flavor_v2" "fitting" {
  count    = var.flavor == null ? 1 : 0
  vcpus    = var.cpus
  ram      = local.mib.memory
  min_disk = ceil(local.mib.disk / 1024)
}

resource "openstack_compute_keypair_v2" "this" {
  count      = var.public_key == null ? 0 : 1
  name       = local.name
  public_key = var.public_key
}

resource "openstack_compute_instance_v2" "this" {
  name            = local.name
  image_name      = coalesce(var.image, join("-", compact([lower(var.distribution), var.release])))
  flavor_name     = var.flavor != null ? var.flavor : data.openstack_compute_flavor_v2.fitting[0].name
  key_pair        = var.public_key != null ? openstack_compute_keypair_v2.this[0].name : var.key_name
  security_groups = var.security_groups

  network {
    name = var.network
  }
}

output "id" { value = openstack_compute_instance_v2.this.id }
output "address" { value = openstack_compute_instance_v2.this.network[0].fixed_ip_v4 }
