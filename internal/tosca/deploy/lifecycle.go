package deploy

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"

	"terraform.local/nubes/internal/tosca/model"
)

func (d *Deployment) begin(id string) *progress {
	if d.Progress[id] == nil {
		d.Progress[id] = &progress{State: "initial", Steps: map[string]string{}, Linked: map[string]bool{}}
	}
	return d.Progress[id]
}

// due reports whether a step of the lifecycle has to run.
func (p *progress) due(s step) bool {
	mark := p.Steps[s.key()]
	if s.name == opTargetChanged {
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

// bringUp runs the steps of a node that are due. If one of the Standard interface is, so is all that follows it.
func (d *Deployment) bringUp(ctx context.Context, node *model.Node) error {
	n, p := d.nodes[node.ID], d.begin(node.ID)
	left := n.steps
	for _, phase := range phases {
		count := 0
		for count < len(left) && left[count].name == phase.operation {
			count++
		}
		d.restartAccumulation(n, left[:count])
		for i, s := range left[:count] {
			if !p.due(s) {
				continue
			}
			if phase.during != "" {
				if err := d.prepareChange(ctx, n, left[i+1:]); err != nil {
					return err
				}
			}
			if err := d.perform(ctx, s, call{during: phase.during, after: phase.after}); err != nil {
				return err
			}
		}
		left = left[count:]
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

// prepareChange stops a node that is running, and tells its later steps and its sources that it is changing.
func (d *Deployment) prepareChange(ctx context.Context, n *laidOut, later []step) error {
	p := d.Progress[n.ID]
	if stop := p.Stop; p.Running && stop != nil {
		p.Stop = n.Operations[opStop] // if the old one fails, an edit can mend it
		if err := d.perform(ctx, step{node: n.ID, name: opStop, Operation: stop}, call{during: "stopping", after: "configured"}); err != nil {
			return err
		}
	}
	for _, s := range later {
		p.outdate(s)
	}
	for around := n; around != nil && p.Up; around = d.nodes[around.Parent] {
		for _, r := range around.incoming {
			if source := d.Progress[r.source]; source != nil && source.Linked[r.ID] && r.Operations[opTargetChanged] != nil {
				source.Steps[step{name: opTargetChanged, relationship: r.ID}.key()] = stale
			}
		}
	}
	p.Up, p.Running = false, false
	return nil
}

// accumulated returns the attributes that a step of a relationship both reads and writes, as when each adds to a list.
func (s step) accumulated() []model.Cell {
	if s.relationship == "" {
		return nil
	}
	reads := s.Reads()
	return slices.DeleteFunc(s.Writes(), func(cell model.Cell) bool { return cell.Entity != s.node || !slices.Contains(reads, cell) })
}

// restartAccumulation empties such an attribute and has all its steps run again, unless they can just go on.
func (d *Deployment) restartAccumulation(n *laidOut, steps []step) {
	p, contributors := d.Progress[n.ID], map[model.Cell][]step{}
	for _, s := range steps {
		for _, cell := range s.accumulated() {
			contributors[cell] = append(contributors[cell], s)
		}
	}
	for cell, group := range contributors {
		first := slices.IndexFunc(group, p.due)
		ranBefore := func(s step) bool { return p.Steps[s.key()] != "" && p.Steps[s.key()] != begun }
		setElsewhere := func(s step) bool { return s.name != group[0].name && slices.Contains(s.Writes(), cell) }
		if first < 0 || !slices.ContainsFunc(group[first:], ranBefore) || slices.ContainsFunc(n.steps, setElsewhere) {
			continue
		}
		delete(d.Values[cell.Entity], cell.Key)
		for _, s := range group {
			delete(p.Steps, s.key())
		}
	}
}

// trim undoes what a node that stays has no more: relationships, and steps that made something.
func (d *Deployment) trim(ctx context.Context, n *model.Node, next layout, doomed map[string]bool) error {
	p, successor := d.Progress[n.ID], next.nodes[n.ID]
	if p == nil {
		return nil
	}
	unlinked := map[string]bool{}
	for _, r := range slices.Backward(n.Relationships) {
		if p.Linked[r.ID] && (doomed[r.Target] || !slices.ContainsFunc(successor.Relationships, func(kept *model.Relationship) bool { return kept.ID == r.ID })) {
			unlinked[r.ID] = true
			if err := d.unlink(ctx, n, r); err != nil {
				return err
			}
		}
	}
	runners := map[string]model.Runner{}
	for _, s := range successor.steps {
		runners[s.key()] = s.Runner
	}
	for _, s := range d.nodes[n.ID].steps {
		if _, kept := runners[s.key()]; !kept || unlinked[s.relationship] {
			d.withdraw(s, successor)
		}
	}
	for _, m := range slices.Backward(slices.Clone(p.Made)) {
		if kept, planned := runners[m.Step]; kept != m.Runner && (planned || slices.ContainsFunc(d.nodes[n.ID].steps, func(s step) bool { return s.key() == m.Step })) {
			if err := d.destroy(ctx, n.ID, m); err != nil {
				return err
			}
		}
	}
	maps.DeleteFunc(p.Steps, func(key, _ string) bool { _, kept := runners[key]; return !kept })
	return nil
}

// withdraw takes back what a step that is gone had added to an attribute.
func (d *Deployment) withdraw(gone step, successor *laidOut) {
	for _, cell := range gone.accumulated() {
		if slices.ContainsFunc(successor.steps, func(s step) bool { return s.name != gone.name && slices.Contains(s.Writes(), cell) }) {
			continue
		}
		delete(d.Values[cell.Entity], cell.Key)
		for _, reader := range d.readers[cell] {
			d.Progress[reader.node].outdate(reader)
		}
	}
}

func (d *Deployment) unlink(ctx context.Context, n *model.Node, r *model.Relationship) error {
	p := d.Progress[n.ID]
	for _, name := range []string{"Configure.remove_target", "Configure.remove_source"} {
		if s := (step{node: n.ID, name: name, relationship: r.ID, Operation: r.Operations[name]}); s.Operation != nil && p.due(s) {
			if err := d.perform(ctx, s, call{}); err != nil {
				return err
			}
		}
	}
	for _, holder := range []*progress{p, d.Progress[r.Target]} {
		if holder != nil {
			maps.DeleteFunc(holder.Steps, func(key, _ string) bool { return strings.HasPrefix(key, r.ID+" ") })
		}
	}
	delete(p.Linked, r.ID)
	delete(d.Values, r.ID)
	return nil
}

// takeDown undoes as much of a node's lifecycle as has begun.
func (d *Deployment) takeDown(ctx context.Context, n *model.Node) error {
	p := d.Progress[n.ID]
	if p == nil {
		return nil
	}
	if d.preview != nil {
		d.preview.removed[n.ID] = n
	}
	for _, r := range slices.Backward(n.Relationships) {
		if p.Linked[r.ID] {
			if err := d.unlink(ctx, n, r); err != nil {
				return err
			}
		}
	}
	if stop := n.Operations[opStop]; stop != nil && (p.Running || p.Steps[opStart] == begun) {
		if err := d.perform(ctx, step{node: n.ID, name: opStop, Operation: stop}, call{during: "stopping", after: "configured"}); err != nil {
			return err
		}
	}
	touched := len(p.Steps) > 0 || p.Up
	if touched && p.Steps[opDelete] == "" {
		p.Steps[opDelete] = stale
	}
	// From here on the node is not whole, and a deploy has to begin it anew.
	p.Up, p.Running = false, false
	for _, s := range d.nodes[n.ID].steps {
		p.outdate(s)
	}
	if s := (step{node: n.ID, name: opDelete, Operation: n.Operations[opDelete]}); s.Operation != nil && !s.Runner.Declarative() && touched && p.due(s) {
		if err := d.perform(ctx, s, call{during: "deleting", after: "deleting"}); err != nil {
			return err
		}
	}
	for _, m := range slices.Backward(slices.Clone(p.Made)) {
		if err := d.destroy(ctx, n.ID, m); err != nil {
			return err
		}
	}
	delete(d.Progress, n.ID)
	delete(d.Values, n.ID)
	if d.preview != nil || !touched {
		return nil
	}
	return os.RemoveAll(d.workDir(n.ID))
}
