package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/lifecycle/job"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/sandbox"
)

// tester is what testing.T, testing.B and rapid.T share.
type tester interface {
	Helper()
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
	Failed() bool
}

// world is a sandbox, and a journal that outlasts each run.
type world struct {
	*sandbox.Sandbox
	t            tester
	connection   deck.Config
	lag, latency time.Duration
	journal      journal.Journal
	// gateway, if set, stands before the sandbox and reports whether it has answered.
	gateway atomic.Pointer[func(http.ResponseWriter, *http.Request) bool]

	mu       sync.Mutex
	warnings plan.Problems
}

var services = func() *catalog.Catalog {
	builtin, err := catalog.Builtin()
	if err != nil {
		panic(err)
	}
	return builtin
}()

// newWorld needs no network, so that it can live on a fake clock.
func newWorld(t tester, options sandbox.Options) *world {
	t.Helper()
	w := &world{t: t, journal: &journal.Memory{}, lag: job.DefaultLag, latency: time.Millisecond}
	var err error
	w.Sandbox, err = sandbox.New(options)
	w.must(err)
	w.connection = deck.Config{Endpoint: "http://127.0.0.1:8080" + sandbox.BasePath, Token: "test-token", Referer: "https://console.example.test/", Transport: w}
	return w
}

// inWorld runs a test on a fake clock, so that every wait has its real length and costs nothing.
func inWorld(t *testing.T, options sandbox.Options, test func(*world)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) { test(newWorld(t, options)) })
}

// usually is inWorld on the platform that forgives most, but for the quirks.
func usually(t *testing.T, test func(*world), quirks ...sandbox.Quirk) {
	t.Helper()
	t.Parallel()
	inWorld(t, sandbox.Options{Quirks: quirks}, test)
}

func (w *world) serve(rw http.ResponseWriter, r *http.Request) {
	if gateway := w.gateway.Load(); gateway == nil || !(*gateway)(rw, r) {
		w.ServeHTTP(rw, r)
	}
}

// RoundTrip takes a moment, so that no two things happen at the same time.
func (w *world) RoundTrip(r *http.Request) (_ *http.Response, err error) {
	time.Sleep(w.latency)
	if r.Context().Err() != nil {
		return nil, context.Cause(r.Context())
	}
	defer func() {
		if cause := recover(); cause == http.ErrAbortHandler { //nolint:errorlint // as net/http tests it
			err = errors.New("connection reset")
		} else if cause != nil {
			panic(cause)
		}
	}()
	answer, received := httptest.NewRecorder(), r.Clone(r.Context())
	if received.Body == nil {
		received.Body = http.NoBody
	}
	w.serve(answer, received)
	if r.Context().Err() != nil {
		return nil, context.Cause(r.Context())
	}
	return answer.Result(), nil
}

func (w *world) intercept(gateway func(http.ResponseWriter, *http.Request) bool) {
	w.gateway.Store(&gateway)
}

// before does something once, just before the first request whose path ends so.
func (w *world) before(suffix string, do func()) {
	var done atomic.Bool
	w.intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if strings.HasSuffix(r.URL.Path, suffix) && !done.Swap(true) {
			do()
		}
		return false
	})
}

// process is one run of a front end.
type process struct {
	*Engine
	w       *world
	ctx     context.Context
	timeout time.Duration
}

// run starts a process with the world's journal, and runAlone one with a journal of its own.
func (w *world) run() *process      { return w.runWith(w.journal) }
func (w *world) runAlone() *process { return w.runWith(&journal.Memory{}) }

func (w *world) runWith(entries journal.Journal) *process {
	client, err := deck.New(w.connection)
	w.must(err)
	return &process{Engine: New(client, services, entries, w.lag), w: w, ctx: context.Background()}
}

func (p *process) within(timeout time.Duration) *process {
	p.timeout = timeout
	return p
}

func (p *process) options() Options {
	return Options{Timeout: p.timeout, Reporter: Reporter{Warn: p.w.warn}}
}

func (w *world) warn(problem *plan.Problem) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.warnings = append(w.warnings, problem)
}

