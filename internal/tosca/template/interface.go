package template

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"terraform.local/nubes/internal/suggest"
	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/yamlfile"
)

// Interface is a set of operations, as a type or template has refined it.
type Interface struct {
	Type       *Type
	Inputs     map[string]*Parameter
	Operations map[string]*Operation
}

// Operation does nothing unless it has an implementation.
type Operation struct {
	Implementation *Implementation
	Inputs         map[string]*Parameter
	Outputs        map[string]OutputMapping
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
}

// Artifact is a file or folder. In an implementation, one without a type may instead name an artifact of the node.
type Artifact struct {
	Pos  yamlfile.Pos
	Type *Type
	File string
	// Dir is the folder of the template that states the file.
	Dir    source.Path
	Remote bool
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
		t := f.resolve(InterfaceType, e.Value.Get("type"))
		if base == nil && e.Value.Get("type") == nil {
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
	result := &Interface{t, extended(t.operations.Inputs), extended(t.operations.Operations)}
	if base != nil {
		maps.Copy(result.Inputs, base.Inputs)
		maps.Copy(result.Operations, base.Operations)
	}
	return result
}

var interfaceKeys = []string{"type", "derived_from", "version", "metadata", "description", "inputs", "operations", "notifications"}

func (f *File) refineInterface(name string, body *yamlfile.Node, inherited *Interface, where place) *Interface {
	result := copyOf(inherited)
	result.Inputs = f.parameters(body.Get("inputs"), where.inputs(), result.Inputs)
	result.Operations = extended(result.Operations)
	operations := slices.Clone(f.entries(body.Get("operations"), "operations"))
	for _, e := range f.entries(body, "interface "+name) {
		if !slices.Contains(interfaceKeys, e.Name) {
			operations = append(operations, e)
		}
	}
	for _, e := range operations {
		// A node or relationship type may add operations, but in the standard interfaces that is a typing mistake.
		closed := where == inTemplate || where == inType && result.Type != nil && result.Type.file.isNormative() && len(result.Type.operations.Operations) > 0
		if result.Operations[e.Name] == nil && closed && result.Type != nil {
			f.errorf(e.Pos, "interface %s has no operation %q%s", name, e.Name, Hint(e.Name, result.Operations))
			continue
		}
		result.Operations[e.Name] = f.operation(e, result.Operations[e.Name], result.Inputs, where)
	}
	for _, e := range f.entries(body.Get("notifications"), "notifications") {
		f.operation(e, nil, nil, where)
	}
	return result
}

func (f *File) operation(e yamlfile.Entry, inherited *Operation, shared map[string]*Parameter, where place) *Operation {
	op, body := copyOf(inherited), e.Value
	if !body.IsScalar() {
		f.object(body, "operation "+e.Name, "description", "implementation", "inputs", "outputs")
	}
	op.Implementation = cmp.Or(f.implementation(short(body, "implementation")), op.Implementation)
	if inputs := f.entries(body.Get("inputs"), "inputs"); len(inputs) > 0 {
		op.Inputs = extended(op.Inputs)
		for _, input := range inputs {
			op.Inputs[input.Name] = f.parameter(input, where.inputs(), cmp.Or(op.Inputs[input.Name], shared[input.Name]))
		}
	}
	for _, output := range f.entries(body.Get("outputs"), "outputs") {
		path := output.Value
		if path.Is(yamlfile.Map) {
			if path = cmp.Or(path.Get("mapping"), path.Get("value")); !path.Is(yamlfile.List) {
				continue // a definition alone, for get_operation_output
			}
		}
		mapping := OutputMapping{output.Pos, f.texts(path, "an output mapping")}
		if len(mapping.Path) < 2 {
			f.errorf(output.Pos, "output %q must name an attribute, as in [SELF, %[1]s]", output.Name)
			continue
		}
		op.Outputs = extended(op.Outputs)
		op.Outputs[output.Name] = mapping
	}
	return op
}

func (f *File) implementation(n *yamlfile.Node) *Implementation {
	switch {
	case n.IsNull():
		return nil
	case n.IsScalar() || n.Get("file") != nil:
		return &Implementation{Primary: f.artifact(n)}
	}
	f.object(n, "an implementation", "primary", "dependencies", "timeout", "operation_host")
	if n.Get("primary").IsNull() {
		f.errorf(n.Pos, "the implementation has no primary artifact")
		return nil
	}
	result := &Implementation{Primary: f.artifact(n.Get("primary")), Host: f.text(n.Get("operation_host"), "operation_host")}
	for _, dependency := range f.items(n.Get("dependencies"), "dependencies") {
		result.Dependencies = append(result.Dependencies, f.artifact(dependency))
	}
	if timeout := n.Get("timeout"); !timeout.IsNull() {
		seconds, err := strconv.ParseUint(timeout.Text, 10, 31)
		if result.Timeout = int(seconds); err != nil {
			f.errorf(timeout.Pos, "timeout must be a whole number of seconds")
		}
	}
	hosts := []string{"SELF", "HOST", "SOURCE", "TARGET", "ORCHESTRATOR"}
	if result.Host != "" && !slices.Contains(hosts, result.Host) {
		f.errorf(n.Get("operation_host").Pos, "unknown operation_host %q%s", result.Host, suggest.Hint(result.Host, hosts))
	}
	return result
}

func (f *File) artifacts(n *yamlfile.Node, inherited map[string]*Artifact) map[string]*Artifact {
	if n.IsNull() {
		return inherited
	}
	all := extended(inherited)
	for _, e := range f.sequence(n, "artifacts") {
		all[e.Name] = f.artifact(e.Value)
	}
	return all
}

func (f *File) artifact(n *yamlfile.Node) *Artifact {
	if len(n.Entries) == 1 && n.Entries[0].Value.Get("file") != nil {
		n = n.Entries[0].Value // an inline definition under a name
	}
	if !n.IsScalar() {
		f.object(n, "an artifact", "type", "file", "repository", "description", "deploy_path", "artifact_version", "version",
			"checksum", "checksum_algorithm", "properties")
	}
	a := &Artifact{Pos: n.Pos, Type: f.resolve(ArtifactType, n.Get("type")), File: f.text(short(n, "file"), "file"), Dir: f.Path.Dir()}
	if a.File == "" {
		f.errorf(n.Pos, "the artifact has no file")
	}
	a.Remote = n.Get("repository") != nil || strings.Contains(a.File, "://")
	if a.Type != nil {
		f.later = append(f.later, func() { f.assignments(n.Get("properties"), property, a.Type.Properties, a.Type) })
	}
	return a
}
