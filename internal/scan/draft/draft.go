// Package draft edits the configuration of one object until its provider plans no change for it, and it says no more
// than a person would write. It knows nothing of other objects, or of HCL.
package draft

import (
	"context"
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/plugin"
	"terraform.local/nubes/internal/scan/collect"
	"terraform.local/nubes/internal/scan/values"
)

// Draft is the configuration of one object. It starts as a copy of the state, and every edit is put to the provider.
type Draft struct {
	// Arguments are those at the top, and All is the whole tree.
	Arguments, All []*Argument
	Ignored        []Note
	// Hazards are settings that only the state holds, and by which a destroy would lose data.
	Hazards []Note
	// Legacy marks a resource of the old SDK.
	Legacy bool

	provider *plugin.Provider
	kind     *plugin.Resource
	remote   *plugin.Object
	prefer   Preferences
	verdict  verdict
	trials   []trial
	// unwritable are the arguments that hold bytes, which HCL cannot spell.
	unwritable []*Argument
}

// Note says something of the argument at a path.
type Note struct {
	Path   cty.Path
	Reason string
}

// verdict is what the provider makes of a configuration. It is clean if it is empty.
type verdict struct {
	// failure means that the provider gave no answer.
	failure error
	// invalid holds the errors of validation. Without any, there is a plan, with its errors or its changes.
	invalid, refused plugin.Diagnostics
	changes          []change
}

// trial is a configuration that the provider has judged.
type trial struct {
	config  cty.Value
	ignored []Note
	verdict verdict
}

// change is a difference between the state and the plan.
type change struct {
	path          cty.Path
	before, after cty.Value
	replaces      bool
}

// New returns a draft that copies an object's state.
func New(kind *plugin.Resource, remote *plugin.Object) *Draft {
	d := &Draft{kind: kind, remote: remote}
	// The old SDK declares every id as optional, though none can be set.
	d.Arguments = slices.DeleteFunc(NewArguments(&kind.Schema, remote.State), func(a *Argument) bool { return a.Name == "id" && a.Computed })
	d.All = Flatten(d.Arguments)
	return d
}

// Settle edits the draft until it plans clean and says no more than it must, as far as that is possible.
func (d *Draft) Settle(ctx context.Context, provider *plugin.Provider, prefer Preferences) {
	d.provider, d.prefer = provider, prefer
	d.prepare()
	d.verdict = d.check(ctx)
	d.repair(ctx)
	d.confirm(ctx)
	d.trim(ctx)
	if d.restore(ctx) {
		d.trim(ctx)
	}
	d.omitHazards(ctx)
	d.encodeDocuments(ctx)
	d.ignoreLess(ctx)
	d.dropFalseZeros(ctx)
	d.provider, d.trials = nil, nil
}

func (d *Draft) config() cty.Value { return configOf(&d.kind.Schema, d.Arguments) }

// check remembers its verdicts, since edits often lead back to an earlier one.
func (d *Draft) check(ctx context.Context) verdict {
	now := trial{config: d.config(), ignored: slices.Clone(d.Ignored)}
	if i := slices.IndexFunc(d.trials, now.repeats); i >= 0 {
		return d.trials[i].verdict
	}
	now.verdict = d.plan(ctx, now.config)
	// A plan may ask the cloud, so its refusal may pass.
	if now.verdict.failure == nil && len(now.verdict.refused) == 0 {
		d.trials = append(d.trials, now)
	}
	return now.verdict
}

func (t trial) repeats(earlier trial) bool {
	return slices.EqualFunc(t.ignored, earlier.ignored, func(a, b Note) bool { return a.Path.Equals(b.Path) }) && t.config.RawEquals(earlier.config)
}

// plan does what a CLI does with an imported resource: validate, apply ignore_changes, plan and compare.
func (d *Draft) plan(ctx context.Context, config cty.Value) verdict {
	if err := d.provider.Validate(ctx, d.kind, config); err != nil {
		return invalidBy(err)
	}
	// A CLI reads before each plan. That is slow, so it is done only where a provider may go by it: it may keep the
	// state's spelling of a value in a plan, but not in an apply, which has no read.
	if slices.ContainsFunc(d.All, (*Argument).retyped) {
		if _, err := d.provider.Refresh(ctx, d.kind, d.remote); err != nil {
			return verdict{failure: err}
		}
	}
	plan, err := d.provider.Plan(ctx, d.kind, d.remote, d.withoutIgnored(config))
	if refused, ok := errors.AsType[plugin.Diagnostics](err); ok {
		return verdict{refused: refused}
	} else if err != nil {
		return verdict{failure: err}
	}
	d.Legacy = plan.Legacy
	if plan.Legacy {
		plan.State = d.withoutIgnored(plan.State)
	}
	changes := differences(nil, d.remote.State, plan.State)
	for i, c := range changes {
		changes[i].replaces = slices.ContainsFunc(plan.Replace, func(path cty.Path) bool { return values.Overlap(path, c.path) })
	}
	return verdict{changes: changes}
}

