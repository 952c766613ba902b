# What the reference says beyond the schema and the catalog. `make docs-check` applies every example on the sandbox.

# The Registry's menu. A service that no category names goes into the last.
categories:
  - title: Databases
    services: [clickhouse, mariadb, mongodb, pgadmin, postgres, redis]
  - title: Messaging
    services: [akhq, kafka, rabbitmq]
  - title: Storage
    services: [s3, s3bucket]
  - title: Application hosting
    services: [flask, http, lucee, nodejs]
  - title: Ready-made applications
    services: [gitea, harbor, k8s_openbao, llm_ai, nextcloud, superset, valo_tenant]
  - title: Kubernetes
    services: [k8s_sthutrval_cluster, k8s_velero, vc_mgmt_sthutrval_cluster]
  - title: Virtual data centers
    services: [vapp, vc_nsxt, vc_org, vc_vdc, vc_vdc_group, vc_vm_v3, vcexternalip]
  - title: DNS
    services: [dnsrecord, zones_v2]
  - title: Other services

# For the types that belong to no service, and for actions that take values.
# after: the resource on whose example it builds.
examples:
  resources/service_operation:
    after: postgres
    hcl: |
      resource "nubes_service_operation" "example" {
        instance_uid = nubes_postgres.example.id
        operation    = "restart"
        run_id       = "1" # change it to restart again
      }
  data-sources/instances:
    after: postgres
    hcl: |
      data "nubes_instances" "example" {
        service = "postgres"
        status  = "running"
      }

      output "running_databases" {
        value = data.nubes_instances.example.instances[*].resource_name
      }
  data-sources/realms:
    hcl: |
      data "nubes_realms" "example" {
        service = "postgres"
      }

      output "realms" {
        value = data.nubes_realms.example.realms
      }
  ephemeral-resources/secrets:
    after: postgres_user
    hcl: |
      ephemeral "nubes_secrets" "example" {
        instance_uid = nubes_postgres.example.id
        wait_for     = [nubes_postgres_user.example.id]
      }

      # Fit for a provider block or a write-only argument.
      locals {
        app_password = ephemeral.nubes_secrets.example.passwords["app"]
      }
  actions/k8s_openbao_recovery_secrets:
    after: k8s_openbao_secrets
    hcl: |
      action "nubes_k8s_openbao_recovery_secrets" "example" {
        config {
          k8s_openbao_id = "my-k8s-openbao"
          kv_name        = "apps"
          secret_path    = "shop/database"
          secret_version = "1"
        }
      }
  actions/mongodb_rollback:
    after: mongodb_backup
    hcl: |
      action "nubes_mongodb_rollback" "example" {
        config {
          mongodb_id  = "my-mongodb"
          backup_name = nubes_mongodb_backup.example.backup_name
        }
      }
  actions/nextcloud_recovery:
    after: nextcloud_backup
    hcl: |
      # The instance must run: after the backup, set suspended = false and apply.
      action "nubes_nextcloud_recovery" "example" {
        config {
          nextcloud_id = "my-nextcloud"

          access_configuration = {
            domain = "restored-files"
          }
          startup_configuration = {
            recovery_point = nubes_nextcloud_backup.example.backup_name
            velero_uid     = "my-k8s-velero"
          }
        }
      }
  actions/postgres_recovery:
    after: postgres_backup
    hcl: |
      action "nubes_postgres_recovery" "example" {
        config {
          postgres_id = "my-postgres"

          startup_configuration = {
            recovery_point = nubes_postgres_backup.example.backup_name
          }
        }
      }
