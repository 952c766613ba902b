package deploy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"terraform.local/nubes/internal/suggest"
	"terraform.local/nubes/internal/tosca/graph"
	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/value"
)

// Run runs a workflow. An input that is text is read by its declared type.
func (d *Deployment) Run(ctx context.Context, name string, inputs map[string]any) error {
	w := d.Model.Workflows[name]
	if w == nil {
		return fmt.Errorf("the deployment has no workflow %q%s", name, suggest.Hint(name, slices.Sorted(maps.Keys(d.Model.Workflows))))
	}
	for input := range inputs {
		if _, declared := w.Inputs[input]; !declared {
			return fmt.Errorf("workflow %s has no input %q%s", name, input, suggest.Hint(input, slices.Sorted(maps.Keys(w.Inputs))))
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.beginPass(newIntent(d.Model), nil)
	return d.finish(ctx, d.inline(ctx, name, inputs, byHand{}))
}

// purpose is why a workflow runs, which decides what its activities mean.
type purpose interface {
	// checksPreconditions is false where a run takes up earlier work, which has changed what they test.
	checksPreconditions() bool
	// do carries out any activity but inline. Its name is unique among those of all workflows.
	do(ctx context.Context, d *Deployment, name string, t model.Task, a model.Activity) error
}

// workflowRun is one run of a workflow.
type workflowRun struct {
	*Deployment
	name    string
	inputs  map[string]any
	purpose purpose
}

// inline runs a workflow. A step runs once all the steps that lead to it have ended the way that leads to it.
func (d *Deployment) inline(ctx context.Context, name string, given map[string]any, why purpose) error {
	w := d.Model.Workflows[name]
	inputs, err := d.workflowInputs(w, given)
	if err != nil {
		return fmt.Errorf("workflow %s: %w", name, err)
	}
	run := workflowRun{d, name, inputs, why}
	for _, t := range w.Preconditions {
		if why.checksPreconditions() && !run.holds(t.Filter) {
			return fmt.Errorf("workflow %s: the precondition on %s does not hold", name, t.Node)
		}
	}
	var steps []*model.Step
	before := map[string][]*model.Step{}
	for i, s := range w.Steps {
		steps = append(steps, &w.Steps[i])
		for _, next := range slices.Concat(s.OnSuccess, s.OnFailure) {
			before[next] = append(before[next], &w.Steps[i])
		}
	}
	var failures []error
	ended, unhandled := map[*model.Step]error{}, false
	work := func(s *model.Step) error {
		if !reached(s.Name, before[s.Name], ended) || unhandled {
			return nil
		}
		if ended[s] = run.step(ctx, s); ended[s] != nil {
			failures = append(failures, fmt.Errorf("step %s: %w", s.Name, ended[s]))
			unhandled = unhandled || len(s.OnFailure) == 0 || errors.Is(ended[s], ErrUnshown) || errors.Is(ended[s], errSaving) || d.preview != nil
		}
		return nil
	}
	d.mu.Unlock()
	err = graph.Run(ctx, steps, func(s *model.Step) []*model.Step { return before[s.Name] }, d.Parallel, func(s *model.Step) error {
		d.mu.Lock()
		defer d.mu.Unlock()
		return work(s)
	})
	d.mu.Lock()
	return errors.Join(append(failures, err)...)
}

// reached reports whether a step is to run: after any failure that leads to it, or once all successes that do.
func reached(name string, before []*model.Step, ended map[*model.Step]error) bool {
	awaited, succeeded := 0, 0
	for _, s := range before {
		err, ran := ended[s]
		if err != nil && slices.Contains(s.OnFailure, name) {
			return true
		}
		if slices.Contains(s.OnSuccess, name) {
			awaited++
			if ran && err == nil {
				succeeded++
			}
		}
	}
	return len(before) == 0 || awaited > 0 && succeeded == awaited
}

func (d *Deployment) workflowInputs(w *model.Workflow, given map[string]any) (map[string]any, error) {
	inputs := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(w.Inputs)) {
		def, v := w.Inputs[name], given[name]
		fallback, err := d.environment(nil).evaluate(def.Default)
		if text, isText := v.(string); isText {
			v, err = value.Parse(def.Kind, text)
		} else if v == nil {
			v = fallback.Value
		}
		if err != nil {
			return nil, fmt.Errorf("input %s: %w", name, err)
		}
		if v == nil && def.Required {
			return nil, fmt.Errorf("input %q has no value; give it with --input %[1]s=VALUE", name)
		}
		for _, c := range def.Constraints {
			if v != nil && !c.Holds(def.Kind, v) {
				return nil, fmt.Errorf("input %s breaks the constraint %s", name, c)
			}
		}
		inputs[name] = v
	}
	d.hide(inputs, false)
	return inputs, nil
}

func (w workflowRun) holds(c model.Condition) bool {
	if c.Constraint != nil {
		v, err := w.environment(w.inputs).evaluate(c.Value)
		// A plan lists what may run.
		return err == nil && (!v.Known() || c.Constraint.Holds(c.Kind, v.Value))
	}
	switch c.Junction {
	case "or":
		return slices.ContainsFunc(c.Parts, w.holds)
	case "not":
		return !slices.ContainsFunc(c.Parts, w.holds)
	}
	return !slices.ContainsFunc(c.Parts, func(part model.Condition) bool { return !w.holds(part) })
}

func (w workflowRun) step(ctx context.Context, s *model.Step) error {
	for _, t := range s.Tasks {
		if !w.holds(t.Filter) {
			continue
		}
		for i, a := range t.Activities {
			if err := w.activity(ctx, fmt.Sprintf("%s %s %d ", w.name, s.Name, i), t, a); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w workflowRun) activity(ctx context.Context, name string, t model.Task, a model.Activity) error {
	if a.Kind == "inline" {
		inputs, _, err := w.environment(w.inputs).values(a.Inputs)
		if err != nil {
			return err
		}
		all := maps.Clone(w.inputs)
		maps.Copy(all, inputs)
		return w.inline(ctx, a.Name, all, w.purpose)
	}
	if a.Node != "" {
		t = model.Task{Node: a.Node}
	}
	a.Inputs = maps.Clone(a.Inputs)
	for input, e := range a.Inputs {
		a.Inputs[input], _ = e.Rewrite(func(call value.Expr) (value.Expr, error) {
			if call.Function == model.WorkflowInput {
				return value.Const(w.inputs[call.Args[0].Text()]), nil
			}
			return call, nil
		})
	}
	return w.purpose.do(ctx, w.Deployment, name, t, a)
}
