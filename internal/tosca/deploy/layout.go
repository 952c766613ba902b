package deploy

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/value"
)

// The operations of the lifecycle.
const (
	opCreate    = "Standard.create"
	opConfigure = "Standard.configure"
	opStart     = "Standard.start"
	opStop      = "Standard.stop"
	opDelete    = "Standard.delete"

	opTargetChanged = "Configure.target_changed"
)

// phase is one operation of the lifecycle, on the node or on each of its relationships.
type phase struct {
	operation string
	// during and after are the states of the node, in the phases of the Standard interface.
	during, after string
}

var phases = []phase{
	{opCreate, "creating", "created"},
	{operation: "Configure.pre_configure_source"},
	{operation: "Configure.pre_configure_target"},
	{opConfigure, "configuring", "configured"},
	{operation: "Configure.post_configure_source"},
	{operation: "Configure.post_configure_target"},
	{opStart, "starting", "started"},
	{operation: "Configure.add_target"},
	{operation: "Configure.add_source"},
	{operation: opTargetChanged},
}

// step is an operation in the life of one node.
type step struct {
	node, name string
	// relationship is the id of the one that the operation belongs to, if any.
	relationship string
	// caller sets apart an operation that a workflow calls outside the lifecycle.
	caller string
	*model.Operation
	// position orders all the steps of a deployment. It is zero for any other.
	position int
}

// key names the step in the progress of its node.
func (s step) key() string { return s.caller + s.title() }

// title names the step for the user.
func (s step) title() string { return strings.TrimLeft(s.relationship+" "+s.name, " ") }

// stepID names a step in the whole deployment.
type stepID struct{ node, key string }

func (s step) id() stepID { return stepID{s.node, s.key()} }

// digest changes when an operation has to run again. A machine stays the same under a new address.
func digest(op *model.Operation) string {
	what := *op
	what.Results, what.Sensitive, what.Host = nil, nil, nil
	sum := sha256.Sum256([]byte(value.JSON(what)))
	return hex.EncodeToString(sum[:12])
}

func isScript(op *model.Operation) bool {
	return op != nil && op.Runner != "" && !op.Runner.Declarative()
}

// layout is a model, indexed for deployment.
type layout struct {
	nodes map[string]*indexedNode
	// readers holds the steps whose inputs read each attribute.
	readers map[model.Cell][]step
}

type indexedNode struct {
	*model.Node
	steps []step
	// incoming holds the relationships with operations that end at the node or name it, and their sources.
	incoming []link
	// inner holds the nodes of its substitute.
	inner []*model.Node
	// end is the position after its last step.
	end int
}

type link struct {
	*model.Relationship
	source string
}

func layOut(m *model.Model) layout {
	l := layout{make(map[string]*indexedNode, len(m.Nodes)), map[model.Cell][]step{}}
	for _, n := range m.Nodes {
		l.nodes[n.ID] = &indexedNode{Node: n}
	}
	for _, n := range m.Nodes {
		if parent := l.nodes[n.Parent]; parent != nil {
			parent.inner = append(parent.inner, n)
		}
		for _, r := range n.Relationships {
			for _, id := range []string{r.Target, r.Via} {
				if target := l.nodes[id]; target != nil && len(r.Operations) > 0 {
					target.incoming = append(target.incoming, link{r, n.ID})
				}
			}
		}
	}
	position := 0
	for _, n := range m.Nodes {
		at := l.nodes[n.ID]
		for _, p := range phases {
			for _, s := range at.stepsOf(p) {
				position++
				s.position = position
				at.steps = append(at.steps, s)
				for _, cell := range s.Reads() {
					l.readers[cell] = append(l.readers[cell], s)
				}
			}
		}
		at.end = position
	}
	return l
}

func (n *indexedNode) stepsOf(p phase) []step {
	var steps []step
	add := func(relationship string, operations map[string]*model.Operation) {
		if op := operations[p.operation]; op != nil {
			steps = append(steps, step{node: n.ID, name: p.operation, relationship: relationship, Operation: op})
		}
	}
	switch {
	case p.during != "":
		add("", n.Operations)
	case model.RunsAtTarget(p.operation):
		for _, r := range n.incoming {
			if r.Target == n.ID {
				add(r.ID, r.Operations)
			}
		}
	default:
		for _, r := range n.Relationships {
			add(r.ID, r.Operations)
		}
	}
	return steps
}

func (l layout) waitsFor(n *model.Node) []*model.Node {
	var others []*model.Node
	for _, id := range n.After {
		if other := l.nodes[id]; other != nil {
			others = append(others, other.Node)
		}
	}
	return others
}

// within returns the nodes of a node's substitute, however deep, each after those it waits for.
func (l layout) within(id string) []*model.Node {
	var all []*model.Node
	for _, n := range l.nodes[id].inner {
		all = append(append(all, l.within(n.ID)...), n)
	}
	return all
}

// nodeStep returns an operation of the node as a step, whose Operation may be nil.
func nodeStep(n *model.Node, name string) step {
	return step{node: n.ID, name: name, Operation: n.Operations[name]}
}

// find returns a step of the node's lifecycle, or nil.
func (n *indexedNode) find(key string) *step {
	if i := slices.IndexFunc(n.steps, func(s step) bool { return s.key() == key }); i >= 0 {
		return &n.steps[i]
	}
	return nil
}
