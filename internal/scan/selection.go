package scan

import (
	"fmt"
	"slices"
	"strings"
)

// selection is what a scan is to find.
type selection struct {
	// listed are the types to list, and asked those among them that the user named.
	listed, asked []string
	// ids are the import IDs that the user gave, by type.
	ids map[string][]string
}

func (s *scanner) selectTypes(rows []idRow) (selection, error) {
	known := s.provider.Types()
	wanted, err := knownTypes("--types", s.Types, known)
	if err != nil {
		return selection{}, err
	}
	excluded, err := knownTypes("--exclude-types", s.ExcludeTypes, known)
	if err != nil {
		return selection{}, err
	}
	chosen := selection{ids: map[string][]string{}, asked: wanted}
	for _, row := range rows {
		if !slices.Contains(known, row.typeName) {
			return selection{}, fmt.Errorf("%s: line %d: the provider has no resource type %q%s",
				s.IDsFile, row.line, row.typeName, nameHint(row.typeName, known))
		}
		if (len(wanted) == 0 || slices.Contains(wanted, row.typeName)) && !slices.Contains(excluded, row.typeName) {
			chosen.ids[row.typeName] = append(chosen.ids[row.typeName], row.id)
		}
	}

	candidates := wanted
	if len(wanted) == 0 && len(rows) == 0 {
		if candidates = filter(known, s.listable); len(candidates) == 0 {
			return selection{}, optionErrorf("the provider %s cannot list its objects: name them in a file of types and import IDs, with --ids FILE", s.installed.address)
		}
	}
	for _, name := range candidates {
		onRequest := s.hints.Types[name].OnRequest
		switch {
		case slices.Contains(excluded, name) || len(chosen.ids[name]) > 0:
		case !s.listable(name):
			s.unresolved(Finding{Type: name, Reason: "the provider cannot list this type; name its objects with --ids"})
		case onRequest != "" && len(wanted) == 0:
			s.skipped(Finding{Type: name, Reason: "listed only when named in --types: " + onRequest})
		default:
			chosen.listed = append(chosen.listed, name)
		}
	}
	return chosen, nil
}

func (s *scanner) listable(name string) bool {
	_, ok := s.provider.ListSchema(name)
	return ok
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
