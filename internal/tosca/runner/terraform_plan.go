package runner

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// summarize says what a module's plan does, by addresses and names alone.
//
// A module that destroys one resource and makes another counts as replacing its node. One that has the output "id"
// says which resource the node is, and then only that one counts.
func summarize(plan *tfjson.Plan) Preview {
	p := Preview{Action: None, Outputs: map[string]any{}}
	outputsChange := false
	for name, change := range plan.OutputChanges {
		outputsChange = outputsChange || !change.Actions.NoOp()
		if !change.Actions.Delete() && !holdsTrue(change.AfterUnknown) {
			p.Outputs[name] = change.After
		}
	}
	drifted := map[string]*tfjson.Change{}
	for _, r := range plan.ResourceDrift {
		drifted[r.Address] = r.Change
	}
	var makes, gone, stays bool
	for _, r := range plan.ResourceChanges {
		if r.Mode != tfjson.ManagedResourceMode {
			continue
		}
		actions := r.Change.Actions
		makes = makes || actions.Create() || actions.Replace()
		if before, _ := r.Change.Before.(map[string]any); actions.NoOp() || actions.Update() {
			id, _ := before["id"].(string)
			stays = stays || id != "" && p.Outputs["id"] == id
		}
		switch {
		case actions.Delete():
			p.Losses = append(p.Losses, r.Address)
		case actions.Replace():
			p.Losses, p.Changes = append(p.Losses, r.Address), append(p.Changes, "replace "+r.Address+differences(r.Change))
		case !actions.NoOp():
			p.Changes = append(p.Changes, fmt.Sprint(actions[0], " ", r.Address, differences(r.Change)))
		case r.PreviousAddress != "" || r.Change.Importing != nil:
			p.Changes = append(p.Changes, "record "+r.Address)
		}
		// Drift that the module leaves as it is would be reported for ever.
		if drift := drifted[r.Address]; drift != nil && drift.Actions.Delete() {
			p.Drift, gone = append(p.Drift, r.Address+" is gone"), true
		} else if drift != nil && !actions.NoOp() && differences(drift) != "" {
			p.Drift = append(p.Drift, r.Address+" has changed"+differences(drift))
		}
	}
	switch {
	case gone && !stays:
		p.Action = Gone
	case makes && len(p.Losses) > 0 && !stays:
		p.Action = Replace
	case len(p.Losses)+len(p.Changes) > 0 || outputsChange:
		p.Action = Update
	}
	return p
}

// differences names, in parentheses, the attributes that are known to change.
func differences(change *tfjson.Change) string {
	before, _ := change.Before.(map[string]any)
	after, _ := change.After.(map[string]any)
	unknown, _ := change.AfterUnknown.(map[string]any)
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(after)), func(name string) bool {
		return holdsTrue(unknown[name]) || reflect.DeepEqual(before[name], after[name]) || isEmpty(before[name]) && isEmpty(after[name])
	})
	if before == nil || len(names) == 0 {
		return ""
	}
	return " (" + strings.Join(names, ", ") + ")"
}

// isEmpty is true of the values among which providers move freely.
func isEmpty(v any) bool {
	switch v := v.(type) {
	case []any:
		return len(v) == 0
	case map[string]any:
		return len(v) == 0
	}
	return v == nil || v == ""
}

// holdsTrue reports whether a mask, such as that of unknown values, marks any part.
func holdsTrue(mask any) bool {
	switch mask := mask.(type) {
	case []any:
		return slices.ContainsFunc(mask, holdsTrue)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(mask)), holdsTrue)
	}
	return mask == true
}
