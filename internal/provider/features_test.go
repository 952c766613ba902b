package provider_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tftest"
)

func TestAMissingTokenIsAnErrorBeforeAnyRequest(t *testing.T) {
	c, w := start(t)
	w.Config(redis("it"))
	w.Setenv("NUBES_API_TOKEN", "")
	w.PlanFails().WantError(t, "No API token", "NUBES_API_TOKEN")
	wantEqual(t, "the count of requests", c.Requests(""), 0)

	w.Write("token", "\ufeff"+tftest.Token+"\r\n")
	w.Config(redis("it") + "provider \"nubes\" {\n  api_token_file = \"token\"\n  insecure = true\n}\n")
	c.SetToken(tftest.Token)
	w.Apply().WantWarning(t, "not verified", "ca_file")
}

func TestTheUsualLanguageFeaturesWork(t *testing.T) {
	t.Parallel()
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
		first, second := newCloud(t, sandbox.Options{}), newCloud(t, sandbox.Options{})
		// Any request to the endpoint in the environment fails the test, so the unknown one cannot fall back on it.
		w := tftest.New(t, cli, "")
		providers := fmt.Sprintf(`
provider "nubes" { api_endpoint = %q }
resource "terraform_data" "endpoint" { input = %q }
provider "nubes" {
  alias        = "late"
  api_endpoint = terraform_data.endpoint.output
}
`, first.endpoint, second.endpoint)
		each := func(label, size string) string {
			return child("redis", label, `for_each = toset(["a", "b"])`, "resource_name = each.key", noAccesses, sized(size),
				"lifecycle { ignore_changes = [cluster_configuration.memory] }")
		}
		w.Config(providers + each("old", "cpu = 600, memory = 1024") + redis("a", "provider = nubes.late"))
		w.Apply()
		first.wantRan("redis", "a", "create")
		second.wantRan("redis", "a", "create")

		first.resize("redis", "a", "memory", 4096)
		first.put("redis", "c", sandbox.Params{"accessConfiguration": map[string]any{"masterIpSpace": "no-needed", "slaveIpSpace": "no-needed"}})
		w.Config(providers + each("new", "cpu = 700, memory = 2048") + redis("a", "provider = nubes.late") + redis("c") + importBlock("nubes_redis.c", "c") +
			"moved {\n  from = nubes_redis.old\n  to = nubes_redis.new\n}\n")
		w.Write("size_override.tf", `resource "nubes_redis" "a" { `+sized("cpu = 800")+" }")
		w.Apply()
		a := first.only("redis", "a")
		wantEqual(t, "CPU, and the memory that is ignored", a.Param(cpu)+" "+a.Param("clusterConfiguration.memory"), "700 4096")
		first.wantRan("redis", "b", "create", "modify")
		first.wantRan("redis", "c", "create")
		wantEqual(t, "the CPU from the override file", second.only("redis", "a").Param(cpu), "800")
	})
}

