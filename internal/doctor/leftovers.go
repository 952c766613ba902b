package doctor

import (
	"context"
	"fmt"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
)

// Each of these holds a name that a create would want.
var leftoverKinds = []struct {
	phase         deck.Phase
	label, advice string
}{
	{deck.PhaseNotCreated, "not created", "One that is not created blocks its name: repeat the apply that began it, or remove it in the web console."},
	{deck.PhaseSuspended, "suspended", "A suspended one keeps its name and data: adopt_existing_on_create = true resumes it."},
	{deck.PhaseOther, "in another status", "Another status may be an operation under way; if it lasts, look in the web console."},
}

func (e *examination) leftovers(ctx context.Context) Check {
	var err error
	if e.instances, err = e.client.Instances(ctx, deck.Filter{WithAuxiliary: true, WithDeleted: true}); err != nil {
		return failure(err)
	}
	known, err := catalog.Builtin()
	if err != nil {
		return failure(err)
	}
	byPhase := map[deck.Phase][]*deck.Instance{}
	for _, instance := range e.instances {
		byPhase[instance.AtRest] = append(byPhase[instance.AtRest], instance)
	}
	check := Check{Verdict: OK, Summary: fmt.Sprintf("%d running", len(byPhase[deck.PhaseRunning]))}
	for _, kind := range leftoverKinds {
		found := byPhase[kind.phase]
		if len(found) == 0 {
			continue
		}
		check.Verdict = Warning
		check.Summary += fmt.Sprintf(", %d %s", len(found), kind.label)
		check.Advice = strings.TrimSpace(check.Advice + " " + kind.advice)
		for _, instance := range found {
			check.Details = append(check.Details, typeOf(instance, known)+" "+instance.Describe())
		}
	}
	if check.Verdict == OK {
		check.Summary += ", and none left over"
	}
	return check
}

func typeOf(instance *deck.Instance, known *catalog.Catalog) string {
	if service := known.ServiceByID(instance.ServiceID); service != nil {
		return catalog.TypePrefix + service.Name
	}
	return fmt.Sprintf("service %d", instance.ServiceID)
}
