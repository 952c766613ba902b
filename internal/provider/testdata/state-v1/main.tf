# state.json is what the first release wrote for this file, and cloud.jsonl the sandbox that it ran on. None of the three may change.

resource "nubes_s3" "backups" {
  resource_name = "backups"
  display_name  = "backups"
}

resource "nubes_postgres" "db" {
  resource_name        = "db"
  access_configuration = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }
  backup_configuration = { s3_uid = nubes_s3.backups.resource_name }

  timeouts {
    create = "20m"
  }
}

resource "nubes_postgres_user" "app" {
  postgres_id = nubes_postgres.db.id
  username    = "app"
  role        = "app_user"
}

resource "nubes_service_operation" "restart" {
  instance_uid = nubes_postgres.db.id
  operation    = "restart"
  run_id       = "1"
}

resource "nubes_zones_v2" "zone" {
  resource_name = "zone"
  zone_name     = "example.com"
  records       = jsonencode([{ recordName = "ns", recordType = "A", recordInput = "192.0.2.9" }])
}

resource "nubes_zones_v2_record" "www" {
  zones_v2_id  = nubes_zones_v2.zone.id
  record_name  = "www"
  record_input = jsonencode([{ record = "192.0.2.1" }])
}
