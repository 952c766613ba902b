package plan

import (
	"strings"
	"testing"

	"terraform.local/nubes/internal/catalog"
)

const (
	cpu, disk      = "clusterConfiguration.cpu", "clusterConfiguration.disk"
	address, allow = "accessConfiguration.masterIpSpace", "accessConfiguration.masterAccessList"
	ssl            = "postgresConfiguration.sslRequired"
	modifies       = "update modify"
	likeUUID       = "ABCDEF12-0000-4000-8000-0000000000A1"
)

var (
	resize  = set(cpu, "900")
	unknown = Value{State: Unknown}
)

func writeOnly(text, version string) Value {
	return Value{State: Known, Text: text, WriteOnly: true, Version: version}
}

func hiddenAt(version string) Value { return Value{State: Hidden, Version: version} }

func dns(name, kind, value string) string {
	return `{"recordInput":"` + value + `","recordName":"` + name + `","recordTTL":300,"recordType":"` + kind + `"}`
}

func list(items ...string) string { return "[" + strings.Join(items, ",") + "]" }

func TestNothingChangesThatThePlanDidNotShow(t *testing.T) {
	flat := func(s *scene) { s.Instance.Params = map[string]any{"resourceCPU": "500", "resourceDisk": "100"} }
	sibling := row("record", texts{"recordName": "www", "recordType": "TXT", "recordTTL": "300", "recordInput": `[{"record":"hello"}]`})
	quota := func(name, count string) string { return `{"count":"` + count + `","name":"` + name + `"}` }
	check(t, []rule{
		{"a file that agrees changes nothing", "postgres", nil, want{does: "none", quiet: true}},
		{"a modify restates what a fresh read shows", "kafka", given(resize, shown(disk, "100")), want{does: modifies, sends: texts{cpu: "900", disk: "100"}}},
		{"else what the file sets", "kafka", given(resize, shown(disk, nil), foreign, set(disk, "100")), want{does: modifies, sends: texts{disk: "100"}}},
		{"else what the record has", "kafka", given(resize, has(disk, "100"), noState), want{does: modifies, sends: texts{disk: "100"}}},
		{"variables too", "flask", given(resize, has("jsonEnv", `{"A":"1"}`), has("appConfiguration.gitPath", "https://git.example.com/app.git"), noState),
			want{does: modifies, sends: texts{"jsonEnv": `{"A":"1"}`}}},
		{"an answer with no state names what to set", "flask", given(resize, noState, foreign, importing), want{fails: "json_env"}},
		{"also if the console may have set it since", "flask", given(resize, noState, recorded("jsonEnv", Value{}), func(s *scene) { s.Instance.LastOperation = otherUID }),
			want{fails: "json_env"}},
		{"flat parameters name what to set", "kafka", given(resize, flat, foreign), want{fails: "cluster_configuration.disk"}},
		{"a younger group names what to set", "postgres", given(resize, shown("mtlsConfiguration", nil), foreign), want{fails: "mtls_configuration.type"}},
		{"so does one member", "flask", given(resize, shown("appConfiguration.healthPath", nil), foreign), want{fails: "app_configuration.health_path"}},
		{"unless the last job shows that it was never given", "flask", given(resize, shown("appConfiguration.healthPath", nil), foreign, func(s *scene) {
			s.LastRun = &Run{Operation: catalog.Create, Finished: true, Succeeded: true, Posted: map[string]string{"appConfiguration": `{"version":"3.12"}`}}
		}), want{does: modifies, sends: texts{"appConfiguration.healthPath": ""}}},
		{"so does a secret that is left out", "dummy", given(set("whereFail", "2"), set("bodymessage", "x"), shown("mapExample", map[string]any{}), foreign), want{fails: "map_example.secret"}},
		{"so do the limits of a user that is not shown", "kafka_user", given(set("operations", `["Write"]`), noState, foreign), want{fails: "access_hosts"}},
		{"setting what cannot change is a way on too", "vc_nsxt", given(shown("routedNetConfiguration.ipAddrPool", nil), foreign, set("routedNetConfiguration.ipAddrPool", "10.0.0.0/24")),
			want{does: "record", warns: "recorded as it is written"}},

		{"a live value goes back in a shape that we do not know", "vc_vm_v3", given(set("vmCpu", "4"), shown("accessPortList", []any{"22", "443"})),
			want{does: modifies, sends: texts{"accessPortList": `["22","443"]`}}},
		{"and with members that we do not know", "redis", given(resize, shown("clusterConfiguration.gpu", "1")), want{does: modifies, sends: texts{"clusterConfiguration.gpu": "1"}}},
		{"and in its letter case", "flask", given(resize, shown("jsonEnv", map[string]any{"ID": likeUUID})), want{does: modifies, sends: texts{"jsonEnv.ID": likeUUID}}},
		{"a variable that the plan did not show is not dropped", "flask", given(has("jsonEnv", `{"A":"1"}`), set("jsonEnv", `{"A":"2"}`), shown("jsonEnv", map[string]any{"A": "1", "B": "1"})),
			want{fails: "the key B"}},
		{"others' items of a shared list stay", "zones_v2", given(set("records", list(dns("a", "A", "192.0.2.1"))), shown("records", catalog.Open(list(dns("b", "A", "192.0.2.2"))))),
			want{does: "update reconcile modify", sends: texts{"records": list(dns("a", "A", "192.0.2.1"), dns("b", "A", "192.0.2.2"))}}},
		{"also under the name that the user adds", "zones_v2", given(set("records", list(dns("a", "A", "192.0.2.1"))), shown("records", catalog.Open(list(dns("a", "A", "192.0.2.2"))))),
			want{fails: "an item for a/A"}},
		{"a shared list that is not shown is not sent", "zones_v2", given(set("records", list(dns("a", "A", "192.0.2.1"))), noState, foreign, importing), want{fails: "records is sent whole"}},
		{"the quota of another IP space stays", "vc_org_ip_allocation", given(isNew, set("vIPConfigure", list(quota("a", "1"))), shown("vIPConfigure", catalog.Open(list(quota("b", "2"))))),
			want{does: "create modify", sends: texts{"vIPConfigure": list(quota("a", "1"), quota("b", "2"))}}},
		{"a record goes without its sibling", "zones_v2_record", given(sibling, removed, atApply),
			want{does: "delete reconcile delete_record", through: "modify", sends: texts{"records": list(dns("www", "TXT", "hello"))}}},
		{"and not at all while siblings are not shown", "zones_v2_record", given(noState, set("recordTTL", "60")), want{fails: "does not show what that is"}},

		{"a write-only value is not sent under the same version", "dummy", given(recorded("bodymessage", hiddenAt("1")), setTo("bodymessage", writeOnly("new", "1"))), want{does: "none"}},
		{"it is under another", "dummy", given(recorded("bodymessage", hiddenAt("1")), setTo("bodymessage", writeOnly("new", "2"))), want{does: modifies, sends: texts{"bodymessage": "new"}}},
		{"the plan says when it must be restated", "dummy", given(recorded("bodymessage", hiddenAt("1")), setTo("bodymessage", writeOnly("new", "1")), shown("bodymessage", "*******"), set("whereFail", "2")),
			want{does: modifies, warns: "sent as it is written now"}},
		{"one that the cloud shows is restated from there", "flask", given(has("jsonEnv", `{"A":"1"}`), recorded("jsonEnv", hiddenAt("1")), setTo("jsonEnv", writeOnly(`{"A":"2"}`, "1")), resize),
			want{does: modifies, sends: texts{"jsonEnv.A": "1"}}},

		{"a new external address needs a list", "postgres", given(isNew, set(address, "internet")), want{fails: "master_access_list is not set"}},
		{"also on an instance that exists", "redis", given(set(address, "internet")), want{fails: "master_access_list is not set"}},
		{"also for a queue", "kafka", given(set("accessConfiguration.allocationExternal", "true")), want{fails: "master_access_list is not set"}},
		{"an empty list is the user's choice", "redis", given(set(address, "internet"), set(allow, "[]")), want{does: modifies, sends: texts{allow: "[]"}}},
		{"an instance that has an address is left alone", "redis", given(has(address, "internet"), set(address, "internet"), resize), want{does: modifies, quiet: true}},
		{"a list that is not shown is not taken for empty", "redis", given(resize, shown(allow, nil), foreign), want{fails: "would admit everyone"}},
		{"an omitted git_path is warned of", "flask", given(isNew), want{does: "create create", warns: "sample application will run"}},
		{"one that is set is not", "flask", given(isNew, set("appConfiguration.gitPath", "https://git.example.com/app.git")), want{does: "create create", quiet: true}},
	})
}

