package deploy

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/value"
)

// byHand is the purpose of a workflow that the user runs: every activity is carried out.
type byHand struct{}

func (byHand) checksPreconditions() bool { return true }

func (byHand) do(ctx context.Context, d *Deployment, _ string, t model.Task, a model.Activity) error {
	switch {
	case a.Kind == "set_state":
		d.setState(t, a.Name)
		return nil
	case a.Kind == "delegate":
		return d.delegate(ctx, t.Node, a.Name)
	case a.Name == opDelete:
		return d.delegate(ctx, t.Node, undeployWorkflow)
	}
	return d.call(ctx, d.called(t, a), a, true)
}

// inLifecycle is the purpose of a workflow that implements a Standard operation of an abstract node. The nodes of a
// substitute go through their own lifecycles, so it leaves those out.
type inLifecycle struct{}

func (inLifecycle) checksPreconditions() bool { return true }

func (inLifecycle) do(ctx context.Context, d *Deployment, _ string, t model.Task, a model.Activity) error {
	if a.Kind != "call_operation" || strings.HasPrefix(a.Name, "Standard.") {
		return nil
	}
	return d.call(ctx, d.called(t, a), a, false)
}

func (d *Deployment) setState(t model.Task, state string) {
	if t.Relationship != "" {
		d.editValues(t.Relationship).set(model.Cell{Entity: t.Relationship, Key: model.StateKey}, state)
	} else {
		d.ensureProgress(t.Node).State = state
	}
}

// delegate runs the lifecycle of a node, and of the nodes of its substitute.
func (d *Deployment) delegate(ctx context.Context, id, workflow string) error {
	nodes, work := append(d.within(id), d.nodes[id].Node), d.deployNode
	if workflow == undeployWorkflow {
		slices.Reverse(nodes)
		work = d.removeNode
	} else if workflow != deployWorkflow {
		return fmt.Errorf("only deploy and undeploy can be delegated, not %q", workflow)
	}
	for _, n := range nodes {
		if err := work(ctx, n); err != nil {
			return err
		}
	}
	return nil
}

// called returns the step that an activity calls, with the inputs that it gives. Its Operation may be nil.
func (d *Deployment) called(t model.Task, a model.Activity) step {
	s := nodeStep(d.nodes[t.Node].Node, a.Name)
	for _, r := range d.nodes[t.Node].Relationships {
		if r.ID == t.Relationship {
			s.relationship, s.Operation = r.ID, r.Operations[a.Name]
			if model.RunsAtTarget(a.Name) {
				s.node = r.Target
			}
		}
	}
	if s.Operation != nil && len(a.Inputs) > 0 {
		op := *s.Operation
		op.Inputs = map[string]value.Expr{}
		maps.Copy(op.Inputs, s.Inputs)
		for name, e := range a.Inputs {
			if !e.Unset() {
				op.Inputs[name] = e
			}
		}
		s.Operation = &op
	}
	return s
}

// states returns how an operation moves its node from state to state.
func states(name string) call {
	if i := slices.IndexFunc(phases, func(p phase) bool { return p.operation == name }); i >= 0 {
		return call{during: phases[i].during, after: phases[i].after}
	} else if name == opStop {
		return stopping
	}
	return call{}
}

// call runs an operation, due or not.
func (d *Deployment) call(ctx context.Context, s step, a model.Activity, byHand bool) (err error) {
	if s.Operation == nil {
		return nil
	}
	p, c := d.ensureProgress(s.node), states(s.name)
	if d.createsOnce(s) && p.Steps[opCreate] != begun {
		d.warn(s.node, s.name, "it is passed over, since it has made the node already; call Standard.delete first to make it anew")
		return nil
	}
	if p.Running && s.name != opStart && s.name != opStop {
		c = call{}
	}
	if c.inputs, _, err = d.environment(nil).values(a.Inputs); err != nil {
		return err
	}
	c.byHand = byHand
	origin := p.Origin
	if err := d.perform(ctx, s, c); err != nil {
		return err
	}
	// Inputs that were given for once leave the step done as the template has it.
	if plain := d.nodes[s.node].find(s.key()); plain != nil && len(a.Inputs) > 0 {
		p.Steps[s.key()] = digest(plain.Operation)
		if origin != nil {
			p.Origin = origin
		}
	}
	d.editProgress(s.node)
	if s.name == opStart {
		p.Up, p.Running, p.Stop = p.Up || byHand, true, d.nodes[s.node].Operations[opStop]
	}
	return nil
}
