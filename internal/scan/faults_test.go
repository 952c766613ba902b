package scan_test

import (
	"maps"
	"os"
	"slices"
	"testing"

	"terraform.local/nubes/internal/scan"
	"terraform.local/nubes/internal/tftest"
)

// Each test here is one way in which generated code goes wrong. Those that need a real provider's ways, such as
// objects that a cloud makes by itself, are in aws_test.go.

func network(id, name string) attrs { return attrs{"id": id, "name": name} }

func queue(name string, own attrs) attrs {
	return with(attrs{"id": "q-" + name, "name": name, "visibility": 30, "delay": 0}, own)
}

func with(object, more attrs) attrs {
	maps.Copy(object, more)
	return object
}

func TestRejectedArgumentsAreRemovedAndReported(t *testing.T) {
	panel := attrs{"id": "p-1", "name": "wide"}
	for i := range dials {
		panel[dial(i)] = 0
	}
	panel[dial(7)] = 7
	o := anyToySite(t, toyCloud{
		"toy_network": {with(network("n-1", "main"), attrs{"cidr": "10.0.0.0/8", "zone": "a", "zone_id": "z1", "netmask": 0, "tier": ""})},
		"toy_panel":   {panel},
	}).scanClean()

	o.wantBody("toy_network.main", `name = "main" cidr = "10.0.0.0/8" zone = "a"`)
	wantEqual(t, []scan.ArgumentNote{
		{Argument: "netmask", Reason: "Invalid value: It must be at least 8."},
		{Argument: "tier", Reason: "Invalid value: It must be gold or silver."},
		{Argument: "zone_id", Reason: "Invalid value: zone conflicts with zone_id."},
	}, o.entry("toy_network.main").Removed)
	wantText(t, o.Stdout, "toy_network.main: netmask, tier, zone_id")

	o.wantBody("toy_panel.wide", `name = "wide" dial_07 = 7`)
	wantEqual(t, dials-1, len(o.entry("toy_panel.wide").Removed))
}

func TestZeroStaysWhereTheDefaultIsAnother(t *testing.T) {
	o := anyToySite(t, toyCloud{"toy_queue": {queue("instant", attrs{"visibility": 0}), queue("usual", nil)}}).scanClean()
	o.wantBody("toy_queue.instant", `name = "instant" visibility = 0`)
	o.wantBody("toy_queue.usual", `name = "usual"`)
}

func TestErrorAtACollectionIsRepairedInsideIt(t *testing.T) {
	hops := func(ipv4 string) attrs { return attrs{"hops": []attrs{{"ipv4": ipv4, "ipv6": ""}}} }
	s := anyToySite(t, toyCloud{"toy_network": {with(network("n-1", "good"), hops("10.0.0.0/8"))}})
	s.scanClean().wantBody("toy_network.good", `name = "good" hops = [{ ipv4 = "10.0.0.0/8" ipv6 = null }]`)

	// Dropping real data would silence the error, and the next apply would delete the data.
	s.setCloud(toyCloud{"toy_network": {with(network("n-2", "odd"), hops("anywhere"))}})
	wantText(t, s.scan(1, "--force").files["toy_network.tf"], `# UNRESOLVED: the provider rejects hops`, `# ipv4 = "anywhere"`)
}

func TestCodeComesFromAReadAndHoldsNothingComputed(t *testing.T) {
	tags := attrs{"team": "web"}
	o := anyToySite(t, toyCloud{
		"toy_network": {with(network("n-1", "main"), attrs{"tags": tags, "tags_all": tags, "status": "up", "timeouts": nil})},
	}).scanClean()
	o.wantBody("toy_network.main", `name = "main" tags = { team = "web" }`)
}

