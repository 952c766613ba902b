# state.json is what the first release wrote for this file, and cloud.jsonl the sandbox that it ran on. None of the three may change.

resource "nubes_flask" "app" {
  resource_name = "app"
  json_env      = jsonencode({ MODE = "copied" })
}

resource "nubes_pgadmin" "ui" {
  resource_name = "ui"
  login         = "admin@example.com"
  password_wo   = "without-a-version"
}

resource "nubes_s3" "backups" {
  resource_name = "backups"
  display_name  = "backups"
}

resource "nubes_mariadb" "db" {
  resource_name        = "db"
  access_configuration = { master_ip_space = "no-needed" }
  backup_configuration = { s3_uid = nubes_s3.backups.id }
}

resource "nubes_mariadb_user" "app" {
  mariadb_id          = nubes_mariadb.db.id
  username            = "app"
  password_wo         = "copied-into-the-vault"
  password_wo_version = 1
}
