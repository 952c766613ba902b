package compile

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/template"
	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

// place is where an expression stands, which gives its names their meaning.
type place struct {
	scope *scope
	// self is SELF. Within a relationship, link is that relationship and node its source.
	self *entity
	node *node
	link *relationship
	// workflow holds the inputs of the workflow, within one.
	workflow map[string]*template.Parameter
	// probing marks a filter, to which what a node lacks is no error, but an unset value.
	probing bool
}

// errOpen ends a search that leads out of what a check can see, or into what was reported already.
var errOpen = errors.New("unknown")

// evaluate reduces an expression as far as is possible before a deployment.
func (p place) evaluate(e value.Expr) value.Expr {
	result, _ := e.Rewrite(func(call value.Expr) (value.Expr, error) {
		result, err := p.apply(call)
		if err == nil {
			return result, nil
		}
		if !errors.Is(err, errOpen) && call.Pos != nil {
			p.scope.problems.Errorf(*call.Pos, "%v", err)
		}
		return unknown, nil
	})
	return result
}

// conform checks a computed value against its definition.
func (p place) conform(def *template.Parameter, v value.Expr, at yamlfile.Pos) value.Expr {
	v = def.Conform(v, at, p.scope.problems)
	def.Validate(v, at, p.resolve, p.scope.problems)
	return v
}

func (p place) apply(call value.Expr) (value.Expr, error) {
	var read func(args []value.Expr) (value.Expr, error)
	switch call.Function {
	case template.Calculate:
		formula, _ := call.Args[0].Value.(*template.Formula)
		return formula.Evaluate(p.resolve, p.scope.problems).Expr, nil
	case template.GetInput:
		read = func(args []value.Expr) (value.Expr, error) {
			input, err := p.getInput(args)
			return input.Expr, err
		}
	case template.GetProperty:
		read = func(args []value.Expr) (value.Expr, error) { return p.get(args, false) }
	case template.GetAttribute:
		read = func(args []value.Expr) (value.Expr, error) { return p.get(args, true) }
	case template.GetOperationOutput:
		read = p.getOperationOutput
	case template.GetArtifact:
		read = p.getArtifact
	case template.GetNodesOfType:
		read = p.getNodesOfType
	default:
		return value.Call(call.Function, call.Args...)
	}
	if !call.Args[0].Known() {
		return unknown, fmt.Errorf("%s: the first argument must be a name", call.Function)
	}
	result, err := read(call.Args)
	if err != nil {
		err = fmt.Errorf("%s: %w", call.Function, err)
	}
	return result, err
}

func (p place) getInput(args []value.Expr) (template.Operand, error) {
	name := args[0].Text()
	if def := p.workflow[name]; def != nil {
		return def.Descend(name, value.Expr{Function: model.WorkflowInput, Args: args[:1]}, args[1:], value.Lookup)
	}
	def := p.scope.Inputs[name]
	if def == nil {
		return template.Unknown, fmt.Errorf("input %q is not declared%s", name, template.Hint(name, p.scope.Inputs))
	}
	return def.Descend(name, p.scope.input(name), args[1:], value.Lookup)
}

// subjects returns what the first argument of a function names, in the order in which to search.
func (p place) subjects(name string) (iter.Seq[*entity], error) {
	only := func(entities ...*entity) (iter.Seq[*entity], error) { return slices.Values(entities), nil }
	switch {
	case name == "SELF" && p.self != nil:
		return only(p.self)
	case name == "SOURCE" && p.link != nil:
		return only(p.link.source.entity, p.node.entity)
	case name == "TARGET" && p.link != nil:
		return func(yield func(*entity) bool) {
			for e := range p.link.ends() {
				if !e.isNode() && (!yield(e.node.entity) || !yield(e)) {
					return
				}
			}
		}, nil
	case name == "HOST" && p.node != nil:
		if p.node.host() == nil && !p.node.mayHaveHost() {
			return nil, fmt.Errorf("HOST is used in %s, which is hosted on nothing", p.node)
		}
		return p.node.hosts(), nil
	case name == "SOURCE" || name == "TARGET":
		return nil, fmt.Errorf("%s has a meaning only in a relationship", name)
	case name == "SELF" || name == "HOST":
		return nil, fmt.Errorf("%s has a meaning only in a node or relationship; name a node template", name)
	}
	if n := p.scope.named[name]; n != nil && n.actual() != nil {
		return only(n.actual().entity)
	} else if n != nil || p.scope.Broken(name) {
		return nil, errOpen
	}
	if link := p.scope.Relationship(name); link != nil {
		return p.scope.usesOf(name, link), nil
	}
	for _, g := range slices.Concat(p.scope.Groups, p.scope.Policies) {
		if g.Name == name {
			return only(p.scope.groups[g])
		}
	}
	return nil, fmt.Errorf("unknown node template %q%s", name, template.Hint(name, p.scope.named))
}

func (p place) get(args []value.Expr, attribute bool) (value.Expr, error) {
	q := query{attribute, args[1:]}
	// Most calls read SELF, and need none of the iterators of a search.
	if args[0].Text() == "SELF" && p.self != nil {
		if result, err := q.search(p.self); !errors.Is(err, errAbsent) {
			return result, err
		}
	}
	return p.search(args[0].Text(), q)
}

