package compile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/template"
	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

// node is a node template within a scope, or in TOSCA 2.0 one of the copies that its count asks for.
type node struct {
	*entity
	// path is the id without the indexes of copies, and serial tells nodes apart at less cost.
	id, path string
	serial   int
	// index says which copy it is. A check may not know the count: it then has one copy, which is uncounted.
	index        int
	uncounted    bool
	template     *template.Node
	capabilities []*entity

	related      map[string][]*relationship
	namedTargets map[*template.Need]*relationship
	assignments  map[*template.Need]*assignment
	// substituted and selected record that the choice was made, or failed.
	substituted, selected bool
	inside                *scope
	chosen                *model.Substitute
	selection             *node
}

func (s *scope) newNode(t *template.Node, index int) *node {
	s.created++
	n := &node{id: t.Name, path: t.Name, serial: s.created, index: index, template: t}
	if s.parent != nil {
		n.id, n.path = s.parent.id+"/"+t.Name, s.parent.path+"/"+t.Name
	}
	if index > 0 {
		n.id += "[" + strconv.Itoa(index) + "]"
	}
	n.entity = newEntity(`node "`+t.Name+`"`, t.Pos, t.Type, t.Assignments)
	n.place = place{scope: s, self: n.entity, node: n}
	for _, def := range t.Type.Capabilities {
		n.capabilities = append(n.capabilities, &entity{
			place: n.place, pos: t.Pos, kind: def.Type, properties: def.Properties, attributes: def.Attributes,
			assigned: t.Capabilities[def.Name], definition: def,
		})
	}
	if t.Select && s.validating {
		n.leaveOpen()
	}
	return n
}

// leaveOpen makes the node stand for one whose values a check cannot see.
func (n *node) leaveOpen() {
	n.open = true
	for _, c := range n.capabilities {
		c.open = true
	}
}

// copiesOf returns the nodes that are made from a template.
func (s *scope) copiesOf(t *template.Node) []*node {
	if t.Count.Unset() {
		if s.named[t.Name] == nil {
			s.named[t.Name] = s.newNode(t, 0)
		}
		return []*node{s.named[t.Name]}
	}
	count := s.once(&s.counts, t.Name, t.Pos, func() value.Expr { return place{scope: s}.evaluate(t.Count) })
	if all, made := s.copies[t.Name]; made {
		return all
	}
	number, known := s.number(count, t.Pos, fmt.Sprintf("the count of node %q", t.Name))
	if number > maxInstances {
		s.problems.Errorf(t.Pos, "node %q asks for more than the limit of %d instances", t.Name, maxInstances)
	}
	if !known || number > maxInstances || s.created > maxNodes {
		number = 1
	}
	all := make([]*node, number)
	for i := range slices.Backward(all) {
		all[i] = s.newNode(t, i)
		all[i].uncounted, s.named[t.Name] = !known, all[i]
	}
	if s.copies == nil {
		s.copies = map[string][]*node{}
	}
	s.copies[t.Name] = all
	return all
}

// number returns a count or an index. It may be unknown only to a check, or after an error.
func (c *compiler) number(v value.Expr, at yamlfile.Pos, what string) (int, bool) {
	number, err := strconv.ParseUint(v.Text(), 10, 31)
	switch {
	case v.Known() && err != nil:
		c.problems.Errorf(at, "%s must be a whole number from 0, but is %q", what, v.Text())
	case !v.Known() && !c.mayBeUnknown():
		c.problems.Errorf(at, "%s must be known before deployment", what)
	}
	return int(number), err == nil
}

// actuals returns the nodes that the names of templates stand for.
func (s *scope) actuals(names []string) []*node {
	var all []*node
	for _, name := range names {
		for _, n := range s.copiesOf(s.Node(name)) {
			if n.actual() != nil {
				all = append(all, n.actual())
			}
		}
	}
	return all
}

// followDirectives settles on the first of several directives that can be followed, or else on the last.
func (n *node) followDirectives() {
	all := n.template.Directives
	if len(all) < 2 || n.scope.validating && (n.template.Select || !n.scope.substituting) {
		return
	}
	n.template = new(*n.template)
	for _, directive := range all {
		n.template.Select, n.template.Substitute = directive == template.Select, directive == template.Substitute
		if directive == template.Create || n.template.Select && len(n.selectable()) > 0 || n.template.Substitute && n.hasCandidate() {
			break
		}
	}
	if !n.template.Select && all[0] == template.Select || n.template.Select && all[0] != template.Select {
		n.scope.pools = nil // they leave out the nodes that select
	}
}

func (n *node) capability(name string) *entity {
	for _, c := range n.capabilities {
		if c.definition.Name == name {
			return c
		}
	}
	return nil
}

func (n *node) check() {
	n.entity.check()
	for _, c := range n.capabilities {
		c.check()
	}
	if n.template.Select {
		n.actual()
		return
	}
	n.count()
	if inside := n.substitute(); inside != nil {
		n.mapWorkflows(inside)
	} else {
		n.checkOperations(n.template.Interfaces)
		n.checkLifecycle()
	}
	for _, r := range n.relationships() {
		r.check()
	}
}

// checkLifecycle warns of a create operation that nothing will run, as TOSCA 2.0 leaves the interface to the author.
func (n *node) checkLifecycle() {
	if s := n.scope; !s.isV2() || s.validating || len(s.Workflows) > 0 {
		return
	}
	for name, op := range n.operations {
		if op.Runner != "" && strings.HasSuffix(name, ".create") && name != "Standard.create" {
			n.scope.problems.Warnf(op.pos, "operation %s never runs: a deployment follows the interface that is called Standard", name)
		}
	}
}
