package draft

import (
	"context"
	"regexp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/scan/collect"
	"terraform.local/nubes/internal/scan/recipe"
	"terraform.local/nubes/internal/scan/values"
)

// Preferences are what a provider's schema does not tell about an object's arguments. These go by their dotted names.
type Preferences struct {
	// Omit is left out where the plan allows it, and OmitIf only if its value matches.
	Omit   []string
	OmitIf map[string]*regexp.Regexp
	// Keep is written even at its default, since it may refer to something.
	Keep []string
	// KeepZeros says that an omitted argument may not mean false or 0 at creation, though no plan shows it.
	KeepZeros bool
	// Fill makes an argument that the import leaves unset, or spells as no configuration may.
	Fill map[string]recipe.Fill
	// Hazards says, for switches that are on, what a destroy would lose by them.
	Hazards map[string]string
	// MaybeUnset are read as false or 0 where the cloud has them unset, and here no such zero is real. A name may
	// have the number of an element: container.1.stdin.
	MaybeUnset []string
	// Stored holds what the object was made with, if that is known. It supplies what the cloud does not reveal.
	Stored cty.Value
}

func (p Preferences) unwanted(a *Argument) bool {
	return slices.Contains(p.Omit, a.Dotted) || p.matchesOmitIf(a)
}

func (p Preferences) matchesOmitIf(a *Argument) bool {
	for ending, pattern := range p.OmitIf {
		if values.EndsIn(a.Dotted, ending) && pattern.MatchString(values.TextOrJSON(a.Value)) {
			return true
		}
	}
	return false
}

// stored returns the value that a plain argument was made with, or null.
func (p Preferences) stored(a *Argument) cty.Value {
	value, err := a.Path.Apply(p.Stored)
	// Within a set, the place of an element says nothing.
	if err == nil && a.Nested == nil && a.addressable().Equals(a.Path) {
		if value, err = a.Conform(value); err == nil {
			return value
		}
	}
	return cty.NullVal(a.Type)
}

// prepare makes the edits that need no plan.
func (d *Draft) prepare() {
	for _, a := range d.Arguments {
		if fill, ok := d.prefer.Fill[a.Name]; ok && (a.omitted || slices.Contains(recipe.Paths(fill.Value), a.Name)) {
			d.fill(a, fill)
		}
	}
	for _, a := range d.All {
		a.omitted = a.omitted || !a.Required && values.IsEmpty(a.Value) && d.prefer.matchesOmitIf(a)
		if a.Nested == nil && values.HoldsBytes(a.Value) {
			d.unwritable = append(d.unwritable, a)
		}
	}
}

func (d *Draft) fill(a *Argument, fill recipe.Fill) {
	text, _ := recipe.Expand(fill.Value, func(path string) string { return values.TextAt(d.remote.State, path) })
	from := cty.StringVal(text)
	if d.kind.Field(fill.From) != nil {
		from = d.remote.State.GetAttr(fill.From)
	}
	value, err := a.Conform(values.AsLiteral(withoutNulls(from), func(path string) bool {
		return !slices.Contains(fill.Without, path)
	}))
	if err != nil || values.IsEmpty(value) || a.Nested != nil {
		return
	}
	a.Value, a.omitted = value, false
	for _, source := range d.Arguments {
		source.omitted = source.omitted || source.Name == fill.From
	}
}

// withoutNulls also drops an object that held nothing else, and so was only the skeleton of its type.
func withoutNulls(value cty.Value) cty.Value {
	if values.IsEmpty(value) || !value.CanIterateElements() {
		return value
	}
	var items []cty.Value
	members := map[string]cty.Value{}
	for key, inner := range value.Elements() {
		inner = withoutNulls(inner)
		switch {
		case !values.IsKeyed(value):
			items = append(items, inner)
		case !inner.IsNull():
			members[key.AsString()] = inner
		}
	}
	switch {
	case len(items) > 0:
		return cty.TupleVal(items)
	case len(members) > 0:
		return cty.ObjectVal(members)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// dropFalseZeros lets an object that is made anew have the default that this one has in effect. Where the cloud spells
// out that default the code is the same, as the object means the same.
func (d *Draft) dropFalseZeros(ctx context.Context) {
	for _, a := range d.All {
		if slices.ContainsFunc(d.prefer.MaybeUnset, a.isAt) && (a.omitted || a.zero()) && a.parentWritten() {
			d.try(ctx, noWorse, func() {
				a.omitted, a.Rejection = true, ""
				d.Ignored = collect.Filter(d.Ignored, func(note Note) bool { return !note.Path.Equals(a.Path) })
				d.ignore(a.Path, "where it is unset, the provider reads it as false or 0")
			})
		}
	}
}

// omitHazards keeps out of the code a switch that would lose data at a destroy. An import often makes one up, since the
// cloud has no such setting.
func (d *Draft) omitHazards(ctx context.Context) {
	for _, a := range d.Arguments {
		loss := d.prefer.Hazards[a.Name]
		if loss == "" || !a.Written() || a.Required || !values.Equal(a.Value, cty.True) {
			continue
		}
		if _, ok := d.try(ctx, noWorse, func() {
			a.omitted = true
			d.ignore(a.Path, "the import turns it on, and an object made anew should have it off")
		}); ok {
			d.Hazards = append(d.Hazards, Note{Path: a.Path, Reason: loss})
			continue
		}
		// A plan that turns it off is the lesser evil.
		d.try(ctx, noMoreErrors, func() { a.omitted = true })
	}
}
