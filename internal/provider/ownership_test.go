package provider_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tftest"
)

func TestATakenNameIsAWarningAtPlanAndAnErrorAtApply(t *testing.T) {
	c, w := start(t)
	uid := c.put("redis", "Db", nil)
	placeholder := c.put("redis", "stuck", nil)
	c.must(c.SetStatus(placeholder, sandbox.NotCreated))
	w.Config(redis("db") + redis("stuck", adopt) + block("s3bucket", "lost", `s3_user_uid = "nobody"`, `bucket_name = "a"`))
	diagnostics := w.ApplyFails()
	t.Run("both name both ways out, whatever the letter case", func(t *testing.T) {
		diagnostics.WantWarning(t, "Name is taken", uid, "another resource_name", "adopt_existing_on_create = true")
		diagnostics.WantError(t, "already exists", uid, "another resource_name", "adopt_existing_on_create = true", `resource_name = "db"`)
	})
	t.Run("a placeholder blocks its name even for adoption", func(t *testing.T) {
		diagnostics.WantError(t, placeholder, "not created", "web console")
	})
	t.Run("a reference to nothing is an error at its attribute", func(t *testing.T) {
		diagnostics.WantError(t, `No s3 instance is called "nobody"`, `s3_user_uid = "nobody"`)
	})
	wantEqual(t, "the count of writes", c.Requests("POST"), 0)
	wantEqual(t, "the count of resources in state", len(w.State()), 0)

	w.Config(block("s3bucket", "bare", `bucket_name = "a"`))
	w.PlanFails().WantError(t, "Missing required argument", "s3_user_uid")
}

func TestDestroyWarnsOfWhatStaysAtPlanAndAtApply(t *testing.T) {
	c, w := start(t)
	c.addBackups()
	w.Config(`provider "nubes" { delete_on_destroy = true }` + "\n" +
		redis("suspended", "delete_on_destroy = false") + redis("running", "delete_on_destroy = false", "suspend_on_destroy = false") +
		redis("kept", "keep_on_destroy = true") + postgres("deleted") + postgres("wiped", "delete_s3_bucket = true"))
	w.Apply()
	deleted, wiped := c.only("postgres", "deleted").UID, c.only("postgres", "wiped").UID
	plan := w.Plan("-destroy")
	applied := w.Succeeds(w.Run("apply", "-json", plan.File)).Diagnostics()
	for _, warnings := range []tftest.Diagnostics{plan.Diagnostics, applied} {
		warnings.WantWarning(t, "suspended, not deleted", `"suspended"`, "delete_on_destroy")
		warnings.WantWarning(t, "stays in the cloud", `"running"`, "delete_on_destroy")
		warnings.WantWarning(t, "stays in the cloud", `"kept"`, "delete_on_destroy")
		wantEqual(t, "the count of warnings", len(warnings), 3)
	}
	c.wantRan("redis", "suspended", "create", "suspend")
	c.wantRan("redis", "running", "create")
	c.wantRan("redis", "kept", "create")
	for uid, want := range map[string]string{deleted: "false", wiped: "true"} {
		instance, _ := c.Instance(uid)
		wantEqual(t, "the status and deleteS3Bucket of "+instance.Name, string(instance.Status)+" "+instance.Operations[1].Sent["deleteS3Bucket"], "deleted "+want)
	}
}

func TestReplacingNeverLeavesASuspendedOrDeletedInstanceInState(t *testing.T) {
	t.Parallel()
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
		c := newCloud(t, sandbox.Options{})
		w := tftest.New(t, cli, c.endpoint)
		const first, wipe = "lifecycle { create_before_destroy = true }", "delete_on_destroy = true"
		w.Config(redis("tainted", adopt) + redis("adopts", adopt) + redis("first", adopt, first) + redis("first-wipes", adopt, first, wipe) +
			redis("wipes", wipe) + redis("refuses") + redis("first-refuses", first))
		w.Apply()
		wiped := c.only("redis", "wipes").UID
		w.Succeeds(w.Run("taint", "nubes_redis.tainted"))
		var replace []string
		for _, name := range []string{"adopts", "first", "first-wipes", "wipes", "refuses", "first-refuses"} {
			replace = append(replace, "-replace=nubes_redis."+name)
		}
		failures := w.PlanFails(replace...).Errors()
		failures.WantError(t, "cannot be replaced", `"refuses"`, "Nothing is removed")
		failures.WantError(t, "cannot be replaced", `"first-refuses"`, "Nothing is removed")
		wantEqual(t, "the count of errors", len(failures), 2)
		w.Apply(replace[:4]...)
		for address, resource := range w.State() {
			instance, _ := c.Instance(resource.Text("id"))
			wantEqual(t, "the status of "+address, instance.Status, sandbox.Running)
		}
		wantEqual(t, "the count of resources in state", len(w.State()), 7)
		c.wantRan("redis", "tainted", "create", "suspend", "resume")
		c.wantRan("redis", "first", "create")
		c.wantRan("redis", "first-wipes", "create")
		wantEqual(t, "whether the wiped instance is new", c.only("redis", "wipes").UID != wiped, true)

		t.Run("a tainted resource can be planned and destroyed", func(t *testing.T) {
			w.Succeeds(w.Run("taint", "nubes_redis.first-refuses"))
			wantEqual(t, "the plan", w.Plan().Changes["nubes_redis.first-refuses"], "replace")
			w.ApplyFails().WantError(t, `"first-refuses"`, "already exists")
			w.Succeeds(w.Run("untaint", "nubes_redis.first-refuses"))
			w.Succeeds(w.Run("taint", "nubes_redis.refuses"))
			w.ApplyFails().WantError(t, `"refuses"`, "cannot be replaced")
			c.wantRan("redis", "refuses", "create")
			w.Destroy()
		})
	})
}

