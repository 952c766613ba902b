terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

variable "network_id" { type = string }
variable "machine_id" { type = string }
variable "ip_address" { default = null }

data "openstack_networking_subnet_v2" "this" {
  network_id = var.network_id
}

resource "openstack_networking_port_v2" "this" {
  network_id = var.network_id

  fixed_ip {
    subnet_id  = data.openstack_networking_subnet_v2.this.id
    ip_address = var.ip_address
  }
}

resource "openstack_compute_interface_attach_v2" "this" {
  instance_id = var.machine_id
  port_id     = openstack_networking_port_v2.this.id
}

output "ip_address" { value = openstack_networking_port_v2.this.all_fixed_ips[0] }
