package scan

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/plugin"
)

// placeholders stand in for a value that the cloud does not reveal. They differ so that one may suit the provider's rules.
var placeholders = []string{"Placeholder-not-real-0", "PlaceholderNotReal0", "placeholder", `{"placeholder":"not real"}`}

// repair removes optional arguments that the provider rejects, one a round. No argument is tried twice, so there are
// at most as many rounds as optional arguments.
func (d *draft) repair(ctx context.Context) {
	tried := map[*argument]bool{}
	var removed []*argument
	for len(d.verdict.rejections()) > 0 {
		a, rejection := d.suspect(tried)
		if a == nil {
			if !d.supply(ctx) {
				break
			}
			continue
		}
		tried[a] = true
		// Errors may hide each other, so a removal counts as long as it does no harm.
		if _, ok := d.try(ctx, noMoreErrors, func() { a.omitted, a.rejection = true, rejection }); ok {
			removed = append(removed, a)
		}
	}
	// Whatever was not to blame comes back, real data first.
	slices.Reverse(removed)
	for _, a := range removed {
		d.try(ctx, noMoreErrors, func() { a.omitted, a.rejection = false, "" })
	}
}

// suspect picks the next argument to remove, and the error that is the reason.
func (d *draft) suspect(tried map[*argument]bool) (*argument, string) {
	candidates := filter(d.all, func(a *argument) bool { return a.removable() && !tried[a] && !a.madeUp })
	// Of two that conflict, the better one to lose is unwanted, deprecated, filled in by the provider, or the variant with the longer name.
	slices.SortStableFunc(candidates, func(a, b *argument) int {
		return cmp.Or(first(d.prefer.unwanted(a), d.prefer.unwanted(b)),
			first(a.Deprecated, b.Deprecated), first(a.Computed, b.Computed), len(b.Name)-len(a.Name))
	})
	for _, guilty := range []func(*argument, plugin.Diagnostic) bool{
		func(a *argument, e plugin.Diagnostic) bool { return a.zero() && a.path.Equals(e.Path) },
		func(a *argument, e plugin.Diagnostic) bool { return a.zero() && (a.namedBy(e) || a.within(e)) },
		func(a *argument, e plugin.Diagnostic) bool {
			return len(a.elements) > 0 && a.holdsOnly((*argument).zero) && (a.namedBy(e) || overlaps(a.path, e.Path))
		},
		// An error that merely stops at a collection is no reason to give up what is in it.
		func(a *argument, e plugin.Diagnostic) bool {
			return a.namedBy(e) && (len(a.elements) == 0 || a.Deprecated || d.namesAnother(e, a))
		},
		func(a *argument, e plugin.Diagnostic) bool { return a.zero() && len(e.Path) == 0 },
	} {
		for _, a := range candidates {
			for _, rejection := range d.verdict.rejections() {
				if guilty(a, rejection) {
					return a, rejection.String()
				}
			}
		}
	}
	return nil, ""
}

// first orders true before false.
func first(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

var wordPattern = regexp.MustCompile(`\w+`)

// namedBy reports whether an error is about this argument: by its path, or by its text if the path leads nearby.
func (a *argument) namedBy(e plugin.Diagnostic) bool {
	nearby := a.parent == nil || len(e.Path) == 0 || e.Path[:1].Equals(a.path[:1])
	return a.path.Equals(e.Path) || nearby && slices.Contains(wordPattern.FindAllString(e.String(), -1), a.Name)
}

// within reports whether an error stops at a collection that holds this argument.
func (a *argument) within(e plugin.Diagnostic) bool {
	return len(e.Path) > 0 && a.parent != nil && overlaps(a.addressable(), e.Path)
}

func (d *draft) namesAnother(e plugin.Diagnostic, a *argument) bool {
	return slices.ContainsFunc(d.all, func(other *argument) bool {
		return other != a && other.parent == a.parent && other.written() && other.namedBy(e)
	})
}

// supply makes up one argument that the provider demands and the import did not yield, such as a password.
func (d *draft) supply(ctx context.Context) bool {
	missing := filter(d.all, func(a *argument) bool {
		return a.omitted && isEmpty(a.value) && !a.Block && (a.parent == nil || a.parent.written()) &&
			(a.Required || slices.ContainsFunc(d.verdict.rejections(), a.namedBy))
	})
	slices.SortStableFunc(missing, func(a, b *argument) int {
		return cmp.Or(first(a.Required, b.Required), first(a.secret, b.secret), first(b.WriteOnly, a.WriteOnly))
	})
	for _, a := range missing {
		var values []cty.Value
		if a.Type == cty.String {
			for _, placeholder := range placeholders {
				values = append(values, cty.StringVal(placeholder))
			}
		}
		// A secret can be asked of the user. Anything else must plan without help.
		if a.secret {
			values = append(values, cty.UnknownVal(a.Type))
		}
		for _, value := range values {
			if _, ok := d.try(ctx, fewerErrors, func() {
				a.choice = choice{value: value, madeUp: true, needed: true}
				if !a.WriteOnly {
					d.ignore(a.addressable(), "the provider demands a value, and the cloud does not reveal it")
				}
			}); ok {
				return true
			}
		}
	}
	return false
}
