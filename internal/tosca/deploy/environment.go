package deploy

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"

	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/runner"
	"terraform.local/nubes/internal/tosca/value"
)

// environment is what an expression is evaluated in.
type environment struct {
	*State
	// pending holds the attributes that a previewed operation would have written. With keepStored, one that has a value
	// is taken to keep it.
	pending    map[model.Cell]bool
	keepStored bool
	// earlier holds values that go before those of the state, and initial names a node that is seen as it was at first.
	earlier attributes
	initial string
	inputs  map[string]any
	dir     string
}

func (d *Deployment) environment(inputs map[string]any) environment {
	env := environment{State: d.State, inputs: inputs, dir: d.dir}
	if d.preview != nil {
		env.pending = d.preview.pending
	}
	return env
}

func (env environment) evaluate(e value.Expr) (value.Expr, error) {
	return e.Rewrite(func(call value.Expr) (value.Expr, error) {
		switch call.Function {
		case model.Attribute:
			return env.attribute(model.CellOf(call), call.Args[2]), nil
		case model.WorkflowInput:
			return value.Const(env.inputs[call.Args[0].Text()]), nil
		case model.ArtifactPath:
			return value.Const(filepath.Join(bundleDir(env.dir, call.Args[0].Text()), call.Args[1].Text())), nil
		}
		return value.Call(call.Function, call.Args...)
	})
}

func (env environment) attribute(cell model.Cell, initial value.Expr) value.Expr {
	if v, saw := env.earlier[cell.Entity][cell.Key]; saw {
		return value.Const(v)
	}
	switch v, stored := env.Values[cell.Entity][cell.Key]; {
	case cell.Entity == env.initial:
	case env.pending[cell] && (!stored || !env.keepStored):
		return value.Expr{Function: value.Unknown}
	case env.Progress[cell.Entity] != nil && cell.Key == model.StateKey:
		return value.Const(env.Progress[cell.Entity].State)
	case stored:
		return value.Const(v)
	}
	return initial
}

// values evaluates inputs, leaving out those that are unset or, in a preview, not known yet. It names the latter.
func (env environment) values(exprs map[string]value.Expr) (values map[string]any, unknown []string, err error) {
	values = map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(exprs)) {
		switch v, err := env.evaluate(exprs[name]); {
		case err != nil:
			return nil, nil, fmt.Errorf("%s: %w", name, err)
		case !v.Known():
			unknown = append(unknown, name)
		case v.Value != nil:
			values[name] = v.Value
		}
	}
	return values, unknown, nil
}

// originOf returns what a create script would make its node from now.
func (s *State) originOf(node string, create *model.Operation) *origin {
	o := &origin{Read: attributes{}}
	o.Inputs, _, _ = environment{State: s, initial: node}.values(create.Inputs) // if this fails, the script does not run
	for _, cell := range create.Reads() {
		if v, stored := s.Values[cell.Entity][cell.Key]; stored && cell.Entity != node {
			o.Read.set(cell, v)
		}
	}
	return o
}

// errNoAddress is the failure of an operation whose host has none.
func errNoAddress(h *model.Host) error {
	return fmt.Errorf("it runs on %s, which has no public_address or private_address. To run it on this machine, "+
		"give that node the address localhost, or the operation \"operation_host: ORCHESTRATOR\"", h.Node)
}

// host returns where an operation runs: nil for this machine, and one with no address if that is not known yet.
func (env environment) host(h *model.Host) (*runner.Host, error) {
	if h == nil {
		return nil, nil
	}
	env.keepStored = true
	details, _, err := env.values(map[string]value.Expr{"endpoint.port": h.Port, "ssh_user": h.User})
	if err != nil {
		return nil, err
	}
	host := &runner.Host{Port: value.Text(details["endpoint.port"]), User: value.Text(details["ssh_user"])}
	for _, address := range h.Addresses {
		v, err := env.evaluate(address)
		if err != nil || !v.Known() {
			return host, err
		}
		host.Address = v.Text()
		if host.IsLocal() {
			return nil, nil
		} else if host.Address != "" {
			return host, host.Check()
		}
	}
	return nil, errNoAddress(h)
}

func bundleDir(dir, digest string) string { return filepath.Join(dir, "artifacts", digest) }

// withMember returns a copy of a collection with a value at a path in it.
func withMember(collection any, path []string, v any) any {
	if len(path) == 0 {
		return v
	}
	list, isList := collection.([]any)
	if i, err := strconv.Atoi(path[0]); err == nil && (isList || collection == nil) && i >= 0 && i <= len(list) {
		list = slices.Clone(list)
		if i == len(list) {
			list = append(list, nil)
		}
		list[i] = withMember(list[i], path[1:], v)
		return list
	}
	members := map[string]any{}
	if old, isMap := collection.(map[string]any); isMap {
		maps.Copy(members, old)
	}
	members[path[0]] = withMember(members[path[0]], path[1:], v)
	return members
}
