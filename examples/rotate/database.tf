resource "nubes_s3" "storage" {
  resource_name = "shop-storage"
  display_name  = "shop"
}

resource "nubes_postgres" "db" {
  resource_name        = "shop-db"
  access_configuration = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }
  backup_configuration = { s3_uid = nubes_s3.storage.id }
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
