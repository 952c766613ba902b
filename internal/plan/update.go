package plan

import (
	"maps"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
)

// TriggerOperations are the operations that a trigger can ask for, in the order in which they run.
var TriggerOperations = []string{catalog.Redeploy, catalog.Reconcile}

// update plans the change of a recorded object.
func (m *maker) update() {
	after := m.Record.Values.Texts()
	maps.Copy(after, m.Desired.Values.Texts())
	var undecided []string
	note := func(path string, want Value) {
		if want.State == Unknown && !m.referentLeaves(path) {
			undecided = append(undecided, path)
		} else {
			m.Forces = append(m.Forces, path)
		}
	}
	if path, want, differs := m.identityChange(); differs {
		note(path, want)
	}
	for _, leaf := range leaves(m.Type) {
		expect, changes := m.compare(leaf, after)
		m.Expect[leaf.Path] = expect
		switch want := m.Desired.Values[leaf.Path]; {
		case !changes, m.respelt(leaf), m.onlyRecorded(leaf):
		case !m.Type.Fixed(leaf):
			m.Changed = append(m.Changed, leaf.Path)
			m.checkChange(leaf)
		case want.WriteOnly && want.Version == UnknownVersion:
			undecided = append(undecided, leaf.Path)
		case want.WriteOnly && !m.Record.Values[leaf.Path].IsKnown():
			m.Forces = append(m.Forces, leaf.Path)
		default:
			note(leaf.Path, want)
		}
	}
	m.Suspended = Flag(m.Record.Suspended)
	if m.Desired.Suspended.State != Absent {
		m.Suspended = m.Desired.Suspended
	}
	if len(m.Forces) > 0 {
		m.replace()
		return
	}
	if len(undecided) > 0 {
		m.postpone(undecided)
	}
	m.Steps = m.updateSteps()
	switch {
	case len(m.Steps) > 0 || len(undecided) > 0:
		m.Action = Update
		m.checkSteps()
	case !maps.Equal(m.Expect.Texts(), m.recordedTexts()) || m.Desired.Policy != m.Record.Policy:
		m.Action = Note
	}
	if m.Desired.Suspended.State == Absent && m.Record.Suspended && len(m.Steps) == 0 {
		m.report(stillSuspended(m.what))
	}
}

func (m *maker) recordedTexts() catalog.Values {
	texts := m.Record.Values.Texts()
	maps.DeleteFunc(texts, func(path, _ string) bool {
		_, own := m.Expect[path]
		return !own
	})
	return texts
}

func stillSuspended(what string) *Problem {
	return Warningf(IsSuspended, "%s is suspended.", what).Then("Set suspended = false to start it, or suspended = true to say that this is meant.")
}

// identityChange reports whether the instance's name or the object's parent is another than before.
func (m *maker) identityChange() (path string, want Value, differs bool) {
	name, parent := m.Desired.Name, m.Desired.Parent
	switch {
	case m.Type.Kind == catalog.InstanceType:
		// What was found under a name in any letter case keeps the cloud's spelling.
		same := name.Text == m.Record.Name || m.Record.Foreign && strings.EqualFold(name.Text, m.Record.Name)
		return NameParam, name, m.Record.Name != "" && (!name.IsKnown() || !same)
	case !parent.IsKnown():
		return ParentParam, parent, true
	case strings.EqualFold(parent.Text, m.Record.Name):
		return ParentParam, parent, false
	}
	return ParentParam, parent, !m.sameTarget(&catalog.Param{Path: ParentParam, RefServiceID: m.Type.Service.ID}, parent.Text, m.Record.UID)
}

// referentLeaves reports whether the instance that a reference names is to be deleted, so that the reference must change.
func (m *maker) referentLeaves(path string) bool {
	leaf := m.Type.Params.Find(path)
	if leaf == nil || !leaf.IsReference() {
		return false
	}
	change, _ := m.facts.plannedChange(strings.ToLower(m.Record.Resolved()[path]))
	return change.Deleted
}

// respelt reports whether a part of a subresource's name only has another letter case than the cloud gave it.
func (m *maker) respelt(leaf *catalog.Param) bool {
	want, held := m.Desired.Values[leaf.Path], m.Record.Values[leaf.Path]
	if !m.Record.Foreign || !slices.Contains(m.Type.Key, leaf) || !want.IsKnown() || !strings.EqualFold(want.Text, held.Text) {
		return false
	}
	m.Expect[leaf.Path] = held
	return true
}

