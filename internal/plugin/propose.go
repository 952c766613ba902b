package plugin

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// propose merges prior state into a configuration as the CLIs do before they ask for a plan: a computed attribute
// that the configuration leaves unset keeps its prior value.
func (s *Schema) propose(prior, config cty.Value) cty.Value {
	if prior.IsNull() || config.IsNull() {
		return config
	}
	values := map[string]cty.Value{}
	for _, field := range s.Fields {
		values[field.Name] = field.propose(prior.GetAttr(field.Name), config.GetAttr(field.Name))
	}
	return cty.ObjectVal(values)
}

func (f *Field) propose(prior, config cty.Value) cty.Value {
	if f.Computed && config.IsNull() && (!f.Optional || !f.holdsConfigured(prior)) {
		return prior
	}
	if f.Nested == nil || config.IsNull() {
		return config
	}
	unmatched, elements := f.Elements(prior), f.Elements(config)
	for i, element := range elements {
		// A set's elements pair by content, a map's by key, and the others, whose keys are all empty, in order.
		match := slices.IndexFunc(unmatched, func(old Element) bool {
			if f.Nesting == NestingSet {
				return f.Nested.propose(old.Value, element.Value).RawEquals(old.Value)
			}
			return old.Key == element.Key
		})
		if match >= 0 {
			elements[i].Value = f.Nested.propose(unmatched[match].Value, element.Value)
			unmatched = slices.Delete(unmatched, match, match+1)
		}
	}
	return f.Collect(elements)
}

// holdsConfigured reports whether a nested value has a member that only a configuration can have set.
func (f *Field) holdsConfigured(value cty.Value) bool {
	if f.Nested == nil {
		return false
	}
	return slices.ContainsFunc(f.Elements(value), func(element Element) bool {
		return !element.Value.IsNull() && slices.ContainsFunc(f.Nested.Fields, func(member *Field) bool {
			inner := element.Value.GetAttr(member.Name)
			return !inner.IsNull() && (!member.Computed || member.holdsConfigured(inner))
		})
	})
}

// normalize turns null blocks, which the old SDK may return, into absent ones, as the CLIs do after a read.
func (s *Schema) normalize(state cty.Value) cty.Value {
	if state.IsNull() {
		return state
	}
	values := state.AsValueMap()
	for _, field := range s.Fields {
		if !field.Block {
			continue
		}
		elements := field.Elements(values[field.Name])
		for i := range elements {
			elements[i].Value = field.Nested.normalize(elements[i].Value)
		}
		values[field.Name] = field.Collect(elements)
		if len(elements) == 0 {
			values[field.Name] = field.Absent()
		}
	}
	return cty.ObjectVal(values)
}
