package compile

import (
	"fmt"
	"slices"
	"strconv"
)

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
	fitting := n.selectable()
	if len(fitting) == 1 {
		n.selection = fitting[0]
		return n.selection
	}
	report, count := "", "several"
	for _, other := range fitting {
		report += fmt.Sprintf("\n  %s: fits", other.id)
	}
	for s := n.scope; s != nil && len(fitting) == 0; s = s.outside() {
		report += reasons(s.pool(wanted{node: n.kind, whole: true}).offers, func(other *entity) string { return n.fails(n.template.Filter, other.node) })
	}
	if len(fitting) < maxNodesShown {
		count = strconv.Itoa(len(fitting))
	}
	n.scope.problems.Errorf(n.pos, "%s must select one %s of the topology, but %s fit%s", n, n.kind.Name, count, report)
	return nil
}

// selectable returns the first few nodes that fit: the targets that a requirement mapping hands in, or else nodes of
// the nearest scope that has any.
func (n *node) selectable() []*node {
	var fitting []*node
	outer, _ := n.outerRelationships("")
	for _, r := range outer {
		if target := r.target.node; target.kind.Is(n.kind) && n.fails(n.template.Filter, target) == "" && !slices.Contains(fitting, target) {
			fitting = append(fitting, target)
		}
	}
	if len(outer) > 0 {
		return fitting
	}
	tests := n.tests(n.template.Filter, func(*entity) place { return n.place })
	for s := n.scope; s != nil && len(fitting) == 0; s = s.outside() {
		p := s.pool(wanted{node: n.kind, whole: true})
		for other := range p.shortlist(tests, 0, len(p.offers)) {
			if other.node != n && !n.isInside(other.node) && n.fails(n.template.Filter, other.node) == "" {
				fitting = append(fitting, other.node)
			}
			if len(fitting) == maxNodesShown {
				break
			}
		}
	}
	return fitting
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
