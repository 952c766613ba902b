package scan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/secret"
)

// reportVersion changes only when a field of Report is removed or changes its meaning.
const reportVersion = 1

// Report is the content of scan-report.json. It holds no secret.
type Report struct {
	Version  int            `json:"version"`
	Provider ReportProvider `json:"provider"`
	// Imported has every resource that was written, also those that are unresolved.
	Imported   []Imported `json:"imported"`
	Skipped    []Finding  `json:"skipped"`
	Unresolved []Finding  `json:"unresolved"`
	// Files are the files of code that the scan wrote, which the next scan with --force replaces.
	Files []string `json:"files"`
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
	ID       string            `json:"id,omitempty"`
	Identity map[string]string `json:"identity,omitempty"`
	// Clean says that the provider plans no change.
	Clean bool `json:"clean"`
	// Removed are the arguments that the provider rejected, and Ignored those in ignore_changes.
	Removed   []ArgumentNote `json:"removed,omitempty"`
	Ignored   []ArgumentNote `json:"ignored,omitempty"`
	Variables []string       `json:"variables,omitempty"`
	Warnings  []string       `json:"warnings,omitempty"`
}

// ArgumentNote says why something was done to an argument.
type ArgumentNote struct {
	Argument string `json:"argument"`
	Reason   string `json:"reason"`
}

// Finding is something skipped or unresolved: a resource with an Address, an object with an ID, or a whole type.
type Finding struct {
	Type    string `json:"type"`
	Address string `json:"address,omitempty"`
	ID      string `json:"id,omitempty"`
	Name    string `json:"name,omitempty"`
	Reason  string `json:"reason"`
}

func (o *object) finding(reason string) Finding {
	found := Finding{Type: o.kind.Name, ID: o.key(), Name: o.displayName, Reason: redact(reason, o.secrets())}
	if o.secretID {
		found.ID = secret.Redacted
	}
	if o.label != "" {
		found.Address = o.address()
	}
	return found
}

func (s *scanner) skipped(f Finding)    { s.record(&s.report.Skipped, f) }
func (s *scanner) unresolved(f Finding) { s.record(&s.report.Unresolved, f) }

func (s *scanner) record(findings *[]Finding, f Finding) {
	if s.settings != nil {
		f.Reason = redact(f.Reason, s.settings.secrets)
	}
	*findings = append(*findings, f)
}

func sortFindings(findings []Finding) {
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Reason, b.Reason))
	})
}

// reportWritten records a resource and returns what is wrong with it.
func (s *scanner) reportWritten(o *object, inputs []*variable) (problems []string) {
	d, secrets := o.draft, slices.Concat(o.secrets(), s.settings.secrets)
	entry := Imported{Address: o.address(), Type: o.kind.Name, ID: o.finding("").ID, Clean: d.verdict.clean()}
	if o.importID == "" {
		entry.ID, entry.Identity = "", identityValues(o.identity)
	}
	for _, a := range d.all {
		if a.rejection != "" {
			entry.Removed = append(entry.Removed, ArgumentNote{Argument: describePath(a.path), Reason: redact(a.rejection, secrets)})
		}
	}
	for _, ignored := range d.ignored {
		entry.Ignored = append(entry.Ignored, ArgumentNote{Argument: describePath(ignored.path), Reason: ignored.reason})
	}
	for _, input := range inputs {
		entry.Variables = append(entry.Variables, input.name)
	}
	for _, warning := range o.remote.Warnings {
		entry.Warnings = append(entry.Warnings, redact(warning.String(), secrets))
	}
	s.report.Imported = append(s.report.Imported, entry)

	for _, problem := range d.problems() {
		problems = append(problems, redact(problem, secrets))
	}
	if len(problems) > 0 {
		s.unresolved(o.finding(strings.Join(problems, "; ")))
	}
	return problems
}

func (d *draft) problems() []string {
	if d.verdict.failure != nil {
		return []string{"it could not be checked: " + d.verdict.failure.Error()}
	}
	var problems []string
	for _, rejection := range d.verdict.rejections() {
		subject := cmp.Or(describePath(rejection.Path), "it")
		problems = append(problems, fmt.Sprintf("the provider rejects %s: %s", subject, rejection))
	}
	changes := filter(d.verdict.changes, func(c change) bool { return c.replaces || c.after.IsKnown() })
	if len(changes) == 0 {
		changes = d.verdict.changes
	}
	for _, c := range changes {
		action := "update"
		if c.replaces {
			action = "replace"
		}
		problems = append(problems, fmt.Sprintf("the plan would %s it: %s changes%s", action, describePath(c.path), d.describeValues(c)))
	}
	slices.Sort(problems)
	return slices.Compact(problems)
}

// describeValues shows the values of a change, if they are plain and certainly no secret.
func (d *draft) describeValues(c change) string {
	open := slices.ContainsFunc(d.all, func(a *argument) bool { return a.path.Equals(c.path) && !a.hidden() })
	if !open || !c.after.IsKnown() || !c.after.Type().IsPrimitiveType() || c.before.Type() == cty.DynamicPseudoType {
		return ""
	}
	return fmt.Sprintf(" from %s to %s", renderPlain(c.before), renderPlain(c.after))
}
