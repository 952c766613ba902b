package deploy

import (
	"context"
	"fmt"
	"slices"

	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/runner"
)

// ensureProgress is editProgress for a node that may not have begun.
func (d *Deployment) ensureProgress(id string) *progress {
	if d.editProgress(id) == nil {
		d.Progress[id] = &progress{State: "initial", Steps: map[string]string{}, Linked: map[string]bool{}}
	}
	return d.Progress[id]
}

// due reports whether a step has not run as it now stands.
func (p *progress) due(s step) bool {
	mark := p.Steps[s.key()]
	if s.name == opTargetChanged && s.caller == "" {
		return mark == stale || mark == begun
	}
	return mark == "" || mark != digest(s.Operation)
}

// outdate makes a step that is done run again.
func (p *progress) outdate(s step) {
	if p != nil && p.Steps[s.key()] != "" && p.Steps[s.key()] != begun && s.name != opTargetChanged {
		p.Steps[s.key()] = stale
	}
}

// startNode begins the work on a node.
func (d *Deployment) startNode(n *model.Node) *progress {
	d.affected[n.ID] = d.affected[n.ID] || slices.ContainsFunc(n.After, func(id string) bool { return d.affected[id] })
	return d.ensureProgress(n.ID)
}

// deployNode runs the steps of a node that are due. If one of the Standard interface is, so is all that follows it.
func (d *Deployment) deployNode(ctx context.Context, node *model.Node) error {
	n, p := d.nodes[node.ID], d.startNode(node)
	left := n.steps
	for _, phase := range phases {
		count := 0
		for count < len(left) && left[count].name == phase.operation {
			count++
		}
		d.restartAccumulation(n, left[:count])
		for _, s := range left[:count] {
			if err := d.runIfDue(ctx, s, call{during: phase.during, after: phase.after}, phase.during != ""); err != nil {
				return err
			}
		}
		left = left[count:]
		d.editProgress(n.ID)
		if phase.after != "" && !p.Up {
			p.State = phase.after
		}
		if phase.operation == opCreate {
			for _, r := range n.Relationships {
				if len(r.Operations) > 0 {
					p.Linked[r.ID] = true
				}
			}
		}
		if phase.operation == opStart {
			p.Running, p.Stop = true, n.Operations[opStop]
		}
	}
	if p.Error != "" {
		p.State, p.Error = "started", ""
	}
	p.Up = true
	return nil
}

// runIfDue runs a step of the lifecycle if it is due, or if what it made has drifted. One that changes the node is
// preceded by stop, and followed by all later steps.
func (d *Deployment) runIfDue(ctx context.Context, s step, c call, changesNode bool) (err error) {
	p := d.Progress[s.node]
	due := p.due(s)
	if d.createsOnce(s) {
		if due, err = d.checkOrigin(s); err != nil {
			return err
		}
	}
	if c.planned, err = d.planStep(ctx, s, nil); err != nil {
		return err
	}
	if !due && (c.planned == nil || c.planned.Action == runner.None) {
		return nil
	}
	if c.planned != nil && c.planned.Action == runner.None && d.appliedAsPlanned(s) {
		d.editProgress(s.node).Steps[s.key()] = digest(s.Operation)
		return d.storeOutputs(s, c.planned.Outputs)
	}
	if changesNode {
		if err := d.prepareChange(ctx, s); err != nil {
			return err
		}
	}
	return d.perform(ctx, s, c)
}

// createsOnce reports whether a step is a create script that has made its node. Running it again would make a second
// one, and the delete would find only that.
func (d *Deployment) createsOnce(s step) bool {
	deletes := func(n *indexedNode) bool { return n != nil && n.Operations[opDelete] != nil }
	return s.key() == opCreate && isScript(s.Operation) && d.Progress[s.node].Origin != nil &&
		(deletes(d.nodes[s.node]) || deletes(d.previous.nodes[s.node]))
}

// checkOrigin has a node replaced if its create script would get other inputs, and otherwise reports whether that
// script has yet to finish.
func (d *Deployment) checkOrigin(s step) (due bool, err error) {
	p, env := d.Progress[s.node], d.environment(nil)
	env.initial, env.keepStored, env.dir = s.node, true, ""
	inputs, unknown, err := env.values(s.Inputs)
	if err != nil {
		return false, fmt.Errorf("%s: %s: %s", s.node, s.name, d.redactor.Text(err.Error()))
	}
	if name := p.Origin.differs(inputs, unknown); name != "" {
		if d.preview == nil {
			return false, fmt.Errorf("%s has to be replaced, since the input %s of its create has a new value: %w", s.node, name, ErrUnshown)
		}
		d.recreated[s.node], d.preview.outdated = true, true
	} else if d.preview != nil && slices.ContainsFunc(s.Reads(), func(cell model.Cell) bool { return env.pending[cell] && cell.Entity != s.node }) {
		d.preview.warn(s, "it reads what another operation will return; if that differs, deploy stops to ask before it replaces the node")
	}
	if p.Steps[opCreate] == begun {
		return true, nil
	}
	d.editProgress(s.node).Steps[opCreate] = digest(s.Operation)
	return false, nil
}

// prepareChange stops a node that is running, and tells its later steps and its sources that it is changing.
func (d *Deployment) prepareChange(ctx context.Context, changing step) error {
	n, p := d.nodes[changing.node], d.Progress[changing.node]
	if stop := p.Stop; p.Running && stop != nil && d.replaced[n.ID] != runner.Gone {
		p.Stop = n.Operations[opStop] // if the old one fails, an edit can mend it
		if err := d.perform(ctx, step{node: n.ID, name: opStop, Operation: stop}, stopping); err != nil {
			return err
		}
	}
	for _, s := range n.steps {
		if s.position > changing.position {
			p.outdate(s)
		}
	}
	for around := n; around != nil && p.Up; around = d.nodes[around.Parent] {
		for _, r := range around.incoming {
			if source := d.editProgress(r.source); source != nil && source.Linked[r.ID] && r.Operations[opTargetChanged] != nil {
				source.Steps[step{name: opTargetChanged, relationship: r.ID}.key()] = stale
			}
		}
	}
	d.editProgress(n.ID).Up, p.Running = false, false
	return nil
}
