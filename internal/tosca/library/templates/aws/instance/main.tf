terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = ">= 5.0" }
  }
}

variable "name" { type = string }
variable "allowed_addresses" { type = list(string) }
variable "ami" { default = null }
variable "instance_type" { default = null }
variable "subnet_id" { default = null }
variable "key_name" { default = null }
variable "public_key" { default = null }
variable "port" { default = 22 }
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

  # Name, CPUs and GiB, smallest first.
  types = [
    ["t3.micro", 2, 1], ["t3.small", 2, 2], ["t3.medium", 2, 4], ["t3.large", 2, 8], ["t3.xlarge", 4, 16], ["t3.2xlarge", 8, 32],
    ["m6i.4xlarge", 16, 64], ["m6i.8xlarge", 32, 128], ["m6i.16xlarge", 64, 256],
  ]
  fitting = [for type in local.types : type[0] if type[1] >= var.cpus && type[2] * 1024 >= local.mib.memory]

  images = {
    ubuntu = { owner = "099720109477", name = "ubuntu/images/hvm-ssd*/ubuntu-*-%s-amd64-server-*", usual = "24.04" }
    debian = { owner = "136693071363", name = "debian-%s-amd64-*", usual = "13" }
    amazon = { owner = "137112412989", name = "al%s-ami-2*-x86_64", usual = "2023" }
  }
  image = lookup(local.images, lower(var.distribution), null)
  # With no version asked for, the usual one is best and any will do.
  releases = var.ami != null || local.image == null ? [] : var.release != null ? [trimsuffix(var.release, ".0")] : [local.image.usual, "*"]
  amis     = compact(concat([var.ami], flatten(data.aws_ami_ids.newest_first[*].ids)))
}

data "aws_ami_ids" "newest_first" {
  count  = length(local.releases)
  owners = [local.image.owner]

  filter {
    name   = "name"
    values = [format(local.image.name, local.releases[count.index])]
  }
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

resource "aws_key_pair" "this" {
  count      = var.public_key == null ? 0 : 1
  public_key = var.public_key
  tags       = { Name = var.name }
}

resource "aws_security_group" "this" {
  vpc_id = data.aws_subnet.this.vpc_id
  tags   = { Name = var.name }

  ingress {
    protocol    = "tcp"
    from_port   = var.port
    to_port     = var.port
    cidr_blocks = var.allowed_addresses
  }

  egress {
    protocol    = "-1"
    from_port   = 0
    to_port     = 0
    cidr_blocks = ["0.0.0.0/0"]
  }
}

resource "aws_instance" "this" {
  ami                    = try(local.amis[0], null)
  instance_type          = var.instance_type != null ? var.instance_type : try(local.fitting[0], null)
  subnet_id              = data.aws_subnet.this.id
  vpc_security_group_ids = [aws_security_group.this.id]
  key_name               = var.public_key != null ? aws_key_pair.this[0].key_name : var.key_name
  tags                   = { Name = var.name }

  dynamic "root_block_device" {
    for_each = local.mib.disk > 0 ? [ceil(local.mib.disk / 1024)] : []

    content {
      volume_size = root_block_device.value
    }
  }

  lifecycle {
    # A newer image must not replace a machine that holds data.
    ignore_changes = [ami]

    precondition {
      condition     = length(local.amis) > 0
      error_message = "Found no image of that distribution and version. Give the input ami, or use one of: ${join(", ", keys(local.images))}."
    }

    precondition {
      condition     = var.instance_type != null || length(local.fitting) > 0
      error_message = "None of the listed instance types is large enough. Give the input instance_type."
    }
  }
}

output "id" { value = aws_instance.this.id }
output "private_address" { value = aws_instance.this.private_ip }
output "public_address" { value = aws_instance.this.public_ip }
output "address" { value = coalesce(aws_instance.this.public_ip, aws_instance.this.private_ip) }
