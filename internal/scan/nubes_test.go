package scan_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/spec"
	"terraform.local/nubes/internal/tftest"
)

var uuid = regexp.MustCompile(`"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\\?"`)

func TestAccountWithEveryServicePlansClean(t *testing.T) {
	t.Parallel()
	a := newAccount(t, sandbox.Options{})
	a.fill()
	writes, clis := a.Requests("POST"), tftest.CLIs(t)
	s := a.site(t, clis[0])
	o := s.scan(0, "--write-secrets")
	wantEqual(t, 6, o.Provider.Protocol)
	wantEqual(t, "", describe(o.Skipped))

	for _, service := range a.catalog.Services {
		names := []string{service.Name}
		for _, subresource := range service.Subresources {
			names = append(names, service.Name+"_"+subresource.Name)
		}
		for _, name := range names {
			code := o.files[catalog.TypePrefix+name+".tf"]
			if literal := uuid.FindString(code); code == "" || literal != "" {
				t.Errorf("%s is missing, or not linked:\n%s", name, code)
			}
		}
	}
	o.wantBody("nubes_postgres_database.postgres_main_shop",
		`db_name = "shop" db_owner = nubes_postgres_user.postgres_main_app.username postgres_id = nubes_postgres.postgres_main.id`)
	wantText(t, o.resource("nubes_postgres.postgres_main"), "s3_uid = nubes_s3.s3_main.id", "ssl_required = false")
	wantText(t, o.files["nubes_kafka_user.tf"], "name_topic = nubes_kafka_topic.kafka_main_orders.name_topic")
	o.wantBody("nubes_zones_v2_record.mail", `record_name = "mail" zones_v2_id = nubes_zones_v2.zones_v2_main.id record_type = "TXT"
		record_input = [{ record = "v=spf1 $${x} -all" }]`)
	wantNoText(t, strings.Join(slices.Collect(maps.Values(o.files)), ""), "jsonencode")
	// Other services have a database of that name.
	wantText(t, o.files["nubes_mongodb_user.tf"], `db_name = "shop"`)
	wantNoText(t, o.files["nubes_zones_v2.tf"], "records")
	wantEqual(t, map[string][]string{
		"nubes_k8s_openbao_secrets.k8s_openbao_main_apps_shop_db": {"secret_data"}, "nubes_pgadmin.pgadmin_main": {"password"},
	}, o.ignored())

	s.wantImportsOnly(o)
	s.Apply()
	for _, cli := range clis[1:] {
		other := a.site(t, cli)
		for name, content := range o.files {
			other.Write(name, content)
		}
		other.wantImportsOnly(o)
	}
	wantEqual(t, writes, a.Requests("POST"))
}

func TestUntidyAccountIsImportedOrReported(t *testing.T) {
	t.Parallel()
	unknown, err := spec.Parse("novelty.yaml", []byte(
		"{name: novelty, service_id: 9001, operations: [{name: create, id: 9001, kind: instance, action: create, params: []}]}"))
	check(t, err)
	a := newAccount(t, sandbox.Options{
		Services: []*spec.Service{unknown}, Quirks: []sandbox.Quirk{sandbox.DuplicateNames, sandbox.SmallPages, sandbox.OmittedSecrets},
	})
	storage := a.create("s3", "Хранилище", attrs{"displayName": "acme"})
	want := []string{storage}
	for _, owner := range []string{"alice", "bob"} {
		uid := a.create("postgres", "db", attrs{"backupConfiguration": attrs{"s3Uid": storage}})
		a.run(uid, "create_user", attrs{"username": owner, "role": "ddl_user"})
		a.run(uid, "create_database", attrs{"dbName": "shop", "dbOwner": owner})
		want = append(want, uid, uid+"/"+owner, uid+"/shop")
	}
	asleep, failed, busy := want[1], a.create("redis", "broken", nil), a.create("redis", "busy", nil)
	a.run(asleep, "suspend", nil)
	check(t, a.SetStatus(failed, sandbox.Failed))
	check(t, a.SetStatus(busy, sandbox.InProgress))
	// A value that the spec no longer allows.
	oversized := a.create("rabbitmq", "old", nil)
	check(t, a.Force(oversized, "modify", attrs{"clusterConfiguration": attrs{"replicas": 11}}))
	want = append(want, failed, busy, oversized, a.create("pgadmin", "admin", attrs{"login": "a@example.test", "password": canary}))

	a.placeholder("redis", "never-made")
	check(t, a.SetAuxiliary(a.create("redis", "helper", nil)))
	check(t, a.SetStatus(a.create("redis", "removed", nil), sandbox.Deleted))
	_, err = a.Create("novelty", "newcomer", nil)
	check(t, err)

	s := a.site(t, tftest.AnyCLI(t))
	o := s.scanClean("--write-secrets")
	wantEqual(t, slices.Sorted(slices.Values(want)), slices.Sorted(maps.Values(o.ids())))
	skipped := strings.Split(strings.TrimSpace(describe(o.Skipped)), "\n")
	if len(skipped) != 3 {
		t.Fatalf("want three instances skipped by %s", o.Result)
	}
	wantText(t, skipped[0], "newcomer", "which the catalog lacks")
	wantText(t, skipped[1], "helper", "is auxiliary")
	wantText(t, skipped[2], "never-made", "placeholder")
	for address, id := range o.ids() {
		wantEqual(t, id == asleep, strings.Contains(oneLine(o.resource(address)), "suspended = true"))
	}
	wantEqual(t, []string{"cluster_configuration.replicas"}, arguments(o.entry("nubes_rabbitmq.old").Removed))
	wantText(t, o.resource("nubes_pgadmin.admin"), "password = var.pgadmin_admin_password")
	wantText(t, o.files["nubes_postgres.tf"], "s3_uid = nubes_s3.khranilishche.id")
	wantEqual(t, o.files, s.scan(0, "--write-secrets", "--force").files)
}

func TestMissingProviderNamesTheInstallCommand(t *testing.T) {
	t.Parallel()
	s := site{tftest.NewEmpty(t, tftest.AnyCLI(t), ""), t, "nubes"}
	wantText(t, s.scan(1).Stderr, "install the provider terraform.local/nubes/nubes", `Run "nubes install"`)
}
