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

func TestEveryRowOfTheDestroyTable(t *testing.T) {
	t.Parallel()
	for _, row := range []struct {
		service string
		policy  Policy
		runs    string
	}{
		{"redis", Policy{Keep: true}, ""},
		{"redis", Policy{Keep: true, Delete: true}, ""}, // the provider block's delete_on_destroy loses to a resource's keep
		{"dnsrecord", Policy{Keep: true}, ""},
		{"redis", Policy{Delete: true}, "delete"},
		{"redis", Policy{Delete: true, NoSuspend: true}, "delete"},
		{"flask", Policy{Delete: true}, "suspend delete"},
		{"s3bucket", Policy{Delete: true}, "delete"},
		{"redis", Policy{}, "suspend"},
		{"redis", Policy{NoSuspend: true}, ""},
		{"dnsrecord", Policy{}, "delete"},
		{"s3bucket", Policy{}, ""},
		{"zones_v2", Policy{}, ""},
		{"vc_mgmt_sthutrval_cluster", Policy{Delete: true}, ""},
	} {
		t.Run(fmt.Sprintf("%s %+v", row.service, row.policy), func(t *testing.T) {
			w := newWorld(t, sandbox.Options{})
			uid, err := w.Put(row.service, "it", nil)
			w.must(err)
			// The second finds nothing left to do.
			for range 2 {
				w.must(w.run().Destroy(w.ctx(), Removal{Target: Target{w.services.Service(row.service), uid}, Name: "it", Policy: row.policy}))
			}
			instance, _ := w.Instance(uid)
			wantEqual(t, "what ran", strings.Join(instance.Ran()[1:], " "), row.runs)
			if instance.Status != sandbox.Deleted {
				w.wantWarning(uid, "delete_on_destroy")
			}
		})
	}
}

func TestDeleteKeepsTheBackupBucketUnlessAsked(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	for i, values := range []catalog.Values{nil, {"deleteS3Bucket": "true"}} {
		target := w.addPostgres(fmt.Sprint("db", i))
		w.must(w.run().Destroy(w.ctx(), Removal{Target: target, Policy: Policy{Delete: true}, Values: values}))
		instance, _ := w.Instance(target.UID)
		wantEqual(t, "deleteS3Bucket", instance.Operations[1].Sent["deleteS3Bucket"], fmt.Sprint(i == 1))
	}
}

func TestAContainerIsNotDeletedOverWhatItHolds(t *testing.T) {
	t.Parallel()
	for _, pair := range [][3]string{{"vapp", "vc_vm_v3", "vappUid"}, {"vc_vdc", "vapp", "vdcUid"}, {"vc_org", "vc_vdc", "organizationUid"}} {
		w := newWorld(t, sandbox.Options{})
		outer, err := w.Put(pair[0], "outer", nil)
		w.must(err)
		inner, err := w.Put(pair[1], "inner", sandbox.Params{pair[2]: outer})
		w.must(err)
		removal := Removal{Target: Target{w.services.Service(pair[0]), outer}, Policy: Policy{Delete: true}}
		w.must(w.run().Destroy(w.ctx(), removal))
		w.want(pair[0], "outer", sandbox.Suspended, "create", "suspend")
		w.wantWarning(inner, "still needs", outer)

		w.must(w.SetStatus(inner, sandbox.Deleted))
		w.must(w.run().Destroy(w.ctx(), removal))
		wantEqual(t, "the count of containers left", len(w.alive(pair[0], "outer")), 0)
	}
}

func TestAZoneIsReconciledBeforeItsRecordsAreSentWhole(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	zone := w.add("zones_v2", "it", sandbox.Params{"zoneName": "example.com"})
	_, err := w.run().Update(w.ctx(), zone, Change{Set: catalog.Values{"records": `[{"recordName":"a","recordInput":"192.0.2.1"}]`}})
	w.must(err)
	w.want("zones_v2", "it", sandbox.Running, "create", "reconcile", "modify")
}

func TestABusyInstanceIsWaitedFor(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{JobTime: 50 * time.Millisecond})
	target := w.addRedis("it")
	w.must(w.Start(target.UID, "modify", sandbox.Params{"clusterConfiguration": map[string]any{"memory": 900}}))
	_, err := w.run().Update(w.ctx(), target, Change{Set: catalog.Values{cpu: "700"}})
	w.must(err)
	w.must(w.Start(target.UID, "reconcile", nil))
	w.must(w.run().Destroy(w.ctx(), Removal{Target: target}))
	instance := w.want("redis", "it", sandbox.Suspended, "create", "modify", "modify", "reconcile", "suspend")
	wantEqual(t, "CPU and memory", instance.Param(cpu)+" "+instance.Param(memory), "700 900")
}

