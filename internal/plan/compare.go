package plan

import (
	"maps"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
)

// compare returns what the record is to hold of a leaf, and whether the cloud must change for that.
// A value that is omitted, or means the same, stays as it is recorded.
func (m *maker) compare(leaf *catalog.Param, after catalog.Values) (expect Value, changes bool) {
	want, held := m.Desired.Values[leaf.Path], m.Record.Values[leaf.Path]
	doubtful := slices.Contains(m.Record.Doubtful, leaf.Path)
	switch {
	case want.WriteOnly && held.IsKnown():
		// Moving a value out of the record is no change, unless it differs.
		return Value{State: Hidden, Version: want.Version}, !want.IsKnown() || leaf.Hides(held.Text) || !leaf.Matches(want.Text, held.Text)
	case want.WriteOnly:
		return Value{State: Hidden, Version: want.Version}, want.Version != held.Version || doubtful
	case want.Frozen:
		return held, false
	case want.State == Absent && m.closesAgain(leaf, held):
		return Text(defaultOf(leaf)), true
	case want.State == Absent:
		return held, false
	case want.State == Unknown:
		return want, true
	case !held.IsKnown():
		// An instance of ours that was never given a value has the empty one.
		isEmpty := leaf.Kind != catalog.Int && leaf.Kind != catalog.Bool && !leaf.AccessList && leaf.Matches(want.Text, "")
		return want, !isEmpty || doubtful || held.State == Hidden
	case want.Text == held.Text:
		return held, false
	case leaf.Hides(held.Text), m.dropsKeys(leaf, want.Text, held.Text):
		return want, true
	case leaf.Shared && !m.claims(leaf) && len(leaf.Items(want.Text)) == 0,
		leaf.Satisfied(want.Text, held.Text, after), m.sameTarget(leaf, want.Text, held.Text):
		return held, false
	}
	return want, true
}

// closesAgain reports whether a switch that the user has taken out of the file was set there to open access.
func (m *maker) closesAgain(leaf *catalog.Param, held Value) bool {
	return leaf.OpensAccess && slices.Contains(m.Record.Written, leaf.Path) && held.IsKnown() && !leaf.Matches(leaf.Default, held.Text)
}

// claims reports whether the record holds only the user's own items of a shared list.
func (m *maker) claims(leaf *catalog.Param) bool {
	return m.Type.Kind == catalog.SettingType || slices.Contains(m.Record.Claimed, leaf.Path)
}

// dropsKeys reports whether the user has taken out of a list's item a key that was not at its default.
func (m *maker) dropsKeys(leaf *catalog.Param, want, held string) bool {
	return leaf.Repeated && slices.Contains(m.Record.Written, leaf.Path) && !leaf.Matches(withDefaultsBack(leaf, want, held), held)
}

// withDefaultsBack gives each item of a list the defaults of the keys that its recorded counterpart has and it lacks.
// The plan shows such a key as removed, so it must not follow the cloud.
func withDefaultsBack(leaf *catalog.Param, want, held string) string {
	items, isList := catalog.Open(want).([]any)
	if !isList || !leaf.Repeated {
		return want
	}
	before := leaf.Items(held)
	for _, item := range items {
		members, isObject := item.(map[string]any)
		if !isObject {
			continue
		}
		was := counterpart(leaf, members, before)
		for _, member := range leaf.Members {
			if members[member.Code] == nil && was[member.Code] != nil && !member.Unreadable {
				members[member.Code] = member.Empty()
				if member.Default != "" {
					members[member.Code] = member.Encode(member.Default)
				}
			}
		}
	}
	return catalog.FormatJSON(items)
}

// counterpart finds an item among others: one that it matches, else one with its key.
func counterpart(leaf *catalog.Param, item map[string]any, among []map[string]any) map[string]any {
	at := slices.IndexFunc(among, func(other map[string]any) bool { return leaf.MatchesItem(item, other) })
	if at < 0 {
		at = slices.IndexFunc(among, func(other map[string]any) bool { return leaf.SameItem(item, other) })
	}
	if at < 0 {
		return nil
	}
	return among[at]
}

// KeyChanges says which keys of a document are added, changed and removed, without their values.
func KeyChanges(before, after string) string {
	was, _ := catalog.Open(before).(map[string]any)
	now, _ := catalog.Open(after).(map[string]any)
	var added, changed, removed []string
	for _, key := range slices.Sorted(maps.Keys(now)) {
		if old, had := was[key]; !had {
			added = append(added, key)
		} else if catalog.Text(old) != catalog.Text(now[key]) {
			changed = append(changed, key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(was)) {
		if _, stays := now[key]; !stays {
			removed = append(removed, key)
		}
	}
	var parts []string
	for i, keys := range [][]string{added, changed, removed} {
		if len(keys) > 0 {
			parts = append(parts, []string{"adds ", "changes ", "removes "}[i]+strings.Join(keys, ", "))
		}
	}
	return strings.Join(parts, "; ")
}
