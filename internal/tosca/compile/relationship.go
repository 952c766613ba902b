package compile

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"terraform.local/nubes/internal/tosca/graph"
	"terraform.local/nubes/internal/tosca/template"
)

// relationship is a fulfilled requirement.
type relationship struct {
	*entity
	need   *template.Need
	form   *template.Relationship
	source *node
	// target is a capability of the node that was matched, which may be abstract.
	target *entity
	// index is its place among those of its requirement, and duplicates counts the earlier ones with the same target node.
	index, duplicates int
	// guessed marks a target that the template does not name.
	guessed bool
	// takenOver marks a relationship of an abstract node whose operations a node of the substitute runs.
	takenOver bool
}

func (n *node) newRelationship(need *template.Need, form *template.Relationship, target *entity) *relationship {
	r := &relationship{need: need, form: form, source: n, target: target}
	r.entity = newEntity(fmt.Sprintf("relationship %q of %s", need.Name, n), need.Pos, form.Type, form.Assignments)
	r.place = place{scope: n.scope, self: r.entity, node: n, link: r}
	return r
}

// ends yields the target capability and its node, and then those inside substitutes to which it is mapped.
func (r *relationship) ends() iter.Seq[*entity] {
	return func(yield func(*entity) bool) {
		for c := r.target; c != nil && yield(c) && yield(c.node.entity); c = c.inner {
			c.node.substitute()
		}
	}
}

// end returns the node at which the relationship really ends.
func (r *relationship) end() *node {
	var last *node
	for e := range r.ends() {
		last = e.node
	}
	return last
}

func isHosting(t *template.Type) bool {
	return t.Is(template.Normative(template.RelationshipType, "HostedOn")) || t.Named("HostedOn")
}

func (r *relationship) check() {
	r.entity.check()
	r.checkOperations(r.form.Interfaces)
	if r.need.Target != "" && !r.source.scope.isV2() {
		if why := r.source.toward(r.need, r.target).fails(r.need.TargetFilter, r.target.node); why != "" {
			r.scope.problems.Errorf(r.need.Pos, "%s does not pass the node_filter: %s", r.target.node, why)
		}
	}
}

func (n *node) relationships() []*relationship {
	var all []*relationship
	for _, def := range n.kind.Requirements {
		all = append(all, n.fulfil(def)...)
	}
	return all
}

// host returns the relationship to the node's host, or to that of the abstract node which it helps to implement.
func (n *node) host() *relationship {
	for _, def := range n.kind.Requirements {
		if isHosting(def.Relationship) || def.Name == "host" ||
			slices.ContainsFunc(n.template.Needs, func(need *template.Need) bool { return need.Requirement == def && isHosting(need.Link.Type) }) {
			if related := n.fulfil(def); len(related) > 0 {
				return related[0]
			}
		}
	}
	if n.scope.parent != nil {
		return n.scope.parent.host()
	}
	return nil
}

// hosts yields everything below the node, from the nearest host on.
func (n *node) hosts() iter.Seq[*entity] {
	return func(yield func(*entity) bool) {
		seen := map[*relationship]bool{}
		for r := n.host(); r != nil && !seen[r]; r = r.end().host() {
			seen[r] = true
			for e := range r.ends() {
				if e.isNode() && !yield(e) {
					return
				}
			}
		}
	}
}

// mayHaveHost reports whether the hosts of a node go on beyond those that can be seen.
func (n *node) mayHaveHost() bool {
	bottom := n
	for e := range n.hosts() {
		bottom = e.node
	}
	return n.scope.isOpen() || slices.ContainsFunc(bottom.kind.Requirements, func(def *template.Requirement) bool {
		return isHosting(def.Relationship) && def.Occurrences.Min > 0 && bottom.host() == nil
	})
}

// usesOf yields the relationships made from a relationship template. One that no requirement names stands for itself.
func (s *scope) usesOf(name string, link *template.Relationship) iter.Seq[*entity] {
	return func(yield func(*entity) bool) {
		if len(s.usersOf(link)) == 0 {
			if s.unnamed[link] == nil {
				e := newEntity(fmt.Sprintf("relationship template %q", name), link.Pos, link.Type, link.Assignments)
				e.place, s.unnamed[link] = place{scope: s, self: e}, e
			}
			yield(s.unnamed[link])
		}
		for _, n := range s.usersOf(link) {
			for _, need := range n.template.Needs {
				if need.Link != link {
					continue
				}
				for _, r := range n.fulfil(need.Requirement) {
					if r.form == link && !yield(r.entity) {
						return
					}
				}
			}
		}
	}
}

func (s *scope) usersOf(link *template.Relationship) []*node {
	if s.users == nil {
		s.users, s.unnamed = map[*template.Relationship][]*node{}, map[*template.Relationship]*entity{}
		for _, n := range s.members {
			for _, need := range n.template.Needs {
				s.users[need.Link] = append(s.users[need.Link], n)
			}
		}
	}
	return s.users[link]
}

