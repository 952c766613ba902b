package compile

import (
	"fmt"
	"slices"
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

	// members is nil while the nodes are being counted. Of a template with a count, named holds the first copy.
	members        []*node
	named          map[string]*node
	copies         map[string][]*node
	inputs, counts memo
	pools          map[wanted]*pool
	// users holds the nodes that name each relationship template, and unnamed stands for one that has none.
	users   map[*template.Relationship][]*node
	unnamed map[*template.Relationship]*entity
	// incoming holds the relationships to each capability, once all are known. Until then, fulfilling may be above zero.
	incoming   map[*entity][]*relationship
	fulfilling int

	outputs   map[string]value.Expr
	workflows map[string]*workflow
	groups    map[*template.Group]*entity
}

func (c *compiler) newScope(file *template.File, parent *node, tags []string) *scope {
	s := &scope{
		compiler: c, Topology: file.Topology, file: file, parent: parent, tags: tags,
		named: make(map[string]*node, len(file.Topology.Nodes)), groups: map[*template.Group]*entity{},
	}
	c.scopes = append(c.scopes, s)
	if parent != nil {
		parent.inside = s
	}
	for _, g := range slices.Concat(s.Groups, s.Policies) {
		e := newEntity(fmt.Sprintf("%s %q", strings.TrimSuffix(g.Type.Kind.String(), " type"), g.Name), g.Pos, g.Type, g.Assignments)
		e.place, s.groups[g] = place{scope: s, self: e}, e
	}
	members := make([]*node, 0, len(s.Nodes))
	for _, t := range s.Nodes {
		members = append(members, s.copiesOf(t)...)
	}
	s.members, c.nodes = members, append(c.nodes, members...)
	if s.Mapping != nil {
		s.mapCapabilities()
	}
	for _, n := range s.members {
		n.followDirectives()
	}
	return s
}

func (s *scope) mapCapabilities() {
	for name, m := range s.Mapping.Capabilities {
		if s.named[m.Node] == nil {
			continue // its count is zero
		}
		inner, outer := s.named[m.Node].capability(m.Name), (*entity)(nil)
		if s.parent != nil {
			outer = s.parent.capability(name)
		}
		if outer != nil {
			outer.inner = inner
		}
		if !s.isV2() {
			inner.outer, inner.open = outer, inner.open || s.isOpen()
		}
	}
}

// isV2 reports whether the topology is written in TOSCA 2.0.
func (s *scope) isV2() bool { return s.file.Version == template.V2 }

// isOpen reports whether the topology is a substitute that is checked without a node to stand for.
func (s *scope) isOpen() bool { return s.Mapping != nil && s.parent == nil && s.validating }

func (s *scope) check() {
	for _, name := range template.Names(s.Inputs) {
		s.Inputs[name].Validate(s.input(name), s.Inputs[name].Pos, place{scope: s}.resolve, s.problems)
	}
	s.fulfilInTurn()
	for _, n := range s.members {
		n.check()
	}
	here := place{scope: s}
	s.outputs = map[string]value.Expr{}
	for _, name := range template.Names(s.Outputs) {
		output := s.Outputs[name]
		s.outputs[name] = here.conform(output, here.evaluate(output.Default()), output.Pos)
	}
	if s.isOpen() {
		for _, e := range s.Mapping.Attributes {
			here.evaluate(e)
		}
		s.checkFilter()
	}
	for _, g := range slices.Concat(s.Groups, s.Policies) {
		s.groups[g].check()
	}
	s.checkUnnamed()
	s.checkWorkflows()
}

// inputKeys returns the names under which the user can give an input: for this substitute, and for all its copies.
func (s *scope) inputKeys(name string) []string {
	if s.parent == nil {
		return []string{name}
	}
	return slices.Compact([]string{s.parent.id + "." + name, s.parent.path + "." + name})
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
	keys := s.inputKeys(def.Name)
	for _, key := range keys {
		if e, given := s.given(key, def); given {
			return e
		}
	}
	if e, at := s.mapped(def.Name); !e.Unset() {
		return def.Conform(e, at, s.problems)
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
		question := strings.TrimSpace(fmt.Sprintf("%s (%s) %s", keys[0], &def.Schema, def.Description))
		// A bare Enter is no answer.
		if text, err := s.Asker.Input(question, secret.IsName(def.Name)); err != nil {
			s.Asker = nil
		} else if strings.TrimSpace(text) != "" {
			return s.readInput(keys[0], Input{Text: text}, def)
		}
	}
	about := ""
	if def.Description != "" {
		about = "\n  " + strings.Join(strings.Fields(def.Description), " ")
	}
	s.problems.Errorf(def.Pos, "input %q has no value; give it with --input %s=VALUE%s", def.Name, keys[len(keys)-1], about)
	return unknown
}

// mapped returns what the abstract node feeds into an input, and where it says so.
func (s *scope) mapped(input string) (value.Expr, yamlfile.Pos) {
	if s.parent == nil {
		return value.Expr{}, yamlfile.Pos{}
	}
	if property, mapped := s.Mapping.Inputs[input]; mapped {
		return s.parent.property(property), s.parent.position(property)
	}
	path := s.Mapping.Paths[input]
	if path == nil {
		return value.Expr{}, yamlfile.Pos{}
	}
	// The mapping may be for a derived type, with more capabilities than the node has.
	p := s.parent.place
	p.probing = true
	result, err := p.resolve(value.Expr{Function: template.PropertyOf, Args: path})
	if err != nil {
		s.problems.Errorf(s.Inputs[input].Pos, "input %q: %v", input, err)
	}
	return result.Expr, s.parent.pos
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
	(*values)[name] = unset
	if !e.Unset() {
		(*values)[name] = new(e)
	}
	return e
}

// unset is shared, since most properties have no value.
var unset = &value.Expr{}
