package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/lifecycle"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/plan"
)

// Journal is that of one workspace or deployment.
type Journal struct {
	journal.Place
	// Name is what users call its owner, as in "workspace default".
	Name string
}

// unfinished names the work that the journals have, and that no state is known to hold.
func (e *examination) unfinished(ctx context.Context) Check {
	if len(e.journals) == 0 {
		return Check{Verdict: OK, Summary: "this folder has none"}
	}
	services, err := catalog.FromEnv()
	if err != nil {
		return failure(err)
	}
	var left, underWay, recent, faults []string
	for _, j := range e.journals {
		var leftovers []lifecycle.Leftover
		engine, err := lifecycle.Open(e.config, services, j.Place)
		if err == nil {
			leftovers, err = engine.Unfinished(ctx)
		}
		if request, ok := errors.AsType[*deck.Error](err); ok {
			return failure(request)
		}
		if err != nil && !slices.Contains(faults, err.Error()) {
			faults = append(faults, err.Error())
		}
		// The entry of finished work lasts until the next refresh. It is in doubt only if its run did not end well.
		interrupted := slices.ContainsFunc(leftovers, func(l lifecycle.Leftover) bool { return !l.Done && !l.UnderWay })
		for _, l := range leftovers {
			switch line := j.Name + ": " + l.Object.String(); {
			case l.UnderWay && l.OperationUID != "":
				underWay = append(underWay, line+" is under way: nubes operation watch "+l.OperationUID)
			case l.UnderWay:
				underWay = append(underWay, line+" is under way")
			case l.Done && !l.Unclaimed && !interrupted:
				recent = append(recent, line)
			default:
				left = append(left, line+" "+fateOf(l))
			}
		}
	}
	check := Check{Verdict: Warning, Details: slices.Concat(faults, left, underWay)}
	var summary, advice []string
	if len(faults) > 0 {
		summary = append(summary, "an entry cannot be read")
	}
	if len(left) > 0 {
		summary = append(summary, fmt.Sprintf("%d left over", len(left)))
		advice = append(advice, "To keep what is left over, apply or deploy again with it in the file. Otherwise run its command, which shows its plan and asks.")
	}
	if len(underWay) > 0 {
		summary = append(summary, fmt.Sprintf("%d under way", len(underWay)))
		advice = append(advice, "If the run that began a job has ended, the next apply or deploy waits for the job and records it.")
	}
	if summary == nil {
		check.Verdict, summary = OK, []string{"no work is unfinished"}
	}
	if len(recent) > 0 {
		summary = append(summary, counted(len(recent), "object")+" made by the last run")
		advice = append(advice, "What the last run made is in its state, unless it was killed at the very end; `nubes instance list --skip-state FILE` tells.")
		check.Details = append(check.Details, recent...)
	}
	check.Summary, check.Advice = strings.Join(summary, ", "), strings.Join(advice, " ")
	return check
}

// fateOf says what became of a leftover, and ends with the command that deals with it.
func fateOf(l lifecycle.Leftover) string {
	command := l.Command()
	switch {
	case l.Object.Type.Kind == catalog.OperationType:
		return "has run, and no state may say so: nubes operation show " + l.OperationUID
	case l.Replaced:
		return "was suspended for a replacement that did not follow: nubes instance resume " + l.Object.UID
	case l.Instance.Phase == plan.NotCreated:
		return "is a placeholder, which holds its name: " + command
	case l.Done:
		return "was made, and may be in no state; only if it is not: " + cmp.Or(command, "no operation removes it")
	}
	return "is in no state: " + cmp.Or(command, "no operation removes it")
}