// checkUnnamed checks the relationship templates that no requirement names, as TOSCA 2.0 wants each to be valid.
func (s *scope) checkUnnamed() {
	if !s.isV2() || !s.validating {
		return
	}
	for _, name := range s.RelationshipNames() {
		if link := s.Relationship(name); link != nil && len(s.usersOf(link)) == 0 {
			for e := range s.usesOf(name, link) {
				e.check()
			}
		}
	}
}

// fulfil returns the relationships of one requirement.
func (n *node) fulfil(def *template.Requirement) []*relationship {
	if related, known := n.related[def.Name]; known {
		return related
	}
	needs := n.needsOf(def)
	outer, mapped := n.outerRelationships(def.Name)
	if len(needs) == 0 && def.Occurrences.Min == 0 && len(outer) == 0 {
		return nil
	}
	if n.related == nil {
		n.related = map[string][]*relationship{}
	}
	n.related[def.Name] = nil // a filter that leads back here finds nothing
	fulfil := n.fulfilOccurrences
	if n.scope.isV2() {
		fulfil = n.fulfilCounts
	}
	n.scope.fulfilling++
	related := fulfil(def, needs, outer, mapped)
	n.scope.fulfilling--
	if len(related) > def.Occurrences.Max && (!n.scope.isV2() || len(outer) > 0) {
		n.scope.problems.Errorf(related[def.Occurrences.Max].need.Pos, "requirement %q occurs %d times in %s, but its type allows %d",
			def.Name, len(related), n, def.Occurrences.Max)
	}
	earlier := map[*node]int{}
	for i, r := range related {
		r.index, r.duplicates = i, earlier[r.target.node]
		earlier[r.target.node]++
	}
	n.related[def.Name] = related
	return related
}

func (n *node) needsOf(def *template.Requirement) []*template.Need {
	var needs []*template.Need
	for _, need := range n.template.Needs {
		if need.Requirement == def {
			needs = append(needs, need)
		}
	}
	return needs
}

// fulfilInTurn has the needs that name their targets go first, so that the others take only the capabilities that are
// left. The optional ones of TOSCA 2.0 wait until all others are through.
func (s *scope) fulfilInTurn() {
	for _, named := range []bool{true, false} {
		for _, n := range s.members {
			for _, need := range n.template.Needs {
				if !s.isV2() {
					n.toNamed(need)
				} else if named == (need.Target != "") && !need.Optional && !n.template.Select {
					n.relate(need)
				}
			}
		}
	}
}

// fulfilOccurrences follows the rules of the Simple Profile.
func (n *node) fulfilOccurrences(def *template.Requirement, needs []*template.Need, outer []*relationship, mapped bool) []*relationship {
	related, left := []*relationship(nil), template.Unassigned(def, n.pos)
	if len(outer) > 0 || mapped && n.scope.isOpen() {
		// Assignments without a target then only refine the relationships that come from outside.
		if i := slices.IndexFunc(needs, func(need *template.Need) bool { return need.Target == "" }); i >= 0 {
			left = needs[i]
		}
		needs = slices.DeleteFunc(needs, func(need *template.Need) bool { return need.Target == "" })
	} else if len(needs) < def.Occurrences.Min && n.mustFulfil(def) {
		needs = append(needs, slices.Repeat([]*template.Need{left}, def.Occurrences.Min-len(needs))...)
	}
	for _, r := range outer {
		related = append(related, n.inherit(r, left))
	}
	for _, need := range needs {
		r := n.toNamed(need)
		if need.Target == "" {
			r = n.search(need, related, need == left)
		}
		if r != nil {
			related = append(related, r)
		}
	}
	return related
}

// mustFulfil reports whether an unassigned requirement needs a target. A substitute that does not map one has no
// use for it, as a managed database needs no host.
func (n *node) mustFulfil(def *template.Requirement) bool {
	inside := n.substitute()
	return !n.template.Select && (inside == nil || len(inside.Mapping.Requirements[def.Name]) > 0)
}

// outerRelationships returns the relationships of the abstract node that are mapped to a requirement of this one, or
// for no name to the node itself.
func (n *node) outerRelationships(requirement string) (outer []*relationship, mapped bool) {
	s := n.scope
	if s.Mapping == nil {
		return nil, false
	}
	for _, def := range s.Mapping.Type.Requirements {
		for _, route := range s.Mapping.Requirements[def.Name] {
			if route.Node != n.template.Name || route.Name != requirement {
				continue
			}
			mapped = true
			if s.parent != nil && s.parent.kind.Requirement(def.Name) != nil {
				all := s.parent.fulfil(s.parent.kind.Requirement(def.Name))
				outer = append(outer, all[min(route.From, len(all)):min(route.To, len(all))]...)
			}
		}
	}
	return outer, mapped
}

