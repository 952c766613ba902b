terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

variable "name" { type = string }
variable "allowed_addresses" { type = list(string) }
variable "protocol" { default = "tcp" }
variable "port" { default = 22 }
variable "ports" { default = {} }

locals {
  # The endpoint's port, or else that of SSH, and its further ports. Protocols such as http are TCP.
  ports = distinct(concat(
    [{ protocol = lower(var.protocol) == "udp" ? "udp" : "tcp", from = var.port, to = var.port }],
    [for spec in values(var.ports) : {
      protocol = try(spec.protocol, "tcp")
      from     = try(spec.target_range[0], spec.target, spec.source_range[0], spec.source)
      to       = try(spec.target_range[1], spec.target, spec.source_range[1], spec.source)
    }],
  ))
}

# Its id is random, which keeps the groups of two deployments apart: a server joins one by its name.
resource "terraform_data" "deployment" {}

resource "openstack_networking_secgroup_v2" "this" {
  name = "${trim(replace(var.name, "/[^A-Za-z0-9]+/", "-"), "-")}-${substr(terraform_data.deployment.id, 0, 8)}"
}

resource "openstack_networking_secgroup_rule_v2" "this" {
  for_each = merge([for port in local.ports : {
    for from in distinct(var.allowed_addresses) : "${port.protocol} ${port.from}-${port.to} from ${from}" => { port = port, from = from }
  }]...)

  security_group_id = openstack_networking_secgroup_v2.this.id
  direction         = "ingress"
  ethertype         = length(split(":", each.value.from)) > 1 ? "IPv6" : "IPv4"
  protocol          = each.value.port.protocol
  port_range_min    = each.value.port.from
  port_range_max    = each.value.port.to
  remote_ip_prefix  = each.value.from
}

output "id" { value = openstack_networking_secgroup_v2.this.id }
output "name" { value = openstack_networking_secgroup_v2.this.name }
