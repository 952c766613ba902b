variable "environment" {
  type = string
}

variable "production" {
  description = "Whether the database is replicated, and its data outlives a destroy."
  type        = bool
}

resource "nubes_s3" "storage" {
  resource_name     = "shop-${var.environment}-storage"
  display_name      = "shop_${var.environment}"
  delete_on_destroy = !var.production
}

resource "nubes_postgres" "db" {
  resource_name     = "shop-${var.environment}-db"
  delete_on_destroy = !var.production

  cluster_configuration = var.production ? { replicas = 3, memory = 4096 } : { replicas = 1, memory = 512 }
  access_configuration  = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }
  backup_configuration  = { s3_uid = nubes_s3.storage.id }
}

resource "nubes_postgres_user" "app" {
  postgres_id = nubes_postgres.db.id
  username    = "app"
  role        = "app_user"
}

resource "nubes_http" "app" {
  resource_name     = "shop-${var.environment}-app"
  domain            = "shop-${var.environment}"
  registry_path     = "images.example.com/shop/app:1.0"
  delete_on_destroy = !var.production

  json_env = {
    DATABASE_URL = nubes_postgres_user.app.uri
  }
}

output "url" {
  value = nubes_http.app.url
}
