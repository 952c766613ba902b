package scan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform.local/nubes/internal/plugin"
)

// listing says how a type is listed: once for each set of arguments and, if it has a parent, each object of that type.
type listing struct {
	parent    string
	templates []map[string]string
}

// listingOf takes the listing from the hints, or infers it from names: a list that needs route_table_id is made
// for each object of the nearest type that ends in route_table, with its id.
func (s *scanner) listingOf(name string) (listing, error) {
	if hint := s.hints.Types[name]; len(hint.List) > 0 {
		return listing{parent: hint.Parent, templates: hint.List}, nil
	}
	schema, _ := s.provider.ListSchema(name)
	var needed []string
	for _, field := range schema.Fields {
		if field.Required {
			needed = append(needed, field.Name)
		}
	}
	if len(needed) == 0 {
		return listing{templates: []map[string]string{{}}}, nil
	}
	candidates := filter(s.provider.Types(), func(other string) bool { return other != name && s.listable(other) })
	slices.SortStableFunc(candidates, func(a, b string) int {
		return cmp.Or(kinship(b, name)-kinship(a, name), len(a)-len(b))
	})
	for _, candidate := range candidates {
		parent, err := s.provider.Resource(candidate)
		if err != nil {
			return listing{}, err
		}
		if template, ok := argumentsFrom(parent, name, needed); ok {
			return listing{parent: candidate, templates: []map[string]string{template}}, nil
		}
	}
	return listing{}, fmt.Errorf("its list needs %s, which no listed type provides; name its objects with --ids", strings.Join(needed, " and "))
}

// argumentsFrom returns templates for the needed arguments, if the parent has them all and is the child's parent by name.
func argumentsFrom(parent *plugin.Resource, child string, needed []string) (map[string]string, bool) {
	template, related := map[string]string{}, strings.HasPrefix(child, parent.Name+"_")
	for _, argument := range needed {
		attribute, named := attributeNamedBy(argument, parent, kinship(parent.Name, child) > 0)
		if related = related || named; parent.Field(argument) != nil {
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
func attributeNamedBy(argument string, parent *plugin.Resource, kin bool) (string, bool) {
	names := func(stem string) bool {
		return strings.Join(words(parent.Name), "_") == stem || kin && strings.HasSuffix(parent.Name, "_"+stem)
	}
	if names(argument) {
		for _, attribute := range []string{argument, "name", "id"} {
			if parent.Field(attribute) != nil {
				return attribute, true
			}
		}
	}
	attribute := noun(argument)
	if names(strings.TrimSuffix(argument, "_"+attribute)) && (parent.Field(attribute) != nil || parent.Field(argument) != nil) {
		return attribute, true
	}
	return "", false
}
