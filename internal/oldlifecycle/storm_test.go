package lifecycle

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"testing"

	"terraform.local/nubes/internal/catalog"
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
func weather(t *testing.T, seed uint64, quirks ...sandbox.Quirk) {
	const caches, accounts, users = 8, 12, 10
	w := newWorld(t, sandbox.Options{Seed: seed, Quirks: quirks})
	database := w.addPostgres("database")
	w.SetFaults(0.2)
	targets := make([]Target, caches+accounts)
	desired := func(i int, name string) Desired {
		if i < caches {
			return w.redis(name, "600")
		}
		return Desired{Service: w.services.Service("s3"), Name: name, Values: catalog.Values{"displayName": name}}
	}
	change := func(i int) (path, value string) {
		if i < caches {
			return cpu, "700"
		}
		return "maxBucketsPerUser", "7"
	}

	e := w.run()
	w.each(len(targets)+users, func(i int, name string) error {
		if i >= len(targets) {
			_, _, err := e.CreateChild(w.ctx(), user(database, name), false)
			return err
		}
		instance, err := e.Create(w.ctx(), desired(i, name))
		if err == nil {
			targets[i] = Target{desired(i, name).Service, instance.UID}
		}
		return err
	})
	e = w.run()
	w.each(len(targets), func(i int, name string) error {
		if instance, err := e.Read(w.ctx(), targets[i]); instance == nil {
			return errors.Join(err, fmt.Errorf("a refresh lost %s", name))
		}
		e.Recorded(targets[i], name)
		path, value := change(i)
		_, err := e.Update(w.ctx(), targets[i], Change{Set: catalog.Values{path: value}})
		return err
	})
	e = w.run()
	w.each(len(targets)+users, func(i int, name string) error {
		if i >= len(targets) {
			return e.DestroyChild(w.ctx(), ChildRemoval{Child: user(database, name)})
		}
		return e.Destroy(w.ctx(), Removal{Target: targets[i], Name: name, Policy: Policy{Delete: i%2 == 0}})
	})

	wantEqual(t, "the count of instances", len(w.Instances("")), len(targets)+2)
	for i, target := range targets {
		instance, _ := w.Instance(target.UID)
		path, value := change(i)
		wantEqual(t, instance.Name, fmt.Sprint(instance.Status, instance.Ran(), instance.Param(path)),
			[]string{"deleted[create modify delete]", "suspended[create modify suspend]"}[i%2]+value)
	}
	w.want("postgres", "database", sandbox.Running,
		slices.Concat([]string{"create"}, slices.Repeat([]string{"create_user"}, users), slices.Repeat([]string{"delete_user"}, users))...)
}

// The long suite has twenty seeds, and each quirk by itself.
func TestAStackSurvivesFaults(t *testing.T) {
	t.Parallel()
	together(t, map[string]func(*testing.T){
		"usual":  func(t *testing.T) { weather(t, 98) },
		"strict": func(t *testing.T) { weather(t, 99, strict...) },
		"unreliable": func(t *testing.T) {
			weather(t, 100, sandbox.LostPosts, sandbox.False500, sandbox.BrokenForms, sandbox.OddStatuses, sandbox.TextValues, sandbox.OtherIDs, sandbox.ShiftingPages)
		},
	})
}
