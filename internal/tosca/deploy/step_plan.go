package deploy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform.local/nubes/internal/tosca/graph"
	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/runner"
	"terraform.local/nubes/internal/tosca/value"
)

// ErrUnshown is the cause of a stop before a loss that the plan did not show. A new plan shows it.
var ErrUnshown = errors.New("the plan did not show that")

// stepPlan is what a runner said of a step that has certain files and inputs. Each step has at most one, since a
// module keeps one saved plan.
type stepPlan struct {
	of      string
	preview runner.Preview
	err     error
}

// planStep asks a step's runner what it would do, and refuses a loss that the plan did not show. It returns nil if
// the runner cannot say.
func (d *Deployment) planStep(ctx context.Context, s step, earlier attributes) (*runner.Preview, error) {
	if _, plans := d.Runners[s.Runner].(runner.Planner); !plans {
		return nil, nil
	}
	if d.failed || ctx.Err() != nil {
		return nil, errHalted
	}
	if d.preview != nil {
		return d.previewStep(ctx, s)
	}
	env := d.environment(nil)
	env.earlier = earlier
	inputs, _, err := env.values(s.Inputs)
	if err != nil {
		return nil, nil // the step itself fails on this
	}
	d.ensureProgress(s.node)
	asked := d.askPlanner(ctx, s, inputs, true)
	if asked.err != nil {
		return nil, d.fail(s.node, asked.err)
	}
	unshown := slices.DeleteFunc(slices.Clone(asked.preview.Losses), func(loss string) bool { return slices.Contains(d.accepted[s.id()], loss) })
	if len(unshown) > 0 {
		d.editProgress(s.node).Unshown = s.key()
		return nil, fmt.Errorf("%s: %s would destroy %s: %w", s.node, s.title(), d.redactor.Text(strings.Join(unshown, ", ")), ErrUnshown)
	}
	if d.replaces(s, asked.preview) && d.replaced[s.node] == "" {
		return nil, fmt.Errorf("%s has to be made anew: %w", s.node, ErrUnshown)
	}
	return &asked.preview, nil
}

// replaces reports whether a step makes its node anew.
func (d *Deployment) replaces(s step, p runner.Preview) bool {
	makesNode := s.name == opCreate || s.relationship == "" && d.nodes[s.node].Operations[opCreate] == nil
	return makesNode && (p.Action == runner.Replace || p.Action == runner.Gone) && d.Progress[s.node].madeBy(s.key()) >= 0
}

// appliedAsPlanned reports whether a step last succeeded with the very files and inputs that were just planned. Its
// operation may differ all the same, as when a later catalog gives a service one more optional parameter.
func (d *Deployment) appliedAsPlanned(s step) bool {
	p := d.Progress[s.node]
	i := p.madeBy(s.key())
	if i < 0 || !p.Made[i].Succeeded || p.Steps[s.key()] == begun {
		return false
	}
	applied := p.Made[i]
	applied.Succeeded = false
	return d.stepPlans[s.id()].of == value.JSON(applied)
}

// previewStep is planStep before the user agrees. What depends on work that is still to do is left for later.
func (d *Deployment) previewStep(ctx context.Context, s step) (*runner.Preview, error) {
	env, p := d.environment(nil), d.Progress[s.node]
	deployed := p.madeBy(s.key()) >= 0 || p.Unshown == s.key()
	env.keepStored = true
	inputs, unknown, err := env.values(s.Inputs)
	switch {
	case !deployed && (err != nil || unknown != nil):
		return nil, nil
	case !deployed:
		return d.previewNewStep(ctx, s, inputs)
	case err == nil && unknown == nil:
		asked := d.askPlanner(ctx, s, inputs, false)
		if asked.err == nil {
			if d.replaces(s, asked.preview) && d.replaced[s.node] == "" {
				d.replaced[s.node], d.preview.outdated = asked.preview.Action, true
			}
			return &asked.preview, nil
		}
		if !d.affected[s.node] || ctx.Err() != nil {
			return nil, asked.err
		}
	}
	d.preview.warn(s, "it cannot be planned before the operations that it waits for; if it then has a loss, deploy stops to ask")
	return &runner.Preview{Action: runner.Update}, nil
}

