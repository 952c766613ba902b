package provider_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tftest"
)

// childCase is one subresource. Its parent is named after its service.
type childCase struct {
	service, noun string
	// name follows the parent in an import ID. It is empty if the platform gives it.
	name string
	// lines may use var.changed, if the type has an update operation.
	lines string
}

var childCases = []childCase{
	{"clickhouse", "database", "db01", ""},
	{"clickhouse", "user", "app", `username = "app"; db_name = jsonencode([{ dbName = nubes_clickhouse_database.it.db_name }])`},
	{"k8s_openbao", "kv", "apps", `kv_name = "apps"`},
	{"k8s_openbao", "policy", "read", `policy_name = "read"; policy_settings = jsonencode([{ path = var.changed ? "apps/b" : "apps/a", capabilities = ["read"] }])`},
	{"k8s_openbao", "secrets", "apps/shop/db", `kv_name = nubes_k8s_openbao_kv.it.kv_name; secret_path = "shop/db"; secret_data = jsonencode({ key = var.changed ? "second" : "first" })`},
	{"k8s_sthutrval_cluster", "user", "a@example.com", `admins = jsonencode([{ email = "a@example.com" }])`},
	{"kafka", "topic", "orders", `name_topic = "orders"; replicas = 1; partitions = var.changed ? 6 : 3`},
	{"kafka", "user", "app", `username = "app"; name_topic = "*"; group = "shop"; operations = var.changed ? "Read,Write" : "Read"`},
	{"llm_ai", "team", "shop", `team_name = "shop"; models = jsonencode(["gpt-oss-20b"]); rpm_limit = var.changed ? 200 : 100`},
	{"llm_ai", "secrets", "shop/ci", `team_name = nubes_llm_ai_team.it.team_name; key_name = "ci"; models = "gpt-oss-20b"; rpm_limit = var.changed ? 20 : 10`},
	{"mariadb", "database", "shop", `db_name = "shop"`},
	{"mariadb", "user", "app", `username = "app"; db_name = jsonencode([{ dbname = nubes_mariadb_database.it.db_name }])`},
	{"mongodb", "backup", "nightly", `backup_name = "nightly"`},
	{"mongodb", "user", "app", `username = "app"; db_name = "shop"; role = var.changed ? "readWrite" : "read"`},
	{"nextcloud", "backup", "", `startup_configuration = jsonencode({ veleroUid = "k8s_velero" })`},
	{"postgres", "backup", "", ""},
	{"postgres", "user", "app", `username = "app"; role = "ddl_user"`},
	{"postgres", "database", "shop", `db_name = "shop"; db_owner = nubes_postgres_user.it.username`},
	{"s3", "sub_user", "app", `sub_user_name = "app"; sub_user_access = "read"`},
	{"vc_org", "user", "a@example.com,b@example.com", `admins = jsonencode([{ email = "a@example.com" }, { email = "b@example.com" }])`},
	{"vc_vdc_group", "vdc", "second", `vdc_uid = "second"`},
	{"zones_v2", "record", "www/A", `record_name = "www"; record_input = jsonencode([{ record = "192.0.2.1" }, { record = var.changed ? "192.0.2.3" : "192.0.2.2" }])`},
}

func (k childCase) address() string { return "nubes_" + k.service + "_" + k.noun + ".it" }

// addParents makes a parent for every case, and returns the configuration of the cases.
func (c *cloud) addParents() string {
	c.put("k8s_velero", "k8s_velero", nil)
	org := c.add("vc_org", "vc_org", nil)
	primary := c.put("vc_vdc", "primary", sandbox.Params{"organizationUid": org})
	c.put("vc_vdc", "second", sandbox.Params{"organizationUid": org})
	c.add("vc_vdc_group", "vc_vdc_group", sandbox.Params{"vdcUid": primary})
	c.add("zones_v2", "zones_v2", sandbox.Params{"zoneName": "example.com"})
	c.must(c.SetStatus(c.put("nextcloud", "nextcloud", nil), sandbox.Suspended))
	blocks := []string{`variable "changed" { default = false }` + "\n"}
	for _, k := range childCases {
		if len(c.Find(k.service, k.service)) == 0 {
			c.put(k.service, k.service, nil)
		}
		blocks = append(blocks, child(k.service+"_"+k.noun, "it", set(k.service+"_id", c.only(k.service, k.service).UID), strings.ReplaceAll(k.lines, "; ", "\n")))
	}
	return strings.Join(blocks, "")
}