func (p *process) apply(desired *plan.Desired, record *plan.Record) (*plan.Record, error) {
	result, err := p.Apply(p.ctx, desired, record, p.options())
	return result.Record, err
}

func (p *process) create(desired *plan.Desired) error { return second(p.apply(desired, nil)) }

func (p *process) update(record *plan.Record, pairs ...string) error {
	return second(p.apply(with(desiredFor(record), pairs...), record))
}

func (p *process) remove(record *plan.Record) error { return second(p.apply(nil, record)) }

func (p *process) refresh(record *plan.Record) (*plan.Record, error) {
	reading, err := p.Refresh(p.ctx, record, p.options())
	return reading.Record, err
}

// plan returns the plan's errors too, and passes its warnings on.
func (p *process) plan(desired *plan.Desired, record *plan.Record) (*plan.Plan, error) {
	planned, err := p.Plan(p.ctx, desired, record, p.options())
	if err != nil {
		return nil, err
	}
	return planned, p.options().Report(planned.Problems...)
}

func second[T any](_ T, err error) error { return err }

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatalf("%v", err)
	}
}

// made makes an object through the engine, and returns its record as the next refresh leaves it.
func (w *world) made(desired *plan.Desired) *plan.Record {
	w.t.Helper()
	record, err := w.run().apply(desired, nil)
	w.must(err)
	record, err = w.run().refresh(record)
	w.must(err)
	return record
}

// imported returns the record of an object that the console made, after its first apply. It costs no write.
func (w *world) imported(typeName, id string) *plan.Record {
	w.t.Helper()
	p := w.runAlone()
	record, err := p.Identify(p.ctx, services.ResourceType(typeName), id, Options{})
	w.must(err)
	reading, err := p.Import(p.ctx, record, Options{})
	w.must(err)
	reading.Record.Imported = false
	return reading.Record
}

func (w *world) add(service, name string, params sandbox.Params) *plan.Record {
	w.t.Helper()
	uid, err := w.Create(service, name, params)
	w.must(err)
	return w.imported(service, uid)
}

// put is add without the platform's checks.
func (w *world) put(service, name string, params sandbox.Params) *plan.Record {
	w.t.Helper()
	uid, err := w.Put(service, name, params)
	w.must(err)
	return w.imported(service, uid)
}

var noAddresses = map[string]any{"masterIpSpace": "no-needed", "slaveIpSpace": "no-needed"}

func (w *world) addRedis(name string) *plan.Record {
	return w.add("redis", name, sandbox.Params{"accessConfiguration": noAddresses})
}

func (w *world) addPostgres(name string) *plan.Record {
	s3 := w.add("s3", name+"-backups", sandbox.Params{"displayName": "backups"})
	return w.add("postgres", name, sandbox.Params{"accessConfiguration": noAddresses, "backupConfiguration": map[string]any{"s3Uid": s3.UID}})
}

const cpu, memory = "clusterConfiguration.cpu", "clusterConfiguration.memory"

func sized(member string, value any) sandbox.Params {
	return sandbox.Params{"clusterConfiguration": map[string]any{member: value}}
}

// object is an instance with its name, or anything else with its parent. The pairs are paths and values.
func object(typeName, nameOrParent string, pairs ...string) *plan.Desired {
	desired := &plan.Desired{Type: services.ResourceType(typeName), Parent: plan.Text(nameOrParent)}
	if desired.Type.Kind == catalog.InstanceType {
		desired.Name, desired.Parent = desired.Parent, plan.Value{}
	}
	return with(desired, pairs...)
}

// operation is the resource that runs any operation.
func operation(name, parent, runID string, pairs ...string) *plan.Desired {
	return with(&plan.Desired{Type: plan.AnyOperation(name), Parent: plan.Text(parent)}, append(pairs, catalog.RunID.Path, runID)...)
}

func with(desired *plan.Desired, pairs ...string) *plan.Desired {
	return edited(desired, func(d *plan.Desired) {
		for pair := range slices.Chunk(pairs, 2) {
			d.Values[pair[0]] = plan.Text(pair[1])
		}
	})
}