func TestEverythingThatThePlanShowedHappens(t *testing.T) {
	workers := func(more string) string {
		return `[{"count":2,"groupName":"workers",` + more + `"sizingDisk":50,"sizingPolicy":"small"}]`
	}
	check(t, []rule{
		{"a secret that is changed after an import is sent", "k8s_openbao_secrets", given(row("kv", texts{"kvName": "apps"}), foreign, importing, set("secretData", `{"key":"second"}`)),
			want{does: "update update_secrets", warns: "replaces it", sends: texts{"secretData.key": "second"}}},
		{"or refused, if nothing can send it", "pgadmin", given(foreign, set("password", "second-one")), want{fails: "cannot change password"}},
		{"a list whose secrets are hidden is sent", "clickhouse", given(has("clickhouseFilesConfiguration", `[{"path":"a.xml","xmlConfig":"*******"}]`), foreign,
			set("clickhouseFilesConfiguration", `[{"path":"a.xml","xmlConfig":"<new/>"}]`)),
			want{does: modifies, warns: "replaces it", sends: texts{"clickhouseFilesConfiguration": `[{"path":"a.xml","xmlConfig":"<new/>"}]`}}},

		{"a key removed from a map goes", "flask", given(has("jsonEnv", `{"A":"1","B":"2"}`), set("jsonEnv", `{"A":"1"}`)), want{does: modifies, warns: "removes B", sends: texts{"jsonEnv": `{"A":"1"}`}}},
		{"a key removed from an item goes back to its default", "k8s_sthutrval_cluster", given(set("controlPlaneConfiguration.sizingPolicy", "small"),
			wrote("workerConfiguration", workers(`"labelDeck":false,`)), set("workerConfiguration", workers(""))), want{does: modifies}},
		{"a switch that opened access closes again", "postgres", given(wrote(ssl, "false")), want{does: modifies, sends: texts{ssl: "true"}}},
		{"unless the console set it", "postgres", given(has(ssl, "false")), want{does: "none"}},
		{"any other removed value follows the cloud", "postgres", given(wrote(cpu, "900")), want{does: "none"}},

		{"free text is sent as written", "flask", given(set("jsonEnv", `{"ID":"`+likeUUID+`"}`)), want{does: modifies, sends: texts{"jsonEnv.ID": likeUUID}}},
		{"and its letter case is a change", "flask", given(has("jsonEnv", `{"ID":"`+likeUUID+`"}`), set("jsonEnv", `{"ID":"`+strings.ToLower(likeUUID)+`"}`)), want{does: modifies}},
		{"so is that of a secret", "dummy", given(recorded("bodymessage", Text(strings.ToLower(likeUUID))), set("bodymessage", likeUUID)), want{does: modifies, sends: texts{"bodymessage": likeUUID}}},
		{"a reference is sent in lower case", "akhq", given(set("kafkaUid", likeUUID), atApply), want{does: modifies, sends: texts{"kafkaUid": strings.ToLower(likeUUID)}}},
		{"and its letter case is no change", "akhq", given(set("kafkaUid", strings.ToUpper(otherUID))), want{does: "none"}},
		{"nor is its name", "akhq", given(set("kafkaUid", "other")), want{does: "none"}},
		{"but another name is", "akhq", given(set("kafkaUid", "third")), want{does: modifies}},

		{"an unknown operation is refused", "postgres", given(runs("restrat", nil)), want{fails: `no operation "restrat"`}},
		{"so is an unknown parameter", "postgres", given(runs("delete_user", texts{"username": "app", "usrname": "app"})), want{fails: "takes no usrname"}},
		{"so is an unknown member", "postgres", given(runs("modify", texts{"clusterConfiguration": `{"memroy":8192}`})), want{fails: "takes no clusterConfiguration.memroy"}},
		{"so is a required one that is missing", "postgres", given(runs("delete_user", nil)), want{fails: "needs username"}},
		{"also of a new instance", "postgres", given(isNew, setTo("backupConfiguration.s3Uid", Value{})), want{fails: "set backup_configuration.s3_uid"}},
		{"so is what the page rules out", "postgres", given(isNew, set("mtlsConfiguration.type", "auto"), set(ssl, "false")), want{fails: "must be true for client certificates"}},
		{"so is a smaller disk", "mariadb", given(has(disk, "20"), set(disk, "10")), want{fails: "cannot lower"}},
		{"so is a new user on a suspended server", "postgres_user", given(isNew, stopped), want{fails: "is suspended"}},
		{"unless the run starts it", "postgres_user", given(isNew, stopped, func(s *scene) { s.PlannedChanges = func(string) (PlannedChange, bool) { return PlannedChange{}, true } }),
			want{does: "create create_user"}},
		{"an instance on a retired version can be resized", "postgres", given(has("postgresConfiguration.version", "15"), resize),
			want{does: modifies, warns: "no longer lists", sends: texts{"postgresConfiguration.version": "15"}}},

		{"removing a user from a suspended server fails", "postgres_user", given(stopped, removed, atApply), want{fails: "would remain"}},
		{"unless the server goes too", "postgres_user", given(stopped, removed, atApply, func(s *scene) { s.ParentLeaves = true }), want{does: "keep", warns: "lasts as long as"}},
	})
}

