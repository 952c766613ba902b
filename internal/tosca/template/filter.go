package template

import (
	"cmp"
	"slices"

	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

// Filter is a node filter. All its clauses must hold, and all its conditions, which are those of TOSCA 2.0.
type Filter struct {
	Clauses    []Clause
	Conditions []*Formula
}

// Clause tests one property of a node, or of a capability that is given by name or type.
type Clause struct {
	Pos            yamlfile.Pos
	Capability     string
	CapabilityType *Type
	Property       string
	Operator       string
	Operand        value.Expr
}

func (f *File) filter(n *yamlfile.Node) *Filter {
	if n.IsNull() {
		return nil
	}
	if f.isV2() {
		return &Filter{Conditions: f.conditions(n, "a filter")}
	}
	f.object(n, "a node filter", "properties", "capabilities")
	filter := &Filter{Clauses: f.clauses(n.Get("properties"), Clause{})}
	for _, e := range f.sequence(n.Get("capabilities"), "capabilities") {
		f.object(e.Value, "a capability filter", "properties")
		of := Clause{Capability: e.Name, CapabilityType: f.lookup(CapabilityType, &yamlfile.Node{Pos: e.Pos, Text: e.Name})}
		filter.Clauses = append(filter.Clauses, f.clauses(e.Value.Get("properties"), of)...)
	}
	return filter
}

// refineFilter returns the filter that follows from an inherited one, which it replaces or, in TOSCA 2.0, adds to.
func (f *File) refineFilter(n *yamlfile.Node, inherited *Filter) *Filter {
	filter := f.filter(n)
	if filter != nil && inherited != nil && f.isV2() {
		return &Filter{inherited.Clauses, slices.Concat(inherited.Conditions, filter.Conditions)}
	}
	return cmp.Or(filter, inherited)
}

// conditions reads a boolean call of TOSCA 2.0 as the conditions that it joins by $and.
func (f *File) conditions(n *yamlfile.Node, what string) []*Formula {
	if n.IsNull() {
		return nil
	}
	if parts := n.Get("$and"); len(n.Entries) == 1 && parts.Is(yamlfile.List) && len(parts.Items) > 0 {
		var all []*Formula
		for _, part := range parts.Items {
			all = append(all, f.conditions(part, what)...)
		}
		return all
	}
	if !isFormula(n) && !n.Is(yamlfile.Boolean) {
		f.errorf(n.Pos, "%s must be one boolean call%swrite it like { $equal: [{ $get_property: [SELF, NAME] }, VALUE] }, and join several with $and", what, inV2)
		return nil
	}
	return []*Formula{f.values(property).formula(n, booleanSchema, what)}
}

func (f *File) clauses(n *yamlfile.Node, clause Clause) []Clause {
	var all []Clause
	for _, e := range f.sequence(n, "properties") {
		clause.Pos, clause.Property = e.Pos, e.Name
		for _, test := range f.tests(e) {
			clause.Operator, clause.Operand = test.Name, f.values(property).read(test.Value, anything, e.Name)
			if clause.Operand.Known() {
				f.constraint(test, value.Any)
			}
			all = append(all, clause)
		}
	}
	return all
}

// tests reads what is demanded of one name: a constraint, a list of them, or a bare value that it must equal.
func (f *File) tests(e yamlfile.Entry) []yamlfile.Entry {
	n := e.Value
	if n.Is(yamlfile.Map) && !isCall(n) || len(n.Items) > 0 && n.Items[0].Is(yamlfile.Map) {
		return slices.DeleteFunc(slices.Clone(f.sequence(n, e.Name)), func(test yamlfile.Entry) bool { return !f.isOperator(test) })
	}
	return []yamlfile.Entry{{Name: "equal", Pos: e.Pos, Value: n}}
}
