package lifecycle

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/sandbox"
)

// These test what no single plan decides: it takes a journal, a job or time.

func (w *world) wantRecords(want ...string) {
	w.t.Helper()
	var got []string
	for _, row := range services.Service("zones_v2").Params.Find("records").Items(w.only("zones_v2", "it").Param("records")) {
		got = append(got, fmt.Sprint(row["recordName"], " ", row["recordInput"]))
	}
	if len(got) != len(want) || !holdsAll(strings.Join(got, "\n"), want) {
		w.t.Errorf("the zone has %q, want %q", got, want)
	}
}

func TestAWholeListIsNotSentFromAStateThatLags(t *testing.T) {
	usually(t, func(w *world) {
		zone, pr := w.addZone("it").UID, w.project()
		files := func(n string) file {
			return file{
				{"a", zoneRecord(zone, "a", "A", "192.0.2."+n)}, {"a text", zoneRecord(zone, "a", "TXT", "hello")},
				{"b", zoneRecord(zone, "b", "A", "192.0.2."+n)}, {"b text", zoneRecord(zone, "b", "TXT", "hello")},
			}
		}
		pr.settle(files("1"))
		pr.settle(files("2"))
		w.wantRecords("a 192.0.2.2", "b 192.0.2.2", "a hello", "b hello")
	}, sandbox.LaggingParams)
}

