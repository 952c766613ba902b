package compile

import (
	"maps"
	"slices"

	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/template"
	"terraform.local/nubes/internal/tosca/value"
)

// workflow is a workflow whose tasks still refer to entities, not to their instances.
type workflow struct {
	*template.Workflow
	inputs map[string]model.Input
	tasks  map[*template.Step][]task
}

type task struct {
	// subject is a node or a relationship, or nil for a step that only inlines other workflows.
	subject    *entity
	filter     model.Condition
	activities []activity
}

type activity struct {
	model.Activity
	// callee is the node to which an interface mapping sends the call.
	callee *node
}

func (s *scope) checkWorkflows() {
	s.workflows = map[string]*workflow{}
	for name, def := range s.Workflows {
		if name == "deploy" || name == "undeploy" {
			s.checkLifecycleWorkflow(name, def)
		}
		w := &workflow{def, map[string]model.Input{}, map[*template.Step][]task{}}
		for name, p := range def.Inputs {
			w.inputs[name] = model.Input{Kind: p.Kind, Required: p.Required, Default: place{scope: s}.evaluate(p.Default()), Constraints: p.AllConstraints()}
		}
		for _, step := range slices.Concat(def.Preconditions, def.Steps) {
			for _, subject := range s.subjectsOf(step) {
				p := place{scope: s}
				if subject != nil {
					p = subject.place
				}
				p.scope, p.workflow = s, def.Inputs
				t := task{subject: subject, filter: p.condition(step.Filter)}
				for _, a := range step.Activities {
					t.activities = append(t.activities, p.activity(a))
				}
				w.tasks[step] = append(w.tasks[step], t)
			}
		}
		s.workflows[name] = w
	}
}

// checkLifecycleWorkflow refuses a workflow that stands for the derived order, but could not be followed.
func (s *scope) checkLifecycleWorkflow(name string, def *template.Workflow) {
	if s.parent != nil {
		for _, operations := range s.Mapping.Workflows {
			if slices.Contains(slices.Collect(maps.Values(operations)), name) {
				return
			}
		}
		s.deployErrorf(def.Pos, "the workflow %q of a substitute cannot be followed; map an operation to it under substitution_mappings, or rename it", name)
		return
	}
	for _, input := range template.Names(def.Inputs) {
		if p := def.Inputs[input]; name == "deploy" && p.Required && p.Default().Unset() {
			s.deployErrorf(p.Pos, "input %q of the workflow deploy needs a default; give it one, or make it an input of the topology", input)
		}
	}
}

func (s *scope) subjectsOf(step *template.Step) []*entity {
	if step.Targets == nil && !slices.ContainsFunc(step.Activities, func(a template.Activity) bool { return a.Kind != "inline" }) {
		return []*entity{nil}
	}
	var subjects []*entity
	for _, n := range s.actuals(step.Targets) {
		switch {
		case step.Requirement == "":
			subjects = append(subjects, n.entity)
		case n.kind.Requirement(step.Requirement) == nil:
			s.problems.Errorf(step.Pos, "%s has no requirement %q", n, step.Requirement)
		default:
			for _, r := range n.fulfil(n.kind.Requirement(step.Requirement)) {
				subjects = append(subjects, r.entity)
			}
		}
	}
	return subjects
}

func (p place) condition(c template.Condition) model.Condition {
	result := model.Condition{Junction: c.Junction}
	for _, part := range c.Parts {
		result.Parts = append(result.Parts, p.condition(part))
	}
	if !c.Clause.Unset() {
		return model.Condition{Value: p.evaluate(c.Clause), Kind: value.Boolean, Constraint: &value.Constraint{Operator: "equal", Operand: true}}
	}
	if c.Attribute == "" || p.self == nil {
		return result
	}
	result.Value, result.Constraint = reference(p.self, c.Attribute), &c.Constraint
	if def := p.self.attribute(c.Attribute); def != nil {
		result.Kind = def.Kind
	} else if !p.self.storesUndeclared(c.Attribute) {
		p.scope.problems.Warnf(c.Pos, "%s has no attribute %q, so the condition never holds", p.self, c.Attribute)
	}
	return result
}

func (p place) activity(a template.Activity) activity {
	result := activity{Activity: model.Activity{Kind: a.Kind, Name: a.Name, Inputs: map[string]value.Expr{}}}
	for name, input := range a.Inputs {
		result.Inputs[name] = p.evaluate(input)
	}
	if a.Kind == "delegate" && a.Name != "deploy" && a.Name != "undeploy" {
		p.scope.problems.Warnf(a.Pos, "only deploy and undeploy can be delegated, not %q", a.Name)
	}
	if a.Kind != "call_operation" {
		return result
	}
	interfaceName, name := template.SplitOperation(a.Name)
	interfaces := p.self.interfaces()
	for other, i := range interfaces {
		if interfaces[interfaceName] == nil && i.Type != nil && i.Type.Name == interfaceName {
			interfaceName = other
		}
	}
	if i := interfaces[interfaceName]; i == nil || i.Operations[name] == nil {
		p.scope.problems.Errorf(a.Pos, "%s has no operation %s", p.self, a.Name)
	}
	for n := p.node; p.link == nil && n.substitute() != nil; n = result.callee {
		m, mapped := n.inside.Mapping.Interfaces[interfaceName]
		if !mapped {
			break
		}
		result.callee, interfaceName = n.inside.named[m.Node], m.Name
	}
	result.Name = interfaceName + "." + name
	return result
}

func (b *builder) workflow(w *workflow, from *instance) *model.Workflow {
	result := &model.Workflow{Inputs: map[string]model.Input{}}
	for name, input := range w.inputs {
		input.Default = b.bind(input.Default, from)
		result.Inputs[name] = input
	}
	for _, step := range w.Preconditions {
		result.Preconditions = append(result.Preconditions, b.tasks(w.tasks[step], from)...)
	}
	for _, step := range w.Steps {
		result.Steps = append(result.Steps, model.Step{Name: step.Name, Tasks: b.tasks(w.tasks[step], from), OnSuccess: step.OnSuccess, OnFailure: step.OnFailure})
	}
	return result
}

func (b *builder) tasks(tasks []task, from *instance) []model.Task {
	var all []model.Task
	for _, t := range tasks {
		subjects := []*instance{from}
		if t.subject != nil {
			subjects = b.seenFrom(from, t.subject)
		}
		for _, subject := range subjects {
			result := model.Task{Filter: b.condition(t.filter, subject)}
			if t.subject != nil {
				result.Node = subject.id
			}
			if subject.source != nil {
				result.Node, result.Relationship = subject.source.id, subject.id
			}
			for _, a := range t.activities {
				a.Inputs = b.bindAll(a.Inputs, subject)
				if a.Kind == "inline" {
					a.Name = from.workflowName(a.Name)
				}
				if a.callee == nil {
					result.Activities = append(result.Activities, a.Activity)
					continue
				}
				for _, callee := range b.seenFrom(subject, a.callee.entity) {
					a.Node = callee.id
					result.Activities = append(result.Activities, a.Activity)
				}
			}
			all = append(all, result)
		}
	}
	return all
}

func (b *builder) condition(c model.Condition, from *instance) model.Condition {
	c.Value, c.Parts = b.bind(c.Value, from), slices.Clone(c.Parts)
	for i, part := range c.Parts {
		c.Parts[i] = b.condition(part, from)
	}
	return c
}
