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
	"terraform.local/nubes/internal/sandbox"
)

// scenario sets a world up, and returns the work to interrupt and a check of the end.
type scenario func(w *world) (work func(context.Context, *Engine) error, check func())

func creating(desired Desired) func(context.Context, *Engine) error {
	return func(ctx context.Context, e *Engine) error {
		_, err := e.Create(ctx, desired)
		return err
	}
}

var scenarios = map[string]scenario{
	"create": func(w *world) (func(context.Context, *Engine) error, func()) {
		// The quota takes a modify after the create.
		return creating(Desired{Service: w.services.Service("s3"), Name: "it", Values: catalog.Values{"displayName": "it", "maxBucketsPerUser": "7"}}), func() {
			wantEqual(w.t, "the quota", w.want("s3", "it", sandbox.Running, "create", "modify").Param("maxBucketsPerUser"), "7")
		}
	},
	"modify": func(w *world) (func(context.Context, *Engine) error, func()) {
		target := w.addRedis("it")
		return func(ctx context.Context, e *Engine) error {
				_, err := e.Update(ctx, target, Change{Set: catalog.Values{cpu: "900"}, Triggers: []Trigger{{catalog.Reconcile, "1"}}})
				return err
			}, func() {
				wantEqual(w.t, "the CPU", w.want("redis", "it", sandbox.Running, "create", "modify", "reconcile").Param(cpu), "900")
			}
	},
	"suspend": func(w *world) (func(context.Context, *Engine) error, func()) {
		removal := Removal{Target: w.addRedis("it"), Name: "it"}
		return func(ctx context.Context, e *Engine) error { return e.Destroy(ctx, removal) },
			func() { w.want("redis", "it", sandbox.Suspended, "create", "suspend") }
	},
	"delete": func(w *world) (func(context.Context, *Engine) error, func()) {
		removal := Removal{Target: w.add("valo_tenant", "it", sandbox.Params{"domain": "tenant"}), Name: "it", Policy: Policy{Delete: true}}
		return func(ctx context.Context, e *Engine) error { return e.Destroy(ctx, removal) }, func() {
			instance, _ := w.Instance(removal.UID)
			wantEqual(w.t, "the end", fmt.Sprint(instance.Status, instance.Ran()), "deleted[create suspend delete]")
		}
	},
	"adopt": func(w *world) (func(context.Context, *Engine) error, func()) {
		target := w.add("s3", "it", sandbox.Params{"displayName": "it"})
		w.must(w.Run(target.UID, "suspend", nil))
		return creating(Desired{Service: target.Service, Name: "it", Values: catalog.Values{"displayName": "it", "maxBucketsPerUser": "7"}, Adopt: true}),
			func() { w.want("s3", "it", sandbox.Running, "create", "suspend", "resume", "modify") }
	},
	"subresource": func(w *world) (func(context.Context, *Engine) error, func()) {
		child := user(w.addPostgres("it"), "app")
		return func(ctx context.Context, e *Engine) error {
				_, _, err := e.CreateChild(ctx, child, false)
				return err
			}, func() {
				wantEqual(w.t, "the count of users", len(w.want("postgres", "it", sandbox.Running, "create", "create_user").Subresources["user"]), 1)
			}
	},
	"backup": func(w *world) (func(context.Context, *Engine) error, func()) {
		parent := w.addPostgres("it")
		var name string
		return func(ctx context.Context, e *Engine) error {
				_, used, err := e.CreateChild(ctx, Child{Kind: parent.Service.Subresource("backup"), ParentUID: parent.UID}, false)
				name = used["backupName"]
				return err
			}, func() {
				backups := w.want("postgres", "it", sandbox.Running, "create", "create_backup").Subresources["backup"]
				wantEqual[any](w.t, "the backup's name", name, backups[0]["backupName"])
			}
	},
}

// mortalJournal takes no more writes once its process is dead.
type mortalJournal struct {
	Journal
	dead atomic.Bool
}

func (j *mortalJournal) Save(key string, entry Entry) error {
	if j.dead.Load() {
		return nil
	}
	return j.Journal.Save(key, entry)
}

func (j *mortalJournal) Drop(key string) error {
	if j.dead.Load() {
		return nil
	}
	return j.Journal.Drop(key)
}

// stopAt runs work that is stopped at its nth request, before or after the server acts. It reports whether it got so far.
func (w *world) stopAt(n int, after, killed bool, work func(context.Context, *Engine) error) bool {
	ctx, stop := context.WithCancel(w.ctx())
	defer stop()
	journal := &mortalJournal{Journal: w.journal}
	var count atomic.Int32
	w.intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if int(count.Add(1)) != n {
			return false
		}
		if after {
			w.ServeHTTP(httptest.NewRecorder(), r)
		}
		journal.dead.Store(killed)
		stop()
		panic(http.ErrAbortHandler)
	})
	err := work(ctx, w.runWith(journal))
	w.gateway.Store(nil)
	if ctx.Err() == nil {
		w.must(err)
	}
	return ctx.Err() != nil
}

