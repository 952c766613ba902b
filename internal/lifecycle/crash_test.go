package lifecycle

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/sandbox"
)

// scenario sets a world up, and returns the work to interrupt and a check of the end.
type scenario func(w *world) (work func(*process) error, check func())

func creating(desired *plan.Desired) func(*process) error {
	return func(p *process) error { return p.create(desired) }
}

func removing(record *plan.Record) func(*process) error {
	return func(p *process) error { return p.remove(record) }
}

func applying(desired *plan.Desired, record *plan.Record) func(*process) error {
	return func(p *process) error { return second(p.apply(desired, record)) }
}

// withQuota takes a modify after the create.
var withQuota = object("s3", "it", "displayName", "it", "maxBucketsPerUser", "7")

var scenarios = map[string]scenario{
	"create": func(w *world) (func(*process) error, func()) {
		return creating(withQuota), func() {
			wantEqual(w.t, "the quota", w.want("s3", "it", sandbox.Running, "create", "modify").Param("maxBucketsPerUser"), "7")
		}
	},
	"modify": func(w *world) (func(*process) error, func()) {
		return applying(triggered(redis("it", "900"), catalog.Reconcile, "1"), w.addRedis("it")), func() {
			wantEqual(w.t, "the CPU", w.want("redis", "it", sandbox.Running, "create", "modify", "reconcile").Param(cpu), "900")
		}
	},
	"suspend": func(w *world) (func(*process) error, func()) {
		return removing(w.addRedis("it")), func() { w.want("redis", "it", sandbox.Suspended, "create", "suspend") }
	},
	"delete": func(w *world) (func(*process) error, func()) {
		record := under(deleting, w.add("valo_tenant", "it", sandbox.Params{"domain": "tenant"}))
		return removing(record), func() { wantEqual(w.t, "the end", w.history(record.UID), "deleted[create suspend delete]") }
	},
	"adopt": func(w *world) (func(*process) error, func()) {
		w.must(w.Run(w.add("s3", "it", sandbox.Params{"displayName": "it"}).UID, "suspend", nil))
		return creating(adopting(withQuota)), func() { w.want("s3", "it", sandbox.Running, "create", "suspend", "resume", "modify") }
	},
	"subresource": func(w *world) (func(*process) error, func()) {
		return creating(user(w.addPostgres("it").UID, "app")), func() {
			wantEqual(w.t, "the count of users", len(w.want("postgres", "it", sandbox.Running, "create", "create_user").Subresources["user"]), 1)
		}
	},
	"backup": func(w *world) (func(*process) error, func()) {
		desired := object("postgres_backup", w.addPostgres("it").UID)
		var record *plan.Record
		return func(p *process) (err error) {
				record, err = p.apply(desired, nil)
				return err
			}, func() {
				backups := w.want("postgres", "it", sandbox.Running, "create", "create_backup").Subresources["backup"]
				wantEqual[any](w.t, "the backup's name", record.Values["backupName"].Text, backups[0]["backupName"])
			}
	},
	"operation": func(w *world) (func(*process) error, func()) {
		return creating(operation("restart", w.addPostgres("it").UID, "1")), func() { w.want("postgres", "it", sandbox.Running, "create", "restart") }
	},
}

// mortalJournal takes no more writes once its process is dead.
type mortalJournal struct {
	journal.Journal
	dead atomic.Bool
}

func (j *mortalJournal) Save(key journal.Key, entry journal.Entry) error {
	if j.dead.Load() {
		return nil
	}
	return j.Journal.Save(key, entry)
}

func (j *mortalJournal) Drop(key journal.Key) error {
	if j.dead.Load() {
		return nil
	}
	return j.Journal.Drop(key)
}

// stop is an interruption at a request, before or after the server acts on it. What is not a kill is a Ctrl-C.
type stop struct {
	request       int
	after, killed bool
	// writes says that reads are not counted.
	writes bool
	// mayMiss says that the work may end before the first such request.
	mayMiss bool
}

// stopAt runs work until it is stopped, and reports whether it got so far.
func (w *world) stopAt(at stop, work func(*process) error) bool {
	w.t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	entries := &mortalJournal{Journal: w.journal}
	var count atomic.Int32
	w.intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if at.writes && r.Method == http.MethodGet || int(count.Add(1)) != at.request {
			return false
		}
		defer cancel()
		entries.dead.Store(at.killed)
		if at.after {
			w.ServeHTTP(httptest.NewRecorder(), r)
		}
		panic(http.ErrAbortHandler)
	})
	p := w.runWith(entries)
	p.ctx = ctx
	err := work(p)
	w.gateway.Store(nil)
	if ctx.Err() == nil {
		w.must(err)
	}
	return ctx.Err() != nil
}

