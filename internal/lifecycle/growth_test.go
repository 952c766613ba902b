package lifecycle

import (
	"fmt"
	"testing"

	"terraform.local/nubes/internal/lifecycle/cloud"
	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/sandbox"
)

// A workload sets a world up for n things, and returns the work on them.
type workload func(w *world, n int) (work func(p *process, i int, name string) error)

func (w *world) zoneOf(n int) string {
	var rows []map[string]any
	for i := range n {
		rows = append(rows, map[string]any{"recordName": fmt.Sprint("n", i), "recordType": "A", "recordInput": "192.0.2.1", "recordTTL": 300})
	}
	uid := w.addZone("it").UID
	w.must(w.SetParams(uid, sandbox.Params{"records": rows}))
	return uid
}

var workloads = map[string]workload{
	"create applications": func(*world, int) func(*process, int, string) error {
		return func(p *process, _ int, name string) error { return p.create(object("http", name, "domain", name)) }
	},
	"create users": func(w *world, _ int) func(*process, int, string) error {
		uid := w.addPostgres("it").UID
		return func(p *process, _ int, name string) error { return p.create(user(uid, name)) }
	},
	"import records": func(w *world, n int) func(*process, int, string) error {
		uid := w.zoneOf(n)
		return func(p *process, _ int, name string) error {
			record, err := p.Identify(p.ctx, services.ResourceType("zones_v2_record"), uid+"/"+name+"/A", Options{})
			if err != nil {
				return err
			}
			return second(p.Import(p.ctx, record, Options{}))
		}
	},
	"plan records": func(w *world, n int) func(*process, int, string) error {
		uid := w.zoneOf(n)
		first := w.imported("zones_v2_record", uid+"/n0/A")
		return func(p *process, _ int, name string) error {
			record := first.Clone()
			record.Values["recordName"] = plan.Text(name)
			reading, err := p.Refresh(p.ctx, record, Options{})
			if err == nil {
				_, err = p.Outputs(p.ctx, reading.Record, reading.Instance, nil, true)
			}
			if err != nil {
				return err
			}
			return second(p.plan(zoneRecord(uid, name, "A", "192.0.2.1"), reading.Record))
		}
	},
	"look up instances": func(w *world, n int) func(*process, int, string) error {
		w.must(second(w.Seed("redis", "n", n, nil)))
		return func(p *process, i int, _ string) error {
			name := fmt.Sprint("n-", i+1)
			if found, err := p.List(p.ctx, cloud.Filter{Name: name, Exhaustive: true}); len(found) != 1 {
				return fmt.Errorf("found %d instances called %s: %w", len(found), name, err)
			}
			return second(p.Find(p.ctx, services.Service("redis"), name))
		}
	},
}

// prepare returns a run of a workload, which reports its count of requests.
func (load workload) prepare(w *world, n int) func() int {
	work := load(w, n)
	return func() int {
		p, before := w.run(), w.Requests("")
		for i := range n {
			w.must(work(p, i, fmt.Sprint("n", i)))
		}
		return w.Requests("") - before
	}
}

func TestTenTimesTheWorkTakesAtMostTwelveTimesTheRequests(t *testing.T) {
	t.Parallel()
	for name, load := range workloads {
		var requests [2]int
		for i, n := range []int{5, 50} {
			inWorld(t, sandbox.Options{}, func(w *world) { requests[i] = load.prepare(w, n)() })
		}
		if requests[1] > 12*requests[0] {
			t.Errorf("%s: 5 take %d requests, and 50 take %d", name, requests[0], requests[1])
		}
	}
}
