package instancecmd_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"terraform.local/nubes/internal/sandbox"
)

func TestListAndItsFilters(t *testing.T) {
	o := newOperator(t, sandbox.ActiveStatuses, sandbox.IgnoredFilters)
	o.want(o.nubes("instance list --json", 0).stdout, "[]\n")
	db, store := o.shop()
	o.want(o.nubes("instance list", 0).stdout, "NAME   SERVICE   STATUS   ID\ndb     postgres  running  "+db+"\nstore  s3        running  "+store+"\n")
	for name, status := range map[string]sandbox.Status{"asleep": sandbox.Suspended, "old": sandbox.Deleted, "empty": sandbox.NotCreated} {
		o.want(o.SetStatus(o.cache(name), status), nil)
	}
	for flags, want := range map[string][]string{
		"--service nubes_postgres": {"db"}, "--service redis --status Suspended": {"asleep"}, "--status deleted": {"old"},
		"--status not-created": {"empty"}, "--service s3 --status running": {"store"},
	} {
		o.want(o.listed(flags), want)
	}
	o.nubes("instance list --service postgress", 2, "postgres")
	o.nubes("instance list --status runnin", 0, `No instance has the status "runnin"`)
}

func TestSkipStateLeavesOutOnlyWhatIsManaged(t *testing.T) {
	o := newOperator(t)
	resource := func(mode, typeName, name string) string {
		return fmt.Sprintf(`{"module": "module.a", "mode": %q, "type": %q, "instances": [{"attributes": {"id": %q}}]}`, mode, typeName, strings.ToUpper(o.cache(name)))
	}
	state := "{\n\"version\": 4,\n\"resources\": [" + strings.Join([]string{
		resource("managed", "nubes_redis", "managed"), resource("data", "nubes_redis", "read"), resource("managed", "nubes_vc_nsxt_snat", "set"),
		resource("managed", "nubes_of_an_overlay", "overlaid"), resource("managed", "random_uuid", "unrelated"),
	}, ",\n") + "]}\n"
	windows := strings.ReplaceAll(state, "\n", "\r\n")
	for _, content := range []string{state, "\ufeff" + windows, must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows))} {
		o.want(os.WriteFile("state", []byte(content), 0o600), nil)
		o.want(o.listed("--skip-state state"), []string{"read", "set", "unrelated"})
	}
	for _, content := range []string{"", state[:90], state + state, `{"version": 3, "backend": {}}`, `{"encrypted_data": "x"}`, `{"format_version": "1.0", "values": {}}`} {
		o.want(os.WriteFile("state", []byte(content), 0o600), nil)
		o.want(o.nubes("instance list --skip-state state", 1, "state pull").stdout, "")
	}
	o.nubes("instance list --skip-state .", 1, "no TOSCA deployment")
}

func TestSkipStateOfADeployment(t *testing.T) {
	o := newOperator(t)
	o.shop()
	o.want(os.WriteFile("t.yaml", []byte(`tosca_definitions_version: tosca_simple_yaml_1_3
imports: [nubes-profile.yaml]
topology_template:
  node_templates:
    files: { type: nubes.nodes.s3, properties: { display_name: files } }
    guest: { type: nubes.nodes.postgres_user, properties: { postgres_id: db, username: guest, role: app_user } }
`), 0o600), nil)
	o.nubes("tosca deploy t.yaml --yes", 0)
	o.want(o.listed("--skip-state .nubes-tosca"), []string{"db", "store"})
}

func TestShowHasEndpointsAndNoSecret(t *testing.T) {
	o := newOperator(t)
	db, _ := o.shop()
	password := strings.TrimSpace(o.nubes("instance secret db users/app/password", 0).stdout)
	o.want(o.now(db).Vault["users"], `{"app":{"password":"`+password+`"}}`)
	o.want(o.SetOut(db, map[string]any{"note": "sign in with " + password}), nil)
	last := o.now(db).Operations[2].UID
	o.hides(o.nubes("instance show DB", 0, o.now(db).Out["internalMaster"].(string), "database  orders", "create_database, succeeded ("+last+")"), password)
	printed := o.nubes("instance show --json "+strings.ToUpper(db), 0, `"port": 5432`, `"cluster_configuration.cpu": "500"`, "sign in with (sensitive)")
	o.hides(printed, password)

	must(o.Put("http", "site", sandbox.Params{"jsonEnv": map[string]any{"GREETING": "planted-text"}}))
	o.hides(o.nubes("instance show site", 0, "GREETING"), "planted-text")
}

