package template

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"terraform.local/nubes/internal/suggest"
	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

// Kind is what a type is the type of.
type Kind int

// The kinds of type, each before those whose definitions build on it.
const (
	DataType Kind = iota
	ArtifactType
	CapabilityType
	InterfaceType
	RelationshipType
	NodeType
	GroupType
	PolicyType
)

var sections = [...]string{
	"data_types", "artifact_types", "capability_types", "interface_types", "relationship_types", "node_types", "group_types", "policy_types",
}

func (k Kind) String() string { return strings.TrimSuffix(sections[k], "_types") + " type" }

var typeKeys = [...][]string{
	DataType:         {"properties", "constraints", "key_schema", "entry_schema", "type"},
	ArtifactType:     {"properties", "mime_type", "file_ext"},
	CapabilityType:   {"properties", "attributes", "valid_source_types"},
	RelationshipType: {"properties", "attributes", "interfaces", "valid_target_types", "workflows"},
	NodeType:         {"properties", "attributes", "requirements", "capabilities", "interfaces", "artifacts", "workflows"},
	GroupType:        {"properties", "attributes", "members", "requirements", "capabilities", "interfaces"},
	PolicyType:       {"properties", "targets", "triggers"},
}

// Type is a type of any kind, with all that it inherits.
type Type struct {
	Kind   Kind
	Name   string
	Pos    yamlfile.Pos
	Parent *Type

	Properties, Attributes map[string]*Parameter
	// Capabilities and Requirements are in the order of their definitions, which decides among equal matches.
	Capabilities []*Capability
	Requirements []*Requirement
	Interfaces   map[string]*Interface
	Artifacts    map[string]*Artifact
	// Valid lists the types allowed as sources of a capability, targets of a relationship or policy, or members of a group.
	Valid []*Type

	// primitive is the kind from which a data type derives, and refined what it adds to that.
	primitive  value.Kind
	refined    Schema
	operations *Interface

	file  *File
	body  *yamlfile.Node
	stage stage
	depth int
	// identity is equal for equal definitions, so that a copy of a file defines the same types.
	identity uint64
}

type stage int

const (
	declared stage = iota
	linking
	linked
	defined
)

// Is reports whether t is other or derives from it. Every type is a nil one.
func (t *Type) Is(other *Type) bool {
	for ; t != nil && other != nil; t = t.Parent {
		if t.identity == other.identity {
			return true
		}
	}
	return other == nil
}

// IsAny reports whether t is one of the types, or none is listed.
func (t *Type) IsAny(types []*Type) bool { return len(types) == 0 || slices.ContainsFunc(types, t.Is) }

// Capability is the definition of a capability in a node type.
type Capability struct {
	Name                   string
	Type                   *Type
	Properties, Attributes map[string]*Parameter
	ValidSources           []*Type
	Occurrences            Occurrences
}

// Requirement is the definition of a requirement in a node type. A type is nil where any will do.
type Requirement struct {
	Name             string
	Capability, Node *Type
	Relationship     *Type
	// Interfaces are those of the relationship, as the definition refines them.
	Interfaces  map[string]*Interface
	Occurrences Occurrences
	Filter      *Filter
}

// Capability returns a capability definition, or nil.
func (t *Type) Capability(name string) *Capability {
	if i := slices.IndexFunc(t.Capabilities, func(c *Capability) bool { return c.Name == name }); i >= 0 {
		return t.Capabilities[i]
	}
	return nil
}

// Requirement returns a requirement definition, or nil.
func (t *Type) Requirement(name string) *Requirement {
	if i := slices.IndexFunc(t.Requirements, func(r *Requirement) bool { return r.Name == name }); i >= 0 {
		return t.Requirements[i]
	}
	return nil
}

func (t *Type) capabilityHint(name string) string {
	var known []string
	for _, c := range t.Capabilities {
		known = append(known, c.Name)
	}
	return suggest.Hint(name, known)
}

func (t *Type) requirementHint(name string) string {
	var known []string
	for _, r := range t.Requirements {
		known = append(known, r.Name)
	}
	return suggest.Hint(name, known)
}