// rows counts what the cloud holds of a case.
func (c *cloud) rows(k childCase) int {
	parent := c.only(k.service, k.service)
	if records, inParams := parent.Params["records"].([]any); inParams {
		return len(records)
	}
	if k.noun == "vdc" {
		return len(parent.Subresources[k.noun]) - 1 // the primary one
	}
	return len(parent.Subresources[k.noun])
}

func TestEverySubresourceGoesThroughItsWholeLife(t *testing.T) {
	t.Parallel()
	services, err := catalog.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	kinds := map[string]*catalog.Subresource{}
	for _, k := range childCases {
		kinds[k.address()] = services.Service(k.service).Subresource(k.noun)
	}
	wantEqual(t, "the count of types", len(kinds), 22)
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
		c := newCloud(t, sandbox.Options{})
		config := c.addParents()
		w := tftest.New(t, cli, c.endpoint)
		w.Config(config + `output "password" {
  value     = nubes_postgres_user.it.password
  sensitive = true
}`)
		w.Apply()
		t.Run("generated passwords are known in the same apply", func(t *testing.T) {
			for _, service := range []string{"postgres", "kafka", "mongodb", "clickhouse", "mariadb"} {
				password := w.Resource("nubes_" + service + "_user.it").Text("password")
				if password == "" || !strings.Contains(c.only(service, service).Vault["users"], password) {
					t.Errorf("the %s user's password %q is not the one in the vault", service, password)
				}
			}
			wantEqual[any](t, "the output", w.Output("password"), w.Resource("nubes_postgres_user.it").Text("password"))
		})
		t.Run("the verb add makes an object", func(*testing.T) { c.wantRan("vc_vdc_group", "vc_vdc_group", "create", "add_vdc") })

		w.Setenv("TF_VAR_changed", "true")
		updates := map[string]string{}
		for address, kind := range kinds {
			if kind.Update != nil {
				updates[address] = "update"
			}
		}
		wantChanges(t, w.Plan(), updates)
		w.Apply()
		t.Run("the verbs modify and update change an object in place", func(t *testing.T) {
			c.wantRan("llm_ai", "llm_ai", "create", "create_team", "create_secrets", "modify_team", "update_secrets")
			wantEqual(t, "the secret", fmt.Sprint(c.only("k8s_openbao", "k8s_openbao").Subresources["secrets"][0]["secretData"]), "map[key:second]")
			user := c.only("kafka", "kafka").Subresources["user"][0]
			wantEqual(t, "the Kafka user", fmt.Sprint(user["operations"], user["group"]), "[Read Write]shop")
		})

		// A second workspace imports everything, and then deletes it behind the back of the first.
		other := importChildren(t, c, w)
		other.Write("provider.tf", `provider "nubes" { delete_on_destroy = true }`)
		other.Destroy()
		creates := map[string]string{}
		for _, k := range childCases {
			if kinds[k.address()].Delete != nil {
				creates[k.address()] = "create"
			}
			wantEqual(t, "whether a real delete left "+k.address(), c.rows(k) > 0, kinds[k.address()].Delete == nil)
		}
		t.Run("an object removed elsewhere is planned again", func(t *testing.T) { wantChanges(t, w.Plan(), creates) })

		w.Apply()
		w.Destroy()
		for _, k := range childCases {
			ownsDatabase := k.service == "postgres" && k.noun == "user"
			wantEqual(t, "whether a plain destroy left "+k.address(), c.rows(k) > 0, kinds[k.address()].HoldsData || ownsDatabase)
		}
	})
}

