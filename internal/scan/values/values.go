// Package values inspects and describes the values that a provider returns.
package values

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Text returns a string, a number or a bool as a string, and anything else as "".
func Text(value cty.Value) string {
	if value.IsNull() || !value.IsKnown() || !value.Type().IsPrimitiveType() {
		return ""
	}
	converted, _ := convert.Convert(value, cty.String)
	return converted.AsString()
}

// TextOrJSON is Text, with a collection that holds anything as jsonencode writes it.
func TextOrJSON(value cty.Value) string {
	if !IsEmpty(value) && value.CanIterateElements() {
		if encoded, err := stdlib.JSONEncode(value); err == nil {
			value = encoded
		}
	}
	return Text(value)
}

// IsEmpty reports whether a value is null, "" or a collection with nothing in it.
func IsEmpty(value cty.Value) bool {
	switch {
	case value.IsNull():
		return true
	case !value.IsKnown():
		return false
	case value.Type() == cty.String:
		return value.AsString() == ""
	}
	return value.CanIterateElements() && value.LengthInt() == 0
}

// IsZero reports whether a value is empty, false or 0.
func IsZero(value cty.Value) bool {
	return IsEmpty(value) || Equal(value, cty.False) || Equal(value, cty.Zero)
}

// IsKeyed reports whether a value is a map or an object.
func IsKeyed(value cty.Value) bool { return value.Type().IsMapType() || value.Type().IsObjectType() }

// Equal reports whether two values are known to be the same.
func Equal(a, b cty.Value) bool { return a.Equals(b).RawEquals(cty.True) }

// Strings returns the non-empty strings in a value, at any depth.
func Strings(value cty.Value) []string {
	var found []string
	for _, inner := range cty.DeepValues(value) {
		if inner.Type() == cty.String && Text(inner) != "" {
			found = append(found, inner.AsString())
		}
	}
	return found
}

// HoldsBytes reports whether a string in a value is not text, and so cannot be written as HCL.
func HoldsBytes(value cty.Value) bool {
	return slices.ContainsFunc(Strings(value), func(text string) bool { return !utf8.ValidString(text) })
}

// Document reads a string that holds a JSON object or array, and returns it again as jsonencode writes it.
func Document(value cty.Value) (document, encoded cty.Value, ok bool) {
	content := strings.TrimSpace(Text(value))
	if !strings.HasPrefix(content, "{") && !strings.HasPrefix(content, "[") || !json.Valid([]byte(content)) {
		return cty.NilVal, cty.NilVal, false
	}
	document, err := stdlib.JSONDecode(cty.StringVal(content))
	if err == nil {
		encoded, err = stdlib.JSONEncode(document)
	}
	return document, encoded, err == nil
}

// AsLiteral returns what a value's own HCL evaluates to where no schema gives it a type: objects, tuples and untyped
// nulls. Members for whose dotted path keep is false are left out.
func AsLiteral(value cty.Value, keep func(path string) bool) cty.Value {
	return asLiteral(value, "", keep)
}

func asLiteral(value cty.Value, prefix string, keep func(string) bool) cty.Value {
	if value.IsNull() {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	if !value.IsKnown() || !value.CanIterateElements() {
		return value
	}
	var items []cty.Value
	members := map[string]cty.Value{}
	for key, inner := range value.Elements() {
		if !IsKeyed(value) {
			items = append(items, asLiteral(inner, prefix, keep))
			continue
		}
		if path := prefix + key.AsString(); keep(path) {
			members[key.AsString()] = asLiteral(inner, path+".", keep)
		}
	}
	if IsKeyed(value) {
		return cty.ObjectVal(members)
	}
	return cty.TupleVal(items)
}
