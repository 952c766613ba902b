package provider

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform.local/nubes/internal/catalog"
)

// complete fills what a plan left unknown, after an apply. What it planned stays as planned.
func (fs fields) complete(state, config object, live catalog.Values, m *memory) {
	for _, f := range fs {
		have, shown := live[f.Path]
		switch value := f.in(state); {
		case !value.IsKnown() && shown && !f.Sensitive():
			f.setIn(state, f.valueOf(have))
		case !value.IsKnown():
			f.setIn(state, f.null())
		case f.IsReference():
			name, _ := textOf(value)
			m.noteTarget(f.Path, name, have)
		}
		if f.Shared {
			// A list that was planned as the cloud had it is no claim.
			want, configured := textOf(f.in(config))
			held, _ := textOf(f.in(state))
			if m.Claimed = slices.DeleteFunc(m.Claimed, func(path string) bool { return path == f.Path }); configured && f.Matches(want, held) {
				m.Claimed = append(m.Claimed, f.Path)
			}
		}
	}
}

// refresh takes over each live value that differs in meaning. One that the cloud does not show is unknown, and stays.
func (s *session) refresh(ctx context.Context, all fields, state object, live catalog.Values, importing bool, m *memory, diags *diag.Diagnostics) {
	for _, f := range all {
		value := f.in(state)
		held, _ := textOf(value)
		// The existing provider reads the platform's mask into state.
		if f.Unreadable && catalog.IsMask(held) {
			value, m.Imported, m.Foreign = f.null(), true, true
		}
		have, shown := live[f.Path]
		if f.Shared && slices.Contains(m.Claimed, f.Path) {
			own, _ := f.Partition(have, held)
			have = catalog.FormatItems(own)
		}
		switch {
		// A secret that is null may have been given through its twin, to keep it out of state.
		case !shown, f.Momentary, value.IsNull() && f.Sensitive() && !importing:
		case value.IsNull():
			value = f.valueOf(have)
		case f.Matches(held, have):
		case s.sameTarget(ctx, f, held, have, m, diags):
			m.noteTarget(f.Path, held, have)
		default:
			value = f.valueOf(have)
		}
		// Setting even a null member makes its object exist, as it does in a configuration that says {}.
		f.setIn(state, value)
	}
}