func importChildren(t *testing.T, c *cloud, first *tftest.Workspace) *tftest.Workspace {
	w := tftest.New(t, first.CLI, c.endpoint)
	w.Setenv("TF_VAR_changed", "true")
	w.Config(first.Read("main.tf"))
	blocks, want := "", map[string]string{}
	for i, k := range childCases {
		name := k.name
		if name == "" {
			name = first.Resource(k.address()).Text("backup_name")
		}
		blocks += importBlock(k.address(), []string{k.service, c.only(k.service, k.service).UID}[i%2]+"/"+name)
		want[k.address()] = "import"
	}
	want["nubes_k8s_openbao_secrets.it"] = "update" // its data cannot be read, and so is sent
	w.Write("imports.tf", blocks)
	before := map[string][]string{}
	for _, k := range childCases {
		before[k.service] = c.only(k.service, k.service).Ran()
	}
	wantChanges(t, w.Plan(), want)
	w.Apply()
	for service, ran := range before {
		if service == "k8s_openbao" {
			ran = append(ran, "update_secrets")
		}
		c.wantRan(service, service, ran...)
	}
	for _, address := range []string{"nubes_postgres_user.it", "nubes_mariadb_user.it"} {
		wantEqual(t, "the imported password of "+address, w.Resource(address).Text("password"), first.Resource(address).Text("password"))
	}
	w.Remove("imports.tf")
	return w
}

func TestDestroyThenAdoptBringsAServerBackWithItsDatabases(t *testing.T) {
	c, w := start(t, sandbox.BusyConflict, sandbox.FalseFailures)
	c.addBackups()
	c.SetJobTime(5 * time.Millisecond)
	config := func(owner, role string) {
		w.Config(postgres("db", adopt) +
			child("postgres_user", "all", "count = 20", "postgres_id = nubes_postgres.db.id", `username = "user${count.index}"`, set("role", role), adopt) +
			child("postgres_database", "shop", "postgres_id = nubes_postgres.db.id", `db_name = "shop"`, "db_owner = nubes_postgres_user.all["+owner+"].username", adopt))
	}
	config("0", "app_user")
	w.Apply()
	t.Run("twenty users are made without a conflict", func(t *testing.T) {
		db := c.only("postgres", "db")
		wantEqual(t, "the counts of users, operations and drafts", fmt.Sprint(len(db.Subresources["user"]), len(db.Operations), len(db.Drafts)), "20 22 0")
	})
	password := w.Resource("nubes_postgres_user.all[0]").Text("password")

	config("1", "ddl_user")
	w.PlanFails().WantError(t, "nubes_postgres_user.all[0]", `the database "shop" needs it`)
	config("1", "app_user")
	w.PlanFails().WantError(t, "cannot change db_owner", "would lose its data")

	config("0", "app_user")
	w.Destroy().WantWarning(t, `"user0"`, `the database "shop"`, "delete_on_destroy")
	wantEqual(t, "the count of users left", len(c.only("postgres", "db").Subresources["user"]), 1)
	w.Apply()
	db := c.only("postgres", "db")
	wantEqual(t, "the database", fmt.Sprint(db.Status, db.Subresources["database"]), "running[map[dbName:shop dbOwner:user0]]")
	wantEqual(t, "whether a database was ever deleted", slices.Contains(db.Ran(), "delete_database"), false)
	wantEqual(t, "the owner's password", w.Resource("nubes_postgres_user.all[0]").Text("password"), password)
}

func (c *cloud) records(zone string) string {
	var records []string
	for _, record := range c.only("zones_v2", zone).Params["records"].([]any) {
		members := record.(map[string]any)
		records = append(records, fmt.Sprint(members["recordName"], " ", members["recordType"], " ", members["recordInput"]))
	}
	slices.Sort(records)
	return strings.Join(records, ", ")
}

