package scan

import (
	"context"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// trim leaves out what a person would not write. A clean plan is not enough of a reason: a computed argument can
// always go without a change, but a network's address range is worth having in its code.
func (d *draft) trim(ctx context.Context) {
	leaveOut := func(test func(*argument) bool) {
		d.omitWherePossible(ctx, filter(d.all, func(a *argument) bool { return a.written() && !a.Required && !a.madeUp && test(a) }))
	}
	if !d.verdict.planned() {
		// With no plan to judge by, only what says nothing can go.
		leaveOut(func(a *argument) bool { return isEmpty(a.value) || a.Computed && d.prefer.unwanted(a) })
		return
	}
	leaveOut(func(a *argument) bool {
		return isEmpty(a.value) || a.Deprecated || a.secret && a.Computed || d.prefer.unwanted(a)
	})

	// Zeros go first, since they often depend on each other. Those that have another default then come back.
	zeros := filter(d.all, func(a *argument) bool { return a.removable() && a.zero() && !d.prefer.keepZeros })
	d.omitWherePossible(ctx, zeros)
	defaults := d.defaults(ctx)
	for _, a := range zeros {
		if value, ok := defaults[a]; ok && a.omitted && !isZero(value) {
			d.try(ctx, noWorse, func() { a.omitted = false })
		}
	}
	isDefault := func(a *argument) bool {
		value, ok := defaults[a]
		return ok && equal(value, a.value) || a.zero() && isZero(value) && !d.prefer.keepZeros
	}
	leaveOut(func(a *argument) bool { return len(a.elements) == 0 && isDefault(a) })
	leaveOut(func(a *argument) bool { return len(a.elements) > 0 && a.holdsOnly(isDefault) })
}

// omitWherePossible omits all the arguments that can go at no cost. It tries them together and splits the group on
// failure, setting apart those that the verdict points to.
func (d *draft) omitWherePossible(ctx context.Context, group []*argument) {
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
func split(group []*argument, v verdict) (innocent, blamed []*argument) {
	for _, blames := range []func(*argument) bool{
		func(a *argument) bool {
			return slices.ContainsFunc(v.rejections(), a.namedBy) || slices.ContainsFunc(v.causes(), a.touchedBy)
		},
		func(a *argument) bool { return slices.ContainsFunc(v.rejections(), a.within) },
	} {
		if blamed = filter(group, blames); len(blamed) > 0 && len(blamed) < len(group) {
			return filter(group, func(a *argument) bool { return !blames(a) }), blamed
		}
	}
	return group[:len(group)/2], group[len(group)/2:]
}

// defaults finds what the provider fills in by itself. Schemas do not tell, but the plan of a new object does.
func (d *draft) defaults(ctx context.Context) map[*argument]cty.Value {
	found := map[*argument]cty.Value{}
	var probe func(group []*argument)
	probe = func(group []*argument) {
		restore := d.snapshot()
		omit(group...)
		planned, verdict := d.planCreation(ctx)
		for _, a := range d.all {
			if value := valueAt(planned, a.path); a.omitted && value.IsWhollyKnown() && !value.IsNull() {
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
	probe(filter(d.all, func(a *argument) bool { return a.removable() && len(a.elements) == 0 && !a.madeUp }))
	return found
}

// planCreation returns null if there is no plan. A refusal, as of a name that is taken, may come with one.
func (d *draft) planCreation(ctx context.Context) (cty.Value, verdict) {
	config := d.config()
	if err := d.provider.Validate(ctx, d.kind, config); err != nil {
		return cty.NullVal(d.kind.Type), invalidBy(err)
	}
	plan, err := d.provider.Plan(ctx, d.kind, nil, config)
	if plan.State.IsNull() {
		return cty.NullVal(d.kind.Type), invalidBy(err)
	}
	return plan.State, verdict{}
}

// valueAt follows an argument's path, or returns null. In a set any element will do, since all have the same defaults.
func valueAt(value cty.Value, path cty.Path) cty.Value {
	for _, step := range path {
		var err error
		if value.Type().IsSetType() && value.IsKnown() && !isEmpty(value) {
			value = value.AsValueSlice()[0]
		} else if value, err = step.Apply(value); err != nil {
			return cty.NullVal(cty.DynamicPseudoType)
		}
	}
	return value
}
