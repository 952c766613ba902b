// Package deploy brings a deployment to an instance model, step by step, and keeps a record from which it can go on
// after a failure, an edit or a kill. A plan is the same work with every operation listed rather than run.
package deploy

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"terraform.local/nubes/internal/secret"
	"terraform.local/nubes/internal/tosca/graph"
	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/runner"
	"terraform.local/nubes/internal/tosca/value"
)

// Options say how a command works.
type Options struct {
	Runners  map[model.Runner]runner.Runner
	Parallel int
	// Timeout, unless zero, is the limit of each operation, in place of its own.
	Timeout time.Duration
	// Force has a removal go past the operations that fail.
	Force bool
	// SSHUser, unless empty, is the account on every host.
	SSHUser string
	// Report is called for one event at a time.
	Report func(Event)
}

// Deployment is a state folder, locked for one command.
type Deployment struct {
	*State
	Options

	dir      string
	lock     *flock.Flock
	store    *store
	redactor value.Redactor
	warned   map[Event]bool
	// mu guards everything. It is released only while a runner works.
	mu sync.Mutex
	pass
}

// pass is one way through a deployment, real or previewed.
type pass struct {
	*intent
	layout
	// previous is the layout with which the pass began.
	previous layout
	// preview is set when operations are only listed.
	preview *preview
	// failed keeps every node from starting another operation.
	failed bool
	// active holds the nodes that have had an operation, and affected also those that wait for such a one.
	active, affected map[string]bool
	// removing holds the nodes to remove, and hostGone those of them whose host no longer exists.
	removing, hostGone map[string]bool
	// abandoned holds the nodes of which Force gave something up, and unreachable the hosts that it tried in vain.
	abandoned   map[string]bool
	unreachable map[string]error
}

func (d *Deployment) beginPass(i *intent, p *preview) {
	l := layOut(d.Model)
	d.pass = pass{
		intent: i, layout: l, previous: l, preview: p, active: map[string]bool{}, affected: map[string]bool{},
		abandoned: map[string]bool{}, unreachable: map[string]error{},
	}
}

// Unsaved returns a deployment of nothing that has no folder. It can only be planned.
func Unsaved(dir string, options Options) (*Deployment, error) {
	dir, err := filepath.Abs(dir)
	d := &Deployment{State: newState(), Options: options, dir: dir, store: newStore(dir), warned: map[Event]bool{}}
	d.lock, d.redactor = flock.New(filepath.Join(dir, "lock")), environmentSecrets().Redactor()
	return d, err
}

// environmentSecrets returns the credentials that artifacts inherit, and that the state must not hold.
func environmentSecrets() value.Secrets {
	secrets := value.Secrets{}
	for _, text := range secret.InEnvironment(os.Environ()) {
		secrets.Collect(text, true)
	}
	return secrets
}

// Open locks a state folder, which it makes if need be.
func Open(dir string, options Options) (*Deployment, error) {
	d, err := Unsaved(dir, options)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(d.dir); err != nil {
		// The folder will hold secrets.
		if err := errors.Join(os.MkdirAll(d.dir, 0o700), os.WriteFile(filepath.Join(d.dir, ".gitignore"), []byte("*\n"), 0o600)); err != nil {
			return nil, fmt.Errorf("making the state folder: %w", err)
		}
	}
	if locked, err := d.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("locking the state folder: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("%s is locked by another nubes tosca command; wait for it to end", d.dir)
	}
	if d.State, err = Read(d.dir); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	for text := range d.Secrets {
		d.redactor.Add(text)
	}
	return d, nil
}

// Close releases the lock.
func (d *Deployment) Close() error { return d.lock.Close() }

// hide records the secrets in a value, as value.Secrets.Collect finds them.
func (d *Deployment) hide(v any, isSecret bool) {
	found := value.Secrets{}
	found.Collect(v, isSecret)
	d.hideAll(found)
}

func (d *Deployment) hideAll(secrets value.Secrets) {
	for text := range secrets {
		if !d.Secrets[text] {
			d.Secrets[text], d.store.secrets[text] = true, true
			d.redactor.Add(text)
		}
	}
}

// editProgress returns the progress of a node, or nil, and has the next save include it.
func (d *Deployment) editProgress(id string) *progress {
	d.store.nodes[id] = true
	return d.Progress[id]
}

// editValues returns the stored attributes, and has the next save include those of an entity.
func (d *Deployment) editValues(entity string) attributes {
	d.store.entities[entity] = true
	return d.Values
}

func (d *Deployment) save() error {
	if d.preview != nil {
		return nil
	}
	return d.store.save(d.State)
}

// ErrNotSaved is among the causes of a command's failure if the state folder does not hold all that was done.
var ErrNotSaved = errors.New("the state could not be saved, so it may lack what the last operations made")

// finish ends a real pass.
func (d *Deployment) finish(ctx context.Context, err error) error {
	if errors.Is(err, errHalted) || err != nil && errors.Is(err, ctx.Err()) {
		err = errInterrupted
	}
	if saveErr := d.store.finish(d.State); saveErr != nil {
		return errors.Join(err, fmt.Errorf("%w: %w", ErrNotSaved, saveErr))
	}
	return err
}

// Apply carries out a plan of this deployment. It stops with ErrUnshown before a loss that the plan did not show.
func (d *Deployment) Apply(ctx context.Context, plan *Plan) error {
	if plan.Obstacle != nil {
		return plan.Obstacle
	}
	for _, bundle := range plan.intent.bundles {
		if err := bundle.Save(bundleDir(d.dir, "")); err != nil {
			return fmt.Errorf("saving the artifacts: %w", err)
		}
	}
	if d.ID == "" {
		d.ID = strings.ToLower(rand.Text()[:12])
	}
	d.beginPass(plan.intent, nil)
	err := d.converge(ctx)
	if err == nil && d.Empty() {
		d.State = newState()
		err = os.RemoveAll(bundleDir(d.dir, ""))
	}
	return d.finish(ctx, err)
}

// converge removes what the next model no longer has, and then runs whatever of it has not run as it now stands.
func (d *Deployment) converge(ctx context.Context) error {
	d.hideAll(d.next.Secrets)
	if d.undeploy && d.Model.Workflows[undeployWorkflow] != nil {
		if err := d.followUndeploy(ctx); err != nil {
			return err
		}
	}
	next := layOut(d.next)
	if err := d.removeObsolete(ctx, next); err != nil {
		return err
	}
	d.Model, d.layout = d.next, next
	if d.Model.Workflows[deployWorkflow] != nil {
		return d.followDeploy(ctx)
	}
	return d.each(ctx, d.Model.Nodes, d.waitsFor, func(n *model.Node) error { return d.deployNode(ctx, n) })
}

var (
	// errHalted ends the work on a node because that on another has failed.
	errHalted      = errors.New("halted")
	errInterrupted = errors.New("interrupted")
)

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
