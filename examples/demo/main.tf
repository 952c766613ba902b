# A web application with a bucket and a PostgreSQL database. run.sh takes it through its whole life on the sandbox.
#
# Destroying it loses no data: what can be suspended is suspended, and the rest stays in the cloud.
# adopt_existing_on_create lets the next apply take it all back.

terraform {
  required_providers {
    nubes = { source = "terraform.local/nubes/nubes" }
  }
}

variable "database_memory" {
  description = "Memory of the database server, in MB."
  type        = number
  default     = 512
}

resource "nubes_s3" "storage" {
  resource_name            = "shop-storage"
  display_name             = "shop"
  adopt_existing_on_create = true
}

resource "nubes_s3bucket" "uploads" {
  resource_name            = "shop-uploads"
  s3_user_uid              = nubes_s3.storage.id
  bucket_name              = "shop-uploads"
  adopt_existing_on_create = true
}

resource "nubes_postgres" "database" {
  resource_name            = "shop-database"
  adopt_existing_on_create = true

  cluster_configuration = {
    memory = var.database_memory
    disk   = 10
  }
  access_configuration = {
    master_ip_space = "no-needed"
    slave_ip_space  = "no-needed"
  }
  backup_configuration = {
    s3_uid = nubes_s3.storage.id
  }
}

resource "nubes_postgres_user" "app" {
  postgres_id = nubes_postgres.database.id
  username    = "app"
  role        = "app_user"
}

resource "nubes_flask" "app" {
  resource_name            = "shop-app"
  adopt_existing_on_create = true

  access_configuration = {
    domain = "shop"
  }
  app_configuration = {
    git_path = "https://git.example.com/shop/app.git"
  }
  json_env = {
    DATABASE_URL = nubes_postgres_user.app.uri
    S3_ENDPOINT  = nubes_s3.storage.url
    S3_BUCKET    = nubes_s3bucket.uploads.bucket_name
  }
}

output "app_url" {
  value = nubes_flask.app.url
}

output "database_host" {
  value = nubes_postgres.database.host
}

output "database_id" {
  value = nubes_postgres.database.id
}
