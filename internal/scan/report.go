package scan

import (
	"cmp"
	"slices"
	"strings"

	"terraform.local/nubes/internal/scan/draft"
	"terraform.local/nubes/internal/scan/emit"
	"terraform.local/nubes/internal/scan/values"
)

// reportVersion changes only when a field of Report is removed or changes its meaning.
const reportVersion = 1

// Report is the content of scan-report.json. It holds no secret.
type Report struct {
	Version  int            `json:"version"`
	Provider ReportProvider `json:"provider"`
	// OtherProviders are those of an export that has several.
	OtherProviders []ReportProvider `json:"other_providers,omitempty"`
	// Imported has every resource that a plan will import, also those that are unresolved.
	Imported   []Imported `json:"imported"`
	Skipped    []Finding  `json:"skipped"`
	Unresolved []Finding  `json:"unresolved"`
	// NotSearched are the types that nothing looked for, or not in every way, so that they may have more objects.
	NotSearched []string `json:"not_searched,omitempty"`
	// Files are the files of code that the scan wrote, which the next scan with --force replaces.
	Files []string `json:"files"`
	// Path is where the report was saved. It is empty if nothing was written.
	Path string `json:"-"`
}

// ReportProvider is the provider that was scanned.
type ReportProvider struct {
	Source   string `json:"source"`
	Version  string `json:"version"`
	Protocol int    `json:"protocol"`
}

// Imported is a resource with an import block. It has an ID or an Identity.
type Imported struct {
	Address  string            `json:"address"`
	Type     string            `json:"type"`
	Alias    string            `json:"provider_alias,omitempty"`
	ID       string            `json:"id,omitempty"`
	Identity map[string]string `json:"identity,omitempty"`
	// Clean says that the provider plans no change.
	Clean bool `json:"clean"`
	// Removed are the arguments that the provider rejected, and Ignored those in ignore_changes.
	Removed []ArgumentNote `json:"removed,omitempty"`
	Ignored []ArgumentNote `json:"ignored,omitempty"`
	// Hazards are switches that the import turns on in the state, and by which a destroy would lose data.
	Hazards []ArgumentNote `json:"hazards,omitempty"`
	// Notes say what the code lacks to make the object anew.
	Notes     []string `json:"notes,omitempty"`
	Variables []string `json:"variables,omitempty"`
	Warnings  []string `json:"warnings,omitempty"`
}

// ArgumentNote says why something was done to an argument.
type ArgumentNote struct {
	Argument string `json:"argument"`
	Reason   string `json:"reason"`
}

// Finding is something skipped or unresolved: a resource with an Address, an object with an ID, or a whole type.
type Finding struct {
	Type    string `json:"type"`
	Alias   string `json:"provider_alias,omitempty"`
	Address string `json:"address,omitempty"`
	ID      string `json:"id,omitempty"`
	Name    string `json:"name,omitempty"`
	Reason  string `json:"reason"`
}

func finding(r *emit.Resource, reason string) Finding {
	return Finding{Type: r.Kind.Name, Alias: r.Provider.Alias, ID: r.ShownID(), Name: r.DisplayName, Reason: reason}
}

func (r *Report) addProvider(provider ReportProvider) {
	if r.Provider.Source == "" {
		r.Provider = provider
	} else if provider != r.Provider && !slices.Contains(r.OtherProviders, provider) {
		r.OtherProviders = append(r.OtherProviders, provider)
	}
}

// addWritten records a resource whose code is written.
func (r *Report) addWritten(resource *emit.Resource) {
	d := resource.Draft
	if problems := d.Problems(); len(problems) > 0 {
		if !d.Plans() {
			problems = append(problems, "its code is commented out")
		}
		unresolved := finding(resource, resource.Redact(strings.Join(problems, "; ")))
		unresolved.Address = resource.Address()
		r.Unresolved = append(r.Unresolved, unresolved)
	}
	if !d.Plans() {
		return
	}
	entry := Imported{
		Address: resource.Address(), Type: resource.Kind.Name, Alias: resource.Provider.Alias, ID: resource.ShownID(), Clean: d.Clean(),
		Ignored: notes(d.Ignored), Hazards: notes(d.Hazards), Notes: resource.Notes(), Variables: resource.Variables,
	}
	if resource.ImportID == "" {
		entry.ID, entry.Identity = "", values.Members(resource.Identity)
	}
	for _, a := range d.All {
		if a.Rejection != "" {
			entry.Removed = append(entry.Removed, ArgumentNote{Argument: values.DescribePath(a.Path), Reason: resource.Redact(a.Rejection)})
		}
	}
	for _, warning := range resource.Remote.Warnings {
		entry.Warnings = append(entry.Warnings, resource.Redact(warning.String()))
	}
	r.Imported = append(r.Imported, entry)
}

func notes(of []draft.Note) (all []ArgumentNote) {
	for _, note := range of {
		all = append(all, ArgumentNote{Argument: values.DescribePath(note.Path), Reason: note.Reason})
	}
	return all
}

func (s *scanner) finishReport() {
	r := &s.report
	r.Version = reportVersion
	// A row of --ids that names no alias is tried with each, and one that knows the object is enough.
	found := map[[2]string]bool{}
	for _, resource := range s.module.Resources {
		found[[2]string{resource.Kind.Name, resource.ImportID}] = true
	}
	anywhere := map[[2]string]bool{}
	for _, row := range s.rows {
		anywhere[[2]string{row.typeName, row.id}] = s.Each != "" && row.alias == ""
	}
	r.Unresolved = slices.DeleteFunc(r.Unresolved, func(f Finding) bool {
		return f.Address == "" && found[[2]string{f.Type, f.ID}] && anywhere[[2]string{f.Type, f.ID}]
	})

	// An empty list is written as [], not null.
	r.Imported, r.Skipped, r.Unresolved = append([]Imported{}, r.Imported...), sortFindings(r.Skipped), sortFindings(r.Unresolved)
	slices.SortFunc(r.Imported, func(a, b Imported) int { return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Address, b.Address)) })
	r.NotSearched = slices.Compact(slices.Sorted(slices.Values(r.NotSearched)))
}

func sortFindings(findings []Finding) []Finding {
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Alias, b.Alias))
	})
	return append([]Finding{}, findings...)
}
