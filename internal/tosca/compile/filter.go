package compile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform.local/nubes/internal/secret"
	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/tosca/template"
	"terraform.local/nubes/internal/tosca/value"
)

// fails returns why a node does not pass a filter that is written here, or "". What only a check does not know passes.
// In the conditions of TOSCA 2.0, SELF is that node, unless the place is a relationship to it.
func (p place) fails(filter *template.Filter, n *node) string {
	if filter == nil {
		return ""
	}
	for _, clause := range filter.Clauses {
		why := fmt.Sprintf("it has no capability %q", clause.Capability)
		for _, holder := range n.holders(clause.Capability, clause.CapabilityType) {
			if why = p.breaks(clause, holder); why == "" {
				break
			}
		}
		if why != "" {
			return why
		}
	}
	p.probing = true
	if p.link == nil {
		p.self = n.entity
	}
	for _, condition := range filter.Conditions {
		switch holds := condition.Evaluate(p.resolve, p.scope.problems); {
		case !holds.Known() && !p.scope.mayBeUnknown():
			return fmt.Sprintf("%s is not known before deployment", condition)
		case holds.Known() && holds.Value != true:
			return fmt.Sprintf("%s does not hold", condition)
		}
	}
	return ""
}

func (p place) breaks(clause template.Clause, e *entity) string {
	name := e.key(clause.Property)
	def, v, operand := e.properties[clause.Property], e.property(clause.Property), p.evaluate(clause.Operand)
	constraint := value.Constraint{Operator: clause.Operator, Operand: operand.Value}
	switch {
	case !v.Known() || !operand.Known():
		if p.scope.mayBeUnknown() {
			return ""
		}
		return name + " is not known before deployment"
	case v.Unset():
		return fmt.Sprintf("%s is not set, and must be %s", name, constraint)
	case constraint.Holds(def.Kind, v.Value):
		return ""
	case secret.IsName(name):
		return name + " does not fit"
	}
	return fmt.Sprintf("%s is %s, and must be %s", name, v.Text(), constraint)
}

// holders returns what a filter means by the name of a capability or of its type. No name means the node.
func (n *node) holders(name string, kind *template.Type) []*entity {
	if name == "" {
		return []*entity{n.entity}
	} else if c := n.capability(name); c != nil {
		return []*entity{c}
	}
	return slices.DeleteFunc(slices.Clone(n.capabilities), func(c *entity) bool { return kind == nil || !c.kind.Is(kind) })
}

// tests returns the parts of a filter by which a pool can rule offers out. The filter stands in the place that at
// gives for an offer.
func (n *node) tests(filter *template.Filter, at func(*entity) place) []test {
	if filter == nil {
		return nil
	}
	var all []test
	for _, clause := range filter.Clauses {
		if operand := n.evaluate(clause.Operand); operand.Known() {
			r := reading{capability: clause.Capability, capabilityType: clause.CapabilityType, property: clause.Property}
			constraint := value.Constraint{Operator: clause.Operator, Operand: operand.Value}
			all = append(all, test{
				reads: []reading{r}, constraint: constraint, key: testKey{text: fmt.Sprint(r, constraint), scope: n.scope},
				passes: func(c *entity) bool {
					return n.fails(&template.Filter{Clauses: []template.Clause{clause}}, c.node) == ""
				},
			})
		}
	}
	for _, condition := range filter.Conditions {
		t, shared := test{key: testKey{text: value.JSON(condition.Expr), scope: n.scope}}, true
		condition.Expr.Walk(func(call value.Expr) {
			if r, isReading := n.readingOf(call); isReading {
				t.reads = append(t.reads, r)
			} else if dependsOnPlace(call) {
				shared = false
			}
		})
		if shared {
			t.passes = func(c *entity) bool {
				return at(c).fails(&template.Filter{Conditions: []*template.Formula{condition}}, c.node) == ""
			}
		}
		t.constraint = n.constraintOf(condition.Expr)
		all = append(all, t)
	}
	return all
}

// dependsOnPlace reports whether a call of TOSCA 2.0 may give another result in another node.
func dependsOnPlace(call value.Expr) bool {
	return slices.Contains([]value.Function{
		template.PropertyOf, template.AttributeOf, template.ArtifactOf, template.AllocationLeft, template.NodeIndex, template.RelationshipIndex, template.Declared,
	}, call.Function)
}

// readingOf returns the property of an offer that a call in one of the node's filters reads, if it reads just that.
func (n *node) readingOf(call value.Expr) (reading, bool) {
	var path []string
	for _, arg := range call.Args {
		word, _ := arg.Value.(string)
		path = append(path, word)
	}
	if call.Function != template.PropertyOf || path[0] != "SELF" || slices.Contains(path, "") {
		return reading{}, false
	}
	path = path[1:]
	if !n.template.Select {
		if len(path) == 2 && path[0] == "CAPABILITY" {
			return reading{ofOffer: true, property: path[1]}, true
		} else if path[0] != "TARGET" {
			return reading{}, false
		}
		path = path[1:]
	}
	if len(path) == 3 && path[0] == "CAPABILITY" {
		return reading{capability: path[1], property: path[2]}, true
	}
	return reading{property: strings.Join(path, "")}, len(path) == 1
}

// mirrored holds each comparison, and what it is with its arguments swapped.
var mirrored = map[string]string{
	"equal": "equal", "greater_than": "less_than", "less_than": "greater_than",
	"greater_or_equal": "less_or_equal", "less_or_equal": "greater_or_equal", "valid_values": "",
}

// constraintOf returns what a condition demands of a property of an offer, if it compares that with a value that is
// the same for every offer.
func (n *node) constraintOf(condition value.Expr) value.Constraint {
	operator := strings.TrimPrefix(string(condition.Function), "$")
	swapped, isComparison := mirrored[operator]
	if !isComparison {
		return value.Constraint{}
	}
	subject, other := condition.Args[0], condition.Args[1]
	if _, isReading := n.readingOf(subject); !isReading {
		subject, other, operator = other, subject, swapped
	}
	_, usable := n.readingOf(subject)
	other.Walk(func(call value.Expr) {
		ofSource := call.Function == template.PropertyOf && (call.Args[0].Text() != "SELF" || call.Args[1].Text() == "SOURCE" && !n.template.Select)
		usable = usable && (!dependsOnPlace(call) || ofSource || call.Function == template.NodeIndex)
	})
	if !usable {
		return value.Constraint{}
	}
	var problems source.Problems
	operand := template.Reduce(other, nil, n.before(nil, 0).resolve, &problems)
	// A version or a timestamp would give its own order to a string.
	if s := operand.Schema; !operand.Known() || s != nil && cmp.Or(s.Element().Kind, s.Kind) != value.String && !cmp.Or(s.Element().Kind, s.Kind).IsNumeric() {
		return value.Constraint{}
	}
	return value.Constraint{Operator: operator, Operand: operand.Value}
}
