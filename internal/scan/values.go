package scan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"terraform.local/nubes/internal/plugin"
	"terraform.local/nubes/internal/suggest"
)

// text returns a string, a number or a bool as a string, and anything else as "".
func text(value cty.Value) string {
	converted, err := convert.Convert(value, cty.String)
	if err != nil || converted.IsNull() || !converted.IsKnown() {
		return ""
	}
	return converted.AsString()
}

// isEmpty reports whether a value is null, "" or a collection with nothing in it.
func isEmpty(value cty.Value) bool {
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

// isZero reports whether a value is empty, false or 0.
func isZero(value cty.Value) bool {
	return isEmpty(value) || equal(value, cty.False) || equal(value, cty.Zero)
}

func equal(a, b cty.Value) bool { return a.Equals(b).RawEquals(cty.True) }

// stringsIn returns the strings in a value, at any depth.
func stringsIn(value cty.Value) []string {
	var found []string
	for _, inner := range cty.DeepValues(value) {
		if inner.Type() == cty.String && text(inner) != "" {
			found = append(found, inner.AsString())
		}
	}
	return found
}

// flatten adds the non-empty values of an object to values by dotted path, and returns its secrets instead.
func flatten(values map[string]string, schema *plugin.Schema, object cty.Value, prefix string) (secrets []string) {
	if object.IsNull() {
		return nil
	}
	for _, field := range schema.Fields {
		value, path := object.GetAttr(field.Name), prefix+field.Name
		switch {
		case field.Sensitive:
			secrets = append(secrets, stringsIn(value)...)
		case field.Nested != nil:
			for i, element := range field.Elements(value) {
				secrets = append(secrets, flatten(values, field.Nested, element.Value, path+"."+strconv.Itoa(i)+".")...)
			}
		case field.Type.IsMapType() && !value.IsNull():
			for key, entry := range value.AsValueMap() {
				values[path+"."+key] = text(entry)
			}
		case text(value) != "":
			values[path] = text(value)
		}
	}
	return secrets
}

func identityValues(identity cty.Value) map[string]string {
	values := map[string]string{}
	if identity.IsNull() {
		return values
	}
	for name, value := range identity.AsValueMap() {
		if value.Type().IsPrimitiveType() && text(value) != "" {
			values[name] = text(value)
		} else if !isEmpty(value) {
			values[name] = renderPlain(value)
		}
	}
	return values
}

func describeIdentity(identity cty.Value) string {
	var pairs []string
	for name, value := range identityValues(identity) {
		pairs = append(pairs, name+"="+value)
	}
	slices.Sort(pairs)
	return strings.Join(pairs, " ")
}

// describePath writes a path as HCL does: rule[0].name.
func describePath(path cty.Path) string {
	var b strings.Builder
	for _, step := range path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			b.WriteString("." + step.Name)
		case cty.IndexStep:
			b.WriteString("[" + renderPlain(step.Key) + "]")
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}

// overlaps reports whether one of two paths lies within the other.
func overlaps(a, b cty.Path) bool { return a.HasPrefix(b) || b.HasPrefix(a) }

// nameHint ends a message about a name that the provider does not have.
func nameHint(name string, known []string) string {
	return cmp.Or(suggest.Hint(name, known), "; see its documentation for the names")
}

// words splits a type's name, without the provider's prefix.
func words(typeName string) []string {
	all := strings.Split(typeName, "_")
	return all[min(1, len(all)-1):]
}

// noun is the last word of a type's name.
func noun(typeName string) string { return typeName[strings.LastIndex(typeName, "_")+1:] }

// kinship counts the words that two types' names begin with in common.
func kinship(a, b string) int {
	first, second := words(a), words(b)
	n := 0
	for n < len(first) && n < len(second) && first[n] == second[n] {
		n++
	}
	return n
}
