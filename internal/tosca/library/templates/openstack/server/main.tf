terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

variable "name" { type = string }
variable "flavor_id" { type = string }
variable "image_id" { type = string }
variable "network_id" { type = string }
variable "own_group" { type = string }
variable "security_groups" { type = list(string) }
variable "key_name" { default = null }
variable "public_key" { default = null }

locals {
  name = trim(replace(var.name, "/[^A-Za-z0-9]+/", "-"), "-")
}

# Its id is random, which keeps the key pairs of two deployments apart.
resource "terraform_data" "deployment" {}

resource "openstack_compute_keypair_v2" "this" {
  count      = var.public_key == null ? 0 : 1
  name       = "${local.name}-${substr(sha1("${terraform_data.deployment.id} ${var.public_key}"), 0, 8)}"
  public_key = var.public_key

  lifecycle {
    # A server goes with the name of its key pair, so only a new key may change that.
    ignore_changes = [name]
  }
}

resource "terraform_data" "image" {
  input = var.image_id
}

resource "openstack_compute_instance_v2" "this" {
  name            = local.name
  image_id        = var.image_id
  flavor_id       = var.flavor_id
  key_pair        = var.public_key != null ? openstack_compute_keypair_v2.this[0].name : var.key_name
  security_groups = concat([var.own_group], var.security_groups)

  network {
    uuid = var.network_id
  }

  lifecycle {
    # The provider may plan a new image as an update, though that wipes the disk.
    replace_triggered_by = [terraform_data.image]
  }
}

output "id" { value = openstack_compute_instance_v2.this.id }
output "address" { value = openstack_compute_instance_v2.this.network[0].fixed_ip_v4 }