// onlyRecorded reports whether a value is one that an import could not read, and that no operation could set either.
func (m *maker) onlyRecorded(leaf *catalog.Param) bool {
	held := m.Record.Values[leaf.Path]
	// The user may set it only later, when a modify asks for it.
	restated := m.Record.Foreign && leaf.Immutable && held.State == Absent
	if !m.Record.Imported && !restated || held.IsKnown() && !leaf.Hides(held.Text) || !m.Type.Fixed(leaf) && !leaf.Momentary {
		return false
	}
	m.report(recordedAfterImport(m.what, m.label(leaf.Path)).At(leaf.Path))
	return true
}

func recordedAfterImport(what, label string) *Problem {
	return Warningf(OnlyRecorded, "The import of %s could not read %s, so it is recorded as it is written, and no operation runs for it.", what, label).
		Then("If the cloud has another value, it keeps that one.")
}

// checkChange looks at one value that changes in place.
func (m *maker) checkChange(leaf *catalog.Param) {
	want, held, label := m.Desired.Values[leaf.Path], m.Record.Values[leaf.Path], m.label(leaf.Path)
	switch {
	case want.State == Unknown:
	case leaf.GrowOnly && catalog.Lower(want.Text, held.Text):
		m.report(Errorf("Value can only grow", "The platform cannot lower %s of %s from %s to %s.", label, m.what, held.Text, want.Text).
			Then("Set it to %s or more.", held.Text).At(leaf.Path))
	case leaf.Shared && !m.claims(leaf):
		if _, others := leaf.Partition(held.Text, want.Text); len(others) > 0 {
			m.report(Warningf("Items stay in the cloud", "%d of the items that %s drops were read from the cloud, not written from here, so they stay.", len(others), label).
				Then("To remove one, apply it in this list first.").At(leaf.Path))
		}
	case m.facts.Final || !leaf.Confidential():
	case m.Record.Foreign && leaf.Sensitive() && (held.State == Absent || leaf.Hides(held.Text)):
		m.report(Warningf("Value is overwritten", "The cloud does not show %s of %s, so the one that is set here replaces it, whatever it is.", label, m.what).At(leaf.Path))
	case held.IsKnown() && !want.WriteOnly:
		if keys := KeyChanges(held.Text, want.Text); keys != "" {
			m.report(Warningf("Hidden values change", "In %s of %s, this %s.", label, m.what, keys).At(leaf.Path))
		}
	}
}

// updateSteps are the operations that take a recorded object to the values that change.
func (m *maker) updateSteps() []*Step {
	set := Values{}
	for _, path := range m.Changed {
		leaf, value := m.Type.Params.Find(path), m.Desired.Values[path]
		if value.State == Absent {
			value = m.Expect[path]
		}
		if value.IsKnown() {
			value.Text = withDefaultsBack(leaf, value.Text, m.Record.Values[path].Text)
		}
		// A request such as "renew now" is made by turning it on.
		if !leaf.Momentary || m.Type.Kind != catalog.InstanceType || value.Text != "false" {
			set[path] = value
		}
	}
	if m.Type.Kind != catalog.InstanceType {
		return m.changeSteps(set)
	}
	work := append(m.changeSteps(set), m.triggerSteps()...)
	want, was := m.Desired.Suspended, m.Record.Suspended
	switch {
	case want.State == Unknown:
		return append(work, m.step(catalog.Resume, Starts))
	case want.Text == "false" && (was || len(work) > 0 && m.instance() != nil && m.instance().Phase == Suspended):
		return append([]*Step{m.step(catalog.Resume, Starts)}, work...)
	case want.IsTrue() && !was:
		return append(work, m.step(catalog.Suspend, Stops))
	}
	return work
}

func (m *maker) triggerSteps() (steps []*Step) {
	for _, operation := range TriggerOperations {
		want, held := m.Desired.Triggers[operation], m.Record.Triggers[operation]
		switch {
		// To drop a revision is not to ask for a deployment.
		case want == held, want.State == Absent && operation == catalog.Redeploy:
		case m.Record.Imported:
			m.report(recordedAfterImport(m.what, TriggerAttribute(operation)))
		default:
			step := m.restating(m.step(operation, Unseen))
			step.RunID = Text(want.Text)
			steps = append(steps, step)
		}
	}
	return steps
}

// TriggerAttribute is what users call the trigger of an operation.
func TriggerAttribute(operation string) string {
	return map[string]string{catalog.Redeploy: "git_revision", catalog.Reconcile: "reconcile_trigger"}[operation]
}
