package deploy

import (
	"context"
	"maps"
	"slices"

	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/value"
)

// NotKnownYet is shown in place of a value that an operation has yet to return.
const NotKnownYet = "(known after deployment)"

// Plan is what a deployment would do. Like Status, it holds no secret, and its JSON is a public format.
type Plan struct {
	Template string `json:"template"`
	// Nodes come after those they wait for, and those to remove last.
	Nodes      []Node         `json:"nodes"`
	Operations []Operation    `json:"operations"`
	Outputs    map[string]any `json:"outputs"`
	Groups     []Group        `json:"groups,omitempty"`
	Policies   []Group        `json:"policies,omitempty"`
}

// Status is how a deployment stands.
type Status struct {
	Template  string         `json:"template"`
	Nodes     []Node         `json:"nodes"`
	Outputs   map[string]any `json:"outputs"`
	Workflows []string       `json:"workflows,omitempty"`
}

// Change is what a plan does to a node.
type Change string

// The changes.
const (
	Keep    Change = "keep"
	Create  Change = "create"
	Update  Change = "update"
	Replace Change = "replace"
	Remove  Change = "remove"
)

// Node is a node in a plan, with a Change, or in a status, with a State.
type Node struct {
	ID         string            `json:"id"`
	Type       string            `json:"type"`
	Parent     string            `json:"parent,omitempty"`
	Substitute *model.Substitute `json:"substitute,omitempty"`
	Change     Change            `json:"change,omitempty"`
	State      string            `json:"state,omitempty"`
	Error      string            `json:"error,omitempty"`
	Properties map[string]any    `json:"properties,omitempty"`
	Attributes map[string]any    `json:"attributes,omitempty"`
	After      []string          `json:"after,omitempty"`
}

// Operation is an operation in a plan.
type Operation struct {
	Node         string         `json:"node"`
	Name         string         `json:"operation"`
	Relationship string         `json:"relationship,omitempty"`
	Runner       model.Runner   `json:"runner,omitempty"`
	Artifact     string         `json:"artifact,omitempty"`
	Workflow     string         `json:"workflow,omitempty"`
	Inputs       map[string]any `json:"inputs,omitempty"`
}

// Group is a group or policy in a plan.
type Group struct {
	Name       string         `json:"name"`
	Type       string         `json:"type"`
	Members    []string       `json:"members"`
	Properties map[string]any `json:"properties,omitempty"`
}

// Changes reports whether the plan does anything to a node.
func (p Plan) Changes() bool {
	return slices.ContainsFunc(p.Nodes, func(n Node) bool { return n.Change != Keep })
}

// preview collects what a deployment would do.
type preview struct {
	operations []Operation
	pending    map[model.Cell]bool
	removed    map[string]*model.Node
	redactor   value.Redactor
}

// list records a step in place of running it. An attribute that it would write again is taken to stay the same.
func (p *preview) list(d *Deployment, s step) {
	p.operations = append(p.operations, Operation{s.node, s.name, s.relationship, s.Runner, s.Entry, s.Workflow, d.environment(nil).shown(s.Inputs, p.redactor)})
	for _, cell := range s.Writes() {
		if _, stored := d.Values[cell.Entity][cell.Key]; !stored || len(s.accumulated()) > 0 {
			d.changed(cell, s)
		}
		p.pending[cell] = true
	}
}

// shown evaluates values for a report.
func (env environment) shown(exprs map[string]value.Expr, redactor value.Redactor) map[string]any {
	values := make(map[string]any, len(exprs))
	for name, e := range exprs {
		if v, err := env.evaluate(e); err != nil {
			values[name] = "(" + redactor.Text(err.Error()) + ")"
		} else if !v.Known() {
			values[name] = NotKnownYet
		} else if !v.Unset() {
			values[name] = redactor.Value(name, v.Value)
		}
	}
	return values
}

// Plan returns what deploying a model would do, if every operation succeeded. With an empty one, that is to undeploy.
func (s *State) Plan(next *model.Model) Plan {
	p := &preview{operations: []Operation{}, pending: map[model.Cell]bool{}, removed: map[string]*model.Node{}}
	d := &Deployment{State: s.clone(), Parallel: 1, preview: p}
	maps.Copy(d.Secrets, next.Secrets)
	p.redactor = d.Secrets.Redactor()
	_ = d.Deploy(context.Background(), next, nil) // nothing runs, so nothing fails
	env := d.environment(nil)
	plan := Plan{Template: next.Template, Nodes: []Node{}, Operations: p.operations, Outputs: env.shown(next.Outputs, p.redactor)}
	busy := map[string]bool{}
	for _, op := range p.operations {
		busy[op.Node] = true
	}
	for _, n := range next.Nodes {
		shown := Node{ID: n.ID, Type: n.Type, Parent: n.Parent, Substitute: n.Substitute, Change: Keep, After: n.After, Properties: env.shown(n.Properties, p.redactor)}
		switch {
		case s.Progress[n.ID] == nil:
			shown.Change = Create
		case p.removed[n.ID] != nil:
			shown.Change = Replace
		case busy[n.ID] || !s.Progress[n.ID].Up:
			shown.Change = Update
		}
		busy[n.Parent] = busy[n.Parent] || shown.Change != Keep
		delete(p.removed, n.ID)
		plan.Nodes = append(plan.Nodes, shown)
	}
	for _, n := range slices.Backward(s.Model.Nodes) {
		if p.removed[n.ID] != nil {
			plan.Nodes = append(plan.Nodes, Node{ID: n.ID, Type: n.Type, Parent: n.Parent, Substitute: n.Substitute, Change: Remove})
		}
	}
	groups := func(all []model.Group) (shown []Group) {
		for _, g := range all {
			shown = append(shown, Group{g.Name, g.Type, g.Members, env.shown(g.Properties, p.redactor)})
		}
		return shown
	}
	plan.Groups, plan.Policies = groups(next.Groups), groups(next.Policies)
	return plan
}

// Status reports on the deployment whose state is in dir.
func (s *State) Status(dir string) Status {
	env, redactor := environment{State: s, dir: dir}, s.Secrets.Redactor()
	status := Status{s.Model.Template, []Node{}, env.shown(s.Model.Outputs, redactor), slices.Sorted(maps.Keys(s.Model.Workflows))}
	for _, n := range s.Model.Nodes {
		shown := Node{
			ID: n.ID, Type: n.Type, Parent: n.Parent, Substitute: n.Substitute, State: "initial", After: n.After,
			Properties: env.shown(n.Properties, redactor), Attributes: env.shown(n.Attributes, redactor),
		}
		if p := s.Progress[n.ID]; p != nil {
			shown.State, shown.Error = p.State, p.Error
		}
		status.Nodes = append(status.Nodes, shown)
	}
	return status
}

// Outputs returns the outputs of the topology with their secrets. One that has no value is nil.
func (s *State) Outputs(dir string) (map[string]any, error) {
	outputs, err := environment{State: s, dir: dir}.values(s.Model.Outputs)
	for name := range s.Model.Outputs {
		if err == nil && outputs[name] == nil {
			outputs[name] = nil
		}
	}
	return outputs, err
}
