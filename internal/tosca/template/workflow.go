package template

import (
	"maps"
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

// Condition tests an attribute if it names one, or evaluates a Clause of TOSCA 2.0 if it has one, and otherwise joins
// its parts by "and", "or" or "not".
type Condition struct {
	Pos        yamlfile.Pos
	Attribute  string
	Constraint value.Constraint
	Clause     value.Expr
	Junction   string
	Parts      []Condition
}

// Activity is a delegate, set_state, call_operation or inline, and the name that it is given.
type Activity struct {
	Pos        yamlfile.Pos
	Kind, Name string
	Inputs     map[string]value.Expr

	given *yamlfile.Node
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

var (
	workflowKeys = keys("description metadata inputs steps implementation outputs", "preconditions", "precondition")
	stepKeys     = keys("target target_relationship filter activities on_success on_failure description", "operation_host", "")
)

func (f *File) workflow(t *Topology, e yamlfile.Entry) *Workflow {
	body := e.Value
	f.object(body, "workflow "+e.Name, f.keys(workflowKeys)...)
	if outputs := body.Get("outputs"); !outputs.IsNull() {
		f.problems.Warnf(outputs.Pos, "the outputs of workflow %q have no effect: map the outputs of its operations", e.Name)
	}
	if f.isV2() && body.Get("implementation") != nil && body.Get("steps") != nil {
		f.errorf(e.Pos, "workflow %q has either steps or an implementation, not both", e.Name)
	} else if body.Get("implementation") != nil {
		f.problems.Warnf(e.Pos, "workflow %q has an implementation in another language, which is not run; only steps are", e.Name)
	}
	w := &Workflow{Pos: e.Pos, Inputs: f.parameters(body.Get("inputs"), input, nil)}
	for _, item := range f.items(body.Get("preconditions"), "preconditions") {
		f.object(item, "a precondition", "target", "target_relationship", "condition")
		w.Preconditions = append(w.Preconditions, f.step(t, yamlfile.Entry{Name: "precondition", Pos: item.Pos, Value: item}, "condition"))
	}
	if n := body.Get("precondition"); n != nil {
		w.Preconditions = append(w.Preconditions, &Step{Name: "precondition", Pos: n.Pos, Filter: f.clause(n)})
	}
	steps := map[string]*Step{}
	for _, s := range f.entries(body.Get("steps"), "steps") {
		f.object(s.Value, "step "+s.Name, f.keys(stepKeys)...)
		if host := s.Value.Entry("operation_host"); host != nil && !f.isV2() {
			f.problems.Warnf(host.Pos, "the operation_host of a step has no effect; give it in the implementation of the operation")
		}
		steps[s.Name] = f.step(t, s, "filter")
		if f.isV2() {
			f.require(s.Value, "activities", "step", s)
			f.checkCalls(t, w, steps[s.Name])
		}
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
		OnSuccess: f.next(body, "on_success"), OnFailure: f.next(body, "on_failure"),
	}
	if n := body.Get(conditionKey); !f.isV2() {
		s.Filter = f.condition("and", n)
	} else if n.Is(yamlfile.List) {
		s.Filter = f.clause(n.Items...)
	} else {
		s.Filter = f.clause(n)
	}
	for _, a := range f.sequence(body.Get("activities"), "activities") {
		s.Activities = append(s.Activities, f.activity(a))
	}
	onlyInlines := len(s.Activities) > 0 && !slices.ContainsFunc(s.Activities, func(a Activity) bool { return a.Kind != "inline" })
	if body.Get("target") != nil || !onlyInlines {
		if target := f.require(body, "target", "step", e); f.text(target, "target") != "" {
			s.Targets, _ = f.members(t, target)
		}
	}
	return s
}

// next reads the name of a step, or a list of them.
func (f *File) next(body *yamlfile.Node, key string) []string {
	if n := body.Get(key); n.IsScalar() {
		return []string{n.Text}
	}
	return f.texts(body.Get(key), key)
}

// clause reads boolean calls of TOSCA 2.0, all of which must hold.
func (f *File) clause(calls ...*yamlfile.Node) Condition {
	all := Condition{Junction: "and"}
	for _, n := range calls {
		for _, formula := range f.conditions(n, "a condition") {
			all.Parts = append(all.Parts, Condition{Pos: formula.Pos(), Clause: formula.call()})
		}
	}
	return all
}

// checkCalls holds the inputs that a step of TOSCA 2.0 passes against those of the operations that it calls.
func (f *File) checkCalls(t *Topology, w *Workflow, step *Step) {
	for _, a := range step.Activities {
		if a.Kind != "call_operation" {
			continue
		}
		interfaceName, name := SplitOperation(a.Name)
		for _, interfaces := range t.interfacesOf(step) {
			if i := interfaces[interfaceName]; i != nil && i.Operations[name] != nil {
				inputs := extended(i.Inputs)
				maps.Copy(inputs, i.Operations[name].Inputs)
				f.checkCall(w, a, inputs)
			}
		}
	}
}

// interfacesOf returns the interfaces of each node or relationship that a step works on.
func (t *Topology) interfacesOf(step *Step) []map[string]*Interface {
	var all []map[string]*Interface
	for _, name := range step.Targets {
		if step.Requirement == "" {
			all = append(all, t.nodes[name].Interfaces)
		}
		for _, need := range t.nodes[name].Needs {
			if need.Name == step.Requirement {
				all = append(all, need.Link.Interfaces)
			}
		}
	}
	return all
}

func (f *File) checkCall(w *Workflow, a Activity, inputs map[string]*Parameter) {
	for _, e := range copyOf(a.given).Entries {
		def := inputs[e.Name]
		if def == nil {
			f.errorf(e.Pos, "operation %s has no input %q%s", a.Name, e.Name, Hint(e.Name, inputs))
			continue
		}
		f.checkNotFixed(def, e.Pos, e.Value)
		a.Inputs[e.Name] = f.values(property).read(e.Value, &def.Schema, e.Name)
		passed := w.Inputs[copyOf(sole(copyOf(e.Value.Get(string(InputOf))))).Text]
		if passed != nil && !passed.Required && passed.Default().Unset() && def.Required && def.Default().Unset() {
			f.errorf(e.Pos, "input %q of operation %s is required, but input %q of the workflow is optional", e.Name, a.Name, passed.Name)
		}
	}
	for name, def := range inputs {
		if _, given := a.Inputs[name]; !given && def.Required && def.Default().Unset() {
			f.errorf(a.Pos, "operation %s is called without its required input %q", a.Name, name)
		}
	}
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
		f.require(e.Value, key, "activity", e)
	}
	a.Name = f.text(shortForm(e.Value, key), key)
	a.given = e.Value.Get("inputs")
	for _, input := range f.entries(a.given, "inputs") {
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
