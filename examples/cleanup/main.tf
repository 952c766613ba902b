terraform {
  required_providers {
    nubes = { source = "terraform.local/nubes/nubes" }
  }
}

variable "disposable" {
  description = "Whether a destroy deletes the data too."
  type        = bool
  default     = false
}

provider "nubes" {
  delete_on_destroy = var.disposable
}

resource "nubes_s3" "storage" {
  resource_name = "shop-storage"
  display_name  = "shop"
}

resource "nubes_postgres" "db" {
  resource_name        = "shop-db"
  access_configuration = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }
  backup_configuration = { s3_uid = nubes_s3.storage.id }
}

variable "cache" {
  type    = bool
  default = true
}

resource "nubes_redis" "cache" {
  count                = var.cache ? 1 : 0
  resource_name        = "shop-cache"
  access_configuration = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }
}
