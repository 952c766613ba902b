package lifecycle

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/sandbox"
)

func TestEveryCellOfTheAdoptMatrix(t *testing.T) {
	t.Parallel()
	type cell struct {
		// says is what the error holds; runs is what runs on the instance that was found, if there is no error.
		says []string
		runs string
	}
	bothWays := cell{says: []string{"already exists", "another resource_name", "adopt_existing_on_create = true"}}
	console := cell{says: []string{"already exists", "web console"}}
	wait := cell{says: []string{"already exists", "pending or in progress", "Wait"}}
	for status, row := range map[sandbox.Status][2]cell{
		sandbox.Running:    {bothWays, {}},
		sandbox.Suspended:  {bothWays, {runs: "resume"}},
		sandbox.NotCreated: {console, console},
		sandbox.Pending:    {wait, wait},
		sandbox.InProgress: {wait, wait},
		sandbox.Failed:     {console, console},
		"creating":         {console, console},
	} {
		for i, want := range row {
			t.Run(fmt.Sprintf("%s/adopt=%t", status, i == 1), func(t *testing.T) {
				w := newWorld(t, sandbox.Options{})
				found := w.addRedis("Db")
				w.must(w.SetStatus(found.UID, status))
				before := len(w.only("redis", "db").Operations)
				desired := w.redis("db", "500")
				desired.Adopt = i == 1
				instance, err := w.run().Create(w.ctx(), desired)
				if want.says != nil {
					w.wantError(err, append(want.says, found.UID, "status: ")...)
					wantEqual(t, "the count of writes", w.Requests("POST"), 0)
					return
				}
				w.must(err)
				wantEqual(t, "the instance", instance.UID+" "+instance.Status, found.UID+" running")
				wantEqual(t, "what ran", strings.Join(w.only("redis", "db").Ran()[before:], " "), want.runs)
			})
		}
	}
	for _, adopt := range []bool{false, true} {
		t.Run(fmt.Sprintf("none, deleted and two/adopt=%t", adopt), func(t *testing.T) {
			w := newWorld(t, sandbox.Options{})
			w.must(w.SetStatus(w.addRedis("deleted").UID, sandbox.Deleted))
			for _, name := range []string{"none", "deleted"} {
				desired := w.redis(name, "500")
				desired.Adopt = adopt
				w.must(creating(desired)(w.ctx(), w.run()))
				w.want("redis", name, sandbox.Running, "create")
			}
			twin, err := w.Put("redis", "NONE", nil)
			w.must(err)
			desired := w.redis("none", "500")
			desired.Adopt = adopt
			w.wantError(creating(desired)(w.ctx(), w.runWith(nil)), "already exists", twin, w.Find("redis", "none")[0].UID, "status: running")
		})
	}
}

func TestAdoptingARunningInstanceAppliesTheDifferences(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	w.must(w.Run(w.addRedis("it").UID, "modify", sandbox.Params{"clusterConfiguration": map[string]any{"memory": 4096}}))
	w.must(creating(adopting(w.redis("it", "900")))(w.ctx(), w.run()))
	instance := w.want("redis", "it", sandbox.Running, "create", "modify", "modify")
	wantEqual(t, "the CPU, and the memory that was omitted", instance.Param(cpu)+" "+instance.Param(memory), "900 4096")
}

func TestASuspendedInstanceThatDiffersIsNotResumed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	w.must(w.Run(w.addRedis("it").UID, "suspend", nil))
	w.wantError(creating(adopting(w.redis("it", "900")))(w.ctx(), w.run()), "cluster_configuration.cpu: configured 900, but the instance has 500")
	w.want("redis", "it", sandbox.Suspended, "create", "suspend")
}