func TestDataSourcesReadEveryServiceByNameOrID(t *testing.T) {
	c, w := start(t, sandbox.SmallPages, sandbox.IgnoredFilters)
	var config strings.Builder
	uids := map[string]string{}
	for service := range estate {
		uids[service] = c.put(service, service, nil)
		fmt.Fprintf(&config, "data \"nubes_%s\" \"it\" { %s }\n", service, []string{set("id", uids[service]), set("resource_name", strings.ToUpper(service))}[len(service)%2])
	}
	c.must(c.SetStatus(c.put("redis", "redis-stopped", nil), sandbox.Suspended))
	c.must(c.SetStatus(c.put("redis", "redis-deleted", nil), sandbox.Deleted))
	w.Config(config.String() + `
data "nubes_instances" "all" {}
data "nubes_instances" "caches" { service = "redis" }
data "nubes_instances" "stopped" {
  name_regex = "^redis-"
  status     = "suspended"
}
data "nubes_realms" "it" { service = "postgres" }
`)
	w.Apply()
	for service, uid := range uids {
		source := w.Resource("data.nubes_" + service + ".it")
		wantEqual(t, "the data source of "+service, source.Text("id")+" "+source.Text("status"), uid+" running")
	}
	cache := w.Resource("data.nubes_redis.it")
	wantEqual(t, "a parameter and a secret", cache.Text("cluster_configuration.cpu")+cache.Text("vault_secrets.adminPass"), "500"+c.only("redis", "redis").Vault["adminPass"])
	for name, want := range map[string]int{"all": 37, "caches": 2, "stopped": 1} {
		wantEqual(t, "the count of "+name, len(w.Resource("data.nubes_instances."+name).Get("ids").([]any)), want)
	}
	wantEqual(t, "the stopped one", w.Resource("data.nubes_instances.stopped").Text("instances.0.resource_name"), "redis-stopped")
	wantEqual(t, "the first realm", w.Resource("data.nubes_realms.it").Text("realms.0"), "k8s-4-ext-nubes-ru")

	w.Config(`data "nubes_redis" "it" { resource_name = "nobody" }` + "\n" + `data "nubes_instances" "it" { service = "nothing" }`)
	failures := w.PlanFails()
	failures.WantError(t, `No redis instance is called "nobody"`)
	failures.WantError(t, `No service is called "nothing"`)
}

func TestOperationsAsResourcesRunOnEachChangeOfTheirArguments(t *testing.T) {
	c, w := start(t)
	db, mongo := c.put("postgres", "db", nil), c.put("mongodb", "mongo", nil)
	c.must(c.Run(mongo, "create_backup", sandbox.Params{"backupName": "nightly"}))
	config := func(run, timeout, params string) {
		w.Config(child("service_operation", "restart", set("instance_uid", db), `operation = "restart"`, set("run_id", run)) +
			child("service_operation", "user", set("instance_uid", db), `operation = "create_user"`, `run_id = "1"`, "params = { "+params+" }") +
			child("mongodb_rollback", "it", set("mongodb_id", mongo), `run_id = "1"`, `backup_name = "nightly"`, set("operation_timeout", timeout)))
	}
	config("1", "1m", `username = "app", rol = "app_user"`)
	w.PlanFails().WantError(t, "takes no rol", "username, role")
	config("1", "1m", `username = "app", role = "app_user"`)
	w.Apply()
	config("2", "2m", `username = "app", role = "app_user"`)
	w.Apply()
	wantEqual(t, "the id", w.Resource("nubes_service_operation.restart").Text("id"), db+":restart:2")
	w.Destroy()
	ran := c.only("postgres", "db").Ran()
	slices.Sort(ran)
	wantEqual(t, "what ran", strings.Join(ran, " "), "create create_user restart restart")
	c.wantRan("mongodb", "mongo", "create", "create_backup", "rollback")
}

func TestOperationsAsResourcesTakeNothingAlong(t *testing.T) {
	c, w := start(t)
	zone := c.put("zones_v2", "zone", sandbox.Params{"zoneName": "example.com"})
	for kind, value := range map[string]string{"A": "192.0.2.1", "TXT": "hello"} {
		c.must(c.Run(zone, "create_record", sandbox.Params{"recordName": "www", "recordType": kind, "recordInput": []any{map[string]any{"record": value}}}))
	}
	run := func(operation, instance, params string) {
		w.Config(child("service_operation", operation, set("instance_uid", instance), set("operation", operation), `run_id = "1"`, "params = { "+params+" }"))
	}
	run("delete_record", zone, `record_name = "www"`)
	w.PlanFails().WantError(t, "needs record_type", "www/A", "www/TXT")
	run("delete_record", zone, `record_name = "www", record_type = "A"`)
	w.Apply()
	wantEqual(t, "the records", c.records("zone"), "www TXT hello")

	s3 := c.put("s3", "store", nil)
	c.put("s3bucket", "files", sandbox.Params{"s3UserUid": s3})
	run("delete", s3, "")
	w.ApplyFails().WantError(t, `"files"`, "still needs")
	c.wantRan("s3", "store", "create")

	db := c.put("postgres", "db", nil)
	run("delete", db, "")
	w.Apply()
	deleted, _ := c.Instance(db)
	wantEqual(t, "deleteS3Bucket", deleted.Operations[1].Sent["deleteS3Bucket"], "false")
}

