terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

variable "node" { type = string }
variable "cidr" { type = string }
variable "ip_version" { type = number }
variable "dhcp_enabled" { type = bool }
variable "name" { default = null }
variable "gateway_ip" { default = null }
variable "start_ip" { default = null }
variable "end_ip" { default = null }

resource "openstack_networking_network_v2" "this" {
  name = coalesce(var.name, var.node)
}

resource "openstack_networking_subnet_v2" "this" {
  name        = openstack_networking_network_v2.this.name
  network_id  = openstack_networking_network_v2.this.id
  cidr        = var.cidr
  ip_version  = var.ip_version
  gateway_ip  = var.gateway_ip
  enable_dhcp = var.dhcp_enabled

  dynamic "allocation_pool" {
    for_each = var.start_ip == null && var.end_ip == null ? [] : [true]

    content {
      start = coalesce(var.start_ip, cidrhost(var.cidr, 2))
      end   = coalesce(var.end_ip, cidrhost(var.cidr, -2))
    }
  }
}

output "id" { value = openstack_networking_subnet_v2.this.network_id }
