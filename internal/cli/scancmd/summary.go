package scancmd

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"terraform.local/nubes/internal/scan"
)

// summary is the report for people. What needs their attention comes last, where a terminal leaves it in view.
func summary(report *scan.Report, options scan.Options) string {
	var b strings.Builder
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(&b, "%s:\n  %s\n\n", title, strings.Join(lines, "\n  "))
		}
	}
	counts, clean, variables := map[string]int{}, 0, 0
	var types, removed, ignored, byIdentity, unresolved []string
	for _, resource := range report.Imported {
		counts[resource.Type]++
		variables += len(resource.Variables)
		if resource.Clean {
			clean++
		}
		if resource.Identity != nil {
			byIdentity = append(byIdentity, resource.Address)
		}
		removed = appendArguments(removed, resource.Address, resource.Removed)
		ignored = appendArguments(ignored, resource.Address, resource.Ignored)
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		types = append(types, fmt.Sprintf("%4d %s", counts[name], name))
	}
	for _, finding := range report.Unresolved {
		unresolved = append(unresolved, subjectOf(finding)+": "+finding.Reason)
	}
	section("Imported", types)
	section("Arguments removed because the provider rejected them", removed)
	section("Arguments in ignore_changes", ignored)
	section("Imported by identity, which OpenTofu cannot do", byIdentity)
	section("Skipped", groupSkipped(report.Skipped))
	section("Unresolved", unresolved)

	noun := "resources"
	if len(report.Imported) == 1 {
		noun = "resource"
	}
	fmt.Fprintf(&b, "Wrote %d %s to %s: %d plan clean. %d skipped, %d unresolved. The details are in %s.\n",
		len(report.Imported), noun, options.Out, clean, len(report.Skipped), len(report.Unresolved), filepath.Join(options.Out, scan.ReportFile))
	if variables > 0 && !options.WriteSecrets {
		b.WriteString("Before you plan, set the variables in variables.tf, or scan again with --write-secrets --force.\n")
	}
	if len(report.Imported) > 0 && len(options.StateFiles) == 0 {
		b.WriteString("To import, run init, plan and apply in that folder.\n")
	}
	return b.String()
}

func appendArguments(lines []string, address string, notes []scan.ArgumentNote) []string {
	if len(notes) == 0 {
		return lines
	}
	var names []string
	for _, note := range notes {
		names = append(names, note.Argument)
	}
	return append(lines, address+": "+strings.Join(names, ", "))
}

// groupSkipped counts the objects of one type that were skipped for the same reason.
func groupSkipped(findings []scan.Finding) []string {
	groups := map[string][]scan.Finding{}
	for _, finding := range findings {
		key := finding.Type + " " + finding.Reason
		groups[key] = append(groups[key], finding)
	}
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		group := groups[key]
		subject := subjectOf(group[0])
		if len(group) > 1 {
			subject = fmt.Sprintf("%s (%d)", group[0].Type, len(group))
		}
		lines = append(lines, subject+": "+group[0].Reason)
	}
	return lines
}

func subjectOf(finding scan.Finding) string {
	if finding.Address != "" || finding.ID == "" {
		return cmp.Or(finding.Address, finding.Type)
	}
	return fmt.Sprintf("%s %q", finding.Type, cmp.Or(finding.Name, finding.ID))
}