// strict is the platform that forgives least.
var strict = []sandbox.Quirk{
	sandbox.BlockingDrafts, sandbox.NoSecondPost, sandbox.BusyConflict, sandbox.DuplicateNames, sandbox.NoSecondCreate, sandbox.NoPlaceholderDelete,
}

func TestTheNextRunFinishesWorkStoppedAtAnyRequest(t *testing.T) {
	t.Parallel()
	sweeps := map[string]func(*testing.T){}
	for name, set := range scenarios {
		for platform, quirks := range map[string][]sandbox.Quirk{"usual": nil, "strict": strict} {
			for _, after := range []bool{false, true} {
				sweeps[fmt.Sprintf("%s/%s/after=%t", name, platform, after)] = func(t *testing.T) {
					for n, stopped := 1, true; stopped && !t.Failed(); n++ {
						w := newWorld(t, sandbox.Options{Quirks: quirks, JobTime: 20 * time.Millisecond})
						work, check := set(w)
						// A kill and a Ctrl-C differ only in what the journal is still told, so they take turns.
						if stopped = w.stopAt(n, after, after == (n%2 == 0), work); stopped {
							if err := work(w.ctx(), w.run()); err != nil {
								t.Errorf("%v", err)
							}
						}
						if check(); t.Failed() || n == 1 && !stopped {
							t.Errorf("that was when stopped at request %d", n)
						}
					}
				}
			}
		}
	}
	together(t, sweeps)
}

func TestWithoutAJournalThereIsStillNoDuplicateAndTheErrorGivesTheWayOn(t *testing.T) {
	t.Parallel()
	for n, stopped := 1, true; stopped; n++ {
		w := newWorld(t, sandbox.Options{Quirks: []sandbox.Quirk{sandbox.DuplicateNames}})
		desired := w.redis("it", "900")
		stopped = w.stopAt(n, true, true, creating(desired))
		before := w.alive("redis", "it")
		_, err := w.runWith(nil).Create(w.ctx(), desired)
		switch instance := w.only("redis", "it"); {
		case len(before) == 0:
			w.must(err)
		case instance.Status == sandbox.NotCreated:
			w.wantError(err, "already exists", instance.UID, "Remove it in the web console")
		default:
			w.wantError(err, "already exists", instance.UID, "adopt_existing_on_create = true")
			w.must(creating(adopting(desired))(w.ctx(), w.runWith(nil)))
			w.want("redis", "it", sandbox.Running, "create")
		}
	}
}

func TestAJobThatOutlastsItsTimeoutIsFinishedByTheNextRun(t *testing.T) {
	t.Parallel()
	tests := map[string]func(*testing.T){}
	for name, operation := range map[string]string{
		"create": "create", "modify": "reconcile", "suspend": "suspend", "delete": "delete", "adopt": "resume", "subresource": "create_user", "backup": "create_backup",
	} {
		tests[name] = func(t *testing.T) {
			w := newWorld(t, sandbox.Options{})
			work, check := scenarios[name](w)
			w.NextJob(operation, sandbox.Stalls)
			for range 2 {
				w.wantError(work(w.within(t.Context(), 100*time.Millisecond), w.run()), "Timed out", w.Find("", "it")[0].UID, "operation_timeout")
			}
			time.AfterFunc(100*time.Millisecond, w.Release)
			w.must(work(w.ctx(), w.run()))
			check()
		}
	}
	together(t, tests)
}

func TestAChangedConfigurationIsAppliedAfterAnInterruptedCreate(t *testing.T) {
	t.Parallel()
	for n, stopped := 1, true; stopped; n++ {
		w := newWorld(t, sandbox.Options{Quirks: []sandbox.Quirk{sandbox.BlockingDrafts, sandbox.NoSecondPost}})
		stopped = w.stopAt(n, true, true, creating(w.redis("it", "900")))
		w.must(creating(w.redis("it", "700"))(w.ctx(), w.run()))
		wantEqual(t, fmt.Sprint("the CPU after a stop at request ", n), w.only("redis", "it").Param(cpu), "700")
	}
}

func TestAFailedCreateIsTriedAgainOnItsOwnPlaceholder(t *testing.T) {
	t.Parallel()
	tests := map[string]func(*testing.T){}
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
		tests[name] = func(t *testing.T) {
			w := newWorld(t, sandbox.Options{Quirks: test.quirks})
			w.NextJob("create", test.fate)
			create := creating(w.redis("it", "900"))
			w.wantError(create(w.ctx(), w.run()), "Operation failed", w.only("redis", "it").UID, "stays in the cloud but not in state")
			if err := create(w.ctx(), w.run()); test.stuck {
				w.wantError(err, w.want("redis", "it", sandbox.NotCreated, test.ran...).UID, "Remove it in the web console")
			} else {
				w.must(err)
				w.want("redis", "it", sandbox.Running, test.ran...)
			}
		}
	}
	together(t, tests)
}
