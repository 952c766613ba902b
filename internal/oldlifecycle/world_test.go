package lifecycle

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/sandbox"
)

// tester is what testing.T and rapid.T share.
type tester interface {
	Helper()
	Cleanup(func())
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// world is a sandbox on loopback, and a journal that outlasts each run.
type world struct {
	*sandbox.Sandbox
	t        tester
	services *catalog.Catalog
	endpoint string
	journal  Journal
	// gateway, if set, stands before the sandbox and reports whether it has answered.
	gateway atomic.Pointer[func(http.ResponseWriter, *http.Request) bool]

	mu       sync.Mutex
	warnings []string
}

func newWorld(t tester, options sandbox.Options) *world {
	t.Helper()
	w := &world{t: t, journal: &MemoryJournal{}}
	var err error
	w.Sandbox, err = sandbox.New(options)
	w.must(err)
	w.services, err = catalog.Builtin()
	w.must(err)
	server := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if gateway := w.gateway.Load(); gateway == nil || !(*gateway)(rw, r) {
			w.ServeHTTP(rw, r)
		}
	}))
	t.Cleanup(server.Close)
	w.endpoint = server.URL + sandbox.BasePath
	return w
}

func (w *world) intercept(gateway func(http.ResponseWriter, *http.Request) bool) {
	w.gateway.Store(&gateway)
}

// run returns the engine of a new process with the world's journal.
func (w *world) run() *Engine { return w.runWith(w.journal) }

func (w *world) runWith(journal Journal) *Engine {
	client, err := deck.New(deck.Config{
		Endpoint: w.endpoint, Token: "test-token", Referer: "https://console.example.test/",
		Backoff: func(failures int) time.Duration { return time.Duration(failures) * time.Millisecond },
	})
	w.must(err)
	return New(client, w.services, journal)
}

func (w *world) ctx() context.Context { return w.within(context.Background(), 0) }

func (w *world) within(ctx context.Context, timeout time.Duration) context.Context {
	return WithOptions(ctx, Options{Timeout: timeout, Warn: func(summary, detail string) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.warnings = append(w.warnings, summary+": "+detail)
	}})
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatalf("%v", err)
	}
}

func (w *world) add(service, name string, params sandbox.Params) Target {
	w.t.Helper()
	uid, err := w.Create(service, name, params)
	w.must(err)
	return Target{w.services.Service(service), uid}
}

func (w *world) addRedis(name string) Target {
	return w.add("redis", name, sandbox.Params{"accessConfiguration": map[string]any{"masterIpSpace": "no-needed", "slaveIpSpace": "no-needed"}})
}

func (w *world) addPostgres(name string) Target {
	s3 := w.add("s3", name+"-backups", sandbox.Params{"displayName": "backups"})
	return w.add("postgres", name, sandbox.Params{
		"accessConfiguration": map[string]any{"masterIpSpace": "no-needed", "slaveIpSpace": "no-needed"},
		"backupConfiguration": map[string]any{"s3Uid": s3.UID},
	})
}

const cpu, memory = "clusterConfiguration.cpu", "clusterConfiguration.memory"

func (w *world) redis(name, millicores string) Desired {
	return Desired{Service: w.services.Service("redis"), Name: name, Values: catalog.Values{
		"accessConfiguration.masterIpSpace": "no-needed", "accessConfiguration.slaveIpSpace": "no-needed", cpu: millicores,
	}}
}

func adopting(desired Desired) Desired {
	desired.Adopt = true
	return desired
}

func user(parent Target, name string) Child {
	return Child{parent.Service.Subresource("user"), parent.UID, catalog.Values{"username": name, "role": "app_user"}}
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

func holdsAll(text string, parts []string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
}

func (w *world) wantError(err error, parts ...string) {
	w.t.Helper()
	if _, explained := errors.AsType[*Error](err); !explained || !holdsAll(err.Error(), parts) {
		w.t.Errorf("got error %v, want one with %q", err, parts)
	}
}

func (w *world) wantWarning(parts ...string) {
	w.t.Helper()
	if !slices.ContainsFunc(w.warnings, func(warning string) bool { return holdsAll(warning, parts) }) {
		w.t.Errorf("got warnings %q, want one with %q", w.warnings, parts)
	}
}

func wantEqual[T comparable](t tester, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// together runs subtests many at a time. They mostly wait, so t.Parallel would leave the processors idle.
func together(t *testing.T, tests map[string]func(*testing.T)) {
	var all sync.WaitGroup
	slots := make(chan struct{}, 32)
	for name, test := range tests {
		slots <- struct{}{}
		all.Go(func() {
			defer func() { <-slots }()
			t.Run(name, test)
		})
	}
	all.Wait()
}
