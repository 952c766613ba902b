package compile

import (
	"errors"
	"maps"
	"slices"

	"terraform.local/nubes/internal/tosca/graph"
	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/template"
	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

// builder writes a checked topology out as instances.
type builder struct {
	*compiler
	copies    map[*entity][]*instance
	scaledBy  map[*node][]*node
	views     map[string]*instance
	groupings map[grouping]map[string][]*instance
	// attached holds the relationships that attach each storage node.
	attached map[*node][]*relationship

	madeNodes, madeLinks int
}

func (c *compiler) emit(top *scope) *model.Model {
	b := &builder{
		compiler: c, copies: map[*entity][]*instance{}, scaledBy: map[*node][]*node{}, views: map[string]*instance{},
		groupings: map[grouping]map[string][]*instance{},
	}
	for _, n := range c.nodes {
		b.instances(n.entity)
	}
	if c.problems.Errors() > 0 {
		return nil
	}
	m := &model.Model{Template: c.entry.Path.String(), Workflows: map[string]*model.Workflow{}, Secrets: c.secrets}
	outside := &instance{}
	m.Outputs = b.bindAll(top.outputs, outside)
	b.addScope(m, top, outside)
	ids := map[string]bool{}
	for _, n := range c.nodes {
		for _, i := range b.instances(n.entity) {
			if ids[i.id] {
				c.problems.Errorf(n.pos, "two nodes would have the id %q; rename one", i.id)
			}
			ids[i.id] = true
			m.Nodes = append(m.Nodes, b.node(n, i))
			if n.inside != nil {
				b.addScope(m, n.inside, i)
			}
		}
	}
	if c.problems.Errors() == 0 {
		order(m)
	}
	return m
}

func (b *builder) addScope(m *model.Model, s *scope, from *instance) {
	for name, w := range s.workflows {
		m.Workflows[from.workflowName(name)] = b.workflow(w, from)
	}
	groups := func(defs []*template.Group) []model.Group {
		var all []model.Group
		for _, def := range defs {
			g := model.Group{Name: from.workflowName(def.Name), Type: def.Type.Name, Properties: map[string]value.Expr{}}
			b.addProperties(g.Properties, s.groups[def], from)
			for _, n := range s.actuals(def.Members) {
				for _, member := range b.seenFrom(from, n.entity) {
					g.Members = append(g.Members, member.id)
				}
			}
			all = append(all, g)
		}
		return all
	}
	m.Groups, m.Policies = append(m.Groups, groups(s.Groups)...), append(m.Policies, groups(s.Policies)...)
}

func (b *builder) node(n *node, i *instance) *model.Node {
	result := &model.Node{
		ID: i.id, Type: n.kind.Name, Substitute: n.chosen, Operations: b.operations(n.entity, i),
		Properties: map[string]value.Expr{}, Attributes: map[string]value.Expr{},
	}
	if parent := n.scope.parent; parent != nil {
		for _, around := range b.seenFrom(i, parent.entity) {
			result.Parent = around.id
		}
	}
	for _, e := range append([]*entity{n.entity}, n.capabilities...) {
		b.addProperties(result.Properties, e, i)
		for name := range e.attributes {
			b.addAttribute(result.Attributes, e, name, i)
		}
		for name := range e.written {
			b.addAttribute(result.Attributes, e, name, i)
		}
	}
	for _, other := range n.waitsFor() {
		for _, awaited := range b.seenFrom(i, other.entity) {
			result.After = append(result.After, awaited.id)
		}
	}
	for _, r := range n.relationships() {
		for _, link := range b.seenFrom(i, r.entity) {
			result.Relationships = append(result.Relationships, b.relationship(r, link))
		}
	}
	return result
}

func (b *builder) relationship(r *relationship, i *instance) *model.Relationship {
	result := &model.Relationship{ID: i.id, Requirement: r.need.Name, Type: r.kind.Name, Target: i.target.id, HostedOn: isHosting(r.kind)}
	result.BindsTo = r.kind.Is(template.Normative(template.RelationshipType, "BindsTo"))
	if r.target.inner != nil {
		for _, via := range b.seenFrom(i, r.target) {
			result.Via = via.id
		}
	}
	if !r.takenOver {
		result.Operations = b.operations(r.entity, i)
	}
	return result
}

// addProperties adds the properties that are set, less the defaults of capabilities, which would bury the rest.
func (b *builder) addProperties(values map[string]value.Expr, e *entity, from *instance) {
	for name, def := range e.properties {
		v := e.property(name)
		if _, assigned := e.assigned.Properties[name]; v.Unset() || e.definition != nil && !assigned && v.Known() && v.Text() == def.Default().Text() {
			continue
		}
		if v = b.bind(v, from); !v.Unset() {
			values[e.key(name)] = v
		}
	}
}

func (b *builder) addAttribute(values map[string]value.Expr, e *entity, name string, i *instance) {
	if name == model.StateKey || name == "tosca_id" || name == "tosca_name" || !e.written[name] && e.initial(name).Unset() {
		return
	}
	if v := b.attribute(e, name, i); !v.Unset() {
		values[e.key(name)] = v
	}
}

func (b *builder) bindAll(values map[string]value.Expr, from *instance) map[string]value.Expr {
	all := make(map[string]value.Expr, len(values))
	for name, v := range values {
		all[name] = b.bind(v, from)
	}
	return all
}

// bind points an expression at the instances that go with one. An attribute of several instances is a list.
func (b *builder) bind(e value.Expr, from *instance) value.Expr {
	result, err := e.Rewrite(func(call value.Expr) (value.Expr, error) {
		if call.Function == value.Unknown && b.problems.Errors() == 0 {
			return call, errors.New("a value cannot be worked out")
		} else if call.Function != attributeOf {
			return value.Call(call.Function, call.Args...)
		}
		holder, _ := call.Args[0].Value.(*entity)
		if holder.node == nil {
			return within(b.bind(holder.initial(call.Args[1].Text()), from), call.Args[2:]), nil
		}
		var values []value.Expr
		for _, i := range b.seenFrom(from, holder) {
			if holder.node.inside != nil && holder.link == nil {
				i = b.view(i, from)
			}
			values = append(values, within(b.attribute(holder, call.Args[1].Text(), i), call.Args[2:]))
		}
		if len(values) == 1 {
			return values[0], nil
		}
		return value.Call(value.MakeList, values...)
	})
	if err != nil {
		b.problems.Errorf(yamlfile.Pos{File: b.entry.Path.String()}, "%s: %v", from.id, err)
	}
	return result
}

func within(v value.Expr, keys []value.Expr) value.Expr {
	for _, key := range keys {
		v, _ = value.Call(value.Index, v, key)
	}
	return v
}

// attribute returns an attribute of an instance. One that no operation writes is just its initial value.
func (b *builder) attribute(e *entity, name string, i *instance) value.Expr {
	return b.once(&i.attributes, e.key(name), e.pos, func() value.Expr {
		initial := b.bind(e.initial(name), i)
		switch key := e.key(name); {
		case e.written[name] || key == model.StateKey:
			return value.Expr{Function: model.Attribute, Args: []value.Expr{value.Const(i.id), value.Const(key), initial}}
		case key == "tosca_id" && initial.Unset():
			return value.Const(i.id)
		case key == "tosca_name" && initial.Unset() && e.isNode():
			return value.Const(e.node.template.Name)
		case key == "tosca_name" && initial.Unset():
			return value.Const(e.link.need.Name)
		}
		return initial
	})
}

// order sorts the nodes. A node also waits for those whose outputs it reads, unless they wait for it.
func order(m *model.Model) {
	byID, writers := map[string]*model.Node{}, map[model.Cell][]string{}
	eachOperation := func(visit func(owner string, op *model.Operation)) {
		for _, n := range m.Nodes {
			for _, op := range n.Operations {
				visit(n.ID, op)
			}
			for _, r := range n.Relationships {
				for name, op := range r.Operations {
					if model.RunsAtTarget(name) {
						visit(r.Target, op)
					} else {
						visit(n.ID, op)
					}
				}
			}
		}
	}
	eachOperation(func(owner string, op *model.Operation) {
		for _, cell := range op.Writes() {
			writers[cell] = append(writers[cell], owner)
		}
	})
	reads := map[string]map[string]bool{}
	eachOperation(func(owner string, op *model.Operation) {
		for _, cell := range op.Reads() {
			for _, writer := range writers[cell] {
				if writer != owner && reads[owner] == nil {
					reads[owner] = map[string]bool{}
				}
				if writer != owner {
					reads[owner][writer] = true
				}
			}
		}
	})
	ids := make([]string, len(m.Nodes))
	for i, n := range m.Nodes {
		ids[i], byID[n.ID] = n.ID, n
	}
	required := func(id string) []string { return byID[id].After }
	_, cycle := graph.Sort(ids, func(id string) []string { return append(slices.Sorted(maps.Keys(reads[id])), required(id)...) })
	for _, n := range m.Nodes {
		for _, writer := range slices.Sorted(maps.Keys(reads[n.ID])) {
			if cycle != nil && !slices.Contains(n.After, writer) {
				if before, _ := graph.Sort([]string{writer}, required); slices.Contains(before, n.ID) {
					continue
				}
			}
			n.After = append(n.After, writer)
		}
		slices.Sort(n.After)
		n.After = slices.Compact(n.After)
	}
	ids, _ = graph.Sort(ids, required)
	for i, id := range ids {
		m.Nodes[i] = byID[id]
	}
}
