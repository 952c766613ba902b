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

const commonTypeKeys = "derived_from version metadata description "

var typeKeys = [...]keySet{
	DataType:       keys(commonTypeKeys+"properties key_schema entry_schema", "constraints type", "validation "+scalarKeys),
	ArtifactType:   keys(commonTypeKeys+"properties mime_type file_ext", "", ""),
	CapabilityType: keys(commonTypeKeys+"properties attributes", "valid_source_types", "valid_source_node_types valid_relationship_types"),
	RelationshipType: keys(commonTypeKeys+"properties attributes interfaces", "valid_target_types workflows",
		"valid_capability_types valid_target_node_types valid_source_node_types"),
	NodeType:   keys(commonTypeKeys+"properties attributes requirements capabilities interfaces artifacts", "workflows", ""),
	GroupType:  keys(commonTypeKeys+"properties attributes members", "requirements capabilities interfaces", ""),
	PolicyType: keys(commonTypeKeys+"properties targets triggers", "", ""),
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
	// Allowed is what TOSCA 2.0 has in place of Valid for a capability or relationship type.
	Allowed Allowed

	// primitive is the kind from which a data type derives, and refined what it adds to that.
	primitive  value.Kind
	refined    Schema
	scalar     *scalar
	operations *Interface
	// triggers holds where each trigger of a policy type is defined.
	triggers map[string]yamlfile.Pos

	findings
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

// Named reports whether t or an ancestor is a type of TOSCA 2.0 with that name. Templates define their own basic types there.
func (t *Type) Named(name string) bool {
	return t != nil && (t.Name == name && t.file.isV2() || t.Parent.Named(name))
}

// Allowed lists the types that a relationship may involve. An empty list allows all.
type Allowed struct{ Sources, Targets, Capabilities, Relationships []*Type }

// Capability is the definition of a capability in a node type.
type Capability struct {
	Name                   string
	Type                   *Type
	Properties, Attributes map[string]*Parameter
	ValidSources           []*Type
	Allowed                Allowed
	Occurrences            Occurrences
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
	f := t.file
	f.within(&t.findings, t.findParent)
	// A user's copy of a built-in type is that type.
	builtIn := f.isNormative() || !f.isV2() && strings.HasPrefix(t.Name, "tosca.") && Normative(t.Kind, t.Name) != nil
	if t.Parent == nil && !builtIn && t.Kind != DataType && !f.isV2() {
		t.Parent = Normative(t.Kind, "Root")
	}
	var definition [3]uint64
	if t.Parent != nil {
		t.depth = t.Parent.depth + 1
	}
	if !builtIn {
		definition = [3]uint64{digest(t.body), copyOf(t.Parent).identity, maphash.String(seed, f.profile)}
	}
	t.identity = maphash.Comparable(seed, struct {
		typeName
		definition [3]uint64
	}{typeName{t.Kind, t.Name}, definition})
	t.stage = linked
}

func (t *Type) findParent() {
	f, name := t.file, t.body.Get("derived_from")
	if t.Kind == DataType && !f.isV2() {
		name = cmp.Or(name, t.body.Get("type"))
	}
	switch isData := t.Kind == DataType && name.IsScalar(); {
	case name.Is(yamlfile.Null) && f.isV2():
		f.errorf(name.Pos, "derived_from is empty; name a type or remove it")
	case isData && f.primitive(name.Text) != value.Any:
		t.primitive = f.primitive(name.Text)
	case isData && f.isV2() && name.Text == abstractScalar:
		t.defineScalar(nil)
	default:
		t.derive(f.resolve(t.Kind, name), name)
	}
}

func (t *Type) derive(parent *Type, name *yamlfile.Node) {
	if parent == nil {
		return
	}
	parent.link()
	switch {
	case parent.stage == linking:
		t.file.errorf(name.Pos, "%s %q derives from itself, by way of %q", t.Kind, t.Name, parent.Name)
	case parent.depth >= source.MaxDepth:
		t.file.errorf(name.Pos, "types derive from each other deeper than the limit of %d levels", source.MaxDepth)
	default:
		t.Parent, t.primitive = parent, parent.primitive
		if parent.scalar != nil {
			t.defineScalar(parent.scalar)
		}
	}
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
	t.file.within(&t.findings, t.readBody)
}

func (t *Type) readBody() {
	f, body, parent := t.file, t.body, copyOf(t.Parent)
	if version := body.Get("version"); f.isV2() {
		f.values(property).read(version, &Schema{Kind: value.Version}, "version")
	} else if version.IsScalar() {
		if _, err := value.Parse(value.Version, version.Text); err != nil {
			f.errorf(version.Pos, "version of %s: %v", t.Name, err)
		}
	}
	if t.Kind == InterfaceType {
		t.subjectless = true
		t.operations = f.refineInterface(t.Name, body, parent.operations, inInterfaceType)
		return
	}
	f.object(body, t.Kind.String()+" "+t.Name, f.keys(typeKeys[t.Kind])...)
	t.Properties = f.parameters(body.Get("properties"), property, parent.Properties)
	t.Attributes = f.parameters(body.Get("attributes"), attribute, parent.Attributes)
	t.Artifacts = f.artifacts(body.Get("artifacts"), parent.Artifacts)
	t.Interfaces = f.interfaces(body.Get("interfaces"), parent.Interfaces, inType)
	t.Valid, t.Capabilities, t.Requirements = parent.Valid, slices.Clone(parent.Capabilities), slices.Clone(parent.Requirements)
	switch t.Kind {
	case DataType:
		t.defineData(parent)
	case ArtifactType:
		if f.isV2() {
			f.text(body.Get("mime_type"), "mime_type")
			f.names(body.Get("file_ext"), "file_ext")
		}
	case CapabilityType:
		t.Valid, t.Allowed = f.typeList(body, "valid_source_types", t.Valid, NodeType), f.allowed(body, parent.Allowed)
	case RelationshipType:
		t.Valid, t.Allowed = f.typeList(body, "valid_target_types", t.Valid, CapabilityType, NodeType), f.allowed(body, parent.Allowed)
	case GroupType:
		t.Valid = f.typeList(body, "members", t.Valid, NodeType)
	case PolicyType:
		t.Valid = f.typeList(body, "targets", t.Valid, NodeType, GroupType)
		t.triggers = f.triggers(body.Get("triggers"), parent.triggers)
	}
	for _, e := range f.entries(body.Get("capabilities"), "capabilities") {
		inherited := t.Capability(e.Name)
		t.Capabilities = replace(t.Capabilities, inherited, f.capability(e, inherited))
	}
	for _, e := range f.unique(f.sequence(body.Get("requirements"), "requirements"), "requirement") {
		inherited := t.Requirement(e.Name)
		t.Requirements = replace(t.Requirements, inherited, f.requirement(e, inherited))
	}
}

func (t *Type) defineData(parent *Type) {
	f, body := t.file, t.body
	if t.primitive != value.Any && len(t.Properties) > 0 {
		f.errorf(t.Pos, "data type %q derives from the primitive type %s, so it cannot have properties", t.Name, &Schema{Kind: t.primitive})
	}
	t.refined = parent.refined
	t.refined.Kind = cmp.Or(t.primitive, value.Map)
	f.refineSchema(&t.refined, body, &Schema{Kind: t.refined.Kind, Data: t})
	if !f.isV2() {
		return
	}
	if len(t.Properties) == 0 && body.Get("derived_from") == nil {
		f.errorf(t.Pos, "data type %q needs either derived_from or properties", t.Name)
	} else if e := body.Entry("properties"); e != nil && len(e.Value.Entries)+len(e.Value.Items) == 0 {
		f.errorf(e.Pos, "the properties of data type %q are empty; define one, or remove the key", t.Name)
	}
	for key := range strings.FieldsSeq(scalarKeys) {
		if e := body.Entry(key); e != nil && t.scalar == nil {
			f.errorf(e.Pos, "%s belongs to a data type that derives from scalar", key)
		}
	}
}

func replace[T comparable](list []T, old, next T) []T {
	if i := slices.Index(list, old); i >= 0 {
		list[i] = next
		return list
	}
	return append(list, next)
}

// typeList reads a list of names of types, each of one of the kinds. To be listed is not to be used.
func (f *File) typeList(body *yamlfile.Node, key string, inherited []*Type, kinds ...Kind) []*Type {
	if body.Get(key).IsNull() {
		return inherited
	}
	var types []*Type
	uses := f.uses
	for _, name := range f.names(body.Get(key), key) {
		t := f.lookup(kinds[0], name)
		if t == nil {
			t = f.lookup(kinds[len(kinds)-1], name)
		}
		if t == nil {
			f.resolve(kinds[0], name)
			continue
		}
		if f.isV2() && !t.IsAny(inherited) {
			f.errorf(name.Pos, "%s may only narrow the inherited list, and %s derives from nothing in it", key, t.Name)
		}
		types = append(types, t)
	}
	f.uses = uses
	return types
}

func (f *File) allowed(body *yamlfile.Node, inherited Allowed) Allowed {
	return Allowed{
		Sources:       f.typeList(body, "valid_source_node_types", inherited.Sources, NodeType),
		Targets:       f.typeList(body, "valid_target_node_types", inherited.Targets, NodeType),
		Capabilities:  f.typeList(body, "valid_capability_types", inherited.Capabilities, CapabilityType),
		Relationships: f.typeList(body, "valid_relationship_types", inherited.Relationships, RelationshipType),
	}
}

var capabilityKeys = keys("type description properties attributes", "valid_source_types occurrences", "valid_source_node_types valid_relationship_types")

func (f *File) capability(e yamlfile.Entry, inherited *Capability) *Capability {
	c, body := copyOf(inherited), e.Value
	if !body.IsScalar() {
		f.object(body, "capability "+e.Name, f.keys(capabilityKeys)...)
	}
	t := f.resolve(CapabilityType, shortForm(body, "type"))
	if inherited == nil {
		if !body.IsScalar() {
			f.require(body, "type", "capability", e)
		}
		c.Name, c.Occurrences = e.Name, Occurrences{1, unbounded}
		if t == nil {
			t = Normative(CapabilityType, "Root")
		}
	}
	if t != nil && t != c.Type {
		if !t.Is(c.Type) {
			f.tolerate(e.Pos, "capability %q has type %s, which does not derive from the inherited %s", e.Name, t.Name, c.Type.Name)
		}
		c.Type, c.Properties, c.Attributes, c.ValidSources, c.Allowed = t, t.Properties, t.Attributes, t.Valid, t.Allowed
	}
	c.Properties = f.refinements(body.Get("properties"), capabilityProperty, c.Properties, c.Type)
	c.Attributes = f.refinements(body.Get("attributes"), attribute, c.Attributes, c.Type)
	c.Allowed = f.allowed(body, c.Allowed)
	c.ValidSources = f.typeList(body, "valid_source_types", c.ValidSources, NodeType)
	c.Occurrences = f.occurrences(body, c.Occurrences)
	return c
}