func TestActionsRunOperationsWithTypedParameters(t *testing.T) {
	t.Parallel()
	c := newCloud(t, sandbox.Options{})
	c.addBackups()
	w := tftest.New(t, tftest.Terraform(t), c.endpoint)
	config := postgres("db", sized("memory = 2048"), `lifecycle {
    action_trigger {
      events  = [after_create]
      actions = [action.nubes_postgres_restart.it]
    }
  }`) + `
action "nubes_postgres_restart" "it" {
  config { postgres_id = "db" }
}
action "nubes_postgres_recovery" "it" {
  config {
    postgres_id           = nubes_postgres.db.id
    startup_configuration = { recovery_point = "base-1" }
    cluster_configuration = { cpu = 900 }
  }
}
`
	w.Config(config)
	w.Apply()
	if err := c.Run(c.only("postgres", "db").UID, "create_backup", nil); err != nil {
		t.Fatal(err)
	}
	w.Config(strings.Replace(config, "base-1", c.only("postgres", "db").Subresources["backup"][0]["backupName"].(string), 1))
	w.Succeeds(w.Run("apply", "-auto-approve", "-invoke=action.nubes_postgres_recovery.it"))
	c.wantRan("postgres", "db", "create", "restart", "create_backup", "recovery")
	wantEqual(t, "the size sent", c.only("postgres", "db").Operations[3].Sent["clusterConfiguration"], `{"cpu":900,"disk":10,"memory":"2048","replicas":1}`)
}

func TestQueryFindsAnAccountAndItsIdentitiesImport(t *testing.T) {
	t.Parallel()
	c := newCloud(t, sandbox.Options{})
	s3 := c.addBackups()
	db := c.add("postgres", "db", sandbox.Params{
		"accessConfiguration": map[string]any{"masterIpSpace": "no-needed", "slaveIpSpace": "no-needed"}, "backupConfiguration": map[string]any{"s3Uid": s3},
	})
	c.must(c.Run(db, "create_user", sandbox.Params{"username": "app", "role": "app_user"}))
	placeholder, auxiliary := c.put("postgres", "placeholder", nil), c.put("s3", "auxiliary", nil)
	c.must(c.SetStatus(placeholder, sandbox.NotCreated))
	c.must(c.SetAuxiliary(auxiliary))
	w := tftest.New(t, tftest.Terraform(t), c.endpoint)
	w.Config(`provider "nubes" {}`)
	var lists strings.Builder
	for _, kind := range []string{"s3", "postgres", "postgres_user", "redis"} {
		fmt.Fprintf(&lists, "list \"nubes_%s\" \"all\" {\n  provider = nubes\n  include_resource = true\n}\n", kind)
	}
	w.Write("account.tfquery.hcl", lists.String())
	result := w.Succeeds(w.Run("query", "-json", "-generate-config-out=found.tf"))
	result.Diagnostics().WantWarning(t, placeholder, "placeholder")
	result.Diagnostics().WantWarning(t, auxiliary, "auxiliary")
	var found []string
	for line := range strings.Lines(result.Stdout) {
		var message struct {
			Found *struct{ Identity struct{ ID string } } `json:"list_resource_found"`
		}
		if json.Unmarshal([]byte(line), &message) == nil && message.Found != nil {
			found = append(found, message.Found.Identity.ID)
		}
	}
	wantEqual(t, "what was found", fmt.Sprint(slices.Sorted(slices.Values(found))), fmt.Sprint(slices.Sorted(slices.Values([]string{s3, db, db + "/app"}))))

	wantChanges(t, w.Plan(), map[string]string{"nubes_s3.all_0": "import", "nubes_postgres.all_0": "import", "nubes_postgres_user.all_0": "import"})
}
