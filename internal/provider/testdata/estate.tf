# One instance of every service, each named after it, and the two settings that the Kubernetes cluster needs.
# With var.changed, every instance that has a modify gets one other value.

variable "changed" {
  default = false
}

locals {
  c         = var.changed
  no_access = { master_ip_space = "no-needed" }
  no_pair   = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }
  backups   = { s3_uid = nubes_s3.it.id }
  app       = { git_path = "https://git.example.com/app.git" }
  workers   = jsonencode([{ groupName = "workers", sizingPolicy = "4cpu-8gb" }])
}

resource "nubes_s3" "it" {
  resource_name        = "s3"
  display_name         = "estate"
  max_buckets_per_user = local.c ? 40 : 30
}

resource "nubes_s3bucket" "it" {
  resource_name = "s3bucket"
  s3_user_uid   = nubes_s3.it.resource_name
  bucket_name   = "estate"
}

resource "nubes_dummy" "it" {
  resource_name  = "dummy"
  resource_realm = "dummy"
  arr            = "test,val1"
  json_example   = jsonencode({ level = local.c ? "INFO" : "info" })
  map_fixed      = { param2 = "2" }
}

resource "nubes_template" "it" {
  resource_name         = "template"
  access_configuration  = local.no_pair
  cluster_configuration = { cpu = local.c ? 300 : 200 }
}

resource "nubes_postgres" "it" {
  resource_name          = "postgres"
  access_configuration   = local.no_pair
  backup_configuration   = { s3_uid = nubes_s3.it.resource_name, retain = 3 }
  postgres_configuration = { ssl_required = false, version = "16" }
  cluster_configuration  = { cpu = local.c ? 2000 : 1000, disk = 20 }
}

resource "nubes_mariadb" "it" {
  resource_name         = "mariadb"
  access_configuration  = { master_ip_space = "no-needed", master_access_list = jsonencode(["192.0.2.0/24"]) }
  backup_configuration  = local.backups
  cluster_configuration = { cpu = local.c ? 2000 : 1000 }
}

resource "nubes_clickhouse" "it" {
  resource_name         = "clickhouse"
  access_configuration  = local.no_access
  backup_configuration  = local.backups
  cluster_configuration = { cpu = local.c ? 3000 : 2000 }
}

resource "nubes_mongodb" "it" {
  resource_name         = "mongodb"
  access_configuration  = local.no_access
  backup_configuration  = local.backups
  mongo_configuration   = { tls = true }
  cluster_configuration = { cpu = local.c ? 3000 : 2000 }
}

resource "nubes_redis" "it" {
  resource_name         = "redis"
  access_configuration  = local.no_pair
  cluster_configuration = { cpu = local.c ? 2000 : 1000 }
}

resource "nubes_rabbitmq" "it" {
  resource_name         = "rabbitmq"
  access_configuration  = local.no_access
  cluster_configuration = { cpu = local.c ? 3000 : 2000 }
}

resource "nubes_kafka" "it" {
  resource_name         = "kafka"
  cluster_configuration = { replicas = 3, cpu = local.c ? 4000 : 3000 }
}

resource "nubes_akhq" "it" {
  resource_name = "akhq"
  domain        = "akhq"
  kafka_uid     = local.c ? "spare" : nubes_kafka.it.id
}

resource "nubes_flask" "it" {
  resource_name     = "flask"
  app_configuration = local.app
  json_env          = jsonencode({ MODE = local.c ? "b" : "a" })
}

resource "nubes_lucee" "it" {
  resource_name         = "lucee"
  app_configuration     = local.app
  cluster_configuration = { cpu = local.c ? "400" : "300" }
}

resource "nubes_nodejs" "it" {
  resource_name     = "nodejs"
  app_configuration = merge(local.app, { version = local.c ? "22" : "20" })
}

resource "nubes_http" "it" {
  resource_name = "http"
  registry_path = "images.example.com/app:1"
  resource_cpu  = local.c ? 300 : 200
}

resource "nubes_pgadmin" "it" {
  resource_name = "pgadmin"
  login         = "admin@example.com"
  password      = "estate-password"
  resource_disk = 3
  resource_cpu  = local.c ? 700 : 600
}

resource "nubes_harbor" "it" {
  resource_name = "harbor"
  s3_uid        = nubes_s3.it.id
  resource_cpu  = local.c ? 3000 : 2000
}

resource "nubes_superset" "it" {
  resource_name = "superset"
}

resource "nubes_gitea" "it" {
  resource_name = "gitea"
  psql_uid      = nubes_postgres.it.id
  resource_cpu  = local.c ? 700 : 600
}

resource "nubes_nextcloud" "it" {
  resource_name         = "nextcloud"
  startup_configuration = { psql_uid = nubes_postgres.it.id, redis_uid = nubes_redis.it.id }
  app_configuration     = { log_level = local.c ? "ERROR" : "WARN" }
}

