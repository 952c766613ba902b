package plan

import (
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
)

// Policy is what the user has said about removing an object.
type Policy struct {
	Keep   bool `json:"keep,omitempty"`
	Delete bool `json:"delete,omitempty"`
	// KeepData says explicitly that the object's data is not to be deleted.
	KeepData bool `json:"spare,omitempty"`
	// NoSuspend leaves running an instance that would be suspended.
	NoSuspend bool `json:"no_suspend,omitempty"`
	// Strict takes a delete that fails with "not found" for a failure, even where the parent does not show its objects.
	Strict bool `json:"-"`
}

// Fate applies the destroy table, and is Keep, Suspend or Delete. No data goes unless the policy asks for it.
func (p Policy) Fate(t *catalog.ResourceType) Action {
	switch {
	case p.Keep || t.Kind == catalog.OperationType:
		return Keep
	case t.Kind == catalog.InstanceType && !p.Delete && t.Service.Can(catalog.Suspend):
		if p.NoSuspend {
			return Keep
		}
		return Suspend
	case !CanDelete(t) || t.HoldsData() && !p.Delete:
		return Keep
	}
	return Delete
}

// CanDelete reports whether the platform has an operation that removes an object of the type.
func CanDelete(t *catalog.ResourceType) bool {
	return t.Kind == catalog.InstanceType && t.Service.Can(catalog.Delete) ||
		t.Kind == catalog.SubresourceType && t.Subresource.Delete != nil || t.Kind == catalog.SettingType
}

// Protects reports whether the user has asked that the object stay, so that it must not go with what holds it either.
func (p Policy) Protects(t *catalog.ResourceType) bool { return p.Keep || p.KeepData && t.HoldsData() }

// Safer joins two policies into the one that removes least.
func (p Policy) Safer(other Policy) Policy {
	return Policy{p.Keep || other.Keep, p.Delete && other.Delete, p.KeepData || other.KeepData, p.NoSuspend || other.NoSuspend, p.Strict}
}

// remove plans the end of a record.
func (m *maker) remove() {
	m.Action = m.Record.Policy.Fate(m.Type)
	if m.Type.Kind == catalog.OperationType || m.facts.Final && m.Action != Keep && m.gone() {
		m.Action = None
		return
	}
	if replacement := m.Record.Replacement; replacement != nil {
		if obstacle := m.obstacle(m.Record, true, replacement.Adopts); obstacle != "" {
			m.report(cannotReplace(m.Record, obstacle))
			return
		}
	}
	if m.Type.Kind == catalog.InstanceType {
		m.removeInstance()
	} else {
		m.removeFromParent()
	}
}

func (m *maker) removeInstance() {
	service, policy := m.Type.Service, m.Record.Policy
	if m.facts.Final && m.Action != Keep && m.instance() != nil && m.instance().Phase == NotCreated {
		m.Action = Keep
		m.report(Warningf("Placeholder stays in the cloud", "Nothing was ever created under %s.", m.what).Then("Remove it in the web console to free its name."))
		return
	}
	explained := false
	if m.Action == Delete {
		reason, remedy := m.holdsBack()
		if reason == "" {
			m.deleteInstance()
			return
		}
		policy.Delete, explained = false, true
		if m.Action = policy.Fate(m.Type); m.Action == Delete {
			m.Action = Keep
		}
		m.report(Warningf(Stays, "%s, which therefore stays in the cloud.", reason).Then("%s", remedy))
	}
	if m.Action == Suspend && service.Operation(catalog.Suspend).StopsContents && m.facts.Final {
		if i := slices.IndexFunc(m.referrers(), func(user *Instance) bool { return user.Phase != Suspended }); i >= 0 {
			m.Action = Keep
			m.report(Warningf(Stays, "Suspending %s would power off %s, so both keep running.", m.what, m.referrers()[i].Describe()).
				Then("To stop them, run `nubes instance suspend %s`; delete_on_destroy = true on both removes them.", m.Record.UID))
			return
		}
	}
	if m.Action == Suspend {
		m.Steps = []*Step{m.step(catalog.Suspend, Stops)}
	}
	if !explained {
		m.report(m.stays())
	}
}

