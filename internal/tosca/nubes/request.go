package nubes

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
	lifecycle "terraform.local/nubes/internal/oldlifecycle"
	"terraform.local/nubes/internal/suggest"
	"terraform.local/nubes/internal/tosca/runner"
	"terraform.local/nubes/internal/tosca/value"
)

// request is the inputs of a job, in the engine's terms.
type request struct {
	kind
	// name is that of the instance, or of the parent, for which it may also be a UUID.
	name   string
	values catalog.Values
	adopt  bool
	policy lifecycle.Policy
}

// convertInput names the input that converts others, since TOSCA has no function for that. It maps their names to a
// size unit, or to value.DNSLabel.
const convertInput = "convert"

func readRequest(services *catalog.Catalog, job runner.Job) (*request, error) {
	t := services.ResourceType(job.Entry)
	if t == nil {
		return nil, fmt.Errorf("the catalog has no resource type %q; see nubes catalog list", job.Entry)
	}
	k, managed := kindOf(t)
	if !managed {
		return nil, fmt.Errorf("%s is an operation, not something that a node can be", job.Entry)
	}
	inputs := flattened(job.Inputs, t.Params)
	conversions, _ := inputs[convertInput].(map[string]any)
	for name, to := range conversions {
		converted, err := value.Call(value.Convert, value.Const(inputs[name]), value.Const(to))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		inputs[name] = converted.Value
	}
	take := func(name string) string {
		defer delete(inputs, name)
		return value.Text(inputs[name])
	}
	take(convertInput)
	r := &request{
		kind: k, name: cmp.Or(take(cmp.Or(t.Parent, "resource_name")), value.Label(job.Node)), values: catalog.Values{},
		adopt:  take("adopt_existing_on_create") == "true",
		policy: lifecycle.Policy{Keep: take("keep_on_destroy") == "true", Delete: take("delete_on_destroy") == "true"},
	}
	if r.policy.Keep && r.policy.Delete {
		return nil, errors.New("keep_on_destroy and delete_on_destroy are both set; choose one")
	}
	var known []string
	for _, leaf := range t.Params.Leaves() {
		label := t.Params.Label(leaf.Path)
		if known = append(known, label); inputs[label] != nil {
			r.values[leaf.Path] = take(label)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		if inputs[name] != nil {
			return nil, fmt.Errorf("%s has no parameter %s%s", t.Name, name, suggest.Hint(name, known))
		}
	}
	return r, nil
}

// flattened names the members of objects as OBJECT.MEMBER, and spells the items of lists as the API does.
func flattened(inputs map[string]any, params catalog.Params) map[string]any {
	flat := maps.Clone(inputs)
	for _, p := range params {
		if members, isMap := inputs[p.Name].(map[string]any); isMap && p.Kind == catalog.Object {
			delete(flat, p.Name)
			for name, member := range flattened(members, p.Members) {
				flat[p.Name+"."+name] = member
			}
		}
		if items, isList := inputs[p.Name].([]any); isList && p.Repeated {
			spelled := make([]any, len(items))
			for i, item := range items {
				spelled[i] = withCodes(item, p.Members)
			}
			flat[p.Name] = spelled
		}
	}
	return flat
}

func withCodes(item any, params catalog.Params) any {
	members, isMap := item.(map[string]any)
	if !isMap {
		return item
	}
	members = maps.Clone(members)
	for _, p := range params {
		if v, given := members[p.Name]; given {
			delete(members, p.Name)
			members[p.Code] = v
		}
	}
	return members
}

// check refuses what the catalog knows to be wrong, and what cannot be changed from an earlier request.
func (r *request) check(job runner.Job, earlier *record) error {
	var faults []string
	if earlier.UID != "" && r.Parent == "" && earlier.Name != r.name {
		faults = append(faults, fmt.Sprintf("resource_name cannot change from %q", earlier.Name))
	}
	for _, leaf := range r.Params.Leaves() {
		text, given := r.values[leaf.Path]
		if !given {
			continue
		}
		if leaf.Sensitive() {
			job.Hide(text)
		}
		if problem := leaf.Check(text); problem != nil && problem.Doubtful {
			job.Warn(r.Params.Label(leaf.Path) + " " + problem.Reason)
		} else if problem != nil {
			faults = append(faults, r.Params.Label(leaf.Path)+" "+problem.Reason)
		}
	}
	if faults != nil {
		return errors.New(strings.Join(faults, "; "))
	}
	return nil
}

// only returns the values that are among some parameters.
func (r *request) only(params catalog.Params) catalog.Values {
	values := maps.Clone(r.values)
	maps.DeleteFunc(values, func(path, _ string) bool { return params.Find(path) == nil })
	return values
}
