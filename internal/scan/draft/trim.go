package draft

import (
	"context"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/scan/collect"
	"terraform.local/nubes/internal/scan/values"
)

// trim leaves out what a person would not write. A clean plan is not enough of a reason: a computed argument can
// always go without a change, but a network's address range is worth having in its code.
func (d *Draft) trim(ctx context.Context) {
	leaveOut := func(test func(*Argument) bool) {
		d.omitWherePossible(ctx, collect.Filter(d.All, func(a *Argument) bool { return a.Written() && !a.Required && !a.MadeUp && test(a) }))
	}
	if !d.verdict.planned() {
		// With no plan to judge by, only what says nothing can go.
		leaveOut(func(a *Argument) bool { return values.IsEmpty(a.Value) || a.Computed && d.prefer.unwanted(a) })
		return
	}
	leaveOut(func(a *Argument) bool {
		return values.IsEmpty(a.Value) || a.Deprecated || d.prefer.unwanted(a)
	})

	// Zeros go first, since they often depend on each other. Those that have another default then come back.
	zeros := collect.Filter(d.All, func(a *Argument) bool { return a.removable() && a.zero() && !d.prefer.KeepZeros })
	d.omitWherePossible(ctx, zeros)
	defaults := d.defaults(ctx)
	for _, a := range zeros {
		if value, ok := defaults[a]; ok && a.omitted && !values.IsZero(value) {
			d.try(ctx, noWorse, func() { a.omitted = false })
		}
	}
	isDefault := func(a *Argument) bool {
		value, ok := defaults[a]
		return ok && values.Equal(value, a.Value) || a.zero() && values.IsZero(value) && !d.prefer.KeepZeros
	}
	leaveOut(func(a *Argument) bool {
		return len(a.Objects) == 0 && isDefault(a) && !slices.Contains(d.prefer.Keep, a.Dotted)
	})
	leaveOut(func(a *Argument) bool { return len(a.Objects) > 0 && a.holdsOnly(isDefault) })
}

// restore brings back real data that was rejected only for a conflict with what trim has left out since.
func (d *Draft) restore(ctx context.Context) (restored bool) {
	for _, a := range d.All {
		if a.Rejection != "" && a.parentWritten() && !a.zero() && !a.Deprecated && !d.prefer.unwanted(a) && d.verdict.planned() {
			_, ok := d.try(ctx, noWorse, func() {
				a.omitted, a.Rejection = false, ""
				omit(collect.Filter(Flatten([]*Argument{a}), func(inner *Argument) bool { return !inner.Required && values.IsEmpty(inner.Value) })...)
			})
			restored = restored || ok
		}
	}
	return restored
}

// omitWherePossible omits all the arguments that can go at no cost. It tries them together and splits the group on
// failure, setting apart those that the verdict points to.
func (d *Draft) omitWherePossible(ctx context.Context, group []*Argument) {
	if len(group) == 0 {
		return
	}
	verdict, ok := d.try(ctx, noWorse, func() { omit(group...) })
	if ok || len(group) == 1 {
		return
	}
	innocent, blamed := split(group, verdict)
	d.omitWherePossible(ctx, innocent)
	d.omitWherePossible(ctx, blamed)
}

// split divides a group of two or more into two smaller ones.
func split(group []*Argument, v verdict) (innocent, blamed []*Argument) {
	for _, blames := range []func(*Argument) bool{
		func(a *Argument) bool {
			return slices.ContainsFunc(v.rejections(), a.namedBy) || slices.ContainsFunc(v.causes(), a.touchedBy)
		},
		func(a *Argument) bool { return slices.ContainsFunc(v.rejections(), a.within) },
	} {
		if blamed = collect.Filter(group, blames); len(blamed) > 0 && len(blamed) < len(group) {
			return collect.Filter(group, func(a *Argument) bool { return !blames(a) }), blamed
		}
	}
	return group[:len(group)/2], group[len(group)/2:]
}

// defaults finds what the provider fills in by itself. Schemas do not tell, but the plan of a new object does.
func (d *Draft) defaults(ctx context.Context) map[*Argument]cty.Value {
	found := map[*Argument]cty.Value{}
	var probe func(group []*Argument)
	probe = func(group []*Argument) {
		restore := d.snapshot()
		omit(group...)
		planned, verdict := d.planCreation(ctx)
		for _, a := range d.All {
			if value := valueAt(planned, a.Path); a.omitted && value.IsWhollyKnown() && !value.IsNull() {
				found[a] = value
			}
		}
		restore()
		if planned.IsNull() && verdict.failure == nil && len(group) > 1 {
			innocent, blamed := split(group, verdict)
			probe(innocent)
			probe(blamed)
		}
	}
	probe(collect.Filter(d.All, func(a *Argument) bool { return a.removable() && len(a.Objects) == 0 && !a.MadeUp }))
	return found
}

// planCreation returns null if there is no plan. A refusal, as of a name that is taken, may come with one, or only
// with the configuration that it was given.
func (d *Draft) planCreation(ctx context.Context) (cty.Value, verdict) {
	config := d.config()
	if err := d.provider.Validate(ctx, d.kind, config); err != nil {
		return cty.NullVal(d.kind.Type), invalidBy(err)
	}
	plan, err := d.provider.Plan(ctx, d.kind, nil, config)
	if plan.State.IsNull() || err != nil && plan.State.RawEquals(config) {
		return cty.NullVal(d.kind.Type), invalidBy(err)
	}
	return plan.State, verdict{}
}

// valueAt follows an argument's path, or returns null. In a set any element will do, since all have the same defaults.
func valueAt(value cty.Value, path cty.Path) cty.Value {
	for _, step := range path {
		var err error
		if value.Type().IsSetType() && value.IsKnown() && !values.IsEmpty(value) {
			value = value.AsValueSlice()[0]
		} else if value, err = step.Apply(value); err != nil {
			return cty.NullVal(cty.DynamicPseudoType)
		}
	}
	return value
}
