// Package model is the instance model: what a template comes to once its abstract nodes are substituted, its
// requirements matched and its functions reduced to what only a deployment can know. It is stored as JSON and needs
// no template to be understood.
package model

import (
	"cmp"
	"slices"
	"strings"

	"terraform.local/nubes/internal/tosca/value"
)

// Model is a whole topology.
type Model struct {
	Template string `json:"template"`
	// Nodes come after those they wait for.
	Nodes   []*Node               `json:"nodes"`
	Outputs map[string]value.Expr `json:"outputs,omitempty"`
	// Workflows of a substituting template are named NODE/WORKFLOW.
	Workflows map[string]*Workflow `json:"workflows,omitempty"`
	Groups    []Group              `json:"groups,omitempty"`
	Policies  []Group              `json:"policies,omitempty"`
	Secrets   value.Secrets        `json:"secrets,omitempty"`
	// Local marks a model of format 1, which ran every operation on the machine that deploys, whatever its host.
	Local bool `json:"local,omitempty"`
}

// Node is one instance of a node template.
type Node struct {
	// ID is like server, server/vm for a node of its substitute, or server/vm[1] for a second instance.
	ID   string `json:"id"`
	Type string `json:"type"`
	// Parent is the abstract node that this one helps to implement.
	Parent     string      `json:"parent,omitempty"`
	Substitute *Substitute `json:"substitute,omitempty"`
	// Properties and Attributes include those of capabilities, as CAPABILITY.NAME.
	Properties map[string]value.Expr `json:"properties,omitempty"`
	Attributes map[string]value.Expr `json:"attributes,omitempty"`
	// Operations are named INTERFACE.OPERATION.
	Operations    map[string]*Operation `json:"operations,omitempty"`
	Relationships []*Relationship       `json:"relationships,omitempty"`
	// After lists the nodes that must be started before this one begins.
	After []string `json:"after,omitempty"`
}

// Substitute is the template that implements an abstract node.
type Substitute struct {
	Template string   `json:"template"`
	Tags     []string `json:"tags,omitempty"`
}

// Relationship leads from the node that holds it to a target.
type Relationship struct {
	ID          string `json:"id"`
	Requirement string `json:"requirement"`
	Type        string `json:"type"`
	// Target is where it ends. If that is inside a substitute, Via is the abstract node that the template names.
	Target   string `json:"target"`
	Via      string `json:"via,omitempty"`
	HostedOn bool   `json:"hosted_on,omitempty"`
	// BindsTo marks the relationship of a port to its machine.
	BindsTo    bool                  `json:"binds_to,omitempty"`
	Operations map[string]*Operation `json:"operations,omitempty"`
}

// Runner names what executes an artifact.
type Runner string

// The runners.
const (
	Bash      Runner = "bash"
	Ansible   Runner = "ansible"
	Terraform Runner = "terraform"
	Nubes     Runner = "nubes"
	OpenStack Runner = "openstack"
)

// Declarative reports whether the runner brings about a state, so that it can run again over what it made, and
// destroy that with no operation to say how.
func (r Runner) Declarative() bool { return r == Terraform || r == Nubes || r == OpenStack }

// Operation runs an artifact, or else a workflow.
type Operation struct {
	Runner Runner `json:"runner,omitempty"`
	// Bundle is the digest of its files, and Entry the one to run. For Nubes, Entry is a kind of resource.
	Bundle   string                `json:"bundle,omitempty"`
	Entry    string                `json:"entry,omitempty"`
	Timeout  int                   `json:"timeout,omitempty"`
	Inputs   map[string]value.Expr `json:"inputs,omitempty"`
	Outputs  map[string][]Slot     `json:"outputs,omitempty"`
	Workflow string                `json:"workflow,omitempty"`
	// Results are outputs that no mapping names, and that the artifact need not return.
	Results map[string][]Slot `json:"results,omitempty"`
	// Sensitive names the inputs that the artifact declares secret.
	Sensitive []string `json:"sensitive,omitempty"`
	// Host is nil for an operation that runs on the machine that deploys.
	Host *Host `json:"host,omitempty"`
}

// Host is the machine on which an operation runs.
type Host struct {
	Node string `json:"node"`
	// The first of the Addresses that has a value counts.
	Addresses []value.Expr `json:"addresses,omitempty"`
	Port      value.Expr   `json:"port,omitzero"`
	User      value.Expr   `json:"user,omitzero"`
}