// link finds the parent.
func (t *Type) link() {
	if t.stage != declared {
		return
	}
	t.stage = linking
	f, name := t.file, t.body.Get("derived_from")
	if t.Kind == DataType {
		name = cmp.Or(name, t.body.Get("type"))
	}
	if t.Kind == DataType && name.IsScalar() && primitives[name.Text] != value.Any {
		t.primitive = primitives[name.Text]
	} else if parent := f.resolve(t.Kind, name); parent != nil {
		switch parent.link(); {
		case parent.stage == linking:
			f.errorf(name.Pos, "%s %q derives from itself, by way of %q", t.Kind, t.Name, parent.Name)
		case parent.depth >= source.MaxDepth:
			f.errorf(name.Pos, "types derive from each other deeper than the limit of %d levels", source.MaxDepth)
		default:
			t.Parent = parent
		}
	}
	// A user's copy of a built-in type is that type.
	builtIn := f.isNormative() || strings.HasPrefix(t.Name, "tosca.") && Normative(t.Kind, t.Name) != nil
	if t.Parent == nil && !builtIn && t.Kind != DataType {
		t.Parent = Normative(t.Kind, "Root")
	}
	var definition [2]uint64
	if t.Parent != nil {
		t.depth, t.primitive = t.Parent.depth+1, t.Parent.primitive
	}
	if !builtIn {
		definition = [2]uint64{digest(t.body), copyOf(t.Parent).identity}
	}
	t.identity = maphash.Comparable(seed, struct {
		typeName
		definition [2]uint64
	}{typeName{t.Kind, t.Name}, definition})
	t.stage = linked
}

var seed = maphash.MakeSeed()

// digest sums up a definition without its layout, the order of its keys and its descriptions.
func digest(n *yamlfile.Node) uint64 {
	if n.IsNull() {
		return 0
	}
	sum := maphash.String(seed, n.Text)
	for _, item := range n.Items {
		sum = maphash.Comparable(seed, [2]uint64{sum, digest(item)})
	}
	for _, e := range n.Entries {
		if e.Name != "description" || !e.Value.IsScalar() {
			sum += maphash.Comparable(seed, [2]uint64{maphash.String(seed, e.Name), digest(e.Value)})
		}
	}
	return sum
}

// define reads the body of a type over what it inherits.
func (t *Type) define() {
	if t.stage == defined {
		return
	}
	t.stage = defined
	if t.Parent != nil {
		t.Parent.define()
	}
	f, body, parent := t.file, t.body, copyOf(t.Parent)
	if version := body.Get("version"); version.IsScalar() {
		if _, err := value.Parse(value.Version, version.Text); err != nil {
			f.errorf(version.Pos, "version of %s: %v", t.Name, err)
		}
	}
	if t.Kind == InterfaceType {
		t.operations = f.refineInterface(t.Name, body, parent.operations, inInterfaceType)
		return
	}
	f.object(body, t.Kind.String()+" "+t.Name, append([]string{"derived_from", "version", "metadata", "description"}, typeKeys[t.Kind]...)...)
	t.Properties = f.parameters(body.Get("properties"), property, parent.Properties)
	t.Attributes = f.parameters(body.Get("attributes"), attribute, parent.Attributes)
	t.Artifacts = f.artifacts(body.Get("artifacts"), parent.Artifacts)
	t.Interfaces = f.interfaces(body.Get("interfaces"), parent.Interfaces, inType)
	t.Valid, t.Capabilities, t.Requirements = parent.Valid, slices.Clone(parent.Capabilities), slices.Clone(parent.Requirements)
	switch t.Kind {
	case DataType:
		if t.primitive != value.Any && len(t.Properties) > 0 {
			f.errorf(t.Pos, "data type %q derives from the primitive type %s, so it cannot have properties", t.Name, t.primitive)
		}
		t.refined = parent.refined
		t.refined.Kind = cmp.Or(t.primitive, value.Map)
		f.refineSchema(&t.refined, body)
	case CapabilityType:
		t.Valid = f.typeList(body, "valid_source_types", t.Valid, NodeType)
	case RelationshipType:
		t.Valid = f.typeList(body, "valid_target_types", t.Valid, CapabilityType, NodeType)
	case GroupType:
		t.Valid = f.typeList(body, "members", t.Valid, NodeType)
	case PolicyType:
		t.Valid = f.typeList(body, "targets", t.Valid, NodeType, GroupType)
	}
	for _, e := range f.entries(body.Get("capabilities"), "capabilities") {
		inherited := t.Capability(e.Name)
		t.Capabilities = replace(t.Capabilities, inherited, f.capability(e, inherited))
	}
	for _, e := range f.sequence(body.Get("requirements"), "requirements") {
		inherited := t.Requirement(e.Name)
		t.Requirements = replace(t.Requirements, inherited, f.requirement(e, inherited))
	}
}

