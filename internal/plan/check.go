package plan

import (
	"maps"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
)

// checkSteps reports what can be seen to make the steps fail, and what the user should know before they run.
func (m *maker) checkSteps() {
	if len(m.Steps) == 0 {
		return
	}
	var instance *Instance
	if m.Record != nil || m.Desired.Parent.IsKnown() || m.facts.Final {
		instance = m.instance()
	}
	if m.Record != nil && m.gone() {
		m.report(Gone(m.Record.UID))
		return
	}
	if m.Desired != nil && m.Type.Kind != catalog.OperationType {
		m.checkAccess(instance)
		m.checkRules(m.Desired.Values, m.Expect.Texts(), m.before(instance), instance)
	}
	isNew := m.Runs(catalog.Create)
	suspended := m.willBeSuspended(instance)
	for _, step := range m.Steps {
		m.warnOf(step.Operation, instance, isNew)
		switch {
		case step.Effect == Starts, step.Effect == Stops:
			suspended = step.Effect == Stops
		case instance == nil || isNew || step.Effect == Deletes:
		case suspended != step.Operation.WhileSuspended && m.Suspended.State != Unknown:
			m.report(unready(m.what, step.Operation, suspended))
			return
		case step.restates:
			m.checkRequest(step, instance)
		}
	}
}

// willBeSuspended reports whether the instance is suspended by the time that the first step runs.
func (m *maker) willBeSuspended(instance *Instance) bool {
	if instance == nil {
		return false
	}
	if change, planned := m.facts.plannedChange(instance.UID); planned && m.Type.Kind != catalog.InstanceType {
		return change.Suspended
	}
	return instance.Phase == Suspended
}

func unready(what string, operation *catalog.Operation, suspended bool) *Problem {
	if !suspended {
		return Errorf("Instance must be suspended", "The platform runs %s for %s only while the instance is suspended.", operation.Name, what).
			Then("Set suspended = true on the instance first.")
	}
	return Errorf(IsSuspended, "The instance is suspended, so it cannot run %s for %s.", operation.Name, what).Then("Set suspended = false on the instance to start it first.")
}

func (m *maker) warnOf(operation *catalog.Operation, instance *Instance, isNew bool) {
	// A new instance has every output that a warning waits for, such as that of a trial.
	outputs := map[string]string{operation.WhenOutput: "true"}
	if !isNew && instance != nil {
		outputs[operation.WhenOutput] = catalog.Text(instance.Out[operation.WhenOutput])
	}
	if warning := operation.WarningFor(outputs); warning != "" && !m.facts.Final {
		m.report(Warningf(Code("The change runs "+operation.Name), "For %s: %s", m.what, warning))
	}
}

// checkRequest fills a step's form from what is known now, so that a missing value stops the plan.
func (m *maker) checkRequest(step *Step, instance *Instance) {
	request, problem := step.request(instance)
	if problem != nil && problem.Code == MissingValue && len(instance.Params) > 0 && step.Effect != ChangesRow {
		if !m.knows(Need{Kind: NeedLastRun}) {
			return
		}
		step.unset = append(step.unset, neverGiven(m.facts.LastRun, step.declared())...)
		request, problem = step.request(instance)
	}
	if problem != nil {
		m.report(problem)
	}
	if request == nil || m.facts.Final {
		return
	}
	live := instance.Values()
	for _, leaf := range step.Operation.Params.Leaves() {
		have, shown := live[leaf.Path]
		if _, changes := step.Set[leaf.Path]; changes || slices.Contains(m.Changed, leaf.Path) || m.Desired == nil {
			continue
		}
		if m.Desired.Values[leaf.Path].WriteOnly && (!shown || leaf.Hides(have)) {
			m.report(Warningf("Write-only value is sent again", "The %s of %s takes %s again, and the cloud does not show it. So it is sent as it is written now, "+
				"though its version is the same: if it has been edited, that edit takes effect too.", step.Operation.Name, m.what, m.label(leaf.Path)).At(leaf.Path))
		}
		if step.Effect == Modifies && shown && leaf.Kind == catalog.String && !leaf.Realm && retired(leaf, m.Type.Service.Params.Find(leaf.Path), have) {
			m.report(Warningf("Value may be refused", "The modify of %s takes %s again, and no longer lists %s among its choices (%s).",
				m.what, m.Type.Service.Params.Label(leaf.Path), Quote(leaf, have), strings.Join(leaf.Choices, ", ")).
				Then("If the platform refuses it, nothing changes; it must then be raised in the same change.").At(leaf.Path))
		}
	}
}

