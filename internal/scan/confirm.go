package scan

import (
	"context"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// confirm mends a valid configuration whose plan is not empty. Each round leaves fewer changes, or is the last.
func (d *draft) confirm(ctx context.Context) {
	for slices.ContainsFunc(slices.Concat(d.verdict.causes(), d.verdict.changes), func(c change) bool { return d.mend(ctx, c) }) {
		continue
	}
	// Code that the provider rejects does no harm. Code that lacks real data would remove it from the cloud.
	lost := filter(d.all, func(a *argument) bool {
		return a.rejection != "" && !a.zero() && slices.ContainsFunc(d.verdict.changes, a.touchedBy)
	})
	if len(lost) > 0 {
		d.try(ctx, func(_, _ verdict) bool { return true }, func() { putBack(lost) })
	}
}

func (a *argument) touchedBy(c change) bool { return overlaps(a.addressable(), c.path) }

func putBack(arguments []*argument) {
	for _, a := range arguments {
		a.omitted, a.rejection, a.needed = false, "", true
	}
}

// mend tries the remedies for one change, the most faithful first.
func (d *draft) mend(ctx context.Context, c change) bool {
	touched := filter(d.all, func(a *argument) bool { return a.touchedBy(c) })
	var remedies []func()
	for _, a := range touched {
		if a.rejection != "" && !c.before.IsNull() {
			// It mattered after all, so the other side of its conflict has to go.
			remedies = append(remedies, func() {
				putBack([]*argument{a})
				d.verdict = d.check(ctx)
				d.repair(ctx)
			})
		}
	}
	if zeros := filter(touched, func(a *argument) bool { return a.removable() && a.zero() }); len(zeros) > 0 {
		empties := filter(zeros, func(a *argument) bool { return isEmpty(a.value) })
		remedies = append(remedies, func() { omit(empties...) }, func() { omit(zeros...) })
	}
	if i := slices.IndexFunc(touched, func(a *argument) bool { return a.path.Equals(c.path) }); i >= 0 {
		a := touched[i]
		if a.omitted && isZero(c.before) && c.after.IsKnown() {
			remedies = append(remedies, func() { d.ignore(c.path, "the import leaves it unset, and the provider would fill in its default") })
		}
		if sameDocument(c.before, c.after) {
			remedies = append(remedies, func() { d.ignore(c.path, "the provider would rewrite the same JSON with other spacing") })
		}
		if a.removable() && a.Computed && (len(a.elements) == 0 || a.Deprecated) {
			remedies = append(remedies, func() { a.omitted, a.rejection = true, "the plan changes it when it is set to its own value" })
		}
	}
	if d.legacy && c.before.IsNull() && !c.after.IsKnown() && len(d.verdict.causes()) == 0 {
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

func (d *draft) ignore(path cty.Path, reason string) {
	if !slices.ContainsFunc(d.ignored, func(i ignored) bool { return i.path.Equals(path) }) {
		d.ignored = append(d.ignored, ignored{path: path, reason: reason})
	}
}

// ignoreLess drops the entries of ignore_changes that later edits made needless. Those of made-up values stay: the
// user's own value would differ from the one that was checked.
func (d *draft) ignoreLess(ctx context.Context) {
	for _, entry := range slices.Clone(d.ignored) {
		if d.verdict.planned() && !slices.ContainsFunc(d.all, func(a *argument) bool { return a.madeUp && a.addressable().Equals(entry.path) }) {
			d.try(ctx, noWorse, func() {
				d.ignored = filter(d.ignored, func(other ignored) bool { return !other.path.Equals(entry.path) })
			})
		}
	}
}
