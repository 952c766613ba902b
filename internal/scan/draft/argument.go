package draft

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/plugin"
	"terraform.local/nubes/internal/scan/values"
)

// Argument is something that a configuration can set. Arguments form a tree, because the stages edit single values
// inside sets, where a value has no path that would outlive the edit.
type Argument struct {
	*plugin.Field
	Parent *Argument
	// Holder is the object that the argument was read from.
	Holder cty.Value
	// Path counts the elements of a set as if it were a list. Dotted has the names alone, as recipes write them.
	Path    cty.Path
	Dotted  string
	Objects []Object
	Secret  bool
	// Untyped marks objects that the schema describes only by a type.
	Untyped bool
	choice
}

// choice is what a draft decides about an argument.
type choice struct {
	Value   cty.Value
	omitted bool
	// Rejection is why the argument had to be removed.
	Rejection string
	// needed keeps it from being removed again after the plan showed that it matters.
	needed bool
	// MadeUp marks a value that the provider demands and the cloud does not reveal.
	MadeUp bool
}

// Object is one element of a nested argument. Only those of a map have a Key.
type Object struct {
	Key       string
	Arguments []*Argument
}

// NewArguments returns the arguments that would set all that an object holds.
func NewArguments(schema *plugin.Schema, object cty.Value) []*Argument {
	return newArguments(schema, object, nil, nil)
}

func newArguments(schema *plugin.Schema, object cty.Value, parent *Argument, at cty.Path) []*Argument {
	var arguments []*Argument
	for _, field := range schema.Fields {
		if !field.Required && !field.Optional {
			continue
		}
		a := &Argument{Field: field, Parent: parent, Holder: object, Path: at.GetAttr(field.Name), Dotted: field.Name}
		if parent != nil {
			a.Dotted = parent.Dotted + "." + field.Name
		}
		a.Value, a.Secret = object.GetAttr(field.Name), field.Sensitive || field.WriteOnly
		// A secret that reads as empty was not revealed.
		a.omitted = a.Value.IsNull() || a.Secret && values.IsEmpty(a.Value)
		if a.Dynamic() {
			a.Value = values.AsLiteral(a.Value, func(string) bool { return true })
		}
		if described := describeObjects(field); described != nil {
			a.Field, a.Untyped = described, true
		}
		if a.Nested != nil {
			a.addElements()
		}
		arguments = append(arguments, a)
	}
	return arguments
}

// Dynamic reports whether the argument takes a value of any type.
func (a *Argument) Dynamic() bool { return a.Nested == nil && a.Type == cty.DynamicPseudoType }

func (a *Argument) addElements() {
	for i, inner := range a.Elements(a.Value) {
		path := a.Path
		switch a.Nesting {
		case plugin.NestingList, plugin.NestingSet:
			path = path.IndexInt(i)
		case plugin.NestingMap:
			path = path.IndexString(inner.Key)
		case plugin.NestingSingle, plugin.NestingGroup:
		}
		if !inner.Value.IsNull() {
			a.Objects = append(a.Objects, Object{Key: inner.Key, Arguments: newArguments(a.Nested, inner.Value, a, path)})
		}
	}
}

// describeObjects gives a plain list or set of objects a schema, so that it can be repaired inside.
func describeObjects(field *plugin.Field) *plugin.Field {
	described := *field
	switch {
	case field.Nested != nil || field.Type.HasDynamicTypes():
		return nil
	case field.Type.IsListType():
		described.Nesting = plugin.NestingList
	case field.Type.IsSetType():
		described.Nesting = plugin.NestingSet
	default:
		return nil
	}
	if !field.Type.ElementType().IsObjectType() {
		return nil
	}
	var members []*plugin.Field
	for name, kind := range field.Type.ElementType().AttributeTypes() {
		members = append(members, &plugin.Field{Name: name, Type: kind, Optional: true})
	}
	described.Nested = new(plugin.NewSchema(members))
	return &described
}

// Flatten returns the arguments and all within them, each before those that it holds.
func Flatten(arguments []*Argument) []*Argument {
	var all []*Argument
	for _, a := range arguments {
		all = append(all, a)
		for _, inner := range a.Objects {
			all = append(all, Flatten(inner.Arguments)...)
		}
	}
	return all
}

func configOf(schema *plugin.Schema, arguments []*Argument) cty.Value {
	set := map[string]cty.Value{}
	for _, a := range arguments {
		if !a.omitted {
			set[a.Name] = a.Config()
		}
	}
	return schema.Object(set)
}

// Config returns the value as it is configured.
func (a *Argument) Config() cty.Value {
	if a.Nested == nil || a.MadeUp {
		return a.Value
	}
	var elements []plugin.Element
	for _, inner := range a.Objects {
		elements = append(elements, plugin.Element{Key: inner.Key, Value: configOf(a.Nested, inner.Arguments)})
	}
	return a.Collect(elements)
}

// Written reports whether the argument is in the configuration. A block with no elements never is.
func (a *Argument) Written() bool {
	return !a.omitted && (!a.Block || len(a.Objects) > 0) && a.parentWritten()
}

func (a *Argument) parentWritten() bool { return a.Parent == nil || a.Parent.Written() }

func (a *Argument) removable() bool { return a.Written() && !a.Required && !a.needed }

func (a *Argument) zero() bool { return values.IsZero(a.Value) }

// holdsOnly reports whether every plain value written within a nested argument passes the test.
func (a *Argument) holdsOnly(test func(*Argument) bool) bool {
	return !slices.ContainsFunc(Flatten([]*Argument{a}), func(inner *Argument) bool {
		return len(inner.Objects) == 0 && inner.Written() && !test(inner)
	})
}

// isAt reports whether a dotted name leads to the argument. Where it has no number, any element will do.
func (a *Argument) isAt(dotted string) bool {
	names := strings.Split(dotted, ".")
	for _, step := range a.Path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			if len(names) == 0 || names[0] != step.Name {
				return false
			}
			names = names[1:]
		case cty.IndexStep:
			if len(names) > 0 && names[0] == values.Text(step.Key) {
				names = names[1:]
			}
		}
	}
	return len(names) == 0
}

// Hidden reports whether the argument is a secret or lies within one.
func (a *Argument) Hidden() bool { return a.Secret || a.Parent != nil && a.Parent.Hidden() }

// addressable returns the path as far as a provider or a CLI can follow it, which is not into a set.
func (a *Argument) addressable() cty.Path {
	path := a.Path
	for outer := a.Parent; outer != nil; outer = outer.Parent {
		if outer.Nesting == plugin.NestingSet {
			path = outer.Path
		}
	}
	return path
}
