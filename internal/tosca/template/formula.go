package template

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"terraform.local/nubes/internal/suggest"
	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

// Calculate is the call that holds a *Formula as its one argument.
const Calculate value.Function = "formula"

// The functions of TOSCA 2.0 that a Resolver answers.
const (
	InputOf           value.Function = "$get_input"
	PropertyOf        value.Function = "$get_property"
	AttributeOf       value.Function = "$get_attribute"
	ArtifactOf        value.Function = "$get_artifact"
	AllocationLeft    value.Function = "$available_allocation"
	NodeIndex         value.Function = "$node_index"
	RelationshipIndex value.Function = "$relationship_index"
	// Declared stands for a function that a template declares. Its first argument is the name.
	Declared value.Function = "declared"

	subjectValue value.Function = "$value"
)

// Formula is a call of TOSCA 2.0, with those nested in it. It is evaluated as a whole, since its functions go by the
// types of their arguments: "2 GB" is a size where it is compared with one.
type Formula struct {
	Expr value.Expr
	// want is the type that the result must have, and name what it is for.
	want *Schema
	name string
	text *yamlfile.Node
}

// String returns the formula as it was written.
func (f *Formula) String() string { return f.text.Flow() }

// Pos returns where the formula is written.
func (f *Formula) Pos() yamlfile.Pos { return f.text.Pos }

// Operand is a value and its type. The Schema of a literal is nil.
type Operand struct {
	value.Expr
	Schema *Schema
}

// Unknown is an operand of which not even the type is known.
var Unknown = Operand{unknown, anything}

// Resolver answers a call that reads the topology. The arguments are evaluated already.
type Resolver func(call value.Expr) (Operand, error)

func unresolved(value.Expr) (Operand, error) { return Unknown, nil }

// Evaluate reduces the formula as far as its resolver allows. What it reports as wrong is unknown.
func (f *Formula) Evaluate(resolve Resolver, problems *source.Problems) Operand {
	result := Reduce(f.Expr, f.want, resolve, problems)
	if !f.want.acceptsV2(result.schema()) {
		problems.Errorf(f.Pos(), "%s: expected a value of type %s, but %s gives one of type %s", f.name, f.want, f.Expr.Function, result.schema())
		return Unknown
	}
	return result
}

// Reduce evaluates a part of a formula. Quantities whose type nothing else tells have that of want, which may be nil.
func Reduce(e value.Expr, want *Schema, resolve Resolver, problems *source.Problems) Operand {
	if e.Known() || e.Function == value.Unknown {
		return Operand{Expr: e}
	}
	operands, call := make([]Operand, len(e.Args)), e
	call.Args = make([]value.Expr, len(e.Args))
	for i, arg := range e.Args {
		operands[i] = Reduce(arg, want, resolve, problems)
		call.Args[i] = operands[i].Expr
	}
	result, err := apply(call, operands, cmp.Or(want, anything), resolve)
	switch {
	case err == nil:
		return result
	case errors.Is(err, value.ErrPattern):
		problems.Warnf(*e.Pos, "%v", err)
	case e.Function == Declared:
		problems.Errorf(*e.Pos, "%v", err)
	default:
		problems.Errorf(*e.Pos, "%s: %s", e.Function, strings.TrimPrefix(err.Error(), string(e.Function)+": "))
	}
	return Unknown
}

func apply(call value.Expr, operands []Operand, want *Schema, resolve Resolver) (Operand, error) {
	switch call.Function {
	case value.MakeList, value.MakeMap:
		s := &Schema{Kind: value.Kind(call.Function)}
		if entry, err := common(operands...); call.Function == value.MakeList && err == nil {
			s.Entry = entry
		}
		e, _ := value.Call(call.Function, call.Args...)
		return Operand{e, s}, nil
	case Declared:
		def, _ := call.Args[0].Value.(*function)
		result, err := def.result(operands[1:])
		if err != nil {
			return Unknown, err
		}
		call.Args[0] = value.Const(def.name)
		answer, err := resolve(call)
		return Operand{answer.Expr, result}, err
	}
	check := builtIns[call.Function].check
	if check == nil {
		return resolve(call)
	}
	kind, result, err := check(operands, want)
	if err != nil {
		return Unknown, err
	}
	e, err := value.Call(call.Function, append([]value.Expr{value.Const(string(kind))}, call.Args...)...)
	return Operand{e, result}, err
}

