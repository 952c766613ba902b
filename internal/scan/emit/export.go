package emit

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/plugin"
	"terraform.local/nubes/internal/scan/discover"
	"terraform.local/nubes/internal/scan/typename"
	"terraform.local/nubes/internal/scan/values"
)

// minIDLength keeps short IDs, such as a counter's, from being taken for references wherever they occur.
const minIDLength = 8

// export is a value that others may refer to. The cloud makes a unique one; a name is chosen, and may be anything's.
type export struct {
	resource *Resource
	// attribute is as HCL reaches it: metadata[0].name.
	attribute, value string
	unique           bool
}

// HasUniqueValue reports whether the cloud has given the object an ID that no other can have.
func (r *Resource) HasUniqueValue() bool {
	return slices.ContainsFunc(r.exports(), func(e export) bool { return e.unique })
}

func (r *Resource) exports() []export {
	word, hinted := typename.Noun(r.Kind.Name), r.Provider.Recipe.Types[r.Kind.Name].Exports
	paths := slices.Concat([]string{"arn", "url", word, word + "_name", "name", "id", word + "_id"}, hinted)
	for _, field := range r.Kind.Identity.Fields {
		if field.Required {
			paths = append(paths, field.Name)
		}
	}
	for _, template := range r.Provider.Recipe.NameTemplates(r.Kind) {
		paths = append(paths, strings.Trim(template, "{}"))
	}
	if parts := r.idParts(); len(parts) > 0 {
		// A child's ID ends in its name.
		paths = append(paths, parts[len(parts)-1].argument)
	}
	var exports []export
	for _, path := range paths {
		field, attribute := traverse(&r.Kind.Schema, path)
		value := r.Values[path]
		if field == nil || field.Sensitive || field.Deprecated || field.Type != cty.String || value == "" {
			continue
		}
		unique := field.Computed && len(value) >= minIDLength && (strings.ContainsAny(value, "0123456789:/.") || slices.Contains(hinted, path)) && !r.madeOfArguments(value)
		exports = append(exports, export{resource: r, attribute: attribute, value: value, unique: unique})
	}
	return exports
}

// traverse finds a field at the top, or in the first object of a block.
func traverse(schema *plugin.Schema, path string) (field *plugin.Field, attribute string) {
	name, rest, nested := strings.Cut(path, ".")
	if field = schema.Field(name); field == nil || !nested {
		return field, name
	}
	if field.Nested == nil || field.Sensitive || field.Nesting == plugin.NestingSet || field.Nesting == plugin.NestingMap {
		return nil, ""
	}
	if field.Nesting == plugin.NestingList {
		name += "[0]"
	}
	field, attribute = traverse(field.Nested, strings.TrimPrefix(rest, "0."))
	return field, name + "." + attribute
}

// madeOfArguments reports whether a value is one of the arguments, or only joins some of them, as NAMESPACE/NAME does.
func (r *Resource) madeOfArguments(value string) bool {
	rest := bounded(value)
	for _, a := range r.Draft.All {
		text := values.Text(a.Value)
		if text == value && a.Written() {
			return true
		}
		if text != "" && text != value {
			rest = strings.ReplaceAll(rest, bounded(text), " ")
		}
	}
	return strings.TrimSpace(rest) == ""
}

// bounded has a space before and after each part of an ID.
func bounded(id string) string {
	isSeparator := func(r rune) bool { return strings.ContainsRune(discover.Separators, r) }
	return " " + strings.Join(strings.FieldsFunc(id, isSeparator), " ") + " "
}

// idPart is a value of an argument that the import ID is made of.
type idPart struct {
	argument, value string
	offset          int
}

// idParts returns them in the order of the ID.
func (r *Resource) idParts() []idPart {
	if r.SecretID {
		return nil
	}
	var parts []idPart
	for _, a := range r.Draft.Arguments {
		if !a.Written() || a.Hidden() || a.Nested != nil || values.IsKeyed(a.Value) {
			continue
		}
		content := a.Value
		if document, _, ok := values.Document(content); ok {
			content = document
		}
		for _, value := range values.Strings(content) {
			offset := strings.Index(bounded(r.ImportID), bounded(value))
			if offset >= 0 && !slices.ContainsFunc(parts, func(part idPart) bool { return part.value == value }) {
				parts = append(parts, idPart{argument: a.Name, value: value, offset: offset})
			}
		}
	}
	slices.SortStableFunc(parts, func(a, b idPart) int { return a.offset - b.offset })
	return parts
}