// The CLIs apply ignore_changes to such a default only for providers built on the old SDK.
func TestDefaultThatCannotBeIgnoredIsFlagged(t *testing.T) {
	s := anyToySite(t, toyCloud{"toy_vault": {{"id": "v-1", "name": "keys", "owner": "ops"}}})
	o := s.scan(1)
	wantText(t, o.resource("toy_vault.keys"), "# UNRESOLVED: the plan would update it: recovery_days changes from null to 30")
	o.wantBody("toy_vault.keys", `name = "keys" owner = "ops"`)
	wantEqual(t, map[string]string{"toy_vault.keys": "update"}, s.Plan().Changes)
}

func TestSecretsBecomeSensitiveVariables(t *testing.T) {
	t.Parallel()
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
		s := toySite(t, cli, toyCloud{
			"toy_database": {{"id": "d-1", "name": "open", "password": canary}, {"id": "d-2", "name": "shut", "edition": "paid"}},
			"toy_queue": {queue("jobs", attrs{
				"environment": attrs{"DB_PASSWORD": canary + "1", "DSN": "pg://app:" + canary + "@db/app", "MODE": "careful"},
				"policy":      `{"env": [{"name": "apiToken", "value": "` + canary + `2"}]}`,
				"body":        `{ "secret": "` + canary + `3" }`,
			})},
		})
		o := s.scan(0)
		if _, written := o.files[scan.SecretsFile]; written {
			t.Error("secrets were written unasked")
		}
		wantText(t, o.Stdout, "--write-secrets")
		o.wantBody("toy_database.open", `name = "open" password = var.database_open_password`)
		wantText(t, o.resource("toy_database.shut"), "licence_wo = nonsensitive(var.database_shut_licence_wo)", "password = var.database_shut_password")
		wantEqual(t, []string{"password"}, arguments(o.entry("toy_database.shut").Ignored))
		wantText(t, o.resource("toy_queue.jobs"), `MODE = "careful"`, "DB_PASSWORD = nonsensitive(var.queue_jobs_db_password)",
			"value = nonsensitive(var.queue_jobs_api_token)", `{ "secret": "${nonsensitive(var.queue_jobs_secret)}" }`)
		wantText(t, o.files["variables.tf"], `"password of toy_database.open" type = string sensitive = true`)

		s.Write(".gitignore", "*.bak")
		s.Write(scan.SecretsFile, "# readable by all\n")
		o = s.scanClean("--force", "--write-secrets")
		wantText(t, o.files[scan.SecretsFile], `database_open_password = "`+canary+`"`)
		wantEqual(t, "*.bak\n"+scan.SecretsFile+"\n", o.files[".gitignore"])
		info, err := os.Stat(s.Path(scan.SecretsFile))
		check(t, err)
		wantEqual(t, os.FileMode(0o600), info.Mode())
	})
}

func TestRejectedResourceLeaksNothingAndLetsTheRestPlan(t *testing.T) {
	s := anyToySite(t, toyCloud{
		"toy_database": {{"id": "db-000001", "name": "old", "password": "weak\t" + canary}},
		"toy_queue":    {queue("jobs", attrs{"body": "db-000001"})},
	})
	o := s.scan(1)
	wantText(t, o.files["toy_database.tf"], `"(sensitive)" is too weak`, `# resource "toy_database" "old" {`, "# import {", `# variable "database_old_password"`)
	wantEqual(t, "toy_database.old", o.Unresolved[0].Address)
	wantEqual(t, []string{"toy_queue.jobs"}, o.addresses())
	s.wantImportsOnly(o)
}

func TestJSONIsEncodedOnlyWhereThePlanStaysClean(t *testing.T) {
	o := anyToySite(t, toyCloud{"toy_queue": {
		queue("spaced", attrs{"policy": `{ "b": [1.50, true],  "a": "<x>" }`, "body": `{ "a": 1 }`}),
		queue("scalar", attrs{"policy": `1234`, "body": `["tight"]`}),
		queue("large", attrs{"policy": `{"n": 12345678901234567890123}`}),
	}}).scanClean()
	o.wantBody("toy_queue.spaced", `name = "spaced" body = chomp(<<EOT { "a": 1 } EOT ) policy = jsonencode({ a = "<x>" b = [1.5, true] })`)
	o.wantBody("toy_queue.scalar", `name = "scalar" body = jsonencode(["tight"]) policy = "1234"`)
	o.wantBody("toy_queue.large", `name = "large" policy = jsonencode({ n = 12345678901234567890123 })`)
}

