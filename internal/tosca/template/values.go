package template

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"terraform.local/nubes/internal/secret"
	"terraform.local/nubes/internal/suggest"
	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

// unknown stands for a value that was reported as wrong, so that it causes no second report.
var unknown = value.Expr{Function: value.Unknown}

// valueReader reads YAML by the type that it is declared to have.
type valueReader struct {
	problems *source.Problems
	// file is nil for a value from outside a template, where a map is never a function.
	file *File
	// partial allows a complex value to lack required members.
	partial bool
}

func (f *File) values(r role) valueReader { return valueReader{&f.problems, f, r == attribute} }

// Read reads a value that a user gave for the parameter.
func (p *Parameter) Read(n *yamlfile.Node, problems *source.Problems) value.Expr {
	return valueReader{problems: problems}.read(n, &p.Schema, p.Name)
}

// Conform checks a computed value against the parameter and gives it the parameter's type.
func (p *Parameter) Conform(e value.Expr, at yamlfile.Pos, problems *source.Problems) value.Expr {
	if !e.Known() || e.Unset() || p.Kind == value.Any && len(p.Constraints) == 0 {
		return e
	}
	return valueReader{problems: problems, partial: p.role == attribute}.read(nodeOf(e.Value, at), &p.Schema, p.Name)
}

func nodeOf(v any, at yamlfile.Pos) *yamlfile.Node {
	n := &yamlfile.Node{Pos: at}
	switch v := v.(type) {
	case bool:
		n.Kind, n.Text = yamlfile.Boolean, strconv.FormatBool(v)
	case json.Number:
		n.Kind, n.Text = yamlfile.Float, string(v)
	case string:
		n.Kind, n.Text = yamlfile.String, v
	case []any:
		n.Kind = yamlfile.List
		for _, item := range v {
			n.Items = append(n.Items, nodeOf(item, at))
		}
	case map[string]any:
		n.Kind = yamlfile.Map
		for _, name := range Names(v) {
			n.Entries = append(n.Entries, yamlfile.Entry{Name: name, Pos: at, Value: nodeOf(v[name], at)})
		}
	}
	return n
}

// Literal returns YAML as a value, with no type to go by and no functions.
func Literal(n *yamlfile.Node) any {
	return valueReader{problems: &source.Problems{}}.read(n, anything, "").Value
}

func (r valueReader) read(n *yamlfile.Node, s *Schema, name string) value.Expr {
	if n.IsNull() {
		return value.Expr{}
	}
	if r.file != nil && isCall(n) {
		return r.call(n.Entries[0])
	}
	if meant := misspeltCall(n); r.file != nil && meant != "" {
		if s.Kind != value.Any && (s.Kind != value.Map || s.Members() != nil && s.Members()[n.Entries[0].Name] == nil) {
			return r.fail(n, name, "there is no such function; did you mean { %s: ... }?", meant)
		}
		r.problems.Warnf(n.Pos, "%s: this is read as a map, not a function; did you mean { %s: ... }?", name, meant)
	}
	var e value.Expr
	switch {
	case s.Kind == value.Any && n.IsScalar():
		e = value.Const(untyped(n))
	case s.Kind.IsScalar() && n.IsScalar():
		v, err := value.Parse(s.Kind, n.Text)
		if err != nil {
			return r.fail(n, name, "%s is not a valid %s: %v", shown(name, n.Text), s, err)
		}
		e = value.Const(v)
	case s.Kind == value.Range && n.Is(yamlfile.List):
		e = r.bounds(n, name)
	case (s.Kind == value.List || s.Kind == value.Any) && n.Is(yamlfile.List):
		items := make([]value.Expr, len(n.Items))
		for i, item := range n.Items {
			items[i] = r.read(item, s.Element(), name)
		}
		e, _ = value.Call(value.MakeList, items...)
	case (s.Kind == value.Map || s.Kind == value.Any) && n.Is(yamlfile.Map):
		e = r.members(n, s, name)
	default:
		return r.fail(n, name, "expected a value of type %s, but found %s", s, n.Kind)
	}
	for _, c := range s.AllConstraints() {
		if e.Known() && !c.Holds(s.Kind, e.Value) {
			return r.fail(n, name, "%s breaks the constraint %s", shown(name, e.Text()), c)
		}
	}
	return e
}

func (r valueReader) fail(n *yamlfile.Node, name, format string, args ...any) value.Expr {
	r.problems.Errorf(n.Pos, "%s: %s", name, fmt.Sprintf(format, args...))
	return unknown
}

// shown returns a value for a message, unless it is long or may hold a secret.
func shown(name, text string) string {
	const maxLength = 60
	if secret.IsName(name) || len(text) > maxLength || text != "" && (text[0] == '{' || text[0] == '[') {
		return "the value"
	}
	return strconv.Quote(text)
}

// untyped keeps as text the numbers that JSON would spell differently, such as the file mode 0644.
func untyped(n *yamlfile.Node) any {
	switch {
	case n.Kind == yamlfile.Boolean:
		v, _ := value.Parse(value.Boolean, n.Text)
		return v
	case n.Kind != yamlfile.String && json.Valid([]byte(n.Text)):
		if _, err := strconv.ParseFloat(n.Text, 64); err == nil {
			return json.Number(n.Text)
		}
	}
	return n.Text
}