// sweep runs a test in a new world for each request in turn, until its work ends without having been stopped.
func sweep(t *testing.T, options sandbox.Options, at stop, test func(w *world, at stop) (stopped bool)) {
	t.Helper()
	for n, stopped := 1, true; stopped && !t.Failed(); n++ {
		// A kill and a Ctrl-C differ only in what the journal is still told, so they take turns.
		at.request, at.killed = n, at.after == (n%2 == 0)
		inWorld(t, options, func(w *world) {
			defer func() {
				if w.t.Failed() || n == 1 && !stopped && !at.mayMiss {
					w.t.Errorf("that was at %+v", at)
				}
			}()
			stopped = test(w, at)
		})
	}
}

// strict is the platform that forgives least.
var strict = []sandbox.Quirk{
	sandbox.BlockingDrafts, sandbox.NoSecondPost, sandbox.BusyConflict, sandbox.DuplicateNames, sandbox.NoSecondCreate, sandbox.NoPlaceholderDelete,
}

const shortJob = 200 * time.Millisecond

func TestTheNextRunFinishesWorkStoppedAtAnyRequest(t *testing.T) {
	t.Parallel()
	for name, set := range scenarios {
		for platform, quirks := range map[string][]sandbox.Quirk{"usual": nil, "strict": strict} {
			for _, after := range []bool{false, true} {
				t.Run(fmt.Sprintf("%s/%s/after=%t", name, platform, after), func(t *testing.T) {
					sweep(t, sandbox.Options{Quirks: quirks, JobTime: shortJob}, stop{after: after}, func(w *world, at stop) bool {
						work, check := set(w)
						stopped := w.stopAt(at, work)
						if stopped {
							w.must(work(w.run()))
						}
						check()
						return stopped
					})
				})
			}
		}
	}
}

func TestWithoutAJournalThereIsStillNoDuplicateAndTheErrorGivesTheWayOn(t *testing.T) {
	t.Parallel()
	sweep(t, sandbox.Options{Quirks: []sandbox.Quirk{sandbox.DuplicateNames}}, stop{after: true}, func(w *world, at stop) bool {
		desired := redis("it", "900")
		stopped := w.stopAt(at, creating(desired))
		before := w.alive("redis", "it")
		err := w.runAlone().create(desired)
		switch instance := w.only("redis", "it"); {
		case len(before) == 0:
			w.must(err)
		case instance.Status == sandbox.NotCreated:
			w.wantError(err, "already exists", instance.UID, "Remove it in the web console")
		default:
			w.wantError(err, "already exists", instance.UID, "adopt_existing_on_create = true")
			w.must(w.runAlone().create(adopting(desired)))
			w.want("redis", "it", sandbox.Running, "create")
		}
		return stopped
	})
}

func TestAJobThatOutlastsItsTimeoutIsFinishedByTheNextRun(t *testing.T) {
	t.Parallel()
	for name, operation := range map[string]string{
		"create": "create", "modify": "reconcile", "suspend": "suspend", "delete": "delete", "adopt": "resume",
		"subresource": "create_user", "backup": "create_backup", "operation": "restart",
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, sandbox.Options{}, func(w *world) {
				work, check := scenarios[name](w)
				w.NextJob(operation, sandbox.Stalls)
				for range 2 {
					w.wantError(work(w.run().within(time.Minute)), "Timed out", w.Find("", "it")[0].UID, "1m0s")
				}
				time.AfterFunc(time.Minute, w.Release)
				w.must(work(w.run()))
				check()
			})
		})
	}
}

func TestAChangedConfigurationIsAppliedAfterAnInterruptedCreate(t *testing.T) {
	t.Parallel()
	sweep(t, sandbox.Options{Quirks: []sandbox.Quirk{sandbox.BlockingDrafts, sandbox.NoSecondPost}}, stop{after: true}, func(w *world, at stop) bool {
		stopped := w.stopAt(at, creating(redis("it", "900")))
		w.must(w.run().create(redis("it", "700")))
		wantEqual(w.t, "the CPU", w.only("redis", "it").Param(cpu), "700")
		return stopped
	})
}

func TestAFailedCreateIsTriedAgainOnItsOwnPlaceholder(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		quirks []sandbox.Quirk
		fate   sandbox.Fate
		ran    []string
		stuck  bool
	}{
		"create runs again":      {nil, sandbox.Fails, []string{"create", "create"}, false},
		"created all the same":   {nil, sandbox.FailsButWorks, []string{"create"}, false},
		"status is a phrase":     {[]sandbox.Quirk{sandbox.OddStatuses}, sandbox.Fails, []string{"create", "create"}, false},
		"neither rerun nor gone": {[]sandbox.Quirk{sandbox.NoSecondCreate}, sandbox.Fails, []string{"create"}, true},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, sandbox.Options{Quirks: test.quirks}, func(w *world) {
				w.NextJob("create", test.fate)
				create := creating(redis("it", "900"))
				w.wantError(create(w.run()), "Operation failed", w.only("redis", "it").UID, "stays in the cloud with no record")
				if err := create(w.run()); test.stuck {
					w.wantError(err, w.want("redis", "it", sandbox.NotCreated, test.ran...).UID, "Remove it in the web console")
				} else {
					w.must(err)
					w.want("redis", "it", sandbox.Running, test.ran...)
				}
			})
		})
	}
}
