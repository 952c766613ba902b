package values

import (
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/plugin"
)

// Flatten adds the non-empty values of an object to flat by dotted path, and returns its secrets instead. The members
// of a block are under its number, as in metadata.0.name, and those of a lone block also without: metadata.name.
func Flatten(flat map[string]string, schema *plugin.Schema, object cty.Value, prefix string) (secrets []string) {
	if object.IsNull() {
		return nil
	}
	for _, field := range schema.Fields {
		value, path := object.GetAttr(field.Name), prefix+field.Name
		switch {
		case field.Sensitive:
			secrets = append(secrets, Strings(value)...)
		case field.Nested != nil:
			elements := field.Elements(value)
			for i, element := range elements {
				secrets = append(secrets, Flatten(flat, field.Nested, element.Value, path+"."+strconv.Itoa(i)+".")...)
			}
			if len(elements) == 1 && prefix == "" {
				Flatten(flat, field.Nested, elements[0].Value, path+".")
			}
		default:
			flattenPlain(flat, value, path)
		}
	}
	return secrets
}

func flattenPlain(flat map[string]string, value cty.Value, path string) {
	if text := Text(value); text != "" {
		flat[path] = text
	} else if IsKeyed(value) && !IsEmpty(value) {
		for key, member := range value.Elements() {
			flattenPlain(flat, member, path+"."+key.AsString())
		}
	} else if !IsEmpty(value) && value.CanIterateElements() {
		for i, item := range value.AsValueSlice() {
			flattenPlain(flat, item, path+"."+strconv.Itoa(i))
		}
	}
}

// At returns the plain values at a dotted path, or within what is there. A key may hold dots itself. In a list, a
// number picks one element and anything else goes on in each.
func At(value cty.Value, path string) []cty.Value {
	if value.IsNull() || !value.IsKnown() {
		return nil
	}
	if !value.CanIterateElements() {
		if path == "" {
			return []cty.Value{value}
		}
		return nil
	}
	var found []cty.Value
	if IsKeyed(value) {
		for key, member := range value.Elements() {
			if rest, ok := strings.CutPrefix(path, key.AsString()+"."); ok {
				found = append(found, At(member, rest)...)
			} else if path == "" || path == key.AsString() {
				found = append(found, At(member, "")...)
			}
		}
		return found
	}
	head, rest, _ := strings.Cut(path, ".")
	index, err := strconv.Atoi(head)
	for i, item := range value.AsValueSlice() {
		if err != nil {
			found = append(found, At(item, path)...)
		} else if i == index {
			found = At(item, rest)
		}
	}
	return found
}

// TextAt returns the one plain value at a dotted path as text, or "".
func TextAt(object cty.Value, path string) string {
	if found := At(object, path); len(found) == 1 {
		return Text(found[0])
	}
	return ""
}

// EndsIn reports whether a dotted path is the ending, or ends in it after a dot.
func EndsIn(path, ending string) bool {
	rest, ok := strings.CutSuffix(path, ending)
	return ok && (rest == "" || strings.HasSuffix(rest, "."))
}

// Overlap reports whether one of two paths lies within the other.
func Overlap(a, b cty.Path) bool { return a.HasPrefix(b) || b.HasPrefix(a) }
