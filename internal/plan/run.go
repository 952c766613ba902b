package plan

import (
	"maps"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/suggest"
)

// AnyOperation is the type that runs an operation on an instance whose service is not known yet.
func AnyOperation(name string) *catalog.ResourceType {
	return &catalog.ResourceType{Name: "service_operation", Kind: catalog.OperationType, Operation: catalog.UnknownOperation(name), Parent: "instance_uid"}
}

// run plans an operation that the user asks for by name. With a run_id, it runs once for each set of arguments.
func (m *maker) run() {
	maps.Copy(m.Expect, m.Desired.Values)
	if m.Record != nil && m.sameRun() {
		return
	}
	m.Action = Create
	if m.Record != nil {
		m.Action = Update
	}
	if !m.Desired.Parent.IsKnown() || m.Type.Operation.Name == "" {
		return
	}
	instance := m.instance()
	if instance == nil {
		if m.gone() {
			m.report(Gone(m.Desired.Parent.Text).At(ParentParam))
		}
		return
	}
	m.what = "the " + m.Type.Operation.Name + " of the instance " + instance.Describe()
	operation, described := m.operationOf(instance)
	if operation == nil || described && m.runAsChange(instance) {
		return
	}
	step := &Step{Type: &catalog.ResourceType{Kind: catalog.OperationType, Service: instance.Service, Operation: operation, Params: operation.Params}, Operation: operation}
	m.Type = step.Type
	arguments := m.arguments(operation, described)
	step.Set = arguments.Texts()
	maps.Copy(step.Set, m.sendable(operation.Params, arguments))
	step.pending = unknownIn(arguments)
	step.Effect = map[string]Effect{catalog.Suspend: Stops, catalog.Resume: Starts, catalog.Delete: Deletes}[operation.Name]
	step.RunID = m.runID()
	if operation.Restates() {
		m.restating(step)
	}
	m.Steps = []*Step{step}
	m.checkArguments(step, arguments)
	if described && !step.awaits(AllArguments) {
		m.checkRules(arguments, arguments.Texts(), nil, instance)
	}
	m.checkSteps()
	if operation.Restores && step.RunID.IsKnown() {
		m.checkRepeat(step)
	}
	if step.Effect == Stops && operation.StopsContents {
		m.warnOfStopped(instance)
	}
}

func (m *maker) runID() Value {
	if id := m.Desired.Values[catalog.RunID.Path]; id.State != Absent {
		return Text(id.Text)
	}
	return Value{}
}

// runAsChange plans an operation that changes or removes an object as that change, so that it takes nothing along that
// it does not name. It reports whether the operation is of that kind.
func (m *maker) runAsChange(instance *Instance) bool {
	if instance.Phase == NotCreated {
		return false
	}
	invocation, err := InvocationOf(instance, m.Type.Operation.Name, m.Desired.Values)
	if invocation.Action == Create || err == nil && invocation.Action == Update && len(invocation.Desired.Values) == 0 {
		return false
	}
	m.Problems = append(m.Problems, ProblemsOf(err)...)
	if err != nil || len(unknownIn(invocation.Desired.Values)) > 0 {
		return true
	}
	t := invocation.Desired.Type
	named := &Record{Type: t, UID: instance.UID, Values: ValuesOf(keyOf(t, m.sendable(t.Key, invocation.Desired.Values)))}
	p := Refresh(named, true, m.facts)
	switch {
	case p.Record != nil:
		p = invocation.Make(p.Record, m.facts)
	// Until the apply, another change may yet make it. After an interruption, this very run may have removed it.
	case m.facts.Final && (m.facts.Origin != Begun || invocation.Action != Delete):
		m.report(Errorf(NoSuchObject, "The instance %s has no %s %q.", instance.Describe(), t.Subresource.Name, named.Object().Name).Then("Check the name."))
	}
	m.Needs, m.Problems = append(m.Needs, p.Needs...), append(m.Problems, p.Problems...)
	// The suspend that some deletes demand is not what was asked for.
	m.Steps = slices.DeleteFunc(p.Steps, func(step *Step) bool { return step.Effect == Stops })
	if len(m.Steps) > 0 {
		m.Steps[len(m.Steps)-1].RunID = m.runID()
	}
	return true
}

func (m *maker) warnOfStopped(instance *Instance) {
	running := slices.DeleteFunc(slices.Clone(m.referrers()), func(user *Instance) bool { return user.Phase == Suspended })
	if len(running) > 0 {
		m.report(Warningf("Other instances stop too", "Suspending %s powers off:\n%s", instance.Describe(), strings.TrimSuffix(Bullets(running), "\n")))
	}
}

func (m *maker) sameRun() bool {
	if !strings.EqualFold(m.Desired.Parent.Text, m.Record.UID) || m.Type.Operation.Name != m.Record.Type.Operation.Name {
		return false
	}
	want, held := m.Desired.Values.Texts(), m.Record.Values.Texts()
	for path, text := range want {
		leaf := m.Type.Params.Find(path)
		if was, had := held[path]; !had || text != was && (leaf == nil || leaf.Kind != catalog.JSON && leaf.Kind != catalog.List || !leaf.Matches(text, was)) {
			return false
		}
	}
	return len(want) == len(held) && len(unknownIn(m.Desired.Values)) == 0
}