func TestDynamicArgumentIsPlainWhereThePlanStaysClean(t *testing.T) {
	t.Parallel()
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
		text := func(json string) attrs { return attrs{"type": "string", "value": json} }
		o := toySite(t, cli, toyCloud{"toy_network": {network("net-00001", "main")}, "toy_gate": {{
			"id": "g-1", "name": "door", "rules": text(`[{"from": "net-00001", "port": 22}]`), "raw": text(`["a"]`), "env": text(`{"A": "` + canary + `"}`),
		}}}).scanClean("--write-secrets")
		o.wantBody("toy_gate.door", `name = "door" env = var.gate_door_env raw = jsonencode(["a"]) rules = [{ from = toy_network.main.id port = 22 }]`)
		wantText(t, o.files[scan.SecretsFile], `gate_door_env = { A = "`+canary+`" }`)
	})
}

func TestAwkwardTextKeepsItsValue(t *testing.T) {
	t.Parallel()
	awkward, queues := attrs{}, []attrs{}
	for i, text := range []string{
		"${var.x}", "%{ if x }", "$${a}", "%%{b}", "$$${c}", `say "hi" \n \`, "two\nlines", "a\n${b}\n  c\n", "a\nEOT\nb\n", "a\r\nb\r\nc\r\n",
		"\ttab\x00\x1b", "for", "null", "a.b", "a b", "1st", "", "имя", "😀\u2028", "# /* */", "ends in $",
	} {
		awkward[text] = text
		queues = append(queues, queue(dial(i), attrs{"id": "q/" + text, "body": text}))
	}
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
		s := toySite(t, cli, toyCloud{"toy_queue": queues, "toy_network": {with(network("n-1", "odd"), attrs{"tags": awkward})}})
		wantEqual(t, len(queues)+1, len(s.scanClean().Imported))
		s.Succeeds(s.Run("fmt", "-check", "-diff"))
	})
}

func TestLabelsAreReadableAndTheSameOnEveryRun(t *testing.T) {
	networks := []attrs{
		network("n-1", "Web Tier"), network("n-2", "web-tier"), network("n-3", "web_tier_2"), network("n-4", "2nd"),
		network("n-5", "Главная сеть"), network("n-6", "Crème brûlée"), network("n-7", "研究"), network("n-8", "myVpc"),
	}
	s := anyToySite(t, toyCloud{"toy_network": networks})
	o := s.scanClean()
	wantEqual(t, map[string]string{
		"toy_network.web_tier": "n-1", "toy_network.web_tier_3": "n-2", "toy_network.web_tier_2": "n-3", "toy_network.network_2nd": "n-4",
		"toy_network.glavnaya_set": "n-5", "toy_network.creme_brulee": "n-6", "toy_network.n_7": "n-7", "toy_network.my_vpc": "n-8",
	}, o.ids())

	slices.Reverse(networks)
	s.setCloud(toyCloud{"toy_network": networks})
	wantEqual(t, o.files, s.scan(0, "--force", "--parallelism", "1").files)
}

func TestImportIDIsFoundAndProven(t *testing.T) {
	t.Parallel()
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
		s := toySite(t, cli, toyCloud{
			"toy_network": {network("net-00001", "main")},
			"toy_route":   {{"network_id": "net-00001", "destination": "0.0.0.0/0", "import_id": "net-00001|0.0.0.0/0"}},
			// Importing either by its id would yield the other.
			"toy_queue": {queue("a", attrs{"id": "b", "import_id": "a"}), queue("b", attrs{"id": "a", "import_id": "b"})},
			"toy_vault": {{"id": "v-1", "name": "sealed", "recovery_days": 30, "import_id": "not to be guessed"}},
		})
		want := map[string]string{
			"toy_network.main": "net-00001", "toy_route.main_0_0_0_0_0": "net-00001|0.0.0.0/0", "toy_queue.a": "a", "toy_queue.b": "b",
		}
		var o outcome
		if cli.HasQueries() {
			o, want["toy_vault.sealed"] = s.scan(0), ""
			wantText(t, o.files["imports.tf"], `to = toy_vault.sealed identity = { id = "v-1" }`)
			wantText(t, o.Stdout, "OpenTofu cannot do: toy_vault.sealed")
		} else {
			o = s.scan(1)
			wantText(t, describe(o.Unresolved), "toy_vault sealed: could not be read: no import ID that works was found")
		}
		wantEqual(t, want, o.ids())
		s.wantImportsOnly(o)
	})
}

func TestChildrenAreListedForEachParent(t *testing.T) {
	route := func(network, destination string) attrs {
		return attrs{"network_id": network, "destination": destination, "import_id": network + "," + destination}
	}
	s := anyToySite(t, toyCloud{
		"toy_network": {network("n-1", "a"), network("n-2", "b")},
		"toy_route":   {route("n-1", "east"), route("n-2", "east"), route("n-2", "west")},
	})
	// The parents are listed although they are not asked for.
	o := s.scanClean("--types", "toy_route")
	wantEqual(t, []string{"n-1,east", "n-2,east", "n-2,west"}, slices.Sorted(maps.Values(o.ids())))

	const unlisted = "toy_seat : not listed: its list needs tenant"
	wantText(t, describe(s.scan(0, "--force").Skipped), unlisted)
	wantText(t, describe(s.scan(1, "--force", "--types", "toy_seat,toy_note").Unresolved), unlisted, "toy_note : the provider cannot list this type")
}

func TestObjectListedTwiceIsWrittenOnce(t *testing.T) {
	o := anyToySite(t, toyCloud{"toy_network": {network("n-1", "main"), network("n-1", "main")}}).scanClean()
	wantEqual(t, []string{"toy_network.main"}, o.addresses())
}

func TestReferencesAreUnambiguousAndFormNoCycle(t *testing.T) {
	peers := func(ids ...string) attrs { return attrs{"peer_ids": ids} }
	o := anyToySite(t, toyCloud{
		"toy_network": {
			with(network("net-00001", "a"), peers("net-00001", "net-00002")), with(network("net-00002", "b"), peers("net-00003")),
			with(network("net-00003", "c"), peers("net-00001")), network("net-00004", "twin"), network("net-00005", "twin"),
		},
		"toy_queue": {
			queue("linked", attrs{"network_id": "net-00002", "network_name": "b", "policy": `{"from":"net-00003/*"}`}),
			queue("loose", attrs{"network_id": "net-99999", "network_name": "twin", "body": "b"}),
		},
	}).scanClean()
	o.wantBody("toy_network.a", `name = "a" peer_ids = ["net-00001", toy_network.b.id]`)
	o.wantBody("toy_network.b", `name = "b" peer_ids = [toy_network.c.id]`)
	o.wantBody("toy_network.c", `name = "c" peer_ids = ["net-00001"]`)
	o.wantBody("toy_queue.linked", `name = "linked" network_id = toy_network.b.id network_name = toy_network.b.name
		policy = jsonencode({ from = "${toy_network.c.id}/*" })`)
	o.wantBody("toy_queue.loose", `name = "loose" body = "b" network_id = "net-99999" network_name = "twin"`)
}

func TestWhatComesLastWaitsForAllOthers(t *testing.T) {
	s := anyToySite(t, toyCloud{
		"toy_network": {network("net-00001", "a"), network("net-00002", "b"), network("net-00003", "c"), with(network("net-00004", "d"), attrs{"peer_ids": []string{"net-00003"}})},
		"toy_queue":   {queue("first", attrs{"network_id": "net-00001"}), queue("second", nil)},
	})
	o := s.scan(0, "--recipe", s.input("toy.yaml", "types: {toy_queue: {last: true}}"))
	o.wantBody("toy_queue.first", `name = "first" network_id = toy_network.a.id depends_on = [ toy_network.b, toy_network.d, ]`)
	o.wantBody("toy_queue.second", `name = "second" depends_on = [toy_queue.first]`)
	s.wantImportsOnly(o)

	o = s.scan(0, "--force", "--recipe", s.input("toy.yaml", "types: {toy_network: {last: true}}"))
	o.wantBody("toy_network.a", `name = "a" depends_on = [toy_queue.second]`)
	o.wantBody("toy_network.b", `name = "b" depends_on = [toy_queue.first]`)
	s.wantImportsOnly(o)
}

func TestFailuresAreReportedAndTheRestIsKept(t *testing.T) {
	faulty := func(name, fault string) attrs { return queue(name, attrs{"fault": fault}) }
	s := anyToySite(t, toyCloud{
		"toy_network": {network("n-1", "first"), with(network("n-2", "second"), attrs{"fault": failsList})},
		"toy_queue": {
			faulty("a", crashes), faulty("b", failsRead), faulty("c", vanishes), faulty("d", onlyWarned), queue("e", nil), queue("f", nil),
		},
	})
	o := s.scan(1)
	wantEqual(t, []string{"toy_network.first", "toy_queue.e", "toy_queue.f"}, o.addresses())
	wantEqual(t, `toy_network : the list failed: Access denied: The second page is not yours to see.
toy_queue a: could not be read: the provider crashed: panic: the toy broke
toy_queue b: could not be read: Throttled: Slow down.
toy_route : objects may be missing, since not every toy_network could be listed and read
`, describe(o.Unresolved))
	wantText(t, describe(o.Skipped), "toy_queue : Left out: d is half made.", "toy_queue c: it was listed, but")
	wantText(t, o.Stdout, `toy_queue "b": could not be read: Throttled`)
	s.wantNoPlugin()
	s.wantImportsOnly(o)
}

func TestListAtItsLimitIsReported(t *testing.T) {
	s := anyToySite(t, toyCloud{"toy_queue": {queue("a", nil), queue("b", nil), queue("c", nil)}})
	wantEqual(t, 3, len(s.scan(0, "--limit", "3").Imported))
	o := s.scan(1, "--limit", "2", "--force")
	wantEqual(t, 2, len(o.Imported))
	wantText(t, describe(o.Unresolved), "more than 2 objects; raise --limit")
}

func TestSilentProviderTimesOut(t *testing.T) {
	s := anyToySite(t, toyCloud{"toy_queue": {queue("a", attrs{"fault": hangs}), queue("b", nil)}})
	o := s.scan(1, "--timeout", "3s", "--ids", s.input("ids", "toy_queue q-a\ntoy_queue q-b"))
	wantEqual(t, []string{"toy_queue.b"}, o.addresses())
	wantText(t, describe(o.Unresolved), "the provider gave no answer in 3s")
	s.wantNoPlugin()
}

func TestPlanThatWouldChangeIsFlagged(t *testing.T) {
	s := anyToySite(t, toyCloud{
		"toy_network": {with(network("net-00001", "old"), attrs{"status": "stale"}), with(network("net-00002", "bad"), attrs{"status": "broken"})},
		"toy_queue":   {queue("user", attrs{"network_id": "net-00002"})},
	})
	o := s.scan(1)
	wantText(t, o.resource("toy_network.old"), "# UNRESOLVED: the plan would update it: status changes\nresource")
	wantText(t, o.resource("toy_network.bad"), "# UNRESOLVED: the plan would replace it: status changes\nresource")
	wantText(t, o.Stdout, "toy_network.bad: the plan would replace it", "1 plan clean")
	wantEqual(t, false, o.entry("toy_network.old").Clean)
	wantEqual(t, map[string]string{"toy_network.old": "update", "toy_network.bad": "replace", "toy_queue.user": "import"}, s.Plan().Changes)
}
