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
variable "protocol" { default = "tcp" }
variable "port" { default = 22 }
variable "ports" { default = {} }
variable "cpus" { default = 1 }
variable "memory" { default = "1 GiB" }
variable "disk" { default = "0 B" }
variable "os_type" { default = "linux" }
variable "distribution" { default = null }
variable "architecture" { default = "x86_64" }
variable "release" { default = null }

locals {
  # TOSCA sizes are text, such as "4 GB". Clouds count in binary units, so GB is read as GiB.
  mib_per_unit = { b = 1 / 1048576, k = 1 / 1024, m = 1, g = 1024, t = 1048576 }
  mib = {
    for name, size in { memory = var.memory, disk = var.disk } :
    name => ceil(regex("[0-9.]+", size) * local.mib_per_unit[lower(regex("[A-Za-z]", size))])
  }

  # The endpoint's port, or else that of SSH, and its further ports. Protocols such as http are TCP.
  ports = distinct(concat(
    [{ protocol = lower(var.protocol) == "udp" ? "udp" : "tcp", from = var.port, to = var.port }],
    [for spec in values(var.ports) : {
      protocol = try(spec.protocol, "tcp")
      from     = try(spec.target_range[0], spec.target, spec.source_range[0], spec.source)
      to       = try(spec.target_range[1], spec.target, spec.source_range[1], spec.source)
    }],
  ))

  arm = contains(["arm64", "aarch64"], lower(var.architecture))

  # Name, CPUs and GiB, smallest first.
  small = local.arm ? "t4g" : "t3"
  large = local.arm ? "m6g" : "m6i"
  types = [
    ["${local.small}.micro", 2, 1], ["${local.small}.small", 2, 2], ["${local.small}.medium", 2, 4], ["${local.small}.large", 2, 8],
    ["${local.small}.xlarge", 4, 16], ["${local.small}.2xlarge", 8, 32],
    ["${local.large}.4xlarge", 16, 64], ["${local.large}.8xlarge", 32, 128], ["${local.large}.16xlarge", 64, 256],
  ]
  fitting = [for type in local.types : type[0] if type[1] >= var.cpus && type[2] * 1024 >= local.mib.memory]

  debian_cpu = local.arm ? "arm64" : "amd64"
  images = {
    ubuntu = { owner = "099720109477", name = "ubuntu/images/hvm-ssd*/ubuntu-*-%s-${local.debian_cpu}-server-*", usual = "24.04", user = "ubuntu" }
    debian = { owner = "136693071363", name = "debian-%s-${local.debian_cpu}-*", usual = "13", user = "admin" }
    amazon = { owner = "137112412989", name = "al%s-ami-2*-${local.arm ? "arm64" : "x86_64"}", usual = "2023", user = "ec2-user" }
  }
  distribution = lower(coalesce(var.distribution, lower(var.os_type) == "linux" ? "ubuntu" : var.os_type))
  image        = lookup(local.images, local.distribution, null)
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

# Its id is random. The provider's own names come from the clock, so machines that are made at once would share them.
resource "terraform_data" "deployment" {}

resource "aws_key_pair" "this" {
  count      = var.public_key == null ? 0 : 1
  key_name   = "tosca-${sha1("${terraform_data.deployment.id} ${var.public_key}")}"
  public_key = var.public_key
  tags       = { Name = var.name }

  lifecycle {
    # A machine goes with the name of its key pair, so only a new key may change that.
    ignore_changes = [key_name]
  }
}

resource "aws_security_group" "this" {
  name   = "tosca-${terraform_data.deployment.id}"
  vpc_id = data.aws_subnet.this.vpc_id
  tags   = { Name = var.name }

  dynamic "ingress" {
    for_each = local.ports

    content {
      protocol    = ingress.value.protocol
      from_port   = ingress.value.from
      to_port     = ingress.value.to
      cidr_blocks = var.allowed_addresses
    }
  }

  egress {
    protocol    = "-1"
    from_port   = 0
    to_port     = 0
    cidr_blocks = ["0.0.0.0/0"]
  }

  lifecycle {
    # Another name would replace the group, which a machine is using.
    ignore_changes = [name]
  }
}

resource "terraform_data" "image" {
  input = var.ami != null ? var.ami : join(" ", compact([local.distribution, var.release, local.debian_cpu]))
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
    # A newer image must not replace a machine that holds data. Asking for another one does.
    ignore_changes       = [ami]
    replace_triggered_by = [terraform_data.image]

    precondition {
      condition     = local.arm || contains(["x86_64", "amd64"], lower(var.architecture))
      error_message = "The architecture must be x86_64 or arm64."
    }

    precondition {
      condition     = length(local.amis) > 0
      error_message = "Found no image of that distribution and version. Give the input ami, or use one of: ${join(", ", keys(local.images))}."
    }

    precondition {
      condition     = var.instance_type != null || length(local.fitting) > 0
      error_message = "None of the listed instance types is large enough. Give the input instance_type."
    }

    postcondition {
      condition     = var.ami == null || self.ami == var.ami
      error_message = "The machine runs the image ${self.ami}. Deploy once with that as the input ami, and then with the new one to replace the machine."
    }
  }
}

output "id" { value = aws_instance.this.id }
output "private_address" { value = aws_instance.this.private_ip }
output "public_address" { value = aws_instance.this.public_ip }
output "address" { value = coalesce(aws_instance.this.public_ip, aws_instance.this.private_ip) }
output "user" { value = var.ami == null ? local.image.user : "" }
