package provider_test

import (
	"strings"
	"testing"

	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tftest"
)

func TestSpellingIsNoChange(t *testing.T) {
	c, w := start(t, sandbox.TextValues)
	c.must(c.SetStatus(c.addBackups(), sandbox.Deleted))
	s3 := c.addBackups()
	upper := strings.ToUpper(s3)
	config := func(byName, byUID, env string) string {
		return block("s3bucket", "by-name", set("s3_user_uid", byName), `bucket_name = "a"`, adopt) +
			block("s3bucket", "by-uid", set("s3_user_uid", byUID), `bucket_name = "b"`, adopt) +
			block("postgres", "db", noAccesses, "backup_configuration = { "+set("s3_uid", byUID)+" }", adopt) +
			block("flask", "app", set("json_env", env), adopt)
	}
	spaced := `{ "B": 1,  "A": "` + upper + `" }`
	w.Config(config("BACKUPS", upper, spaced))
	w.Apply()

	t.Run("references are sent in lower case, free text as written, and state keeps the spelling", func(t *testing.T) {
		wantEqual(t, "the UUID sent", c.only("s3bucket", "by-uid").Operations[0].Sent["s3UserUid"], s3)
		wantEqual(t, "the nested UUID sent", c.only("postgres", "db").Param("backupConfiguration.s3Uid"), s3)
		wantEqual(t, "the JSON sent", c.only("flask", "app").Operations[0].Sent["jsonEnv"], `{"A":"`+upper+`","B":1}`)
		wantEqual(t, "the UUID in state", w.Resource("nubes_postgres.db").Text("backup_configuration.s3_uid"), upper)
	})
	t.Run("a name stands for the running instance, not its deleted namesake, and stays a name", func(t *testing.T) {
		wantEqual(t, "the UUID sent", c.only("s3bucket", "by-name").Param("s3UserUid"), s3)
		wantEqual(t, "the name in state", w.Resource("nubes_s3bucket.by-name").Text("s3_user_uid"), "BACKUPS")
	})
	t.Run("JSON keeps its spaces and key order", func(t *testing.T) {
		wantEqual(t, "the JSON in state", w.Resource("nubes_flask.app").Text("json_env"), spaced)
	})
	t.Run("an unset optional parameter is null", func(t *testing.T) {
		wantEqual(t, "the health path", w.Resource("nubes_flask.app").Get("app_configuration.health_path"), nil)
	})

	w.Config(config(s3, "backups", `{"A":"`+upper+`","B":"1"}`))
	w.WantEmptyPlan()
	w.Config(config("BACKUPS", upper, spaced))
	w.Destroy()
	w.Apply()
	c.wantRan("postgres", "db", "create", "suspend", "resume")
	c.wantRan("s3bucket", "by-uid", "create")
}

