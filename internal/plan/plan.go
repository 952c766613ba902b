// Package plan holds every decision about a change: what differs, which operations mend it, what they are given,
// and what stands in the way. It does no I/O and knows no front end. Where a decision takes a fact that it has not
// been given, it names the fact in Needs and decides as far as it can; the engine reads the fact and asks again.
package plan

import (
	"slices"

	"terraform.local/nubes/internal/catalog"
)

// Action is what becomes of an object.
type Action string

// The actions.
const (
	None Action = "none"
	// Note changes the record alone: no operation runs.
	Note    Action = "record"
	Create  Action = "create"
	Adopt   Action = "adopt"
	Update  Action = "update"
	Replace Action = "replace"
	Suspend Action = "suspend"
	Keep    Action = "keep"
	Delete  Action = "delete"
)

// Plan is one object's change.
type Plan struct {
	Action Action
	// Desired is nil for a removal, and Record for a new object.
	Desired *Desired
	Record  *Record
	Steps   []*Step
	// Expect holds each parameter as the record will have it, and Changed names those that change in the cloud.
	Expect  Values
	Changed []string
	// Suspended is whether the instance will be suspended.
	Suspended Value
	// Forces names what cannot change in place: parameters, NameParam or ParentParam.
	Forces []string
	// MayReplace says that a value which is not known yet decides whether the object stays the same one.
	MayReplace bool
	// Successor is what is to be made in the place of the recorded object, if anything.
	Successor *Desired
	// Predecessor is the recorded object whose name a new one is to have.
	Predecessor *Record
	Problems    Problems
	// Needs are the facts that were missing. Until they are known, what rests on them is checked at apply.
	Needs []Need
}

// Make plans the way from a record to what is desired. Either may be nil.
func Make(desired *Desired, record *Record, facts Facts) *Plan {
	m := newMaker(desired, record, facts)
	switch {
	case desired == nil:
		m.remove()
	case m.Type.Kind == catalog.OperationType:
		m.run()
	case record == nil:
		m.create()
	default:
		m.update()
	}
	return m.Plan
}

// Runs reports whether the plan has a step with that operation.
func (p *Plan) Runs(operation string) bool {
	return slices.ContainsFunc(p.Steps, func(step *Step) bool { return step.Operation.Name == operation })
}

// Moves reports whether the plan may change an output that follows the parameters at these paths.
func (p *Plan) Moves(paths []string) bool {
	return p.MayReplace || p.Successor != nil || p.Record == nil ||
		slices.ContainsFunc(p.Changed, func(path string) bool { return slices.Contains(paths, path) })
}

// OnlyResizes reports whether all that the plan does is to change sizes.
func (p *Plan) OnlyResizes() bool {
	return p.Action == Update && !p.MayReplace && len(p.Steps) == 1 && p.Runs(catalog.Modify) && !slices.ContainsFunc(p.Changed, func(path string) bool {
		return !p.Desired.Type.Params.Find(path).Size
	})
}

// maker is one call of Make.
type maker struct {
	*Plan
	Type  *catalog.ResourceType
	facts Facts
	// what names the object for a message.
	what string
}

func newMaker(desired *Desired, record *Record, facts Facts) *maker {
	m := &maker{Plan: &Plan{Action: None, Desired: desired, Record: record, Expect: Values{}}, facts: facts}
	if record != nil {
		m.Type, m.what = record.Type, record.Describe()
	} else {
		m.what = desired.Describe()
	}
	if desired != nil {
		m.Type = desired.Type
	}
	return m
}

// knows reports whether a fact has been read, and asks for it if not.
func (m *maker) knows(need Need) bool {
	if !m.facts.Read[need] && !slices.Contains(m.Needs, need) {
		m.Needs = append(m.Needs, need)
	}
	return m.facts.Read[need]
}

// instance is the one that the object is or belongs to. It is nil if it has not been read, or is gone.
func (m *maker) instance() *Instance {
	m.knows(Need{Kind: NeedInstance})
	return m.facts.Instance
}

// gone reports whether that instance is known to be no more.
func (m *maker) gone() bool { return m.knows(Need{Kind: NeedInstance}) && m.facts.Instance == nil }

func (m *maker) label(path string) string {
	switch path {
	case NameParam:
		return "resource_name"
	case ParentParam:
		return m.Type.Parent
	}
	return m.Type.Params.Label(path)
}

func (m *maker) report(problem *Problem) { m.Problems = append(m.Problems, problem) }

// leaves are the parameters that the object itself holds, which those of delete are not.
func leaves(t *catalog.ResourceType) catalog.Params {
	if t.Kind == catalog.InstanceType {
		return t.Service.Params.Leaves()
	}
	return t.Params.Leaves()
}
