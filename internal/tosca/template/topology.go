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

// Node returns a node template, or nil.
func (t *Topology) Node(name string) *Node { return t.nodes[name] }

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
	// Substitute and Select are its directives. In TOSCA 2.0 they say what comes first of Directives, which are
	// tried in order.
	Substitute, Select bool
	Directives         []string
	// Count is the number of copies in TOSCA 2.0. Unset, it is 1.
	Count value.Expr
	// External holds the capabilities that are not offered within the topology.
	External map[string]bool
	Filter   *Filter
	Assignments
	Capabilities map[string]Assignments
	Needs        []*Need
	Interfaces   map[string]*Interface
	Artifacts    map[string]*Artifact
}

// Relationship is a relationship template, named or inline.
type Relationship struct {
	Pos  yamlfile.Pos
	Type *Type
	Assignments
	Interfaces map[string]*Interface
}

// MaxNodes bounds the nodes of a topology, before and after substitution and scaling.
const MaxNodes = 100_000

var (
	topologyKeys = keys("description inputs node_templates relationship_templates groups policies outputs substitution_mappings workflows", "", "functions")
	nodeKeys     = keys("type description metadata directives properties attributes requirements capabilities interfaces artifacts node_filter copy", "", "count")
	offerKeys    = keys("properties attributes", "occurrences", "directives")
)

func (f *File) topology(body *yamlfile.Node) *Topology {
	f.object(body, f.TopologyKey(), f.keys(topologyKeys)...)
	t := &Topology{nodes: map[string]*Node{}, relationships: map[string]*Relationship{}, groups: map[string]*Group{}}
	if nodes := copyOf(body.Get("node_templates")); len(nodes.Entries) > MaxNodes {
		f.errorf(nodes.Pos, "the topology has %d node templates, which is more than the limit of %d nodes; split it", len(nodes.Entries), MaxNodes)
		return t
	} else if f.isV2() && nodes.IsNull() && body.Is(yamlfile.Map) {
		f.errorf(body.Pos, "service_template has no node_templates; write \"node_templates: {}\" if it needs none")
	}
	if f.isV2() {
		f.declareFunctions(body.Get("functions"))
		f.defineFunctions(body.Get("functions"))
	}
	t.Inputs = f.parameters(body.Get("inputs"), input, nil)
	t.Outputs = f.parameters(body.Get("outputs"), output, nil)
	for _, e := range f.copied(body.Get("relationship_templates"), "relationship_templates") {
		t.relationships[e.Name] = nil
		if kind := f.resolve(RelationshipType, f.require(e.Value, "type", "relationship template", e)); kind != nil {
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
	f.groups(t, body.Get("groups"))
	for _, e := range f.unique(f.sequence(body.Get("policies"), "policies"), "policy") {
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
			if f.isV2() && depth > 0 {
				f.errorf(e.Pos, "template %q copies one that is itself a copy; name the original", e.Name)
			}
			entries[i].Value, from = entries[i].Value.Overlay(original), original.Get("copy")
		}
	}
	return entries
}

func (f *File) node(t *Topology, e yamlfile.Entry) *Node {
	body := e.Value
	f.object(body, "node template "+e.Name, f.keys(nodeKeys)...)
	n := &Node{Name: e.Name, Pos: e.Pos, Type: f.resolve(NodeType, f.require(body, "type", "node template", e))}
	if n.Type == nil {
		return nil
	}
	f.directives(n, body.Get("directives"))
	n.Count = f.count(body.Get("count"), "count")
	if n.Filter = f.filter(body.Get("node_filter")); n.Filter != nil && !n.Select && !slices.Contains(n.Directives, Select) {
		f.problems.Warnf(body.Entry("node_filter").Pos, "the node_filter of %q has no effect without \"directives: [select]\"", e.Name)
	}
	n.Assignments = f.assigned(body, n.Type.Properties, n.Type.Attributes, n.Type)
	for _, c := range f.entries(body.Get("capabilities"), "capabilities") {
		def := n.Type.Capability(c.Name)
		if def == nil {
			f.errorf(c.Pos, "node type %s has no capability %q%s", n.Type.Name, c.Name, n.Type.capabilityHint(c.Name))
			continue
		}
		f.object(c.Value, "capability "+c.Name, f.keys(offerKeys)...)
		if scopes := f.scopes(c.Value); len(scopes) > 0 && !slices.Contains(scopes, Internal) {
			n.External = extended(n.External)
			n.External[c.Name] = true
		}
		if n.Capabilities == nil {
			n.Capabilities = map[string]Assignments{}
		}
		n.Capabilities[c.Name] = f.assigned(c.Value, def.Properties, def.Attributes, def.Type)
	}
	n.Needs = f.needs(t, n, body.Get("requirements"))
	n.Interfaces = f.interfaces(body.Get("interfaces"), n.Type.Interfaces, inTemplate)
	n.Artifacts = f.artifacts(body.Get("artifacts"), n.Type.Artifacts)
	return n
}

// The directives of a node template.
const (
	Create     = "create"
	Select     = "select"
	Substitute = "substitute"
)

func (f *File) directives(n *Node, list *yamlfile.Node) {
	known, older := []string{Substitute, Select}, map[string]string{"substitutable": Substitute, "selectable": Select}
	if f.isV2() {
		known = append(known, Create)
	}
	for _, directive := range f.names(list, "directives") {
		name := cmp.Or(older[directive.Text], directive.Text)
		switch {
		case !slices.Contains(known, name):
			f.tolerate(directive.Pos, "directive %q has no effect%s", name, suggest.Hint(name, known))
			continue
		case f.isV2() && name != directive.Text:
			f.errorf(directive.Pos, "unknown directive %q%swrite %s", directive.Text, inV2, name)
		}
		if len(n.Directives) == 0 {
			n.Substitute, n.Select = n.Substitute || name == Substitute, n.Select || name == Select
		}
		if f.isV2() {
			n.Directives = append(n.Directives, name)
		}
	}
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
		if r == attribute && given.HasOnly("description", "value") && def.Members()["value"] == nil && (!f.isV2() || def.Kind != value.Map) {
			given = given.Get("value")
		}
		f.checkNotFixed(def, e.Pos, given)
		if !given.IsNull() || given != nil && (f.isV2() || def.Kind == value.Nil) {
			all[e.Name] = Assignment{given.Pos, f.values(r).read(given, &def.Schema, e.Name)}
		}
	}
	return all
}

func (f *File) relationship(at yamlfile.Pos, body *yamlfile.Node, t *Type, interfaces map[string]*Interface) *Relationship {
	f.object(body, "a relationship", "type", "description", "metadata", "properties", "attributes", "interfaces", "copy")
	return &Relationship{at, t, f.assigned(body, t.Properties, t.Attributes, t), f.interfaces(body.Get("interfaces"), interfaces, inTemplate)}
}

// RelationshipNames returns the names of the relationship templates.
func (t *Topology) RelationshipNames() []string { return Names(t.relationships) }

// Relationship returns a named relationship template, or nil.
func (t *Topology) Relationship(name string) *Relationship { return t.relationships[name] }