func TestAnObjectsFateIsDecidedWithItsNeighbours(t *testing.T) {
	deleting := policy(Policy{Delete: true})
	shop := row("database", texts{"dbName": "shop", "dbOwner": "app"})
	replaces := func(s *scene) { s.Predecessor, s.record, s.desired.Replaces = s.record, nil, true }
	unknownParent := func(s *scene) { s.desired.Parent = unknown }
	check(t, []rule{
		{"a server is deleted with what nobody keeps, and says so", "postgres", given(deleting, shop, removed, atApply), want{does: "delete delete", warns: `database "shop"`}},
		{"but not over a database that is kept", "postgres", given(deleting, shop, kept("postgres_database", "shop"), removed), want{does: "suspend suspend", warns: "asked to keep"}},
		{"also one that it does not show", "postgres", given(deleting, noState, kept("postgres_database", "shop"), removed), want{does: "suspend suspend"}},
		{"one that is gone keeps nothing", "postgres", given(deleting, shop, kept("postgres_database", "old"), removed), want{does: "delete delete"}},
		{"nor is an engine deleted over a secret that is kept", "k8s_openbao_kv",
			given(deleting, row("secrets", texts{"kvName": "apps", "secretPath": "db"}), kept("k8s_openbao_secrets", "apps/db"), removed), want{does: "keep", warns: "asked to keep"}},
		{"nor an owner under its database", "postgres_user", given(shop, removed, atApply), want{does: "keep", warns: `database "shop" still needs`}},
		{"nor a vDC over a vApp", "vc_vdc", given(deleting, usedBy("vapp"), removed, atApply), want{does: "suspend suspend", warns: "still needs"}},
		{"a vApp is not suspended over a machine that runs", "vapp", given(usedBy("vc_vm_v3"), removed, atApply), want{does: "keep", warns: "would power off"}},
		{"a topic that is merely left is not called safe", "kafka_topic", given(removed), want{does: "keep", warns: "lasts only as long as what holds it"}},
		{"one that is kept is", "kafka_topic", given(policy(Policy{Keep: true}), removed), want{does: "keep", warns: "stays in the cloud as it is"}},

		{"a record is replaced for its TTL", "dnsrecord", given(set("recordTTL", "61")), want{does: "replace", quiet: true}},
		{"but not into a zone that does not exist", "dnsrecord", given(set("zoneUid", "nowhere")), want{fails: "Nothing is called so"}},
		{"nor under a name that is taken", "dnsrecord", given(func(s *scene) {
			s.desired.Name, s.Namesakes = Text("new"), []*Instance{instanceOf("dnsrecord", otherUID, nil)}
		}),
			want{fails: "has the new name already"}},
		{"nor a user under a name that is taken", "postgres_user", given(row("user", texts{"username": "new"}), set("username", "new")), want{fails: "has the new name already"}},
		{"what holds data is never replaced for a value", "postgres", given(deleting, set("startupConfiguration.resourceRealm", "other")), want{fails: "would lose its data"}},
		{"a server that would only be suspended cannot make way", "postgres", given(replaces), want{fails: "Nothing is removed"}},
		{"nor can a database's owner", "postgres_user", given(shop, replaces), want{fails: `database "shop" needs it`}},
		{"also when it comes to the removal", "postgres_user", given(shop, removed, atApply, func(s *scene) { s.record.Replacement = &Replacement{} }), want{fails: "Nothing is removed"}},
		{"nor an Edge in use", "vc_nsxt", given(usedBy("vapp"), set("vdcUid", likeUUID)), want{fails: "needs it"}},

		{"an unknown vDC is no change to an Edge in use", "vc_nsxt", given(usedBy("vapp"), setTo("vdcUid", unknown)), want{does: "update", quiet: true}},
		{"an unknown server is none to an owner", "postgres_user", given(shop, unknownParent), want{does: "update", warns: "If it turns out the same"}},
		{"a kept database stops the replacement of its server", "postgres_database", given(policy(Policy{Keep: true}), unknownParent, func(s *scene) {
			s.PlannedChanges = func(string) (PlannedChange, bool) { return PlannedChange{Deleted: true}, true }
		}), want{fails: "is to be kept"}},
		{"a flag alone runs nothing", "postgres", given(func(s *scene) { s.desired.Policy.Keep = true }), want{does: "record"}},
	})
}