resource "nubes_k8s_velero" "it" {
  resource_name         = "k8s_velero"
  backup_configuration  = { s3_bucket_uid = nubes_s3bucket.it.id }
  cluster_configuration = { cpu = local.c ? 3000 : 2000 }
}

resource "nubes_k8s_openbao" "it" {
  resource_name = "k8s_openbao"
  resource_cpu  = 750
  resource_disk = local.c ? 30 : 20
}

resource "nubes_valo_tenant" "it" {
  resource_name = "valo_tenant"
  domain        = "estate"
  valo_options  = { ff_logging = false, user_count = local.c ? 30 : 20 }
}

resource "nubes_llm_ai" "it" {
  resource_name = "llm_ai"
}

resource "nubes_zones_v2" "it" {
  resource_name = "zones_v2"
  zone_name     = "example.com"
  records       = jsonencode([{ recordName = "ns", recordType = "A", recordInput = local.c ? "192.0.2.2" : "192.0.2.1", recordTTL = 600 }])
}

resource "nubes_dnsrecord" "it" {
  resource_name = "dnsrecord"
  zone_uid      = nubes_zones_v2.it.id
  record_name   = "www"
  record_type   = "A"
  record_input  = local.c ? "192.0.2.2" : "192.0.2.1"
}

resource "nubes_vc_org" "it" {
  resource_name = "vc_org"
}

resource "nubes_vc_vdc" "it" {
  resource_name    = "vc_vdc"
  organization_uid = nubes_vc_org.it.id
  provider_vdc     = "pool-2.8"
  network_provider = "nsxt"
  storage_config   = jsonencode([{ name = "SSD", size = 500 }, { name = "SATA" }])
  cpu_allocated    = local.c ? 60 : 40
}

resource "nubes_vc_vdc_group" "it" {
  resource_name = "vc_vdc_group"
  vdc_uid       = nubes_vc_vdc.it.id
}

resource "nubes_vc_nsxt" "it" {
  resource_name          = "vc_nsxt"
  vdc_uid                = nubes_vc_vdc.it.id
  need_enable_avi        = true
  virtual_services_count = local.c ? 4 : 3
}

resource "nubes_vc_org_ip_allocation" "it" {
  organization  = nubes_vc_org.it.id
  vip_configure = jsonencode([{ name = "internet-ipv4-v1", count = local.c ? "5" : "4" }])
  depends_on    = [nubes_vc_nsxt.it]
}

resource "nubes_vc_nsxt_snat" "it" {
  nsxt_uid      = nubes_vc_nsxt.it.id
  ip_space_name = "internet-ipv4-v1"
  depends_on    = [nubes_vc_org_ip_allocation.it]
}

resource "nubes_vapp" "it" {
  resource_name = "vapp"
  vdc_uid       = nubes_vc_vdc.it.id
  nsxt_uid      = nubes_vc_nsxt_snat.it.nsxt_uid
}

resource "nubes_vc_vm_v3" "it" {
  resource_name    = "vc_vm_v3"
  vapp_uid         = nubes_vapp.it.id
  image_vm         = "Debian_13-20G"
  ip_space_name    = "no-needed"
  user_public_key  = "ssh-ed25519 AAAAexample\n"
  access_port_list = jsonencode([{ port = "443", type = "tcp" }])
  access_ip_list   = jsonencode(["192.0.2.0/24"])
  vm_cpu           = local.c ? 4 : 2
  cloud_init       = <<-EOT
    #cloud-config
    packages: ["nginx"]
  EOT
}

resource "nubes_vcexternalip" "it" {
  resource_name          = "vcexternalip"
  service_uid            = nubes_vc_vm_v3.it.id
  ip_space_name          = "internet-ipv4-v1"
  from_service_namespace = "estate"
  internal_addr_access   = "10.10.102.5"
  internal_port_access   = local.c ? "443" : "80"
  snat_create            = false
}

resource "nubes_k8s_sthutrval_cluster" "it" {
  resource_name               = "k8s_sthutrval_cluster"
  startup_configuration       = { vdc_uid = nubes_vc_vdc.it.id, nsxt_uid = nubes_vc_nsxt_snat.it.nsxt_uid }
  control_plane_configuration = { sizing_policy = "4cpu-8gb", count = local.c ? 3 : 1 }
  worker_configuration        = local.workers
}

resource "nubes_vc_mgmt_sthutrval_cluster" "it" {
  resource_name               = "vc_mgmt_sthutrval_cluster"
  startup_configuration       = { provider_vdc = "pool-2.8", network_provider = "nsxt" }
  control_plane_configuration = { sizing_policy = "4cpu-8gb" }
  worker_configuration        = local.workers
}
