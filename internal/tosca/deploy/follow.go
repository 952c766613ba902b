package deploy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform.local/nubes/internal/tosca/model"
)

// The workflows of these names replace the order that the requirements give.
const (
	deployWorkflow   = "deploy"
	undeployWorkflow = "undeploy"
)

// callerPrefix begins the keys of the steps that one of those workflows calls outside the lifecycle.
func callerPrefix(workflow string) string { return "workflow " + workflow + ": " }

// deploying is the purpose of the workflow deploy. Like the derived order, it passes over what is done.
type deploying struct {
	fresh bool
	// reached holds the steps of the lifecycle that were called, as they were.
	reached map[stepID]step
}

func (d *Deployment) followDeploy(ctx context.Context) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	w := deploying{len(d.Progress) == 0, map[stepID]step{}}
	if err := d.inline(ctx, deployWorkflow, nil, w); err != nil {
		return err
	}
	for _, n := range d.Model.Nodes {
		p := d.ensureProgress(n.ID)
		for _, s := range d.nodes[n.ID].steps {
			// In an order of the workflow's own, an edit may have outdated a step that was passed already.
			if again, reached := w.reached[s.id()]; reached && p.due(again) {
				if err := w.runIfDue(ctx, d, again); err != nil {
					return err
				}
			} else if !reached && p.due(s) && d.preview != nil {
				d.preview.warn(s, "the workflow deploy does not call it")
			}
		}
		d.editProgress(n.ID)
		if !p.Up && (p.touched() || len(d.nodes[n.ID].steps) == 0) {
			p.Up = true
			if p.State == "initial" || p.Error != "" {
				p.State, p.Error = "started", ""
			}
			if n.Operations[opStart] == nil {
				p.Running, p.Stop = true, n.Operations[opStop]
			}
		}
	}
	return nil
}

func (w deploying) checksPreconditions() bool { return w.fresh }

func (w deploying) do(ctx context.Context, d *Deployment, name string, t model.Task, a model.Activity) error {
	p := d.startNode(d.nodes[t.Node].Node)
	switch {
	case a.Kind == "set_state":
		if !p.Up {
			d.setState(t, a.Name)
		}
		return nil
	case a.Kind == "delegate" || a.Name == opDelete:
		return byHand{}.do(ctx, d, name, t, a)
	}
	// A substitute has a lifecycle of its own, which goes before any operation of its node.
	for _, n := range d.within(t.Node) {
		if err := d.deployNode(ctx, n); err != nil {
			return err
		}
	}
	s := d.called(t, a)
	if s.Operation == nil {
		return nil
	}
	if s.relationship != "" {
		d.editProgress(t.Node).Linked[s.relationship] = true
	}
	_, again := w.reached[s.id()]
	if plain := d.nodes[s.node].find(s.key()); plain != nil && s.name != opTargetChanged && (!again || len(a.Inputs) == 0) {
		s.position = plain.position
		w.reached[s.id()] = s
		return w.runIfDue(ctx, d, s)
	}
	s.caller = callerPrefix(deployWorkflow) + name
	if d.ensureProgress(s.node).due(s) || d.active[s.node] {
		return d.call(ctx, s, model.Activity{}, false)
	}
	return nil
}

func (deploying) runIfDue(ctx context.Context, d *Deployment, s step) error {
	p, c := d.ensureProgress(s.node), states(s.name)
	if err := d.runIfDue(ctx, s, c, p.Up && c.during != ""); err != nil {
		return err
	}
	d.editProgress(s.node)
	if s.name == opStart {
		p.Running, p.Stop = true, d.nodes[s.node].Operations[opStop]
	}
	return nil
}

// undeploying is the purpose of the workflow undeploy. Nodes keep their attributes until it ends.
type undeploying struct{ fresh bool }

// followUndeploy runs the workflow. What that leaves deployed stays, unless the removal is forced.
func (d *Deployment) followUndeploy(ctx context.Context) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	resumes := slices.ContainsFunc(d.Model.Nodes, func(n *model.Node) bool { return d.Progress[n.ID] == nil || d.Progress[n.ID].deleting() })
	if err := d.inline(ctx, undeployWorkflow, d.inputs, undeploying{!resumes && !d.Force}); err != nil {
		return err
	}
	var left []string
	for _, n := range slices.Backward(d.Model.Nodes) {
		p := d.Progress[n.ID]
		switch {
		case p == nil:
		case !p.deleting() && (len(p.Made) > 0 || p.touched() && n.Operations[opDelete] != nil || p.mayBeRunning() && n.Operations[opStop] != nil):
			left = append(left, n.ID)
		case p.deleting() && len(p.Made) == 0 && p.Steps[opDelete] != begun || d.abandoned[n.ID] && p.deleting():
			if err := d.forget(ctx, n); err != nil {
				return err
			}
		case p.deleting():
			left = append(left, n.ID)
		}
	}
	if left == nil || d.Force {
		return nil
	}
	return &leftError{left}
}

// leftError is the end of an undeploy whose workflow does not remove every node.
type leftError struct{ nodes []string }

func (e *leftError) Error() string {
	return fmt.Sprintf("the workflow undeploy leaves %s deployed; undeploy --force removes what is left", strings.Join(e.nodes, ", "))
}

func (w undeploying) checksPreconditions() bool { return w.fresh }

func (undeploying) do(ctx context.Context, d *Deployment, name string, t model.Task, a model.Activity) error {
	p := d.Progress[t.Node]
	switch {
	case p == nil:
		return nil
	case a.Kind == "set_state":
		d.setState(t, a.Name)
		return nil
	case a.Kind == "delegate" && a.Name != undeployWorkflow:
		return d.delegate(ctx, t.Node, a.Name)
	case a.Kind == "delegate" || a.Name == opDelete:
		return d.deleteCalled(ctx, t, a)
	}
	s := d.called(t, a)
	if s.name == opStop {
		return d.stop(ctx, s)
	}
	// An export is made again for as long as the data is whole, and never over a good one afterwards.
	s.caller = callerPrefix(undeployWorkflow) + name
	if s.Operation == nil || !p.touched() || p.deleting() && !p.due(s) {
		return nil
	}
	return d.tolerate(ctx, s.node, d.call(ctx, s, model.Activity{}, false), false)
}

// deleteCalled carries out a delete, or a delegated undeploy, and then takes the node's substitute apart.
func (d *Deployment) deleteCalled(ctx context.Context, t model.Task, a model.Activity) error {
	nodes := d.within(t.Node)
	if a.Kind == "delegate" {
		nodes = append(nodes, d.nodes[t.Node].Node)
	} else if err := d.deleteNode(ctx, d.called(t, a)); err != nil {
		return err
	}
	for _, n := range slices.Backward(nodes) {
		if d.Progress[n.ID] != nil {
			if err := d.undoLifecycle(ctx, n); err != nil {
				return err
			}
		}
	}
	return nil
}
