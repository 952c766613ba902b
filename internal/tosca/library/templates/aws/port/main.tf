terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = ">= 5.0" }
  }
}

variable "network_id" { type = string }
variable "machine_id" { type = string }
variable "order" { type = number }
variable "ip_address" { default = null }

resource "aws_network_interface" "this" {
  subnet_id   = var.network_id
  private_ips = var.ip_address == null ? null : [var.ip_address]
}

resource "aws_network_interface_attachment" "this" {
  instance_id          = var.machine_id
  network_interface_id = aws_network_interface.this.id
  device_index         = var.order + 1 # the machine came with the first
}

output "ip_address" { value = aws_network_interface.this.private_ip }