func TestEditsReachTheCloudAndNothingElseDoes(t *testing.T) {
	c, w := start(t)
	c.addBackups()
	const certificate = "-----BEGIN \"X\"-----\nline\\two\n"
	config := func(size, level, flag string) string {
		return postgres("nested", sized(size), "mtls_configuration = { "+set("cert_ca", certificate)+" }") +
			block("flask", "case", `json_env = jsonencode({ LEVEL = "`+level+`" })`) + block("flask", "other") +
			redis("flag", flag)
	}
	w.Config(config("cpu = 1000, memory = 2048", "info", ""))
	w.Apply()
	nested := c.only("postgres", "nested")
	c.must(c.SetParams(nested.UID, sandbox.Params{"postgresConf": map[string]any{"max_connections": 250, "work_mem": "8MB"}}))
	c.resize("postgres", "nested", "disk", 50)

	w.Config(config("cpu = 2000", "INFO", "keep_on_destroy = true"))
	plan := w.Plan()
	wantChanges(t, plan, map[string]string{"nubes_postgres.nested": "update", "nubes_flask.case": "update", "nubes_redis.flag": "update"})
	// The plan is stale by the time it is applied.
	c.resize("postgres", "nested", "replicas", 3)
	c.resize("redis", "flag", "cpu", 900)
	w.Succeeds(w.Run("apply", plan.File))
	nested = c.only("postgres", "nested")

	t.Run("a nested edit runs modify", func(t *testing.T) { wantEqual(t, "the CPU", nested.Param(cpu), "2000") })
	t.Run("an edit of letter case alone runs modify", func(t *testing.T) {
		wantEqual(t, "the level", c.only("flask", "case").Param("jsonEnv.LEVEL"), "INFO")
	})
	t.Run("quotes and newlines in a member are escaped", func(t *testing.T) {
		wantEqual(t, "the certificate", nested.Param("mtlsConfiguration.certCA"), certificate)
	})
	t.Run("modify restates live values, not defaults, and keeps members that the catalog lacks", func(t *testing.T) {
		for path, want := range map[string]string{
			"clusterConfiguration.memory": "2048", "clusterConfiguration.disk": "50", "clusterConfiguration.replicas": "3",
			"postgresConf.max_connections": "250", "postgresConf.work_mem": "8MB",
		} {
			wantEqual(t, path, nested.Param(path), want)
		}
	})
	t.Run("a change of a flag alone runs nothing, and leaves the outputs as planned until the next refresh", func(t *testing.T) {
		c.wantRan("redis", "flag", "create", "modify")
		wantEqual(t, "the CPU among the outputs", w.Resource("nubes_redis.flag").Text("state_params_flat."+cpu), "500")
	})
	t.Run("a random default comes from the live form each time", func(t *testing.T) {
		domain := func(name string) string { return w.Resource("nubes_flask." + name).Text("access_configuration.domain") }
		if !strings.HasPrefix(domain("case"), "flask-") || domain("case") == domain("other") {
			t.Errorf("the domains are %q and %q", domain("case"), domain("other"))
		}
	})
	w.WantEmptyPlan()

	c.resize("postgres", "nested", "cpu", 700)
	c.resize("flask", "other", "cpu", 700)
	plan = w.Plan()
	t.Run("nested drift shows where a value is set, and is followed where it is omitted", func(t *testing.T) {
		wantChanges(t, plan, map[string]string{"nubes_postgres.nested": "update"})
	})
}

func TestWhatCannotChangeIsAPlanErrorAndNeverAReplacement(t *testing.T) {
	c, w := start(t)
	c.addBackups()
	config := func(realm, name, disk, bucket, record string) string {
		return postgres("db", "startup_configuration = { "+set("resource_realm", realm)+" }") +
			strings.Replace(redis("named"), `= "named"`, "= "+name, 1) +
			block("mongodb", "grows", noAccess, backups, "mongo_configuration = { tls = false }", sized("disk = "+disk)) +
			"resource \"terraform_data\" \"late\" {\n  input = \"" + bucket + "\"\n}\n" +
			block("s3bucket", "late", `s3_user_uid = "backups"`, "bucket_name = terraform_data.late.output") +
			block("zones_v2", "zone", `zone_name = "example.com"`) +
			block("dnsrecord", "www", "zone_uid = nubes_zones_v2.zone.id", `record_type = "A"`, set("record_name", record), `record_input = "192.0.2.1"`)
	}
	const realm = "k8s-4-ext-nubes-ru"
	w.Config(config(realm, `"named"`, "20", "first", "www"))
	w.Apply()
	writes := c.Requests("POST")

	w.Config(config("another", `"renamed"`, "10", "first", "www"))
	failures := w.PlanFails()
	failures.WantError(t, "startup_configuration.resource_realm", c.only("postgres", "db").UID, realm, "ignore_changes", "new name")
	failures.WantError(t, "resource_name", `"named"`, "ignore_changes")
	failures.WantError(t, "can only grow", "cluster_configuration.disk", "20 or more")

	w.Config(config(realm, `"named"`, "20", "second", "www"))
	w.ApplyFails().WantError(t, "cannot change bucket_name", `"first"`)
	wantEqual(t, "the count of writes", c.Requests("POST"), writes)

	// Only what holds no data is replaced.
	w.Config(config(realm, `"named"`, "20", "first", "web"))
	wantEqual(t, "the plan for the record", w.Plan().Changes["nubes_dnsrecord.www"], "replace")
	if warnings := w.Apply(); warnings.Has("Name is taken") {
		t.Errorf("a replacement warns of its own name: %v", warnings)
	}
	wantEqual(t, "the record's name", c.only("dnsrecord", "www").Param("recordName"), "web")
}

