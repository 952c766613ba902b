package provider_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tftest"
)

func TestAnImportIsNeverFollowedByAReplacementForItsSpelling(t *testing.T) {
	c, w := start(t)
	c.addBackups()
	zone := c.add("zones_v2", "zone", sandbox.Params{"zoneName": "example.com"})
	c.add("dnsrecord", "www", sandbox.Params{"zoneUid": zone, "recordType": "A", "recordName": "www", "recordInput": "192.0.2.1"})
	db := c.add("postgres", "db", sandbox.Params{
		"accessConfiguration": map[string]any{"masterIpSpace": "no-needed", "slaveIpSpace": "no-needed"},
		"backupConfiguration": map[string]any{"s3Uid": c.only("s3", "backups").UID},
	})
	c.must(c.Run(db, "create_user", sandbox.Params{"username": "app", "role": "app_user"}))
	config := func(address string) {
		w.Config(block("dnsrecord", "WWW", `zone_uid = "zone"`, `record_type = "A"`, `record_name = "www"`, set("record_input", address)) +
			postgres("db", "mtls_configuration = { refresh_cert = true }") +
			child("postgres_user", "app", set("postgres_id", db), `username = "App"`, `role = "app_user"`))
	}
	config("192.0.2.1")
	w.Write("imports.tf", importBlock("nubes_dnsrecord.WWW", "www")+importBlock("nubes_postgres.db", "db")+importBlock("nubes_postgres_user.app", "db/App"))
	w.Apply()
	w.Remove("imports.tf")

	// While the token is unknown, the plan cannot ask the cloud what a name stands for.
	config("192.0.2.2")
	w.Write("provider.tf", fmt.Sprintf("resource \"terraform_data\" \"token\" { input = %q }\nprovider \"nubes\" { api_token = terraform_data.token.output }", tftest.Token))
	w.Apply()
	c.wantRan("dnsrecord", "www", "create", "modify")
	c.wantRan("postgres", "db", "create", "create_user")
}

func TestAReplacementThatWouldKeepTheOldObjectIsAPlanError(t *testing.T) {
	c, w := start(t)
	vdc := c.put("vc_vdc", "vdc", sandbox.Params{"organizationUid": c.add("vc_org", "org", nil)})
	mariadb := c.put("mariadb", "mariadb", nil)
	config := func(pool, password string) {
		edge := func(name, flag string) string {
			return block("vc_nsxt", name, set("vdc_uid", vdc), "routed_net_configuration = { "+set("ip_addr_pool", pool)+" }", flag)
		}
		w.Config(edge("used", "") + edge("kept", "keep_on_destroy = true") + block("vapp", "vapp", set("vdc_uid", vdc), "nsxt_uid = nubes_vc_nsxt.used.id") +
			child("mariadb_user", "app", set("mariadb_id", mariadb), `username = "app"`, set("password", password), adopt))
	}
	config("10.0.1.0/24", "first-password")
	w.Apply()
	c.must(c.Run(mariadb, "suspend", nil))
	config("10.0.2.0/24", "second-password")
	failures := w.PlanFails()
	failures.WantError(t, `"used"`, c.only("vapp", "vapp").UID, "needs it")
	failures.WantError(t, `"kept"`, "would leave it in the cloud")
	failures.WantError(t, `user "app"`, "is suspended")
}

func TestASecretThatIsIgnoredOrBehindAnUnknownObjectPlansAsItApplies(t *testing.T) {
	c, w := start(t)
	config := func(round string) {
		w.Config(dummy("ignored", "duration_ms = "+round, `map_example = { secret = "secret-`+round+`" }`, "lifecycle { ignore_changes = [map_example.secret] }") +
			"resource \"terraform_data\" \"late\" {\n  input = { subparam1 = \"a\" }\n  triggers_replace = " + round + "\n}\n" +
			dummy("late", "map_example = terraform_data.late.output", set("map_example_secret_wo", "secret-"+round), "map_example_secret_wo_version = "+round))
	}
	config("1")
	w.Apply()
	config("2")
	w.Apply()
	wantEqual(t, "the ignored secret", c.only("dummy", "ignored").Param("mapExample.secret"), "secret-1")
	late := c.only("dummy", "late")
	wantEqual(t, "the late object", late.Param("mapExample.subparam1")+" "+late.Param("mapExample.secret"), "a secret-2")
}

func TestASecondResourceNeverTakesAnInstanceUnasked(t *testing.T) {
	_, w := start(t)
	w.Config(redis("cache"))
	w.Succeeds(w.Run("apply", "-auto-approve"))
	second := func(lines ...string) {
		w.Config(redis("cache") + strings.Replace(redis("cache", lines...), `"cache" {`, `"copy" {`, 1))
	}
	second()
	w.ApplyFails("-target=nubes_redis.copy").WantError(t, "already exists", `"cache"`)
	second(adopt)
	w.Succeeds(w.Run("apply", "-auto-approve"))
	w.WantEmptyPlan().WantWarning(t, "Object is managed twice", "state rm")
}
