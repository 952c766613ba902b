package lifecycle

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/sandbox"
)

// each does a step for n things at once, as an apply does.
func (w *world) each(n int, step func(i int, name string) error) {
	w.t.Helper()
	var all sync.WaitGroup
	failures := make([]error, n)
	for i := range n {
		all.Go(func() { failures[i] = step(i, "n"+strconv.Itoa(i)) })
	}
	all.Wait()
	w.must(errors.Join(failures...))
}

// weather takes a stack of 30 resources through apply, change and destroy, with a fifth of the requests failing.
// No step may fail, and no operation may run twice.
func weather(w *world) {
	const caches, instances, users = 8, 20, 10
	database := w.addPostgres("database")
	w.SetFaults(0.2)
	desired := func(i int, name string) *plan.Desired {
		policy := plan.Policy{Delete: i%2 == 0}
		switch {
		case i < caches:
			return flagged(redis(name, "600"), policy)
		case i < instances:
			return flagged(object("s3", name, "displayName", name), policy)
		}
		return user(database.UID, name)
	}
	change := func(i int) (path, value string) {
		if i < caches {
			return cpu, "700"
		}
		return "maxBucketsPerUser", "7"
	}

	records := make([]*plan.Record, instances+users)
	p := w.run()
	w.each(len(records), func(i int, name string) (err error) {
		records[i], err = p.apply(desired(i, name), nil)
		return err
	})
	p = w.run()
	w.each(instances, func(i int, name string) (err error) {
		records[i], err = p.refresh(records[i])
		if records[i] == nil {
			return errors.Join(err, fmt.Errorf("a refresh lost %s", name))
		}
		path, value := change(i)
		records[i], err = p.apply(with(desired(i, name), path, value), records[i])
		return err
	})
	p = w.run()
	w.each(len(records), func(i int, _ string) error { return p.remove(records[i]) })

	wantEqual(w.t, "the count of instances", len(w.Instances("")), instances+2)
	for i, record := range records[:instances] {
		instance, _ := w.Instance(record.UID)
		path, value := change(i)
		wantEqual(w.t, instance.Name, w.history(record.UID)+instance.Param(path), []string{"deleted[create modify delete]", "suspended[create modify suspend]"}[i%2]+value)
	}
	w.want("postgres", "database", sandbox.Running,
		slices.Concat([]string{"create"}, slices.Repeat([]string{"create_user"}, users), slices.Repeat([]string{"delete_user"}, users))...)
}

// The long suite has twenty seeds, and each quirk by itself.
func TestAStackSurvivesFaults(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]sandbox.Options{
		"strict":    {Seed: 99, Quirks: strict},
		"transient": {Seed: 101, Quirks: []sandbox.Quirk{sandbox.LaggingParams, sandbox.LateRun, sandbox.LateVerdict}},
		"unreliable": {Seed: 100, Quirks: []sandbox.Quirk{
			sandbox.LostPosts, sandbox.False500, sandbox.BrokenForms, sandbox.OddStatuses, sandbox.TextValues, sandbox.OtherIDs, sandbox.ShiftingPages,
		}},
	} {
		t.Run(name, func(t *testing.T) { inWorld(t, options, weather) })
	}
}

func TestAStackSurvivesFaultsOnRealConnections(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{Seed: 98})
	server := httptest.NewServer(http.HandlerFunc(w.serve))
	defer server.Close()
	w.connection.Endpoint, w.connection.Transport, w.lag = server.URL+sandbox.BasePath, nil, 3*time.Second
	w.connection.Backoff = func(failures int) time.Duration { return time.Duration(failures) * time.Millisecond }
	weather(w)
}
