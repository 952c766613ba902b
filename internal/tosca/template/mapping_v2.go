package template

import (
	"cmp"
	"slices"
	"strconv"

	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

// All is the index of TOSCA 2.0 that stands for every one.
const All = "ALL"

// LinkAttribute gives a value to an attribute of one relationship of a requirement. If Index is All, the value is a
// list with an item for each.
type LinkAttribute struct {
	Requirement, Index, Name string
	Value                    value.Expr
}

// readV2 reads the mappings of TOSCA 2.0, in which capabilities and requirements carry no values.
func (r mappingReader) readV2(body *yamlfile.Node) {
	for _, e := range r.pairs(body.Get("properties"), "properties") {
		r.propertyPath(e)
	}
	for _, e := range r.pairs(body.Get("attributes"), "attributes") {
		r.attributePath(e)
	}
	for _, e := range r.entries(body.Get("capabilities"), "capabilities") {
		r.capability(e)
	}
	for _, e := range r.entries(body.Get("interfaces"), "interfaces") {
		r.operations(e)
	}
	byName := map[string][]share{}
	for _, item := range r.items(body.Get("requirements"), "requirements") {
		for _, e := range r.pairs(item, "an item of requirements") {
			if name, s := r.share(e); name != "" {
				byName[name] = append(byName[name], s)
			}
		}
	}
	for name, shares := range byName {
		r.route(r.Type.Requirement(name), shares)
	}
}

// outerValue is the key of a property or attribute mapping.
type outerValue struct {
	capability, requirement, index, name string
	schema                               *Schema
}

// outer reads NAME, [CAPABILITY, capability, NAME] or [RELATIONSHIP, requirement, optional index, NAME]. The schema is
// nil if that was reported.
func (r mappingReader) outer(e yamlfile.Entry, what role) outerValue {
	v, owner := outerValue{name: e.Name}, r.Type
	properties, attributes := owner.Properties, owner.Attributes
	switch steps := copyOf(e.Key).Items; {
	case e.Key == nil:
	case len(steps) == 3 && steps[0].Text == "CAPABILITY":
		v.capability, v.name = steps[1].Text, steps[2].Text
		c := owner.Capability(v.capability)
		if c == nil {
			r.lacks(yamlfile.Entry{Name: v.capability, Pos: steps[1].Pos}, "capability", owner.capabilityHint(v.capability))
			return v
		}
		owner, properties, attributes = c.Type, c.Properties, c.Attributes
	case (len(steps) == 3 || len(steps) == 4 && isIndex(steps[2])) && steps[0].Text == "RELATIONSHIP":
		v.requirement, v.index, v.name = steps[1].Text, "0", steps[len(steps)-1].Text
		if len(steps) == 4 {
			v.index = steps[2].Text
		}
		def := owner.Requirement(v.requirement)
		if def == nil {
			r.lacks(yamlfile.Entry{Name: v.requirement, Pos: steps[1].Pos}, "requirement", owner.requirementHint(v.requirement))
			return v
		}
		owner = Unassigned(def, e.Pos).Link.Type
		properties, attributes = owner.Properties, owner.Attributes
	default:
		r.errorf(e.Pos, "expected the name of a %s, [CAPABILITY, capability, name] or [RELATIONSHIP, requirement, index, name]", what)
		return v
	}
	def, known := properties[v.name], properties
	if what == attribute {
		def, known = cmp.Or(attributes[v.name], def), attributes
	}
	if def == nil {
		r.errorf(e.Pos, "%s %s has no %s %q%s", owner.Kind, owner.Name, what, v.name, Hint(v.name, known))
		return v
	}
	v.schema = &def.Schema
	if v.index == All {
		v.schema = &Schema{Kind: value.List, Entry: v.schema}
	}
	return v
}

func isIndex(n *yamlfile.Node) bool {
	_, err := strconv.ParseUint(n.Text, 10, 31)
	return err == nil || n.Text == All
}

// inner returns the input or output that a mapping names, or nil.
func (r mappingReader) inner(e yamlfile.Entry, what string, defs map[string]*Parameter) *Parameter {
	name := sole(cmp.Or(e.Value.Get("mapping"), e.Value))
	switch {
	case name == nil:
		r.errorf(e.Pos, "%s must be mapped to the name of an %s", e.Name, what)
		return nil
	case name != e.Value:
		r.errorf(e.Pos, "%s must be mapped to the bare name of an %s%swrite \"%[1]s: %[4]s\"", e.Name, what, inV2, name.Text)
	case defs[name.Text] == nil:
		r.errorf(name.Pos, "%s is mapped to the undeclared %s %q%s", e.Name, what, name.Text, Hint(name.Text, defs))
	}
	return defs[name.Text]
}

func (r mappingReader) propertyPath(e yamlfile.Entry) {
	from, to := r.outer(e, property), r.inner(e, "input", r.topology.Inputs)
	switch {
	case from.schema == nil || to == nil:
	case !to.acceptsV2(from.schema):
		r.errorf(e.Pos, "property %s has type %s, but is mapped to input %q of type %s", e.Name, from.schema, to.Name, &to.Schema)
	case e.Key == nil:
		r.Inputs[to.Name] = e.Name
	default:
		r.Paths[to.Name] = []value.Expr{value.Const("SELF")}
		for _, step := range e.Key.Items {
			r.Paths[to.Name] = append(r.Paths[to.Name], value.Const(untyped(step.Kind, step.Text)))
		}
	}
}

func (r mappingReader) attributePath(e yamlfile.Entry) {
	to, from := r.outer(e, attribute), r.inner(e, "output", r.topology.Outputs)
	switch {
	case to.schema == nil || from == nil:
	case !to.schema.acceptsV2(&from.Schema):
		r.errorf(e.Pos, "attribute %s has type %s, but is mapped to output %q of type %s", e.Name, to.schema, from.Name, &from.Schema)
	case to.capability != "":
		attributes := extended(r.Fixed[to.capability].Attributes)
		attributes[to.name] = Assignment{e.Pos, from.Default()}
		r.Fixed[to.capability] = Assignments{Attributes: attributes}
	case to.requirement != "":
		r.Links = append(r.Links, LinkAttribute{to.requirement, to.index, to.name, from.Default()})
	default:
		r.Attributes[to.name] = from.Default()
	}
}

// share is one requirement mapping: it takes count relationships of the outer requirement, each to all its members.
type share struct {
	pos     yamlfile.Pos
	count   int
	counted bool
	members []Member
	// mandatory marks a share that leads to a mandatory requirement, and selected one that leads to a node.
	mandatory, selected bool
}

// share reads a requirement mapping and returns the outer requirement, or "" if that was reported.
func (r mappingReader) share(e yamlfile.Entry) (string, share) {
	s := share{pos: e.Pos, count: 1, counted: e.Key != nil}
	if steps := copyOf(e.Key).Items; s.counted {
		if len(steps) != 2 || steps[1].Text != value.Unbounded && (!isIndex(steps[1]) || steps[1].Text == All) {
			r.errorf(e.Pos, "expected the name of a requirement, or [name, count]")
			return "", s
		}
		e.Name, s.count = steps[0].Text, unbounded
		if steps[1].Text != value.Unbounded {
			s.count, _ = strconv.Atoi(steps[1].Text)
		}
	}
	outer := r.Type.Requirement(e.Name)
	if outer == nil {
		r.lacks(e, "requirement", r.Type.requirementHint(e.Name))
		return "", s
	}
	targets := e.Value.Items
	if len(targets) == 0 || len(targets) == 2 && targets[0].IsScalar() && targets[1].IsScalar() && !r.selects(targets[0], targets[1]) {
		targets = []*yamlfile.Node{e.Value}
	}
	for _, e.Value = range targets {
		if e.Value.IsScalar() && r.selects(e.Value) {
			s.members, s.selected = append(s.members, Member{Node: e.Value.Text}), true
		} else if e.Value.IsScalar() {
			r.errorf(e.Value.Pos, "%q is no node template with the select directive; name one, or write [node template, requirement]", e.Value.Text)
		} else if n, m := r.member(e, "requirement"); n != nil && n.Type.Requirement(m.Name) == nil {
			r.innerLacks(e, "requirement", m, n.Type.requirementHint(m.Name))
		} else if n != nil && n.isSatisfied(m.Name) {
			r.errorf(e.Value.Pos, "requirement %q of node template %q has all the targets that it may have; leave it open to map it", m.Name, m.Node)
		} else if n != nil {
			s.members = append(s.members, m)
			s.mandatory = s.mandatory || slices.ContainsFunc(n.Needs, func(need *Need) bool { return need.Name == m.Name && need.Target == "" && !need.Optional })
		}
	}
	return e.Name, s
}

// isSatisfied reports whether the template names as many targets as a requirement may have.
func (n *Node) isSatisfied(requirement string) bool {
	named := 0
	for _, need := range n.Needs {
		if need.Name == requirement && need.Target != "" && need.Count.Unset() {
			named++
		}
	}
	return named >= n.Type.Requirement(requirement).CountRange().Max
}

func (r mappingReader) selects(names ...*yamlfile.Node) bool {
	return !slices.ContainsFunc(names, func(name *yamlfile.Node) bool { return !copyOf(r.topology.nodes[name.Text]).Select })
}

// route deals the relationships of a requirement out to its mappings, first to the mandatory ones. A sole mapping takes them all.
func (r mappingReader) route(outer *Requirement, shares []share) {
	if len(shares) == 1 && !shares[0].counted {
		shares[0].count = unbounded
	}
	last := len(shares) - 1
	if i := slices.IndexFunc(shares[:last], func(s share) bool { return s.count == unbounded }); i >= 0 {
		r.errorf(shares[i+1].pos, "an earlier mapping takes all that is left of requirement %q", outer.Name)
	}
	var first, later []share
	for _, s := range shares {
		if (s.mandatory || s.selected) && s.count != unbounded {
			first = append(first, s)
		} else {
			later = append(later, s)
		}
	}
	from, bounds := 0, outer.CountRange()
	for _, s := range slices.Concat(first, later) {
		to := int(min(int64(from)+int64(s.count), unbounded))
		switch uncertain := s.count != unbounded && to > bounds.Min; {
		case uncertain && s.mandatory:
			r.errorf(s.pos, "this mapping leads to a mandatory requirement, but the count_range of %q is %s, so a node may lack the target; "+
				"raise the lower bound, or make the inner requirement optional", outer.Name, bounds)
		case from >= bounds.Max:
			r.problems.Warnf(s.pos, "this mapping has no effect: the count_range of requirement %q is %s", outer.Name, bounds)
		case uncertain && s.selected:
			r.problems.Warnf(s.pos, "this mapping needs a target that a node may lack: the count_range of requirement %q is %s", outer.Name, bounds)
		}
		for _, m := range s.members {
			r.Requirements[outer.Name] = append(r.Requirements[outer.Name], Route{m, from, to})
		}
		from = to
	}
}
