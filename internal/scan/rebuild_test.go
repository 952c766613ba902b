//go:build peers && linux

package scan_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"terraform.local/nubes/internal/scan"
	"terraform.local/nubes/internal/tftest"
)

func (v server) fill(t *testing.T, script string) server {
	t.Helper()
	path := filepath.Join(tftest.Root(t), "internal", "scan", "testdata", script)
	w := v.workspace(t, tftest.CLI{})
	interpreter := map[string][]string{".sh": {"bash", "-euo", "pipefail"}, ".py": {"python", "-B"}}[filepath.Ext(script)]
	if result := w.StartProgram("env", append(interpreter, path)...).Wait(); result.ExitCode != 0 {
		t.Fatalf("%s failed:\n%s", script, result.Stderr)
	}
	return v
}

// scanForEachCLI scans a server, and demands that each CLI plans only imports.
func (v server) scanForEachCLI(t *testing.T) outcome {
	t.Helper()
	o := v.site(t, tftest.AnyCLI(t)).scan(0, "--write-secrets")
	for _, cli := range tftest.CLIs(t) {
		s := v.site(t, cli)
		for name, content := range o.files {
			s.Write(name, content)
		}
		s.wantImportsOnly(o)
		s.Succeeds(s.Run("fmt", "-check", "-diff"))
	}
	return o
}

// rebuild applies a scan's code to an empty server, with an override file, and returns a scan of that server.
func (v server) rebuild(t *testing.T, o outcome, override string) outcome {
	t.Helper()
	s := v.site(t, tftest.AnyCLI(t))
	for name, content := range o.files {
		s.Write(name, content)
	}
	s.Remove("imports.tf")
	s.Write("override.tf", override)
	s.Apply()
	return v.site(t, tftest.AnyCLI(t)).scan(0, "--write-secrets")
}

// code leaves out what holds the IDs that a server gives.
func (o outcome) code() map[string]string {
	code := maps.Clone(o.files)
	delete(code, "imports.tf")
	delete(code, scan.ReportFile)
	return code
}

func (o outcome) wantAddresses(prefix, want string) {
	o.t.Helper()
	var addresses []string
	for address := range strings.FieldsSeq(want) {
		addresses = append(addresses, prefix+address)
	}
	wantEqual(o.t, slices.Sorted(slices.Values(addresses)), o.addresses())
}

// A user's recipe is checked against the provider, and so is each built-in one when it is given as a user's.
func (v server) wantRecipeFits(t *testing.T, someType string) {
	t.Helper()
	v.site(t, tftest.AnyCLI(t)).scan(0, "--types", someType, "--recipe", filepath.Join(tftest.Root(t), "internal/scan/recipe/builtin", v.provider+".yaml"))
}

func TestPeersPostgreSQL(t *testing.T) {
	t.Parallel()
	bin := installPostgreSQL(t)
	v := startPostgreSQL(t, bin).fill(t, "postgresql_shop.sh")
	v.wantRecipeFits(t, "postgresql_role")
	o := v.scanForEachCLI(t)
	o.wantAddresses("postgresql_", `role.staff role.shop_owner role.shop_app role.anna_berg database.shop database.reports_host_elsewhere
		schema.shop_sales schema.audit schema.reports_host_elsewhere_sales extension.postgres_fdw extension.pg_trgm extension.pgcrypto
		function.tax_rate function.total function.total_2 publication.everything replication_slot.feed physical_replication_slot.standby_1`)
	wantText(t, o.resource("postgresql_extension.pg_trgm"), "database = postgresql_database.shop.name schema = postgresql_schema.shop_sales.name")
	wantText(t, o.resource("postgresql_role.shop_app"), "# NOTE: the provider does not read its password", "roles = [postgresql_role.staff.name]")
	wantText(t, o.Stdout, `postgresql_grant "shop.schema audit to staff": the provider cannot import this type`, "postgresql_server", "postgresql_user_mapping",
		"postgresql_default_privileges", "no type for procedures", "Nothing looked for postgresql_grant_role")
	wantEqual(t, o.code(), startPostgreSQL(t, bin).rebuild(t, o, "").code())

	t.Run("settings reach psql", func(t *testing.T) {
		s := v.site(t, tftest.AnyCLI(t))
		args := []string{"--types", "postgresql_database"}
		for key, name := range map[string]string{"host": "PGHOST", "port": "PGPORT", "password": "PGPASSWORD", "sslmode": "PGSSLMODE"} {
			args = append(args, "--config", key+"="+v.env[name])
			s.Setenv(name, "")
		}
		wantEqual(t, 2, len(s.scan(0, args...).Imported))
	})
	t.Run("without psql nothing passes for empty", func(t *testing.T) {
		s := v.site(t, tftest.AnyCLI(t))
		s.Setenv("PATH", t.TempDir())
		wantText(t, s.scan(1).Stderr, "no list worked", "psql is not on PATH")
	})
}

