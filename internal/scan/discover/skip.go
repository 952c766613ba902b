package discover

import (
	"slices"

	"terraform.local/nubes/internal/scan/recipe"
)

// skipByRow applies the rules that need no read, and so spares it.
func (f *Finder) skipByRow(o *Object) string {
	for _, rule := range f.Recipe.RulesOf(o.Kind.Name).Skip {
		if o.row == nil || rule.PartOf != "" || slices.ContainsFunc(rule.Paths(), func(path string) bool { return !o.inRow(path) }) {
			continue
		}
		if _, ok := rule.Match(f.lookupIn(o)); ok {
			return rule.Reason
		}
	}
	return ""
}

// skipByState applies the other rules. One that asks for a row never holds of an object without one, which the user
// may well have named on purpose.
func (f *Finder) skipByState(all map[string]Found) {
	for _, found := range all {
		for _, o := range found.Objects {
			// An object may have been imported as another type than it was found as.
			for _, rule := range slices.Concat(f.Recipe.Types[o.Kind.Name].Skip, f.Recipe.Skip) {
				if o.Skipped == "" && o.Label == "" && f.holds(rule, o, all[rule.PartOf].Objects) {
					o.Skipped = rule.Reason
				}
			}
		}
	}
}

func (f *Finder) holds(rule recipe.Skip, o *Object, wholes []*Object) bool {
	lookup := f.lookupIn(o)
	unknown := func(path string) bool {
		if o.inRow(path) {
			return o.row == nil && recipe.Root(path) != "env" && recipe.Root(path) != "provider"
		}
		// Of an object that could not be read, a missing value proves nothing.
		return o.Remote == nil && lookup(path) == ""
	}
	if _, ok := rule.Match(lookup); !ok || slices.ContainsFunc(rule.Paths(), unknown) {
		return false
	}
	return rule.PartOf == "" || slices.ContainsFunc(wholes, func(whole *Object) bool { return o.shares(whole, rule.Same) })
}

func (o *Object) shares(other *Object, paths map[string]string) bool {
	for own, theirs := range paths {
		if o.Values[own] == "" || o.Values[own] != other.Values[theirs] {
			return false
		}
	}
	return true
}