func invalidBy(err error) verdict {
	if invalid, ok := errors.AsType[plugin.Diagnostics](err); ok {
		return verdict{invalid: invalid}
	}
	return verdict{failure: err}
}

func (d *Draft) withoutIgnored(object cty.Value) cty.Value {
	if len(d.Ignored) == 0 {
		return object
	}
	object, _ = cty.Transform(object, func(path cty.Path, value cty.Value) (cty.Value, error) {
		// Neither CLI ignores a map that is not known yet.
		unknownMap := value.Type().IsMapType() && !value.IsKnown()
		if !unknownMap && slices.ContainsFunc(d.Ignored, func(i Note) bool { return i.Path.Equals(path) }) {
			if prior, err := path.Apply(d.remote.State); err == nil {
				return prior, nil
			}
		}
		return value, nil
	})
	return object
}

func differences(path cty.Path, before, after cty.Value) []change {
	if values.Equal(before, after) {
		return nil
	}
	alike := !before.IsNull() && !after.IsNull() && after.IsKnown() && before.Type().Equals(after.Type())
	var changes []change
	switch {
	case before.Type().IsObjectType() && (alike || len(path) == 0 && !after.IsNull()):
		for name, value := range before.Elements() {
			changes = append(changes, differences(path.GetAttr(name.AsString()), value, after.GetAttr(name.AsString()))...)
		}
	case before.Type().IsListType() && alike && before.LengthInt() == after.LengthInt():
		for index, value := range before.Elements() {
			changes = append(changes, differences(path.Index(index), value, after.Index(index))...)
		}
	default:
		changes = []change{{path: path, before: before, after: after}}
	}
	return changes
}

func (v verdict) rejections() plugin.Diagnostics { return slices.Concat(v.invalid, v.refused) }

// planned reports whether the provider accepts the configuration, with or without changes.
func (v verdict) planned() bool { return v.failure == nil && len(v.rejections()) == 0 }

func (v verdict) clean() bool { return v.planned() && len(v.changes) == 0 }

// causes are the changes to a known value. The others mostly follow from them.
func (v verdict) causes() []change {
	return collect.Filter(v.changes, func(c change) bool { return c.after.IsKnown() })
}

// errors and faults rank verdicts, for slices.Compare: less is better.
func (v verdict) errors() []int {
	if v.failure != nil {
		return []int{1}
	}
	return []int{0, len(v.invalid), len(v.refused)}
}

func (v verdict) faults() []int { return append(v.errors(), len(v.causes()), len(v.changes)) }

func noMoreErrors(now, before verdict) bool {
	return slices.Compare(now.errors(), before.errors()) <= 0
}
func fewerErrors(now, before verdict) bool { return slices.Compare(now.errors(), before.errors()) < 0 }
func better(now, before verdict) bool      { return slices.Compare(now.faults(), before.faults()) < 0 }

// noWorse also refuses to trade one change for another.
func noWorse(now, before verdict) bool {
	return noMoreErrors(now, before) && (!before.planned() || !slices.ContainsFunc(now.changes, func(c change) bool {
		return !slices.ContainsFunc(before.changes, func(old change) bool { return old.path.Equals(c.path) && old.after.RawEquals(c.after) })
	}))
}

// try makes an edit and keeps it only if accept likes the new verdict, which it returns either way.
func (d *Draft) try(ctx context.Context, accept func(now, before verdict) bool, edit func()) (verdict, bool) {
	if d.verdict.failure != nil {
		return d.verdict, false
	}
	before, undo := d.verdict, d.snapshot()
	edit()
	now := d.check(ctx)
	d.verdict = now
	if !accept(now, before) {
		undo()
		return now, false
	}
	return now, true
}

func (d *Draft) snapshot() (restore func()) {
	choices, ignored, verdict := make([]choice, len(d.All)), slices.Clone(d.Ignored), d.verdict
	for i, a := range d.All {
		choices[i] = a.choice
	}
	return func() {
		d.Ignored, d.verdict = ignored, verdict
		for i, a := range d.All {
			a.choice = choices[i]
		}
	}
}

func omit(arguments ...*Argument) {
	for _, a := range arguments {
		a.omitted = true
	}
}
