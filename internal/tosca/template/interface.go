package template

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"terraform.local/nubes/internal/suggest"
	"terraform.local/nubes/internal/yamlfile"
)

// Interface is a set of operations, as a type or template has refined it.
type Interface struct {
	Type       *Type
	Inputs     map[string]*Parameter
	Operations map[string]*Operation

	notifications map[string]*Operation
}

// Operation does nothing unless it has an implementation.
type Operation struct {
	Implementation *Implementation
	Inputs         map[string]*Parameter
	Outputs        map[string]OutputMapping

	// outputTypes also holds those of the outputs that are not mapped yet.
	outputTypes map[string]*Schema
}

// Implementation names the files of an operation.
type Implementation struct {
	Primary      *Artifact
	Dependencies []*Artifact
	// Timeout is in seconds; zero is none.
	Timeout int
	Host    string
}

// OutputMapping says where an output of an operation is stored.
type OutputMapping struct {
	Pos yamlfile.Pos
	// Path is SELF, SOURCE or TARGET, an optional capability, an attribute, and keys within that.
	Path []string
	// Walks marks a Path of TOSCA 2.0 instead, such as SELF, CAPABILITY, a capability and an attribute.
	Walks bool
	// Schema is the type that TOSCA 2.0 declares for the output, or nil.
	Schema *Schema
}

// Fits returns why the output cannot be stored in an attribute, or nil.
func (m OutputMapping) Fits(attribute *Parameter) error {
	if m.Schema == nil || attribute.acceptsV2(m.Schema) {
		return nil
	}
	return fmt.Errorf("it has type %s, but attribute %q has type %s", m.Schema, attribute.Name, &attribute.Schema)
}

// place is where an interface is written.
type place int

const (
	inInterfaceType place = iota
	inType
	inTemplate
)

func (p place) inputs() role {
	if p == inTemplate {
		return assignedInput
	}
	return operationInput
}

func (f *File) interfaces(n *yamlfile.Node, inherited map[string]*Interface, where place) map[string]*Interface {
	entries := f.entries(n, "interfaces")
	if len(entries) == 0 {
		return inherited
	}
	all := extended(inherited)
	for _, e := range entries {
		name, base := e.Name, inherited[e.Name]
		t := f.narrowed(InterfaceType, e.Value.Get("type"), copyOf(base).Type)
		switch {
		case base != nil:
		case f.isV2() && where == inTemplate:
			f.errorf(e.Pos, "the type has no interface %q%s", name, Hint(name, inherited))
		case f.isV2():
			f.require(e.Value, "type", "interface", e)
		case e.Value.Get("type") == nil:
			// Early templates name an interface by its type.
			t = f.lookup(InterfaceType, &yamlfile.Node{Pos: e.Pos, Text: name})
			for _, other := range Names(inherited) {
				if t != nil && inherited[other].Type == t {
					name, base = other, inherited[other]
				}
			}
			if t == nil && where == inTemplate {
				f.errorf(e.Pos, "the type has no interface %q%s", name, Hint(name, inherited))
			}
		}
		all[name] = f.refineInterface(name, e.Value, retyped(base, t), where)
	}
	return all
}

// retyped returns an inherited interface with the operations that a more specific type adds.
func retyped(base *Interface, t *Type) *Interface {
	if t == nil || base != nil && base.Type == t {
		return base
	}
	result := &Interface{t, extended(t.operations.Inputs), extended(t.operations.Operations), t.operations.notifications}
	if base != nil {
		maps.Copy(result.Inputs, base.Inputs)
		maps.Copy(result.Operations, base.Operations)
	}
	return result
}

var interfaceKeys = []string{"type", "derived_from", "version", "metadata", "description", "inputs", "operations", "notifications"}

var interfaceKeysV2 = [...][]string{
	inInterfaceType: {"derived_from", "version", "inputs", "operations", "notifications"},
	inType:          {"type", "inputs", "operations", "notifications"},
	inTemplate:      {"inputs", "operations", "notifications"},
}

