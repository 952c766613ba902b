package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
)

// create plans an object of which there is no record. It may be found in the cloud all the same.
func (m *maker) create() {
	m.Action = Create
	m.Suspended = m.Desired.Suspended
	if m.Suspended.State == Absent {
		m.Suspended = Flag(false)
	}
	m.expectNew()
	replaces := m.checkPredecessor()
	switch m.Type.Kind {
	case catalog.InstanceType:
		m.createInstance(replaces)
	case catalog.SubresourceType:
		m.createSubresource(replaces)
	default:
		m.Steps = m.changeSteps(m.Desired.Values)
	}
	m.checkSteps()
}

// expectNew shows the static defaults of a new object, except where an adopted one may have other values.
func (m *maker) expectNew() {
	for _, leaf := range leaves(m.Type) {
		want, isKey := m.Desired.Values[leaf.Path], slices.Contains(m.Type.Key, leaf)
		switch {
		case want.WriteOnly:
			m.Expect[leaf.Path] = Value{State: Hidden, Version: want.Version}
		case want.State != Absent:
			m.Expect[leaf.Path] = want
		case leaf.Momentary:
		case leaf.NeededAtCreate() || isKey && leaf.Repeated:
			m.report(Errorf(MissingArgument, "To create %s, set %s.", m.what, m.label(leaf.Path)).At(leaf.Path))
		case leaf.Default != "" && (!m.Desired.Adopt || isKey):
			m.Expect[leaf.Path] = Text(defaultOf(leaf))
		default:
			m.Expect[leaf.Path] = Value{State: Unknown}
		}
	}
}

// checkPredecessor reports whether the name belongs to a recorded object that will have made way by then.
func (m *maker) checkPredecessor() (makesWay bool) {
	old := m.facts.Predecessor
	if old == nil || m.facts.Final {
		return false
	}
	m.Predecessor = old
	// Otherwise this may be a second resource, and the removal itself is where a replacement is checked.
	if !m.Desired.Replaces {
		return old.Policy.Fate(old.Type) == Delete
	}
	if obstacle := m.obstacle(old, true, m.Desired.Adopt); obstacle != "" {
		m.report(cannotReplace(old, obstacle))
	}
	return true
}

func cannotReplace(old *Record, obstacle string) *Problem {
	problem := Errorf(CannotReplace, "%s cannot be replaced: %s. Nothing is removed.", old.Describe(), obstacle)
	if old.Policy.Fate(old.Type) != Delete {
		return problem.Then("For a new and empty one, apply delete_on_destroy = true first.")
	}
	return problem
}

// waysOut ends every message about a name that is taken.
const waysOut = "Choose another resource_name for a new instance, or set adopt_existing_on_create = true to take this one over."

func (m *maker) createInstance(replaces bool) {
	var found *Instance
	switch {
	case m.facts.Final:
		found = m.instance()
	case m.facts.Origin == Begun || replaces || !m.Desired.Name.IsKnown() || !m.knows(Need{Kind: NeedNamesakes}):
	case !m.Desired.Adopt:
		// This is only advice: another change of the run may free the name.
		for _, namesake := range m.facts.Namesakes {
			m.report(Warningf(NameTaken, "The %s instance %s has this name, so the apply will fail unless it is deleted first.",
				m.Type.Service.Name, namesake.Describe()).Then(waysOut).At(NameParam))
		}
	case len(m.facts.Namesakes) == 1:
		m.Action = Adopt
	}
	if found != nil && (m.facts.Origin != Begun || found.Phase != NotCreated) {
		m.adoptInstance(found)
		return
	}
	// What an instance has already is judged once it is taken over.
	if m.Action == Adopt || m.Desired.Adopt && !m.facts.Final && (replaces || !m.facts.Read[Need{Kind: NeedNamesakes}]) {
		m.Action = Adopt
		return
	}
	first := m.step(catalog.Create, Creates)
	first.Set = m.sendable(first.Operation.Params, m.Desired.Values)
	later := Values{}
	for _, leaf := range leaves(m.Type) {
		switch want := m.Desired.Values[leaf.Path]; {
		case want.State == Absent && leaf.WhenOmitted != "":
			m.report(Warningf("Value is left out", "%s is not set for %s. %s", m.label(leaf.Path), m.what, leaf.WhenOmitted).At(leaf.Path))
		case want.State != Absent && leaf.AtCreate == nil && !leaf.Momentary:
			later[leaf.Path] = want
		}
	}
	m.Steps = append([]*Step{first}, m.changeSteps(later)...)
	if m.Suspended.IsTrue() {
		m.Steps = append(m.Steps, m.step(catalog.Suspend, Stops))
	}
}

// adoptInstance takes over an instance, or finishes one of ours. Nothing runs before every check has passed.
func (m *maker) adoptInstance(found *Instance) {
	m.Action = Adopt
	if problem := m.adoptable(found); problem != nil {
		m.report(problem.At(NameParam))
		return
	}
	// A suspended instance may be a stranger with the same name, so it must also agree on all that create demands.
	strict := found.Phase == Suspended && m.facts.Origin == Stranger
	set := m.agree(found.Values(), "the instance "+found.Describe(), func(leaf *catalog.Param) bool {
		return leaf.CreateOnly() || m.facts.Origin != Begun && leaf.IsReference() || strict && leaf.AtCreate != nil && leaf.RequiredByAPI
	})
	m.Steps = m.changeSteps(set)
	if found.Phase == Suspended && (len(m.Steps) > 0 || !m.Suspended.IsTrue()) {
		m.Steps = slices.Insert(m.Steps, 0, m.step(catalog.Resume, Starts))
	}
	if m.Suspended.IsTrue() {
		m.Steps = append(m.Steps, m.step(catalog.Suspend, Stops))
	}
}