func TestAnOperationTakesAlongNothingThatItDoesNotName(t *testing.T) {
	shop := row("database", texts{"dbName": "shop", "dbOwner": "app"})
	address := row("record", texts{"recordName": "www", "recordType": "A", "recordInput": `[{"record":"192.0.2.1"}]`})
	text := row("record", texts{"recordName": "www", "recordType": "TXT", "recordInput": `[{"record":"hello"}]`})
	www := texts{"recordName": "www", "recordType": "A"}
	resumed := func(s *scene) { s.Origin = Begun }
	check(t, []rule{
		{"a delete runs alone", "postgres", given(shop, runs("delete", nil), atApply), want{does: "create delete", warns: `database "shop"`}},
		{"but not over a database that is kept", "postgres", given(shop, kept("postgres_database", "shop"), runs("delete", nil)), want{fails: "asked to keep"}},
		{"nor over a vApp", "vc_vdc", given(usedBy("vapp"), runs("delete", nil), atApply), want{fails: "still needs"}},
		{"nor does it suspend first", "vc_vdc", given(runs("delete", nil), atApply), want{does: "create delete"}},
		{"an engine is not deleted over a secret that is kept", "k8s_openbao_kv",
			given(row("secrets", texts{"kvName": "apps", "secretPath": "db"}), kept("k8s_openbao_secrets", "apps/db"), runs("delete_kv", texts{"kvName": "apps"})), want{fails: "asked to keep"}},
		{"a suspend names what it powers off", "vapp", given(usedBy("vc_vm_v3"), runs("suspend", nil)), want{does: "create suspend", warns: "powers off"}},

		{"the only record of a name is deleted", "zones_v2", given(address, runs("delete_record", texts{"recordName": "www"}), atApply),
			want{does: "create reconcile delete_record", through: "delete_record", sends: texts{"recordName": "www"}}},
		{"of two, the user must choose", "zones_v2", given(address, text, runs("delete_record", texts{"recordName": "www"})), want{fails: "needs record_type"}},
		{"and the other stays", "zones_v2", given(address, text, runs("delete_record", www), atApply), want{does: "create reconcile delete_record", through: "modify", sends: texts{}}},
		{"one that is missing may yet be made", "zones_v2", given(text, runs("delete_record", www)), want{does: "create"}},
		{"but is an error at the apply", "zones_v2", given(text, runs("delete_record", www), atApply), want{fails: `has no record "www/A"`}},
		{"unless this run has removed it", "zones_v2", given(text, runs("delete_record", www), atApply, resumed), want{does: "create"}},
		{"one that is not known yet is left to the apply", "zones_v2", given(text, runs("delete_record", www), setTo("recordName", unknown)), want{does: "create"}},

		{"a modify sends its value", "postgres", given(runs("modify", texts{"clusterConfiguration": `{"cpu":900}`})), want{does: "create modify", sends: texts{cpu: "900"}}},
		{"and runs with none", "postgres", given(runs("modify", nil)), want{does: "create modify"}},
		{"it opens no database to everyone", "postgres", given(runs("modify", texts{"accessConfiguration": `{"masterIpSpace":"internet"}`})), want{fails: "admits everyone"}},
	})
}