func TestARecordThatAppearsMeanwhileSurvivesItsSibling(t *testing.T) {
	t.Parallel()
	for name, appear := range map[string]func(w *world, add func()){
		"while the removal is drafted": func(w *world, add func()) { w.before("/validate-cfs", add) },
		"two seconds after reconcile": func(w *world, add func()) {
			w.before("/run", func() { time.AfterFunc(2*time.Second, add) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			usually(t, func(w *world) {
				zone := w.addZone("it").UID
				record := w.made(zoneRecord(zone, "www", "A", "192.0.2.1"))
				appear(w, func() {
					w.must(w.Force(zone, "create_record", sandbox.Params{"recordName": "www", "recordType": "TXT", "recordInput": `[{"record":"hello"}]`}))
				})
				w.must(w.run().remove(record))
				w.wantRecords("www hello")
			})
		})
	}
}

func TestAnUpdateThatTheCloudDoesNotTakeFails(t *testing.T) {
	t.Parallel()
	for _, quirk := range []sandbox.Quirk{sandbox.IgnoredValues, sandbox.AlteredValues} {
		inWorld(t, sandbox.Options{Quirks: []sandbox.Quirk{quirk}}, func(w *world) {
			w.wantError(w.run().update(w.addRedis("it"), cpu, "900"), "not applied", "cluster_configuration.cpu was to be 900")
			orders := resolve(topic("orders", "3"), map[string]*plan.Record{"parent": w.put("kafka", "bus", nil)})
			w.wantError(second(w.run().apply(with(orders, "partitions", "6"), w.made(orders))), "not applied", "partitions was to be 6")
		})
	}
}

func TestTheOrchestratorsNotFoundIsNoProofThatAUserIsGone(t *testing.T) {
	usually(t, func(w *world) {
		record := w.made(object("s3_sub_user", w.put("s3", "it", nil).UID, "subUserName", "reader", "subUserAccess", "read"))
		w.NextJob("delete_sub_user", sandbox.Fails)
		w.rewrite(func(_ string, document any) any {
			return spoil(spoil(document, []string{"instanceOperation", "errorLog"}, true), []string{"instanceOperation", "errorLog"}, "orchestrator communication error:404 not found")
		})
		w.wantError(w.run().remove(record), "Operation failed", "404 not found")
	}, sandbox.HiddenSubresources)
}

func TestAnEntryServesOneIntentAndOneResource(t *testing.T) {
	usually(t, func(w *world) {
		server := w.addPostgres("it").UID
		// Another resource of the same run, of the next apply, and another run_id after a kill.
		pr, first := w.project(), block{"first", operation("restart", server, "1")}
		w.must(pr.apply(w.run(), file{first, {"second", first.Desired}}))
		pr.settle(file{first, {"second", first.Desired}, {"third", first.Desired}})
		w.timesOut("restart", creating(operation("restart", server, "2")))
		w.must(w.run().create(operation("restart", server, "3")))
		w.want("postgres", "it", sandbox.Running, "create", "restart", "restart", "restart", "restart", "restart")

		pr = w.project()
		w.must(pr.apply(w.run(), file{{"cache", redis("cache", "600")}}))
		w.wantError(pr.apply(w.run(), file{{"cache", redis("cache", "600")}, {"copy", redis("cache", "700")}}), "already exists")
		w.want("redis", "cache", sandbox.Running, "create")
	})
}

func TestAFlagThatProtectsCountsBeforeItIsApplied(t *testing.T) {
	t.Parallel()
	for name, see := range map[string]func(*world, *plan.Desired, *plan.Record) *plan.Record{
		"only planned": func(w *world, desired *plan.Desired, record *plan.Record) *plan.Record {
			w.must(second(w.run().plan(desired, record)))
			return record
		},
		"beside a failed modify": func(w *world, desired *plan.Desired, record *plan.Record) *plan.Record {
			w.NextJob("modify", sandbox.Fails)
			record, err := w.runAlone().apply(desired, record)
			w.wantError(err, "Operation failed")
			return record
		},
	} {
		t.Run(name, func(t *testing.T) {
			usually(t, func(w *world) {
				record := see(w, flagged(redis("it", "900"), keeping), w.made(flagged(redis("it", "600"), deleting)))
				w.must(w.run().remove(record))
				wantEqual(w.t, "the status", w.only("redis", "it").Status, sandbox.Running)
			})
		})
	}
}

func TestAServerIsNotDeletedOverADatabaseThatIsKeptEvenWithANewJournal(t *testing.T) {
	usually(t, func(w *world) {
		f, pr := exampleOf(services.ResourceType("postgres_database")), w.project()
		for _, b := range f {
			b.Policy = deleting
		}
		f.last().Policy = keeping
		pr.settle(f)
		w.journal = &journal.Memory{}
		w.wantError(pr.apply(w.run(), nil), "s3 instance", "still needs")
		w.wantWarning("asked to keep", `database "shop"`)
		wantEqual(w.t, "the count of databases", len(w.only("postgres", "my-postgres").Subresources["database"]), 1)
	})
}

func TestARecordStillResolvesAfterAChangeOfItsTTL(t *testing.T) {
	t.Parallel()
	for _, quirks := range [][]sandbox.Quirk{nil, {sandbox.HeldNames}} {
		inWorld(t, sandbox.Options{Quirks: quirks}, func(w *world) {
			zone, pr := map[string]*plan.Record{"parent": w.addZone("zone")}, w.project()
			for _, ttl := range []string{"300", "600", "900"} {
				pr.settle(file{{"www", resolve(dnsRecord(ttl, "192.0.2.1"), zone)}})
				wantEqual(w.t, "the TTL", w.only("dnsrecord", "").Param("recordTTL"), ttl)
			}
		})
	}
}

func TestAnotherCloudEmptiesNoRecordButOneThatHasMovedGoesOn(t *testing.T) {
	usually(t, func(w *world) {
		record, other := w.made(redis("it", "600")), newWorld(w.t, sandbox.Options{})
		was := w.connection.Endpoint
		w.connection.Endpoint = strings.Replace(was, "8080", "8081", 1)
		other.connection.Endpoint = w.connection.Endpoint
		w.wantError(second(other.run().refresh(record)), "another cloud", was)
		w.wantError(other.run().remove(record), "another cloud", was)
		moved, err := w.run().refresh(record)
		w.must(err)
		wantEqual(w.t, "where it was last seen", moved.Cloud.Endpoint, w.connection.Endpoint)
	})
}

func TestOurOwnDraftDoesNotBlockUs(t *testing.T) {
	t.Parallel()
	kafka := func(w *world) map[string]*plan.Record {
		return map[string]*plan.Record{"parent": w.put("kafka", "it", nil)}
	}
	// Each returns work that is killed before it runs its draft, the work that follows, and what is to have run in the end.
	for name, set := range map[string]func(w *world) (killed, next func(*process) error, history string){
		"modify, then suspend": func(w *world) (_, _ func(*process) error, _ string) {
			record := w.addRedis("it")
			return applying(redis("it", "900"), record), removing(record), "suspended[create modify suspend]"
		},
		"suspend, then delete": func(w *world) (_, _ func(*process) error, _ string) {
			record := w.addRedis("it")
			return removing(record), removing(under(deleting, record)), "deleted[create suspend delete]"
		},
		"one topic, then another": func(w *world) (_, _ func(*process) error, _ string) {
			parent := kafka(w)
			return creating(resolve(topic("one", "3"), parent)), creating(resolve(topic("two", "3"), parent)), "running[create create_topic]"
		},
		"a topic's change, then its removal": func(w *world) (_, _ func(*process) error, _ string) {
			orders := flagged(resolve(topic("orders", "3"), kafka(w)), deleting)
			record := w.made(orders)
			return applying(with(orders, "partitions", "6"), record), removing(record), "running[create create_topic modify_topic delete_topic]"
		},
	} {
		t.Run(name, func(t *testing.T) {
			usually(t, func(w *world) {
				killed, next, history := set(w)
				p := w.run()
				ctx, kill := context.WithCancel(p.ctx)
				defer kill()
				w.before("/run", func() {
					kill()
					panic(http.ErrAbortHandler)
				})
				p.ctx = ctx
				w.wantError(killed(p), "Interrupted")
				w.must(next(w.run()))
				instance := w.Find("", "it")[0]
				wantEqual(w.t, "the end", w.history(instance.UID), history)
				for _, ran := range instance.Operations {
					if sent := fmt.Sprint(ran.Sent); strings.Contains(sent, "900") || strings.Contains(sent, ":one") || strings.Contains(sent, "partitions:6") {
						w.t.Errorf("the killed change took effect: %s", sent)
					}
				}
			}, sandbox.BlockingDrafts)
		})
	}
}

func TestARefusedValueLeavesNoDraftInTheWay(t *testing.T) {
	usually(t, func(w *world) {
		record := w.addRedis("it")
		w.wantError(w.run().update(record, "clusterConfiguration.replicas", "4242"), "refused")
		w.must(w.run().remove(record))
		wantEqual(w.t, "the status", w.only("redis", "it").Status, sandbox.Suspended)
	}, sandbox.BlockingDrafts)
}

func TestAnInstanceThatWasSuspendedForAReplacementIsOursToResume(t *testing.T) {
	usually(t, func(w *world) {
		old := w.made(adopting(redis("it", "600")))
		old.Replacement = &plan.Replacement{Adopts: true}
		w.must(w.run().remove(old))
		w.wantLeftover("for a replacement", old.UID)
		w.must(w.run().create(adopting(redis("it", "900"))))
		wantEqual(w.t, "the CPU", w.want("redis", "it", sandbox.Running, "create", "suspend", "resume", "modify").Param(cpu), "900")
	})
}

func (w *world) wantLeftover(parts ...string) {
	w.t.Helper()
	p := w.run()
	leftovers, err := p.Abandoned(p.ctx)
	w.must(err)
	if len(leftovers) != 1 {
		w.t.Fatalf("the leftovers are %v, want one", leftovers)
	}
	w.wantError(leftovers[0].Problem(), parts...)
}

func TestALeftoverIsToldFromWorkUnderWayAndComesWithItsCommand(t *testing.T) {
	usually(t, func(w *world) {
		w.NextJob("create", sandbox.Stalls)
		w.wantError(w.run().within(time.Minute).create(redis("it", "600")), "Timed out")
		w.wantLeftover("still under way")
		w.Release()
		w.wantLeftover("interrupted run made", "`nubes instance delete "+w.only("redis", "it").UID+"`")
		w.made(redis("it", "600"))

		server := w.addPostgres("db").UID
		w.timesOut("create_user", creating(user(server, "app")))
		w.wantLeftover(`user "app"`, "nubes instance run "+server+" delete_user --set 'username=app'")
	})
}

func TestWorkThatWasFinishedButNeverRecordedIsNamedOnceARunHasMetNoRecordOfIt(t *testing.T) {
	usually(t, func(w *world) {
		w.must(w.run().create(redis("it", "600")))
		p := w.run()
		leftovers, err := p.Abandoned(p.ctx)
		w.must(err)
		wantEqual(w.t, "the count of leftovers while a record may hold it", len(leftovers), 0)
		p.Close()
		w.wantLeftover("may not have recorded it", w.only("redis", "it").UID)
	})
}

func TestWithoutAJournalARestoreThatMayHaveRunStopsAndAnIntendedOneRuns(t *testing.T) {
	usually(t, func(w *world) {
		parent := map[string]*plan.Record{"parent": w.withRow("mongodb", "create_backup", sandbox.Params{"backupName": "nightly"})}
		first := resolve(rollback("1"), parent)
		w.timesOut("rollback", creating(first))
		w.wantError(w.runAlone().create(first), "has run already", "adopt_existing_on_create")
		record, err := w.runAlone().apply(adopting(first), nil)
		w.must(err)
		w.want("mongodb", "parent", sandbox.Running, "create", "create_backup", "rollback")
		w.must(second(w.runAlone().apply(with(first, catalog.RunID.Path, "2"), record)))
		w.want("mongodb", "parent", sandbox.Running, "create", "create_backup", "rollback", "rollback")

		server := w.addPostgres("db").UID
		for _, runID := range []string{"1", "2"} {
			w.must(w.runAlone().create(operation("create_backup", server, runID)))
		}
		w.want("postgres", "db", sandbox.Running, "create", "create_backup", "create_backup")
	})
}

func TestARunWhoseJobShowsLateIsSentOnce(t *testing.T) {
	t.Parallel()
	for _, quirks := range [][]sandbox.Quirk{{sandbox.LateRun}, {sandbox.LateRun, sandbox.False500}} {
		inWorld(t, sandbox.Options{Quirks: quirks}, func(w *world) {
			w.must(w.run().create(redis("it", "600")))
			wantEqual(w.t, "the count of runs", w.Requests("POST /instanceOperations/{uid}/run"), 1)
		})
	}
}

func TestALimitBoundsEverythingUnderIt(t *testing.T) {
	t.Parallel()
	const limit = 8 * time.Second
	hangs := func(part string) func(*world, string) {
		return func(w *world, _ string) {
			w.intercept(func(_ http.ResponseWriter, r *http.Request) bool {
				if strings.Contains(r.URL.RequestURI(), part) {
					<-r.Context().Done()
				}
				return false
			})
		}
	}
	for name, hinder := range map[string]func(w *world, uid string){
		"a poll that hangs":    hangs("dtFinish"),
		"a read that hangs":    hangs("/instances/"),
		"a write that hangs":   hangs("CfsParams"),
		"a server that's busy": func(w *world, uid string) { w.must(w.SetStatus(uid, sandbox.Pending)) },
		"a long Retry-After": func(w *world, _ string) {
			w.intercept(func(rw http.ResponseWriter, _ *http.Request) bool {
				rw.Header().Set("Retry-After", "30")
				rw.WriteHeader(http.StatusTooManyRequests)
				return true
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			usually(t, func(w *world) {
				server := w.addPostgres("it").UID
				hinder(w, server)
				p, began := w.run().within(limit), time.Now()
				w.each(10, func(_ int, name string) error {
					w.wantError(p.create(user(server, name)), "Timed out", "8s")
					return nil
				})
				if took := time.Since(began); took > limit+time.Second {
					w.t.Errorf("ten users gave up after %s", took)
				}
			})
		})
	}
}

func TestEachReadOfASharedAnswerHasItsOwnLimit(t *testing.T) {
	usually(t, func(w *world) {
		record := w.addPostgres("it")
		w.intercept(func(_ http.ResponseWriter, r *http.Request) bool {
			select {
			case <-r.Context().Done():
			case <-time.After(4 * time.Second):
			}
			return false
		})
		engine := w.run()
		w.each(3, func(i int, _ string) error {
			time.Sleep(time.Duration(i) * time.Millisecond)
			p, limit, began := *engine, []time.Duration{3 * time.Second, time.Second, time.Minute}[i], time.Now()
			_, err := p.within(limit).refresh(record)
			if limit == time.Minute {
				return err
			}
			w.wantError(err, "Timed out", limit.String())
			wantEqual(w.t, "the wait", time.Since(began).Round(time.Second), limit)
			return nil
		})
	})
}

func TestASlowCreateFitsTheDefaultLimit(t *testing.T) {
	t.Parallel()
	for service, minutes := range map[string]int{"postgres": 20, "kafka": 20, "rabbitmq": 20, "clickhouse": 20, "k8s_openbao": 20, "mongodb": 15, "pgadmin": 15} {
		inWorld(t, sandbox.Options{}, func(w *world) {
			f, pr := exampleOf(services.ResourceType(service)), w.project()
			pr.settle(f[:len(f)-1])
			w.SetJobTime(time.Duration(minutes)*time.Minute - 10*time.Second)
			pr.settle(f)
		})
	}
}

func TestEveryTypeIsMadePlansEmptyAndIsDestroyed(t *testing.T) {
	t.Parallel()
	for _, kind := range services.ResourceTypes() {
		t.Run(kind.Name, func(t *testing.T) {
			usually(t, func(w *world) {
				f, pr := exampleOf(kind), w.project()
				pr.settle(f)
				pr.settle(nil)
				for _, b := range f {
					if b.Type.Kind == catalog.InstanceType && b.Type.HoldsData() {
						w.only(b.Type.Service.Name, b.Name.Text)
					}
				}
			})
		})
	}
}
