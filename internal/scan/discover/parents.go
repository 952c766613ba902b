package discover

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform.local/nubes/internal/plugin"
	"terraform.local/nubes/internal/scan/collect"
	"terraform.local/nubes/internal/scan/typename"
)

// listOf takes the arguments of a list from the recipe, or infers them from names: a list that needs route_table_id is made
// for each object of the nearest type that ends in route_table, with its id.
func (f *Finder) listOf(name string) (*listSource, error) {
	kind, err := f.Provider.Resource(name)
	if err != nil {
		return nil, err
	}
	if hint := f.Recipe.Types[name]; len(hint.List) > 0 {
		return &listSource{Finder: f, kind: kind, parent: hint.Parent, templates: hint.List}, nil
	}
	schema, _ := f.Provider.ListSchema(name)
	var needed []string
	for _, field := range schema.Fields {
		if field.Required {
			needed = append(needed, field.Name)
		}
	}
	if len(needed) == 0 {
		return &listSource{Finder: f, kind: kind, templates: []map[string]string{{}}}, nil
	}
	candidates := collect.Filter(f.Provider.Types(), func(other string) bool { return other != name && f.listable(other) })
	slices.SortStableFunc(candidates, func(a, b string) int {
		return cmp.Or(typename.SharedWords(b, name)-typename.SharedWords(a, name), len(a)-len(b))
	})
	for _, candidate := range candidates {
		parent, err := f.Provider.Resource(candidate)
		if err != nil {
			return nil, err
		}
		if template, ok := argumentsFrom(parent, name, needed); ok {
			return &listSource{Finder: f, kind: kind, parent: candidate, templates: []map[string]string{template}}, nil
		}
	}
	return nil, fmt.Errorf("its list needs %s, which no listed type provides; name its objects with --ids", strings.Join(needed, " and "))
}

// argumentsFrom returns templates for the needed arguments, if the parent has them all and is the child's parent by name.
func argumentsFrom(parent *plugin.Resource, child string, needed []string) (map[string]string, bool) {
	template, related := map[string]string{}, strings.HasPrefix(child, parent.Name+"_")
	for _, argument := range needed {
		attribute, named := attributeNamedBy(argument, parent, typename.SharedWords(parent.Name, child) > 0)
		related = related || named
		if parent.Field(argument) != nil {
			attribute = argument
		}
		if attribute == "" {
			return nil, false
		}
		template[argument] = "{" + attribute + "}"
	}
	return template, related
}

// attributeNamedBy finds the attribute of the parent that an argument such as role_name or cluster names. The end of
// a type's name is too common to count unless the types are kin.
func attributeNamedBy(argument string, parent *plugin.Resource, related bool) (string, bool) {
	names := func(stem string) bool {
		return strings.Join(typename.Words(parent.Name), "_") == stem || related && strings.HasSuffix(parent.Name, "_"+stem)
	}
	if names(argument) {
		for _, attribute := range []string{argument, "name", "id"} {
			if parent.Field(attribute) != nil {
				return attribute, true
			}
		}
	}
	attribute := typename.Noun(argument)
	if names(strings.TrimSuffix(argument, "_"+attribute)) && (parent.Field(attribute) != nil || parent.Field(argument) != nil) {
		return attribute, true
	}
	return "", false
}
