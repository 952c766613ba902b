package catalogdiff

import (
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
)

func (s subject) params(before, after catalog.Params, nameOf func(*catalog.Param) string) {
	pair(before, after, nameOf, func(name string, was, now *catalog.Param) {
		at := s
		at.Attribute = strings.TrimPrefix(s.Attribute+"."+name, ".")
		switch {
		case was == nil && now.MustBeSet():
			at.notef(breaking, "added, and required")
		case was == nil:
			at.notef(harmless, "added")
		case now == nil:
			at.notef(breaking, "removed")
		case was.TypeName() != now.TypeName():
			anyText := now.Kind == catalog.String && (was.Kind == catalog.JSON || was.Kind == catalog.List)
			at.notef(!anyText, "type changed from %s to %s", was.TypeName(), now.TypeName())
		default:
			at.param(was, now)
		}
	})
}

func (s subject) param(was, now *catalog.Param) {
	if now.Kind == catalog.Object {
		s.params(was.Members, now.Members, func(p *catalog.Param) string { return p.Name })
		return
	}
	s.restriction(was.MustBeSet(), now.MustBeSet(), "required")
	s.restriction(was.CreateOnly(), now.CreateOnly(), "fixed at create")
	// Terraform refuses an output that holds a sensitive value and does not say so.
	s.restriction(was.Sensitive(), now.Sensitive(), "sensitive")
	if was.RefServiceID != now.RefServiceID && now.IsReference() {
		s.notef(was.IsReference(), "now refers to service %d", now.RefServiceID)
	} else if was.RefServiceID != now.RefServiceID {
		s.notef(breaking, "no longer a reference, so it takes no instance's name")
	}
	// An instance that exists keeps its value.
	if before, after := defaultOf(was), defaultOf(now); before != after {
		s.notef(harmless, "default changed from %s to %s", before, after)
	}

	limits := limitChanges(was, now)
	if was.AtModify != nil && now.AtModify != nil {
		for _, change := range limitChanges(was.AtModify, now.AtModify) {
			if !slices.Contains(limits, change) {
				change.Text += " in an update"
				limits = append(limits, change)
			}
		}
	}
	for _, change := range limits {
		s.notef(change.Breaking, "%s", change.Text)
	}
	// Keys inside JSON are spelt as in the API.
	s.params(was.Members, now.Members, func(p *catalog.Param) string { return p.Code })
}

func (s subject) restriction(was, now bool, what string) {
	if now && !was {
		s.notef(breaking, "now %s", what)
	} else if was && !now {
		s.notef(harmless, "no longer %s", what)
	}
}

func defaultOf(param *catalog.Param) string {
	switch {
	case param.Default != "":
		return param.Default
	case param.Volatile:
		return "the platform's choice"
	default:
		return "none"
	}
}

func limitChanges(was, now *catalog.Param) (changes []Change) {
	s := subject{changes: &changes}
	s.choices(was.Choices, now.Choices)
	if pattern := now.Pattern(); pattern != was.Pattern() && pattern != "" {
		s.notef(breaking, "must now match %s", pattern)
	} else if pattern != was.Pattern() {
		s.notef(harmless, "no longer has a pattern")
	}
	leastWas, greatestWas := was.Bounds()
	least, greatest := now.Bounds()
	s.bound("minimum", leastWas, least, above)
	s.bound("maximum", greatestWas, greatest, below)
	leastWas, greatestWas = was.Lengths()
	least, greatest = now.Lengths()
	s.bound("minimum length", leastWas, least, above)
	s.bound("maximum length", greatestWas, greatest, below)
	return changes
}

func above(a, b int64) bool { return a > b }
func below(a, b int64) bool { return a < b }

func (s subject) bound(what string, was, now *int64, tighter func(now, was int64) bool) {
	switch {
	case was == nil && now == nil:
	case was == nil:
		s.notef(breaking, "now has a %s of %d", what, *now)
	case now == nil:
		s.notef(harmless, "no longer has a %s", what)
	case *was != *now:
		s.notef(tighter(*now, *was), "%s changed from %d to %d", what, *was, *now)
	}
}

func (s subject) choices(was, now []string) {
	switch {
	case len(was) == 0 && len(now) > 0:
		s.notef(breaking, "now takes only %s", strings.Join(now, ", "))
	case len(was) > 0 && len(now) == 0:
		s.notef(harmless, "no longer limited to a list")
	default:
		if gone := without(was, now); gone != "" {
			s.notef(breaking, "no longer takes %s", gone)
		}
		if added := without(now, was); added != "" {
			s.notef(harmless, "now also takes %s", added)
		}
	}
}

func without(all, some []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(all), func(item string) bool { return slices.Contains(some, item) }), ", ")
}
