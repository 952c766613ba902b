package plugin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// Nesting says how many objects a nested field holds.
type Nesting string

// The protocol's nesting modes. A group is a single block that is never null.
const (
	NestingSingle Nesting = "SINGLE"
	NestingGroup  Nesting = "GROUP"
	NestingList   Nesting = "LIST"
	NestingSet    Nesting = "SET"
	NestingMap    Nesting = "MAP"
)

// Resource describes a resource type.
type Resource struct {
	Name string
	Schema
	// Identity has no fields if the type has no identity. Required marks those that an import needs.
	Identity Schema
}

// Schema describes an object: a resource, a provider's settings, or something nested in them.
type Schema struct {
	// Fields are sorted by name.
	Fields []*Field
	Type   cty.Type
}

// Field is an attribute or a nested block.
type Field struct {
	Name string
	Type cty.Type

	Required, Optional, Computed     bool
	Sensitive, WriteOnly, Deprecated bool

	// Nested describes the objects of a block or a nested attribute, and is nil for a plain attribute.
	Nested  *Schema
	Nesting Nesting
	Block   bool
}

// NewSchema returns the schema of an object with the given fields.
func NewSchema(fields []*Field) Schema {
	slices.SortFunc(fields, func(a, b *Field) int { return strings.Compare(a.Name, b.Name) })
	types := make(map[string]cty.Type, len(fields))
	for _, field := range fields {
		types[field.Name] = field.Type
	}
	return Schema{Fields: fields, Type: cty.Object(types)}
}

// Field returns the field of that name, or nil.
func (s *Schema) Field(name string) *Field {
	if i := slices.IndexFunc(s.Fields, func(f *Field) bool { return f.Name == name }); i >= 0 {
		return s.Fields[i]
	}
	return nil
}

// Names returns the names of the fields.
func (s *Schema) Names() []string {
	names := make([]string, len(s.Fields))
	for i, field := range s.Fields {
		names[i] = field.Name
	}
	return names
}

// Object returns the configuration in which only the given fields are set.
func (s *Schema) Object(set map[string]cty.Value) cty.Value {
	values := make(map[string]cty.Value, len(s.Fields))
	for _, field := range s.Fields {
		value, ok := set[field.Name]
		if !ok {
			value = field.Absent()
		}
		values[field.Name] = value
	}
	return cty.ObjectVal(values)
}

// Absent returns the value of a field that a configuration does not mention.
func (f *Field) Absent() cty.Value {
	switch {
	case !f.Block:
		return cty.NullVal(f.Type)
	case f.Nesting == NestingGroup:
		return f.Nested.Object(nil)
	}
	return f.Collect(nil)
}

// Element is one object of a nested field. Only a map's elements have a Key.
type Element struct {
	Key   string
	Value cty.Value
}

// Elements returns the objects in the value of a nested field.
func (f *Field) Elements(value cty.Value) []Element {
	if value.IsNull() || !value.IsKnown() {
		return nil
	}
	if f.Nesting == NestingSingle || f.Nesting == NestingGroup {
		return []Element{{Value: value}}
	}
	var elements []Element
	for key, object := range value.Elements() {
		element := Element{Value: object}
		if f.Nesting == NestingMap {
			element.Key = key.AsString()
		}
		elements = append(elements, element)
	}
	return elements
}

// Collect is the reverse of Elements.
func (f *Field) Collect(elements []Element) cty.Value {
	values, byKey := make([]cty.Value, len(elements)), map[string]cty.Value{}
	for i, element := range elements {
		values[i], byKey[element.Key] = element.Value, element.Value
	}
	empty, dynamic := len(elements) == 0, f.Type == cty.DynamicPseudoType
	switch {
	case f.Nesting == NestingList && dynamic:
		return cty.TupleVal(values)
	case f.Nesting == NestingList && empty:
		return cty.ListValEmpty(f.Nested.Type)
	case f.Nesting == NestingList:
		return cty.ListVal(values)
	case f.Nesting == NestingSet && empty:
		return cty.SetValEmpty(f.Nested.Type)
	case f.Nesting == NestingSet:
		return cty.SetVal(values)
	case f.Nesting == NestingMap && dynamic:
		return cty.ObjectVal(byKey)
	case f.Nesting == NestingMap && empty:
		return cty.MapValEmpty(f.Nested.Type)
	case f.Nesting == NestingMap:
		return cty.MapVal(byKey)
	case empty:
		return cty.NullVal(f.Type)
	}
	return values[0]
}

func (f *Field) nest(inner blockMessage, nesting Nesting) error {
	nested, err := inner.decode()
	f.Nested, f.Nesting = &nested, nesting
	switch {
	case err != nil:
		return fmt.Errorf("%s.%w", f.Name, err)
	case f.Block && nested.Type.HasDynamicTypes() && (nesting == NestingList || nesting == NestingMap):
		// Such blocks may differ in type, which a list or a map cannot hold.
		f.Type = cty.DynamicPseudoType
	case nesting == NestingList:
		f.Type = cty.List(nested.Type)
	case nesting == NestingSet:
		f.Type = cty.Set(nested.Type)
	case nesting == NestingMap:
		f.Type = cty.Map(nested.Type)
	default:
		f.Type = nested.Type
	}
	return nil
}

func (b blockMessage) decode() (Schema, error) {
	var fields []*Field
	for _, a := range b.Attributes {
		field := &Field{
			Name: a.Name, Required: a.Required, Optional: a.Optional, Computed: a.Computed,
			Sensitive: a.Sensitive, WriteOnly: a.WriteOnly, Deprecated: a.Deprecated,
		}
		var err error
		if a.Nested != nil {
			err = field.nest(blockMessage{Attributes: a.Nested.Attributes}, a.Nested.Nesting)
		} else if field.Type, err = ctyjson.UnmarshalType(a.Type); err != nil {
			err = fmt.Errorf("%s: %w", a.Name, err)
		}
		if err != nil {
			return Schema{}, err
		}
		fields = append(fields, field)
	}
	for _, nested := range b.Blocks {
		field := &Field{
			Name: nested.Name, Block: true, Deprecated: nested.Block.Deprecated,
			Required: nested.MinItems > 0, Optional: nested.MinItems == 0,
		}
		if err := field.nest(nested.Block, nested.Nesting); err != nil {
			return Schema{}, err
		}
		fields = append(fields, field)
	}
	return NewSchema(fields), nil
}

func (s identitySchema) decode() (Schema, error) {
	var block blockMessage
	for _, a := range s.Attributes {
		block.Attributes = append(block.Attributes, attributeMessage{Name: a.Name, Type: a.Type, Required: a.Required, Optional: !a.Required})
	}
	return block.decode()
}