// inherit gives a node of a substitute the target of the abstract node's relationship.
func (n *node) inherit(outer *relationship, need *template.Need) *relationship {
	if n.scope.isV2() && len(need.Link.Properties)+len(need.Link.Attributes) > 0 {
		return n.newRelationship(need, need.Link, outer.target)
	}
	if !outer.takenOver && outer.kind.Is(need.Link.Type) && !refines(need.Link) {
		r := n.newRelationship(need, outer.form, outer.target)
		r.scope, r.node, r.guessed, outer.takenOver = outer.scope, outer.node, outer.guessed, true
		return r
	}
	r := n.newRelationship(need, need.Link, outer.target)
	r.outer, r.guessed = outer.entity, outer.guessed
	outer.takenOver = outer.takenOver || need.Link.Type.Is(outer.kind) && !refines(outer.form)
	return r
}

// refines reports whether a relationship says more than its type.
func refines(link *template.Relationship) bool {
	for name, i := range link.Interfaces {
		if link.Type.Interfaces[name] != i {
			return true
		}
	}
	return false
}

// toNamed returns the relationship of a need that names its target, or nil.
func (n *node) toNamed(need *template.Need) *relationship {
	target := n.scope.named[need.Target]
	if r, known := n.namedTargets[need]; known || target == nil {
		return r
	}
	if n.namedTargets == nil {
		n.namedTargets = map[*template.Need]*relationship{}
	}
	n.namedTargets[need] = nil
	offers := n.offeredBy(need, cmp.Or(target.actual(), target))
	if len(offers) == 0 {
		return nil
	}
	c := offers[max(slices.IndexFunc(offers, hasRoom), 0)]
	if !hasRoom(c) {
		n.scope.problems.Errorf(need.Pos, "%s allows only %d relationships", c, c.definition.Occurrences.Max)
	}
	n.namedTargets[need] = n.connect(need, c)
	return n.namedTargets[need]
}

// offeredBy returns the capabilities of a named target that fit a need, and reports why there are none.
func (n *node) offeredBy(need *template.Need, target *node) []*entity {
	if !target.kind.Is(need.TargetType) {
		n.scope.problems.Errorf(need.Pos, "requirement %q needs a node of type %s, but %s is a %s", need.Name, need.TargetType.Name, target, target.kind.Name)
		return nil
	}
	offers := wantedBy(need).offeredBy(target)
	if len(offers) == 0 {
		n.scope.problems.Errorf(need.Pos, "requirement %q needs %s, which %s does not have", need.Name, wantedBy(need), target)
		return nil
	}
	why := n.forbidden(need, offers[0])
	if offers = slices.DeleteFunc(offers, func(c *entity) bool { return n.forbidden(need, c) != "" }); len(offers) == 0 {
		n.scope.problems.Errorf(need.Pos, "requirement %q cannot lead to %s: %s", need.Name, target, why)
	}
	return offers
}

func isAttachment(t *template.Type) bool {
	return t.Is(template.Normative(template.RelationshipType, "AttachesTo"))
}

func hasRoom(c *entity) bool { return c.sources < c.definition.Occurrences.Max }

func (n *node) connect(need *template.Need, c *entity) *relationship {
	c.sources++
	if !n.kind.IsAny(c.definition.ValidSources) && !n.template.Substitute {
		n.scope.problems.Warnf(need.Pos, "%s is not among the valid_source_types of %s", n.kind.Name, c)
	}
	r := n.newRelationship(need, need.Link, c)
	r.guessed = need.Target == ""
	return r
}

// waitsFor returns the nodes that must be started before this one: the targets of its relationships and of those of
// the abstract nodes around it, and the nodes of its substitute.
func (n *node) waitsFor() []*node {
	var all []*node
	for around := n; around != nil; around = around.scope.parent {
		for _, r := range around.relationships() {
			all = append(all, r.target.node)
		}
	}
	if n.inside != nil {
		all = append(all, n.inside.members...)
	}
	return all
}

func (c *compiler) checkOrder() {
	_, cycle := graph.Sort(c.nodes, (*node).waitsFor)
	if cycle == nil {
		return
	}
	var ids []string
	report := c.problems.Errorf
	if cycle[0].scope.isV2() {
		report = c.deployErrorf // it is valid there, but has no order
	}
	for i, n := range cycle {
		ids = append(ids, n.id)
		if i > 0 && slices.ContainsFunc(cycle[i-1].relationships(), func(r *relationship) bool { return r.guessed && r.target.node == n }) {
			report = c.deployErrorf // other targets could be meant
		}
	}
	report(cycle[0].pos, "requirements form a cycle, so no node of it can start first: %s", strings.Join(ids, " -> "))
}