func TestARemovedKeyIsSentAtItsDefault(t *testing.T) {
	leaf := services.Service("k8s_sthutrval_cluster").Params.Find("workerConfiguration")
	sent := leaf.Items(withDefaultsBack(leaf, `[{"groupName":"a"},{"groupName":"b"}]`, `[{"groupName":"a","autoscale":true},{"groupName":"b"}]`))
	if sent[0]["autoscale"] != false || len(sent[1]) != 1 {
		t.Errorf("the items are sent as %v", sent)
	}
}

func TestOfTwoPoliciesTheSaferCounts(t *testing.T) {
	redis := services.ResourceType("redis")
	for _, row := range []struct {
		recorded, file Policy
		fate           Action
	}{
		{Policy{Delete: true}, Policy{Keep: true}, Keep},
		{Policy{Delete: true}, Policy{}, Suspend},
		{Policy{}, Policy{Delete: true}, Suspend},
		{Policy{Keep: true}, Policy{Delete: true}, Keep},
		{Policy{}, Policy{NoSuspend: true}, Keep},
		{Policy{Delete: true}, Policy{Delete: true}, Delete},
	} {
		if got := row.recorded.Safer(row.file).Fate(redis); got != row.fate {
			t.Errorf("%+v and %+v give %s, want %s", row.recorded, row.file, got, row.fate)
		}
	}
}