func TestWithAutoscalingTheDiskIsAFloor(t *testing.T) {
	c, w := start(t)
	c.addBackups()
	config := func(size string) {
		w.Config(postgres("db", sized(size), "autoscale_configuration = { enabled = true }"))
	}
	config("disk = 10")
	w.Apply()
	c.resize("postgres", "db", "disk", 15)
	config("disk = 12, cpu = 900")
	w.Apply()
	wantEqual(t, "the disk", c.only("postgres", "db").Param("clusterConfiguration.disk"), "15")
	config("disk = 20, cpu = 900")
	w.Apply()
	wantEqual(t, "the disk", c.only("postgres", "db").Param("clusterConfiguration.disk"), "20")
}

func TestModifyNeverGuessesAnAccessListOrASecret(t *testing.T) {
	c, w := start(t, sandbox.OmittedSecrets)
	config := func(changed bool, secret, list string) {
		size, sleep := "cpu = 600", "duration_ms = 1"
		if changed {
			size, sleep = "cpu = 700", "duration_ms = 2"
		}
		w.Config(block("rabbitmq", "queue", sized(size), `access_configuration = { master_ip_space = "no-needed", `+list+" }") +
			dummy("secret", sleep, `map_example = { subparam1 = "a", `+secret+" }") + dummy("plain", sleep))
	}
	const secret, list = `secret = "planted-secret"`, `master_access_list = jsonencode(["192.0.2.1"])`
	config(false, secret, list)
	w.Apply()
	c.must(c.SetParams(c.only("rabbitmq", "queue").UID, sandbox.Params{"accessConfiguration": map[string]any{"masterIpSpace": "no-needed"}}))

	// An import has no record of them.
	config(true, "", "")
	other := tftest.New(t, w.CLI, c.endpoint)
	other.Config(w.Read("main.tf") + importBlock("nubes_rabbitmq.queue", "queue") + importBlock("nubes_dummy.secret", "secret"))
	failures := other.PlanFails()
	failures.WantError(t, "access_configuration.master_access_list", "admit everyone")
	failures.WantError(t, "map_example.secret", "would be lost")

	// The state that made them has.
	w.Apply()
	c.wantRan("dummy", "plain", "create", "modify")
	wantEqual(t, "the access list", c.only("rabbitmq", "queue").Param("accessConfiguration.masterAccessList"), `["192.0.2.1"]`)
	wantEqual(t, "the secret", c.only("dummy", "secret").Param("mapExample.secret"), "planted-secret")
}

