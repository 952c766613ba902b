package nubes

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/suggest"
	"terraform.local/nubes/internal/tosca/runner"
	"terraform.local/nubes/internal/tosca/value"
)

// convertInput names the input that converts others, since TOSCA has no function for that. It maps their names to a
// size unit, or to value.DNSLabel.
const convertInput = "convert"

// desiredBy reads the inputs of a job.
func desiredBy(services *catalog.Catalog, job runner.Job) (*plan.Desired, error) {
	t := services.ResourceType(job.Entry)
	if t == nil {
		return nil, fmt.Errorf("the catalog has no resource type %q; see nubes catalog list", job.Entry)
	}
	if t.Kind == catalog.OperationType {
		return nil, fmt.Errorf("%s is an operation, not something that a node can be", job.Entry)
	}
	inputs := flattened(job.Inputs, t.Params)
	conversions, err := convert(inputs)
	if err != nil {
		return nil, err
	}
	desired := &plan.Desired{Type: t, Values: plan.Values{}}
	if desired.Policy, desired.Adopt, err = takeFlags(inputs); err != nil {
		return nil, err
	}
	if name := plan.Text(cmp.Or(take(inputs, cmp.Or(t.Parent, "resource_name")), value.Label(job.Node))); t.Kind == catalog.InstanceType {
		// A deployed node is a started one.
		desired.Name, desired.Suspended = name, plan.Flag(false)
	} else {
		desired.Parent = name
	}
	var known []string
	for _, leaf := range t.Params.Leaves() {
		label := t.Params.Label(leaf.Path)
		known = append(known, label)
		if inputs[label] != nil {
			desired.Values[leaf.Path] = plan.Text(leaf.Normalize(value.Text(inputs[label])))
		}
		delete(inputs, label)
	}
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		if inputs[name] != nil || conversions[name] != nil {
			return nil, fmt.Errorf("%s has no parameter %s%s", t.Name, name, suggest.Hint(name, known))
		}
	}
	return desired, nil
}

// take removes an input, so that those which remain are the unknown ones.
func take(inputs map[string]any, name string) string {
	defer delete(inputs, name)
	return value.Text(inputs[name])
}

// takeFlags checks them too, since an operation's own inputs have no type that would refuse a "yes".
func takeFlags(inputs map[string]any) (policy plan.Policy, adopt bool, err error) {
	flag := func(name string) (on, off bool) {
		text := take(inputs, name)
		if on, off = text == "true", text == "false"; text != "" && !on && !off {
			err = errors.Join(err, fmt.Errorf("%s must be true or false, not %q", name, text))
		}
		return on, off
	}
	adopt, _ = flag("adopt_existing_on_create")
	policy.Keep, _ = flag("keep_on_destroy")
	policy.Delete, policy.KeepData = flag("delete_on_destroy")
	if policy.Keep && policy.Delete {
		err = errors.New("keep_on_destroy and delete_on_destroy are both set; choose one")
	}
	return policy, adopt, err
}

// convert carries out the conversions among the inputs, and returns them.
func convert(inputs map[string]any) (map[string]any, error) {
	conversions, isMap := inputs[convertInput].(map[string]any)
	if !isMap && inputs[convertInput] != nil {
		return nil, errors.New(convertInput + " must be a map of inputs to units, such as { vm_ram: GiB }")
	}
	delete(inputs, convertInput)
	for name, to := range conversions {
		converted, err := value.Call(value.Convert, value.Const(inputs[name]), value.Const(to))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		inputs[name] = converted.Value
	}
	return conversions, nil
}

// flattened names the members of objects as OBJECT.MEMBER.
func flattened(inputs map[string]any, params catalog.Params) map[string]any {
	flat := maps.Clone(inputs)
	for _, p := range params {
		if members, isMap := inputs[p.Name].(map[string]any); isMap && p.Kind == catalog.Object {
			delete(flat, p.Name)
			for name, member := range flattened(members, p.Members) {
				flat[p.Name+"."+name] = member
			}
		}
	}
	return flat
}

// checkValues refuses each value that the catalog knows to be wrong, whatever the others are.
func checkValues(desired *plan.Desired, job runner.Job) error {
	var faults []string
	params := desired.Type.Params
	for _, leaf := range params.Leaves() {
		given := desired.Values[leaf.Path]
		if !given.IsKnown() {
			continue
		}
		if fault := leaf.Check(given.Text); fault != nil && fault.Doubtful {
			job.Warn(params.Label(leaf.Path) + " " + fault.Reason)
		} else if fault != nil {
			faults = append(faults, params.Label(leaf.Path)+" "+fault.Reason)
		}
	}
	if faults != nil {
		return errors.New(strings.Join(faults, "; "))
	}
	return nil
}