func TestAValueThatTheFormLacksIsAnError(t *testing.T) {
	for _, form := range [][]Field{{{Code: "accessConfiguration"}}, {{Code: "clusterConfiguration", Members: []Field{{Code: "memory"}}}}} {
		s := sceneOf("redis")
		resize(s)
		request, _ := s.plan().Steps[0].Prepare(s.Instance)
		if _, err := request.Fill(form); err == nil || !strings.Contains(err.Error(), "takes no "+cpu) {
			t.Errorf("the form %v gives %v", form, err)
		}
	}
}

func TestEveryUpdateIsReadBack(t *testing.T) {
	partitions := func(count string) edit {
		return func(s *scene) {
			s.Instance.Out = map[string]any{}
			row("topic", texts{"nameTopic": "orders", "partitions": count, "replicas": "3"})(s)
		}
	}
	for name, test := range map[string]struct {
		typeName      string
		change, after edit
		want          Evidence
	}{
		"as planned":            {"redis", resize, shown(cpu, "900"), Present},
		"as before":             {"redis", resize, func(*scene) {}, Missing},
		"another value":         {"redis", resize, shown(cpu, "901"), Missing},
		"not shown":             {"redis", resize, noState, Awaited},
		"a secret":              {"dummy", set("bodymessage", "new"), shown("bodymessage", "*******"), NoEvidence},
		"a topic as planned":    {"kafka_topic", set("partitions", "6"), partitions("6"), Present},
		"a topic that is as is": {"kafka_topic", set("partitions", "6"), partitions("3"), Missing},
	} {
		s := sceneOf(test.typeName)
		test.change(s)
		request, err := s.plan().Steps[0].Prepare(s.Instance)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		test.after(s)
		if got, _ := request.ReadBack(s.Instance); got != test.want {
			t.Errorf("%s: the evidence is %d, want %d", name, got, test.want)
		}
	}
}

func TestARefreshKeepsWhatIsNotShownAndTakesWhatDrifted(t *testing.T) {
	for name, test := range map[string]struct {
		typeName   string
		edits      []edit
		path, want string
		drifted    bool
	}{
		"no state":              {"kafka", given(has(disk, "100"), noState), disk, "100", false},
		"drift":                 {"kafka", given(shown(disk, "200")), disk, "200", true},
		"another spelling":      {"flask", given(recorded("jsonEnv", Text(`{ "A": 1 }`)), shown("jsonEnv", `{"A":"1"}`)), "jsonEnv", `{ "A": 1 }`, false},
		"a mask":                {"pgadmin", given(shown("password", "*******")), "password", "first-one", false},
		"a write-only value":    {"flask", given(recorded("jsonEnv", hiddenAt("1")), shown("jsonEnv", `{"A":"1"}`)), "jsonEnv", "", false},
		"rows that are hidden":  {"kafka_topic", given(noState), "partitions", "3", false},
		"rows that are no rows": {"kafka_topic", given(func(s *scene) { s.Instance.Out["topics"] = []any{map[string]any{"nameTopic": true}} }), "partitions", "3", false},
	} {
		s := sceneOf(test.typeName)
		for _, edit := range test.edits {
			edit(s)
		}
		p := Refresh(s.record, false, s.Facts)
		if p.Record == nil || p.Record.Values[test.path].Text != test.want || len(p.Changed) > 0 != test.drifted {
			t.Errorf("%s: the record is %+v, and %v drifted", name, p.Record, p.Changed)
		}
	}
}

func TestOutputsMoveOnlyWithTheirParameters(t *testing.T) {
	for _, test := range []struct {
		change edit
		moves  bool
	}{{func(s *scene) { s.desired.Policy.Keep = true }, false}, {resize, false}, {set(address, "internet"), true}, {isNew, true}} {
		s := sceneOf("redis")
		test.change(s)
		if p := s.plan(); p.Moves([]string{address}) != test.moves {
			t.Errorf("a plan to %s %v: moving is not %t", p.Action, p.Changed, test.moves)
		}
	}
}
