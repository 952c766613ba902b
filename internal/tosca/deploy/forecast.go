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

// forecast is what a runner said of a step that has certain files and inputs. Each step has at most one, since a
// module keeps one saved plan.
type forecast struct {
	of      string
	preview runner.Preview
	err     error
}

// vet asks a step's runner what it would do, and holds that against the plan. It returns nil if the runner cannot say.
func (d *Deployment) vet(ctx context.Context, s step) (*runner.Preview, error) {
	if _, plans := d.Runners[s.Runner].(runner.Planner); !plans {
		return nil, nil
	}
	if d.failed || ctx.Err() != nil {
		return nil, errHalted
	}
	if d.preview != nil {
		return d.foresee(ctx, s)
	}
	inputs, _, err := d.environment(nil).values(s.Inputs)
	if err != nil {
		return nil, nil // the step itself fails on this
	}
	d.begin(s.node)
	f := d.forecast(ctx, s, inputs, true)
	if f.err != nil {
		return nil, d.fail(s.node, f.err)
	}
	unshown := slices.DeleteFunc(slices.Clone(f.preview.Losses), func(loss string) bool { return slices.Contains(d.accepted[s.id()], loss) })
	if len(unshown) > 0 {
		return nil, fmt.Errorf("%s: %s would destroy %s: %w", s.node, s.title(), d.redactor.Text(strings.Join(unshown, ", ")), ErrUnshown)
	}
	if d.renews(s, f.preview) && d.renewed[s.node] == "" {
		return nil, fmt.Errorf("%s has to be made anew: %w", s.node, ErrUnshown)
	}
	return &f.preview, nil
}

// renews reports whether a step makes another thing of its node.
func (d *Deployment) renews(s step, p runner.Preview) bool {
	makesNode := s.name == opCreate || s.relationship == "" && d.nodes[s.node].Operations[opCreate] == nil
	return makesNode && (p.Action == runner.Replace || p.Action == runner.Gone) && d.Progress[s.node].madeBy(s.key()) >= 0
}

// foresee is vet before the user agrees. What depends on work that is still to do is left for later.
func (d *Deployment) foresee(ctx context.Context, s step) (*runner.Preview, error) {
	env, deployed := d.environment(nil), d.Progress[s.node].madeBy(s.key()) >= 0
	env.hopeful = true
	inputs, unknown, err := env.values(s.Inputs)
	switch {
	case !deployed && (err != nil || unknown != nil):
		return nil, nil
	case !deployed:
		return d.foreseeNew(ctx, s, inputs)
	case err == nil && unknown == nil:
		f := d.forecast(ctx, s, inputs, false)
		if f.err == nil {
			if d.renews(s, f.preview) && d.renewed[s.node] == "" {
				d.renewed[s.node], d.preview.outdated = f.preview.Action, true
			}
			return &f.preview, nil
		}
		if !d.disturbed[s.node] || ctx.Err() != nil {
			return nil, f.err
		}
	}
	d.preview.warn(s, "it cannot be planned before the operations that it waits for; if it then has a loss, deploy stops to ask")
	return &runner.Preview{Action: runner.Update}, nil
}

func (d *Deployment) foreseeNew(ctx context.Context, s step, inputs map[string]any) (*runner.Preview, error) {
	job, ctx, cancel := d.job(ctx, d.taskFor(s, inputs))
	defer cancel()
	job.New = true
	d.mu.Unlock()
	preview, err := d.Runners[s.Runner].(runner.Planner).Plan(ctx, job)
	if d.mu.Lock(); err != nil {
		return nil, fmt.Errorf("%s: %s: %s", s.node, s.title(), d.redactor.Text(err.Error()))
	}
	return &preview, nil
}

// forecast plans a step, unless that was done for the same files and inputs. With retry, a failure does not count.
func (d *Deployment) forecast(ctx context.Context, s step, inputs map[string]any, retry bool) *forecast {
	t := d.taskFor(s, inputs)
	f := &forecast{of: value.JSON(t.made)}
	if known := d.forecasts[s.id()]; known != nil && known.of == f.of && (known.err == nil || !retry) {
		return known
	}
	if bundle := d.bundles[s.Bundle]; bundle != nil {
		if f.err = bundle.Save(bundleDir(d.dir, "")); f.err != nil {
			return f
		}
	}
	t.name, t.quiet = "plan of "+t.name, true
	f.err = d.work(ctx, t, func(ctx context.Context, r runner.Runner, job runner.Job) (err error) {
		job.Warn = func(text string) { d.locked(func() { d.warn(s.node, s.title(), text) }) }
		f.preview, err = r.(runner.Planner).Plan(ctx, job)
		return err
	})
	if d.hide(f.preview.Outputs, false); f.preview.Action == runner.Replace && len(f.preview.Losses) == 0 {
		f.preview.Losses = []string{s.node}
	}
	d.forecasts[s.id()] = f
	return f
}

// survey plans the deployed steps side by side, with the values that they have now. The preview, which goes through
// them one by one, then finds most of its answers waiting.
func (d *Deployment) survey(ctx context.Context) {
	next := layOut(d.next)
	d.judge(next)
	var steps []*step
	for _, n := range d.next.Nodes {
		for _, s := range next.nodes[n.ID].steps {
			_, plans := d.Runners[s.Runner].(runner.Planner)
			if p := d.Progress[n.ID]; plans && p != nil && !d.doomed[n.ID] && p.madeBy(s.key()) >= 0 && p.Made[p.madeBy(s.key())].Runner == s.Runner {
				steps = append(steps, &s)
			}
		}
	}
	// The preview reports what fails, and notices an interrupt.
	_ = graph.Run(ctx, steps, func(*step) []*step { return nil }, d.Parallel, func(s *step) error {
		d.mu.Lock()
		defer d.mu.Unlock()
		unwritten := func(cell model.Cell) bool { return d.Progress[cell.Entity] == nil }
		if inputs, _, err := d.environment(nil).values(s.Inputs); err == nil && !slices.ContainsFunc(s.Reads(), unwritten) {
			d.forecast(ctx, *s, inputs, false)
		}
		return nil
	})
}
