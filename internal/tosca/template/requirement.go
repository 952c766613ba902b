package template

import (
	"cmp"
	"slices"

	"terraform.local/nubes/internal/suggest"
	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

// Requirement is the definition of a requirement in a node type. A type is nil where any will do.
type Requirement struct {
	Name             string
	Capability, Node *Type
	Relationship     *Type
	// Interfaces are those of the relationship, as the definition refines them.
	Interfaces  map[string]*Interface
	Occurrences Occurrences
	Filter      *Filter

	// capabilityName is set where the definition names a capability of Node.
	capabilityName string
	builtIn        bool
}

// CountRange returns the Occurrences in TOSCA 2.0, whose Simple Profile makes no requirement mandatory.
func (r *Requirement) CountRange() Occurrences {
	if r.builtIn {
		return Occurrences{0, r.Occurrences.Max}
	}
	return r.Occurrences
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

	// The rest is of TOSCA 2.0. Index picks one copy of Target, and Count is 1 if unset.
	Index, Count value.Expr
	Optional     bool
	// Implicit marks the need that a mandatory requirement gets if the template assigns none.
	Implicit   bool
	Allocation map[string]Assignment
	// Scopes holds "internal" and "external", in the order in which to search.
	Scopes []string
}

var (
	requirementKeys = keys("capability node relationship description node_filter", "occurrences", "count_range")
	linkKeys        = keys("type interfaces description", "", "properties attributes")
	needKeys        = keys("node capability relationship node_filter description", "occurrences", "count optional allocation directives")
)

func (f *File) requirement(e yamlfile.Entry, inherited *Requirement) *Requirement {
	r, body := copyOf(inherited), e.Value
	if !body.IsScalar() {
		f.object(body, "requirement "+e.Name, f.keys(requirementKeys)...)
	}
	if inherited == nil {
		r.Name, r.Occurrences = e.Name, (Occurrences{1, 1})
		if f.isV2() {
			r.Occurrences = Occurrences{0, unbounded}
		}
		if !body.IsScalar() && (body.Get("node") == nil || f.isV2()) {
			f.require(body, "capability", "requirement", e)
		}
	} else if f.isV2() {
		r.Occurrences = inherited.CountRange()
	}
	r.builtIn = f.isNormative()
	r.Node = f.narrowed(NodeType, body.Get("node"), r.Node)
	if name := shortForm(body, "capability"); name.IsScalar() && r.Node != nil && f.lookup(CapabilityType, name) == nil {
		// With a node type, the capability may be given by its name there.
		r.capabilityName = name.Text
		f.postpone(func() {
			if r.Node.Capability(name.Text) == nil {
				f.resolve(CapabilityType, name)
			}
		})
	} else if t := f.narrowed(CapabilityType, name, r.Capability); !name.IsNull() {
		r.Capability, r.capabilityName = t, ""
	}
	f.refineLink(r, body.Get("relationship"))
	bounds := f.occurrences(body, r.Occurrences)
	if f.isV2() && (bounds.Min < r.Occurrences.Min || bounds.Max > r.Occurrences.Max) {
		f.errorf(e.Pos, "count_range %s of requirement %q is not within the inherited %s", bounds, e.Name, r.Occurrences)
	}
	r.Occurrences, r.Filter = bounds, f.refineFilter(body.Get("node_filter"), r.Filter)
	return r
}

// narrowed returns the type that takes the place of an inherited one, from which in TOSCA 2.0 it must derive.
func (f *File) narrowed(kind Kind, name *yamlfile.Node, inherited *Type) *Type {
	t := f.resolve(kind, name)
	if t != nil && f.isV2() && !t.Is(inherited) {
		f.errorf(name.Pos, "%s %s does not derive from the inherited %s", kind, t.Name, inherited.Name)
	}
	return cmp.Or(t, inherited)
}

// refineLink reads the relationship of a requirement definition.
func (f *File) refineLink(r *Requirement, n *yamlfile.Node) {
	if !n.IsScalar() && (f.isV2() || n.Is(yamlfile.Map)) {
		f.object(n, "the relationship of a requirement", f.keys(linkKeys)...)
	}
	if t := f.narrowed(RelationshipType, shortForm(n, "type"), r.Relationship); t != nil && !t.same(r.Relationship) {
		r.Relationship, r.Interfaces = t, t.Interfaces
	}
	if f.isV2() && n.Is(yamlfile.Map) && r.Relationship == nil && n.Get("type") == nil {
		f.errorf(n.Pos, "the relationship of requirement %q has no type", r.Name)
	}
	if properties, attributes := n.Get("properties"), n.Get("attributes"); r.Relationship != nil && cmp.Or(properties, attributes) != nil {
		t := new(*r.Relationship) // the same type, with the definitions of this requirement
		t.Properties, t.Attributes = f.refinements(properties, property, t.Properties, t), f.refinements(attributes, attribute, t.Attributes, t)
		r.Relationship = t
	}
	r.Interfaces = f.interfaces(n.Get("interfaces"), r.Interfaces, inType)
}

func (t *Type) same(other *Type) bool { return other != nil && t.identity == other.identity }

// Unassigned returns the need of a node that leaves a requirement to its definition.
func Unassigned(r *Requirement, at yamlfile.Pos) *Need {
	link := &Relationship{Pos: at, Type: r.Relationship, Interfaces: r.Interfaces}
	if link.Type == nil {
		link.Type = Normative(RelationshipType, "Root")
		link.Interfaces = link.Type.Interfaces
	}
	need := &Need{Requirement: r, Pos: at, TargetType: r.Node, CapabilityType: r.Capability, TargetFilter: r.Filter, Link: link}
	if r.capabilityName != "" && r.Node.Capability(r.capabilityName) != nil {
		need.CapabilityName = r.capabilityName
	}
	return need
}

// Invalid is the Target of a need that was reported as wrong.
const Invalid = "\x00"

func (f *File) needs(t *Topology, n *Node, body *yamlfile.Node) []*Need {
	var all []*Need
	for _, e := range f.sequence(body, "requirements") {
		if def := n.Type.Requirement(e.Name); def != nil {
			all = append(all, f.assignedNeed(t, def, e))
		} else {
			f.errorf(e.Pos, "node type %s has no requirement %q%s", n.Type.Name, e.Name, n.Type.requirementHint(e.Name))
		}
	}
	for _, def := range n.Type.Requirements {
		if least := def.CountRange().Min; f.isV2() && least > 0 && !slices.ContainsFunc(all, func(need *Need) bool { return need.Requirement == def }) {
			need := Unassigned(def, n.Pos)
			need.Implicit, need.Count = true, value.Const(value.Int(int64(least)))
			all = append(all, need)
		}
	}
	return all
}

func (f *File) assignedNeed(t *Topology, def *Requirement, e yamlfile.Entry) *Need {
	need, body, target := Unassigned(def, e.Pos), e.Value, e.Value
	if !body.IsScalar() && (!f.isV2() || !body.Is(yamlfile.List)) {
		f.object(body, "requirement "+e.Name, f.keys(needKeys)...)
		target = body.Get("node")
	}
	f.target(t, need, target)
	if name := body.Get("capability"); f.text(name, "capability") != "" {
		if kind := f.lookup(CapabilityType, name); kind != nil && (!f.isV2() || kind.Is(def.Capability) && def.capabilityName == "") {
			need.CapabilityType, need.CapabilityName = kind, ""
		} else if f.isV2() && def.capabilityName != "" && def.capabilityName != name.Text {
			f.errorf(name.Pos, "the definition of requirement %q names the capability %q, which cannot be changed", e.Name, def.capabilityName)
		} else {
			need.CapabilityName = name.Text
		}
	}
	need.TargetFilter = f.refineFilter(body.Get("node_filter"), need.TargetFilter)
	if given := body.Get("relationship"); !given.IsNull() {
		need.Link = cmp.Or(f.link(t, given, need.Link), need.Link)
		if !need.Link.Type.Is(def.Relationship) {
			f.tolerate(given.Pos, "relationship type %s does not derive from %s, which requirement %q defines", need.Link.Type.Name, def.Relationship.Name, e.Name)
		}
	}
	if !f.isV2() {
		f.occurrences(body, def.Occurrences)
		return need
	}
	need.Count, need.Optional, need.Scopes = f.count(body.Get("count"), "count"), f.flag(body.Get("optional"), "optional"), f.scopes(body)
	for _, share := range f.entries(body.Get("allocation"), "allocation") {
		schema := anything
		if def := copyOf(need.CapabilityType).Properties[share.Name]; def != nil && def.Kind.IsNumeric() {
			schema = &Schema{Kind: def.Kind}
		} else if def != nil {
			f.errorf(share.Pos, "only a number or a scalar can be allocated, and %s is a %s", share.Name, &def.Schema)
		}
		f.postpone(func() {
			has := func(c *Capability) bool { return c.Properties[share.Name] != nil }
			if target := t.nodes[need.Target]; target != nil && !slices.ContainsFunc(target.Type.Capabilities, has) {
				f.errorf(share.Pos, "no capability of node template %q has a property %q to allocate", target.Name, share.Name)
			}
		})
		need.Allocation = extended(need.Allocation)
		need.Allocation[share.Name] = Assignment{share.Pos, f.values(property).read(share.Value, schema, share.Name)}
	}
	return need
}

// target reads the node of a requirement assignment: a template, a type, or in TOSCA 2.0 [template, index].
func (f *File) target(t *Topology, need *Need, name *yamlfile.Node) {
	indexed := f.isV2() && name.Is(yamlfile.List)
	if indexed && len(name.Items) != 2 {
		f.errorf(name.Pos, "requirement %q must name a node template, or one of its copies as [template, index]", need.Name)
		need.Target = Invalid
		return
	} else if indexed {
		name, need.Index = name.Items[0], f.count(name.Items[1], "the index")
	}
	if f.text(name, "node") == "" {
		return
	}
	if _, isTemplate := t.nodes[name.Text]; isTemplate {
		need.Target = name.Text
		return
	}
	if need.TargetType = f.lookup(NodeType, name); need.TargetType == nil || indexed {
		f.errorf(name.Pos, "requirement %q names %q, which is neither a node template nor a node type%s", need.Name, name.Text, Hint(name.Text, t.nodes))
		need.Target = Invalid
	} else if f.isV2() && !need.TargetType.Is(need.Node) {
		f.errorf(name.Pos, "node type %s does not derive from %s, which requirement %q defines", need.TargetType.Name, need.Node.Name, need.Name)
	}
}

var countSchema = &Schema{Kind: value.Integer, Constraints: []value.Constraint{{Operator: "greater_or_equal", Operand: value.Int(0)}}}

func (f *File) count(n *yamlfile.Node, what string) value.Expr {
	return f.values(property).read(n, countSchema, what)
}

// The scopes of a requirement or capability.
const (
	Internal = "internal"
	External = "external"
)

func (f *File) scopes(body *yamlfile.Node) []string {
	var all []string
	for _, name := range f.names(body.Get("directives"), "directives") {
		if name.Text != Internal && name.Text != External {
			f.errorf(name.Pos, "unknown directive %q%s", name.Text, suggest.Hint(name.Text, []string{Internal, External}))
		}
		all = append(all, name.Text)
	}
	return all
}

// link reads the relationship of a requirement assignment: a template's name, a type's name, or an inline template.
func (f *File) link(t *Topology, n *yamlfile.Node, defined *Relationship) *Relationship {
	kind, interfaces := defined.Type, defined.Interfaces
	if name := shortForm(n, "type"); !name.IsNull() {
		if named, isTemplate := t.relationships[name.Text]; isTemplate && (!f.isV2() || n.IsScalar() && f.lookup(RelationshipType, name) == nil) {
			return named
		}
		given := f.resolve(RelationshipType, name)
		if given == nil {
			return nil
		} else if !given.same(kind) {
			kind, interfaces = given, given.Interfaces
		}
	}
	if n.IsScalar() {
		return &Relationship{Pos: n.Pos, Type: kind, Interfaces: interfaces}
	}
	return f.relationship(n.Pos, n, kind, interfaces)
}