func edited(desired *plan.Desired, edit func(*plan.Desired)) *plan.Desired {
	copied := *desired
	copied.Values = plan.Values{}
	maps.Copy(copied.Values, desired.Values)
	edit(&copied)
	return &copied
}

// desiredFor is a file that sets nothing but what names a recorded object.
func desiredFor(record *plan.Record) *plan.Desired {
	desired := object(record.Type.Name, record.UID)
	if record.Type.Kind == catalog.InstanceType {
		desired.Name = plan.Text(record.Name)
	}
	for _, part := range record.Type.Key {
		desired.Values[part.Path] = record.Values[part.Path]
	}
	desired.Policy, desired.Triggers = record.Policy, record.Triggers
	return desired
}

func redis(name, millicores string) *plan.Desired {
	return object("redis", name, "accessConfiguration.masterIpSpace", "no-needed", "accessConfiguration.slaveIpSpace", "no-needed", cpu, millicores)
}

func user(parent, name string) *plan.Desired {
	return object("postgres_user", parent, "username", name, "role", "app_user")
}

func adopting(desired *plan.Desired) *plan.Desired {
	return edited(desired, func(d *plan.Desired) { d.Adopt = true })
}

func triggered(desired *plan.Desired, operation, text string) *plan.Desired {
	return edited(desired, func(d *plan.Desired) { d.Triggers = plan.Values{operation: plan.Text(text)} })
}

func suspended(desired *plan.Desired, on bool) *plan.Desired {
	return edited(desired, func(d *plan.Desired) { d.Suspended = plan.Flag(on) })
}

var deleting, keeping = plan.Policy{Delete: true}, plan.Policy{Keep: true}

func flagged(desired *plan.Desired, policy plan.Policy) *plan.Desired {
	return edited(desired, func(d *plan.Desired) { d.Policy = policy })
}

func under(policy plan.Policy, record *plan.Record) *plan.Record {
	record = record.Clone()
	record.Policy = policy
	return record
}

func (w *world) alive(service, name string) []sandbox.Instance {
	return slices.DeleteFunc(w.Find(service, name), func(i sandbox.Instance) bool { return i.Status == sandbox.Deleted })
}

// only returns the one instance of that name that is not deleted.
func (w *world) only(service, name string) sandbox.Instance {
	w.t.Helper()
	found := w.alive(service, name)
	if len(found) != 1 {
		w.t.Fatalf("the cloud has %d %s instances called %q, want 1", len(found), service, name)
	}
	return found[0]
}

// want checks an instance's status and every operation that has run on it.
func (w *world) want(service, name string, status sandbox.Status, operations ...string) sandbox.Instance {
	w.t.Helper()
	instance := w.only(service, name)
	if instance.Status != status || instance.Busy || !slices.Equal(instance.Ran(), operations) {
		w.t.Errorf("%q is %s (busy: %t) after %v, want %s after %v", name, instance.Status, instance.Busy, instance.Ran(), status, operations)
	}
	return instance
}

// history is an instance's status and every operation that has run on it, as in "deleted[create delete]".
func (w *world) history(uid string) string {
	instance, _ := w.Instance(uid)
	return fmt.Sprint(instance.Status, instance.Ran())
}

func holdsAll(text string, parts []string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
}

func (w *world) wantError(err error, parts ...string) {
	w.t.Helper()
	if _, explained := errors.AsType[*plan.Problem](err); !explained || !holdsAll(err.Error(), parts) {
		w.t.Errorf("got error %v, want one with %q", err, parts)
	}
}

func (w *world) warned(parts ...string) bool {
	return slices.ContainsFunc(w.warnings, func(warning *plan.Problem) bool { return holdsAll(warning.Error(), parts) })
}

func (w *world) wantWarning(parts ...string) {
	w.t.Helper()
	if !w.warned(parts...) {
		w.t.Errorf("got warnings %q, want one with %q", w.warnings, parts)
	}
}

func (w *world) wantNoWrite() {
	w.t.Helper()
	wantEqual(w.t, "the count of writes", w.Requests("POST"), 0)
}

func wantEqual[T comparable](t tester, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
