resource "nubes_s3_sub_user" "reports" {
  s3_id           = nubes_s3.storage.id
  sub_user_name   = "reports"
  sub_user_access = "read"
}

output "reports_keys" {
  value     = nubes_s3_sub_user.reports.secrets
  sensitive = true
}
