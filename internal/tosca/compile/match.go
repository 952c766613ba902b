package compile

import (
	"fmt"
	"slices"
	"strings"

	"terraform.local/nubes/internal/tosca/template"
)

// wanted is what a need asks of a capability, whatever its values.
type wanted struct {
	node, capability, relationship *template.Type
	name                           string
	// template names the one whose copies are asked, for a source of that type. whole asks for nodes, not capabilities.
	template string
	source   *template.Type
	whole    bool
}

func wantedBy(need *template.Need) wanted {
	return wanted{node: need.TargetType, capability: need.CapabilityType, relationship: need.Link.Type, name: need.CapabilityName}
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

// describe adds to String where the capability must be: on the copies of a template, if one is named.
func (w wanted) describe(template string) string {
	switch {
	case template != "":
		return fmt.Sprintf("%s on node %q", w, template)
	case w.node != nil:
		return fmt.Sprintf("%s on a %s", w, w.node.Name)
	}
	return w.String()
}

// offeredBy returns the capabilities of a node that fit, first those that the relationship type lists as valid.
func (w wanted) offeredBy(n *node) []*entity {
	if w.whole {
		return []*entity{n.entity}
	}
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

// pool returns the offers in the scope that fit.
func (s *scope) pool(w wanted) *pool {
	if s.pools[w] == nil {
		var offers []*entity
		for _, n := range s.members {
			if n.kind.Is(w.node) && !n.template.Select {
				offers = append(offers, w.offeredBy(n)...)
			}
		}
		s.keep(w, offers)
	}
	return s.pools[w]
}

func (s *scope) keep(w wanted, offers []*entity) {
	if s.pools == nil {
		s.pools = map[wanted]*pool{}
	}
	s.pools[w] = &pool{offers: offers}
}

// search finds the target of a need that names none: the first that fits, if possible one that lists the node's type
// as a valid source and that the requirement does not use yet.
func (n *node) search(need *template.Need, taken []*relationship, unassigned bool) *relationship {
	p := n.scope.pool(wantedBy(need))
	tests := n.tests(need.TargetFilter, func(c *entity) place { return n.toward(need, c) })
	acceptsSource := func(c *entity) bool { return n.kind.IsAny(c.definition.ValidSources) }
	best, alternative := n.best(need, taken, p, append(slices.Clip(tests), test{key: testKey{source: n.kind}, passes: acceptsSource}), acceptsSource)
	if best == nil {
		best, alternative = n.best(need, taken, p, tests, func(*entity) bool { return true })
	}
	switch {
	case best == nil && unassigned && n.template.Substitute && n.substitute() == nil:
		return nil // the substitute may not need it
	case best == nil:
		why := reasons(p.offers[p.firstWithRoom("", hasRoom):], func(c *entity) string {
			if c.node == n || !hasRoom(c) {
				return ""
			}
			return n.toward(need, c).fails(need.TargetFilter, c.node)
		})
		n.scope.problems.Errorf(need.Pos, "requirement %q of %s has no candidate: it needs %s%s", need.Name, n, wantedBy(need).describe(""), why)
		return nil
	case alternative != nil && need.Occurrences.Min <= 1:
		n.warnOfAmbiguity(need, best.node, alternative.node)
	}
	return n.connect(need, best)
}

// toward returns the place of the filter of a need. One that a type of TOSCA 2.0 gave it stands in the relationship.
func (n *node) toward(need *template.Need, c *entity) place {
	if need.TargetFilter == nil || need.TargetFilter.Conditions == nil {
		return n.place
	}
	return n.newRelationship(need, need.Link, c).place
}

// best returns the first offer that fits, and one of another node that fits as well.
func (n *node) best(need *template.Need, taken []*relationship, p *pool, tests []test, eligible func(*entity) bool) (best, alternative *entity) {
	bestIsTaken := false
	for c := range p.shortlist(tests, p.firstWithRoom("", hasRoom), len(p.offers)) {
		if c.node == n || !hasRoom(c) || !eligible(c) || n.toward(need, c).fails(need.TargetFilter, c.node) != "" || n.forbidden(need, c) != "" {
			continue
		}
		isTaken := slices.ContainsFunc(taken, func(r *relationship) bool { return r.target == c })
		if best == nil || bestIsTaken && !isTaken {
			best, alternative, bestIsTaken = c, nil, isTaken
		} else if isTaken == bestIsTaken && alternative == nil && c.node != best.node {
			alternative = c
		}
		if alternative != nil && !bestIsTaken {
			break
		}
	}
	return best, alternative
}

func (n *node) warnOfAmbiguity(need *template.Need, target, alternative *node) {
	n.scope.problems.Warnf(need.Pos, "requirement %q of %s takes %s, but %s fits too; name the one you mean", need.Name, n, target, alternative)
}

const maxNodesShown = 5

// reasons lists the first few offers of which something is said, a line each.
func reasons(offers []*entity, verdict func(*entity) string) string {
	var lines []string
	for i := 0; i < len(offers) && len(lines) < maxNodesShown; i++ {
		if why := verdict(offers[i]); why != "" {
			lines = append(lines, fmt.Sprintf("\n  %s: %s", offers[i].node.id, why))
		}
	}
	return strings.Join(lines, "")
}
