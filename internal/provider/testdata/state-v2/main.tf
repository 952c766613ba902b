# state.json is version 2 of the state for this file, and cloud.jsonl the sandbox that it ran on. None of the three may change.

resource "nubes_s3" "backups" {
  resource_name = "backups"
  display_name  = "backups"
}

resource "nubes_postgres" "db" {
  resource_name          = "db"
  access_configuration   = { master_ip_space = "no-needed", slave_ip_space = "no-needed", master_access_list = ["10.0.0.0/8"] }
  backup_configuration   = { s3_uid = nubes_s3.backups.resource_name }
  postgres_configuration = { ssl_required = false }
}

resource "nubes_postgres_user" "app" {
  postgres_id = nubes_postgres.db.id
  username    = "app"
  role        = "app_user"
}

resource "nubes_service_operation" "restart" {
  instance_uid = nubes_postgres_user.app.postgres_id
  operation    = "restart"
  run_id       = "1"
}

resource "nubes_http" "app" {
  resource_name = "app"
  registry_path = "images.example.com/team/app:1"
  json_env_wo   = { URI = nubes_postgres_user.app.uri }
}

resource "nubes_zones_v2" "zone" {
  resource_name = "zone"
  zone_name     = "example.com"
  records       = [{ record_name = "ns", record_type = "A", record_input = "192.0.2.9" }]
}

resource "nubes_zones_v2_record" "www" {
  zones_v2_id  = nubes_zones_v2.zone.id
  record_name  = "www"
  record_input = jsonencode([{ record = "192.0.2.1" }])
}