func (f *File) refineInterface(name string, body *yamlfile.Node, inherited *Interface, where place) *Interface {
	result := copyOf(inherited)
	result.Inputs = f.parameters(body.Get("inputs"), where.inputs(), result.Inputs)
	result.Operations = extended(result.Operations)
	for _, e := range slices.Concat(f.entries(body.Get("operations"), "operations"), f.bareOperations(name, body, result, where)) {
		if result.Operations[e.Name] == nil && f.isClosed(result, e.Name, where) {
			f.errorf(e.Pos, "interface %s has no operation %q%s", name, e.Name, Hint(e.Name, result.Operations))
			continue
		}
		result.Operations[e.Name] = f.operation(e, result.Operations[e.Name], result.Inputs, where)
	}
	for _, e := range f.entries(body.Get("notifications"), "notifications") {
		if f.isV2() && result.notifications[e.Name] == nil && result.Type != nil && where != inInterfaceType {
			f.errorf(e.Pos, "interface %s has no notification %q%s", name, e.Name, Hint(e.Name, result.notifications))
		}
		result.notifications = extended(result.notifications)
		result.notifications[e.Name] = f.operation(e, result.notifications[e.Name], nil, where)
		if !shortForm(e.Value, "implementation").IsNull() {
			f.problems.Warnf(e.Pos, "the implementation of notification %q never runs: nothing listens for notifications", e.Name)
		}
	}
	return result
}

// bareOperations returns the operations that stand directly under an interface, as they did before 1.3.
func (f *File) bareOperations(name string, body *yamlfile.Node, i *Interface, where place) []yamlfile.Entry {
	isKey := func(e yamlfile.Entry) bool { return slices.Contains(interfaceKeys, e.Name) }
	if !f.isV2() {
		return slices.DeleteFunc(slices.Clone(f.entries(body, "interface "+name)), isKey)
	}
	rest := copyOf(body)
	rest.Entries = slices.DeleteFunc(slices.Clone(rest.Entries), func(e yamlfile.Entry) bool {
		bare := !isKey(e) && (i.Operations[e.Name] != nil || suggest.Nearest(e.Name, interfaceKeys) == "")
		if bare {
			f.errorf(e.Pos, "unknown key %q in interface %s%san operation stands under operations", e.Name, name, inV2)
		}
		return bare
	})
	f.object(rest, "interface "+name, interfaceKeysV2[where]...)
	return nil
}

// isClosed reports whether an interface cannot be given a new operation. In the Simple Profile a node or relationship
// type may add some, but in the standard interfaces that is a typing mistake.
func (f *File) isClosed(i *Interface, operation string, where place) bool {
	switch {
	case i.Type == nil || where == inInterfaceType:
		return false
	case f.isV2():
		return operation != "modify" || !i.Type.Is(Normative(InterfaceType, "Standard")) // which has that one in 2.0
	}
	return where == inTemplate || i.Type.file.isNormative() && len(i.Type.operations.Operations) > 0
}

func (f *File) operation(e yamlfile.Entry, inherited *Operation, shared map[string]*Parameter, where place) *Operation {
	op, body := copyOf(inherited), e.Value
	if !body.IsScalar() {
		f.object(body, "operation "+e.Name, "description", "implementation", "inputs", "outputs")
	}
	implementation := shortForm(body, "implementation")
	if f.isV2() && where == inInterfaceType && !implementation.IsNull() {
		f.errorf(implementation.Pos, "an interface type cannot have an implementation; give it in a node or relationship type")
	}
	op.Implementation = cmp.Or(f.implementation(implementation), op.Implementation)
	if inputs := f.entries(body.Get("inputs"), "inputs"); len(inputs) > 0 {
		op.Inputs = extended(op.Inputs)
		for _, input := range inputs {
			op.Inputs[input.Name] = f.parameter(input, where.inputs(), cmp.Or(op.Inputs[input.Name], shared[input.Name]))
		}
	}
	for _, output := range f.entries(body.Get("outputs"), "outputs") {
		if f.isV2() && output.Value.Is(yamlfile.Map) {
			op.outputTypes = extended(op.outputTypes)
			op.outputTypes[output.Name] = f.outputType(output, op.outputTypes[output.Name])
		}
		if mapping, mapped := f.outputMapping(output, op.Outputs[output.Name], where); mapped {
			mapping.Schema = op.outputTypes[output.Name]
			op.Outputs = extended(op.Outputs)
			op.Outputs[output.Name] = mapping
		}
	}
	return op
}