func isCallName(text string) bool {
	return strings.HasPrefix(text, "$") && !strings.HasPrefix(text, "$$")
}

// isFormula reports whether TOSCA 2.0 takes a node for a call, be it a malformed one.
func isFormula(n *yamlfile.Node) bool {
	return n.Is(yamlfile.String) && isCallName(n.Text) || slices.ContainsFunc(n.Entries, func(e yamlfile.Entry) bool { return isCallName(e.Name) })
}

// unescape turns $$name into the text $name.
func unescape(text string) string {
	if strings.HasPrefix(text, "$$") {
		return text[1:]
	}
	return text
}

func (r valueReader) formula(n *yamlfile.Node, want *Schema, name string) *Formula {
	r.nested = true
	formula, f := &Formula{r.read(n, anything, name), want, name, n}, r.file
	// The types of its literals are checked also where no template uses it.
	if !r.validating && (len(formula.Expr.Args) > 1 || builtIns[formula.Expr.Function].check != nil || formula.Expr.Function == Declared) {
		f.postpone(func() { formula.Evaluate(unresolved, &f.problems) })
	}
	return formula
}

// callV2 reads a call of TOSCA 2.0 within a formula.
func (r valueReader) callV2(n *yamlfile.Node, of string) value.Expr {
	if len(n.Entries) > 1 {
		return r.fail(n, of, "malformed function: a key that begins with $ must be the only one of its map; for a plain key, write $$")
	}
	name, at, args := n.Text, &n.Pos, []*yamlfile.Node(nil)
	if n.Is(yamlfile.Map) {
		e := &n.Entries[0]
		name, at, args = e.Name, &e.Pos, e.Value.Items
		if !e.Value.IsNull() && !e.Value.Is(yamlfile.List) {
			args = []*yamlfile.Node{e.Value}
		}
		// A suffix, as in $keygen$1, tells the keys of a map apart.
		name, _, _ = strings.Cut(name[1:], "$")
		name = "$" + name
	}
	call := value.Expr{Function: value.Function(name), Pos: at}
	signature, isBuiltIn := builtIns[call.Function]
	switch def := r.file.function(name[1:], *at); {
	case def != nil && (!isBuiltIn || def.implemented):
		call.Function, call.Args = Declared, []value.Expr{value.Const(def)}
	case !isBuiltIn:
		return r.unknownFunction(n, name, of)
	case len(args) < signature.least || len(args) > signature.most:
		r.problems.Errorf(*at, "%s takes %s, but has %d arguments", name, signature.usage, len(args))
		return unknown
	case call.Function == subjectValue && !r.validating:
		r.problems.Errorf(*at, "$value has a meaning only in a validation clause")
		return unknown
	case signature.usage == pathUsage && r.file.subjectless:
		r.problems.Errorf(*at, "%s has no meaning in an interface type; give the value in a node or relationship type", name)
		return unknown
	case signature.usage == pathUsage && retiredSubjects[args[0].Text] != "":
		r.problems.Errorf(args[0].Pos, "a path does not begin with %s%swrite %s", args[0].Text, inV2, retiredSubjects[args[0].Text])
		return unknown
	}
	for _, arg := range args {
		call.Args = append(call.Args, r.read(arg, anything, of))
	}
	return call
}

func (r valueReader) unknownFunction(n *yamlfile.Node, name, of string) value.Expr {
	var known []string
	for builtIn := range builtIns {
		known = append(known, string(builtIn))
	}
	for declared := range r.file.functions {
		known = append(known, "$"+declared)
	}
	slices.Sort(known)
	switch nearest := suggest.Nearest(name, known); {
	case retiredFunctions[name] != "":
		return r.fail(n, of, "there is no function %s%s%s", name, inV2, retiredFunctions[name])
	case nearest != "":
		return r.fail(n, of, "there is no function %s; did you mean %s?", name, nearest)
	case n.IsScalar():
		return r.fail(n, of, "%s begins with $, so it is read as a function; for a text, write $$", shown(of, name))
	}
	return r.fail(n, of, "there is no function %s; declare it under functions", name)
}

func (f *Formula) call() value.Expr {
	return value.Expr{Function: Calculate, Args: []value.Expr{value.Const(f)}}
}
