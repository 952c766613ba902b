package lifecycle

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/plan"
)

// block is an object under its address. A value "@address" stands for the UUID of another.
type block struct {
	address string
	*plan.Desired
}

// file has each block after those that it refers to.
type file []block

func (f file) find(address string) *plan.Desired {
	if i := slices.IndexFunc(f, func(b block) bool { return b.address == address }); i >= 0 {
		return f[i].Desired
	}
	return nil
}

// project is the least of a front end: it keeps records, plans in one process and applies in the next.
type project struct {
	*world
	records map[string]*plan.Record
	// order has the addresses as they were first recorded.
	order []string
	// said holds, by address, the warnings of its latest apply.
	said map[string][]*plan.Problem
}

func (w *world) project() *project {
	return &project{world: w, records: map[string]*plan.Record{}, said: map[string][]*plan.Problem{}}
}

func (pr *project) store(address string, record *plan.Record) {
	pr.records[address] = record
	if record == nil {
		delete(pr.records, address)
	} else if !slices.Contains(pr.order, address) {
		pr.order = append(pr.order, address)
	}
}

var reference = regexp.MustCompile(`(?:^|")@([\w.]+)`)

// resolve fills in the references of a block. Those to what is not among the known records are unknown.
func resolve(desired *plan.Desired, known map[string]*plan.Record) *plan.Desired {
	fill := func(value plan.Value) plan.Value {
		for _, match := range reference.FindAllStringSubmatch(value.Text, -1) {
			if known[match[1]] == nil {
				return plan.Value{State: plan.Unknown}
			}
			value.Text = strings.Replace(value.Text, "@"+match[1], known[match[1]].UID, 1)
		}
		return value
	}
	return edited(desired, func(d *plan.Desired) {
		d.Parent = fill(d.Parent)
		for path, value := range d.Values {
			d.Values[path] = fill(value)
		}
	})
}

// dropped lists the records that a file lacks, the newest first.
func (pr *project) dropped(f file) (addresses []string) {
	for _, address := range slices.Backward(pr.order) {
		if pr.records[address] != nil && f.find(address) == nil {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// plan refreshes the records, and returns the addresses for which the apply has something to do.
func (pr *project) plan(p *process, f file) (changes []string, err error) {
	for _, address := range pr.order {
		if record := pr.records[address]; record != nil {
			if record, err = p.refresh(record); err != nil {
				return nil, err
			}
			pr.store(address, record)
		}
	}
	changes = pr.dropped(f)
	for _, address := range changes {
		if _, err := p.plan(nil, pr.records[address]); err != nil {
			return nil, err
		}
	}
	known := maps.Clone(pr.records)
	for _, b := range f {
		planned, err := p.plan(resolve(b.Desired, known), pr.records[b.address])
		if err != nil {
			return nil, err
		}
		if planned.Action != plan.None {
			changes = append(changes, b.address)
		}
		if planned.Successor != nil {
			delete(known, b.address)
		}
	}
	return changes, nil
}

func (pr *project) apply(planner *process, f file) error {
	changes, err := pr.plan(planner, f)
	if err != nil {
		return err
	}
	planner.Close()
	p := pr.runWith(planner.journal)
	p.ctx, p.timeout = planner.ctx, planner.timeout
	for _, address := range changes {
		desired := f.find(address)
		if desired != nil {
			desired = resolve(desired, pr.records)
		}
		told := len(pr.warnings)
		record, err := p.apply(desired, pr.records[address])
		pr.said[address] = slices.Clone(pr.warnings[told:])
		if entries, mortal := p.journal.(*mortalJournal); !mortal || !entries.dead.Load() {
			pr.store(address, record)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// settle applies a file, which must work and leave an empty plan.
func (pr *project) settle(f file) {
	pr.t.Helper()
	pr.must(pr.apply(pr.run(), f))
	changes, err := pr.plan(pr.run(), f)
	pr.must(err)
	if len(changes) > 0 {
		pr.t.Fatalf("after the apply, the plan changes %v", changes)
	}
}

// truth is all that the cloud holds, by "name" for an instance and "name/kind/its own" for a subresource.
// Each has its values, and an instance also its UUID and status.
func (w *world) truth() map[string]catalog.Values {
	objects := map[string]catalog.Values{}
	for _, instance := range w.alive("", "") {
		service, name := services.Service(instance.Service), instance.Name
		if objects[name] != nil {
			name += " again"
		}
		values := catalog.Values{"uid": instance.UID, "status": string(instance.Status)}
		for _, leaf := range service.Params.Leaves() {
			values[leaf.Path] = instance.Param(leaf.Path)
		}
		objects[name] = values
		for _, kind := range service.Subresources {
			var rows []catalog.Values
			for _, item := range instance.Subresources[kind.Name] {
				row := catalog.Values{}
				for code, value := range item {
					row[code] = catalog.Text(value)
				}
				rows = append(rows, row)
			}
			if kind.RowsIn != "" {
				rows, _ = plan.Rows(kind, &plan.Instance{Params: instance.Params})
			}
			for _, row := range rows {
				objects[fmt.Sprint(name, "/", kind.Name, "/", kind.NameFor(row))] = row
			}
		}
	}
	return objects
}
