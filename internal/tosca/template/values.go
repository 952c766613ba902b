package template

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform.local/nubes/internal/secret"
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
	// nested marks the arguments of a formula, and validating a formula that may use $value.
	nested, validating bool
}

func (f *File) values(r role) valueReader {
	return valueReader{problems: &f.problems, file: f, partial: r == attribute}
}

func (r valueReader) isV2() bool { return r.file != nil && r.file.isV2() }

// Read reads a value that a user gave for the parameter.
func (p *Parameter) Read(n *yamlfile.Node, problems *source.Problems) value.Expr {
	return valueReader{problems: problems}.read(n, &p.Schema, p.Name)
}

// Conform checks a computed value against the parameter and gives it the parameter's type.
func (p *Parameter) Conform(e value.Expr, at yamlfile.Pos, problems *source.Problems) value.Expr {
	if !e.Known() || e.Unset() || p.Kind == value.Any && len(p.Constraints)+len(p.validations) == 0 {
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
	switch null := n.Is(yamlfile.Null) && r.isV2(); {
	case null && s.Kind != value.Any && s.Kind != value.Nil:
		return r.fail(n, name, "expected a value of type %s, but found null; give one, or remove the key", s)
	case null && s.Kind == value.Nil && n.Text != "null":
		return r.fail(n, name, "the value of type nil is written null")
	case n.IsNull():
		return value.Expr{}
	}
	if e, isCall := r.function(n, s, name); isCall {
		return e
	}
	var e value.Expr
	switch {
	case n.IsScalar() && (s.Kind == value.Any || s.Kind.IsScalar()):
		if e = r.scalar(n, s, name); !e.Known() {
			return e
		}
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
	case !n.IsScalar() && s.Data != nil && s.Data.Is(Normative(DataType, "json")):
		e, _ = value.Call(value.Concat, r.read(n, anything, name)) // which writes a collection as JSON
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

// function reads a node that is a call, or was meant for one.
func (r valueReader) function(n *yamlfile.Node, s *Schema, name string) (value.Expr, bool) {
	switch {
	case r.file == nil:
	case r.isV2() && isFormula(n) && r.nested:
		return r.callV2(n, name), true
	case r.isV2() && isFormula(n):
		return r.formula(n, s, name).call(), true
	case r.isV2():
		if advice := oldCallHint(n, s); advice != "" {
			return r.fail(n, name, "%s is no function here%s%s", n.Entries[0].Name, inV2, advice), true
		}
	case isCall(n):
		return r.call(n.Entries[0]), true
	case misspeltCall(n) != "":
		if s.Kind != value.Any && (s.Kind != value.Map || s.Members() != nil && s.Members()[n.Entries[0].Name] == nil) {
			return r.fail(n, name, "there is no such function; did you mean { %s: ... }?", misspeltCall(n)), true
		}
		r.problems.Warnf(n.Pos, "%s: this is read as a map, not a function; did you mean { %s: ... }?", name, misspeltCall(n))
	}
	return value.Expr{}, false
}

func (r valueReader) scalar(n *yamlfile.Node, s *Schema, name string) value.Expr {
	text, err := n.Text, error(nil)
	if r.isV2() {
		text, err = textV2(n, s.Kind)
	}
	if s.Kind == value.Any && err == nil {
		return value.Const(untyped(n.Kind, text))
	}
	var v any
	if err == nil {
		v, err = value.Parse(s.Kind, text)
	}
	if err != nil {
		return r.fail(n, name, "%s is not a valid %s: %v", shown(name, n.Text), cmp.Or(s.String(), "value"), err)
	}
	if s.Data != nil && s.Data.scalar != nil {
		number, _ := value.Number(strings.Fields(text)[0]).Float64()
		for _, c := range s.Data.scalar.number.AllConstraints() {
			if !c.Holds(value.Float, json.Number(strconv.FormatFloat(number, 'f', -1, 64))) {
				return r.fail(n, name, "the number of %s breaks the constraint %s", shown(name, text), c)
			}
		}
	}
	return value.Const(v)
}

var (
	rfc3339   = regexp.MustCompile(`^\d{4}-\d\d-\d\d([Tt]\d\d:\d\d:\d\d(\.\d+)?([Zz]|[-+]\d\d:\d\d))?$`)
	versionV2 = regexp.MustCompile(`^\d+\.\d+(\.\d+(\..+)?)?$`)
)

// textV2 returns the text of a scalar, or why TOSCA 2.0 does not take it for a kind as it is written.
func textV2(n *yamlfile.Node, kind value.Kind) (string, error) {
	switch {
	case n.Tagged:
		return "", errors.New("TOSCA allows no YAML tag such as !!binary or !!timestamp; remove it")
	case kind == value.Any && !strings.HasPrefix(n.Text, "0x") && !strings.HasPrefix(n.Text, "0o") && !n.Is(yamlfile.String):
		return n.Text, nil
	case form(kind) == value.String && !n.Is(yamlfile.String) && !kind.HasUnits():
		return "", fmt.Errorf("YAML takes it for %s; put it in quotes", n.Kind)
	case kind == value.Boolean && n.Text != "true" && n.Text != "false":
		return "", errors.New("expected true or false, in lower case")
	case n.Is(yamlfile.String) && (kind == value.Boolean || form(kind) == value.Float):
		return "", errors.New("YAML takes it for a string")
	case kind == value.Timestamp && !rfc3339.MatchString(n.Text):
		return "", errors.New("expected a timestamp such as 2024-05-31T12:00:00Z")
	case kind == value.Version && !versionV2.MatchString(n.Text):
		return "", errors.New("expected a version: major.minor[.fix[.qualifier[-build]]]")
	case n.Is(yamlfile.String):
		return unescape(n.Text), nil
	}
	if number, err := value.ParseInteger(n.Text); err == nil {
		return strconv.FormatInt(number, 10), nil
	}
	return n.Text, nil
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
func untyped(kind yamlfile.Kind, text string) any {
	switch {
	case kind == yamlfile.Boolean:
		v, _ := value.Parse(value.Boolean, text)
		return v
	case kind != yamlfile.String && json.Valid([]byte(text)):
		if _, err := strconv.ParseFloat(text, 64); err == nil {
			return json.Number(text)
		}
	}
	return text
}

func (r valueReader) bounds(n *yamlfile.Node, name string) value.Expr {
	if len(n.Items) != 2 {
		return r.fail(n, name, "a range is a list of two bounds")
	}
	low, high := r.read(n.Items[0], IntegerSchema, name), value.Const(value.Unbounded)
	if n.Items[1].Text != value.Unbounded {
		high = r.read(n.Items[1], IntegerSchema, name)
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
	computed := slices.ContainsFunc(n.Entries, func(e yamlfile.Entry) bool { return e.Key.Is(yamlfile.Map) })
	for _, key := range Names(members) {
		switch member, given := members[key], n.Get(key); {
		case !given.IsNull() || given != nil && (r.isV2() || member.Kind == value.Nil):
		case !member.Default().Unset():
			pairs = append(pairs, value.Const(key), member.Default())
		case member.Required && !r.partial && !computed && (member.Kind != value.Nil || r.isV2()):
			r.fail(n, name, "required property %q of data type %s is missing", key, s)
		}
	}
	for _, e := range n.Entries {
		key, schema := value.Const(e.Name), s.Element()
		if member := members[e.Name]; member != nil {
			schema = &member.Schema
			if r.file != nil {
				r.file.checkNotFixed(member, e.Pos, e.Value)
			}
		} else if members != nil && !e.Key.Is(yamlfile.Map) {
			r.problems.Errorf(e.Pos, "%s: data type %s has no property %q%s", name, s, e.Name, Hint(e.Name, members))
		} else {
			key = r.key(e, s.keySchema(), "a key of "+name)
		}
		path := name + "." + e.Name
		if secret.IsName(name) {
			path = name
		}
		pairs = append(pairs, key, r.read(e.Value, schema, path))
	}
	e, _ := value.Call(value.MakeMap, pairs...)
	return e
}

// key reads the key of a map's entry, which may be a function.
func (r valueReader) key(e yamlfile.Entry, s *Schema, name string) value.Expr {
	n := cmp.Or(e.Key, nodeOf(e.Name, e.Pos))
	if n.Kind >= yamlfile.List {
		if call, isCall := r.function(n, cmp.Or(s, anything), name); isCall {
			return call
		}
		return r.fail(n, name, "expected a name or a function, but found %s", n.Kind)
	}
	if !r.isV2() {
		if s != nil {
			r.read(nodeOf(e.Name, e.Pos), s, name)
		}
		return value.Const(e.Name)
	}
	return r.read(n, cmp.Or(s, stringSchema), name)
}