func TestPeersVault(t *testing.T) {
	t.Parallel()
	v := startVault(t).fill(t, "vault_shop.py")
	v.wantRecipeFits(t, "vault_policy")
	const tokens = "vault list auth/token/accessors"
	before := v.sh(t, tokens)
	t.Run("a token that may only read is enough, and none is left", func(t *testing.T) {
		s := v.site(t, tftest.AnyCLI(t))
		s.Setenv("VAULT_TOKEN", v.sh(t, `echo 'path "*" { capabilities = ["read", "list", "sudo"] }' | vault policy write reader - >&2
			vault token create -field=token -policy=reader`))
		before = v.sh(t, tokens)
		o := s.scan(0, "--types", "vault_kv_secret_v2,vault_kv_secret")
		wantEqual(t, []string{"apps/data/shop/db/main", "teams/legacy/old/ftp"}, slices.Sorted(maps.Values(o.ids())))
		wantNoText(t, o.files["providers.tf"], "skip_child_token")
		wantEqual(t, before, v.sh(t, tokens))
	})
	t.Run("what is not there or not clean is reported", func(t *testing.T) {
		s := v.site(t, tftest.AnyCLI(t))
		o := s.scan(1, "--ids", s.input("ids", "vault_policy nobody\nvault_generic_endpoint auth/people/users/bob"))
		wantText(t, describe(o.Unresolved), "vault_policy : could not be read: the provider finds no such object", "the plan would update it: write_data")
		wantEqual(t, []string{"auth/people/users/bob"}, slices.Sorted(maps.Values(o.ids())))
	})

	o := v.scanForEachCLI(t)
	wantText(t, o.resource("vault_jwt_auth_backend_role.ci"), "backend = vault_auth_backend.jwt.path", `role_type = "jwt"`)
	wantText(t, o.resource("vault_database_secret_backend_role.reader"), "db_name = vault_database_secret_backend_connection.shop.name")
	wantText(t, o.resource("vault_database_secret_backend_connection.shop"), "# NOTE: Vault does not reveal its credentials")
	wantText(t, o.resource("vault_approle_auth_backend_role.ci"), "role_id = nonsensitive(var.")
	wantText(t, o.resource("vault_ldap_auth_backend.ldap"), `default_lease_ttl = "2h"`)
	wantText(t, o.resource("vault_identity_oidc_scope.team"), "the team")
	wantText(t, o.resource("vault_audit.file"), "depends_on = [", "vault_kv_secret_backend_v2.apps,")
	wantText(t, o.Stdout, `vault_identity_oidc_client "portal": the provider cannot import this type`, "a login made it", "vault_mount (4): it comes with Vault")
	wantEqual(t, o.code(), startVault(t).rebuild(t, o, "").code())
}

func TestPeersKubernetes(t *testing.T) {
	t.Parallel()
	v := startKubernetes(t).fill(t, "kubernetes_shop.sh")
	v.wantRecipeFits(t, "kubernetes_namespace_v1")
	o := v.scanForEachCLI(t)
	o.wantAddresses("kubernetes_", `cluster_role_binding_v1.ops_read cluster_role_v1.reader config_map_v1.notes config_map_v1.shop_settings
		config_map_v1.staging_settings cron_job_v1.report csi_driver_v1.disk_example_com daemon_set_v1.logs deployment_v1.web
		horizontal_pod_autoscaler_v2.web ingress_class_v1.edge ingress_v1.web job_v1.migrate limit_range_v1.modest namespace_v1.shop
		namespace_v1.staging network_policy_v1.closed persistent_volume_claim_v1.uploads persistent_volume_v1.archive pod_disruption_budget_v1.web
		priority_class_v1.urgent resource_quota_v1.limits role_binding_v1.web_reads role_v1.reader runtime_class_v1.boxed secret_v1.db
		service_account_v1.shop_web service_account_v1.staging_web service_v1.db service_v1.web stateful_set_v1.db storage_class_v1.fast
		validating_webhook_configuration_v1.guard`)
	wantText(t, o.resource("kubernetes_daemon_set_v1.logs"),
		"security_context { read_only_root_filesystem = true }", "security_context { allow_privilege_escalation = false }")
	wantText(t, o.resource("kubernetes_storage_class_v1.fast"), "allow_volume_expansion = false")
	wantText(t, o.resource("kubernetes_role_binding_v1.web_reads"), "kubernetes_role_v1.reader.", "kubernetes_service_account_v1.staging_web.")
	wantText(t, o.files[scan.SecretsFile], canary+"-1", canary+"-2", canary+"-3", canary+"-4", canary+"-5")

	t.Run("custom resources come on request", func(t *testing.T) {
		s := v.site(t, tftest.AnyCLI(t))
		o := s.scan(1, "--types", "kubernetes_manifest")
		wantText(t, o.resource("kubernetes_manifest.backup_nightly"), "spec = { days = 7 }")
		// The provider plans an update for each, which sends what is there already.
		wantEqual(t, map[string]string{
			"kubernetes_manifest.backup_nightly": "update", "kubernetes_manifest.custom_resource_definition_backups_example_com": "update",
		}, s.Plan().Changes)
	})

	// With no node, no rollout ever ends.
	const noWaiting = `
		resource "kubernetes_deployment_v1" "web" { wait_for_rollout = false }
		resource "kubernetes_stateful_set_v1" "db" { wait_for_rollout = false }
		resource "kubernetes_daemon_set_v1" "logs" { wait_for_rollout = false }
		resource "kubernetes_job_v1" "migrate" { wait_for_completion = false }`
	wantEqual(t, o.code(), startKubernetes(t).rebuild(t, o, noWaiting+"\n").code())
}
