package scan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Summary is the report for people. What needs their attention comes last, where a terminal leaves it in view.
func (r *Report) Summary(options Options) string {
	var b strings.Builder
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(&b, "%s:\n  %s\n\n", title, strings.Join(lines, "\n  "))
		}
	}
	counts, clean, variables := map[string]int{}, 0, 0
	var types, byIdentity, hazards []string
	var removed, ignored, notes []Finding
	for _, resource := range r.Imported {
		counts[resource.Type]++
		variables += len(resource.Variables)
		if resource.Clean {
			clean++
		}
		if resource.Identity != nil {
			byIdentity = append(byIdentity, resource.Address)
		}
		removed = appendArguments(removed, resource, resource.Removed)
		ignored = appendArguments(ignored, resource, resource.Ignored)
		for _, note := range resource.Notes {
			notes = append(notes, Finding{Type: resource.Type, Address: resource.Address, Reason: note})
		}
		for _, hazard := range resource.Hazards {
			hazards = append(hazards, fmt.Sprintf("%s: the import sets %s in the state, so %s", resource.Address, hazard.Argument, hazard.Reason))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		types = append(types, fmt.Sprintf("%4d %s", counts[name], name))
	}
	section("Imported", types)
	section("Arguments removed because the provider rejected them", group(removed))
	section("Arguments in ignore_changes", group(ignored))
	section("Imported by identity, which OpenTofu cannot do", byIdentity)
	section("Skipped", group(r.Skipped))
	section("Not enough to build anew", group(notes))
	section("Guarded by prevent_destroy", hazards)
	section("Unresolved", Lines(r.Unresolved))
	if len(r.NotSearched) > 0 {
		b.WriteString(r.NotSearchedNote() + "\n")
	}
	if r.Path == "" {
		fmt.Fprintf(&b, "Found nothing new, so %s is as it was. %d skipped, %d unresolved.\n", options.Out, len(r.Skipped), len(r.Unresolved))
		return b.String()
	}

	noun := "resources"
	if len(r.Imported) == 1 {
		noun = "resource"
	}
	fmt.Fprintf(&b, "Wrote %d %s to %s: %d plan clean. %d skipped, %d unresolved. The details are in %s.\n",
		len(r.Imported), noun, options.Out, clean, len(r.Skipped), len(r.Unresolved), r.Path)
	if variables > 0 && !options.WriteSecrets && options.Into {
		b.WriteString("Before you plan, set the new variables.\n")
	} else if variables > 0 && !options.WriteSecrets {
		b.WriteString("Before you plan, set the variables in variables.tf, or repeat the command with --write-secrets --force.\n")
	}
	if len(r.Imported) > 0 && len(options.StateFiles) == 0 {
		b.WriteString("To import, run init, plan and apply in that folder.\n")
	}
	return b.String()
}

// NotSearchedNote keeps an empty result from being taken for an empty cloud.
func (r *Report) NotSearchedNote() string {
	const mostNamed = 10
	if len(r.NotSearched) <= mostNamed {
		return "Nothing looked for " + strings.Join(r.NotSearched, ", ") + "."
	}
	return fmt.Sprintf("Nothing looked for %d other types; a scan's report names them under not_searched.", len(r.NotSearched))
}

func appendArguments(findings []Finding, resource Imported, notes []ArgumentNote) []Finding {
	if len(notes) == 0 {
		return findings
	}
	var names []string
	for _, note := range notes {
		names = append(names, note.Argument)
	}
	return append(findings, Finding{Type: resource.Type, Address: resource.Address, Reason: strings.Join(names, ", ")})
}

// Lines has a line for each object. Whole types that have the same reason share one, as all do that lack a program.
func Lines(findings []Finding) (lines []string) {
	const mostNamed = 3
	types := map[string][]string{}
	for _, finding := range findings {
		if isType(finding) {
			types[finding.Reason] = append(types[finding.Reason], subjectOf(finding))
		}
	}
	for _, finding := range findings {
		subject := subjectOf(finding)
		if alike := types[finding.Reason]; isType(finding) && len(alike) > mostNamed {
			if subject != alike[0] {
				continue
			}
			subject = fmt.Sprintf("%s and %d other types", subject, len(alike)-1)
		}
		lines = append(lines, subject+": "+finding.Reason)
	}
	return lines
}

func isType(finding Finding) bool { return finding.Address == "" && finding.ID == "" }

// group counts the objects of one type that have the same reason.
func group(findings []Finding) []string {
	groups := map[string][]Finding{}
	for _, finding := range findings {
		key := finding.Type + " " + finding.Reason
		groups[key] = append(groups[key], finding)
	}
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		alike := groups[key]
		subject := subjectOf(alike[0])
		if len(alike) > 1 {
			subject = fmt.Sprintf("%s (%d)", alike[0].Type, len(alike))
		}
		lines = append(lines, subject+": "+alike[0].Reason)
	}
	return lines
}

func subjectOf(finding Finding) string {
	if finding.Address != "" {
		return finding.Address
	}
	subject := finding.Type
	if finding.ID != "" {
		subject += fmt.Sprintf(" %q", cmp.Or(finding.Name, finding.ID))
	}
	if finding.Alias != "" {
		subject += " in " + finding.Alias
	}
	return subject
}
