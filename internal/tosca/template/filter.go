package template

import (
	"slices"

	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

// Filter is a node filter. All its clauses must hold.
type Filter struct{ Clauses []Clause }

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
	f.object(n, "a node filter", "properties", "capabilities")
	filter := &Filter{Clauses: f.clauses(n.Get("properties"), Clause{})}
	for _, e := range f.sequence(n.Get("capabilities"), "capabilities") {
		f.object(e.Value, "a capability filter", "properties")
		of := Clause{Capability: e.Name, CapabilityType: f.lookup(CapabilityType, &yamlfile.Node{Pos: e.Pos, Text: e.Name})}
		filter.Clauses = append(filter.Clauses, f.clauses(e.Value.Get("properties"), of)...)
	}
	return filter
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
