package doctor

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
)

// Each of these holds a name that a create would want.
var leftoverKinds = []struct {
	phase         deck.Phase
	label, advice string
	// command takes the instance's UUID.
	command string
}{
	{deck.PhaseBusy, "under way", "Leave one that is under way until its job has ended.", ""},
	{deck.PhaseNotCreated, "not created", "One that is not created blocks its name: repeat the apply that began it, or remove it; " +
		"if the API refuses that, the web console can.", "nubes instance delete"},
	{deck.PhaseSuspended, "suspended", "A suspended one keeps its name and data: adopt_existing_on_create = true or `nubes instance resume` starts it, " +
		"and `nubes instance delete` ends it.", ""},
	{deck.PhaseOther, "in another status", "If another status lasts, look in the web console.", "nubes instance show"},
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
		phase := instance.AtRest
		// A listing does not say whether a job is running.
		if phase == deck.PhaseNotCreated || phase == deck.PhaseOther {
			switch read, err := e.client.Instance(ctx, instance.UID); {
			case deck.Status(err) == http.StatusNotFound:
				continue
			case err != nil:
				return failure(err)
			default:
				instance, phase = read, read.Phase
			}
		}
		byPhase[phase] = append(byPhase[phase], instance)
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
			detail := typeOf(instance, known) + " " + instance.Describe()
			if kind.command != "" {
				detail += ": " + kind.command + " " + instance.UID
			} else if kind.phase == deck.PhaseBusy && instance.LastOperationUID != "" {
				detail += ": nubes operation watch " + instance.LastOperationUID
			}
			check.Details = append(check.Details, detail)
		}
	}
	if check.Verdict == OK {
		check.Summary += ", and none in another status"
	}
	return check
}

func typeOf(instance *deck.Instance, known *catalog.Catalog) string {
	if service := known.ServiceByID(instance.ServiceID); service != nil {
		return catalog.TypePrefix + service.Name
	}
	return fmt.Sprintf("service %d", instance.ServiceID)
}
