package lifecycle

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/sandbox"
)

func TestEveryRowOfTheDestroyTable(t *testing.T) {
	t.Parallel()
	for _, row := range []struct {
		service string
		policy  plan.Policy
		runs    string
	}{
		{"redis", keeping, ""},
		{"redis", plan.Policy{Keep: true, Delete: true}, ""}, // the provider block's delete_on_destroy loses to a resource's keep
		{"dnsrecord", keeping, ""},
		{"redis", deleting, "delete"},
		{"redis", plan.Policy{Delete: true, NoSuspend: true}, "delete"},
		{"flask", deleting, "suspend delete"},
		{"s3bucket", deleting, "delete"},
		{"redis", plan.Policy{}, "suspend"},
		{"redis", plan.Policy{NoSuspend: true}, ""},
		{"dnsrecord", plan.Policy{}, "delete"},
		{"s3bucket", plan.Policy{}, ""},
		{"zones_v2", plan.Policy{}, ""},
		{"vc_mgmt_sthutrval_cluster", deleting, ""},
	} {
		t.Run(fmt.Sprintf("%s %+v", row.service, row.policy), func(t *testing.T) {
			usually(t, func(w *world) {
				record := under(row.policy, w.put(row.service, "it", nil))
				// The second finds nothing left to do.
				for range 2 {
					w.must(w.run().remove(record))
				}
				instance, _ := w.Instance(record.UID)
				wantEqual(w.t, "what ran", strings.Join(instance.Ran()[1:], " "), row.runs)
				if instance.Status != sandbox.Deleted {
					w.wantWarning(record.UID, "delete_on_destroy")
				}
			})
		})
	}
}

func TestDeleteKeepsTheBackupBucketUnlessAsked(t *testing.T) {
	usually(t, func(w *world) {
		for i, value := range []plan.Value{{}, plan.Flag(true)} {
			record := under(deleting, w.addPostgres(fmt.Sprint("db", i)))
			record.Values["deleteS3Bucket"] = value
			w.must(w.run().remove(record))
			instance, _ := w.Instance(record.UID)
			wantEqual(w.t, "deleteS3Bucket", instance.Operations[1].Sent["deleteS3Bucket"], fmt.Sprint(i == 1))
		}
	})
}

func TestAContainerIsNotDeletedOverWhatItHolds(t *testing.T) {
	t.Parallel()
	for _, pair := range [][3]string{{"vapp", "vc_vm_v3", "vappUid"}, {"vc_vdc", "vapp", "vdcUid"}, {"vc_org", "vc_vdc", "organizationUid"}} {
		inWorld(t, sandbox.Options{}, func(w *world) {
			outer := under(deleting, w.put(pair[0], "outer", nil))
			inner := w.put(pair[1], "inner", sandbox.Params{pair[2]: outer.UID}).UID
			w.must(w.run().remove(outer))
			if pair[0] == "vapp" {
				w.want("vapp", "outer", sandbox.Running, "create")
				w.wantWarning(inner, "would power off", outer.UID)
			} else {
				w.want(pair[0], "outer", sandbox.Suspended, "create", "suspend")
			}
			w.wantWarning(inner, "still needs", outer.UID)

			w.must(w.SetStatus(inner, sandbox.Deleted))
			w.must(w.run().remove(outer))
			wantEqual(w.t, "the count of containers left", len(w.alive(pair[0], "outer")), 0)
		})
	}
}

func TestAZoneIsReconciledBeforeItsRecordsAreSentWhole(t *testing.T) {
	usually(t, func(w *world) {
		w.must(w.run().update(w.addZone("it"), "records", `[{"recordName":"a","recordInput":"192.0.2.1"}]`))
		w.want("zones_v2", "it", sandbox.Running, "create", "reconcile", "modify")
	})
}

func (w *world) addZone(name string) *plan.Record {
	return w.add("zones_v2", name, sandbox.Params{"zoneName": name + ".example.com"})
}

