package lifecycle

import (
	"flag"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/sandbox"
)

func TestMain(m *testing.M) {
	// Seeded and quick, unless the command line asks for more.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "100", "rapid.steps": "12", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	// The tests make much garbage and keep little.
	debug.SetGCPercent(400)
	os.Exit(m.Run())
}

// model is one resource as a CLI would keep it: a configuration, and a record that only a finished step writes.
type model struct {
	*world
	config    catalog.Values
	suspended bool
	record    *plan.Record
	// console holds what was last set outside, which must survive wherever the configuration is silent.
	console catalog.Values
}

var sizes = map[string]string{cpu: "cpu", memory: "memory", "clusterConfiguration.disk": "disk"}

func (m *model) apply(p *process) error {
	desired := suspended(redis("it", ""), m.suspended)
	maps.Copy(desired.Values, plan.ValuesOf(m.config))
	record := m.record
	if record != nil {
		var err error
		if record, err = p.refresh(record); err != nil {
			return err
		}
	}
	result, err := p.apply(desired, record)
	// An instance that stays suspended takes no new values, so the user starts it for that.
	if plan.Has(err, plan.IsSuspended) && m.suspended {
		if record, err = p.apply(suspended(desired, false), record); err == nil {
			result, err = p.apply(desired, record)
		}
	}
	if err == nil {
		m.record = result
	}
	return err
}

func (m *model) settle() {
	m.must(m.apply(m.run()))
	instance := m.only("redis", "it")
	wantEqual(m.t, "the instance in the record", m.record.UID, instance.UID)
	wantEqual(m.t, "whether it is suspended", instance.Status == sandbox.Suspended, m.suspended)
	want := maps.Clone(m.console)
	maps.Copy(want, m.config)
	for path, value := range want {
		wantEqual(m.t, path, instance.Param(path), value)
	}
	m.must(m.apply(m.run()))
	wantEqual(m.t, "the count of operations after a second apply", len(m.only("redis", "it").Operations), len(instance.Operations))
}

// check runs a property on a fake clock.
func check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) { rapid.SyncTest(t, property) })
}

func TestAnySequenceOfEditsConsoleChangesAndFaultsEndsInAgreement(t *testing.T) {
	paths, values := rapid.SampledFrom(slices.Sorted(maps.Keys(sizes))), rapid.SampledFrom([]string{"600", "700", "800"})
	check(t, func(t *rapid.T) {
		quirks := rapid.SliceOfDistinct(rapid.SampledFrom([]sandbox.Quirk{
			sandbox.DuplicateNames, sandbox.NoSecondPost, sandbox.BusyConflict, sandbox.LostPosts, sandbox.False500, sandbox.TextValues, sandbox.OtherIDs,
		}), rapid.ID).Draw(t, "quirks")
		m := &model{world: newWorld(t, sandbox.Options{Quirks: quirks, Seed: rapid.Uint64().Draw(t, "seed")}), config: catalog.Values{cpu: "600"}, console: catalog.Values{}}
		live := func(t *rapid.T, status sandbox.Status) string {
			if m.record == nil {
				t.Skip("there is no instance yet")
			}
			if instance, _ := m.Instance(m.record.UID); instance.Status != status {
				t.Skip("the console offers this only in another status")
			}
			return m.record.UID
		}
		t.Repeat(map[string]func(*rapid.T){
			"edit":   func(t *rapid.T) { m.config[paths.Draw(t, "path")] = values.Draw(t, "value") },
			"toggle": func(*rapid.T) { m.suspended = !m.suspended },
			"faults": func(t *rapid.T) { m.SetFaults(rapid.SampledFrom([]float64{0, 0.2}).Draw(t, "share")) },
			"apply":  func(*rapid.T) { m.settle() },
			"crash": func(t *rapid.T) {
				m.stopAt(stop{request: rapid.IntRange(1, 25).Draw(t, "request"), after: rapid.Bool().Draw(t, "after"), killed: rapid.Bool().Draw(t, "killed")}, m.apply)
			},
			"console resize": func(t *rapid.T) {
				uid, path, value := live(t, sandbox.Running), paths.Draw(t, "path"), values.Draw(t, "value")
				m.must(m.Run(uid, "modify", sized(sizes[path], value)))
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
