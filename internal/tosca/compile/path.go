package compile

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"terraform.local/nubes/internal/tosca/template"
	"terraform.local/nubes/internal/tosca/value"
)

// resolve answers the functions of TOSCA 2.0 that read the topology.
func (p place) resolve(call value.Expr) (template.Operand, error) {
	result, err := p.answer(call)
	switch _, lacking := errors.AsType[lackError](err); {
	case errors.Is(err, errOpen):
		return template.Unknown, nil
	case lacking && p.probing:
		return template.Operand{}, nil
	}
	return result, err
}

// lackError says that a path names what an entity does not have.
type lackError struct{ error }

func (p place) answer(call value.Expr) (template.Operand, error) {
	switch call.Function {
	case template.Declared:
		p.scope.deployErrorf(*call.Pos, "cannot run the function $%s: only the built-in ones are run; compute the value in an operation, or make it an input", call.Args[0].Text())
		return template.Unknown, nil
	case template.NodeIndex:
		if p.node == nil {
			return template.Unknown, errors.New("it has a meaning only in a node, and not in its count")
		}
		return indexOperand(p.node.index, !p.node.uncounted), nil
	case template.RelationshipIndex:
		if p.link == nil {
			return template.Unknown, errors.New("it has a meaning only in a relationship")
		}
		return indexOperand(p.link.index, true), nil
	}
	if !call.Args[0].Known() {
		return template.Unknown, errors.New("the first argument must be a name")
	}
	if call.Function == template.InputOf {
		return p.getInput(call.Args)
	}
	w, err := p.walk(call.Args)
	if err != nil {
		return template.Unknown, err
	}
	values, result := make([]value.Expr, len(w.ends)), template.Operand{}
	for i, e := range w.ends {
		if result, err = e.valueFor(call.Function, w.rest); err != nil {
			return template.Unknown, err
		}
		values[i] = result.Expr
	}
	if w.many {
		result.Expr, _ = value.Call(value.MakeList, values...)
		result.Schema = &template.Schema{Kind: value.List, Entry: result.Schema}
	}
	if w.uncounted {
		result.Expr = unknown
	}
	return result, nil
}

func indexOperand(index int, known bool) template.Operand {
	if !known {
		return template.Operand{Expr: unknown, Schema: template.IntegerSchema}
	}
	return template.Operand{Expr: value.Const(value.Int(int64(index))), Schema: template.IntegerSchema}
}

// valueFor returns what a function reads of the entity at the end of its path.
func (e *entity) valueFor(function value.Function, rest []value.Expr) (template.Operand, error) {
	name := rest[0].Text()
	if function == template.ArtifactOf {
		if len(rest) > 1 {
			return template.Unknown, errors.New("it takes a path and the name of an artifact, and no location")
		}
		file, err := e.getArtifact([]value.Expr{value.Const("SELF"), rest[0]})
		return template.Operand{Expr: file, Schema: &template.Schema{Kind: value.String}}, err
	}
	q, def := query{function == template.AttributeOf, rest}, e.properties[name]
	if q.attribute {
		def = e.attribute(name)
	}
	if def == nil {
		return template.Unknown, lackError{e.lacks(q)}
	}
	result, err := def.Descend(name, unknown, rest[1:], value.Index)
	if err == nil {
		result.Expr, err = q.own(e)
	}
	if err != nil || function != template.AllocationLeft {
		return result, err
	}
	if e.definition == nil || !def.Kind.IsNumeric() || len(rest) > 1 {
		return template.Unknown, errors.New("the path must lead to a number or scalar of a capability")
	}
	if taken := e.allocated[name]; taken != nil {
		amount, _ := taken.Float64()
		result.Expr, err = value.Call("$difference", value.Const(string(def.Kind)), result.Expr, value.Const(json.Number(strconv.FormatFloat(amount, 'f', -1, 64))))
	}
	return result, err
}

// lacks says that the entity has no value of a name, which may be a step of a path as the Simple Profile wrote it.
func (e *entity) lacks(q query) error {
	switch name := q.path[0].Text(); {
	case e.isNode() && len(q.path) > 1 && e.node.capability(name) != nil:
		return fmt.Errorf("%q is a capability of %s; in TOSCA 2.0, write CAPABILITY, %[1]s", name, e)
	case e.isNode() && len(q.path) > 1 && e.kind.Requirement(name) != nil:
		return fmt.Errorf("%q is a requirement of %s; in TOSCA 2.0, write RELATIONSHIP, %[1]s, TARGET", name, e)
	}
	return q.absent(e)
}

// walker follows a path of TOSCA 2.0.
type walker struct {
	place
	// ends are all nodes, all relationships or all capabilities. A path with ALL may have many.
	ends []*entity
	many bool
	rest []value.Expr
	// uncounted marks a path through one copy in place of a number that a check does not know.
	uncounted bool
}

// walk follows as much of the arguments as is a path. It leaves at least one.
func (p place) walk(args []value.Expr) (*walker, error) {
	w := &walker{place: p, rest: args[1:]}
	err := w.begin(args[0].Text())
	for err == nil && len(w.ends) > 0 && len(w.rest) > 1 {
		switch keyword := w.rest[0].Text(); keyword {
		case "RELATIONSHIP", "CAPABILITY", "SOURCE", "TARGET":
			err = w.step(w.take())
		default:
			return w, nil
		}
	}
	if err == nil && len(w.rest) == 0 {
		err = errors.New("the path ends without the name of what to read")
	}
	return w, err
}

func (w *walker) take() string {
	word := w.rest[0].Text()
	w.rest = w.rest[1:]
	return word
}

const every = -1

