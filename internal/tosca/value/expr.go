package value

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform.local/nubes/internal/suggest"
	"terraform.local/nubes/internal/yamlfile"
)

// Function names what an expression computes.
type Function string

// The functions that depend on their arguments alone. Other packages add those that read a topology.
const (
	Concat Function = "concat"
	Join   Function = "join"
	Token  Function = "token"
	// MakeList and MakeMap hold collections with a member that is not known yet; a map's keys and values alternate.
	MakeList Function = "list"
	MakeMap  Function = "map"
	// Index takes a collection and a key, and is unset for a key that is not there. Lookup fails for one.
	Index  Function = "index"
	Lookup Function = "lookup"
	// Convert takes a value and the name of a size unit, or DNSLabel.
	Convert Function = "convert"
	// ScalarText takes a scalar to its text, and leaves a collection as it is.
	ScalarText Function = "text"
	// Unknown stands for a value that a check or a preview cannot have. It is never stored.
	Unknown Function = "unknown"
)

// DNSLabel is the conversion of any text to a name that hosts and clouds accept.
const DNSLabel = "dns-label"

// MaxWeight bounds a computed value, in bytes, since functions that feed each other can double it at each step.
const MaxWeight = 16 << 20

// ErrTooLarge is the error for a value past MaxWeight.
var ErrTooLarge = fmt.Errorf("the value grows past the limit of %d MiB", MaxWeight>>20)

// Expr is a constant, or a function and its arguments. The zero Expr is the unset value.
type Expr struct {
	Value    any      `json:"value,omitempty"`
	Function Function `json:"function,omitempty"`
	Args     []Expr   `json:"args,omitempty"`
	// Pos is where a template wrote the call, if one did.
	Pos *yamlfile.Pos `json:"-"`
}

// Const returns a value as an expression.
func Const(v any) Expr { return Expr{Value: v} }

// Known reports whether the expression is a constant.
func (e Expr) Known() bool { return e.Function == "" }

func isCall(e Expr) bool { return !e.Known() }

// Unset reports whether the expression is known to have no value.
func (e Expr) Unset() bool { return e.Known() && e.Value == nil }

// Text returns a constant as text.
func (e Expr) Text() string { return Text(e.Value) }

// Rewrite replaces the calls in e, innermost first, by what replace returns for them. It must not change their arguments.
func (e Expr) Rewrite(replace func(Expr) (Expr, error)) (Expr, error) {
	if e.Known() {
		return e, nil
	}
	if !slices.ContainsFunc(e.Args, isCall) {
		return replace(e)
	}
	e.Args = slices.Clone(e.Args)
	for i, arg := range e.Args {
		var err error
		if e.Args[i], err = arg.Rewrite(replace); err != nil {
			return Expr{}, err
		}
	}
	return replace(e)
}

// Walk visits every call in e.
func (e Expr) Walk(visit func(Expr)) {
	if !e.Known() {
		visit(e)
		for _, arg := range e.Args {
			arg.Walk(visit)
		}
	}
}

// TooLarge reports whether e is past MaxWeight, at no greater cost than that.
func (e Expr) TooLarge() bool { return e.spend(MaxWeight) < 0 }

func (e Expr) spend(budget int) int {
	budget = spend(e.Value, budget)
	for i := 0; i < len(e.Args) && budget >= 0; i++ {
		budget = e.Args[i].spend(budget)
	}
	return budget
}

func spend(v any, budget int) int {
	const overhead = 32
	budget -= overhead
	if budget < 0 {
		return budget
	}
	switch v := v.(type) {
	case string:
		budget -= len(v)
	case []any:
		for _, item := range v {
			budget = spend(item, budget)
		}
	case map[string]any:
		for _, member := range v {
			budget = spend(member, budget)
		}
	}
	return budget
}