func TestABusyInstanceIsWaitedFor(t *testing.T) {
	usually(t, func(w *world) {
		w.SetJobTime(time.Minute)
		record := w.addRedis("it")
		w.must(w.Start(record.UID, "modify", sized("memory", 900)))
		w.must(w.run().update(record, cpu, "700"))
		w.must(w.Start(record.UID, "reconcile", nil))
		w.must(w.run().remove(record))
		instance := w.want("redis", "it", sandbox.Suspended, "create", "modify", "modify", "reconcile", "suspend")
		wantEqual(w.t, "CPU and memory", instance.Param(cpu)+" "+instance.Param(memory), "700 900")
	})
}

func TestDestroyLeavesAnInstanceThatWasAdoptedSince(t *testing.T) {
	usually(t, func(w *world) {
		old := w.addRedis("it")
		p := w.run()
		heir, err := p.apply(adopting(redis("it", "500")), nil)
		w.must(err)
		w.must(p.remove(old))
		// The run may also end before the old object is destroyed.
		p = w.run()
		w.must(second(p.refresh(heir)))
		w.must(p.remove(old))
		w.want("redis", "it", sandbox.Running, "create")

		w.must(w.run().remove(heir))
		w.want("redis", "it", sandbox.Suspended, "create", "suspend")
	})
}

func TestOnlyAListingProvesAnInstanceGone(t *testing.T) {
	usually(t, func(w *world) {
		record := w.addRedis("it")
		for name, answer := range map[string]struct {
			path, body string
			status     int
		}{
			"a gateway's page for all": {"/", "<html>404 not found</html>", http.StatusNotFound},
			"a 404 for the instance":   {record.UID, `{"message":"not found"}`, http.StatusNotFound},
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
			if _, err := w.run().refresh(record); err == nil {
				w.t.Errorf("%s was taken for an answer", name)
			}
			w.wantError(w.run().remove(record), record.UID)
		}
		w.gateway.Store(nil)
		for _, status := range []sandbox.Status{sandbox.Deleted, sandbox.Gone} {
			w.must(w.SetStatus(record.UID, status))
			if now, err := w.run().refresh(record); now != nil || err != nil {
				w.t.Errorf("an instance that is %s reads as %v, %v", status, now, err)
			}
			w.wantError(w.run().update(record, cpu, "700"), "is gone", "Plan again")
		}
	})
}

func TestAReviewEnvironmentComesAndGoesThirtyTimes(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]sandbox.Options{
		"names are freed": {},
		"names repeat":    {Quirks: []sandbox.Quirk{sandbox.DuplicateNames, sandbox.IgnoredFilters, sandbox.SmallPages, sandbox.ShiftingPages}},
		"names are held":  {Quirks: []sandbox.Quirk{sandbox.HeldNames}},
		"retention":       {Retention: true},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, options, func(w *world) {
				desired := flagged(object("vc_org", "review"), deleting)
				for round := range 30 {
					record, err := w.run().apply(desired, nil)
					if round > 0 && name == "names are held" {
						w.wantError(err, "held by the deleted instance", w.Find("vc_org", "review")[0].UID, "another resource_name")
						continue
					}
					if round > 0 && options.Retention {
						w.wantError(err, "already exists", "suspended", "adopt_existing_on_create = true")
						record, err = w.run().apply(adopting(desired), nil)
					}
					w.must(err)
					w.warnings = nil
					w.must(w.run().remove(record))
					if options.Retention {
						w.wantWarning("14 days", time.Now().UTC().AddDate(0, 0, 14).Format("2006-01-02"), w.only("vc_org", "review").UID)
					} else {
						wantEqual(w.t, "the count of instances left", len(w.alive("vc_org", "review")), 0)
					}
				}
			})
		})
	}
}

func TestAnInstanceWhoseWaitIsOverIsDeleted(t *testing.T) {
	t.Parallel()
	inWorld(t, sandbox.Options{Retention: true}, func(w *world) {
		record := under(deleting, w.add("vc_org", "it", nil))
		for range 2 {
			w.warnings = nil
			w.must(w.run().remove(record))
			w.wantWarning("14 days", w.only("vc_org", "it").UID)
		}
		time.Sleep(15 * 24 * time.Hour)
		w.must(w.run().remove(record))
		wantEqual(w.t, "the count of instances left", len(w.alive("vc_org", "it")), 0)
	})
}
