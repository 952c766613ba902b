package template

import (
	"cmp"

	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

// Member is a property, attribute, capability, requirement or interface of a node template.
type Member struct{ Node, Name string }

// Mapping says how a topology stands for a node of a type. Its values are names in that type.
type Mapping struct {
	Type *Type
	// Filter also holds the properties that are mapped to fixed values.
	Filter Filter
	// Inputs and Properties say which property of the abstract node feeds an input, or a property of an inner node.
	Inputs     map[string]string
	Properties map[Member]string
	// Attributes are computed inside the topology.
	Attributes   map[string]value.Expr
	Capabilities map[string]Member
	// Fixed holds the capabilities that are given values in place of an inner capability.
	Fixed map[string]Assignments
	// Requirements lists the inner requirements that take the targets of each outer one.
	Requirements map[string][]Route
	// Interfaces are served by an interface of an inner node, and Workflows by a workflow for each operation.
	Interfaces map[string]Member
	Workflows  map[string]map[string]string

	// The rest is of TOSCA 2.0. Paths holds the inputs that a property of a capability or relationship feeds, each
	// with the path to it from the abstract node.
	Paths map[string][]value.Expr
	// Links holds the attributes of the abstract node's relationships that are computed inside the topology.
	Links []LinkAttribute
}

// Route leads some of the relationships of an outer requirement, From one index up To another, to an inner one.
// With no Name, it makes the target the node that a node template with the select directive stands for.
type Route struct {
	Member
	From, To int
}

type mappingReader struct {
	*File
	*Mapping
	topology *Topology
}

func (f *File) mapping(t *Topology, body *yamlfile.Node) *Mapping {
	if body.IsNull() {
		return nil
	}
	f.object(body, "substitution_mappings", "node_type", "substitution_filter", "properties", "attributes", "capabilities", "requirements", "interfaces")
	if body.Get("node_type").IsNull() {
		f.errorf(body.Pos, "substitution_mappings has no node_type")
	}
	m := &Mapping{
		Type: f.resolve(NodeType, body.Get("node_type")), Filter: *copyOf(f.filter(body.Get("substitution_filter"))),
		Inputs: map[string]string{}, Properties: map[Member]string{}, Attributes: map[string]value.Expr{},
		Capabilities: map[string]Member{}, Fixed: map[string]Assignments{}, Requirements: map[string][]Route{},
		Interfaces: map[string]Member{}, Workflows: map[string]map[string]string{}, Paths: map[string][]value.Expr{},
	}
	if m.Type == nil {
		return nil
	}
	r := mappingReader{f, m, t}
	if f.isV2() {
		r.readV2(body)
		return m
	}
	r.checkFilter()
	if f.Version < 2 {
		r.matchByName()
	}
	for key, read := range map[string]func(yamlfile.Entry){
		"properties": r.property, "attributes": r.attribute, "capabilities": r.capability, "requirements": r.requirement, "interfaces": r.operations,
	} {
		for _, e := range f.sequence(body.Get(key), key) {
			e.Value = cmp.Or(e.Value.Get("mapping"), e.Value)
			read(e)
		}
	}
	return m
}

func (r mappingReader) checkFilter() {
	for _, clause := range r.Filter.Clauses {
		properties := r.Type.Properties
		if c := r.Type.Capability(clause.Capability); c != nil {
			properties = c.Properties
		} else if clause.CapabilityType != nil {
			continue
		} else if clause.Capability != "" {
			r.errorf(clause.Pos, "node type %s has no capability %q%s", r.Type.Name, clause.Capability, r.Type.capabilityHint(clause.Capability))
			continue
		}
		if properties[clause.Property] == nil {
			r.errorf(clause.Pos, "the filter tests %q, which is no property there%s", clause.Property, Hint(clause.Property, properties))
		}
	}
}

func (r mappingReader) matchByName() {
	for name := range r.topology.Inputs {
		if r.Type.Properties[name] != nil {
			r.Inputs[name] = name
		}
	}
	for name, output := range r.topology.Outputs {
		if r.Type.Attributes[name] != nil || r.Type.Properties[name] != nil {
			r.Attributes[name] = output.Default()
		}
	}
}

func (r mappingReader) lacks(e yamlfile.Entry, what, hint string) {
	r.errorf(e.Pos, "node type %s has no %s %q%s", r.Type.Name, what, e.Name, hint)
}

// member reads [node, name]. The node is nil if that was reported.
func (r mappingReader) member(e yamlfile.Entry, what string) (*Node, Member) {
	if len(e.Value.Items) != 2 {
		r.errorf(e.Pos, "%s %q must be mapped to [node template, %[1]s]", what, e.Name)
		return nil, Member{}
	}
	name := e.Value.Items[0]
	n, declared := r.topology.nodes[name.Text]
	if !declared {
		r.errorf(name.Pos, "unknown node template %q%s", name.Text, Hint(name.Text, r.topology.nodes))
	}
	return n, Member{name.Text, e.Value.Items[1].Text}
}

func (r mappingReader) innerLacks(e yamlfile.Entry, what string, m Member, hint string) {
	r.errorf(e.Value.Items[1].Pos, "node template %q has no %s %q%s", m.Node, what, m.Name, hint)
}

// sole returns the name in "name" or "[name]", or nil.
func sole(n *yamlfile.Node) *yamlfile.Node {
	if len(n.Items) == 1 {
		n = n.Items[0]
	}
	if !n.IsScalar() {
		return nil
	}
	return n
}

func (r mappingReader) property(e yamlfile.Entry) {
	outer, name := r.Type.Properties[e.Name], sole(e.Value)
	var inner *Parameter
	switch {
	case outer == nil:
		r.lacks(e, "property", Hint(e.Name, r.Type.Properties))
	case name != nil && (r.topology.Inputs[name.Text] != nil || e.Value.Is(yamlfile.List)):
		inner = r.topology.Inputs[name.Text]
		if inner == nil {
			r.errorf(name.Pos, "property %q is mapped to the undeclared input %q%s", e.Name, name.Text, Hint(name.Text, r.topology.Inputs))
		}
		r.Inputs[name.Text] = e.Name
	case e.Value.Is(yamlfile.List):
		n, m := r.member(e, "property")
		if n == nil {
			return
		}
		inner = n.Type.Properties[m.Name]
		if inner == nil {
			r.innerLacks(e, "property", m, Hint(m.Name, n.Type.Properties))
		}
		r.Properties[m] = e.Name
	default:
		fixed := r.values(property).read(cmp.Or(e.Value.Get("value"), e.Value), &outer.Schema, e.Name)
		r.Filter.Clauses = append(r.Filter.Clauses, Clause{Pos: e.Pos, Property: e.Name, Operator: "equal", Operand: fixed})
	}
	if inner != nil && !inner.Accepts(&outer.Schema) {
		r.errorf(e.Pos, "property %q has type %s, but is mapped to %s %q of type %s", e.Name, &outer.Schema, inner.role, inner.Name, &inner.Schema)
	}
}

func (r mappingReader) attribute(e yamlfile.Entry) {
	if r.Type.Attributes[e.Name] == nil && r.Type.Properties[e.Name] == nil {
		r.lacks(e, "attribute", Hint(e.Name, r.Type.Attributes))
	} else if name := sole(e.Value); name != nil {
		if output := r.topology.Outputs[name.Text]; output != nil {
			r.Attributes[e.Name] = output.Default()
		} else {
			r.errorf(name.Pos, "attribute %q is mapped to the undeclared output %q%s", e.Name, name.Text, Hint(name.Text, r.topology.Outputs))
		}
	} else if e.Value.Is(yamlfile.List) {
		r.Attributes[e.Name] = r.values(attribute).call(yamlfile.Entry{Name: string(GetAttribute), Pos: e.Pos, Value: e.Value})
	} else {
		r.errorf(e.Pos, "attribute %q must be mapped to [output] or [node template, attribute]", e.Name)
	}
}

func (r mappingReader) capability(e yamlfile.Entry) {
	outer := r.Type.Capability(e.Name)
	if outer == nil {
		r.lacks(e, "capability", r.Type.capabilityHint(e.Name))
		return
	}
	if e.Value.HasOnly("properties", "attributes") && !r.isV2() {
		r.Fixed[e.Name] = r.assigned(e.Value, outer.Properties, outer.Attributes, outer.Type)
		return
	}
	n, m := r.member(e, "capability")
	if n == nil {
		return
	}
	switch inner := n.Type.Capability(m.Name); {
	case inner == nil:
		r.innerLacks(e, "capability", m, n.Type.capabilityHint(m.Name))
		return
	case inner.Type.Is(outer.Type):
	case outer.Type.Is(inner.Type):
		r.tolerate(e.Pos, "capability %q has type %s, but is mapped to one of the more general %s", e.Name, outer.Type.Name, inner.Type.Name)
	default:
		r.errorf(e.Pos, "capability %q has type %s, but is mapped to one of type %s", e.Name, outer.Type.Name, inner.Type.Name)
	}
	r.Capabilities[e.Name] = m
}

func (r mappingReader) requirement(e yamlfile.Entry) {
	if e.Value.HasOnly("properties", "attributes") && r.Type.Requirement(e.Name) != nil {
		return
	}
	if r.Type.Requirement(e.Name) == nil {
		r.lacks(e, "requirement", r.Type.requirementHint(e.Name))
	}
	if n, m := r.member(e, "requirement"); n != nil && n.Type.Requirement(m.Name) == nil {
		r.innerLacks(e, "requirement", m, n.Type.requirementHint(m.Name))
	} else if n != nil {
		r.Requirements[e.Name] = append(r.Requirements[e.Name], Route{m, 0, unbounded})
	}
}

func (r mappingReader) operations(e yamlfile.Entry) {
	outer := r.Type.Interfaces[e.Name]
	if outer == nil {
		r.lacks(e, "interface", Hint(e.Name, r.Type.Interfaces))
		return
	}
	if e.Value.Is(yamlfile.List) && !r.isV2() {
		if n, m := r.member(e, "interface"); n != nil && n.Interfaces[m.Name] == nil {
			r.innerLacks(e, "interface", m, Hint(m.Name, n.Interfaces))
		} else if n != nil {
			r.Interfaces[e.Name] = m
		}
		return
	}
	r.Workflows[e.Name] = map[string]string{}
	for _, op := range r.entries(e.Value, "the mapping of interface "+e.Name) {
		switch name := r.text(op.Value, "the name of a workflow"); {
		case outer.Operations[op.Name] == nil:
			r.errorf(op.Pos, "interface %s has no operation %q%s", e.Name, op.Name, Hint(op.Name, outer.Operations))
		case r.topology.Workflows[name] == nil:
			r.errorf(op.Value.Pos, "unknown workflow %q%s", name, Hint(name, r.topology.Workflows))
		default:
			r.Workflows[e.Name][op.Name] = name
		}
	}
}
