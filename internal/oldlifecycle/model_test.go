package lifecycle

import (
	"context"
	"flag"
	"maps"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/sandbox"
)

func TestMain(m *testing.M) {
	// Seeded and quick, unless the command line asks for more.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "25", "rapid.steps": "12", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// model is one resource as a CLI would keep it: a configuration, and a state that only a finished step writes.
type model struct {
	*world
	config    catalog.Values
	suspended bool
	uid       string
	// console holds what was last set outside, which must survive wherever the configuration is silent.
	console catalog.Values
}

var sizes = map[string]string{cpu: "cpu", memory: "memory", "clusterConfiguration.disk": "disk"}

func (m *model) apply(ctx context.Context, e *Engine) error {
	desired := m.redis("it", m.config[cpu])
	maps.Copy(desired.Values, m.config)
	target := Target{desired.Service, m.uid}
	if m.uid != "" {
		instance, err := e.Read(ctx, target)
		if err != nil {
			return err
		}
		if instance != nil {
			e.Recorded(target, "it")
			_, err = e.Update(ctx, target, Change{Set: m.config, Suspended: &m.suspended, mayResume: true})
			return err
		}
	}
	desired.Suspended = m.suspended
	instance, err := e.Create(ctx, desired)
	if err == nil {
		m.uid = instance.UID
	}
	return err
}

func (m *model) settle() {
	m.must(m.apply(m.ctx(), m.run()))
	instance := m.only("redis", "it")
	wantEqual(m.t, "the instance in state", m.uid, instance.UID)
	wantEqual(m.t, "whether it is suspended", instance.Status == sandbox.Suspended, m.suspended)
	want := maps.Clone(m.console)
	maps.Copy(want, m.config)
	for path, value := range want {
		wantEqual(m.t, path, instance.Param(path), value)
	}
	m.must(m.apply(m.ctx(), m.run()))
	wantEqual(m.t, "the count of operations after a second apply", len(m.only("redis", "it").Operations), len(instance.Operations))
}

func TestAnySequenceOfEditsConsoleChangesAndFaultsEndsInAgreement(t *testing.T) {
	t.Parallel()
	paths, values := rapid.SampledFrom(slices.Sorted(maps.Keys(sizes))), rapid.SampledFrom([]string{"600", "700", "800"})
	rapid.Check(t, func(t *rapid.T) {
		quirks := rapid.SliceOfDistinct(rapid.SampledFrom([]sandbox.Quirk{
			sandbox.DuplicateNames, sandbox.NoSecondPost, sandbox.BusyConflict, sandbox.LostPosts, sandbox.False500, sandbox.TextValues, sandbox.OtherIDs,
		}), rapid.ID).Draw(t, "quirks")
		m := &model{world: newWorld(t, sandbox.Options{Quirks: quirks, Seed: rapid.Uint64().Draw(t, "seed")}), config: catalog.Values{cpu: "600"}, console: catalog.Values{}}
		live := func(t *rapid.T, status sandbox.Status) string {
			if instance, _ := m.Instance(m.uid); instance.Status != status {
				t.Skip("the console offers this only in another status")
			}
			return m.uid
		}
		t.Repeat(map[string]func(*rapid.T){
			"edit":   func(t *rapid.T) { m.config[paths.Draw(t, "path")] = values.Draw(t, "value") },
			"toggle": func(*rapid.T) { m.suspended = !m.suspended },
			"faults": func(t *rapid.T) { m.SetFaults(rapid.SampledFrom([]float64{0, 0.2}).Draw(t, "share")) },
			"apply":  func(*rapid.T) { m.settle() },
			"crash": func(t *rapid.T) {
				m.stopAt(rapid.IntRange(1, 25).Draw(t, "request"), rapid.Bool().Draw(t, "after"), rapid.Bool().Draw(t, "killed"), m.apply)
			},
			"console resize": func(t *rapid.T) {
				uid, path, value := live(t, sandbox.Running), paths.Draw(t, "path"), values.Draw(t, "value")
				m.must(m.Run(uid, "modify", sandbox.Params{"clusterConfiguration": map[string]any{sizes[path]: value}}))
				m.console[path] = value
			},
			"console delete": func(t *rapid.T) {
				m.must(m.SetStatus(live(t, sandbox.Running), sandbox.Deleted))
				clear(m.console)
			},
			"console resume": func(t *rapid.T) { m.must(m.SetStatus(live(t, sandbox.Suspended), sandbox.Running)) },
		})
		m.settle()
	})
}
