package deploy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform.local/nubes/internal/secret"
	"terraform.local/nubes/internal/tosca/artifact"
	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/runner"
	"terraform.local/nubes/internal/tosca/value"
)

// intent is what a plan has decided, and all that its application may do.
type intent struct {
	next    *model.Model
	bundles map[string]*artifact.Bundle
	// undeploy says that the user asked for that, and inputs are those of the workflow of that name.
	undeploy bool
	inputs   map[string]any

	stepPlans, destroyPlans map[stepID]*stepPlan
	// accepted holds the losses that were shown.
	accepted map[stepID][]string
	// replaced holds the nodes that a module or service replaces, or finds gone, and recreated those whose create script
	// has new inputs.
	replaced  map[string]runner.Action
	recreated map[string]bool
}

func newIntent(next *model.Model) *intent {
	return &intent{
		next: next, stepPlans: map[stepID]*stepPlan{}, destroyPlans: map[stepID]*stepPlan{}, accepted: map[stepID][]string{},
		replaced: map[string]runner.Action{}, recreated: map[string]bool{},
	}
}

// Plan returns what deploying a model would do, if every operation succeeded. It reads the modules and services that
// are deployed, and changes nothing.
func (d *Deployment) Plan(ctx context.Context, next *model.Model, bundles map[string]*artifact.Bundle) (*Plan, error) {
	shared := slices.ContainsFunc(next.Nodes, func(n *model.Node) bool { return d.Progress[n.ID] != nil })
	if len(d.Progress) > 0 && !shared && next.Template != d.Model.Template {
		return nil, fmt.Errorf("%s holds a deployment of %s, with which %s shares no node; name another folder with --state, or undeploy first",
			d.dir, d.Model.Template, next.Template)
	}
	if err := d.checkStaysLocal(next); err != nil {
		return nil, err
	}
	i := newIntent(next)
	i.bundles = bundles
	return d.plan(ctx, i)
}

// PlanUndeploy returns what removing everything would do.
func (d *Deployment) PlanUndeploy(ctx context.Context, inputs map[string]any) (*Plan, error) {
	i := newIntent(&model.Model{})
	i.undeploy, i.inputs = true, inputs
	return d.plan(ctx, i)
}

// preview collects what a pass would do.
type preview struct {
	operations []Operation
	warnings   []Event
	pending    map[model.Cell]bool
	// removed holds the nodes that are taken down, and losing those of which a module or service destroys something.
	removed, losing map[string]bool
	obstacles       []error
	// outdated says that the pass has found a replacement, so that it should have begun with other removals.
	outdated bool
}

func (d *Deployment) plan(ctx context.Context, i *intent) (*Plan, error) {
	for first := true; ; first = false {
		trial := &Deployment{State: d.clone(), Options: d.Options, dir: d.dir, store: newStore(""), redactor: d.redactor, warned: d.warned}
		p := &preview{operations: []Operation{}, pending: map[model.Cell]bool{}, removed: map[string]bool{}, losing: map[string]bool{}}
		trial.beginPass(i, p)
		trial.hideAll(i.next.Secrets)
		if first && len(d.Progress) > 0 {
			trial.prefetch(ctx)
		}
		trial.Parallel = 1
		clear(i.accepted)
		err := trial.converge(ctx)
		if left, isLeft := errors.AsType[*leftError](err); isLeft && len(p.operations) > 0 {
			p.warn(step{}, left.Error())
			err = nil
		}
		switch {
		case ctx.Err() != nil:
			return nil, errInterrupted
		case p.outdated:
			continue
		case err != nil:
			return nil, err
		}
		if workflow := d.Model.Workflows[undeployWorkflow]; workflow != nil && !i.undeploy && len(p.removed) > 0 {
			p.warn(step{}, "the workflow undeploy does not run for the nodes that an edit removes or replaces")
		}
		p.checkDeletes(i.next)
		for _, e := range p.warnings {
			d.warn(e.Node, e.Operation, e.Message)
		}
		d.hideAll(trial.Secrets)
		return trial.report(d.State), nil
	}
}

func (p *preview) warn(s step, text string) {
	p.warnings = append(p.warnings, Event{Node: s.node, Operation: s.title(), Message: text})
}

// checkDeletes warns of a delete that is a module of its own. One that names the node's module asks for what happens anyway.
func (p *preview) checkDeletes(m *model.Model) {
	for _, n := range m.Nodes {
		del := nodeStep(n, opDelete)
		makes := func(name string) bool {
			op := n.Operations[name]
			return op != nil && op.Bundle == del.Bundle && op.Entry == del.Entry
		}
		if del.Operation != nil && del.Runner.Declarative() && !slices.ContainsFunc([]string{opCreate, opConfigure, opStart}, makes) {
			p.warn(del, "it never runs: a removal destroys what the node's modules made, and applies none")
		}
	}
}