func TestImportThenDestroySuspends(t *testing.T) {
	c, w := start(t)
	c.put("redis", "it", nil)
	w.Config(redis("it"))
	w.Import("nubes_redis.it", "IT")
	w.Destroy("-refresh=false")
	c.wantRan("redis", "it", "create", "suspend")
}

func TestAfterAnImportWhatNoOperationCanSetIsOnlyRecorded(t *testing.T) {
	c, w := start(t)
	c.add("pgadmin", "it", sandbox.Params{"login": "a@example.com", "password": "planted-secret"})
	other := c.put("redis", "other", nil)
	config := func(revision string) string {
		return block("pgadmin", "it", `login = "a@example.com"`, `password = "planted-secret"`, set("git_revision", revision), `timeouts { update = "1m" }`)
	}
	w.Config(config("1") + importBlock("nubes_pgadmin.it", other) + redis("none") + importBlock("nubes_redis.none", "none"))
	failures := w.PlanFails()
	failures.WantError(t, "belongs to redis, not to pgadmin")
	failures.WantError(t, `No redis instance is called "none"`)

	w.Config(config("1") + importBlock("nubes_pgadmin.it", "it"))
	warnings := w.Apply()
	warnings.WantWarning(t, "only recorded", "git_revision")
	warnings.WantWarning(t, "only recorded", "password")
	c.wantRan("pgadmin", "it", "create")
	w.Config(config("2"))
	w.Apply()
	c.wantRan("pgadmin", "it", "create", "redeploy")
}

func TestAFailedCreateLeavesNoStateAndTheNextApplyGoesOn(t *testing.T) {
	c, w := start(t)
	c.NextJob("create", sandbox.FailsButWorks)
	w.Config(redis("half"))
	w.ApplyFails().WantError(t, "Operation failed", c.only("redis", "half").UID)
	slow := func(limit string) string {
		return dummy("slow", `operation_timeout = "1h"`, "timeouts { "+set("create", limit)+" }")
	}
	w.Config(dummy("failed", "fail_in_progress = true"))
	failures := w.ApplyFails()
	t.Run("what the file no longer has is named", func(t *testing.T) {
		failures.WantWarning(t, "unfinished", `"half"`, "nubes instance delete "+c.only("redis", "half").UID)
	})
	t.Run("a failure under HTTP 200 is an error with the platform's log and the leftover's UUID", func(t *testing.T) {
		failed := c.only("dummy", "failed")
		failures.WantError(t, failed.Operations[0].Error, failed.UID, "stays in the cloud with no record", "nubes operation show "+failed.Operations[0].UID)
	})
	c.NextJob("create", sandbox.Stalls)
	w.Config(slow("3s"))
	failures = w.ApplyFails()
	t.Run("a timeout does not lose the id, and says how to raise the limit", func(t *testing.T) {
		failures.WantError(t, "Timed out", "3s", c.only("dummy", "slow").UID, "timeouts block")
	})
	c.Release()
	wantEqual(t, "the count of resources in state", len(w.State()), 0)

	w.Config(redis("half") + dummy("failed", "fail_in_progress = false") + slow("1m"))
	if warnings := w.Apply(); warnings.Has("Name is taken") {
		t.Errorf("our own leftovers were taken for a stranger's: %v", warnings)
	}
	c.wantRan("redis", "half", "create")
	c.wantRan("dummy", "failed", "create", "create")
	c.wantRan("dummy", "slow", "create")
}

// gate stands before a sandbox, and lets a test answer requests in its place.
type gate struct {
	answer   atomic.Pointer[func(http.ResponseWriter, *http.Request) bool]
	endpoint string
}

func newGate(c *cloud) *gate {
	g := &gate{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if answer := g.answer.Load(); answer == nil || !(*answer)(w, r) {
			c.ServeHTTP(w, r)
		}
	}))
	c.t.Cleanup(server.Close)
	g.endpoint = server.URL + sandbox.BasePath
	return g
}

// fail answers every request whose path holds a text.
func (g *gate) fail(path string, status int, body string) {
	g.answer.Store(new(func(w http.ResponseWriter, r *http.Request) bool {
		if strings.Contains(r.URL.Path, path) {
			http.Error(w, body, status)
		}
		return strings.Contains(r.URL.Path, path)
	}))
}