func TestRecordsOfOneZoneLeaveEachOtherAlone(t *testing.T) {
	c, w := start(t)
	record := func(label, kind, value string) string {
		return child("zones_v2_record", label, "zones_v2_id = nubes_zones_v2.zone.id", `record_name = "@"`, set("record_type", kind),
			fmt.Sprintf("record_input = jsonencode([{ record = %q }])", value))
	}
	zone := func(records string) string {
		return block("zones_v2", "zone", `zone_name = "example.com"`, "records = jsonencode(["+records+"])")
	}
	const ns = `{ recordName = "ns", recordType = "A", recordInput = "192.0.2.9" }`
	a, mx := record("a", "A", "192.0.2.1"), record("mx", "MX", "10 mail.example.com.")
	w.Config(zone("") + a + mx + record("txt", "TXT", "first"))
	w.Apply()
	t.Run("records have different ids", func(t *testing.T) {
		wantEqual(t, "whether the ids differ", w.Resource("nubes_zones_v2_record.a").Text("id") != w.Resource("nubes_zones_v2_record.mx").Text("id"), true)
	})
	t.Run("a zone with an empty list leaves the records of other resources", func(t *testing.T) {
		wantEqual(t, "the records", c.records("zone"), "@ A 192.0.2.1, @ MX 10 mail.example.com., @ TXT first")
	})

	w.Config(zone(ns) + a + mx + record("txt", "TXT", "second"))
	w.Apply()
	wantEqual(t, "the records after a change", c.records("zone"), "@ A 192.0.2.1, @ MX 10 mail.example.com., @ TXT second, ns A 192.0.2.9")
	w.Config(zone("") + a + mx)
	w.Apply()
	t.Run("removing one type leaves the others under its name", func(t *testing.T) {
		wantEqual(t, "the records", c.records("zone"), "@ A 192.0.2.1, @ MX 10 mail.example.com.")
	})

	w.Succeeds(w.Run("state", "rm", "nubes_zones_v2_record.a"))
	diagnostics := w.ApplyFails()
	t.Run("a record that exists is found, and not made twice", func(t *testing.T) {
		diagnostics.WantWarning(t, "Name is taken", "@/A")
		diagnostics.WantError(t, "already exists", "@/A", "adopt_existing_on_create")
	})
}

func TestSubresourcesThatTheParentDoesNotShowAreKept(t *testing.T) {
	c, w := start(t, sandbox.HiddenSubresources)
	kafka, mariadb := c.put("kafka", "kafka", nil), c.put("mariadb", "mariadb", nil)
	c.must(c.Run(kafka, "create_topic", sandbox.Params{"nameTopic": "old", "partitions": 1, "replicas": 1}))
	topic := func(name, partitions string, lines ...string) string {
		return child("kafka_topic", name, append(lines, set("kafka_id", kafka), set("name_topic", name), "replicas = 1", "partitions = "+partitions)...)
	}
	rest := child("mariadb_database", "unnamed", set("mariadb_id", mariadb)) +
		child("kafka_user", "app", set("kafka_id", kafka), `username = "app"`, `name_topic = "*"`, `operations = "Read"`)
	w.Config(topic("new", "3") + topic("old", "2") + rest)
	w.ApplyFails().WantError(t, `topic "old"`, "already exists", "adopt_existing_on_create")
	t.Run("a name that is omitted comes from the live form", func(t *testing.T) {
		wantEqual[any](t, "the name", w.Resource("nubes_mariadb_database.unnamed").Text("db_name"), c.only("mariadb", "mariadb").Subresources["database"][0]["dbName"])
	})

	w.Config(topic("new", "6") + topic("old", "2", adopt) + rest)
	w.Apply()
	wantEqual(t, "the topics", fmt.Sprint(c.only("kafka", "kafka").Subresources["topic"]),
		"[map[nameTopic:old partitions:2 replicas:1] map[nameTopic:new partitions:6 replicas:1]]")
	w.Config(topic("new", "4") + topic("old", "2", adopt) + rest)
	w.PlanFails().WantError(t, "can only grow", "partitions")

	w.Config(topic("new", "6") + topic("old", "2", adopt) + rest)
	c.must(c.Run(kafka, "delete_user", sandbox.Params{"username": "app"}))
	w.Destroy().WantWarning(t, "gone already", `user "app"`)
}
