package compile

import (
	"cmp"
	"fmt"
	"math/big"

	"terraform.local/nubes/internal/tosca/template"
	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

// assignment is a requirement assignment of TOSCA 2.0, which makes a number of relationships.
type assignment struct {
	count int
	// first is the index of its first relationship. Of those from outside a substitute, the open assignments before
	// it take the number in skip.
	first, skip int
	// taken holds the nodes that any assignment of the same requirement leads to.
	taken   map[*node]bool
	begun   bool
	related []*relationship
}

// fulfilCounts follows the rules of TOSCA 2.0.
func (n *node) fulfilCounts(def *template.Requirement, needs []*template.Need, outer []*relationship, _ bool) []*relationship {
	if n.template.Select {
		return nil
	}
	var related []*relationship
	for _, need := range needs {
		related = append(related, n.relate(need)...)
		if need.Target == "" {
			outer = outer[min(n.assignments[need].count, len(outer)):]
		}
	}
	for _, r := range outer {
		related = append(related, n.inherit(r, template.Unassigned(def, n.pos)))
	}
	return related
}

// before returns the place of what a need says before it has a target: its count, index and allocation.
func (n *node) before(need *template.Need, index int) place {
	p := n.place
	p.link = &relationship{need: need, source: n, index: index}
	return p
}

// countAssignments works out the counts of one requirement, and holds them against its count_range.
func (n *node) countAssignments(def *template.Requirement) {
	if n.assignments == nil {
		n.assignments = map[*template.Need]*assignment{}
	}
	needs, taken := n.needsOf(def), map[*node]bool{}
	for _, need := range needs {
		n.assignments[need] = &assignment{count: 1, taken: taken, begun: true} // a count that leads back here finds nothing
	}
	total, open, mandatory, known := 0, 0, 0, true
	for _, need := range needs {
		a := n.assignments[need]
		if !need.Count.Unset() {
			count, counted := n.scope.number(n.before(need, total).evaluate(need.Count), need.Pos, fmt.Sprintf("the count of requirement %q", def.Name))
			known = known && counted
			if counted {
				a.count = min(count, maxNodes+1)
			}
		}
		a.first, a.skip, a.begun = total, open, false
		total += a.count
		if need.Target == "" {
			open += a.count
		}
		if !need.Optional {
			mandatory += a.count
		}
	}
	_, mapped := n.outerRelationships(def.Name)
	switch bounds := def.CountRange(); {
	case total > bounds.Max:
		n.scope.problems.Errorf(needs[len(needs)-1].Pos, "requirement %q of %s is assigned %d times, but its count_range is %s", def.Name, n, total, bounds)
	case mandatory < bounds.Min && known && !mapped:
		n.scope.problems.Errorf(needs[0].Pos, "requirement %q of %s has %d assignments that are not optional, but its count_range is %s", def.Name, n, mandatory, bounds)
	}
}

// relate returns the relationships of one assignment.
func (n *node) relate(need *template.Need) []*relationship {
	n.scope.fulfilling++
	defer func() { n.scope.fulfilling-- }()
	if n.assignments[need] == nil {
		n.countAssignments(need.Requirement)
	}
	a := n.assignments[need]
	if a.begun || need.Target == template.Invalid {
		return a.related
	}
	a.begun = true
	if need.Target == "" {
		outer, mapped := n.outerRelationships(need.Name)
		for _, r := range outer[min(a.skip, len(outer)):min(a.skip+a.count, len(outer))] {
			a.related = append(a.related, n.inherit(r, need))
		}
		if mapped && (need.Optional || n.scope.isOpen()) || need.Implicit && !n.mustFulfil(need.Requirement) {
			return a.related
		}
	}
	if n.scope.related > maxRelationships {
		n.scope.problems.Errorf(yamlfile.Pos{File: n.scope.entry.Path.String()}, "count makes more than the limit of %d relationships", maxRelationships)
	} else if len(a.related) < a.count {
		(&targetSearch{node: n, need: need, assignment: a, chosen: map[*node]bool{}}).run()
	}
	return a.related
}

// targetSearch is the search for the targets of an assignment.
type targetSearch struct {
	*assignment
	node *node
	need *template.Need
	// shares holds what each relationship allocates, and chosen the nodes that the assignment leads to.
	shares map[string]value.Expr
	chosen map[*node]bool
	// inconclusive marks a search among nodes that were reported, or that a check does not know.
	inconclusive bool
}

func (q *targetSearch) run() {
	n, need := q.node, q.need
	q.shares = map[string]value.Expr{}
	for name, share := range need.Allocation {
		q.shares[name] = n.before(need, q.first).evaluate(share.Value)
	}
	var searched []*pool
	if need.Index.Unset() {
		searched = q.pools()
		for i := 0; i < len(searched) && len(q.related) < q.count; i++ {
			q.draw(searched[i], q.count)
		}
	}
	for i := 0; i < q.count && !need.Index.Unset() && len(q.related) == i; i++ {
		clear(q.chosen)
		searched = []*pool{q.indexed(q.first + i)}
		q.draw(searched[0], i+1)
	}
	if len(q.related) < q.count && !need.Optional && !q.inconclusive {
		q.explain(searched)
	}
}

// pools returns the offers to search, in order.
func (q *targetSearch) pools() []*pool {
	s, w := q.node.scope, wantedBy(q.need)
	if q.need.Target != "" {
		w.template, w.source = q.need.Target, q.node.kind
		copies := q.copies()
		if s.pools[w] == nil {
			s.keep(w, q.offersOf(copies))
		}
		if len(s.pools[w].offers) == 0 && len(copies) > 0 {
			q.offersOf(copies[:1]) // to report it for this need too
			q.inconclusive = true
		}
		return []*pool{s.pools[w]}
	}
	var all []*pool
	for _, name := range q.need.Scopes {
		if name == template.Internal {
			all = append(all, s.pool(w))
		}
		for around := s.outside(); around != nil && name == template.External; around = around.outside() {
			all = append(all, around.pool(w))
		}
	}
	if q.need.Scopes == nil {
		all = append(all, s.pool(w))
	}
	return all
}

// copies returns the nodes of the template that the need names.
func (q *targetSearch) copies() []*node {
	t := q.node.scope.Node(q.need.Target)
	if t == nil {
		q.inconclusive = true
		return nil
	}
	copies := q.node.scope.copiesOf(t)
	q.inconclusive = len(copies) == 1 && copies[0].uncounted
	return copies
}

// indexed returns the offers of the one copy that the need names for a relationship.
func (q *targetSearch) indexed(relationship int) *pool {
	n, need, copies := q.node, q.need, q.copies()
	index, known := n.scope.number(n.before(need, relationship).evaluate(need.Index), need.Pos, fmt.Sprintf("the index of requirement %q", need.Name))
	if !known || q.inconclusive {
		index = 0
	} else if index >= len(copies) && !need.Optional {
		n.scope.deployErrorf(need.Pos, "requirement %q of %s names copy %d of node %q, whose count is %d", need.Name, n, index, need.Target, len(copies))
	}
	offers := q.offersOf(at(copies, index))
	q.inconclusive = q.inconclusive || len(offers) == 0
	return &pool{offers: offers}
}

// offersOf returns the fitting capabilities of named targets, and reports why there are none.
func (q *targetSearch) offersOf(copies []*node) []*entity {
	var all []*entity
	for _, target := range copies {
		if target.actual() != nil {
			all = append(all, q.node.offeredBy(q.need, target.actual())...)
		}
	}
	return all
}

// draw adds relationships to offers of a pool until there are enough. Copies of a node start at different offers, so
// that they spread, and a node that the requirement does not lead to yet comes first.
func (q *targetSearch) draw(p *pool, enough int) {
	n, from := q.node, p.firstWithRoom(value.JSON(q.shares), func(c *entity) bool { return q.lacksRoom(c) == "" })
	start := max(from, n.index*q.count%max(len(p.offers), 1))
	tests := n.tests(q.need.TargetFilter, func(c *entity) place { return q.propose(c).place })
	for _, again := range []bool{false, true} {
		for _, bounds := range [][2]int{{start, len(p.offers)}, {from, start}} {
			for c := range p.shortlist(tests, bounds[0], bounds[1]) {
				if q.chosen[c.node] || q.taken[c.node] != again || q.refuses(c) != "" {
					continue
				}
				q.connect(c)
				if len(q.related) == enough {
					q.checkAmbiguity(p, tests, from)
					return
				}
			}
		}
	}
}

// propose returns the relationship that would lead to an offer.
func (q *targetSearch) propose(c *entity) *relationship {
	r := q.node.newRelationship(q.need, q.need.Link, c)
	r.index, r.guessed = q.first+len(q.related), q.need.Target == ""
	return r
}

func (q *targetSearch) connect(c *entity) {
	n, r := q.node, q.propose(c)
	n.scope.related++
	c.sources++
	if isAttachment(r.kind) && n.index > 0 && q.need.Index.Unset() && c.sources > 1 {
		n.scope.deployErrorf(q.need.Pos, "several copies of %s would attach the same %s; give that the same count, and write \"node: [%s, $node_index]\"", n, c.node, c.node.template.Name)
	}
	for name, share := range q.shares {
		if amount := value.Magnitude(c.properties[name].Kind, share.Value); amount != nil {
			if c.allocated == nil {
				c.allocated = map[string]*big.Rat{}
			}
			c.allocated[name] = amount.Add(amount, cmp.Or(c.allocated[name], new(big.Rat)))
		}
	}
	q.related, q.chosen[c.node], q.taken[c.node] = append(q.related, r), true, true
}

// refuses returns why an offer cannot be the next target, or "".
func (q *targetSearch) refuses(c *entity) string {
	n, need := q.node, q.need
	switch {
	case need.Target == "" && (c.node == n || n.isInside(c.node)):
		return "it is the node itself"
	case need.Target == "" && c.node.template.External[c.definition.Name] && c.scope == n.scope:
		return "its capability has the directive external"
	}
	if why := cmp.Or(n.forbidden(need, c), q.lacksRoom(c)); why != "" || need.TargetFilter == nil {
		return why
	}
	return q.propose(c).fails(need.TargetFilter, c.node)
}

// forbidden returns which list of valid types rules a relationship out, or "".
func (n *node) forbidden(need *template.Need, c *entity) string {
	kind := need.Link.Type
	for _, allowed := range []template.Allowed{kind.Allowed, c.definition.Allowed} {
		switch {
		case !n.kind.IsAny(allowed.Sources):
			return n.kind.Name + " is not among the valid_source_node_types"
		case !c.node.kind.IsAny(allowed.Targets):
			return c.node.kind.Name + " is not among the valid_target_node_types of " + kind.Name
		case !c.kind.IsAny(allowed.Capabilities):
			return c.kind.Name + " is not among the valid_capability_types of " + kind.Name
		case !kind.IsAny(allowed.Relationships) && kind != template.Normative(template.RelationshipType, "Root"):
			return kind.Name + " is not among the valid_relationship_types"
		}
	}
	return ""
}

// lacksRoom returns why a capability cannot give what the need allocates, or "".
func (q *targetSearch) lacksRoom(c *entity) string {
	if !hasRoom(c) {
		return "it takes no more relationships"
	}
	for _, name := range template.Names(q.shares) {
		def, share, total := c.properties[name], q.shares[name], c.property(name)
		if def == nil || !def.Kind.IsNumeric() || total.Unset() {
			return fmt.Sprintf("it has no %s to allocate", c.key(name))
		}
		c.markRead(name)
		left, amount := value.Magnitude(def.Kind, total.Value), value.Magnitude(def.Kind, share.Value)
		switch {
		case (!share.Known() || !total.Known()) && c.scope.mayBeUnknown():
		case left == nil || amount == nil || amount.Sign() < 0:
			return fmt.Sprintf("%s and its allocation must be amounts that are known before deployment", c.key(name))
		case left.Sub(left, cmp.Or(c.allocated[name], new(big.Rat))).Cmp(amount) < 0:
			return fmt.Sprintf("of its %s, %s, too little is left for %s", c.key(name), total.Text(), share.Text())
		}
	}
	return ""
}

// checkAmbiguity warns where a node of another template could have been the one target of a need.
func (q *targetSearch) checkAmbiguity(p *pool, tests []test, from int) {
	if q.need.Target != "" || q.count != 1 || q.node.index > 0 || len(q.shares) > 0 || len(q.taken) > 1 {
		return
	}
	target := q.related[0].target.node
	for c := range p.shortlist(tests, from, len(p.offers)) {
		if c.node.template.Name != target.template.Name && q.refuses(c) == "" {
			q.node.warnOfAmbiguity(q.need, target, c.node)
			return
		}
	}
}

// explain reports that targets are missing. A template is valid without them, since they could be outside it.
func (q *targetSearch) explain(searched []*pool) {
	var offers []*entity
	for _, p := range searched {
		offers = append(offers, p.offers[:min(len(p.offers), maxNodesShown+len(q.chosen))]...)
	}
	why := reasons(offers, func(c *entity) string {
		if q.chosen[c.node] {
			return ""
		}
		return q.refuses(c)
	})
	lack := "has no candidate"
	if len(q.related) > 0 {
		lack = fmt.Sprintf("has %d of its %d targets", len(q.related), q.count)
	}
	q.node.scope.deployErrorf(q.need.Pos, "requirement %q of %s %s: it needs %s%s", q.need.Name, q.node, lack, wantedBy(q.need).describe(q.need.Target), why)
}