// outputType reads the definition of an output in TOSCA 2.0.
func (f *File) outputType(e yamlfile.Entry, inherited *Schema) *Schema {
	body, s := e.Value, copyOf(inherited)
	f.object(body, "output "+e.Name, append([]string{"mapping"}, parameterKeys.v2...)...)
	if body.Get("value") != nil && body.Get("mapping") != nil {
		f.errorf(e.Pos, "output %q has either a value or a mapping, not both", e.Name)
	}
	f.setType(s, body.Get("type"))
	return s
}

func (f *File) outputMapping(e yamlfile.Entry, inherited OutputMapping, where place) (OutputMapping, bool) {
	path := e.Value
	if path.Is(yamlfile.Map) {
		if path = cmp.Or(path.Get("mapping"), path.Get("value")); !path.Is(yamlfile.List) {
			return inherited, false // a definition alone
		}
	}
	mapping := OutputMapping{Pos: e.Pos, Walks: f.isV2()}
	for _, step := range f.items(path, "an output mapping") {
		if !step.IsScalar() {
			f.errorf(step.Pos, "an item of an output mapping must be a name, but is %s", step.Kind)
		}
		mapping.Path = append(mapping.Path, step.Text)
	}
	switch {
	case len(mapping.Path) < 2:
		f.errorf(e.Pos, "output %q must name an attribute, as in [SELF, %[1]s]", e.Name)
	case f.isV2() && where == inInterfaceType:
		f.errorf(e.Pos, "an interface type cannot map an output to an attribute; do that in a node or relationship type")
	case f.isV2() && retiredSubjects[mapping.Path[0]] != "":
		f.errorf(path.Pos, "a path does not begin with %s%swrite %s", mapping.Path[0], inV2, retiredSubjects[mapping.Path[0]])
	case inherited.Walks && !slices.Equal(inherited.Path, mapping.Path):
		f.errorf(e.Pos, "output %q is mapped already, at %s, which cannot be changed", e.Name, inherited.Pos)
	default:
		return mapping, true
	}
	return inherited, false
}

func (f *File) implementation(n *yamlfile.Node) *Implementation {
	switch {
	case n.IsNull():
		return nil
	case n.IsScalar() || n.Get("file") != nil:
		return &Implementation{Primary: f.artifact(n)}
	}
	f.object(n, "an implementation", "primary", "dependencies", "timeout", "operation_host")
	if n.Get("primary").IsNull() && f.isV2() && n.Get("dependencies") != nil {
		f.problems.Warnf(n.Pos, "the implementation has no primary artifact, so it has no effect")
		return nil
	} else if n.Get("primary").IsNull() {
		f.errorf(n.Pos, "the implementation has no primary artifact")
		return nil
	}
	result := &Implementation{Primary: f.artifact(n.Get("primary")), Host: f.text(n.Get("operation_host"), "operation_host")}
	for _, dependency := range f.items(n.Get("dependencies"), "dependencies") {
		result.Dependencies = append(result.Dependencies, f.artifact(dependency))
	}
	if timeout := n.Get("timeout"); !timeout.IsNull() {
		seconds, err := strconv.ParseUint(timeout.Text, 10, 31)
		result.Timeout = int(seconds)
		if err != nil {
			f.errorf(timeout.Pos, "timeout must be a whole number of seconds")
		}
	}
	hosts := []string{"SELF", "HOST", "SOURCE", "TARGET", "ORCHESTRATOR"}
	if result.Host != "" && !slices.Contains(hosts, result.Host) {
		f.errorf(n.Get("operation_host").Pos, "unknown operation_host %q%s", result.Host, suggest.Hint(result.Host, hosts))
	}
	return result
}