func (d *Deployment) previewNewStep(ctx context.Context, s step, inputs map[string]any) (*runner.Preview, error) {
	job, ctx, cancel := d.job(ctx, d.taskFor(s, inputs))
	defer cancel()
	job.New = true
	d.mu.Unlock()
	preview, err := d.Runners[s.Runner].(runner.Planner).Plan(ctx, job)
	d.mu.Lock()
	if err != nil {
		return nil, fmt.Errorf("%s: %s: %s", s.node, s.title(), d.redactor.Text(err.Error()))
	}
	return &preview, nil
}

// askPlanner plans a step, unless that was done for the same files and inputs. With retry, a failure does not count.
func (d *Deployment) askPlanner(ctx context.Context, s step, inputs map[string]any, retry bool) *stepPlan {
	t := d.taskFor(s, inputs)
	asked := &stepPlan{of: value.JSON(t.made)}
	if known := d.stepPlans[s.id()]; known != nil && known.of == asked.of && (known.err == nil || !retry) {
		return known
	}
	if bundle := d.bundles[s.Bundle]; bundle != nil {
		if asked.err = bundle.Save(bundleDir(d.dir, "")); asked.err != nil {
			return asked
		}
	}
	t.name, t.quiet = "plan of "+t.name, true
	asked.err = d.work(ctx, t, func(ctx context.Context, r runner.Runner, job runner.Job) (err error) {
		job.Warn = func(text string) { d.locked(func() { d.warn(s.node, s.title(), text) }) }
		asked.preview, err = r.(runner.Planner).Plan(ctx, job)
		return err
	})
	d.hide(asked.preview.Outputs, false)
	if asked.preview.Action == runner.Replace && len(asked.preview.Losses) == 0 {
		asked.preview.Losses = []string{s.node}
	}
	d.stepPlans[s.id()] = asked
	return asked
}

// askDestroyPlanner plans the destruction of what a step made, once. A runner that cannot say has an empty answer.
func (d *Deployment) askDestroyPlanner(ctx context.Context, node string, m made) *stepPlan {
	id := stepID{node, m.Step}
	if known := d.destroyPlans[id]; known != nil {
		return known
	}
	asked := &stepPlan{}
	if planner, plans := d.Runners[m.Runner].(runner.DestroyPlanner); plans {
		t := task{node: node, name: "plan of " + m.destroyName(), made: m, quiet: true}
		asked.err = d.work(ctx, t, func(ctx context.Context, _ runner.Runner, job runner.Job) (err error) {
			asked.preview, err = planner.PlanDestroy(ctx, job)
			return err
		})
	}
	d.destroyPlans[id] = asked
	return asked
}

// prefetch plans the deployed steps side by side, with the values that they have now. The preview, which goes through
// them one by one, then finds most of its answers waiting.
func (d *Deployment) prefetch(ctx context.Context) {
	next := layOut(d.next)
	d.findRemovals(next)
	var questions []*func()
	ask := func(question func()) { questions = append(questions, &question) }
	unwritten := func(cell model.Cell) bool { return d.Progress[cell.Entity] == nil }
	for _, n := range d.Model.Nodes {
		p := d.Progress[n.ID]
		if p == nil {
			continue
		}
		for _, m := range p.Made {
			if d.removing[n.ID] {
				ask(func() { d.askDestroyPlanner(ctx, n.ID, m) })
				continue
			}
			_, plans := d.Runners[m.Runner].(runner.Planner)
			s := next.nodes[n.ID].find(m.Step)
			if !plans || s == nil || s.Runner != m.Runner || slices.ContainsFunc(s.Reads(), unwritten) {
				continue
			}
			if inputs, _, err := d.environment(nil).values(s.Inputs); err == nil {
				ask(func() { d.askPlanner(ctx, *s, inputs, false) })
			}
		}
	}
	// The preview reports what fails, and notices an interrupt.
	_ = graph.Run(ctx, questions, func(*func()) []*func() { return nil }, d.Parallel, func(question *func()) error {
		d.locked(*question)
		return nil
	})
}