func TestTheNetworkChainKeepsWhatItDoesNotMention(t *testing.T) {
	c, w := start(t, sandbox.StickyLists)
	org := c.add("vc_org", "org", nil)
	vdc := c.add("vc_vdc", "vdc", sandbox.Params{"organizationUid": org, "providerVdc": "pool", "networkProvider": "nsxt"})
	c.add("vc_nsxt", "first", sandbox.Params{"vdcUid": vdc, "needEnableAVI": true, "virtualServicesCount": 3})
	allocation := child("vc_org_ip_allocation", "it", `organization = "org"`, `vip_configure = jsonencode([{ name = "internet", count = "3" }])`)
	vm := func(revision string) string {
		return block("vc_nsxt", "second", `vdc_uid = "vdc"`, `ip_space_name = "internet"`, "depends_on = [nubes_vc_org_ip_allocation.it]") +
			block("vapp", "vapp", `vdc_uid = "vdc"`, "nsxt_uid = nubes_vc_nsxt.second.id") +
			block("vc_vm_v3", "vm", "vapp_uid = nubes_vapp.vapp.id", `image_vm = "Debian_13-20G"`, `ip_space_name = "no-needed"`, set("git_revision", revision),
				set("user_public_key", "ssh-ed25519 AAAA\n"), set("cloud_init", "#cloud-config\n"), `access_port_list = jsonencode([{ port = "443", type = "tcp" }])`)
	}
	snat := child("vc_nsxt_snat", "it", set("nsxt_uid", c.only("vc_nsxt", "first").UID), `ip_space_name = "internet"`, "depends_on = [nubes_vc_org_ip_allocation.it]")
	w.Config(allocation + snat + vm("1"))
	w.Apply()

	t.Run("setting SNAT leaves the load balancer on", func(t *testing.T) {
		edge := c.only("vc_nsxt", "first")
		wantEqual(t, "the edge", edge.Param("needEnableAVI")+" "+edge.Param("virtualServicesCount")+" "+edge.Param("ipSpaceName"), "true 3 internet")
		if _, sent := edge.Operations[1].Sent["qosProfile"]; sent {
			t.Error("a parameter with no source was sent")
		}
	})
	t.Run("a modify-only parameter is applied after create", func(t *testing.T) {
		c.wantRan("vc_nsxt", "second", "create", "modify")
		wantEqual(t, "the IP space", c.only("vc_nsxt", "second").Param("ipSpaceName"), "internet")
	})
	t.Run("trimmed texts and added ports are no drift", func(t *testing.T) {
		live := c.only("vc_vm_v3", "vm")
		wantEqual(t, "the key in the cloud", live.Param("userPublicKey"), "ssh-ed25519 AAAA")
		wantEqual(t, "whether the platform added a port", strings.Contains(live.Param("accessPortList"), "10050"), true)
		wantEqual(t, "the key in state", w.Resource("nubes_vc_vm_v3.vm").Text("user_public_key"), "ssh-ed25519 AAAA\n")
	})

	w.Config(allocation + snat + vm("2"))
	w.Apply().WantWarning(t, "runs redeploy", "interrupts")
	c.wantRan("vc_vm_v3", "vm", "create", "redeploy")

	w.Config(strings.Replace(vm("2"), "depends_on", "# depends_on", 1))
	failures := w.ApplyFails()
	t.Run("an allocation whose addresses are in use stays in state", func(t *testing.T) {
		failures.WantError(t, "address in use", org)
		wantEqual(t, "the allocation", w.Resource("nubes_vc_org_ip_allocation.it").Text("id"), org)
		wantEqual(t, "the SNAT that was destroyed", c.only("vc_nsxt", "first").Param("ipSpaceName"), "no-needed")
	})
}

func TestSuspendedAndTriggers(t *testing.T) {
	c, w := start(t)
	config := func(first, second, app string) {
		w.Config(redis("first", first) + redis("second", second) + block("flask", "app", app) + block("s3", "trial", `display_name = "trial"`))
	}
	config("suspended = true", "", "git_revision = \"a\"\nreconcile_trigger = \"a\"")
	w.Apply()
	c.wantRan("redis", "first", "create", "suspend")
	c.wantRan("flask", "app", "create")
	wantEqual(t, "the status", w.Resource("nubes_redis.first").Text("status"), "suspended")

	c.must(c.Run(c.only("redis", "second").UID, "suspend", nil))
	config("suspended = false\n"+sized("cpu = 900"), "", `git_revision = "b"`)
	w.Apply().WantWarning(t, "Instance is suspended", `"second"`)
	c.wantRan("redis", "first", "create", "suspend", "resume", "modify")
	c.wantRan("redis", "second", "create", "suspend")
	c.wantRan("flask", "app", "create", "redeploy", "reconcile")

	config("suspended = true\n"+sized("cpu = 800"), sized("cpu = 900"), "")
	w.Write("trial_override.tf", `resource "nubes_s3" "trial" { max_buckets_per_user = 5 }`)
	w.PlanFails().WantError(t, "Instance is suspended", `"second"`, "suspended = false")
	config("suspended = true\n"+sized("cpu = 800"), "", "")
	w.Apply().WantWarning(t, "ends the account's trial")
	c.wantRan("redis", "first", "create", "suspend", "resume", "modify", "modify", "suspend")
	c.wantRan("flask", "app", "create", "redeploy", "reconcile")
}