func replace[T comparable](list []T, old, next T) []T {
	if i := slices.Index(list, old); i >= 0 {
		list[i] = next
		return list
	}
	return append(list, next)
}

// typeList reads a list of names of types, each of one of the kinds.
func (f *File) typeList(body *yamlfile.Node, key string, inherited []*Type, kinds ...Kind) []*Type {
	if body.Get(key).IsNull() {
		return inherited
	}
	var types []*Type
	for _, name := range f.names(body.Get(key), key) {
		t := f.lookup(kinds[0], name)
		if t == nil {
			t = f.lookup(kinds[len(kinds)-1], name)
		}
		if t == nil {
			f.resolve(kinds[0], name)
			continue
		}
		types = append(types, t)
	}
	return types
}

func (f *File) capability(e yamlfile.Entry, inherited *Capability) *Capability {
	c, body := copyOf(inherited), e.Value
	if !body.IsScalar() {
		f.object(body, "capability "+e.Name, "type", "description", "properties", "attributes", "valid_source_types", "occurrences")
	}
	t := f.resolve(CapabilityType, short(body, "type"))
	if inherited == nil {
		if !body.IsScalar() {
			f.need(body, "type", "capability", e)
		}
		c.Name, c.Occurrences = e.Name, Occurrences{1, unbounded}
		if t == nil {
			t = Normative(CapabilityType, "Root")
		}
	}
	if t != nil && t != c.Type {
		if !t.Is(c.Type) {
			f.problems.Warnf(e.Pos, "capability %q has type %s, which does not derive from the inherited %s", e.Name, t.Name, c.Type.Name)
		}
		c.Type, c.Properties, c.Attributes, c.ValidSources = t, t.Properties, t.Attributes, t.Valid
	}
	c.Properties = f.parameters(body.Get("properties"), capabilityProperty, c.Properties)
	c.Attributes = f.parameters(body.Get("attributes"), attribute, c.Attributes)
	c.ValidSources = f.typeList(body, "valid_source_types", c.ValidSources, NodeType)
	c.Occurrences = f.occurrences(body.Get("occurrences"), c.Occurrences)
	return c
}

func (f *File) requirement(e yamlfile.Entry, inherited *Requirement) *Requirement {
	r, body := copyOf(inherited), e.Value
	if !body.IsScalar() {
		f.object(body, "requirement "+e.Name, "capability", "node", "relationship", "occurrences", "description", "node_filter")
	}
	if inherited == nil {
		r.Name, r.Occurrences = e.Name, Occurrences{1, 1}
		if !body.IsScalar() && body.Get("node") == nil {
			f.need(body, "capability", "requirement", e)
		}
	}
	r.Node = cmp.Or(f.resolve(NodeType, body.Get("node")), r.Node)
	if name := short(body, "capability"); name.IsScalar() && r.Node != nil && f.lookup(CapabilityType, name) == nil {
		// With a node type, the capability may be given by its name there.
		f.later = append(f.later, func() {
			if c := r.Node.Capability(name.Text); c != nil {
				r.Capability = c.Type
			} else {
				f.resolve(CapabilityType, name)
			}
		})
	} else {
		r.Capability = cmp.Or(f.resolve(CapabilityType, name), r.Capability)
	}
	relationship := body.Get("relationship")
	if relationship.Is(yamlfile.Map) {
		f.object(relationship, "the relationship of a requirement", "type", "interfaces", "description")
	}
	if t := f.resolve(RelationshipType, short(relationship, "type")); t != nil && t != r.Relationship {
		r.Relationship, r.Interfaces = t, t.Interfaces
	}
	r.Interfaces = f.interfaces(relationship.Get("interfaces"), r.Interfaces, inType)
	r.Occurrences = f.occurrences(body.Get("occurrences"), r.Occurrences)
	r.Filter = cmp.Or(f.filter(body.Get("node_filter")), r.Filter)
	return r
}
