package provider_test

import (
	"slices"
	"testing"

	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tftest"
)

func record(name string, lines ...string) string {
	return block("dnsrecord", name, append(lines, `record_type = "A"`, set("record_name", name), `record_input = "192.0.2.1"`)...)
}

func TestAFlagProtectsAsSoonAsItIsInTheFile(t *testing.T) {
	t.Parallel()
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
		c := newCloud(t, sandbox.Options{})
		c.addBackups()
		c.add("zones_v2", "zone", sandbox.Params{"zoneName": "example.com"})
		w := tftest.New(t, cli, c.endpoint)
		const keep, wipe = "keep_on_destroy = true", "delete_on_destroy = true"
		config := func(flag string) string {
			return record("www", `zone_uid = "zone"`, flag) + postgres("db", wipe) +
				child("postgres_user", "app", "postgres_id = nubes_postgres.db.id", `username = "app"`, `role = "ddl_user"`) +
				child("postgres_database", "shop", "postgres_id = nubes_postgres.db.id", `db_name = "shop"`, "db_owner = nubes_postgres_user.app.username", flag)
		}
		w.Config(config("") + redis("cache", wipe))
		w.Apply()

		c.NextJob("modify", sandbox.Fails)
		w.Config(config("") + redis("cache", keep, sized("cpu = 900")))
		w.ApplyFails().WantError(t, "Operation failed")
		cache := w.Resource("nubes_redis.cache")
		wantEqual(t, "the flags and the CPU after a failed update",
			cache.Text("keep_on_destroy")+"/"+cache.Text("delete_on_destroy")+"/"+cache.Text("cluster_configuration.cpu"), "true//500")

		w.Config(config(keep))
		w.Destroy().WantWarning(t, `keep the database "shop"`)
		c.wantRan("redis", "cache", "create", "modify")
		c.wantRan("dnsrecord", "www", "create")
		wantEqual(t, "the count of databases", len(c.only("postgres", "db").Subresources["database"]), 1)
	})
}

func TestAnotherCloudNeverEmptiesState(t *testing.T) {
	c, w := start(t)
	w.Config(redis("it"))
	w.Apply()
	w.Setenv("NUBES_API_ENDPOINT", newCloud(t, sandbox.Options{}).endpoint)
	w.ApplyFails().WantError(t, "another cloud", c.endpoint, "state rm")
	w.DestroyFails("-refresh=false").WantError(t, "another cloud")

	// The same cloud at a new address has the instance.
	w.Setenv("NUBES_API_ENDPOINT", newGate(c).endpoint)
	w.Apply()
	c.wantRan("redis", "it", "create")
}

func TestTheTeardownOfATestRemovesWhatItMade(t *testing.T) {
	t.Parallel()
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
		c := newCloud(t, sandbox.Options{})
		w := tftest.New(t, cli, c.endpoint)
		w.Config(block("s3", "it", `display_name = "it"`) + block("s3bucket", "it", "s3_user_uid = nubes_s3.it.id", `bucket_name = "it"`))
		w.Write("it.tftest.hcl", "provider \"nubes\" { delete_on_destroy = true }\nrun \"first\" {}\nrun \"again\" {}\n")
		w.Init()
		w.Succeeds(w.Run("test"))
		made := c.Instances("")
		wantEqual(t, "the count of instances", len(made), 2)
		wantEqual(t, "whether one is left", slices.ContainsFunc(made, func(i sandbox.Instance) bool { return i.Status != sandbox.Deleted }), false)
	})
}

func TestAnUnknownValueIsNoChangeUntilItIsOne(t *testing.T) {
	t.Parallel()
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
		c := newCloud(t, sandbox.Options{Quirks: []sandbox.Quirk{sandbox.HeldNames}})
		db := c.put("postgres", "db", nil)
		c.add("zones_v2", "first", sandbox.Params{"zoneName": "example.com"})
		second := c.add("zones_v2", "second", sandbox.Params{"zoneName": "example.org"})
		w := tftest.New(t, cli, c.endpoint)
		config := func(round, zone string) {
			w.Config("resource \"terraform_data\" \"late\" {\n  triggers_replace = " + round + "\n  input = { " + set("db", db) + ", " + set("zone", zone) + " }\n}\n" +
				child("postgres_user", "app", "postgres_id = terraform_data.late.output.db", `username = "app"`, `role = "ddl_user"`) +
				record("www", "zone_uid = terraform_data.late.output.zone"))
		}
		config("1", "first")
		w.Apply()
		config("2", "first")
		w.Apply().WantWarning(t, "may be replaced", "zone_uid")
		c.wantRan("postgres", "db", "create", "create_user")
		c.wantRan("dnsrecord", "www", "create")

		// This cloud keeps the name of a deleted instance, and the record must resolve all the same.
		config("3", "second")
		w.Apply().WantWarning(t, "another name in the cloud")
		made, _ := c.Instance(w.Resource("nubes_dnsrecord.www").Text("id"))
		wantEqual(t, "the new record", string(made.Status)+" in "+made.Param("zoneUid"), "running in "+second)
		wantEqual(t, "the old record", c.Find("dnsrecord", "www")[0].Status, sandbox.Deleted)
	})
}

func TestReplacingAServerMakesItsObjectsAgain(t *testing.T) {
	c, w := start(t)
	c.addBackups()
	w.Config(postgres("db", "delete_on_destroy = true") +
		child("postgres_user", "app", "postgres_id = nubes_postgres.db.id", `username = "app"`, `role = "ddl_user"`) +
		child("postgres_database", "shop", "postgres_id = nubes_postgres.db.id", `db_name = "shop"`, "db_owner = nubes_postgres_user.app.username"))
	w.Apply()
	old := c.only("postgres", "db").UID
	w.PlanFails("-replace=nubes_postgres_user.app").WantError(t, `the database "shop" needs it`)
	w.Apply("-replace=nubes_postgres.db").WantWarning(t, `database "shop"`, "made again, empty")
	wantEqual(t, "whether the server is new", c.only("postgres", "db").UID != old, true)
	c.wantRan("postgres", "db", "create", "create_user", "create_database")
}

func TestAUserOfASuspendedServerGoesOnlyWithIt(t *testing.T) {
	c, w := start(t)
	c.addBackups()
	user := child("postgres_user", "leaver", "postgres_id = nubes_postgres.db.id", `username = "leaver"`, `role = "app_user"`)
	w.Config(postgres("db") + user)
	w.Apply()
	w.Config(postgres("db", "suspended = true") + user)
	w.Apply()
	w.Config(postgres("db", "suspended = true"))
	w.ApplyFails().WantError(t, "is suspended", `"leaver"`, "would remain")
	wantEqual(t, "the user in state", w.Resource("nubes_postgres_user.leaver").Text("username"), "leaver")
	w.Destroy()
	c.wantRan("postgres", "db", "create", "create_user", "suspend")
}
