terraform {
  required_providers {
    nubes = { source = "terraform.local/nubes/nubes" }
  }
}

resource "nubes_s3" "storage" {
  resource_name = "shop-storage"
  display_name  = "shop"
}

resource "nubes_postgres" "db" {
  resource_name        = "shop-db"
  access_configuration = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }

  backup_configuration = {
    s3_uid   = nubes_s3.storage.id
    schedule = "30 2 * * *"
    retain   = 14
  }
}