func TestReferencesAreCheckedBeforeAnyResume(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	x, err := w.Put("vapp", "x", nil)
	w.must(err)
	y, err := w.Put("vapp", "y", nil)
	w.must(err)
	vm, err := w.Put("vc_vm_v3", "vm", sandbox.Params{"vappUid": strings.ToUpper(x)})
	w.must(err)
	w.must(w.SetStatus(vm, sandbox.Suspended))
	adopt := func(vapp string) error {
		return creating(Desired{Service: w.services.Service("vc_vm_v3"), Name: "vm", Values: catalog.Values{"vappUid": vapp}, Adopt: true})(w.ctx(), w.run())
	}
	w.wantError(adopt("y"), "vapp_uid", x+", status: running", y+", status: running")
	w.must(w.SetStatus(x, sandbox.Deleted))
	w.wantError(adopt(y), "vapp_uid", x+", status: deleted", y+", status: running")
	w.wantError(adopt(x), "vapp_uid", x+", status: deleted")
	w.wantError(adopt("x"), "vapp_uid", x+", status: deleted")
	wantEqual(t, "the count of writes", w.Requests("POST"), 0)

	w.must(w.SetStatus(x, sandbox.Suspended))
	w.must(adopt(x))
	w.want("vc_vm_v3", "vm", sandbox.Running, "create", "resume")
}

func TestAReferenceThatNamesNothingIsAnErrorBeforeAnythingIsMade(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	cache := w.addRedis("cache")
	for range 2 {
		_, err := w.Put("s3", "twins", nil)
		w.must(err)
	}
	for reference, says := range map[string]string{
		"nobody":                               `No s3 instance is called "nobody"`,
		"11111111-2222-4333-8444-555555555555": "no instance 11111111",
		cache.UID:                              "belongs to redis",
		"twins":                                "Give the UUID",
	} {
		desired := Desired{Service: w.services.Service("s3bucket"), Name: "it", Values: catalog.Values{"s3UserUid": reference, "bucketName": "it"}}
		w.wantError(creating(desired)(w.ctx(), w.run()), "s3_user_uid", says)
	}
	wantEqual(t, "the count of writes", w.Requests("POST"), 0)
}

func TestADomainHeldByAnotherServiceIsRefusedBeforeAnythingIsMade(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	owner := w.add("http", "owner", sandbox.Params{"domain": "shop"})
	err := creating(Desired{Service: w.services.Service("superset"), Name: "it", Values: catalog.Values{"domain": "shop"}})(w.ctx(), w.run())
	w.wantError(err, "domain is taken", owner.UID)
	wantEqual(t, "the count of writes", w.Requests("POST"), 0)
}

func TestARefusedValueIsNamedButNotShownAndLeavesNoPlaceholder(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	desired := w.redis("it", "600")
	desired.Values["clusterConfiguration.replicas"] = "4242"
	err := creating(desired)(w.ctx(), w.run())
	if w.wantError(err, "cluster_configuration.replicas"); strings.Contains(strings.SplitAfter(err.Error(), "):")[1], "4242") {
		t.Errorf("the error shows the value: %v", err)
	}
	wantEqual(t, "the count of instances", len(w.alive("redis", "it")), 0)
}

func TestARunThatAnswers500WithoutStartingIsReported(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	w.intercept(func(rw http.ResponseWriter, r *http.Request) bool {
		if strings.HasSuffix(r.URL.Path, "/run") {
			http.Error(rw, `{"ERROR":"key [RESPONSEHEADER] doesn't exist"}`, http.StatusInternalServerError)
		}
		return strings.HasSuffix(r.URL.Path, "/run")
	})
	create := creating(w.redis("it", "600"))
	w.wantError(create(w.ctx(), w.run()), "500", "RESPONSEHEADER")
	w.gateway.Store(nil)
	w.must(create(w.ctx(), w.run()))
	wantEqual(t, "the count of drafts left", len(w.want("redis", "it", sandbox.Running, "create").Drafts), 0)
}

func TestAnExhaustedQuotaLosesNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{Quota: 1})
	w.addRedis("first")
	create := creating(w.redis("it", "600"))
	w.wantError(create(w.ctx(), w.run()), "uota")
	w.SetQuota(2)
	w.must(create(w.ctx(), w.run()))
	wantEqual(t, "the status", w.only("redis", "it").Status, sandbox.Running)
}

func TestAJobPendingForEverGivesNoDuplicate(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{Quirks: []sandbox.Quirk{sandbox.DuplicateNames}})
	create := creating(Desired{Service: w.services.Service("dummy"), Name: "it", Values: catalog.Values{"resourceRealm": "dummy", "arr": "test", "failAtStart": "true"}})
	for range 2 {
		w.wantError(create(w.within(t.Context(), 50*time.Millisecond), w.run()), "pending for ever", "web console", w.only("dummy", "it").UID)
	}
	wantEqual(t, "the count of operations", len(w.only("dummy", "it").Operations), 1)
}