func unknownIn(values Values) (paths []string) {
	for path, value := range values {
		if value.State == Unknown {
			paths = append(paths, path)
		}
	}
	return paths
}

// operationOf finds the operation in the catalog or, failing that, among those that the instance offers.
func (m *maker) operationOf(instance *Instance) (operation *catalog.Operation, described bool) {
	name, names := m.Type.Operation.Name, slices.Clone(instance.Offers)
	if instance.Service == nil || !instance.Service.Can(name) && slices.Contains(names, name) {
		return m.Type.Operation, false
	}
	if operation = instance.Service.Operation(name); operation != nil && name != catalog.Create {
		return operation, true
	}
	for _, known := range instance.Service.Operations {
		names = append(names, known.Name)
	}
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == catalog.Create })
	m.report(Errorf("Unknown operation", "The %s instance %s has no operation %q.", instance.Service.Name, instance.Describe(), name).
		Then("It has: %s.", strings.Join(names, ", ")).At(NameParam))
	return nil, false
}

// AllArguments is the path under which a front end says that it does not know yet which arguments there are.
const AllArguments = "*"

// arguments returns the desired values by the paths of an operation's leaves. An object may be given whole, as JSON,
// and a parameter by its attribute's name.
func (m *maker) arguments(operation *catalog.Operation, described bool) Values {
	arguments := Values{}
	var known []string
	byLabel := map[string]string{}
	for _, param := range slices.Concat(operation.Params.Leaves(), operation.Params) {
		byLabel[operation.Params.Label(param.Path)] = param.Path
		if param.Kind != catalog.Object && !slices.Contains(known, param.Path) {
			known = append(known, param.Path)
		}
	}
	var add func(path string, value Value)
	add = func(path string, value Value) {
		if byLabel[path] != "" {
			path = byLabel[path]
		}
		param := operation.Params.Find(path)
		members, isObject := catalog.Open(value.Text).(map[string]any)
		switch {
		case value.State == Absent, path == catalog.RunID.Path:
		case !described || path == AllArguments || param != nil && (param.Kind != catalog.Object || value.State == Unknown):
			arguments[path] = value
		case param == nil:
			m.report(Errorf("Unknown parameter", "The operation %s takes no %s%s.", operation.Name, path, suggest.Hint(path, known)).
				Then("It takes: %s. If the cloud has more, `nubes catalog sync` adds them.", listOrNone(known)).At(path))
		case !isObject:
			m.report(Errorf("Value is not an object", "The parameter %s takes a JSON object.", path).At(path))
		default:
			for _, code := range slices.Sorted(maps.Keys(members)) {
				add(path+"."+code, Text(catalog.Text(members[code])))
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(m.Desired.Values)) {
		add(path, m.Desired.Values[path])
	}
	return arguments
}

func listOrNone(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ", ")
}

func (m *maker) checkArguments(step *Step, arguments Values) {
	for _, leaf := range step.Operation.Params.Leaves() {
		value := arguments[leaf.Path]
		if fault := leaf.Check(value.Text); value.IsKnown() && fault != nil {
			problem := Errorf("Invalid value", "%s %s.", leaf.Path, fault.Reason).At(leaf.Path)
			problem.Warning = fault.Doubtful
			m.report(problem)
		}
		restated := step.restates && step.declared().Find(leaf.Path) != nil
		if value.State == Absent && !step.awaits(leaf.Path) && leaf.Required && !restated {
			m.report(Errorf(MissingArgument, "The operation %s needs %s.", step.Operation.Name, leaf.Path).At(leaf.Path))
		}
	}
}

// checkRepeat stops a restore that the instance has just been through, unless a record accounts for that run.
// Running it again would lose whatever was written since.
func (m *maker) checkRepeat(step *Step) {
	if !m.facts.Final || m.facts.Origin == Begun || !m.knows(Need{Kind: NeedLastRun}) {
		return
	}
	last := m.facts.LastRun
	switch {
	case last == nil, last.Operation != step.Operation.Name, last.Finished && !last.Succeeded, !step.WasGiven(last.Posted):
	case last.UID == m.facts.Accounted, m.Record != nil && (m.Record.LastOperation == "" || m.Record.LastOperation == last.UID):
	case m.Desired.Adopt:
		m.Action, m.Steps = Adopt, nil
		m.report(Warningf(MayHaveRun, "%s has run already with these values, as operation %s. That run is recorded, and none is started.", m.what, last.UID))
	default:
		problem := Errorf(MayHaveRun, "%s has run already with these values, as operation %s, and no record accounts for that. "+
			"Running it again would lose what was written since.", m.what, last.UID).
			Then("Set adopt_existing_on_create = true to record that run as this one. To restore again, do so, and then change run_id.")
		problem.Operation = last.UID
		m.report(problem)
	}
}
