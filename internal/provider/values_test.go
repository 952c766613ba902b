package provider_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tftest"
)

func TestListsAndMapsAreWrittenPlainOrAsJSON(t *testing.T) {
	t.Parallel()
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
		c := newCloud(t, sandbox.Options{})
		w := tftest.New(t, cli, c.endpoint)
		config := func(round, list, env, records string) {
			w.Config(`resource "terraform_data" "late" {` + "\n  input = \"4\"\n  triggers_replace = " + round + "\n}\n" +
				block("redis", "cache", `access_configuration = { master_ip_space = "no-needed", slave_ip_space = "no-needed", master_access_list = `+list+" }") +
				block("http", "app", `registry_path = "images.example.com/app:1"`, "json_env = "+env,
					// A module's optional inputs are nulls with a type.
					"ingress_annotations = var.none", "json_env_wo = var.none") + "variable \"none\" {\n  type = map(string)\n  default = null\n}\n" +
				block("zones_v2", "zone", `zone_name = "example.com"`, "records = "+records))
		}
		const list, env = `["10.0.0.0/8"]`, `{ Log_Level = "debug", WORKERS = terraform_data.late.output }`
		const records = `[{ record_name = "www", record_type = "A", record_input = "192.0.2.1", record_ttl = 60 }]`
		config("1", "jsonencode("+list+")", "jsonencode("+env+")", `jsonencode([{ recordName = "www", recordType = "A", recordInput = "192.0.2.1", recordTTL = 60 }])`)
		w.Apply()
		config("1", "toset("+list+")", env, records)
		w.WantEmptyPlan()

		// A part is unknown at plan and comes out the same, while state still has the JSON.
		config("2", list, env, records)
		w.Apply()
		c.wantRan("http", "app", "create")

		config("2", `["10.0.0.0/8", "192.0.2.0/24"]`, `{ Log_Level = "info", PORT = 80 }`, strings.Replace(records, "60", "90", 1))
		w.Apply().WantWarning(t, `Hidden values change (http "app")`, "json_env", "adds PORT; changes Log_Level; removes WORKERS")
		wantEqual(t, "the list", c.only("redis", "cache").Param("accessConfiguration.masterAccessList"), `["10.0.0.0/8","192.0.2.0/24"]`)
		wantEqual(t, "the variables", c.only("http", "app").Param("jsonEnv"), `{"Log_Level":"info","PORT":80}`)

		zone := c.only("zones_v2", "zone").UID
		c.must(c.SetParams(zone, sandbox.Params{"records": []any{map[string]any{"recordName": "www", "recordType": "A", "recordInput": "192.0.2.7", "recordTTL": 90}}}))
		w.Succeeds(w.Run("apply", "-refresh-only", "-auto-approve"))
		wantEqual(t, "drift, as the file spells it", w.Resource("nubes_zones_v2.zone").Text("records.0.record_input"), "192.0.2.7")
		w.Apply()
		wantEqual(t, "the records", c.records("zone"), "www A 192.0.2.1")
	})
}

func TestAMisspeltKeyIsAnErrorThatNamesIt(t *testing.T) {
	t.Parallel()
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
		c := newCloud(t, sandbox.Options{})
		w := tftest.New(t, cli, c.endpoint)
		w.Config(redis("it", sized("memroy = 8192")) + block("zones_v2", "zone", `zone_name = "example.com"`, `records = [{ record_nam = "www" }]`))
		failures := w.PlanFails()
		failures.WantError(t, "main.tf:3", `"memroy"`, `"memory"`)
		failures.WantError(t, "record_nam")

		// A saved plan does not depend on later edits.
		w.Config(redis("it", sized("memory = 8192")))
		plan := w.Plan()
		w.Config(redis("it", sized("memroy = 8192")))
		w.Succeeds(w.Run("apply", plan.File))
		w.Config(redis("it", sized("memory = 8192")))
		w.WantEmptyPlan()
	})
}

