variable "database_cpu" {
  default = 500
}

resource "nubes_postgres" "db" {
  resource_name         = "shop-db"
  cluster_configuration = { cpu = var.database_cpu }
  access_configuration  = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }
  backup_configuration  = { s3_uid = nubes_s3.storage.id }
}

resource "nubes_postgres_user" "owner" {
  postgres_id = nubes_postgres.db.id
  username    = "owner"
  role        = "ddl_user"
}

resource "nubes_postgres_database" "shop" {
  postgres_id = nubes_postgres.db.id
  db_name     = "shop"
  db_owner    = nubes_postgres_user.owner.username
}

resource "nubes_postgres_user" "app" {
  postgres_id = nubes_postgres.db.id
  username    = "app"
  role        = "app_user"
}
