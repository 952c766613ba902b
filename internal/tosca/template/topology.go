package template

import (
	"cmp"
	"maps"
	"slices"

	"terraform.local/nubes/internal/suggest"
	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

// Topology is a topology template. It leaves out the templates whose type is unknown.
type Topology struct {
	Inputs, Outputs map[string]*Parameter
	Nodes           []*Node
	Groups          []*Group
	Policies        []*Group
	Workflows       map[string]*Workflow
	// Mapping is nil unless the topology can substitute a node.
	Mapping *Mapping

	// nodes and relationships hold nil for a template whose type is unknown.
	nodes         map[string]*Node
	relationships map[string]*Relationship
	groups        map[string]*Group
}

// Broken reports whether a node template of that name is there, but could not be read.
func (t *Topology) Broken(name string) bool {
	n, declared := t.nodes[name]
	return declared && n == nil
}

// Assignment is a value that a template gives.
type Assignment struct {
	Pos   yamlfile.Pos
	Value value.Expr
}

// Assignments are the values that a template gives to one node, capability or relationship.
type Assignments struct{ Properties, Attributes map[string]Assignment }

// Node is a node template.
type Node struct {
	Name string
	Pos  yamlfile.Pos
	Type *Type
	// Substitute and Select are its directives.
	Substitute, Select bool
	Filter             *Filter
	Assignments
	Capabilities map[string]Assignments
	Needs        []*Need
	Interfaces   map[string]*Interface
	Artifacts    map[string]*Artifact
}

// Need is a requirement assignment, joined with its definition.
type Need struct {
	*Requirement
	Pos yamlfile.Pos
	// Target names a node template. Without one, the types and filters find it.
	Target         string
	TargetType     *Type
	CapabilityName string
	CapabilityType *Type
	TargetFilter   *Filter
	Link           *Relationship
}

// Relationship is a relationship template, named or inline.
type Relationship struct {
	Pos  yamlfile.Pos
	Type *Type
	Assignments
	Interfaces map[string]*Interface
}

// Group is a group or a policy.
type Group struct {
	Name string
	Pos  yamlfile.Pos
	Type *Type
	Assignments
	// Members names node templates; the groups that a policy targets are written out.
	Members []string
}

func (f *File) topology(body *yamlfile.Node) *Topology {
	f.object(body, "topology_template", "description", "inputs", "node_templates", "relationship_templates", "groups",
		"policies", "outputs", "substitution_mappings", "workflows")
	t := &Topology{nodes: map[string]*Node{}, relationships: map[string]*Relationship{}, groups: map[string]*Group{}}
	t.Inputs = f.parameters(body.Get("inputs"), input, nil)
	t.Outputs = f.parameters(body.Get("outputs"), output, nil)
	for _, e := range f.copied(body.Get("relationship_templates"), "relationship_templates") {
		t.relationships[e.Name] = nil
		if kind := f.resolve(RelationshipType, f.need(e.Value, "type", "relationship template", e)); kind != nil {
			t.relationships[e.Name] = f.relationship(e.Pos, e.Value, kind, kind.Interfaces)
		}
	}
	nodes := f.copied(body.Get("node_templates"), "node_templates")
	for _, e := range nodes {
		t.nodes[e.Name] = nil
	}
	for _, e := range nodes {
		if n := f.node(t, e); n != nil {
			t.nodes[e.Name] = n
			t.Nodes = append(t.Nodes, n)
		}
	}
	for _, e := range f.entries(body.Get("groups"), "groups") {
		if t.groups[e.Name] = f.group(t, e, GroupType, "members"); t.groups[e.Name] != nil {
			t.Groups = append(t.Groups, t.groups[e.Name])
		}
	}
	for _, e := range f.sequence(body.Get("policies"), "policies") {
		if policy := f.group(t, e, PolicyType, "targets"); policy != nil {
			t.Policies = append(t.Policies, policy)
		}
	}
	t.Workflows = f.workflows(t, body.Get("workflows"))
	t.Mapping = f.mapping(t, body.Get("substitution_mappings"))
	return t
}

// copied returns templates with what their copy keys bring in.
func (f *File) copied(n *yamlfile.Node, what string) []yamlfile.Entry {
	entries := slices.Clone(f.entries(n, what))
	bodies := make(map[string]*yamlfile.Node, len(entries))
	for _, e := range entries {
		bodies[e.Name] = e.Value
	}
	for i, e := range entries {
		for from, depth := e.Value.Get("copy"), 0; from != nil; depth++ {
			original := bodies[from.Text]
			if original == nil {
				f.errorf(from.Pos, "copy names the unknown template %q%s", from.Text, Hint(from.Text, bodies))
				break
			}
			if from.Text == e.Name || depth == source.MaxDepth {
				f.errorf(e.Pos, "template %q copies itself, or through more than %d others", e.Name, source.MaxDepth)
				break
			}
			entries[i].Value, from = entries[i].Value.Overlay(original), original.Get("copy")
		}
	}
	return entries
}

func (f *File) node(t *Topology, e yamlfile.Entry) *Node {
	body := e.Value
	f.object(body, "node template "+e.Name, "type", "description", "metadata", "directives", "properties", "attributes",
		"requirements", "capabilities", "interfaces", "artifacts", "node_filter", "copy")
	n := &Node{Name: e.Name, Pos: e.Pos, Type: f.resolve(NodeType, f.need(body, "type", "node template", e))}
	if n.Type == nil {
		return nil
	}
	for _, directive := range f.names(body.Get("directives"), "directives") {
		switch directive.Text {
		case "substitute", "substitutable":
			n.Substitute = true
		case "select", "selectable":
			n.Select = true
		default:
			f.problems.Warnf(directive.Pos, "directive %q has no effect%s", directive.Text, suggest.Hint(directive.Text, []string{"substitute", "select"}))
		}
	}
	n.Filter = f.filter(body.Get("node_filter"))
	n.Assignments = f.assigned(body, n.Type.Properties, n.Type.Attributes, n.Type)
	for _, c := range f.entries(body.Get("capabilities"), "capabilities") {
		def := n.Type.Capability(c.Name)
		if def == nil {
			f.errorf(c.Pos, "node type %s has no capability %q%s", n.Type.Name, c.Name, n.Type.capabilityHint(c.Name))
			continue
		}
		f.object(c.Value, "capability "+c.Name, "properties", "attributes", "occurrences")
		if n.Capabilities == nil {
			n.Capabilities = map[string]Assignments{}
		}
		n.Capabilities[c.Name] = f.assigned(c.Value, def.Properties, def.Attributes, def.Type)
	}
	for _, r := range f.sequence(body.Get("requirements"), "requirements") {
		if need := f.assignedNeed(t, n, r); need != nil {
			n.Needs = append(n.Needs, need)
		}
	}
	n.Interfaces = f.interfaces(body.Get("interfaces"), n.Type.Interfaces, inTemplate)
	n.Artifacts = f.artifacts(body.Get("artifacts"), n.Type.Artifacts)
	return n
}

func (f *File) assigned(body *yamlfile.Node, properties, attributes map[string]*Parameter, owner *Type) Assignments {
	result := Assignments{Properties: f.assignments(body.Get("properties"), property, properties, owner)}
	if n := body.Get("attributes"); n != nil {
		reflected := extended(properties)
		maps.Copy(reflected, attributes)
		result.Attributes = f.assignments(n, attribute, reflected, owner)
	}
	return result
}

func (f *File) assignments(n *yamlfile.Node, r role, defs map[string]*Parameter, owner *Type) map[string]Assignment {
	entries := f.entries(n, "the "+r.String()+" section")
	if len(entries) == 0 {
		return nil
	}
	all := make(map[string]Assignment, len(entries))
	for _, e := range entries {
		def, given := defs[e.Name], e.Value
		if def == nil {
			hint := Hint(e.Name, defs)
			if owner.Attributes[e.Name] != nil {
				hint = "; it is an attribute"
			}
			f.errorf(e.Pos, "%s %s has no %s %q%s", owner.Kind, owner.Name, r, e.Name, hint)
			continue
		}
		if r == attribute && given.HasOnly("description", "value") && def.Members()["value"] == nil {
			given = given.Get("value")
		}
		if !given.IsNull() {
			all[e.Name] = Assignment{given.Pos, f.values(r).read(given, &def.Schema, e.Name)}
		}
	}
	return all
}

// Unassigned returns the need of a node that leaves a requirement to its definition.
func Unassigned(r *Requirement, at yamlfile.Pos) *Need {
	link := &Relationship{Pos: at, Type: r.Relationship, Interfaces: r.Interfaces}
	if link.Type == nil {
		link.Type = Normative(RelationshipType, "Root")
		link.Interfaces = link.Type.Interfaces
	}
	return &Need{Requirement: r, Pos: at, TargetType: r.Node, CapabilityType: r.Capability, TargetFilter: r.Filter, Link: link}
}

// Invalid is the Target of a need that was reported as wrong.
const Invalid = "\x00"

func (f *File) assignedNeed(t *Topology, n *Node, e yamlfile.Entry) *Need {
	def, body := n.Type.Requirement(e.Name), e.Value
	if def == nil {
		f.errorf(e.Pos, "node type %s has no requirement %q%s", n.Type.Name, e.Name, n.Type.requirementHint(e.Name))
		return nil
	}
	if !body.IsScalar() {
		f.object(body, "requirement "+e.Name, "node", "capability", "relationship", "node_filter", "occurrences", "description")
	}
	need := Unassigned(def, e.Pos)
	if name := short(body, "node"); f.text(name, "node") != "" {
		if _, isTemplate := t.nodes[name.Text]; isTemplate {
			need.Target = name.Text
		} else if need.TargetType = f.lookup(NodeType, name); need.TargetType == nil {
			f.errorf(name.Pos, "requirement %q names %q, which is neither a node template nor a node type%s", e.Name, name.Text, Hint(name.Text, t.nodes))
			need.Target = Invalid
		}
	}
	if name := body.Get("capability"); f.text(name, "capability") != "" {
		if kind := f.lookup(CapabilityType, name); kind != nil {
			need.CapabilityType = kind
		} else {
			need.CapabilityName = name.Text
		}
	}
	need.TargetFilter = cmp.Or(f.filter(body.Get("node_filter")), need.TargetFilter)
	f.occurrences(body.Get("occurrences"), def.Occurrences)
	if given := body.Get("relationship"); !given.IsNull() {
		need.Link = cmp.Or(f.link(t, given, need.Link), need.Link)
		if !need.Link.Type.Is(def.Relationship) {
			f.problems.Warnf(given.Pos, "relationship type %s does not derive from %s, which requirement %q defines", need.Link.Type.Name, def.Relationship.Name, e.Name)
		}
	}
	return need
}

// link reads the relationship of a requirement assignment: a template's name, a type's name, or an inline template.
func (f *File) link(t *Topology, n *yamlfile.Node, defined *Relationship) *Relationship {
	kind, interfaces := defined.Type, defined.Interfaces
	if name := short(n, "type"); !name.IsNull() {
		if named, isTemplate := t.relationships[name.Text]; isTemplate {
			return named
		}
		if kind = f.resolve(RelationshipType, name); kind == nil {
			return nil
		} else if kind != defined.Type {
			interfaces = kind.Interfaces
		}
	}
	if n.IsScalar() {
		return &Relationship{Pos: n.Pos, Type: kind, Interfaces: interfaces}
	}
	return f.relationship(n.Pos, n, kind, interfaces)
}

func (f *File) relationship(at yamlfile.Pos, body *yamlfile.Node, t *Type, interfaces map[string]*Interface) *Relationship {
	f.object(body, "a relationship", "type", "description", "metadata", "properties", "attributes", "interfaces", "copy")
	return &Relationship{at, t, f.assigned(body, t.Properties, t.Attributes, t), f.interfaces(body.Get("interfaces"), interfaces, inTemplate)}
}

func (f *File) group(t *Topology, e yamlfile.Entry, kind Kind, membersKey string) *Group {
	what, extra := "group", "interfaces"
	if kind == PolicyType {
		what, extra = "policy", "triggers"
	}
	f.object(e.Value, what+" "+e.Name, "type", "description", "metadata", "properties", "attributes", membersKey, extra)
	g := &Group{Name: e.Name, Pos: e.Pos, Type: f.resolve(kind, f.need(e.Value, "type", what, e))}
	if g.Type == nil {
		return nil
	}
	g.Assignments = f.assigned(e.Value, g.Type.Properties, g.Type.Attributes, g.Type)
	for _, name := range f.names(e.Value.Get(membersKey), membersKey) {
		members, memberType := f.members(t, name)
		if memberType != nil && !memberType.IsAny(g.Type.Valid) {
			f.errorf(name.Pos, "%q is a %s, which %s does not allow among its %s", name.Text, memberType.Name, g.Type.Name, membersKey)
		}
		g.Members = append(g.Members, members...)
	}
	return g
}

// members returns the node templates that the name of one, or of a group, stands for, and the type of what was named.
func (f *File) members(t *Topology, name *yamlfile.Node) ([]string, *Type) {
	n, isNode := t.nodes[name.Text]
	g, isGroup := t.groups[name.Text]
	switch {
	case n != nil:
		return []string{n.Name}, n.Type
	case g != nil:
		return g.Members, g.Type
	case !isNode && !isGroup:
		f.errorf(name.Pos, "unknown node template or group %q%s", name.Text, Hint(name.Text, t.nodes))
	}
	return nil, nil
}

// Relationship returns a named relationship template, or nil.
func (t *Topology) Relationship(name string) *Relationship { return t.relationships[name] }
