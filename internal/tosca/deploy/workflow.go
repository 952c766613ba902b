package deploy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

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
	d.failed, d.layout = false, layOut(d.Model)
	err := d.inline(ctx, name, inputs, false)
	if ctx.Err() != nil {
		err = errInterrupted
	}
	return errors.Join(err, d.save())
}

// workflowRun is one run of a workflow.
type workflowRun struct {
	*Deployment
	inputs map[string]any
	// inLifecycle marks a workflow that implements a Standard operation of an abstract node. The nodes of a
	// substitute go through their own lifecycles, so it leaves those out.
	inLifecycle bool
}

// inline runs a workflow. A step runs once all the steps that lead to it have ended the way that leads to it.
func (d *Deployment) inline(ctx context.Context, name string, given map[string]any, inLifecycle bool) error {
	w := d.Model.Workflows[name]
	inputs, err := d.workflowInputs(w, given)
	if err != nil {
		return fmt.Errorf("workflow %s: %w", name, err)
	}
	run := workflowRun{d, inputs, inLifecycle}
	for _, t := range w.Preconditions {
		if !run.holds(t.Filter) {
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
			unhandled = unhandled || len(s.OnFailure) == 0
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
			if awaited++; ran && err == nil {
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
	d.Secrets.Collect(inputs, false)
	return inputs, nil
}

func (w workflowRun) holds(c model.Condition) bool {
	if c.Constraint != nil {
		v, err := w.environment(w.inputs).evaluate(c.Value)
		return err == nil && c.Constraint.Holds(c.Kind, v.Value)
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
		for _, a := range t.Activities {
			if err := w.activity(ctx, t, a); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w workflowRun) activity(ctx context.Context, t model.Task, a model.Activity) error {
	inputs, err := w.environment(w.inputs).values(a.Inputs)
	switch {
	case err != nil:
		return err
	case a.Kind == "inline":
		all := maps.Clone(w.inputs)
		maps.Copy(all, inputs)
		return w.inline(ctx, a.Name, all, w.inLifecycle)
	case w.inLifecycle && (a.Kind != "call_operation" || strings.HasPrefix(a.Name, "Standard.")):
		return nil
	case a.Kind == "set_state" && t.Relationship != "":
		w.Values[t.Relationship] = withMember(w.Values[t.Relationship], []string{model.StateKey}, a.Name).(map[string]any)
	case a.Kind == "set_state":
		w.begin(t.Node).State = a.Name
	case a.Kind == "delegate":
		return w.delegate(ctx, t.Node, a.Name)
	case a.Node != "":
		return w.call(ctx, model.Task{Node: a.Node}, a.Name, inputs)
	default:
		return w.call(ctx, t, a.Name, inputs)
	}
	return nil
}

// delegate runs the lifecycle of a node, and of the nodes of its substitute.
func (w workflowRun) delegate(ctx context.Context, id, workflow string) error {
	nodes := slices.DeleteFunc(slices.Clone(w.Model.Nodes), func(n *model.Node) bool {
		around := w.nodes[n.ID]
		for around != nil && around.ID != id {
			around = w.nodes[around.Parent]
		}
		return around == nil
	})
	work := w.bringUp
	if workflow == "undeploy" {
		slices.Reverse(nodes)
		work = w.takeDown
	} else if workflow != "deploy" {
		return fmt.Errorf("only deploy and undeploy can be delegated, not %q", workflow)
	}
	for _, n := range nodes {
		if err := work(ctx, n); err != nil {
			return err
		}
	}
	return nil
}

func (w workflowRun) call(ctx context.Context, t model.Task, name string, inputs map[string]any) error {
	n := w.nodes[t.Node]
	s, c := step{node: t.Node, name: name, relationship: t.Relationship, Operation: n.Operations[name]}, call{inputs: inputs, byHand: !w.inLifecycle}
	for _, r := range n.Relationships {
		if r.ID == t.Relationship {
			s.Operation = r.Operations[name]
		}
	}
	if name == opDelete {
		return w.takeDown(ctx, n.Node)
	}
	if s.Operation == nil {
		return nil
	}
	if i := slices.IndexFunc(phases, func(p phase) bool { return p.operation == name }); i >= 0 && (!w.begin(t.Node).Running || name == opStart) {
		c.during, c.after = phases[i].during, phases[i].after
	} else if name == opStop {
		c.during, c.after = "stopping", "configured"
	}
	err := w.perform(ctx, s, c)
	if p := w.begin(t.Node); err == nil && name == opStart {
		p.Up, p.Running, p.Stop = true, true, n.Operations[opStop]
	}
	return err
}
