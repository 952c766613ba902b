package scan

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/plugin"
)

// argument is something that a configuration can set. Arguments form a tree, because the stages edit single values
// inside sets, where a value has no path that would outlive the edit.
type argument struct {
	*plugin.Field
	parent *argument
	// holder is the object that the argument was read from.
	holder cty.Value
	// path counts the elements of a set as if it were a list.
	path     cty.Path
	elements []element
	secret   bool
	// untyped marks objects that the schema describes only by a type.
	untyped bool
	choice

	// links and variables are by the string that they replace. A variable for the whole value is under "".
	links     map[string]reference
	variables map[string]*variable
}

// choice is what the stages decide about an argument.
type choice struct {
	value   cty.Value
	omitted bool
	// rejection is why the argument had to be removed.
	rejection string
	// needed keeps it from being removed again after the plan showed that it matters.
	needed bool
	// madeUp marks a value that the provider demands and the cloud does not reveal.
	madeUp bool
	// document is the value to write with jsonencode, if any.
	document *cty.Value
}

// element is one object of a nested argument.
type element struct {
	key       string
	arguments []*argument
}

func newArguments(schema *plugin.Schema, object cty.Value, parent *argument, at cty.Path) []*argument {
	var arguments []*argument
	for _, field := range schema.Fields {
		if !field.Required && !field.Optional {
			continue
		}
		a := &argument{Field: field, parent: parent, holder: object, path: at.GetAttr(field.Name), secret: field.Sensitive || field.WriteOnly}
		a.value = object.GetAttr(field.Name)
		// A secret that reads as empty was not revealed.
		a.omitted = a.value.IsNull() || a.secret && isEmpty(a.value)
		if described := describeObjects(field); described != nil {
			a.Field, a.untyped = described, true
		}
		if a.Nested != nil {
			a.addElements()
		}
		arguments = append(arguments, a)
	}
	return arguments
}

func (a *argument) addElements() {
	for i, inner := range a.Elements(a.value) {
		path := a.path
		switch a.Nesting {
		case plugin.NestingList, plugin.NestingSet:
			path = path.IndexInt(i)
		case plugin.NestingMap:
			path = path.IndexString(inner.Key)
		case plugin.NestingSingle, plugin.NestingGroup:
		}
		if !inner.Value.IsNull() {
			a.elements = append(a.elements, element{key: inner.Key, arguments: newArguments(a.Nested, inner.Value, a, path)})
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

// flattenArguments returns the arguments and all within them, each before those that it holds.
func flattenArguments(arguments []*argument) []*argument {
	var all []*argument
	for _, a := range arguments {
		all = append(all, a)
		for _, inner := range a.elements {
			all = append(all, flattenArguments(inner.arguments)...)
		}
	}
	return all
}

func configOf(schema *plugin.Schema, arguments []*argument) cty.Value {
	set := map[string]cty.Value{}
	for _, a := range arguments {
		if !a.omitted {
			set[a.Name] = a.config()
		}
	}
	return schema.Object(set)
}

func (a *argument) config() cty.Value {
	if a.Nested == nil || a.madeUp {
		return a.value
	}
	var elements []plugin.Element
	for _, inner := range a.elements {
		elements = append(elements, plugin.Element{Key: inner.key, Value: configOf(a.Nested, inner.arguments)})
	}
	return a.Collect(elements)
}

// content is the value as it is written: the document, if it is one.
func (a *argument) content() cty.Value {
	if a.document != nil {
		return *a.document
	}
	return a.value
}

// written reports whether the argument is in the configuration. A block with no elements never is.
func (a *argument) written() bool {
	return !a.omitted && (!a.Block || len(a.elements) > 0) && (a.parent == nil || a.parent.written())
}

func (a *argument) removable() bool { return a.written() && !a.Required && !a.needed }

func (a *argument) zero() bool { return isZero(a.value) }

// holdsOnly reports whether every plain value written within a nested argument passes the test.
func (a *argument) holdsOnly(test func(*argument) bool) bool {
	return !slices.ContainsFunc(flattenArguments([]*argument{a}), func(inner *argument) bool {
		return len(inner.elements) == 0 && inner.written() && !test(inner)
	})
}

// hidden reports whether the argument is a secret or lies within one.
func (a *argument) hidden() bool { return a.secret || a.parent != nil && a.parent.hidden() }

// addressable returns the path as far as a provider or a CLI can follow it, which is not into a set.
func (a *argument) addressable() cty.Path {
	path := a.path
	for outer := a.parent; outer != nil; outer = outer.parent {
		if outer.Nesting == plugin.NestingSet {
			path = outer.path
		}
	}
	return path
}
