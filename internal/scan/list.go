package scan

import (
	"cmp"
	"slices"
)

// Listed is an object that a scan would write code for.
type Listed struct {
	Type string `json:"type"`
	ID   string `json:"id"`
	Name string `json:"name"`
	// Alias is that of the provider, with --each.
	Alias string `json:"alias,omitempty"`
}

func (s *scanner) listed() []Listed {
	rows := []Listed{}
	for _, r := range s.module.Resources {
		if r.Managed != "" {
			continue
		}
		if r.ImportID == "" {
			s.report.Unresolved = append(s.report.Unresolved, finding(r, "it has no import ID, and only a scan can import it by its identity"))
			continue
		}
		name := cmp.Or(r.DisplayName, r.Name())
		rows = append(rows, Listed{Type: r.Kind.Name, ID: r.ShownID(), Name: name, Alias: r.Provider.Alias})
	}
	slices.SortStableFunc(rows, func(a, b Listed) int { return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.ID, b.ID)) })
	return rows
}