// holdsBack says what keeps an instance from being deleted, if anything. What refers to it may be removed
// earlier in the same run, and so counts only once the steps are about to run.
func (m *maker) holdsBack() (reason, remedy string) {
	if kept := m.protectedIn(m.Record); kept != "" {
		return "The user has asked to keep " + kept + ", and it would be lost with " + m.what,
			"To delete both all the same, run `nubes instance delete " + m.Record.UID + "`."
	}
	if !m.facts.Final || len(m.referrers()) == 0 {
		return "", ""
	}
	user := m.referrers()[0]
	reason = "The " + user.ServiceName() + " instance " + user.Describe() + " still needs " + m.what
	remedy = "It is deleted only once that instance is, so both need delete_on_destroy = true."
	if m.Record.Policy.Delete && !m.Type.Service.DeleteTakesContents {
		m.report(Errorf("Instance is in use", "%s. Nothing was changed.", reason).Then("%s", remedy))
		return "", ""
	}
	return reason, remedy
}

func (m *maker) deleteInstance() {
	if m.Type.Service.DeleteAfterSuspend {
		m.Steps = append(m.Steps, m.step(catalog.Suspend, Stops))
	}
	step := m.step(catalog.Delete, Deletes)
	step.Set = takenBy(step.Operation, m.Record.Values.Texts())
	m.Steps = append(m.Steps, step)
	var contents []string
	for _, kind := range m.Type.Service.Subresources {
		// At plan, those that have a resource of their own may yet be deleted by it.
		if m.facts.Final && kind.HoldsData && kind.Delete != nil && m.instance() != nil {
			for _, name := range RowNames(kind, m.instance()) {
				contents = append(contents, kind.Name+` "`+name+`"`)
			}
		}
	}
	if contents != nil {
		m.report(Warningf("Contents are deleted too", "Deleting %s also deletes what it holds: %s.", m.what, strings.Join(contents, ", ")))
	}
}

func (m *maker) referrers() []*Instance {
	m.knows(Need{Kind: NeedReferrers})
	return m.facts.Referrers
}

// protectedIn names an object that is to be kept, and that deleting a recorded one would take along.
func (m *maker) protectedIn(container *Record) string {
	t := container.Type
	holds := t.Kind == catalog.InstanceType && len(t.Service.Subresources)+len(t.Service.Settings) > 0 ||
		t.Kind == catalog.SubresourceType && len(t.Subresource.Contains) > 0
	if !holds || !m.knows(Need{Kind: NeedProtected}) {
		return ""
	}
	for _, kept := range m.facts.Protected {
		if kept.Type.Kind != catalog.SubresourceType {
			return kept.String()
		}
		kind := kept.Type.Subresource
		key, _ := kind.ParseName(kept.Name)
		if t.Kind == catalog.SubresourceType && !strings.EqualFold(key[t.Subresource.Contains[kind.Name]], container.Object().Name) {
			continue
		}
		if found, visible := FindRow(kind, m.instance(), key); found != nil || !visible {
			return kept.String()
		}
	}
	return ""
}

// stays words the warning for an object that its policy leaves in the cloud.
func (m *maker) stays() *Problem {
	policy := m.Record.Policy
	way := "To remove it with its data, set delete_on_destroy = true and apply that before destroying."
	switch {
	case !CanDelete(m.Type):
		way = "The platform has no operation that deletes it, so not even delete_on_destroy does."
	case policy.Keep:
		way = "To remove it with its data, set delete_on_destroy = true in place of keep_on_destroy, and apply that before destroying."
	}
	switch {
	case m.Action == Suspend:
		return Warningf(OnlySuspended, "Destroying only suspends %s: its data and its name stay, and adopt_existing_on_create = true brings it back.", m.what).Then("%s", way)
	case m.Type.Kind != catalog.InstanceType && !policy.Protects(m.Type):
		return Warningf(StaysInParent, "No operation deletes %s, but it lasts only as long as what holds it: delete_on_destroy on that deletes it too, "+
			"unless it has keep_on_destroy = true.", m.what).Then("%s", way)
	}
	return Warningf(Stays, "Destroying only ends the management of %s: it stays in the cloud as it is, "+
		"and adopt_existing_on_create = true or an import takes it back.", m.what).Then("%s", way)
}

