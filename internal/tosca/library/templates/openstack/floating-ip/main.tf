terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

variable "pool" { type = string }
variable "server_id" { type = string }
variable "fixed_ip" { type = string }

data "openstack_networking_port_v2" "server" {
  device_id = var.server_id
  fixed_ip  = var.fixed_ip
}

resource "openstack_networking_floatingip_v2" "this" {
  pool    = var.pool
  port_id = data.openstack_networking_port_v2.server.id
}

output "address" { value = openstack_networking_floatingip_v2.this.address }