// Cell is an attribute of a node or relationship.
type Cell struct {
	Entity string `json:"entity"`
	Key    string `json:"key"`
}

// Slot is where an output is stored: in a cell, or at a path within it.
type Slot struct {
	Cell
	Path []string `json:"path,omitempty"`
	// Kind says how to read an output that is text.
	Kind value.Kind `json:"kind,omitempty"`
}

// Compare orders slots.
func (s Slot) Compare(other Slot) int {
	return cmp.Or(cmp.Compare(s.Entity, other.Entity), cmp.Compare(s.Key, other.Key), slices.Compare(s.Path, other.Path))
}

// The functions that only a deployment can evaluate.
const (
	// Attribute takes an entity, a key, and the value that holds until an operation stores one.
	Attribute value.Function = "attribute"
	// ArtifactPath takes a bundle and a file in it.
	ArtifactPath value.Function = "artifact"
	// WorkflowInput takes a name.
	WorkflowInput value.Function = "workflow_input"
)

// StateKey is the attribute that follows the lifecycle.
const StateKey = "state"

// CellOf returns what a call of Attribute reads.
func CellOf(call value.Expr) Cell { return Cell{call.Args[0].Text(), call.Args[1].Text()} }

// Reads returns the attributes that the inputs depend on.
func (op *Operation) Reads() []Cell {
	var cells []Cell
	for _, input := range op.Inputs {
		input.Walk(func(call value.Expr) {
			if call.Function == Attribute {
				cells = append(cells, CellOf(call))
			}
		})
	}
	return cells
}

// Writes returns the attributes that the outputs are stored in.
func (op *Operation) Writes() []Cell {
	var cells []Cell
	for _, outputs := range []map[string][]Slot{op.Outputs, op.Results} {
		for _, slots := range outputs {
			for _, slot := range slots {
				cells = append(cells, slot.Cell)
			}
		}
	}
	return cells
}

// RunsAtTarget reports whether an operation of a relationship is part of its target's lifecycle, not its source's.
func RunsAtTarget(operation string) bool { return strings.HasSuffix(operation, "_configure_target") }

// Group is a group or a policy.
type Group struct {
	Name       string                `json:"name"`
	Type       string                `json:"type"`
	Members    []string              `json:"members"`
	Properties map[string]value.Expr `json:"properties,omitempty"`
}

// Workflow is an imperative workflow.
type Workflow struct {
	Inputs        map[string]Input `json:"inputs,omitempty"`
	Preconditions []Task           `json:"preconditions,omitempty"`
	Steps         []Step           `json:"steps"`
}

// Input is an input of a workflow.
type Input struct {
	Kind        value.Kind         `json:"kind,omitempty"`
	Required    bool               `json:"required,omitempty"`
	Default     value.Expr         `json:"default"`
	Constraints []value.Constraint `json:"constraints,omitempty"`
}

// Step has a task for each instance of its target.
type Step struct {
	Name      string   `json:"name"`
	Tasks     []Task   `json:"tasks"`
	OnSuccess []string `json:"on_success,omitempty"`
	OnFailure []string `json:"on_failure,omitempty"`
}

// Task is the work of a step on one node, or on one of that node's relationships.
type Task struct {
	Node         string     `json:"node,omitempty"`
	Relationship string     `json:"relationship,omitempty"`
	Filter       Condition  `json:"filter"`
	Activities   []Activity `json:"activities,omitempty"`
}

// Condition tests a value if it has a constraint, and otherwise joins its parts by "and", "or" or "not".
type Condition struct {
	Value      value.Expr        `json:"value,omitzero"`
	Kind       value.Kind        `json:"kind,omitempty"`
	Constraint *value.Constraint `json:"constraint,omitempty"`
	Junction   string            `json:"junction,omitempty"`
	Parts      []Condition       `json:"parts,omitempty"`
}

// Activity is a delegate, set_state, call_operation or inline, and the name that it is given.
type Activity struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Node is set where an interface mapping sends a call on to another node.
	Node   string                `json:"node,omitempty"`
	Inputs map[string]value.Expr `json:"inputs,omitempty"`
}
