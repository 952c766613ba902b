package compile

import (
	"fmt"
	"strings"

	"terraform.local/nubes/internal/secret"
	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/tosca/template"
	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

// scope is one use of a topology template: the user's own, or the substitute of one node.
type scope struct {
	*compiler
	*template.Topology
	file *template.File
	// parent is the abstract node, and tags those that its substitute passes on to its own abstract nodes.
	parent *node
	tags   []string

	members []*node
	named   map[string]*node
	inputs  memo
	matches map[wanted][]*entity
	byText  map[demand]map[string][]*entity

	outputs   map[string]value.Expr
	workflows map[string]*workflow
	groups    map[*template.Group]*entity
}

func (c *compiler) newScope(file *template.File, parent *node) *scope {
	s := &scope{compiler: c, Topology: file.Topology, file: file, parent: parent, matches: map[wanted][]*entity{}, byText: map[demand]map[string][]*entity{}}
	s.named = make(map[string]*node, len(s.Nodes))
	for _, t := range s.Nodes {
		n := s.newNode(t)
		s.named[t.Name], s.members = n, append(s.members, n)
	}
	c.scopes, c.nodes = append(c.scopes, s), append(c.nodes, s.members...)
	if s.Mapping == nil {
		return s
	}
	for name, m := range s.Mapping.Capabilities {
		inner := s.named[m.Node].capability(m.Name)
		inner.open = parent == nil && c.validating
		if parent != nil {
			if inner.outer = parent.capability(name); inner.outer != nil {
				inner.outer.inner = inner
			}
		}
	}
	return s
}

// isOpen reports whether the topology is a substitute that is checked without a node to stand for.
func (s *scope) isOpen() bool { return s.Mapping != nil && s.parent == nil && s.validating }

func (s *scope) check() {
	for _, name := range template.Names(s.Inputs) {
		s.input(name)
	}
	// Named targets come first, so that the others take only the capabilities that are left.
	for _, n := range s.members {
		for _, need := range n.template.Needs {
			n.toNamed(need)
		}
	}
	for _, n := range s.members {
		n.check()
	}
	here := place{scope: s}
	s.outputs = map[string]value.Expr{}
	for _, name := range template.Names(s.Outputs) {
		output := s.Outputs[name]
		s.outputs[name] = output.Conform(here.evaluate(output.Default()), output.Pos, s.problems)
	}
	if s.isOpen() {
		for _, e := range s.Mapping.Attributes {
			here.evaluate(e)
		}
	}
	s.groups = map[*template.Group]*entity{}
	for _, g := range append(s.Groups[:len(s.Groups):len(s.Groups)], s.Policies...) {
		e := newEntity(fmt.Sprintf("%s %q", strings.TrimSuffix(g.Type.Kind.String(), " type"), g.Name), g.Pos, g.Type, g.Assignments)
		e.place = place{scope: s, self: e}
		e.check()
		s.groups[g] = e
	}
	s.checkWorkflows()
}

func (s *scope) inputKey(name string) string {
	if s.parent == nil {
		return name
	}
	return s.parent.id + "." + name
}

// input returns the value of a declared input.
func (s *scope) input(name string) value.Expr {
	def := s.Inputs[name]
	return s.once(&s.inputs, name, def.Pos, func() value.Expr {
		e := s.findInput(def)
		s.secrets.Collect(e.Value, secret.IsName(name))
		return e
	})
}

func (s *scope) findInput(def *template.Parameter) value.Expr {
	key := s.inputKey(def.Name)
	if e, given := s.given(key, def); given {
		return e
	}
	property, mapped := "", false
	if s.Mapping != nil {
		property, mapped = s.Mapping.Inputs[def.Name]
	}
	if mapped && s.parent != nil {
		if e := s.parent.property(property); !e.Unset() {
			return def.Conform(e, s.parent.position(property), s.problems)
		}
	}
	// A name that the user's own template does not declare is meant for every substitute that does.
	if s.parent != nil && s.entry.Topology.Inputs[def.Name] == nil {
		if e, given := s.given(def.Name, def); given {
			return e
		}
	}
	switch e := (place{scope: s}).evaluate(def.Default()); {
	case !e.Unset():
		return e
	case s.validating:
		return unknown
	case !def.Required:
		return e
	}
	for s.Asker != nil {
		question := strings.TrimSpace(fmt.Sprintf("%s (%s) %s", key, &def.Schema, def.Description))
		// A bare Enter is no answer.
		if text, err := s.Asker.Input(question, secret.IsName(def.Name)); err != nil {
			s.Asker = nil
		} else if strings.TrimSpace(text) != "" {
			return s.readInput(key, Input{Text: text}, def)
		}
	}
	about := ""
	if def.Description != "" {
		about = "\n  " + strings.Join(strings.Fields(def.Description), " ")
	}
	s.problems.Errorf(def.Pos, "input %q has no value; give it with --input %s=VALUE%s", def.Name, key, about)
	return unknown
}

func (s *scope) given(key string, def *template.Parameter) (value.Expr, bool) {
	given, found := s.Options.Inputs[key]
	// A file may group the inputs of a substitute under the node's id.
	if id := strings.TrimSuffix(key, "."+def.Name); !found && id != key && s.entry.Topology.Inputs[id] == nil {
		if n := s.Options.Inputs[id].Node.Get(def.Name); n != nil {
			given, found, s.usedInputs[id] = Input{Node: n}, true, true
		}
	}
	if !found {
		return value.Expr{}, false
	}
	s.usedInputs[key] = true
	e := s.readInput(key, given, def)
	return e, !e.Unset()
}

func (s *scope) readInput(key string, given Input, def *template.Parameter) value.Expr {
	n, origin := given.Node, "--input "+key
	if n == nil && (def.Kind.IsScalar() || def.Kind == value.Any) {
		n = &yamlfile.Node{Pos: yamlfile.Pos{File: origin}, Kind: yamlfile.String, Text: given.Text}
	} else if n == nil {
		if n = source.Parse([]byte(given.Text), origin, s.problems); n == nil {
			return unknown
		}
	}
	return def.Read(n, s.problems)
}

// unknown is a value that a check does not have, or that was reported as wrong.
var unknown = value.Expr{Function: value.Unknown}

// memo holds computed values by name, and nil for those under way.
type memo map[string]*value.Expr

// once computes a value the first time it is needed.
func (c *compiler) once(values *memo, name string, at yamlfile.Pos, compute func() value.Expr) value.Expr {
	const maxDepth = 20_000
	switch known, started := (*values)[name]; {
	case known != nil:
		return *known
	case started:
		c.problems.Errorf(at, "the value of %q depends on itself", name)
		return unknown
	case c.depth == maxDepth:
		c.problems.Errorf(at, "values depend on each other deeper than the limit of %d", maxDepth)
		return unknown
	case *values == nil:
		*values = memo{}
	}
	(*values)[name] = nil
	c.depth++
	e := compute()
	c.depth--
	if e.TooLarge() {
		c.problems.Errorf(at, "%s: %v", name, value.ErrTooLarge)
		e = unknown
	}
	(*values)[name] = &e
	return e
}