// index takes the index that may come next. It is 0 if there is none.
func (w *walker) index() (int, error) {
	if len(w.rest) < 2 {
		return 0, nil
	}
	switch next := w.rest[0]; next.Value.(type) {
	case json.Number:
		index, err := strconv.ParseUint(w.take(), 10, 31)
		if err != nil {
			return 0, fmt.Errorf("an index is a whole number from 0, but is %s", next.Text())
		}
		return int(index), nil
	case nil:
		if next.Function == value.Unknown {
			return 0, errOpen
		}
		return 0, errors.New("an index must be known before deployment")
	}
	if w.rest[0].Text() != template.All {
		return 0, nil
	}
	w.take()
	w.many = true
	return every, nil
}

func at[T any](all []T, index int) []T {
	if index == every {
		return all
	}
	return all[min(index, len(all)):min(index+1, len(all))]
}

func (w *walker) begin(name string) error {
	t := w.scope.Node(name)
	if w.scope.members == nil && w.scope.Relationship(name) != nil {
		return errCounting
	} else if t == nil || name == "SELF" {
		subjects, err := w.subjects(name)
		if err == nil {
			w.ends = at(slices.Collect(subjects), 0)
		}
		return err
	}
	index, err := w.index()
	copies := w.scope.copiesOf(t)
	switch {
	case err != nil:
		return err
	case len(copies) == 1 && copies[0].uncounted:
		index, w.uncounted = 0, true
	case index >= len(copies):
		return fmt.Errorf("there is no copy %d of node %q, whose count is %d", index, name, len(copies))
	}
	for _, n := range at(copies, index) {
		if w.scope.members == nil && n.template.Select {
			return errCounting
		} else if n.actual() == nil {
			return errOpen
		}
		w.ends = append(w.ends, n.actual().entity)
	}
	return nil
}

var errCounting = errors.New("the count of a node cannot depend on a relationship or a selection")

// step goes from each end on by a keyword and what belongs to it.
func (w *walker) step(keyword string) error {
	from, name, index, err := w.ends, "", 0, error(nil)
	if from[0].isNode() && (keyword == "RELATIONSHIP" || keyword == "CAPABILITY") {
		name = w.take()
	}
	if keyword == "RELATIONSHIP" {
		index, err = w.index()
	}
	w.ends = nil
	for i := 0; i < len(from) && err == nil; i++ {
		err = w.move(from[i], keyword, name, index)
	}
	return err
}

func (w *walker) move(e *entity, keyword, name string, index int) error {
	var next *entity
	switch r := e.link; {
	case keyword == "RELATIONSHIP" && (e.isNode() || e.definition != nil):
		return w.relationships(e, name, index)
	case keyword == "CAPABILITY" && e.isNode():
		if next = e.node.capability(name); next == nil {
			return lackError{fmt.Errorf("%s has no capability %q", e, name)}
		}
	case keyword == "SOURCE" && e.isNode() && w.link != nil && w.link.source == e.node:
		next = e // in the count, index or allocation of a requirement, SELF is the node as well
	case r == nil && e.kind.Kind == template.RelationshipType && w.scope.validating:
		return errOpen // a relationship template that no requirement names
	case r == nil || keyword == "RELATIONSHIP":
		return fmt.Errorf("%s cannot follow %s in a path", keyword, e)
	case keyword == "SOURCE":
		next = r.node.entity
	case keyword == "TARGET":
		next = r.target.node.entity
	default:
		next = r.target
	}
	w.ends = append(w.ends, next)
	return nil
}

// relationships goes to those of a requirement of a node, or to those that end at a capability.
func (w *walker) relationships(e *entity, name string, index int) error {
	var all []*relationship
	switch def := e.kind.Requirement(name); {
	case e.scope.members == nil:
		return errCounting
	case !e.isNode():
		all = e.scope.relationshipsTo(e)
	case def == nil:
		return lackError{fmt.Errorf("%s has no requirement %q", e, name)}
	default:
		all = e.node.fulfil(def)
	}
	if all = at(all, index); len(all) == 0 && w.scope.mayBeUnknown() {
		return errOpen
	}
	for _, r := range all {
		w.ends = append(w.ends, r.entity)
	}
	return nil
}

// relationshipsTo returns the relationships of the scope that end at a capability, in the order of their sources.
func (s *scope) relationshipsTo(c *entity) []*relationship {
	incoming := s.incoming
	if incoming == nil {
		incoming = map[*entity][]*relationship{}
		for _, n := range s.members {
			for _, r := range n.relationships() {
				incoming[r.target] = append(incoming[r.target], r)
			}
		}
	}
	if s.fulfilling == 0 {
		s.incoming = incoming
	}
	return incoming[c]
}

// storeAlong sends an output to the attribute at the end of a path.
func (e *entity) storeAlong(op *operation, output string, mapping template.OutputMapping) {
	path := make([]value.Expr, len(mapping.Path))
	for i, step := range mapping.Path {
		path[i] = value.Const(step)
		if value.Number(step) != nil {
			path[i] = value.Const(json.Number(step))
		}
	}
	w, err := e.walk(path)
	for i := 0; i < len(w.ends) && err == nil; i++ {
		if holder := w.ends[i]; holder.attribute(w.rest[0].Text()) == nil {
			err = holder.lacks(query{true, w.rest})
		} else if holder.node == nil {
			err = fmt.Errorf("%s cannot store it", holder)
		} else {
			if len(w.rest) == 1 {
				err = mapping.Fits(holder.attribute(w.rest[0].Text()))
			}
			op.store(output, holder, mapping.Path[len(path)-len(w.rest):]...)
		}
	}
	if err != nil && !errors.Is(err, errOpen) {
		e.scope.problems.Errorf(mapping.Pos, "output %q: %v", output, err)
	}
}