// removeFromParent plans the end of a subresource or a setting.
func (m *maker) removeFromParent() {
	if m.Action == Keep {
		if m.Type.Kind == catalog.SubresourceType {
			m.report(m.stays())
		}
		return
	}
	if kept := m.protectedIn(m.Record); kept != "" {
		m.Action = Keep
		m.report(Warningf(Stays, "The user has asked to keep %s, and it would be lost with %s, which therefore stays in the cloud.", kept, m.what))
		return
	}
	if m.Type.Kind == catalog.SettingType {
		m.Steps = m.changeSteps(Values{m.Type.Params[0].Path: Text(m.Type.Setting.Off)})
	} else {
		m.deleteRow()
	}
	if !m.facts.Final || m.Action != Delete || m.instance() == nil {
		return
	}
	parent := m.instance()
	if m.Type.Kind == catalog.SettingType && isOff(m.Type, parent) {
		m.Steps = nil
	}
	switch {
	case len(m.Steps) == 0:
	case parent.Phase != Suspended:
		m.checkSteps()
	case m.facts.ParentLeaves:
		m.Action, m.Steps = Keep, nil
		m.report(Warningf(StaysInParent, "A suspended instance runs no operation, so %s lasts as long as the instance does, whatever delete_on_destroy says.", m.what))
	default:
		m.report(Errorf(AccessRemains, "The instance %s is suspended and runs no operation, so %s would remain, and be there again when it starts.", parent.Describe(), m.what).
			Then("Start the instance first, with suspended = false. To let go of the object as it is, apply keep_on_destroy = true on it."))
	}
}

// isOff reports whether an instance shows that it does not have a setting. None is created with one, so one that is missing is off.
func isOff(t *catalog.ResourceType, parent *Instance) bool {
	text, shown := t.Params[0].Read(parent.Params[t.Params[0].Code])
	return len(parent.Params) > 0 && (!shown || text == "" || t.Params[0].Matches(t.Setting.Off, text))
}

func (m *maker) deleteRow() {
	kind, key := m.Type.Subresource, m.Record.Resolved()
	if len(kind.Key) > 0 && kind.NameFor(key) == "" {
		m.Action = Keep
		m.report(Warningf("Object has no name", "Nothing tells %s from the others, so none is deleted.", m.what))
		return
	}
	step := m.step(kind.Delete.Name, RemovesRow)
	step.Set, step.Key = takenBy(kind.Delete, key), key
	m.Steps = append(m.reconciling(), step)
	if !m.facts.Final || m.instance() == nil {
		return
	}
	found, visible := FindRow(kind, m.instance(), key)
	switch needer := neededBy(m.Record, m.instance()); {
	case visible && found == nil:
		m.Action, m.Steps = None, nil
		m.report(Warningf("Object was gone already", "There was no need to delete %s.", m.what))
	case needer != "" && (!m.Record.Policy.Delete || m.neededByProtected()):
		m.Action, m.Steps = Keep, nil
		m.report(Warningf(StaysInParent, "Since %s still needs %s, it is not deleted, and lasts as long as its instance.", needer, m.what).
			Then("With delete_on_destroy = true on both, they are removed."))
	}
	for code, reference := range kind.NameOf {
		if referent, _ := m.referent(0, key[reference]); referent.Instance != nil {
			step.Set[code] = referent.Instance.Name
		}
	}
	for _, param := range kind.Delete.Params {
		// Some deletes take several names where create takes one.
		if declared := kind.Params.Find(param.Path); param.Kind == catalog.List && declared != nil && declared.Kind == catalog.String {
			step.Set[param.Path] = catalog.FormatJSON([]string{step.Set[param.Path]})
		}
	}
}

// neededByProtected reports whether an object that is to be kept names the recorded subresource.
func (m *maker) neededByProtected() bool {
	m.knows(Need{Kind: NeedProtected})
	return slices.ContainsFunc(m.facts.Protected, func(kept Object) bool {
		kind := kept.Type.Subresource
		if kind == nil {
			return false
		}
		key, _ := kind.ParseName(kept.Name)
		row, _ := FindRow(kind, m.instance(), key)
		return strings.EqualFold(row[m.Type.Subresource.NeededBy[kind.Name]], m.Record.Object().Name)
	})
}