func TestSecretPrintsOneBareValue(t *testing.T) {
	o := newOperator(t)
	o.shop()
	password := o.now(o.cache("cache")).Vault["adminPass"]
	printed := o.nubes("instance secret cache adminPass", 0)
	o.want([]string{printed.stdout, printed.stderr}, []string{password + "\n", ""})
	o.want(o.nubes("instance secret cache adminPass --json", 0).stdout, `"`+password+`"`+"\n")
	o.want(o.nubes("instance secret cache", 0).stdout, password+"\n")
	must(o.Put("gitea", "git", nil))
	o.nubes("instance secret git", 2, "name one of the fields")
	o.nubes("instance secret cache adminpas", 1, "adminPass")
	o.hides(o.nubes("instance secret cache adminPass/x", 1, "one text"), password)
	o.nubes("instance secret db", 0, `{"app":`)
	o.nubes("instance secret db users/ap", 1, "there are: app")
	must(o.Put("vapp", "group", nil))
	o.nubes("instance secret group", 1, "has no secrets")
}

func TestNamesThatStandForNoOneInstance(t *testing.T) {
	o := newOperator(t)
	first := o.cache("twin")
	o.nubesWith([]string{"instance", "delete", "", "--yes"}, 2, "empty")
	second := must(o.Put("dummy", "Twin", nil))
	o.want(o.SetStatus(second, sandbox.Suspended), nil)
	o.nubes("instance delete twin --yes", 1, "redis", first, "dummy", second)
	o.nubes("instance delete "+first+" absent --yes", 1, `"absent"`, "nubes instance list")
	o.want(o.Requests("POST"), 0)
}

func TestOperationShowRedactsItsLogs(t *testing.T) {
	o := newOperator(t)
	uid := must(o.Put("mariadb", "ui", nil))
	o.want(o.Force(uid, "create_database", sandbox.Params{"dbName": "shop"}), nil)
	o.NextJob("create_user", sandbox.Fails)
	failure := o.nubes(`instance run ui create_user --set username=app --set db_name=[{"dbname":"shop"}] --set password=planted-password --yes`, 1, "password: (sensitive)")
	job := o.now(uid).Operations[2].UID
	o.hides(failure, "planted-password")
	o.nubes("instance show ui", 0, "create_user, failed ("+job+")")
	if !strings.Contains(failure.stderr, "nubes operation show "+job) {
		t.Errorf("the error does not name the command:\n%s", failure.stderr)
	}

	cache := o.now(o.cache("cache"))
	password := cache.Vault["adminPass"]
	encoded := base64.StdEncoding.EncodeToString([]byte(password))
	vaultFails := false
	o.edit = func(request *http.Request, answer *httptest.ResponseRecorder) {
		log := must(json.Marshal("step done \x1b[2J " + password + " " + encoded + " planted-password\nDB_PASSWORD=an-older-one"))
		answer.Body = bytes.NewBuffer(bytes.ReplaceAll(answer.Body.Bytes(), []byte(`"stageMsg":`), []byte(`"stageMsg":`+string(log)+`,"was":`)))
		if vaultFails && strings.Contains(request.URL.Path, "/vault/") {
			answer.Code = http.StatusForbidden
		}
	}
	for _, flags := range []string{"", " --json"} {
		o.hides(o.nubes("operation show "+cache.Operations[0].UID+flags, 0, "create", "succeeded", "step done"), password, encoded, "an-older-one", "\x1b")
	}
	o.hides(o.nubes("operation show "+job, 0, "failed", "was given password"), "planted-password")
	o.hides(o.nubes("operation show --unsafe-logs "+job, 0, "step done"), "an-older-one")
	vaultFails = true
	o.hides(o.nubes("operation show "+cache.Operations[0].UID, 0, "logs are left out"), "step done")
	o.nubes("operation show cache", 2, "not the UUID")
	o.nubes("operation show "+uid, 1, "No such operation")
}

func TestOperationWatch(t *testing.T) {
	o := newOperator(t)
	uid := o.cache("cache")
	o.NextJob("reconcile", sandbox.Stalls)
	o.want(o.Start(uid, "reconcile", nil), nil)
	job := o.now(uid).Operations[1].UID
	o.nubes("operation watch "+job+" --timeout 200ms", 1, "200ms", "--timeout DURATION")
	time.AfterFunc(100*time.Millisecond, o.Release)
	o.nubes("operation watch "+job, 0, "Status:     succeeded", "Stage 1")

	o.NextJob("reconcile", sandbox.Fails)
	o.want(o.Start(uid, "reconcile", nil), nil)
	o.nubes("operation watch "+o.now(uid).Operations[2].UID, 1, "Error:  ", "the reconcile failed")
}

func TestCompletion(t *testing.T) {
	o := newOperator(t)
	db, _ := o.shop()
	twin := o.cache("store")
	for line, want := range map[string]string{
		"instance show ": "db\tpostgres, running\n", "instance delete db ": twin + "\tstore: redis", "instance run db ": "\ncreate_user\n", "instance secret db ": "users\n",
		"instance run db create_user --set ": "username=\n", "instance list --service ": "\npostgres\n", "operation watch ": o.now(db).Operations[2].UID + "\tcreate_database of db",
	} {
		o.nubesWith(strings.Split("__complete "+line, " "), 0, want)
	}
	t.Setenv("NUBES_API_TOKEN", "")
	o.want(o.nubesWith([]string{"__complete", "instance", "show", ""}, 0).stdout, ":4\n")
}