func (p place) search(subject string, q query) (value.Expr, error) {
	subjects, err := p.subjects(subject)
	if err != nil {
		return unknown, err
	}
	var first *entity
	for e := range subjects {
		if result, err := q.search(e); !errors.Is(err, errAbsent) {
			return result, err
		}
		if first == nil {
			first = e
		}
	}
	// Some templates leave out the name of the capability.
	for e := range subjects {
		for i := 0; e.isNode() && i < len(e.node.capabilities); i++ {
			if result, err := q.own(e.node.capabilities[i]); !errors.Is(err, errAbsent) {
				return result, err
			}
		}
	}
	if first == nil || subject == "HOST" && p.node.mayHaveHost() {
		return unknown, errOpen
	}
	return unknown, q.absent(first)
}

// query is the path of a get_property or get_attribute, after the entity.
type query struct {
	attribute bool
	path      []value.Expr
}

var errAbsent = errors.New("absent")

func (q query) rest() query { return query{q.attribute, q.path[1:]} }

func (q query) search(e *entity) (value.Expr, error) {
	if !e.isNode() {
		return q.own(e)
	}
	if n, name := e.node, q.path[0].Text(); len(q.path) > 1 {
		if c := n.capability(name); c != nil {
			if result, err := q.rest().own(c); !errors.Is(err, errAbsent) {
				return result, err
			}
		}
		if def := n.kind.Requirement(name); def != nil {
			if result, err := q.rest().through(n, def); !errors.Is(err, errAbsent) {
				return result, err
			}
		}
	}
	return q.own(e)
}

// through searches the target of a requirement: its capability, its node, the relationship, and then its substitute.
func (q query) through(n *node, def *template.Requirement) (value.Expr, error) {
	related := n.fulfil(def)
	if len(related) == 0 && (def.Occurrences.Min > 0 || n.scope.validating) {
		return unknown, errOpen
	} else if len(related) == 0 {
		return value.Expr{}, nil
	}
	for e := range related[0].ends() {
		if result, err := q.search(e); !errors.Is(err, errAbsent) {
			return result, err
		}
		if e.isNode() {
			if result, err := q.own(related[0].entity); !errors.Is(err, errAbsent) {
				return result, err
			}
		}
	}
	return unknown, errAbsent
}

func (q query) own(e *entity) (value.Expr, error) {
	name, path := q.path[0].Text(), q.path[1:]
	e.markRead(name)
	if e.isNode() && e.node.template.Substitute && !slices.Contains(e.read, name) {
		if inside := e.node.inside; !q.attribute || inside == nil || inside.Mapping.Attributes[name].Unset() {
			e.read = append(e.read, name)
		}
	}
	if !q.attribute {
		if e.properties[name] == nil {
			return unknown, errAbsent
		}
		result, err := e.properties[name].Descend(name, e.property(name), path, value.Lookup)
		return result.Expr, err
	}
	if def := e.attribute(name); def != nil {
		_, err := def.Descend(name, unknown, path, value.Lookup)
		return reference(e, name, path...), err
	}
	if e.storesUndeclared(name) {
		return reference(e, name, path...), nil
	}
	return unknown, errAbsent
}

func (q query) absent(e *entity) error {
	what, name := "property", q.path[0].Text()
	if q.attribute {
		what = "attribute"
	}
	if e.isNode() && len(q.path) > 1 {
		if c := e.node.capability(name); c != nil {
			return q.rest().absent(c)
		}
		if e.kind.Requirement(name) != nil {
			return fmt.Errorf("the target of requirement %q has no %s %q", name, what, q.path[1].Text())
		}
	}
	hint := template.Hint(name, e.properties)
	if q.attribute {
		hint = template.Hint(name, e.attributes)
	} else if e.attributes[name] != nil {
		hint = "; it is an attribute, so use get_attribute"
	}
	return fmt.Errorf("%s has no %s %q%s", e, what, name, hint)
}

func (p place) getOperationOutput(args []value.Expr) (value.Expr, error) {
	subjects, err := p.subjects(args[0].Text())
	if err != nil {
		return unknown, err
	}
	interfaceName, name := args[1].Text(), args[2].Text()
	for e := range subjects {
		if i := e.interfaces()[interfaceName]; i != nil && i.Operations[name] != nil {
			return reference(e, e.keepOutput(interfaceName+"."+name, args[3].Text())), nil
		}
	}
	return unknown, fmt.Errorf("%s has no operation %s.%s", args[0].Text(), interfaceName, name)
}

func (p place) getArtifact(args []value.Expr) (value.Expr, error) {
	subjects, err := p.subjects(args[0].Text())
	if err != nil {
		return unknown, err
	}
	for e := range subjects {
		if !e.isNode() {
			continue
		}
		e.checkArtifactLocation(args)
		if a := e.node.template.Artifacts[args[1].Text()]; a != nil && a.Remote {
			return value.Const(a.File), nil
		} else if a != nil {
			bundle := p.scope.pack(packing{primary: a}, p.scope.locate(a), nil)
			return value.Expr{Function: model.ArtifactPath, Args: []value.Expr{value.Const(bundle.Digest), value.Const(bundle.Entry)}}, nil
		}
	}
	return unknown, fmt.Errorf("%s has no artifact %q", args[0].Text(), args[1].Text())
}

func (p place) getNodesOfType(args []value.Expr) (value.Expr, error) {
	kind, _ := args[0].Value.(*template.Type)
	names := []any{}
	for _, n := range p.scope.members {
		if n.kind.Is(kind) {
			names = append(names, n.template.Name)
		}
	}
	return value.Const(names), nil
}
