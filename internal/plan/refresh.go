package plan

import (
	"maps"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/secret"
)

// Refresh merges a read into a record, and returns it as the plan's Record, which is nil if the object is gone.
// A value that means the same keeps its spelling, and one that is not shown stays. Changed names those that drifted.
func Refresh(record *Record, importing bool, facts Facts) *Plan {
	m := newMaker(nil, record.Clone(), facts)
	instance, r := facts.Instance, m.Record
	live := instance.Values()
	switch m.Type.Kind {
	case catalog.InstanceType:
		if importing {
			r.Name = instance.Name
		}
		if instance.Phase != Other {
			if instance.Phase == Suspended && !r.Suspended && !importing {
				m.report(stillSuspended(m.what))
			}
			r.Suspended = instance.Phase == Suspended
		}
		if len(instance.Params) > 0 {
			r.LastOperation = instance.LastOperation
		}
	case catalog.SubresourceType:
		key := r.Resolved()
		found, visible := FindRow(m.Type.Subresource, instance, key)
		if visible && found == nil {
			m.Record = nil
			return m.Plan
		}
		live = maps.Clone(found)
		for _, part := range m.Type.Key {
			// The name matched, if perhaps in another letter case, which is no reason to replace anything.
			if !importing && part.Matches(strings.ToLower(key[part.Path]), strings.ToLower(live[part.Path])) {
				delete(live, part.Path)
			}
		}
	case catalog.SettingType:
		if isOff(m.Type, instance) {
			live[m.Type.Params[0].Path] = m.Type.Setting.Off
		}
	}
	if importing {
		r.Imported, r.Foreign = true, true
	}
	for _, leaf := range leaves(m.Type) {
		if have, shown := live[leaf.Path]; shown && !leaf.Momentary {
			m.refresh(leaf, have, importing)
		}
		if importing && leaf.Generate {
			r.Generated = include(r.Generated, leaf.Name, true)
		}
	}
	return m.Plan
}

func (m *maker) refresh(leaf *catalog.Param, have string, importing bool) {
	r := m.Record
	held := r.Values[leaf.Path]
	if leaf.Shared && held.IsKnown() && m.claims(leaf) {
		own, _ := leaf.Partition(have, held.Text)
		have = catalog.FormatItems(own)
	}
	switch {
	// A secret that is not recorded may have been given as write-only.
	case held.State == Hidden, held.State == Absent && (leaf.Sensitive() && !importing || isBlank(leaf, have)):
	case held.State == Absent:
		r.Values[leaf.Path] = Text(conceal(leaf, have))
	case leaf.Matches(held.Text, have), held.Text == conceal(leaf, have):
	case m.sameTarget(leaf, held.Text, have):
		if len(m.Needs) == 0 {
			r.noteTarget(leaf.Path, held.Text, have)
		}
	default:
		r.Values[leaf.Path], r.Written = Text(conceal(leaf, have)), include(r.Written, leaf.Path, false)
		m.Changed = append(m.Changed, leaf.Path)
	}
}

// isBlank reports whether a live value is only the empty form in which an unset one is posted.
func isBlank(leaf *catalog.Param, text string) bool { return text == "" && !leaf.RequiredByAPI }

// conceal takes the credentials out of a plain value that comes from the cloud, such as a repository's address.
func conceal(leaf *catalog.Param, text string) string {
	if leaf.Confidential() || leaf.Kind != catalog.String || !strings.Contains(text, "@") {
		return text
	}
	return new(secret.Redactor).Redact(text)
}

func isConcealed(text string) bool { return strings.Contains(text, secret.Redacted) }

// Doubt notes in a record that an interrupted update may have changed values that the cloud does not show.
// They are then recorded as not known, so that the next plan sends those that the user sets.
func (r *Record) Doubt(paths []string) *Problem {
	var labels []string
	for _, path := range paths {
		r.Doubtful, labels = include(r.Doubtful, path, true), append(labels, r.Type.Params.Label(path))
		if r.Values[path].IsKnown() {
			delete(r.Values, path)
		}
	}
	return Warningf(Unfinished, "An interrupted update may have changed %s of %s, which the cloud does not show.", strings.Join(labels, ", "), r.Describe()).
		Then("The value that is set now is sent again.")
}

// Applied returns the record that a plan leaves once its steps have run. What it planned stays as planned, and the
// rest comes from the instance, which may be nil, or from the values that were used to make a subresource.
func Applied(p *Plan, uid string, instance *Instance, used catalog.Values) *Record {
	desired, t := p.Desired, p.Desired.Type
	r := &Record{Values: Values{}, Memory: Memory{Foreign: p.Action == Adopt}}
	if p.Record != nil {
		r = p.Record.Clone()
	}
	r.Type, r.UID, r.Policy, r.Triggers, r.Suspended = t, uid, desired.Policy, maps.Clone(desired.Triggers), p.Suspended.IsTrue()
	r.Imported, r.Doubtful = false, nil
	if t.Kind == catalog.OperationType {
		r.Values = p.Expect
		return r
	}
	live := instance.Values()
	switch t.Kind {
	case catalog.InstanceType:
		if r.Name == "" {
			r.Name = desired.Name.Text
		}
		if instance != nil && (len(instance.Params) > 0 || p.Record == nil) {
			r.LastOperation = instance.LastOperation
		}
		for _, leaf := range t.Service.DeleteParams().Leaves() {
			r.Values[leaf.Path] = desired.Values[leaf.Path]
		}
	case catalog.SubresourceType:
		found, _ := FindRow(t.Subresource, instance, used)
		live = catalog.Values{}
		maps.Copy(live, used)
		maps.Copy(live, found)
	case catalog.SettingType:
		r.Name = desired.Parent.Text
	}
	for _, leaf := range leaves(t) {
		r.applied(leaf, desired.Values[leaf.Path], p.Expect[leaf.Path], live)
	}
	return r
}

func (r *Record) applied(leaf *catalog.Param, want, expect Value, live catalog.Values) {
	have, shown := live[leaf.Path]
	if leaf.Generate {
		r.Generated = include(r.Generated, leaf.Name, want.State == Absent)
	}
	switch {
	case expect.State == Unknown && shown && !isBlank(leaf, have) && (!leaf.Sensitive() || leaf.Generate):
		expect = Text(conceal(leaf, have))
	case expect.State == Unknown:
		expect = Value{}
	case leaf.IsReference():
		r.noteTarget(leaf.Path, expect.Text, have)
	}
	r.Values[leaf.Path] = Value{State: expect.State, Text: expect.Text, Version: expect.Version}
	r.WriteOnly = include(r.WriteOnly, leaf.Path, expect.State == Hidden)
	isOwn := want.IsKnown() && expect.IsKnown()
	if leaf.Shared {
		// A list that stays as the cloud had it holds the items of others too.
		r.Claimed = include(r.Claimed, leaf.Path, isOwn && leaf.Matches(want.Text, expect.Text))
	}
	if leaf.Repeated || leaf.OpensAccess {
		stillOwn := isOwn && slices.Contains(r.Written, leaf.Path)
		r.Written = include(r.Written, leaf.Path, stillOwn || isOwn && want.Text == expect.Text)
	}
}
