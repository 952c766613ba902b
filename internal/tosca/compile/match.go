package compile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform.local/nubes/internal/secret"
	"terraform.local/nubes/internal/tosca/template"
	"terraform.local/nubes/internal/tosca/value"
)

// wanted is what a need asks of a capability, whatever its values.
type wanted struct {
	node, capability, relationship *template.Type
	name                           string
}

func wantedBy(need *template.Need) wanted {
	return wanted{need.TargetType, need.CapabilityType, need.Link.Type, need.CapabilityName}
}

func (w wanted) String() string {
	text := "a capability"
	if w.name != "" {
		text += fmt.Sprintf(" %q", w.name)
	}
	if w.capability != nil {
		text += " of type " + w.capability.Name
	}
	return text
}

// offeredBy returns the capabilities of a node that fit, first those that the relationship type lists as valid.
func (w wanted) offeredBy(n *node) []*entity {
	var valid, others []*entity
	for _, c := range n.capabilities {
		switch {
		case !c.kind.Is(w.capability) || w.name != "" && w.name != c.definition.Name:
		case c.kind.IsAny(w.relationship.Valid):
			valid = append(valid, c)
		default:
			others = append(others, c)
		}
	}
	return append(valid, others...)
}

// offers returns the capabilities in the scope that fit.
func (s *scope) offers(w wanted) []*entity {
	offers, known := s.matches[w]
	if !known {
		for _, n := range s.members {
			if n.kind.Is(w.node) && !n.template.Select {
				offers = append(offers, w.offeredBy(n)...)
			}
		}
		s.matches[w] = offers
	}
	return offers
}

// demand is a property that filters compare for equality, of the offers for something.
type demand struct {
	wanted
	capability, property string
}

// shortlist returns fewer offers if the filter demands a certain text, so that thousands of nodes that each look for
// their own target do not each look at all.
func (n *node) shortlist(need *template.Need) []*entity {
	s, w := n.scope, wantedBy(need)
	if need.TargetFilter == nil {
		return s.offers(w)
	}
	for _, clause := range need.TargetFilter.Clauses {
		if clause.Operator != "equal" || !clause.Operand.Known() {
			continue
		}
		key := demand{w, clause.Capability, clause.Property}
		if _, known := s.byText[key]; !known {
			s.byText[key] = indexByText(s.offers(w), clause)
		}
		if offers := s.byText[key][clause.Operand.Text()]; len(offers) > 0 {
			return offers
		}
	}
	return s.offers(w)
}

// indexByText returns nil unless the property is a literal string in every offer.
func indexByText(offers []*entity, clause template.Clause) map[string][]*entity {
	index := map[string][]*entity{}
	for _, c := range offers {
		holder := c.node.entity
		if clause.Capability != "" {
			holder = c.node.capability(clause.Capability)
		}
		if holder == nil || holder.properties[clause.Property] == nil || holder.properties[clause.Property].Kind != value.String || !holder.isLiteral(clause.Property) {
			return nil
		}
		text := holder.property(clause.Property).Text()
		index[text] = append(index[text], c)
	}
	return index
}

// search finds the target of a need that names none: the first that fits, if possible one that the requirement does
// not use yet and that lists the node's type as a valid source.
func (n *node) search(need *template.Need, taken []*relationship, unassigned bool) *relationship {
	const reasonsShown = 5
	var best, rival *entity
	var reasons []string
	bestFlaws := 0
	for _, c := range n.shortlist(need) {
		if c.node == n || !hasRoom(c) {
			continue
		}
		if why := n.fails(need.TargetFilter, c.node); why != "" {
			if len(reasons) < reasonsShown {
				reasons = append(reasons, fmt.Sprintf("\n  %s: %s", c.node.template.Name, why))
			}
			continue
		}
		flaws := 0
		if slices.ContainsFunc(taken, func(r *relationship) bool { return r.target == c }) {
			flaws++
		}
		if !n.kind.IsAny(c.definition.ValidSources) {
			flaws += 2
		}
		if best == nil || flaws < bestFlaws {
			best, rival, bestFlaws = c, nil, flaws
		} else if flaws == bestFlaws && rival == nil && c.node != best.node {
			rival = c
		}
		if rival != nil && bestFlaws == 0 {
			break
		}
	}
	switch {
	case best == nil && unassigned && n.template.Substitute && n.substitute() == nil:
		return nil // the substitute may not need it
	case best == nil:
		on := ""
		if need.TargetType != nil {
			on = " on a " + need.TargetType.Name
		}
		n.scope.problems.Errorf(need.Pos, "requirement %q of %s has no candidate: it needs %s%s%s", need.Name, n, wantedBy(need), on, strings.Join(reasons, ""))
		return nil
	case rival != nil && need.Occurrences.Min <= 1:
		n.scope.problems.Warnf(need.Pos, "requirement %q of %s takes %s, but %s fits too; name the one you mean", need.Name, n, best.node, rival.node)
	}
	return n.connect(need, best)
}

// fails returns why a node does not pass a filter that is written here, or "". What only a check does not know passes.
func (p place) fails(filter *template.Filter, n *node) string {
	if filter == nil {
		return ""
	}
	for _, clause := range filter.Clauses {
		holders := []*entity{n.entity}
		if c := n.capability(clause.Capability); c != nil {
			holders = []*entity{c}
		} else if clause.Capability != "" {
			holders = slices.DeleteFunc(slices.Clone(n.capabilities), func(c *entity) bool {
				return clause.CapabilityType == nil || !c.kind.Is(clause.CapabilityType)
			})
		}
		why := fmt.Sprintf("it has no capability %q", clause.Capability)
		for _, holder := range holders {
			if why = p.breaks(clause, holder); why == "" {
				break
			}
		}
		if why != "" {
			return why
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
		if p.scope.validating || p.scope.problems.Errors() > 0 {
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

// actual returns the node itself or, for one with the select directive, the one that it stands for. That is nil if
// there is none.
func (n *node) actual() *node {
	if !n.template.Select {
		return n
	}
	if n.selected {
		return n.selection
	}
	n.selected = true
	if n.scope.validating {
		n.selection = n
		return n
	}
	var fitting []*node
	var report strings.Builder
	for s := n.scope; s != nil && len(fitting) == 0; s = s.outside() {
		for _, other := range s.members {
			if other.template.Select || !other.kind.Is(n.kind) || n.isInside(other) {
				continue
			}
			why := n.fails(n.template.Filter, other)
			if fmt.Fprintf(&report, "\n  %s: %s", other.id, cmp.Or(why, "fits")); why == "" {
				fitting = append(fitting, other)
			}
		}
	}
	if len(fitting) != 1 {
		n.scope.problems.Errorf(n.pos, "%s must select one %s of the topology, but %d fit%s", n, n.kind.Name, len(fitting), &report)
		return nil
	}
	n.selection = fitting[0]
	return n.selection
}

func (s *scope) outside() *scope {
	if s.parent == nil {
		return nil
	}
	return s.parent.scope
}

func (n *node) isInside(other *node) bool {
	return n.scope.parent != nil && (n.scope.parent == other || n.scope.parent.isInside(other))
}
