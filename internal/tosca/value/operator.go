package value

import (
	"errors"
	"maps"
	"slices"
	"strings"
)

// The functions of TOSCA 2.0 that depend on their arguments alone are named as there, such as "$sum". Each takes one
// more argument before the others: the Kind of the values that it compares or computes with.

// predicates answer with a boolean, also for an unset value, which passes no test.
var predicates = map[Function]func(kind Kind, args []any) bool{
	"$and": func(_ Kind, args []any) bool { return countTrue(args) == len(args) },
	"$or":  func(_ Kind, args []any) bool { return countTrue(args) > 0 },
	"$not": func(_ Kind, args []any) bool { return countTrue(args) == 0 },
	"$xor": func(_ Kind, args []any) bool { return countTrue(args) == 1 },

	"$equal":            test(same),
	"$greater_than":     comparison("greater_than"),
	"$greater_or_equal": comparison("greater_or_equal"),
	"$less_than":        comparison("less_than"),
	"$less_or_equal":    comparison("less_or_equal"),
	"$valid_values":     test(func(kind Kind, v, valid any) bool { return has(kind, entries(valid), v) }),
	"$matches": test(func(_ Kind, v, pattern any) bool {
		compiled, err := compile(Anywhere(Text(pattern)))
		return err == nil && compiled.MatchString(Text(v))
	}),

	"$has_prefix": part(strings.HasPrefix, func(at, _ int) bool { return at == 0 }),
	"$has_suffix": part(strings.HasSuffix, func(at, last int) bool { return at == last }),
	"$contains":   part(strings.Contains, func(int, int) bool { return true }),

	"$has_entry":       test(func(kind Kind, in, v any) bool { return has(kind, entries(in), v) }),
	"$has_key":         test(func(kind Kind, in, v any) bool { return has(kind, keys(in), v) }),
	"$has_all_entries": test(func(kind Kind, in, all any) bool { return hasAll(kind, entries(in), entries(all)) }),
	"$has_all_keys":    test(func(kind Kind, in, all any) bool { return hasAll(kind, keys(in), entries(all)) }),
	"$has_any_entry":   test(func(kind Kind, in, some any) bool { return hasAny(kind, entries(in), entries(some)) }),
	"$has_any_key":     test(func(kind Kind, in, some any) bool { return hasAny(kind, keys(in), entries(some)) }),
}

var operators = map[Function]func(kind Kind, args []any) (any, error){
	"$length":       lengthOf,
	"$concat":       concatenate,
	"$join":         func(_ Kind, args []any) (any, error) { return join(args) },
	"$token":        func(_ Kind, args []any) (any, error) { return token(args) },
	"$union":        union,
	"$intersection": intersection,
	"$sum":          sum,
	"$difference":   difference,
	"$product":      product,
	"$quotient":     quotient,
	"$remainder":    remainder,
	"$round":        rounding(round),
	"$floor":        rounding(floor),
	"$ceil":         rounding(ceil),
}

func operator(function Function) (func(args []any) (any, error), bool) {
	holds, compute := predicates[function], operators[function]
	if holds == nil && compute == nil {
		return nil, false
	}
	return func(args []any) (any, error) {
		kind := Kind(Text(args[0]))
		if holds != nil {
			return holds(kind, args[1:]), nil
		}
		return compute(kind, args[1:])
	}, true
}

// Anywhere turns a pattern that may match any part of a string into one for the whole.
func Anywhere(pattern string) string { return "(?s:.*)(?:" + pattern + ")(?s:.*)" }

func countTrue(args []any) (count int) {
	for _, arg := range args {
		if arg == true {
			count++
		}
	}
	return count
}

func test(holds func(kind Kind, a, b any) bool) func(Kind, []any) bool {
	return func(kind Kind, args []any) bool {
		return args[0] != nil && args[1] != nil && holds(kind, args[0], args[1])
	}
}

func comparison(operator string) func(Kind, []any) bool {
	return test(func(kind Kind, a, b any) bool {
		order, ok := compare(kind, a, b)
		return ok && ordered(operator, order)
	})
}

func same(kind Kind, a, b any) bool { return identity(kind, a) == identity(kind, b) }

// identity is one text for all the spellings of a value, so that sets of values cost no more than their size.
func identity(kind Kind, v any) string {
	switch {
	case kind.IsNumeric() || isNumber(v):
		if number := Magnitude(kind, v); number != nil {
			return number.RatString()
		}
	case kind == Version:
		if parsed, err := parseVersion(Text(v)); err == nil {
			return JSON([]any{parsed.major, parsed.minor, parsed.fix, parsed.qualifier, parsed.build})
		}
	case kind == Timestamp:
		if parsed, err := parseTimestamp(Text(v)); err == nil {
			return parsed.UTC().String()
		}
	}
	return JSON(v)
}

func setOf(kind Kind, values []any) map[string]bool {
	set := make(map[string]bool, len(values))
	for _, v := range values {
		set[identity(kind, v)] = true
	}
	return set
}

func has(kind Kind, in []any, v any) bool { return hasAny(kind, in, []any{v}) }

func hasAny(kind Kind, in, some []any) bool {
	set := setOf(kind, in)
	return slices.ContainsFunc(some, func(v any) bool { return set[identity(kind, v)] })
}

func hasAll(kind Kind, in, all []any) bool {
	set := setOf(kind, in)
	return !slices.ContainsFunc(all, func(v any) bool { return !set[identity(kind, v)] })
}

func entries(collection any) []any {
	if members, isMap := collection.(map[string]any); isMap {
		return slices.Collect(maps.Values(members))
	}
	list, _ := collection.([]any)
	return list
}

func keys(collection any) []any {
	var all []any
	members, _ := collection.(map[string]any)
	for key := range members {
		all = append(all, key)
	}
	return all
}

// part tests whether a string is part of another, or a list part of another at a place that fits.
func part(ofText func(whole, part string) bool, fits func(at, last int) bool) func(Kind, []any) bool {
	return test(func(kind Kind, a, b any) bool {
		whole, isList := a.([]any)
		if !isList {
			return ofText(Text(a), Text(b))
		}
		sought := entries(b)
		for at, last := 0, len(whole)-len(sought); at <= last; at++ {
			if fits(at, last) && slices.EqualFunc(whole[at:at+len(sought)], sought, func(x, y any) bool { return same(kind, x, y) }) {
				return true
			}
		}
		return false
	})
}

func lengthOf(kind Kind, args []any) (any, error) {
	if kind == Bytes {
		data, err := decodeBytes(Text(args[0]))
		return Int(int64(len(data))), err
	}
	return Int(int64(length(args[0]))), nil
}

func concatenate(_ Kind, args []any) (any, error) {
	all, lists := []any{}, 0
	for _, arg := range args {
		if list, isList := arg.([]any); isList {
			all, lists = append(all, list...), lists+1
		}
	}
	switch lists {
	case 0:
		return joinTexts(args, "")
	case len(args):
		return all, nil
	}
	return nil, errors.New("takes either strings or lists, not both")
}

func union(kind Kind, args []any) (any, error) {
	all, seen := []any{}, map[string]bool{}
	for _, list := range args {
		for _, v := range entries(list) {
			if key := identity(kind, v); !seen[key] {
				all, seen[key] = append(all, v), true
			}
		}
	}
	return all, nil
}

func intersection(kind Kind, args []any) (any, error) {
	common := slices.Clone(entries(args[0]))
	for _, list := range args[1:] {
		set := setOf(kind, entries(list))
		common = slices.DeleteFunc(common, func(v any) bool { return !set[identity(kind, v)] })
	}
	return union(kind, []any{common})
}