func (r valueReader) bounds(n *yamlfile.Node, name string) value.Expr {
	if len(n.Items) != 2 {
		return r.fail(n, name, "a range is a list of two bounds")
	}
	integer := &Schema{Kind: value.Integer}
	low, high := r.read(n.Items[0], integer, name), value.Const(value.Unbounded)
	if n.Items[1].Text != value.Unbounded {
		high = r.read(n.Items[1], integer, name)
	}
	e, _ := value.Call(value.MakeList, low, high)
	if e.Known() && (value.Constraint{Operator: "in_range", Operand: e.Value}).Verify(value.Integer) != nil {
		return r.fail(n, name, "a range goes from a lower bound to an upper one")
	}
	return e
}

func (r valueReader) members(n *yamlfile.Node, s *Schema, name string) value.Expr {
	var pairs []value.Expr
	members := s.Members()
	for _, e := range n.Entries {
		schema := s.Element()
		if member := members[e.Name]; member != nil {
			schema = &member.Schema
		} else if members != nil {
			r.problems.Errorf(e.Pos, "%s: data type %s has no property %q%s", name, s, e.Name, Hint(e.Name, members))
		} else if s.Key != nil {
			r.read(nodeOf(e.Name, e.Pos), s.Key, "a key of "+name)
		}
		path := name + "." + e.Name
		if secret.IsName(name) {
			path = name
		}
		pairs = append(pairs, value.Const(e.Name), r.read(e.Value, schema, path))
	}
	for _, key := range Names(members) {
		switch member := members[key]; {
		case !n.Get(key).IsNull():
		case !member.Default().Unset():
			pairs = append(pairs, value.Const(key), member.Default())
		case member.Required && !r.partial:
			r.fail(n, name, "required property %q of data type %s is missing", key, s)
		}
	}
	e, _ := value.Call(value.MakeMap, pairs...)
	return e
}

// The functions that read a topology. The argument of GetNodesOfType is a constant that holds a *Type.
const (
	GetInput           value.Function = "get_input"
	GetProperty        value.Function = "get_property"
	GetAttribute       value.Function = "get_attribute"
	GetOperationOutput value.Function = "get_operation_output"
	GetNodesOfType     value.Function = "get_nodes_of_type"
	GetArtifact        value.Function = "get_artifact"
)

var signatures = map[value.Function]struct {
	least, most int
	usage       string
}{
	value.Concat:       {1, unbounded, "a list of at least one string"},
	value.Join:         {1, 2, "[list, separator]"},
	value.Token:        {3, 3, "[string, separators, index]"},
	GetInput:           {1, unbounded, "the name of an input"},
	GetProperty:        {2, unbounded, "[node, property]"},
	GetAttribute:       {2, unbounded, "[node, attribute]"},
	GetOperationOutput: {4, 4, "[node, interface, operation, output]"},
	GetNodesOfType:     {1, 1, "the name of a node type"},
	GetArtifact:        {2, 4, "[node, artifact]"},
}

func isCall(n *yamlfile.Node) bool {
	if len(n.Entries) != 1 {
		return false
	}
	_, known := signatures[value.Function(n.Entries[0].Name)]
	return known
}

// misspeltCall returns the function that a map of one key nearly names, or "". Keys such as "tokens" are too common
// to suspect, so it knows only the functions with long names.
func misspeltCall(n *yamlfile.Node) string {
	if len(n.Entries) != 1 {
		return ""
	}
	name, _, _ := strings.Cut(n.Entries[0].Name, ":") // without a space, the argument is part of the key
	return suggest.Nearest(name, topologyFunctions)
}

var topologyFunctions = []string{
	string(GetInput), string(GetProperty), string(GetAttribute), string(GetOperationOutput), string(GetNodesOfType), string(GetArtifact),
}

func (r valueReader) call(e yamlfile.Entry) value.Expr {
	call, args := value.Expr{Function: value.Function(e.Name), Pos: &e.Pos}, e.Value.Items
	if e.Value.IsScalar() && call.Function != value.Concat {
		args = []*yamlfile.Node{e.Value}
	}
	if signature := signatures[call.Function]; len(args) < signature.least || len(args) > signature.most {
		r.problems.Errorf(e.Pos, "%s takes %s, but has %d arguments", e.Name, signature.usage, len(args))
		return unknown
	}
	if call.Function == GetNodesOfType {
		t := r.file.resolve(NodeType, args[0])
		if t == nil {
			return unknown
		}
		call.Args = []value.Expr{value.Const(t)}
		return call
	}
	for _, arg := range args {
		call.Args = append(call.Args, r.read(arg, anything, e.Name))
	}
	if call.Function == value.Token && call.Args[2].Known() && !args[2].Is(yamlfile.Integer) {
		r.problems.Errorf(args[2].Pos, "the third argument of token must be an integer")
		return unknown
	}
	return call
}