func TestValidateRefusesOnlyWhatTheSpecStatesSoundly(t *testing.T) {
	_, w := start(t)
	const uid = `"00000000-0000-4000-8000-0000000000a1"`
	w.Config(child("kafka_user", "list", "kafka_id = "+uid, `username = "a"`, `name_topic = "*"`, `operations = "Read,Write"`) +
		dummy("cut", `map_fixed = { param2 = "1" }`) +
		block("vc_mgmt_sthutrval_cluster", "junk", `control_plane_configuration = { sizing_policy = "4cpu-8gb" }`,
			`startup_configuration = { provider_vdc = "a", network_provider = "b", cluster_name = "has-a-lookahead" }`) +
		redis("realm", `startup_configuration = { resource_realm = "newer" }`))
	t.Run("junk and open value lists admit other values", func(t *testing.T) {
		diagnostics := w.Validate()
		wantEqual(t, "the count of diagnostics", len(diagnostics), 1)
		diagnostics.WantWarning(t, "resource_realm", "may offer more")
	})

	mistakes := map[string]string{
		redis("a", sized("replicas = 2")):                                                                   "cluster_configuration.replicas must be one of: 1, 3, 5, 7",
		redis("b", sized("cpu = 0")):                                                                        "cluster_configuration.cpu must be at least 1",
		block("http", "c", "resource_cpu = 9000"):                                                           "resource_cpu must be at most 4000",
		block("s3bucket", "d", `bucket_name = "Upper"`):                                                     "bucket_name must match the pattern",
		block("flask", "e", `json_env = "{broken"`):                                                         "json_env must be JSON",
		redis("f", `operation_timeout = "20"`):                                                              "operation_timeout must be a positive duration",
		redis("g", "keep_on_destroy = true", "delete_on_destroy = true"):                                    "cannot both be true",
		block("pgadmin", "h", `login = "a@example.com"`):                                                    "Set password, or password_wo",
		dummy("i", `bodymessage = "a"`, `bodymessage_wo = "b"`):                                             "not both",
		child("postgres_backup", "j", `postgres_id = "db"`):                                                 "postgres_id must be the UUID",
		child("vc_org_user", "k", "vc_org_id = "+uid, `admins = jsonencode([{ Email = "a@example.com" }])`): "write email",
	}
	var config strings.Builder
	for block := range mistakes {
		config.WriteString(block)
	}
	w.Config(config.String())
	diagnostics := w.Validate()
	for _, says := range mistakes {
		diagnostics.WantError(t, says)
	}
	wantEqual(t, "the count of errors", len(diagnostics.Errors()), len(mistakes))
}

func TestTextStaysText(t *testing.T) {
	c, w := start(t)
	const nasty = "a \"b\" & 100% ../c ${d} %{e} &amp; &lt;f&gt; <g>?h=#+ база\nданных\\"
	w.Write("terraform.tfvars.json", `{"text": "a \"b\" & 100% ../c ${d} %{e} &amp; &lt;f&gt; <g>?h=#+ база\nданных\\"}`)
	w.Config(`variable "text" {}` + "\n" +
		strings.Replace(block("s3", "it", `display_name = "it"`), `= "it"`, "= var.text", 1) +
		block("s3bucket", "it", "s3_user_uid = nubes_s3.it.resource_name", `bucket_name = "it"`) +
		child("s3_sub_user", "it", "s3_id = nubes_s3.it.id", "sub_user_name = var.text", `sub_user_access = "read"`) +
		dummy("it", "nested_ref_example = var.text", "json_example = jsonencode({ (var.text) = [var.text] })", "map_example = { subparam1 = var.text }") +
		"data \"nubes_s3\" \"it\" {\n  resource_name = var.text\n  depends_on = [nubes_s3_sub_user.it]\n}\n")
	w.Apply()
	account, sample := c.only("s3", nasty), c.only("dummy", "it")
	for what, got := range map[string]any{
		"the name": account.Name, "the user": account.Subresources["sub_user"][0]["subUserName"], "a string": sample.Param("nestedRefExample"),
		"a member": sample.Param("mapExample.subparam1"), "a string in JSON": sample.Params["jsonExample"].(map[string]any)[nasty].([]any)[0],
		"an output": w.Resource("nubes_dummy.it").Text("state_params.nestedRefExample"),
	} {
		wantEqual[any](t, what, got, nasty)
	}
	wantEqual(t, "the data source's id", w.Resource("data.nubes_s3.it").Text("id"), account.UID)
}
