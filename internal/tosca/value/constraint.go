package value

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// Constraint is one clause of a property definition or a filter.
type Constraint struct {
	Operator string `json:"operator"`
	Operand  any    `json:"operand"`
	// Clause is a validation clause of TOSCA 2.0: a boolean call over Subject. Operand is then its text.
	Clause *Expr `json:"clause,omitempty"`
}

// Subject stands for the value that a validation clause tests.
const Subject Function = "subject"

// Operators lists the operators of a constraint.
var Operators = []string{
	"equal", "greater_than", "greater_or_equal", "less_than", "less_or_equal", "in_range", "valid_values",
	"length", "min_length", "max_length", "pattern", "schema",
}

// ErrPattern marks a pattern that may be sound, but uses more than Go's regular expressions have.
var ErrPattern = errors.New("the pattern cannot be checked")

func (c Constraint) String() string { return c.Operator + ": " + Text(c.Operand) }

// Verify reports whether the constraint makes sense for values of a kind.
func (c Constraint) Verify(kind Kind) error {
	operands := []any{c.Operand}
	list, isList := c.Operand.([]any)
	switch c.Operator {
	case "schema":
		return nil
	case "pattern":
		if _, isText := c.Operand.(string); !isText || kind != String && kind != Any {
			return errors.New("pattern takes a string and applies to strings")
		}
		_, err := compile(Text(c.Operand))
		return err
	case "length", "min_length", "max_length":
		if _, err := strconv.ParseUint(Text(c.Operand), 10, 31); err != nil || kind.IsScalar() && kind != String {
			return fmt.Errorf("%s takes a whole number and applies to strings, lists and maps", c.Operator)
		}
		return nil
	case "valid_values":
		operands = list
		if !isList {
			return errors.New("valid_values takes a list")
		}
	case "in_range":
		if len(list) != 2 {
			return errors.New("in_range takes a list of two bounds")
		}
		operands = slices.DeleteFunc(slices.Clone(list), func(v any) bool { return v == Unbounded })
	}
	if !kind.IsScalar() {
		return nil
	}
	for _, operand := range operands {
		if _, err := Parse(kind, Text(operand)); err != nil {
			return fmt.Errorf("%s: %s: %w", c.Operator, Text(operand), err)
		}
	}
	if c.Operator == "in_range" && !within(kind, list[0], list) {
		return errors.New("in_range: the lower bound is above the upper one")
	}
	return nil
}

// Holds reports whether a value of a kind meets the constraint. An unset value meets none.
func (c Constraint) Holds(kind Kind, v any) bool {
	if v == nil {
		return false
	}
	if c.Clause != nil {
		result, err := c.Clause.Rewrite(func(call Expr) (Expr, error) {
			if call.Function == Subject {
				return Const(v), nil
			}
			return Call(call.Function, call.Args...)
		})
		return err == nil && result.Value == true
	}
	list, _ := c.Operand.([]any)
	switch c.Operator {
	case "schema":
		return true // names an outside schema language
	case "equal":
		return equal(kind, v, c.Operand)
	case "valid_values":
		valid := func(v any) bool {
			return slices.ContainsFunc(list, func(allowed any) bool { return equal(kind, v, allowed) })
		}
		items, isList := v.([]any)
		return valid(v) || isList && !slices.ContainsFunc(items, func(item any) bool { return !valid(item) })
	case "in_range":
		if ends, isRange := v.([]any); isRange {
			return !slices.ContainsFunc(ends, func(end any) bool { return !within(Integer, end, list) })
		}
		return within(kind, v, list)
	case "pattern":
		pattern, err := compile(Text(c.Operand))
		return err != nil || pattern.MatchString(Text(v))
	case "length", "min_length", "max_length":
		limit, err := strconv.Atoi(Text(c.Operand))
		return err == nil && ordered(c.Operator, cmp.Compare(length(v), limit))
	}
	order, ok := compare(kind, v, c.Operand)
	return ok && ordered(c.Operator, order)
}

func ordered(operator string, order int) bool {
	switch operator {
	case "greater_than":
		return order > 0
	case "greater_or_equal", "min_length":
		return order >= 0
	case "less_than":
		return order < 0
	case "less_or_equal", "max_length":
		return order <= 0
	}
	return order == 0
}

func within(kind Kind, v any, bounds []any) bool {
	if len(bounds) != 2 {
		return false
	}
	low, lowOK := compare(kind, v, bounds[0])
	high, highOK := compare(kind, v, bounds[1])
	return (v == Unbounded || bounds[0] == Unbounded || lowOK && low >= 0) && (bounds[1] == Unbounded || highOK && high <= 0)
}

func length(v any) int {
	switch v := v.(type) {
	case []any:
		return len(v)
	case map[string]any:
		return len(v)
	}
	return utf8.RuneCountInString(Text(v))
}

func equal(kind Kind, a, b any) bool {
	order, ok := compare(kind, a, b)
	return ok && order == 0
}

// compare orders two values by their meaning, if both have one as that kind.
func compare(kind Kind, a, b any) (int, bool) {
	if _, isNumber := a.(json.Number); isNumber && kind == Any {
		kind = Float
	}
	if kind.IsNumeric() {
		x, y := Magnitude(kind, a), Magnitude(kind, b)
		if x == nil || y == nil {
			return 0, false
		}
		return x.Cmp(y), true
	}
	switch kind {
	case Version:
		x, errX := parseVersion(Text(a))
		y, errY := parseVersion(Text(b))
		return x.compare(y), errX == nil && errY == nil
	case Timestamp:
		x, errX := parseTimestamp(Text(a))
		y, errY := parseTimestamp(Text(b))
		return x.Compare(y), errX == nil && errY == nil
	case Boolean:
		b, _ = parseBoolean(Text(b))
	}
	return strings.Compare(Text(a), Text(b)), true
}

// Magnitude returns a number or quantity exactly, or nil. A bare number counts base units, as filters use it.
func Magnitude(kind Kind, v any) *big.Rat {
	text := Text(v)
	if number := Number(text); number != nil {
		return number
	}
	quantity, _ := baseUnits(kind, text)
	return quantity
}

var patterns sync.Map

// compile returns a pattern that must match a whole string.
func compile(pattern string) (*regexp.Regexp, error) {
	if known, ok := patterns.Load(pattern); ok {
		return known.(*regexp.Regexp), nil
	}
	compiled, err := regexp.Compile(`^(?:` + pattern + `)$`)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrPattern, err)
	}
	patterns.Store(pattern, compiled)
	return compiled, nil
}
