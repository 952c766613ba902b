terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = ">= 5.0" }
  }
}

variable "node" { type = string }
variable "size" { type = string }
variable "name" { default = null }
variable "volume_id" { default = null }
variable "snapshot_id" { default = null }
variable "subnet_id" { default = null }

locals {
  # TOSCA sizes are text, such as "4 GB". Clouds count in binary units, so GB is read as GiB.
  gib_per_unit = { b = 1 / 1073741824, k = 1 / 1048576, m = 1 / 1024, g = 1, t = 1024 }
  gib          = ceil(regex("[0-9.]+", var.size) * local.gib_per_unit[lower(regex("[A-Za-z]", var.size))])
}

data "aws_availability_zones" "all" {
  state = "available"

  filter {
    name   = "opt-in-status"
    values = ["opt-in-not-required"]
  }
}

data "aws_subnet" "this" {
  id                = var.subnet_id
  default_for_az    = var.subnet_id == null ? true : null
  availability_zone = var.subnet_id == null ? data.aws_availability_zones.all.names[0] : null
}

data "aws_ebs_snapshot" "this" {
  count        = var.snapshot_id == null ? 0 : 1
  snapshot_ids = [var.snapshot_id]
}

resource "aws_ebs_volume" "this" {
  count             = var.volume_id == null ? 1 : 0
  availability_zone = data.aws_subnet.this.availability_zone
  size              = max(local.gib, data.aws_ebs_snapshot.this[*].volume_size...)
  snapshot_id       = var.snapshot_id
  type              = "gp3"
  encrypted         = true
  tags              = { Name = coalesce(var.name, var.node) }
}

output "id" { value = var.volume_id != null ? var.volume_id : aws_ebs_volume.this[0].id }