// list records a step in place of running it.
func (p *preview) list(d *Deployment, s step, c call) {
	env := d.environment(nil)
	env.earlier = c.earlier
	if len(s.Sensitive) > 0 {
		inputs, _, _ := env.values(s.Inputs)
		d.taskFor(s, inputs)
	}
	op := Operation{Node: s.node, Name: s.name, Relationship: s.relationship, Runner: s.Runner, Artifact: s.Entry, Workflow: s.Workflow, Inputs: env.shown(s.Inputs, d.redactor)}
	for _, name := range s.Sensitive {
		if op.Inputs[name] != nil {
			op.Inputs[name] = secret.Redacted
		}
	}
	switch host, err := env.host(s.Host); {
	case err != nil:
		op.Host = s.Host.Node
		if !c.undoes && len(p.obstacles) == 0 {
			p.obstacles = append(p.obstacles, fmt.Errorf("%s: %s: %w", s.node, s.title(), err))
		}
	case host != nil && host.Address == "":
		op.Host, op.Address = s.Host.Node, NotKnownYet
	case host != nil:
		op.Host, op.Address = s.Host.Node, host.String()
	}
	planned := cmp.Or(c.planned, &runner.Preview{})
	d.accepted[s.id()] = planned.Losses
	p.add(d, op, *planned)
	p.expect(d, s, planned)
}

// listDestroy records the destruction of what a step made. If that would be refused, nothing may be removed before it.
func (p *preview) listDestroy(ctx context.Context, d *Deployment, node string, m made) error {
	asked := d.askDestroyPlanner(ctx, node, m)
	if asked.err != nil && !d.Force {
		return fmt.Errorf("%w\nNothing was changed. With --force, the rest is removed and this is left", asked.err)
	} else if asked.err != nil {
		p.warn(step{}, "--force will try, and go past: "+asked.err.Error())
	}
	p.add(d, Operation{Node: node, Name: m.destroyName(), Runner: m.Runner, Artifact: m.Entry}, asked.preview)
	return nil
}

// add records an operation with what its runner said of it.
func (p *preview) add(d *Deployment, op Operation, planned runner.Preview) {
	redacted := func(texts []string) (shown []string) {
		for _, text := range texts {
			shown = append(shown, d.redactor.Text(text))
		}
		return shown
	}
	op.Losses, op.Changes, op.Drift = redacted(planned.Losses), redacted(planned.Changes), redacted(planned.Drift)
	p.operations, p.losing[op.Node] = append(p.operations, op), p.losing[op.Node] || len(op.Losses) > 0
}

// expect records what a step would write. An attribute that it would write again is taken to stay the same, unless
// its runner knows better.
func (p *preview) expect(d *Deployment, s step, planned *runner.Preview) {
	known := map[model.Cell]bool{}
	if d.storeOutputs(s, planned.Outputs) == nil {
		for name := range planned.Outputs {
			for _, slot := range s.Outputs[name] {
				known[slot.Cell] = true
			}
		}
	}
	for _, cell := range s.Writes() {
		p.pending[cell] = !known[cell]
		if known[cell] {
			continue
		}
		if planned.Action == runner.Replace || planned.Action == runner.Gone {
			delete(d.Values[cell.Entity], cell.Key)
		}
		if _, stored := d.Values[cell.Entity][cell.Key]; !stored || len(s.accumulated()) > 0 {
			d.outdateReaders(cell, s)
		}
	}
}

// report returns the plan of a previewed pass that began with the given state.
func (d *Deployment) report(before *State) *Plan {
	env, p := d.environment(nil), d.preview
	shown := func(exprs map[string]value.Expr) map[string]any { return env.shown(exprs, d.redactor) }
	plan := &Plan{
		Template: d.next.Template, Nodes: []Node{}, Operations: p.operations, Outputs: shown(d.next.Outputs),
		Obstacle: errors.Join(p.obstacles...), intent: d.intent,
	}
	inside, stays := map[string]Change{}, map[string]bool{}
	for _, n := range d.next.Nodes {
		node := Node{ID: n.ID, Type: n.Type, Parent: n.Parent, Substitute: n.Substitute, Change: Keep, After: n.After, Properties: shown(n.Properties)}
		old, another := before.Progress[n.ID], p.removed[n.ID] || d.replaced[n.ID] == runner.Replace || inside[n.ID] == Replace
		switch {
		case old == nil || !p.losing[n.ID] && (d.replaced[n.ID] == runner.Gone || !another && !old.created()):
			node.Change = Create
		case another || p.losing[n.ID]:
			node.Change = Replace
		case d.active[n.ID] || inside[n.ID] != "" || !old.Up && d.Progress[n.ID].Up:
			node.Change = Update
		}
		if node.Change == Replace && another {
			inside[n.Parent] = Replace
		} else if node.Change != Keep {
			inside[n.Parent] = cmp.Or(inside[n.Parent], Update)
		}
		plan.Nodes, stays[n.ID] = append(plan.Nodes, node), true
	}
	for _, n := range slices.Backward(before.Model.Nodes) {
		node := Node{ID: n.ID, Type: n.Type, Parent: n.Parent, Substitute: n.Substitute, Change: Remove}
		if !p.removed[n.ID] {
			node.Change = Update
		}
		if !stays[n.ID] && (p.removed[n.ID] || d.active[n.ID]) {
			plan.Nodes = append(plan.Nodes, node)
		}
	}
	groups := func(all []model.Group) (listed []Group) {
		for _, g := range all {
			listed = append(listed, Group{g.Name, g.Type, g.Members, shown(g.Properties)})
		}
		return listed
	}
	plan.Groups, plan.Policies = groups(d.next.Groups), groups(d.next.Policies)
	return plan
}