func TestDestroyLeavesAnInstanceThatWasAdoptedSince(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	old := Removal{Target: w.addRedis("it"), Name: "it", OwnedSince: time.Now().Add(-time.Hour)}
	e := w.run()
	w.must(creating(adopting(w.redis("it", "500")))(w.ctx(), e))
	w.must(e.Destroy(w.ctx(), old))
	// The run may also end before the old object is destroyed.
	e = w.run()
	e.Recorded(old.Target, "it")
	w.must(e.Destroy(w.ctx(), old))
	w.want("redis", "it", sandbox.Running, "create")

	w.must(w.run().Destroy(w.ctx(), Removal{Target: old.Target, Name: "it", OwnedSince: time.Now()}))
	w.want("redis", "it", sandbox.Suspended, "create", "suspend")
}

func TestOnlyAListingProvesAnInstanceGone(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	target := w.addRedis("it")
	for name, answer := range map[string]struct {
		path, body string
		status     int
	}{
		"a gateway's page for all": {"/", "<html>404 not found</html>", http.StatusNotFound},
		"a 404 for the instance":   {target.UID, `{"message":"not found"}`, http.StatusNotFound},
		"a 403":                    {"/", "", http.StatusForbidden},
		"a 500 that says so":       {"/", `{"ERROR":"instance not found"}`, http.StatusInternalServerError},
		"a page with status 200":   {"/", "<html>maintenance</html>", http.StatusOK},
	} {
		w.intercept(func(rw http.ResponseWriter, r *http.Request) bool {
			if strings.Contains(r.URL.Path, answer.path) {
				http.Error(rw, answer.body, answer.status)
			}
			return strings.Contains(r.URL.Path, answer.path)
		})
		if _, err := w.run().Read(w.ctx(), target); err == nil {
			t.Errorf("%s was taken for an answer", name)
		}
		w.wantError(w.run().Destroy(w.ctx(), Removal{Target: target}), target.UID)
	}
	w.gateway.Store(nil)
	for _, status := range []sandbox.Status{sandbox.Deleted, sandbox.Gone} {
		w.must(w.SetStatus(target.UID, status))
		if instance, err := w.run().Read(w.ctx(), target); instance != nil || err != nil {
			t.Errorf("an instance that is %s reads as %v, %v", status, instance, err)
		}
		_, err := w.run().Update(w.ctx(), target, Change{Set: catalog.Values{cpu: "700"}})
		w.wantError(err, "is gone", "Plan again")
	}
}

func TestAReviewEnvironmentComesAndGoesThirtyTimes(t *testing.T) {
	t.Parallel()
	tests := map[string]func(*testing.T){}
	for name, options := range map[string]sandbox.Options{
		"names are freed": {},
		"names repeat":    {Quirks: []sandbox.Quirk{sandbox.DuplicateNames, sandbox.IgnoredFilters, sandbox.SmallPages, sandbox.ShiftingPages}},
		"names are held":  {Quirks: []sandbox.Quirk{sandbox.HeldNames}},
		"retention":       {Retention: true},
	} {
		tests[name] = func(t *testing.T) {
			w := newWorld(t, options)
			desired := Desired{Service: w.services.Service("vc_org"), Name: "review"}
			for round := range 30 {
				instance, err := w.run().Create(w.ctx(), desired)
				if round > 0 && name == "names are held" {
					w.wantError(err, "held by the deleted instance", w.Find("vc_org", "review")[0].UID, "another resource_name")
					continue
				}
				if round > 0 && options.Retention {
					w.wantError(err, "already exists", "suspended", "adopt_existing_on_create = true")
					instance, err = w.run().Create(w.ctx(), adopting(desired))
				}
				w.must(err)
				w.warnings = nil
				removal := Removal{Target: Target{desired.Service, instance.UID}, Name: "review", Policy: Policy{Delete: true}}
				w.must(w.run().Destroy(w.within(t.Context(), 10*time.Millisecond), removal))
				if options.Retention {
					w.wantWarning("14 days", time.Now().UTC().AddDate(0, 0, 14).Format("2006-01"), w.only("vc_org", "review").UID)
				} else {
					wantEqual(t, "the count of instances left", len(w.alive("vc_org", "review")), 0)
				}
			}
		}
	}
	together(t, tests)
}

func TestAnInstanceWhoseWaitIsOverIsDeleted(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{Retention: true})
	removal := Removal{Target: w.add("vc_org", "it", nil), Policy: Policy{Delete: true}}
	for range 2 {
		w.warnings = nil
		w.must(w.run().Destroy(w.ctx(), removal))
		w.wantWarning("14 days", w.only("vc_org", "it").UID)
	}
	w.Advance(15 * 24 * time.Hour)
	w.must(w.run().Destroy(w.ctx(), removal))
	wantEqual(t, "the count of instances left", len(w.alive("vc_org", "it")), 0)
}
