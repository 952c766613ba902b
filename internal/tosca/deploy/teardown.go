package deploy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/runner"
)

// removeObsolete removes the nodes that must go, and the obsolete steps of the others, each before those that it waits for.
func (d *Deployment) removeObsolete(ctx context.Context, next layout) error {
	d.findRemovals(next)
	dependents := map[*model.Node][]*model.Node{}
	for _, n := range d.Model.Nodes {
		for _, other := range d.waitsFor(n) {
			dependents[other] = append(dependents[other], n)
		}
	}
	backwards := slices.Clone(d.Model.Nodes)
	slices.Reverse(backwards)
	return d.each(ctx, backwards, func(n *model.Node) []*model.Node { return dependents[n] }, func(n *model.Node) error {
		if d.removing[n.ID] {
			return d.removeNode(ctx, n)
		}
		return d.removeObsoleteSteps(ctx, n, next.nodes[n.ID])
	})
}

// removeObsoleteSteps undoes what a node that stays has no more: relationships, and steps that made something.
func (d *Deployment) removeObsoleteSteps(ctx context.Context, n *model.Node, successor *indexedNode) error {
	p := d.Progress[n.ID]
	if p == nil {
		return nil
	}
	kept, unlinked := map[string]bool{}, map[string]bool{}
	for _, r := range successor.Relationships {
		kept[r.ID] = true
	}
	for _, r := range slices.Backward(n.Relationships) {
		if p.Linked[r.ID] && (!kept[r.ID] || d.removing[r.Target] || d.replaced[r.Target] != "" || d.replaced[n.ID] != "") {
			unlinked[r.ID] = true
			if err := d.unlink(ctx, n, r); err != nil {
				return err
			}
		}
	}
	next := map[string]*model.Operation{}
	for _, s := range successor.steps {
		next[s.key()] = s.Operation
	}
	for _, s := range slices.Backward(d.nodes[n.ID].steps) {
		op := next[s.key()]
		if op == nil || unlinked[s.relationship] {
			d.undoAccumulation(s, successor)
		} else if d.moves(s.Operation, op) {
			d.editProgress(n.ID).outdate(s)
		}
		if i := p.madeBy(s.key()); i >= 0 && (op == nil || op.Runner != p.Made[i].Runner) {
			if err := d.destroy(ctx, n.ID, p.Made[i]); err != nil {
				return err
			}
		}
	}
	maps.DeleteFunc(d.editProgress(n.ID).Steps, func(key, _ string) bool {
		return next[key] == nil && !strings.HasPrefix(key, callerPrefix(deployWorkflow))
	})
	return nil
}

// unlink undoes a relationship.
func (d *Deployment) unlink(ctx context.Context, n *model.Node, r *model.Relationship) error {
	p := d.Progress[n.ID]
	for _, name := range []string{"Configure.remove_target", "Configure.remove_source"} {
		if s := (step{node: n.ID, name: name, relationship: r.ID, Operation: r.Operations[name]}); s.Operation != nil && p.due(s) {
			if err := d.undo(ctx, s, call{}, d.replaced[r.Target] == runner.Gone); err != nil {
				return err
			}
		}
	}
	for _, id := range []string{n.ID, r.Target} {
		if d.Progress[id] == nil {
			continue
		}
		for _, name := range slices.Backward(slices.Sorted(maps.Keys(r.Operations))) {
			key := step{name: name, relationship: r.ID}.key()
			if i := d.Progress[id].madeBy(key); i >= 0 {
				if err := d.destroy(ctx, id, d.Progress[id].Made[i]); err != nil {
					return err
				}
			}
			delete(d.editProgress(id).Steps, key)
		}
	}
	delete(d.editProgress(n.ID).Linked, r.ID)
	delete(d.editValues(r.ID), r.ID)
	return nil
}

// removeNode undoes as much of a node's lifecycle as has begun.
func (d *Deployment) removeNode(ctx context.Context, n *model.Node) error {
	if d.Progress[n.ID] == nil {
		return nil
	}
	if err := d.undoLifecycle(ctx, n); err != nil {
		return err
	}
	return d.forget(ctx, n)
}

func (d *Deployment) undoLifecycle(ctx context.Context, n *model.Node) error {
	for _, r := range slices.Backward(n.Relationships) {
		if d.Progress[n.ID].Linked[r.ID] {
			if err := d.unlink(ctx, n, r); err != nil {
				return err
			}
		}
	}
	if err := d.stop(ctx, nodeStep(n, opStop)); err != nil {
		return err
	}
	return d.deleteNode(ctx, nodeStep(n, opDelete))
}

func (p *progress) mayBeRunning() bool { return p.Running || p.Steps[opStart] == begun }

func (d *Deployment) stop(ctx context.Context, s step) error {
	if s.Operation == nil || !d.Progress[s.node].mayBeRunning() {
		return nil
	}
	return d.undo(ctx, s, stopping, false)
}