func TestEndpointsAndCredentialsWireAnApplicationThatAResizeLeavesAlone(t *testing.T) {
	c, w := start(t)
	s3 := c.addBackups()
	config := func(size string) {
		w.Config(postgres("db", sized(size)) +
			child("postgres_user", "app", "postgres_id = nubes_postgres.db.id", `username = "app"`, `role = "app_user"`) +
			child("s3_sub_user", "app", set("s3_id", s3), `sub_user_name = "app"`, `sub_user_access = "read"`) +
			block("http", "app", `registry_path = "images.example.com/app:1"`,
				"json_env = merge(nubes_s3_sub_user.app.secrets, { HOST = nubes_postgres.db.host, PORT = nubes_postgres.db.port, URI = nubes_postgres_user.app.uri })"))
	}
	wantWired := func() {
		t.Helper()
		app, password := c.only("http", "app"), w.Resource("nubes_postgres_user.app").Text("password")
		uri, err := url.Parse(app.Param("jsonEnv.URI"))
		c.must(err)
		inURI, _ := uri.User.Password()
		wantEqual(t, "the URI", fmt.Sprint(uri.Host, " ", uri.User.Username(), " ", inURI), fmt.Sprint(app.Param("jsonEnv.HOST"), ":5432 app ", password))
		wantEqual(t, "whether the vault has the password", strings.Contains(c.only("postgres", "db").Vault["users"], password), true)
		keys := w.Resource("nubes_s3_sub_user.app").Get("secrets").(map[string]any)
		wantEqual(t, "the count of keys", len(keys), 2)
		for name, key := range keys {
			wantEqual(t, "whether "+name+" is current", app.Param("jsonEnv."+name) == key && strings.Contains(c.only("s3", "backups").Vault["users"], key.(string)), true)
		}
	}
	config("cpu = 500")
	w.Apply()
	wantWired()

	config("cpu = 1000")
	wantChanges(t, w.Plan(), map[string]string{"nubes_postgres.db": "update"})
	w.Apply("-replace=nubes_postgres_user.app", "-replace=nubes_s3_sub_user.app")
	wantWired()

	w.Write("data.tf", "data \"nubes_postgres_user\" \"it\" {\n  postgres_id = \"db\"\n  username = \"app\"\n}\n"+`data "nubes_postgres" "it" { resource_name = "db" }`)
	w.Apply()
	for source, names := range map[string][]string{"postgres_user": {"id", "role", "uri"}, "postgres": {"host", "port"}} {
		for _, name := range names {
			managed := map[string]string{"postgres_user": "nubes_postgres_user.app", "postgres": "nubes_postgres.db"}[source]
			wantEqual(t, source+"."+name, w.Resource("data.nubes_"+source+".it").Text(name), w.Resource(managed).Text(name))
		}
	}
	w.Write("data.tf", "data \"nubes_postgres_user\" \"it\" {\n  postgres_id = \"db\"\n  username = \"nobody\"\n}\n")
	w.PlanFails().WantError(t, `has no user "nobody"`)
}

func TestTheEphemeralResourceGivesANewUsersPasswordInOneApply(t *testing.T) {
	t.Parallel()
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
		c := newCloud(t, sandbox.Options{})
		c.addBackups()
		w := tftest.New(t, cli, c.endpoint)
		w.Config(`provider "nubes" { store_secrets = false }` + "\n" + postgres("db"))
		// The first comes with its server, and the second is added to it.
		for _, name := range []string{"first", "second"} {
			w.Write(name+".tf", child("postgres_user", name, "postgres_id = nubes_postgres.db.id", set("username", name), `role = "app_user"`)+
				fmt.Sprintf("ephemeral \"nubes_secrets\" %q {\n  instance_uid = nubes_postgres.db.id\n  wait_for = [nubes_postgres_user.%s.id]\n}\n", name, name)+
				block("http", name, `registry_path = "images.example.com/app:1"`, "json_env_wo_version = 1",
					fmt.Sprintf("json_env_wo = { PASSWORD = ephemeral.nubes_secrets.%s.passwords[%q] }", name, name)))
			w.Apply()
			password := c.only("http", name).Param("jsonEnv.PASSWORD")
			wantEqual(t, "whether the application has the password", len(password) > 8 && strings.Contains(c.only("postgres", "db").Vault["users"], password), true)
			wantNone(t, "the state", w.Read("terraform.tfstate"), password)
		}
	})
}
