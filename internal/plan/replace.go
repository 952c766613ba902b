package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
)

// replace plans a change that no operation can make.
func (m *maker) replace() {
	// With its parent gone, there is nothing to lose and nothing to remove.
	if m.Forces[0] == ParentParam && m.gone() {
		m.Action, m.Successor = Create, m.successor()
		return
	}
	if m.Type.HoldsData() {
		for _, path := range m.Forces {
			m.report(Errorf(CannotChange, "The platform cannot change %s of %s, and replacing it would lose its data.", m.label(path), m.what).
				Then("Restore %s, or declare a new object under a new name and move the data there.", m.oldValue(path)).At(path))
		}
		return
	}
	m.Action, m.Successor = Replace, m.successor()
	sameName := m.keepsName()
	if obstacle := m.obstacle(m.Record, sameName, false); obstacle != "" {
		m.report(Errorf(CannotChange, "The change of %s takes deleting and creating %s, but %s.", m.label(m.Forces[0]), m.what, obstacle).
			Then("Restore the value, or declare a new object under a new name.").At(m.Forces[0]))
	}
	m.checkSuccessor(sameName)
}

func (m *maker) oldValue(path string) string {
	held := m.Record.Values[path]
	switch leaf := m.Type.Params.Find(path); {
	case path == NameParam:
		return fmt.Sprintf("the value (%q)", m.Record.Name)
	case path == ParentParam:
		return fmt.Sprintf("the value (%q)", m.Record.UID)
	case held.State == Hidden:
		return "the old version"
	case held.IsKnown() && !leaf.Confidential():
		return "the value (" + Quote(leaf, held.Text) + ")"
	}
	return "the old value"
}

// keepsName reports whether the successor is to be found under the recorded object's name.
func (m *maker) keepsName() bool {
	old, next := m.Record.Object(), m.Successor.Object()
	return strings.EqualFold(old.Name, next.Name) && !slices.Contains(m.Forces, ParentParam)
}

// successor is what is desired, with what the user leaves out as the plan shows it.
func (m *maker) successor() *Desired {
	next := *m.Desired
	next.Values = Values{}
	maps.Copy(next.Values, m.Desired.Values)
	for _, leaf := range leaves(m.Type) {
		want, expect := next.Values[leaf.Path], m.Expect[leaf.Path]
		if (want.State == Absent || want.Frozen) && expect.IsKnown() && !slices.Contains(m.Record.Generated, leaf.Name) && !leaf.Output {
			want = expect
		}
		want.Frozen = false
		next.Values[leaf.Path] = want
	}
	return &next
}

// obstacle says why a recorded object cannot make way for another, or is empty.
func (m *maker) obstacle(old *Record, sameName, adopts bool) string {
	fate := old.Policy.Fate(old.Type)
	if fate != Delete {
		if sameName && !adopts && m.Type.Kind != catalog.SettingType {
			return "destroying it would leave it in the cloud, under the same name"
		}
		return ""
	}
	if kept := m.protectedIn(old); kept != "" {
		return "it holds " + kept + ", which is to be kept"
	}
	if m.Type.Kind == catalog.InstanceType {
		for _, user := range m.referrers() {
			// What holds no data is replaced along with it, and so is gone by the time it matters.
			if m.facts.Final || user.Service == nil || user.Service.HoldsData {
				return "the instance " + user.Describe() + " needs it"
			}
		}
		return ""
	}
	parent := m.instance()
	switch {
	case parent == nil:
	case parent.Phase == Suspended:
		return "the instance is suspended, and must be started by a change of its own first"
	case m.Type.Kind == catalog.SubresourceType && sameName:
		if needer := neededBy(old, parent); needer != "" {
			return needer + " needs it"
		}
	}
	return ""
}

// checkSuccessor refuses a replacement whose second half can be seen to fail.
func (m *maker) checkSuccessor(sameName bool) {
	for _, leaf := range leaves(m.Type) {
		if want := m.Desired.Values[leaf.Path]; want.IsKnown() {
			m.resolve(leaf, want.Text)
		}
	}
	if parent := m.Desired.Parent; parent.IsKnown() {
		m.resolveOne(ParentParam, m.Type.Service.ID, parent.Text)
	}
	if holder := m.nameHolder(sameName); holder != "" && !m.Desired.Adopt {
		m.report(Errorf(CannotReplace, "The change replaces %s, but %s has the new name already. Nothing is removed.", m.what, holder).
			Then("Choose another name, or free this one first.").At(NameParam))
	}
}

// nameHolder names what has the successor's name, or is empty.
func (m *maker) nameHolder(sameName bool) string {
	next := m.Successor.Object()
	switch {
	case sameName || next.Name == "":
	case m.Type.Kind == catalog.InstanceType:
		if m.knows(Need{Kind: NeedNamesakes}) && len(m.facts.Namesakes) > 0 {
			return "the instance " + m.facts.Namesakes[0].Describe()
		}
	case m.Type.Kind == catalog.SubresourceType && catalog.IsUUID(next.UID):
		// Those of a list that the old object has are removed with it.
		parent, _ := m.referent(0, next.UID)
		for _, part := range Parts(m.Type.Subresource, keyOf(m.Type, m.Successor.Values.Texts())) {
			own := next.UID == m.Record.UID && m.Type.Subresource.Find(Parts(m.Type.Subresource, m.Record.Resolved()), part) != nil
			if found, _ := FindRow(m.Type.Subresource, parent.Instance, part); found != nil && !own {
				return Object{m.Type, next.UID, m.Type.Subresource.NameFor(part)}.String()
			}
		}
	}
	return ""
}

// postpone deals with values that cannot change in place and are not known yet. They are no change until they are.
func (m *maker) postpone(paths []string) {
	change, _ := m.facts.plannedChange(m.Record.UID)
	movesParent := slices.Contains(paths, ParentParam)
	if movesParent && change.Deleted && m.Desired.Policy.Protects(m.Type) {
		m.report(Errorf(CannotReplace, "%s is to be kept, but its instance is being replaced, which deletes it.", m.what).
			Then("Leave the instance as it is, or take the flag off this object.").At(ParentParam))
	}
	if m.Type.Kind == catalog.InstanceType && (m.Type.HoldsData() || m.obstacle(m.Record, true, false) != "") {
		return
	}
	m.MayReplace = movesParent || !m.Type.HoldsData()
	switch {
	case movesParent && change.Deleted && m.Type.HoldsData():
		m.report(Warningf("Object is made again", "%s is deleted with its instance, and made again, empty, in the new one.", m.what).At(ParentParam))
	case !m.Type.HoldsData():
		m.report(Warningf("Object may be replaced", "%s is not known yet. If it turns out the same, %s stays as it is; if not, it is replaced.",
			m.label(paths[0]), m.what).At(paths[0]))
	}
}