func (m *maker) adoptable(found *Instance) *Problem {
	problem := Errorf(AlreadyExists, "The %s instance %s already exists (service %d).", m.Type.Service.Name, found.Describe(), m.Type.Service.ID)
	switch {
	case m.facts.Origin == Begun:
		return nil
	case found.Busy:
		return problem.Then("Wait until that operation ends. " + waysOut)
	case found.Phase == NotCreated:
		return problem.Then("It is the placeholder of a create that failed or has only just begun, and adopt_existing_on_create cannot take it over. " +
			"Remove it in the web console, or choose another resource_name.")
	case found.Phase == Other:
		return problem.Then("In that status adopt_existing_on_create cannot take it over. Mend or remove it in the web console, or choose another resource_name.")
	case !m.Desired.Adopt:
		return problem.Then(waysOut)
	}
	return nil
}

// agree returns the values that must be sent to an object that this run did not make. Those that must be so already,
// it checks instead.
func (m *maker) agree(live catalog.Values, found string, mustAgree func(*catalog.Param) bool) Values {
	wanted := m.sendable(m.Type.Params, m.Desired.Values)
	after := maps.Clone(live)
	maps.Copy(after, wanted)
	set := Values{}
	var lines []string
	first := ""
	for _, leaf := range leaves(m.Type) {
		want, given := wanted[leaf.Path]
		have, shown := live[leaf.Path]
		shown = shown && !leaf.Hides(have)
		switch {
		// A request such as "renew now" is for an object that was ours already.
		case !given, leaf.Momentary, slices.Contains(m.Type.Key, leaf), shown && leaf.Satisfied(want, have, after):
		case shown && mustAgree(leaf):
			want, have = Quote(leaf, want), Quote(leaf, have)
			if leaf.IsReference() && !refersToNothing(live[leaf.Path]) {
				want, have = m.describe(wanted[leaf.Path]), m.describe(live[leaf.Path])
			}
			lines = append(lines, fmt.Sprintf("  - %s: configured %s, but it has %s", m.label(leaf.Path), want, have))
			if first == "" {
				first = leaf.Path
			}
		case !m.Type.Fixed(leaf):
			set[leaf.Path] = m.Desired.Values[leaf.Path]
			m.Changed = append(m.Changed, leaf.Path)
		case leaf.Sensitive() || m.Type.Kind == catalog.SubresourceType || !leaf.Matches(want, ""):
			m.report(Warningf(OnlyRecorded, "This run did not make %s, and the cloud neither shows its %s nor lets it be changed. "+
				"If it was made with another value, it still has that one.", m.what, m.label(leaf.Path)).At(leaf.Path))
		}
	}
	if lines != nil {
		m.report(Errorf("Existing object differs", "%s already exists, with other values:\n%s\n\nNothing was resumed or changed.", found, strings.Join(lines, "\n")).
			Then("Make the configuration agree with it, or choose another name for a new one.").At(first))
	}
	return set
}

func (m *maker) createSubresource(replaces bool) {
	kind := m.Type.Subresource
	values := keyOf(m.Type, m.sendable(m.Type.Params, m.Desired.Values))
	var parent *Instance
	if m.Desired.Parent.IsKnown() {
		parent = m.instance()
		if m.gone() && m.facts.Final {
			m.report(Gone(m.Desired.Parent.Text))
		}
	}
	found, visible := FindRow(kind, parent, values)
	exists := found != nil || m.facts.Exists || m.facts.Origin == Begun && !visible && m.facts.Final
	const waysOut = "Choose another name for a new one, or set adopt_existing_on_create = true on this resource to take it over."
	switch mayTake := m.Desired.Adopt || m.facts.Origin == Begun; {
	case exists && !mayTake && m.facts.Final:
		m.report(Errorf(AlreadyExists, "Found that %s already exists.", m.what).Then(waysOut).At(NameParam))
		return
	case exists && !mayTake && !replaces:
		m.report(Warningf(NameTaken, "%s has this name, so the apply will fail unless it is deleted first.", m.what).Then(waysOut).At(NameParam))
	case exists && mayTake:
		if missing, some := Only(kind, values, func(part catalog.Values) bool {
			found, visible := FindRow(kind, parent, part)
			return visible && found == nil
		}); some && !m.facts.Exists {
			values = missing
			break
		}
		m.Action = Adopt
		if m.facts.Final {
			m.adoptSubresource(found)
		}
		return
	}
	step := m.step(kind.Create.Name, AddsRow)
	step.Set, step.Key = takenBy(kind.Create, values), values
	m.Steps = []*Step{step}
}

func (m *maker) adoptSubresource(found catalog.Values) {
	live := catalog.Values{}
	maps.Copy(live, found)
	for _, leaf := range m.Type.Params {
		if leaf.Generate && m.Desired.Values[leaf.Path].IsKnown() && m.knows(Need{Kind: NeedPassword}) && m.facts.Password != "" {
			live[leaf.Path] = m.facts.Password
		}
	}
	if m.facts.Origin != Begun {
		m.report(Warningf("Existing object was adopted", "Found %s, which is now managed here.", m.what))
	}
	m.Steps = m.changeSteps(m.agree(live, m.what, m.Type.Fixed))
}

// Gone is the problem of an instance that is no more.
func Gone(uid string) *Problem {
	return Errorf(InstanceGone, "The instance %s has been deleted, or is not in this account.", uid).Then("Plan again to see what is left to do.")
}