// retired reports whether a value is one that an instance can have, but that modify does not offer.
func retired(atModify, declared *catalog.Param, text string) bool {
	return declared != nil && len(atModify.Choices) > 0 && !slices.Contains(atModify.Choices, text)
}

// checkAccess refuses a new external address for which the file sets no access list: an empty one admits everyone.
func (m *maker) checkAccess(instance *Instance) {
	isOn := func(text string) bool { return text != "" && text != "no-needed" && text != "false" }
	for _, list := range leaves(m.Type) {
		address := m.Desired.Values[list.Guards]
		if list.Guards == "" || !isOn(address.Text) || m.Desired.Values[list.Path].State != Absent {
			continue
		}
		isNew := m.Runs(catalog.Create)
		if was := m.before(instance)[list.Guards]; isNew || slices.Contains(m.Changed, list.Guards) && !isOn(was) {
			m.report(Errorf("Access list is missing", "%s gives %s an external address, and %s is not set. An empty list admits everyone.",
				m.label(list.Guards), m.what, m.label(list.Path)).
				Then("Set %s to the addresses that may connect, or to an empty list if that is meant.", m.label(list.Path)).At(list.Path))
		}
	}
}

// before returns the object's values as they are now, or nil for a new one.
func (m *maker) before(instance *Instance) catalog.Values {
	switch {
	case m.Record != nil:
		return m.Record.Values.Texts()
	case m.Action != Adopt:
		return nil
	case m.Type.Kind == catalog.SubresourceType:
		found, _ := FindRow(m.Type.Subresource, instance, m.Desired.Values.Texts())
		return found
	}
	return instance.Values()
}

// checkRules applies the checks that the overrides state, to values that are given, expected and there before.
func (m *maker) checkRules(given Values, expected, before catalog.Values, instance *Instance) {
	scene := catalog.Scene{Before: before, After: catalog.Values{}, Unknown: map[string]bool{}, Given: map[string]bool{}, Settled: m.facts.Final}
	maps.Copy(scene.After, before)
	maps.Copy(scene.After, expected)
	for path, want := range given {
		scene.Given[path] = want.State != Absent
		if want.WriteOnly && want.IsKnown() {
			scene.After[path] = want.Text
		}
		if want.State == Unknown {
			scene.Unknown[path] = true
			delete(scene.After, path)
		}
	}
	if m.Type.Kind != catalog.InstanceType && instance != nil {
		scene.Parent = instance.Values()
		change, _ := m.facts.plannedChange(instance.UID)
		maps.Copy(scene.Parent, change.Values)
		scene.Siblings = func(name string) ([]catalog.Values, bool) { return Rows(m.Type.Service.Subresource(name), instance) }
	}
	scene.Referent = func(path string) (catalog.Values, bool) {
		leaf := m.Type.Params.Find(path)
		if leaf == nil || refersToNothing(scene.After[path]) {
			return nil, false
		}
		referent, _ := m.referent(leaf.RefServiceID, scene.After[path])
		if referent.Instance == nil {
			return nil, false
		}
		values := referent.Instance.Values()
		change, _ := m.facts.plannedChange(referent.Instance.UID)
		maps.Copy(values, change.Values)
		return values, true
	}
	for _, violation := range m.Type.Violations(scene) {
		problem := Errorf("Platform rule is broken", "For %s: %s", m.what, Sentence(violation.Text)).At(violation.Path)
		problem.Warning = violation.Doubtful
		if problem.Warning {
			problem.Code = "Value may be refused"
		}
		m.report(problem)
	}
}
