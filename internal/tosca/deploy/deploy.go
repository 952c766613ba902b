// Package deploy brings a deployment to an instance model, step by step, and keeps a record from which it can go on
// after a failure, an edit or a kill. A plan is the same work with every operation left out.
package deploy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"terraform.local/nubes/internal/tosca/artifact"
	"terraform.local/nubes/internal/tosca/graph"
	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/runner"
)

// Event is a piece of progress. Its text holds no secret.
type Event struct {
	Node, Operation string
	Kind            EventKind
	Elapsed         time.Duration
	// Message is the text of a Warning.
	Message string
}

// EventKind says what happened to an operation.
type EventKind int

// The kinds of event. StillRunning repeats while an operation takes long.
const (
	Started EventKind = iota
	StillRunning
	Finished
	Failed
	Warning
)

// Deployment is a state folder, locked for one command.
type Deployment struct {
	*State
	Runners  map[model.Runner]runner.Runner
	Parallel int
	// Report is called for one event at a time.
	Report func(Event)

	dir    string
	lock   *flock.Flock
	writer stateWriter
	// mu guards everything. It is released only while a runner works.
	mu sync.Mutex
	layout
	// failed keeps every node from starting another operation.
	failed bool
	// preview is set when operations are only listed.
	preview *preview
}

// Open locks a state folder, which it makes if need be.
func Open(dir string) (*Deployment, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(dir); err != nil {
		// The folder will hold secrets.
		if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o600)); err != nil {
			return nil, fmt.Errorf("making the state folder: %w", err)
		}
	}
	d := &Deployment{dir: dir, lock: flock.New(filepath.Join(dir, "lock")), Parallel: 1, Report: func(Event) {}}
	if locked, err := d.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("locking the state folder: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("%s is locked by another nubes tosca command; wait for it to end", dir)
	}
	if d.State, err = Read(dir); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

// Close releases the lock.
func (d *Deployment) Close() error { return d.lock.Close() }

func (d *Deployment) save() error {
	if d.preview != nil {
		return nil
	}
	return d.writer.write(*d.State, d.dir)
}

// Deploy removes what the model no longer has, and then runs whatever of it has not run as it now stands.
func (d *Deployment) Deploy(ctx context.Context, next *model.Model, bundles map[string]*artifact.Bundle) error {
	for _, bundle := range bundles {
		if err := bundle.Save(bundleDir(d.dir, "")); err != nil {
			return fmt.Errorf("saving the artifacts: %w", err)
		}
	}
	maps.Copy(d.Secrets, next.Secrets)
	d.failed, d.layout = false, layOut(d.Model)
	nextLayout := layOut(next)
	doomed := d.doomed(nextLayout)
	dependents := map[*model.Node][]*model.Node{}
	for _, n := range d.Model.Nodes {
		for _, other := range d.waitsFor(n) {
			dependents[other] = append(dependents[other], n)
		}
	}
	backwards := slices.Clone(d.Model.Nodes)
	slices.Reverse(backwards)
	err := d.each(ctx, backwards, func(n *model.Node) []*model.Node { return dependents[n] }, func(n *model.Node) error {
		if doomed[n.ID] {
			return d.takeDown(ctx, n)
		}
		return d.trim(ctx, n, nextLayout, doomed)
	})
	if err == nil {
		d.Model, d.layout = next, nextLayout
		err = d.each(ctx, next.Nodes, d.waitsFor, func(n *model.Node) error { return d.bringUp(ctx, n) })
	}
	if err == nil && d.Empty() {
		d.State = newState()
		if d.preview == nil {
			err = os.RemoveAll(bundleDir(d.dir, ""))
		}
	}
	return errors.Join(err, d.save())
}

// Undeploy removes everything.
func (d *Deployment) Undeploy(ctx context.Context) error { return d.Deploy(ctx, &model.Model{}, nil) }

// errHalted ends the work on a node because that on another has failed.
var errHalted = errors.New("halted")

func (d *Deployment) each(ctx context.Context, nodes []*model.Node, waitsFor func(*model.Node) []*model.Node, work func(*model.Node) error) error {
	var failures []error
	err := graph.Run(ctx, nodes, waitsFor, d.Parallel, func(n *model.Node) error {
		d.mu.Lock()
		defer d.mu.Unlock()
		err := errHalted
		if !d.failed {
			err = work(n)
		}
		if err != nil && !errors.Is(err, errHalted) {
			d.failed, failures = true, append(failures, err)
		}
		return err
	})
	if failures == nil && err != nil {
		return errInterrupted
	}
	return errors.Join(failures...)
}

var errInterrupted = errors.New("interrupted")

// doomed returns the nodes that must go: those that the next model lacks, and those that cannot be changed in place.
func (d *Deployment) doomed(next layout) map[string]bool {
	doomed, gutted := map[string]bool{}, map[string]bool{}
	for _, n := range d.Model.Nodes {
		successor := next.nodes[n.ID]
		if d.Progress[n.ID] == nil && successor != nil {
			continue
		}
		host := hostOf(n)
		doomed[n.ID] = successor == nil || successor.Type != n.Type || d.createdOtherwise(n, successor.Node) ||
			host.Target != "" && (doomed[host.Target] || gutted[host.Via] || hostOf(successor.Node).Target != host.Target)
		if doomed[n.ID] && successor != nil || gutted[n.ID] {
			gutted[n.Parent] = n.Parent != ""
		}
	}
	return doomed
}

func hostOf(n *model.Node) model.Relationship {
	for _, r := range n.Relationships {
		if r.HostedOn {
			return *r
		}
	}
	return model.Relationship{}
}

// createdOtherwise reports whether a script made the node from other inputs, so that running it again would make a
// second one and lose track of the first.
func (d *Deployment) createdOtherwise(n, successor *model.Node) bool {
	old, next := n.Operations[opCreate], successor.Operations[opCreate]
	mark := d.Progress[n.ID].Steps[opCreate]
	return old != nil && !old.Runner.Declarative() && n.Operations[opDelete] != nil && mark != "" && mark != begun &&
		(next == nil || next.Runner != old.Runner || digest(&model.Operation{Inputs: old.Inputs}) != digest(&model.Operation{Inputs: next.Inputs}))
}
