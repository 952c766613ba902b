variable "generation" {
  description = "Raise it to rotate the application's password."
  type        = number
  default     = 1
}

resource "nubes_postgres_user" "app" {
  postgres_id = nubes_postgres.db.id
  username    = "app${var.generation}"
  role        = "app_user"

  lifecycle {
    create_before_destroy = true
  }
}

resource "nubes_http" "app" {
  resource_name = "shop-app"
  domain        = "shop"
  registry_path = "images.example.com/shop/app:1.0"

  json_env = {
    DATABASE_URL = "${nubes_postgres_user.app.uri}/${nubes_postgres_database.shop.db_name}"
  }
}