func TestAFailedRefreshLosesNothing(t *testing.T) {
	t.Parallel()
	c := newCloud(t, sandbox.Options{Quirks: []sandbox.Quirk{sandbox.OldOutputs, sandbox.BrokenForms, sandbox.BrokenRealms, sandbox.False500}})
	g := newGate(c)
	w := tftest.New(t, tftest.AnyCLI(t), g.endpoint)
	w.Config(redis("it") + `data "nubes_realms" "it" { service = "redis" }`)
	warnings := w.Apply()
	t.Run("a false 500 on run is waited out, and a broken form gives way to the default one", func(*testing.T) { c.wantRan("redis", "it", "create") })
	t.Run("a broken realm list is a warning", func(t *testing.T) {
		warnings.WantWarning(t, "Realms could not be listed")
		wantEqual(t, "the first realm", w.Resource("data.nubes_realms.it").Text("realms.0"), "k8s-4-ext-nubes-ru")
	})
	t.Run("a host name that was cut short gets its realm", func(t *testing.T) {
		wantEqual(t, "the host", w.Resource("nubes_redis.it").Text("state_out_flat.internalConnect.master"), "redisk8s."+c.only("redis", "it").UID+".svc.k8s-4-ext-nubes-ru")
	})

	w.Config(redis("it"))
	g.fail("/vault/", http.StatusInternalServerError, `{"ERROR":"vault sealed"}`)
	w.Apply("-refresh-only").WantWarning(t, "Secrets could not be read", "vault sealed")
	t.Run("a vault that fails leaves the old secrets", func(t *testing.T) {
		wantEqual(t, "the secret", w.Resource("nubes_redis.it").Text("vault_secrets.adminPass"), c.only("redis", "it").Vault["adminPass"])
	})
	for status, body := range map[int]string{http.StatusNotFound: "<html>not found</html>", http.StatusInternalServerError: `{"ERROR":"not found"}`} {
		g.fail("/", status, body)
		w.ApplyFails("-refresh-only").WantError(t, c.only("redis", "it").UID, http.StatusText(status))
	}
	wantEqual(t, "the id", w.Resource("nubes_redis.it").Text("id"), c.only("redis", "it").UID)
}

func TestTheNextApplyFinishesAfterCtrlCOrAKill(t *testing.T) {
	t.Parallel()
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
		c := newCloud(t, sandbox.Options{JobTime: 200 * time.Millisecond, Quirks: []sandbox.Quirk{sandbox.DuplicateNames}})
		c.addBackups()
		g := newGate(c)
		w := tftest.New(t, cli, g.endpoint)
		w.Config(postgres("db") + child("postgres_user", "app", "postgres_id = nubes_postgres.db.id", `username = "app"`, `role = "app_user"`))
		// Each run is stopped once the server has acted on a request, and gets a little further than the one before.
		for i, path := range []string{"/instances", "/instanceOperationCfsParams", "/run", "/run"} {
			reached, released := make(chan struct{}), make(chan struct{})
			var once atomic.Bool
			g.answer.Store(new(func(_ http.ResponseWriter, r *http.Request) bool {
				if r.Method != http.MethodPost || !strings.HasSuffix(r.URL.Path, path) || once.Swap(true) {
					return false
				}
				c.ServeHTTP(httptest.NewRecorder(), r)
				close(reached)
				<-released
				return true
			}))
			apply := w.StartApply()
			select {
			case <-reached:
			case <-time.After(2 * time.Minute):
				t.Fatalf("the apply never posted to %s", path)
			}
			if (i%2 == 0) == cli.IsTerraform() {
				apply.Kill()
			} else {
				apply.Interrupt()
			}
			apply.Wait()
			close(released)
		}
		w.Apply()
		c.wantRan("postgres", "db", "create", "create_user")
		wantEqual(t, "whether the password is known", w.Resource("nubes_postgres_user.app").Text("password") != "", true)
	})
}

func TestAStackAppliesChangesAndIsDestroyedWhileAFifthOfTheRequestsFail(t *testing.T) {
	t.Parallel()
	c := newCloud(t, sandbox.Options{Faults: 0.2, Seed: 7})
	w := tftest.New(t, tftest.AnyCLI(t), c.endpoint)
	for _, quota := range []string{"5", "6"} {
		w.Config(`resource "nubes_s3" "it" {
  count                = 15
  resource_name        = "s3-${count.index}"
  display_name         = "account${count.index}"
  max_buckets_per_user = ` + quota + "\n}\n" +
			child("s3_sub_user", "it", "count = 15", "s3_id = nubes_s3.it[count.index].id", `sub_user_name = "app"`, `sub_user_access = "read"`))
		w.Apply("-parallelism=30")
	}
	w.Destroy("-parallelism=30")
	wantEqual(t, "the count of instances", len(c.Instances("")), 15)
	for _, instance := range c.Instances("") {
		c.wantRan("s3", instance.Name, "create", "modify", "create_sub_user", "modify", "delete_sub_user", "suspend")
	}
}