// Call applies a function now if its arguments are known, and otherwise returns the call for later.
// Text made of an unset value is unset.
func Call(function Function, args ...Expr) (Expr, error) {
	call := Expr{Function: function, Args: args}
	if slices.ContainsFunc(args, isCall) {
		return call, nil
	}
	values := make([]any, len(args))
	for i, arg := range args {
		values[i] = arg.Value
	}
	switch function {
	case MakeList:
		return Const(values), nil
	case MakeMap:
		return Const(makeMap(values)), nil
	}
	apply, pure := functions[function]
	if !pure {
		apply, pure = operator(function)
	}
	switch {
	case !pure:
		return call, nil
	case slices.Contains(values, nil) && predicates[function] == nil:
		return Expr{}, nil
	case call.TooLarge():
		return Expr{}, ErrTooLarge
	}
	result, err := apply(values)
	if err != nil {
		return Expr{}, fmt.Errorf("%s: %w", function, err)
	}
	return Const(result), nil
}

var functions = map[Function]func(args []any) (any, error){
	Concat:  func(args []any) (any, error) { return joinTexts(args, "") },
	Join:    join,
	Token:   token,
	Index:   func(args []any) (any, error) { return index(args[0], Text(args[1])), nil },
	Lookup:  lookup,
	Convert: convert,

	ScalarText: scalarText,
}

func scalarText(args []any) (any, error) {
	switch args[0].(type) {
	case []any, map[string]any:
		return args[0], nil
	}
	return Text(args[0]), nil
}

func makeMap(pairs []any) map[string]any {
	members := make(map[string]any, len(pairs)/2)
	for pair := range slices.Chunk(pairs, 2) {
		if pair[0] != nil && pair[1] != nil {
			members[Text(pair[0])] = pair[1]
		}
	}
	return members
}

func join(args []any) (any, error) {
	items, isList := args[0].([]any)
	if !isList {
		items = args[:1] // an attribute of a scalable node that has one instance
	}
	if len(args) == 1 {
		return joinTexts(items, "")
	}
	return joinTexts(items, Text(args[1]))
}

func joinTexts(items []any, separator string) (any, error) {
	if len(items)*len(separator) > MaxWeight {
		return nil, ErrTooLarge
	}
	var texts []string
	for _, item := range items {
		if item != nil {
			texts = append(texts, Text(item))
		}
	}
	return strings.Join(texts, separator), nil
}

func token(args []any) (any, error) {
	separators := Text(args[1])
	tokens := strings.FieldsFunc(Text(args[0]), func(r rune) bool { return strings.ContainsRune(separators, r) })
	i, err := strconv.Atoi(Text(args[2]))
	if err != nil || i < 0 || i >= len(tokens) {
		return nil, fmt.Errorf("there is no token %s; the string has %d, counted from 0", Text(args[2]), len(tokens))
	}
	return tokens[i], nil
}

func index(collection any, key string) any {
	switch collection := collection.(type) {
	case map[string]any:
		return collection[key]
	case []any:
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(collection) {
			return collection[i]
		}
	}
	return nil
}

func lookup(args []any) (any, error) {
	key := Text(args[1])
	if found := index(args[0], key); found != nil {
		return found, nil
	}
	members, _ := args[0].(map[string]any)
	return nil, fmt.Errorf("there is no entry %q%s", key, suggest.Hint("", slices.Sorted(maps.Keys(members))))
}

func convert(args []any) (any, error) {
	text, to := Text(args[0]), Text(args[1])
	if to == DNSLabel {
		return Label(text), nil
	}
	in, known := findUnit(Size, to)
	if !known {
		return nil, errors.New("can convert to a size unit or to " + DNSLabel + ", but not to " + to)
	}
	if count, err := parseSimpleInteger(text); err == nil {
		return count, nil
	}
	return countUnits(text, in)
}

var (
	notInLabel = regexp.MustCompile(`[^a-z0-9]+`)
	plainText  = regexp.MustCompile(`^[ -~]*$`)
)

// Label makes a DNS label of a text. Where that loses more than punctuation, a digest keeps labels apart.
func Label(text string) string {
	const maxLength, digestBytes = 63, 4
	label := strings.Trim(notInLabel.ReplaceAllString(strings.ToLower(text), "-"), "-")
	if label != "" && len(label) <= maxLength && plainText.MatchString(text) {
		return label
	}
	digest := sha256.Sum256([]byte(text))
	label = label[:min(len(label), maxLength-2*digestBytes-1)]
	return strings.TrimLeft(fmt.Sprintf("%s-%x", label, digest[:digestBytes]), "-")
}
