package draft

import (
	"context"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/scan/collect"
	"terraform.local/nubes/internal/scan/values"
)

// confirm mends a valid configuration whose plan is not empty. Each round leaves fewer changes, or is the last.
func (d *Draft) confirm(ctx context.Context) {
	for slices.ContainsFunc(slices.Concat(d.verdict.causes(), d.verdict.changes), func(c change) bool { return d.fixChange(ctx, c) }) {
		continue
	}
	// Code that the provider rejects does no harm. Code that lacks real data would remove it from the cloud.
	lost := collect.Filter(d.All, func(a *Argument) bool {
		return a.Rejection != "" && !a.zero() && slices.ContainsFunc(d.verdict.changes, a.touchedBy)
	})
	if len(lost) > 0 {
		d.try(ctx, func(_, _ verdict) bool { return true }, func() { putBack(lost) })
	}
}

func (a *Argument) touchedBy(c change) bool { return values.Overlap(a.addressable(), c.path) }

func putBack(arguments []*Argument) {
	for _, a := range arguments {
		a.omitted, a.Rejection, a.needed = false, "", true
	}
}

// fixChange tries the remedies for one change, the most faithful first.
func (d *Draft) fixChange(ctx context.Context, c change) bool {
	touched := collect.Filter(d.All, func(a *Argument) bool { return a.touchedBy(c) })
	var remedies []func()
	for _, a := range touched {
		if a.Rejection != "" && !c.before.IsNull() {
			// It mattered after all, so the other side of its conflict has to go.
			remedies = append(remedies, func() {
				putBack([]*Argument{a})
				d.verdict = d.check(ctx)
				d.repair(ctx)
			})
		}
	}
	if zeros := collect.Filter(touched, func(a *Argument) bool { return a.removable() && a.zero() }); len(zeros) > 0 {
		empties := collect.Filter(zeros, func(a *Argument) bool { return values.IsEmpty(a.Value) })
		remedies = append(remedies, func() { omit(empties...) }, func() { omit(zeros...) })
	}
	if i := slices.IndexFunc(touched, func(a *Argument) bool { return a.Path.Equals(c.path) }); i >= 0 {
		a := touched[i]
		if a.omitted && values.IsZero(c.before) && c.after.IsKnown() {
			remedies = append(remedies, func() { d.ignore(c.path, "the import leaves it unset, and the provider would fill in its default") })
		}
		if sameDocument(c.before, c.after) {
			remedies = append(remedies, func() { d.ignore(c.path, "the provider would rewrite the same JSON with other spacing") })
		}
		if a.removable() && a.Computed && (len(a.Objects) == 0 || a.Deprecated) {
			remedies = append(remedies, func() { a.omitted, a.Rejection = true, "the plan changes it when it is set to its own value" })
		}
	}
	if d.Legacy && c.before.IsNull() && !c.after.IsKnown() && len(d.verdict.causes()) == 0 {
		// The old SDK plans a computed collection as unknown for as long as the state lacks it.
		remedies = append(remedies, func() {
			d.ignore(c.path, "the import leaves it unset, and the provider would compute it on every plan")
		})
	}
	return slices.ContainsFunc(remedies, func(remedy func()) bool {
		_, ok := d.try(ctx, better, remedy)
		return ok
	})
}

func (d *Draft) ignore(path cty.Path, reason string) {
	if !slices.ContainsFunc(d.Ignored, func(i Note) bool { return i.Path.Equals(path) }) {
		d.Ignored = append(d.Ignored, Note{Path: path, Reason: reason})
	}
}

// ignoreLess drops the entries of ignore_changes that later edits made needless. Those of made-up values stay: the
// user's own value would differ from the one that was checked.
func (d *Draft) ignoreLess(ctx context.Context) {
	for _, entry := range slices.Clone(d.Ignored) {
		if d.verdict.planned() && !slices.ContainsFunc(d.All, func(a *Argument) bool { return a.MadeUp && a.addressable().Equals(entry.Path) }) {
			d.try(ctx, noWorse, func() {
				d.Ignored = collect.Filter(d.Ignored, func(other Note) bool { return !other.Path.Equals(entry.Path) })
			})
		}
	}
}
