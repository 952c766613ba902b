package provider

import (
	"maps"
	"math/big"
	"slices"
	"strconv"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// object is a configuration, plan or state whose shape is known only at run time.
// Reading an attribute that it lacks gives null, and setting one does nothing, so that code can serve types with and without it.
type object struct {
	shape      tftypes.Object
	attributes map[string]tftypes.Value
	// null says that the value it was made from was null as a whole.
	null bool
}

// objectOf copies a value. One that is null or unknown gives attributes that are all so.
func objectOf(value tftypes.Value) object {
	shape, _ := value.Type().(tftypes.Object)
	o := object{shape: shape, null: value.IsNull()}
	if value.IsKnown() && !value.IsNull() && value.As(&o.attributes) == nil {
		o.attributes = maps.Clone(o.attributes)
		return o
	}
	o.attributes = make(map[string]tftypes.Value, len(shape.AttributeTypes))
	for name := range shape.AttributeTypes {
		o.setNull(name)
		if !value.IsKnown() {
			o.setUnknown(name)
		}
	}
	return o
}

func emptyObject(shape tftypes.Type) object { return objectOf(tftypes.NewValue(shape, nil)) }

func (o object) value() tftypes.Value { return tftypes.NewValue(o.shape, maps.Clone(o.attributes)) }

var nullText = tftypes.NewValue(tftypes.String, nil)

func (o object) has(name string) bool { return o.shape.AttributeTypes[name] != nil }

func (o object) get(name string) tftypes.Value {
	if value, found := o.attributes[name]; found {
		return value
	}
	return nullText
}

// clone returns an object that can be changed by itself.
func (o object) clone() object { return object{o.shape, maps.Clone(o.attributes), o.null} }

// elementsOf returns those of an object or a map, which must not be changed. Any other value has none.
func elementsOf(value tftypes.Value) (elements map[string]tftypes.Value) {
	switch value.Type().(type) {
	case tftypes.Object, tftypes.Map:
		_ = value.As(&elements) // null and unknown have none
	}
	return elements
}

// itemsOf is elementsOf for a tuple, a list or a set.
func itemsOf(value tftypes.Value) (items []tftypes.Value) {
	switch value.Type().(type) {
	case tftypes.Tuple, tftypes.List, tftypes.Set:
		_ = value.As(&items) // null and unknown have none
	}
	return items
}

func (o object) nested(name string) object { return objectOf(o.get(name)) }

// text is empty for null and unknown.
func (o object) text(name string) string {
	text, _ := textOf(o.get(name))
	return text
}

func (o object) flagOr(name string, otherwise bool) bool {
	if text, set := textOf(o.get(name)); set {
		return text == "true"
	}
	return otherwise
}

// texts reads a map of strings, without its null elements.
func (o object) texts(name string) map[string]string {
	texts := map[string]string{}
	for key, element := range elementsOf(o.get(name)) {
		if text, set := textOf(element); set {
			texts[key] = text
		}
	}
	return texts
}

func (o object) set(name string, value tftypes.Value) {
	if value.IsNull() {
		o.setNull(name)
	} else if o.has(name) {
		o.attributes[name] = value
	}
}

// put sets an attribute from what tftypes.NewValue takes for its type.
func (o object) put(name string, content any) {
	if shape := o.shape.AttributeTypes[name]; shape != nil {
		o.attributes[name] = tftypes.NewValue(shape, content)
	}
}

func (o object) setNull(name string)    { o.put(name, nil) }
func (o object) setUnknown(name string) { o.put(name, tftypes.UnknownValue) }

// setText writes an empty text as null.
func (o object) setText(name, text string) {
	o.put(name, text)
	if text == "" {
		o.setNull(name)
	}
}

func (o object) setTexts(name string, texts map[string]string) {
	elements := make(map[string]tftypes.Value, len(texts))
	for key, text := range texts {
		elements[key] = tftypes.NewValue(tftypes.String, text)
	}
	o.put(name, elements)
}

func (o object) setList(name string, texts []string) {
	elements := make([]tftypes.Value, len(texts))
	for i, text := range texts {
		elements[i] = tftypes.NewValue(tftypes.String, text)
	}
	o.put(name, elements)
}

// keep copies attributes from another object of the same shape.
func (o object) keep(from object, names ...string) {
	for _, name := range names {
		o.set(name, from.get(name))
	}
}

func (o object) same(other object) bool { return maps.EqualFunc(o.attributes, other.attributes, same) }

// same is Equal for values whose dynamic parts may be of different types. To a CLI, even nulls of different types differ.
func same(a, b tftypes.Value) bool {
	if !isSet(a) || !isSet(b) {
		return a.IsNull() && b.IsNull() && a.Type().Equal(b.Type())
	}
	switch a.Type().(type) {
	case tftypes.Object, tftypes.Map, tftypes.Tuple, tftypes.List, tftypes.Set:
		return a.Type().Equal(b.Type()) && maps.EqualFunc(elementsOf(a), elementsOf(b), same) && slices.EqualFunc(itemsOf(a), itemsOf(b), same)
	}
	x, _ := textOf(a)
	y, _ := textOf(b)
	return x == y && a.Type().Equal(b.Type())
}

// completed is a planned value with what it left unknown taken from the actual one.
func completed(planned, actual tftypes.Value) tftypes.Value {
	switch {
	case !planned.IsKnown():
		return actual
	case planned.IsFullyKnown():
		return planned
	}
	elements, actuals := maps.Clone(elementsOf(planned)), elementsOf(actual)
	for name, element := range elements {
		other, found := actuals[name]
		if !found {
			other = tftypes.NewValue(element.Type(), nil)
		}
		elements[name] = completed(element, other)
	}
	return tftypes.NewValue(planned.Type(), elements)
}

func isSet(value tftypes.Value) bool { return value.IsKnown() && !value.IsNull() }

// textOf writes a string, number or bool as the catalog's values hold it. It reports false for any other value.
func textOf(value tftypes.Value) (text string, set bool) {
	if !isSet(value) {
		return "", false
	}
	var flag bool
	var number big.Float
	switch shape := value.Type(); {
	case shape.Is(tftypes.String):
		return text, value.As(&text) == nil
	case shape.Is(tftypes.Bool) && value.As(&flag) == nil:
		return strconv.FormatBool(flag), true
	case shape.Is(tftypes.Number) && value.As(&number) == nil:
		return number.Text('f', -1), true
	}
	return "", false
}
