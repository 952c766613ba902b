package draft

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/plugin"
	"terraform.local/nubes/internal/scan/collect"
	"terraform.local/nubes/internal/scan/values"
)

// placeholders stand in for a value that the cloud does not reveal. They differ so that one may suit the provider's rules.
var placeholders = []string{"Placeholder-not-real-0", "PlaceholderNotReal0", "placeholder", `{"placeholder":"not real"}`}

// repair removes optional arguments that the provider rejects, one a round. No argument is tried twice, so there are
// at most as many rounds as optional arguments.
func (d *Draft) repair(ctx context.Context) {
	tried := map[*Argument]bool{}
	var removed []*Argument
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
		if _, ok := d.try(ctx, noMoreErrors, func() { a.omitted, a.Rejection = true, rejection }); ok {
			removed = append(removed, a)
		}
	}
	// Whatever was not to blame comes back, real data first.
	slices.Reverse(removed)
	for _, a := range removed {
		d.try(ctx, noMoreErrors, func() { a.omitted, a.Rejection = false, "" })
	}
}

// suspect picks the next argument to remove, and the error that is the reason.
func (d *Draft) suspect(tried map[*Argument]bool) (*Argument, string) {
	candidates := collect.Filter(d.All, func(a *Argument) bool { return a.removable() && !tried[a] && !a.MadeUp })
	// Of two that conflict, the better one to lose is unwanted, deprecated, filled in by the provider, or the variant with the longer name.
	slices.SortStableFunc(candidates, func(a, b *Argument) int {
		return cmp.Or(collect.TrueFirst(d.prefer.unwanted(a), d.prefer.unwanted(b)),
			collect.TrueFirst(a.Deprecated, b.Deprecated), collect.TrueFirst(a.Computed, b.Computed), len(b.Name)-len(a.Name))
	})
	for _, guilty := range []func(*Argument, plugin.Diagnostic) bool{
		func(a *Argument, e plugin.Diagnostic) bool { return a.zero() && a.Path.Equals(e.Path) },
		func(a *Argument, e plugin.Diagnostic) bool { return a.zero() && (a.namedBy(e) || a.within(e)) },
		func(a *Argument, e plugin.Diagnostic) bool {
			return len(a.Objects) > 0 && a.holdsOnly((*Argument).zero) && (a.namedBy(e) || values.Overlap(a.Path, e.Path))
		},
		// An error that merely stops at a collection is no reason to give up what is in it.
		func(a *Argument, e plugin.Diagnostic) bool {
			return a.namedBy(e) && (len(a.Objects) == 0 || a.Deprecated || d.namesAnother(e, a))
		},
		func(a *Argument, e plugin.Diagnostic) bool { return a.zero() && len(e.Path) == 0 },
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

var wordPattern = regexp.MustCompile(`\w+`)

// namedBy reports whether an error is about this argument: by its path, or by its text if the path leads nearby.
func (a *Argument) namedBy(e plugin.Diagnostic) bool {
	nearby := a.Parent == nil || len(e.Path) == 0 || e.Path[:1].Equals(a.Path[:1])
	return a.Path.Equals(e.Path) || nearby && slices.Contains(wordPattern.FindAllString(e.String(), -1), a.Name)
}

// within reports whether an error stops at a collection that holds this argument.
func (a *Argument) within(e plugin.Diagnostic) bool {
	return len(e.Path) > 0 && a.Parent != nil && values.Overlap(a.addressable(), e.Path)
}

func (d *Draft) namesAnother(e plugin.Diagnostic, a *Argument) bool {
	return slices.ContainsFunc(d.All, func(other *Argument) bool {
		return other != a && other.Parent == a.Parent && other.Written() && other.namedBy(e)
	})
}

// supply makes up one argument that the provider demands and the import did not yield, such as a password.
func (d *Draft) supply(ctx context.Context) bool {
	missing := collect.Filter(d.All, func(a *Argument) bool {
		return a.omitted && values.IsEmpty(a.Value) && !a.Block && a.parentWritten() &&
			(a.Required || slices.ContainsFunc(d.verdict.rejections(), a.namedBy))
	})
	slices.SortStableFunc(missing, func(a, b *Argument) int {
		return cmp.Or(collect.TrueFirst(a.Required, b.Required), collect.TrueFirst(a.Secret, b.Secret), collect.TrueFirst(b.WriteOnly, a.WriteOnly))
	})
	for _, a := range missing {
		var candidates []cty.Value
		stored := d.prefer.stored(a)
		if !values.IsEmpty(stored) {
			candidates = append(candidates, stored)
		}
		if a.Type == cty.String || a.Dynamic() {
			for _, placeholder := range placeholders {
				candidates = append(candidates, cty.StringVal(placeholder))
			}
		}
		// A secret can be asked of the user. Anything else must plan without help.
		if a.Secret {
			candidates = append(candidates, cty.UnknownVal(a.Type))
		}
		for i, value := range candidates {
			if _, ok := d.try(ctx, fewerErrors, func() {
				a.choice = choice{Value: value, MadeUp: i > 0 || values.IsEmpty(stored), needed: true}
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
