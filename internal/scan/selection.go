package scan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform.local/nubes/internal/scan/discover"
	"terraform.local/nubes/internal/suggest"
)

// selection is what a scan is to find.
type selection struct {
	// types are those to find, and asked those that the user named.
	types, asked []string
	// given holds the objects that were named, for the types that have any.
	given map[string]discover.Source
}

func (s *session) selectTypes() (selection, error) {
	known := s.provider.Types()
	wanted, err := knownTypes("--types", s.Types, known)
	if err != nil {
		return selection{}, err
	}
	excluded, err := knownTypes("--exclude-types", s.ExcludeTypes, known)
	if err != nil {
		return selection{}, err
	}
	named, err := s.namedObjects(known)
	if err != nil {
		return selection{}, err
	}
	chosen := selection{given: map[string]discover.Source{}, asked: wanted}
	whole := len(wanted) == 0 && len(s.rows) == 0 && len(s.target.Objects) == 0
	if whole && !slices.ContainsFunc(known, s.finder.CanFind) {
		return selection{}, optionErrorf("the provider %s cannot list its objects: tell how to find them with --recipe FILE, "+
			"or name them in a file of types and import IDs, with --ids FILE", s.code.Source)
	}
	for _, name := range known {
		objects, isNamed := named[name]
		asked, onRequest := slices.Contains(wanted, name), s.recipe.Types[name].OnRequest
		switch {
		case slices.Contains(excluded, name):
		case isNamed && (asked || len(wanted) == 0):
			chosen.types, chosen.given[name] = append(chosen.types, name), s.finder.KnownSource(name, objects)
		case !asked && !whole:
		case !s.finder.CanFind(name):
			s.report.NotSearched = append(s.report.NotSearched, name)
			if asked {
				s.unresolved(Finding{Type: name, Reason: "the provider cannot list this type, and no recipe finds it; name its objects with --ids"})
			}
		case onRequest != "" && !asked:
			s.report.NotSearched = append(s.report.NotSearched, name)
			s.skipped(Finding{Type: name, Reason: "listed only when named in --types: " + onRequest})
		default:
			chosen.types = append(chosen.types, name)
		}
	}
	return chosen, s.checkConditions(chosen.types)
}

// namedObjects returns those of the target and of the --ids file, by type.
func (s *session) namedObjects(known []string) (map[string][]discover.Known, error) {
	named := map[string][]discover.Known{}
	for _, object := range s.target.Objects {
		if _, ok := slices.BinarySearch(known, object.Type); !ok {
			s.unresolved(Finding{Type: object.Type, ID: object.ID, Name: object.Label, Reason: "the provider has no such resource type"})
			continue
		}
		named[object.Type] = append(named[object.Type], discover.Known{ID: object.ID, Label: object.Label, Stored: object.Stored, Protected: object.Protected})
	}
	for _, row := range s.rows {
		if _, ok := slices.BinarySearch(known, row.typeName); !ok {
			return nil, fmt.Errorf("%s: line %d: the provider has no resource type %q%s", s.IDsFile, row.line, row.typeName, nameHint(row.typeName, known))
		}
		objects := named[row.typeName]
		if row.alias != "" && !slices.ContainsFunc(s.targets, func(target Target) bool { return target.Alias == row.alias }) {
			return nil, fmt.Errorf("%s: line %d: no value of --each has the alias %q; give the same --each as for --list", s.IDsFile, row.line, row.alias)
		} else if row.alias == "" || row.alias == s.target.Alias {
			objects = append(objects, discover.Known{ID: row.id})
		}
		named[row.typeName] = objects
	}
	return named, nil
}

func knownTypes(flag string, given, known []string) ([]string, error) {
	var names []string
	for _, name := range given {
		if name = strings.ToLower(strings.TrimSpace(name)); name == "" {
			continue
		}
		if !slices.Contains(known, name) {
			return nil, optionErrorf("%s: the provider has no resource type %q%s", flag, name, nameHint(name, known))
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// nameHint ends a message about a name that the provider does not have.
func nameHint(name string, known []string) string {
	return cmp.Or(suggest.Hint(name, known), "; see its documentation for the names")
}
