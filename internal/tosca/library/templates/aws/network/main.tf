terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = ">= 5.0" }
  }
}

variable "node" { type = string }
variable "cidr" { type = string }
variable "name" { default = null }

data "aws_availability_zones" "all" {
  state = "available"

  filter {
    name   = "opt-in-status"
    values = ["opt-in-not-required"]
  }
}

resource "aws_vpc" "this" {
  cidr_block = var.cidr
  tags       = { Name = coalesce(var.name, var.node) }
}

resource "aws_subnet" "this" {
  vpc_id            = aws_vpc.this.id
  cidr_block        = var.cidr
  availability_zone = data.aws_availability_zones.all.names[0]
  tags              = { Name = coalesce(var.name, var.node) }
}

output "id" { value = aws_subnet.this.id }
