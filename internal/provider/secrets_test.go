package provider_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tftest"
)

func wantNone(t testing.TB, where, text string, secrets ...string) {
	t.Helper()
	for _, secret := range secrets {
		if at := strings.Index(text, secret); at >= 0 {
			t.Errorf("%s shows a secret: %s", where, text[max(0, at-200):at+len(secret)])
		}
	}
}

func TestSecretsReachNoPlanLogOrDiagnostic(t *testing.T) {
	t.Parallel()
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
		c := newCloud(t, sandbox.Options{Quirks: []sandbox.Quirk{sandbox.OldOutputs}})
		c.addBackups()
		store := c.put("k8s_openbao", "store", nil)
		c.must(c.Run(store, "create_kv", sandbox.Params{"kvName": "apps"}))
		g := newGate(c)
		w := tftest.New(t, cli, g.endpoint)
		config := func(sleep string) {
			w.Config(postgres("db") + child("postgres_user", "app", "postgres_id = nubes_postgres.db.id", `username = "app"`, `role = "app_user"`) +
				block("pgadmin", "ui", `login = "a@example.com"`, `password = "planted-top"`) +
				dummy("it", "duration_ms = "+sleep, `bodymessage = "planted-unflagged"`, `map_example = { secret = "planted-nested" }`) +
				block("clickhouse", "files", noAccess, backups, `clickhouse_files_configuration = jsonencode([{ path = "a.xml", xmlConfig = "<a>planted-item</a>" }])`) +
				block("flask", "app", `json_env_wo = { DB_PASSWORD = nubes_postgres_user.app.password, URL = nubes_postgres_user.app.uri }`) +
				block("nodejs", "stored", `json_env = { MODE = "live" }`) +
				child("k8s_openbao_secrets", "it", set("k8s_openbao_id", store), `kv_name = "apps"`, `secret_data = jsonencode({ key = "planted-data" })`))
		}
		config("0")
		w.Init()
		w.Setenv("TF_LOG", "TRACE")
		w.Setenv("TF_LOG_PATH", w.Path("trace.log"))
		applied := w.Succeeds(w.Run("apply", "-auto-approve", "-no-color"))
		db := c.only("postgres", "db")
		secrets := []string{"planted-", tftest.Token, w.Resource("nubes_postgres_user.app").Text("password"), db.Out["adminPass"].(string)}
		t.Run("plans mask them, nested ones too", func(t *testing.T) { wantNone(t, "the apply", applied.Stdout+applied.Stderr, secrets...) })
		t.Run("the plain outputs redact them", func(t *testing.T) {
			for address, resource := range w.State() {
				for _, output := range []string{"state_params", "state_params_flat", "state_out", "state_out_flat"} {
					wantNone(t, address+"."+output, resource.Text(output), secrets...)
				}
			}
			wantEqual(t, "a redacted output", w.Resource("nubes_postgres.db").Text("state_out.adminPass"), "(sensitive)")
		})
		g.answer.Store(new(func(rw http.ResponseWriter, r *http.Request) bool {
			if strings.HasSuffix(r.URL.Path, "/run") {
				http.Error(rw, `{"DETAIL":"echo planted-nested planted-unflagged `+tftest.Token+`"}`, http.StatusBadRequest)
			}
			return strings.HasSuffix(r.URL.Path, "/run")
		}))
		config("1")
		failures := w.ApplyFails()
		failures.WantError(t, "echo (sensitive) (sensitive) (sensitive)")
		failures.WantWarning(t, "log holds free text", "json_env_wo")
		log := w.Read("trace.log")
		wantNone(t, "the log", log, secrets...)
		wantEqual(t, "whether the log has the stages", strings.Contains(log, `create of "db" (`+db.UID+"): stage 1"), true)
	})
}

func TestSecretsCanStayOutOfState(t *testing.T) {
	t.Parallel()
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
		c := newCloud(t, sandbox.Options{})
		source, mariadb := c.put("redis", "source", nil), c.put("mariadb", "mariadb", nil)
		w := tftest.New(t, cli, c.endpoint)
		config := func(version, nested, sleep string) {
			w.Config(`ephemeral "nubes_secrets" "source" { ` + set("instance_uid", source) + " }\n" +
				redis("cache") +
				block("pgadmin", "ui", `login = "a@example.com"`, `password_wo = ephemeral.nubes_secrets.source.secrets["adminPass"]`, "password_wo_version = 1") +
				dummy("it", "duration_ms = "+sleep, set("map_example_secret_wo", nested), "map_example_secret_wo_version = "+version, `bodymessage_wo = "planted-body"`) +
				child("mariadb_user", "generated", set("mariadb_id", mariadb), `username = "generated"`) +
				child("mariadb_user", "given", set("mariadb_id", mariadb), `username = "given"`, set("password_wo", nested), "password_wo_version = "+version))
		}
		config("1", "planted-first", "0")
		w.Apply()
		adminPass := c.only("redis", "source").Vault["adminPass"]
		wantEqual(t, "the password from the ephemeral resource", c.only("pgadmin", "ui").Param("password"), adminPass)
		wantEqual(t, "the nested secret", c.only("dummy", "it").Param("mapExample.secret"), "planted-first")

		w.Apply()
		wantNone(t, "the state, which has the vaults", w.Read("terraform.tfstate"), "planted-")

		// Turning the setting off takes out what state holds already.
		w.Write("provider.tf", `provider "nubes" { store_secrets = false }`)
		config("2", "planted-second", "0")
		wantChanges(t, w.Plan(), map[string]string{"nubes_dummy.it": "update", "nubes_mariadb_user.given": "replace"})
		w.Apply()
		config("2", "planted-second", "1")
		w.Apply()
		wantEqual(t, "the nested secret after another change", c.only("dummy", "it").Param("mapExample.secret"), "planted-second")
		wantEqual(t, "whether the user has the new password", strings.Contains(c.only("mariadb", "mariadb").Vault["users"], "planted-second"), true)

		state, err := os.ReadFile(w.Path("terraform.tfstate"))
		c.must(err)
		wantNone(t, "the state", string(state), "planted-", adminPass, c.only("redis", "cache").Vault["adminPass"])
		wantEqual(t, "vault_secrets", w.Resource("nubes_redis.cache").Get("vault_secrets"), nil)
		wantEqual(t, "a generated password", w.Resource("nubes_mariadb_user.generated").Get("password"), nil)
	})
}