// deleteNode runs a node's delete, and destroys what its modules and services made.
func (d *Deployment) deleteNode(ctx context.Context, del step) error {
	p := d.editProgress(del.node)
	// What a create made before it failed is removed if that can be done, but does not hold up a mended one.
	createFailed := p.Steps[opCreate] == begun && d.recreated[del.node]
	if p.touched() && !p.deleting() {
		p.Steps[opDelete] = stale
	}
	p.Up, p.Running = false, false
	if del.Operation != nil && !del.Runner.Declarative() && p.touched() && p.due(del) {
		if err := d.undo(ctx, del, call{during: "deleting", after: "deleting"}, createFailed); err != nil {
			return err
		}
	}
	for _, m := range slices.Backward(slices.Clone(p.Made)) {
		if err := d.destroy(ctx, del.node, m); err != nil {
			return err
		}
	}
	return nil
}

// undo runs an operation of a removal. If what it works on may not exist, its failure is no obstacle.
func (d *Deployment) undo(ctx context.Context, s step, c call, mayNotExist bool) error {
	gone := d.hostGone[s.node] || d.replaced[s.node] == runner.Gone
	if s.Host != nil && (d.hostGone[s.node] || d.replaced[s.Host.Node] == runner.Gone) {
		return nil // the address may be another machine's by now
	}
	if o := d.Progress[s.node].Origin; o != nil {
		c.earlier = o.Read
	}
	c.undoes = true
	return d.tolerate(ctx, s.node, d.perform(ctx, s, c), gone || mayNotExist)
}

// tolerate turns the failure of an operation into a warning, if it is excused or the removal is forced.
func (d *Deployment) tolerate(ctx context.Context, node string, err error, excused bool) error {
	if err == nil || !excused && !d.Force || ctx.Err() != nil || errors.Is(err, errHalted) || errors.Is(err, errSaving) {
		return err
	}
	d.abandoned[node] = d.abandoned[node] || !excused
	d.warn("", "", "going on past "+err.Error())
	return nil
}

// Abandoned returns the nodes of which a forced removal left something behind.
func (d *Deployment) Abandoned() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(d.abandoned)), func(id string) bool { return !d.abandoned[id] })
}

// destroy removes what a declarative step made.
func (d *Deployment) destroy(ctx context.Context, node string, m made) error {
	if d.failed || ctx.Err() != nil {
		return errHalted
	}
	d.active[node], d.affected[node] = true, true
	if d.preview != nil {
		if err := d.preview.listDestroy(ctx, d, node, m); err != nil {
			return err
		}
	} else if err := d.destroyNow(ctx, node, m); err != nil {
		return err
	}
	p := d.editProgress(node)
	p.Made = slices.DeleteFunc(p.Made, func(other made) bool { return other.Step == m.Step })
	delete(p.Steps, m.Step)
	return d.save()
}

func (d *Deployment) destroyNow(ctx context.Context, node string, m made) error {
	delete(d.stepPlans, stepID{node, m.Step})
	err := d.work(ctx, task{node: node, name: m.destroyName(), made: m}, destroyJob)
	if err == nil {
		return nil
	}
	if err := d.tolerate(ctx, node, d.fail(node, err), false); err != nil {
		return err
	}
	return d.keepAbandoned(node, m)
}

func (m made) destroyName() string {
	if m.Step == opCreate {
		return "destroy"
	}
	return "destroy of " + m.Step
}

func destroyJob(ctx context.Context, r runner.Runner, job runner.Job) error {
	if destroyer, makes := r.(runner.Destroyer); makes {
		if err := destroyer.Destroy(ctx, job); err != nil {
			return err
		}
	}
	return os.RemoveAll(job.Dir)
}

// keepAbandoned keeps the only record of what could not be destroyed.
func (d *Deployment) keepAbandoned(node string, m made) error {
	parent := filepath.Join(d.dir, "abandoned")
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(parent, fileName(node)+"-")
	if err != nil {
		return err
	}
	d.warn(node, m.Step, "the record of what it made is kept in "+dir)
	return os.Rename(d.stepDir(node, m), filepath.Join(dir, fileName(m.Step)))
}

// forget drops the record and the folders of a node that is removed.
func (d *Deployment) forget(ctx context.Context, n *model.Node) error {
	if d.preview != nil {
		d.preview.removed[n.ID] = true
	} else if d.Progress[n.ID].touched() && !d.hostGone[n.ID] && !d.abandoned[n.ID] {
		d.cleanHost(ctx, n)
	}
	d.editProgress(n.ID)
	delete(d.Progress, n.ID)
	delete(d.editValues(n.ID), n.ID)
	if d.preview != nil {
		return nil
	}
	return os.RemoveAll(d.workDir(n.ID))
}

// cleanHost removes the files that a node's scripts left on its host.
func (d *Deployment) cleanHost(ctx context.Context, n *model.Node) {
	for _, s := range d.nodes[n.ID].steps {
		cleaner, leavesFiles := d.Runners[s.Runner].(runner.Cleaner)
		if !leavesFiles || s.Host == nil || s.relationship != "" || d.Progress[n.ID].Steps[s.key()] == "" {
			continue
		}
		if host, _ := d.hostFor(s); host != nil && d.unreachable[host.String()] == nil {
			d.mu.Unlock()
			err := cleaner.Clean(ctx, runner.Job{Node: n.ID, Dir: d.dir, Host: host})
			d.mu.Lock()
			if err != nil {
				d.warn(n.ID, "", fmt.Sprintf("the folder %s stays on %s: %v", host.Dir, host, err))
			}
		}
		return
	}
}
