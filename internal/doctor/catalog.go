package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/catalogdiff"
	"terraform.local/nubes/internal/spec"
	"terraform.local/nubes/internal/specsync"
)

func (e *examination) catalog(ctx context.Context) Check {
	known, err := catalog.FromEnv()
	if err != nil {
		return failure(err)
	}
	// An apply does without the catalog's endpoints, so their failure only warns.
	live, err := specsync.Fetch(ctx, e.client, known.Specs(), nil)
	if err != nil {
		return Check{Verdict: Warning, Summary: "the live catalog cannot be read: " + explain(err)}
	}
	changes, err := catalogdiff.Compare(known.Specs(), live.Services)
	if err != nil {
		return Check{Verdict: Warning, Summary: "the live catalog cannot be used", Details: strings.Split(err.Error(), "\n")}
	}
	check := Check{Verdict: OK, Summary: fmt.Sprintf("the live catalog, of %s, agrees with ours", counted(len(live.Services), "service"))}
	if len(changes) > 0 {
		check = differences(changes)
	}
	if partial := slices.DeleteFunc(live.Notes, func(note specsync.Note) bool { return note.Skipped }); len(partial) > 0 {
		check.Details = append(check.Details, fmt.Sprintf("for %s, %s", counted(len(partial), "service"), partial[0].Text))
	}
	if slices.ContainsFunc(live.Services, func(s *spec.Service) bool { return renumbered(s, known.ServiceByID(s.ID)) }) {
		check.Details = append(check.Details, "operations have other ids on this stand, which does no harm")
	}
	return check
}

func differences(changes []catalogdiff.Change) Check {
	var breaking, compatible []string
	for _, change := range changes {
		if change = withoutValues(change); change.Breaking {
			breaking = append(breaking, "breaking: "+change.String())
		} else {
			compatible = append(compatible, change.String())
		}
	}
	breaking, compatible = slices.Compact(breaking), slices.Compact(compatible)
	return Check{
		Verdict: Warning,
		Summary: fmt.Sprintf("the live catalog differs from ours in %s, %d of them breaking", counted(len(breaking)+len(compatible), "place"), len(breaking)),
		Details: slices.Concat(breaking, compatible),
		Advice: "`nubes catalog sync --out specs` and `nubes catalog diff builtin specs` show more; " +
			catalog.DirVariable + "=specs makes what is new usable.",
	}
}

// valueFree starts the texts of changes that are known to quote no value.
var valueFree = []string{"added", "removed", "type changed", "now required", "no longer required"}

// withoutValues leaves out defaults and choices, which the platform may compute from the account's own data.
func withoutValues(change catalogdiff.Change) catalogdiff.Change {
	if change.Attribute != "" && !slices.ContainsFunc(valueFree, func(start string) bool { return strings.HasPrefix(change.Text, start) }) {
		change.Text = "its default or its rules differ"
	}
	return change
}

func renumbered(live *spec.Service, known *catalog.Service) bool {
	return known != nil && slices.ContainsFunc(live.Operations, func(operation spec.Operation) bool {
		was := known.Spec.Operation(operation.Name)
		return was != nil && was.ID != operation.ID
	})
}
