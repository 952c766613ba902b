terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = ">= 5.0" }
  }
}

variable "machine_id" { type = string }
variable "volume_id" { default = null }
variable "device" { default = null }

data "aws_instance" "this" {
  instance_id = var.machine_id
}

locals {
  # The names that AWS recommends for data volumes. The attachments of one machine are made in turn.
  taken = [for disk in data.aws_instance.this.ebs_block_device : disk.device_name]
  free  = [for letter in split("", "fghijklmnop") : "/dev/sd${letter}" if !contains(local.taken, "/dev/sd${letter}")]
}

resource "terraform_data" "device" {
  input = var.device
}

resource "aws_volume_attachment" "this" {
  count       = var.volume_id == null ? 0 : 1
  instance_id = var.machine_id
  volume_id   = var.volume_id
  device_name = var.device != null ? var.device : try(local.free[0], "/dev/sdz")

  lifecycle {
    # Once it is attached, its own name is taken too.
    ignore_changes       = [device_name]
    replace_triggered_by = [terraform_data.device]
  }
}
