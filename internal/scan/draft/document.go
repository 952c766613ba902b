package draft

import (
	"context"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/plugin"
	"terraform.local/nubes/internal/scan/values"
)

// encodeDocuments gives JSON texts the form that is best to read, where that plans the same: a plain list or map if
// the argument takes one, and else the spelling of jsonencode.
func (d *Draft) encodeDocuments(ctx context.Context) {
	for _, a := range d.All {
		if !a.Written() || a.Nested != nil || a.MadeUp || !d.verdict.planned() {
			continue
		}
		if document, _, ok := values.Document(a.Value); ok && a.mayChangeType() {
			if _, ok := d.try(ctx, noWorse, func() { a.Value = document }); ok {
				continue
			}
		}
		if encoded := respell(a.Value); !a.Hidden() && !encoded.RawEquals(a.Value) {
			d.try(ctx, noWorse, func() { a.Value = encoded })
		}
	}
}

// retyped reports whether the argument is a list or a map, where the state has JSON.
func (a *Argument) retyped() bool {
	return a.Dynamic() && a.Written() && a.Value.Type() != cty.String && a.Holder.GetAttr(a.Name).Type() == cty.String
}

// mayChangeType is false within a collection, whose elements must all have one type.
func (a *Argument) mayChangeType() bool {
	for outer := a.Parent; outer != nil; outer = outer.Parent {
		if outer.Nesting != plugin.NestingSingle && outer.Nesting != plugin.NestingGroup {
			return false
		}
	}
	return a.Dynamic()
}

func respell(value cty.Value) cty.Value {
	respelled, _ := cty.Transform(value, func(_ cty.Path, inner cty.Value) (cty.Value, error) {
		if document, encoded, ok := values.Document(inner); ok && !values.IsEmpty(document) {
			return encoded, nil
		}
		return inner, nil
	})
	return respelled
}

func sameDocument(a, b cty.Value) bool {
	_, first, ok := values.Document(a)
	_, second, alsoOK := values.Document(b)
	return ok && alsoOK && first.RawEquals(second)
}
