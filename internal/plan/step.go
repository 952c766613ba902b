package plan

import (
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
)

// Effect is what an operation should make the instance show.
type Effect int

// The effects.
const (
	Unseen Effect = iota
	Creates
	Modifies
	Stops
	Starts
	Deletes
	AddsRow
	ChangesRow
	RemovesRow
)

// Step is one operation. It holds all that is needed to work out, from a fresh read, what to send and whether to run at all.
type Step struct {
	Type      *catalog.ResourceType
	Operation *catalog.Operation
	Effect    Effect
	// Set holds the values to change, and Key names a subresource.
	Set, Key catalog.Values
	// RunID, if set, makes the operation run once for it, however often the run is interrupted.
	RunID Value
	// IsReconcile marks the reconcile before a list is sent whole. One serves all changes of a run.
	IsReconcile bool
	// Names are those that the parent held before the platform was asked to name one more.
	Names []string

	// restates says that the operation takes again the values that do not change.
	restates bool
	// idle says that it runs though nothing changes.
	idle bool
	// known holds those that the file or the record has, for where the cloud does not show them.
	known catalog.Values
	// unset lists the values that the object is known never to have been given.
	unset []string
	// pending lists the values that are not known yet.
	pending []string
	// shown holds the lists and documents that change, as the plan showed them, and claimed the user's items of shared ones.
	shown, claimed catalog.Values
}

func (m *maker) step(operation string, effect Effect) *Step {
	step := &Step{Type: m.Type, Operation: m.Type.Service.Operation(operation), Effect: effect}
	if step.Operation == nil {
		step.Operation = catalog.UnknownOperation(operation)
		m.report(Errorf("Instance cannot change its status", "%s needs a %s, and its service has no such operation.", m.what, operation).Then("Look at it in the web console."))
	}
	return step
}

// declared is every parameter that the catalog knows of the object that the step restates.
func (s *Step) declared() catalog.Params {
	switch {
	case s.Type.Kind == catalog.SubresourceType:
		return s.Type.Params
	case s.Type.Service == nil:
		return nil
	}
	return s.Type.Service.Params
}

func (s *Step) awaits(path string) bool {
	group, _, _ := strings.Cut(path, ".")
	return slices.ContainsFunc(s.pending, func(other string) bool { return other == path || other == group || other == AllArguments })
}

// Rechecks reports whether the step rests on what the instance shows, so that it must be read again just before the run.
func (s *Step) Rechecks() bool { return s.restates || s.Effect == RemovesRow }

// RestsOnState reports whether what the step sends, or takes along, depends on the parameters that the instance shows.
func (s *Step) RestsOnState() bool {
	return s.restates && s.Effect != ChangesRow || s.Effect != AddsRow && s.Key != nil && s.Type.Subresource.RowsIn != ""
}

// IsNamedIn reports whether a text of the platform speaks of the step's subresource.
func (s *Step) IsNamedIn(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(s.Type.Key, func(part *catalog.Param) bool {
		names := append(catalog.Strings(catalog.Open(s.Key[part.Path])), catalog.Strings(catalog.Open(s.Set[part.Path]))...)
		return slices.ContainsFunc(names, func(name string) bool { return name != "" && strings.Contains(text, strings.ToLower(name)) })
	})
}

// changeSteps are the operations that send values to an object that exists by then.
func (m *maker) changeSteps(set Values) []*Step {
	if len(set) == 0 {
		return nil
	}
	var step *Step
	if m.Type.Kind == catalog.SubresourceType {
		step = m.step(m.Type.Subresource.Update.Name, ChangesRow)
		step.Key = keyOf(m.Type, m.sendable(m.Type.Key, m.Desired.Values))
		if m.Record != nil {
			step.Key = m.Record.Resolved()
		}
	} else {
		step = m.step(catalog.Modify, Modifies)
	}
	step.Set, step.pending = m.sendable(m.Type.Params, set), unknownIn(set)
	step.shown, step.claimed = catalog.Values{}, catalog.Values{}
	shared := false
	for path := range set {
		leaf := m.Type.Params.Find(path)
		shared = shared || leaf.Shared && m.Type.Kind == catalog.InstanceType
		if m.Record != nil && m.Record.Values[path].IsKnown() {
			step.shown[path] = m.Record.Values[path].Text
			if m.claims(leaf) {
				step.claimed[path] = step.shown[path]
			}
		}
	}
	m.restating(step)
	if (shared && m.Action != Create) || m.Type.Kind == catalog.SubresourceType {
		return append(m.reconciling(), step)
	}
	return []*Step{step}
}

