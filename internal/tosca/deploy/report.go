package deploy

import (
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
	// Obstacle is why the plan cannot be applied, if it cannot.
	Obstacle error `json:"-"`

	intent *intent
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
	// Host is the node on which it runs, if not on this machine, and Address is where that is reached.
	Host    string `json:"host,omitempty"`
	Address string `json:"address,omitempty"`
	// Of a module or service, Losses is what it destroys, Changes what else it does, and Drift what was changed outside.
	Losses  []string `json:"losses,omitempty"`
	Changes []string `json:"changes,omitempty"`
	Drift   []string `json:"drift,omitempty"`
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
	outputs, _, err := environment{State: s, dir: dir}.values(s.Model.Outputs)
	for name := range s.Model.Outputs {
		if err == nil && outputs[name] == nil {
			outputs[name] = nil
		}
	}
	return outputs, err
}
