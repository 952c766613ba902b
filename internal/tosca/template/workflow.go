package template

import (
	"slices"
	"strings"

	"terraform.local/nubes/internal/tosca/graph"
	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

// Workflow is an imperative workflow.
type Workflow struct {
	Pos    yamlfile.Pos
	Inputs map[string]*Parameter
	// Preconditions are steps with only targets and a filter.
	Preconditions []*Step
	Steps         []*Step
}

// Step is one step of a workflow.
type Step struct {
	Name    string
	Pos     yamlfile.Pos
	Targets []string
	// Requirement makes the step work on the targets' relationships of that name.
	Requirement          string
	Filter               Condition
	Activities           []Activity
	OnSuccess, OnFailure []string
}

// Condition tests an attribute if it names one, and otherwise joins its parts by "and", "or" or "not".
type Condition struct {
	Pos        yamlfile.Pos
	Attribute  string
	Constraint value.Constraint
	Junction   string
	Parts      []Condition
}

// Activity is a delegate, set_state, call_operation or inline, and the name that it is given.
type Activity struct {
	Pos        yamlfile.Pos
	Kind, Name string
	Inputs     map[string]value.Expr
}

// SplitOperation splits "Interface.operation". The name of an interface may hold dots.
func SplitOperation(name string) (string, string) {
	dot := strings.LastIndex(name, ".")
	return name[:max(dot, 0)], name[dot+1:]
}

func (f *File) workflows(t *Topology, n *yamlfile.Node) map[string]*Workflow {
	all := map[string]*Workflow{}
	for _, e := range f.entries(n, "workflows") {
		all[e.Name] = f.workflow(t, e)
	}
	inlined := func(name string) []string {
		var names []string
		for _, step := range all[name].Steps {
			for _, a := range step.Activities {
				if a.Kind == "inline" && all[a.Name] == nil {
					f.errorf(a.Pos, "unknown workflow %q%s", a.Name, Hint(a.Name, all))
				} else if a.Kind == "inline" {
					names = append(names, a.Name)
				}
			}
		}
		return names
	}
	if _, cycle := graph.Sort(Names(all), inlined); cycle != nil {
		f.errorf(all[cycle[0]].Pos, "workflows inline each other in a cycle: %s", strings.Join(cycle, " -> "))
	}
	return all
}

func (f *File) workflow(t *Topology, e yamlfile.Entry) *Workflow {
	body := e.Value
	f.object(body, "workflow "+e.Name, "description", "metadata", "inputs", "preconditions", "steps", "implementation", "outputs")
	if body.Get("implementation") != nil {
		f.problems.Warnf(e.Pos, "workflow %q has an implementation in another language, which is not run; only steps are", e.Name)
	}
	w := &Workflow{Pos: e.Pos, Inputs: f.parameters(body.Get("inputs"), input, nil)}
	for _, item := range f.items(body.Get("preconditions"), "preconditions") {
		f.object(item, "a precondition", "target", "target_relationship", "condition")
		w.Preconditions = append(w.Preconditions, f.step(t, yamlfile.Entry{Name: "precondition", Pos: item.Pos, Value: item}, "condition"))
	}
	steps := map[string]*Step{}
	for _, s := range f.entries(body.Get("steps"), "steps") {
		f.object(s.Value, "step "+s.Name, "target", "target_relationship", "operation_host", "filter", "activities", "on_success", "on_failure", "description")
		steps[s.Name] = f.step(t, s, "filter")
		w.Steps = append(w.Steps, steps[s.Name])
	}
	next := func(name string) []string {
		step := steps[name]
		return slices.DeleteFunc(slices.Concat(step.OnSuccess, step.OnFailure), func(next string) bool {
			if steps[next] == nil {
				f.errorf(step.Pos, "step %q leads to the unknown step %q%s", name, next, Hint(next, steps))
			}
			return steps[next] == nil
		})
	}
	if _, cycle := graph.Sort(Names(steps), next); cycle != nil {
		f.errorf(e.Pos, "the steps of workflow %q form a cycle: %s", e.Name, strings.Join(cycle, " -> "))
	}
	return w
}

func (f *File) step(t *Topology, e yamlfile.Entry, conditionKey string) *Step {
	body := e.Value
	s := &Step{
		Name: e.Name, Pos: e.Pos, Requirement: f.text(body.Get("target_relationship"), "target_relationship"),
		Filter:    f.condition("and", body.Get(conditionKey)),
		OnSuccess: f.texts(body.Get("on_success"), "on_success"), OnFailure: f.texts(body.Get("on_failure"), "on_failure"),
	}
	for _, a := range f.sequence(body.Get("activities"), "activities") {
		s.Activities = append(s.Activities, f.activity(a))
	}
	onlyInlines := len(s.Activities) > 0 && !slices.ContainsFunc(s.Activities, func(a Activity) bool { return a.Kind != "inline" })
	if body.Get("target") != nil || !onlyInlines {
		if target := f.need(body, "target", "step", e); f.text(target, "target") != "" {
			s.Targets, _ = f.members(t, target)
		}
	}
	return s
}

// activityKeys holds, for each kind of activity, the key of its name in the long form.
var activityKeys = map[string]string{"delegate": "workflow", "inline": "workflow", "call_operation": "operation", "set_state": "state"}

func (f *File) activity(e yamlfile.Entry) Activity {
	a := Activity{Pos: e.Pos, Kind: e.Name, Inputs: map[string]value.Expr{}}
	key, known := activityKeys[e.Name]
	if !known {
		f.errorf(e.Pos, "unknown activity %q%s", e.Name, Hint(e.Name, activityKeys))
		return a
	}
	if !e.Value.IsScalar() {
		f.object(e.Value, e.Name, key, "inputs")
		f.need(e.Value, key, "activity", e)
	}
	a.Name = f.text(short(e.Value, key), key)
	for _, input := range f.entries(e.Value.Get("inputs"), "inputs") {
		a.Inputs[input.Name] = f.values(property).read(input.Value, anything, input.Name)
	}
	return a
}

func (f *File) condition(junction string, n *yamlfile.Node) Condition {
	c := Condition{Junction: junction}
	for _, e := range f.sequence(n, "a condition") {
		switch e.Name {
		case "and", "or", "not":
			c.Parts = append(c.Parts, f.condition(e.Name, e.Value))
		case "assert":
			c.Parts = append(c.Parts, f.condition("and", e.Value))
		default:
			all := Condition{Junction: "and"}
			for _, test := range f.tests(e) {
				constraint, _ := f.constraint(test, value.Any)
				all.Parts = append(all.Parts, Condition{Pos: e.Pos, Attribute: e.Name, Constraint: constraint})
			}
			c.Parts = append(c.Parts, all)
		}
	}
	return c
}