// reconciling is the step that must come before a list is sent whole, or a row is removed with its namesakes:
// the instance's state is only a record, and lacks whatever was added outside the platform.
func (m *maker) reconciling() []*Step {
	if m.Type.Kind == catalog.SubresourceType && m.Type.Subresource.RowsIn == "" || !m.Type.Service.Can(catalog.Reconcile) {
		return nil
	}
	step := m.step(catalog.Reconcile, Unseen)
	step.IsReconcile = true
	return []*Step{step}
}

// restating gives a step what the file and the record know, for the values that the cloud may not show.
func (m *maker) restating(step *Step) *Step {
	step.restates, step.known = len(step.Operation.Params) > 0, catalog.Values{}
	if !step.restates || m.Type.Kind == catalog.OperationType || m.Type.Kind == catalog.SettingType {
		return step
	}
	var live catalog.Values
	if m.facts.Final {
		live = m.facts.Instance.Values()
	}
	recorded := catalog.Values{}
	if m.Record != nil {
		recorded = m.Record.Resolved()
	}
	for _, leaf := range leaves(m.Type) {
		want := m.Desired.Values[leaf.Path]
		held, isHeld := recorded[leaf.Path]
		_, shown := live[leaf.Path]
		switch {
		case leaf.Momentary && want.IsKnown() && m.Type.Kind == catalog.SubresourceType:
			step.known[leaf.Path] = want.Text
		case leaf.Momentary:
		case want.State == Unknown:
			step.pending = append(step.pending, leaf.Path)
		// The record's value is the one that the plan showed, and may be a disk that has grown past the file's.
		case isHeld && !leaf.Hides(held) && !isConcealed(held) && (!want.WriteOnly || !want.IsKnown()):
			step.known[leaf.Path] = held
		case want.IsKnown():
			step.known[leaf.Path] = want.Text
		case m.Action == Create && leaf.Default != "":
			step.known[leaf.Path] = defaultOf(leaf)
		case !isHeld && m.neverSet(leaf):
			step.unset = append(step.unset, leaf.Path)
		}
		if text, isKnown := step.known[leaf.Path]; isKnown && !shown && m.facts.Final && !catalog.IsUUID(text) {
			step.known[leaf.Path] = m.resolve(leaf, text)
		}
	}
	return step
}

// neverSet reports whether the object is ours, and was given no value for a leaf.
func (m *maker) neverSet(leaf *catalog.Param) bool {
	if m.Record == nil {
		return m.Action == Create || m.facts.Origin == Begun
	}
	if m.Record.Foreign || m.Record.Values[leaf.Path].State == Hidden || slices.Contains(m.Record.Doubtful, leaf.Path) {
		return false
	}
	// Where nothing is shown, an operation that we have not seen may have set it.
	instance := m.facts.Instance
	return m.Type.Kind != catalog.InstanceType || instance == nil || len(instance.Params) > 0 || instance.LastOperation == m.Record.LastOperation
}

// neverGiven lists the values that a create or a modify left out or empty. Each replaces all of them.
func neverGiven(last *Run, params catalog.Params) (paths []string) {
	if last == nil || !last.Succeeded || last.Operation != catalog.Create && last.Operation != catalog.Modify {
		return nil
	}
	for _, leaf := range params.Leaves() {
		code, member, nested := strings.Cut(leaf.Path, ".")
		text := last.Posted[code]
		if members, _ := catalog.Open(text).(map[string]any); nested {
			text = catalog.Text(members[member])
		}
		if text == "" || text == "{}" || text == "[]" && !leaf.AccessList {
			paths = append(paths, leaf.Path)
		}
	}
	return paths
}

// Makes reports whether an operation with the posted values is one that makes the subresource with that key.
func Makes(kind *catalog.Subresource, key catalog.Values, posted map[string]string) bool {
	return (&Step{Operation: kind.Create, Set: takenBy(kind.Create, key)}).WasGiven(posted)
}

// WasGiven reports whether an operation was run with the step's values, as far as the platform shows them.
func (s *Step) WasGiven(posted map[string]string) bool {
	for path, want := range s.Set {
		code, member, nested := strings.Cut(path, ".")
		have := posted[code]
		if members, _ := catalog.Open(have).(map[string]any); nested {
			have = catalog.Text(members[member])
		}
		leaf := s.Operation.Params.Find(path)
		if have != want && (leaf == nil || !leaf.Matches(want, have) && (!leaf.Sensitive() || !catalog.IsMask(have))) {
			return false
		}
	}
	return true
}
