package template

import (
	"cmp"
	"fmt"
	"slices"

	"terraform.local/nubes/internal/tosca/value"
)

// builtIn is the signature of a function of TOSCA 2.0.
type builtIn struct {
	least, most int
	usage       string
	// check is nil for a function that reads the topology.
	check check
}

const pathUsage = "a path and a name"

var builtIns = map[value.Function]builtIn{
	InputOf:           {1, unbounded, "the name of an input", nil},
	PropertyOf:        {2, unbounded, pathUsage, nil},
	AttributeOf:       {2, unbounded, pathUsage, nil},
	ArtifactOf:        {2, unbounded, pathUsage, nil},
	AllocationLeft:    {2, unbounded, pathUsage, nil},
	NodeIndex:         {0, 0, "no arguments", nil},
	RelationshipIndex: {0, 0, "no arguments", nil},
	subjectValue:      {0, unbounded, "keys within the value", nil},

	"$and": {1, unbounded, "a list of conditions", fixed(booleanSchema, booleanSchema)},
	"$or":  {1, unbounded, "a list of conditions", fixed(booleanSchema, booleanSchema)},
	"$not": {1, 1, "one condition", fixed(booleanSchema, booleanSchema)},
	"$xor": {2, 2, "two conditions", fixed(booleanSchema, booleanSchema)},

	"$equal":            {2, 2, "two values", comparing(itself, itself)},
	"$greater_than":     {2, 2, "two values", comparing(ordered, ordered)},
	"$greater_or_equal": {2, 2, "two values", comparing(ordered, ordered)},
	"$less_than":        {2, 2, "two values", comparing(ordered, ordered)},
	"$less_or_equal":    {2, 2, "two values", comparing(ordered, ordered)},
	"$valid_values":     {2, 2, "[value, list]", comparing(itself, itemsOf)},
	"$matches":          {2, 2, "[string, pattern]", checkMatches},
	"$has_prefix":       {2, 2, "two strings or lists", checkPart},
	"$has_suffix":       {2, 2, "two strings or lists", checkPart},
	"$contains":         {2, 2, "two strings or lists", checkPart},
	"$has_entry":        {2, 2, "[list or map, value]", comparing(entriesOf, itself)},
	"$has_key":          {2, 2, "[map, key]", comparing(keysOf, itself)},
	"$has_all_entries":  {2, 2, "[list or map, list]", comparing(entriesOf, itemsOf)},
	"$has_all_keys":     {2, 2, "[map, list]", comparing(keysOf, itemsOf)},
	"$has_any_entry":    {2, 2, "[list or map, list]", comparing(entriesOf, itemsOf)},
	"$has_any_key":      {2, 2, "[map, list]", comparing(keysOf, itemsOf)},

	"$length":       {1, 1, "one string, list or map", checkLength},
	"$concat":       {1, unbounded, "a list of strings or of lists", checkConcat},
	"$join":         {1, 2, "[list, separator]", fixed(stringSchema, &Schema{Kind: value.List}, stringSchema)},
	"$token":        {3, 3, "[string, separators, index]", fixed(stringSchema, stringSchema, stringSchema, IntegerSchema)},
	"$union":        {1, unbounded, "a list of lists", checkSets},
	"$intersection": {1, unbounded, "a list of lists", checkSets},

	"$sum":        {1, unbounded, "a list of numbers or quantities", arithmetic(nil, nil)},
	"$difference": {2, 2, "two numbers or quantities", arithmetic(nil, nil)},
	"$product":    {1, unbounded, "numbers, the first of which may be a quantity", arithmetic(floatSchema, nil)},
	"$quotient":   {2, 2, "[number or quantity, number]", arithmetic(floatSchema, floatSchema)},
	"$remainder":  {2, 2, "[integer or quantity, integer]", arithmetic(IntegerSchema, nil)},
	"$round":      {1, 1, "one number", fixed(IntegerSchema, floatSchema)},
	"$floor":      {1, 1, "one number", fixed(IntegerSchema, floatSchema)},
	"$ceil":       {1, 1, "one number", fixed(IntegerSchema, floatSchema)},
}

// check returns the kind of the values that a function works on, and the type of its result.
type check func(args []Operand, want *Schema) (value.Kind, *Schema, error)

// fixed is the check of a function with fixed types. The last one repeats.
func fixed(result *Schema, types ...*Schema) check {
	return func(args []Operand, _ *Schema) (value.Kind, *Schema, error) {
		for i, arg := range args {
			if s := types[min(i, len(types)-1)]; !s.acceptsV2(arg.schema()) {
				return "", nil, fmt.Errorf("argument %d must have type %s, but has type %s", i+1, s, arg.schema())
			}
		}
		return value.Any, result, nil
	}
}

// parts returns what a function compares of an argument.
type parts func(Operand) ([]Operand, error)

func comparing(first, second parts) check {
	return func(args []Operand, _ *Schema) (value.Kind, *Schema, error) {
		a, errA := first(args[0])
		b, errB := second(args[1])
		s, err := common(slices.Concat(a, b)...)
		return s.Kind, booleanSchema, cmp.Or(errA, errB, err)
	}
}

func (o Operand) mustBe(what string, kinds ...value.Kind) error {
	if s := o.schema(); s.Kind != value.Any && !slices.Contains(kinds, form(s.Kind)) {
		return fmt.Errorf("expected %s, but found a value of type %s", what, s)
	}
	return nil
}

func itself(o Operand) ([]Operand, error) { return []Operand{o}, nil }

func ordered(o Operand) ([]Operand, error) {
	return []Operand{o}, o.mustBe("a value that has an order", value.Float, value.String)
}

func itemsOf(o Operand) ([]Operand, error) {
	items, _ := entriesOf(o)
	return items, o.mustBe("a list", value.List)
}

func entriesOf(o Operand) ([]Operand, error) {
	all := []Operand{{unknown, o.schema().Element()}}
	if list, isList := o.Value.([]any); isList && o.Schema == nil {
		for _, item := range list {
			all = append(all, Operand{Expr: value.Const(item)})
		}
	}
	return all, o.mustBe("a list or a map", value.List, value.Map)
}

func keysOf(o Operand) ([]Operand, error) {
	return []Operand{{unknown, cmp.Or(o.schema().keySchema(), stringSchema)}}, o.mustBe("a map", value.Map)
}

func checkMatches(args []Operand, want *Schema) (value.Kind, *Schema, error) {
	kind, result, err := fixed(booleanSchema, stringSchema)(args, want)
	if pattern, known := args[1].Value.(string); err == nil && known {
		err = value.Constraint{Operator: "pattern", Operand: pattern}.Verify(value.String)
	}
	return kind, result, err
}

func checkPart(args []Operand, want *Schema) (value.Kind, *Schema, error) {
	if args[0].schema().Kind == value.List || args[1].schema().Kind == value.List {
		return comparing(itemsOf, itemsOf)(args, want)
	}
	return fixed(booleanSchema, stringSchema)(args, want)
}

func checkLength(args []Operand, _ *Schema) (value.Kind, *Schema, error) {
	return args[0].schema().Kind, IntegerSchema, args[0].mustBe("a string, a list or a map", value.String, value.List, value.Map)
}

// checkConcat also lets numbers pass among strings, as in [web-, $node_index]: the standard has no other way to make text of them.
func checkConcat(args []Operand, want *Schema) (value.Kind, *Schema, error) {
	if slices.ContainsFunc(args, func(arg Operand) bool { return arg.schema().Kind == value.List }) {
		return checkSets(args, want)
	}
	result := anything
	for _, arg := range args {
		if err := arg.mustBe("a string or a list", value.String, value.Float, value.Boolean); err != nil {
			return "", nil, err
		} else if arg.schema().Kind != value.Any {
			result = stringSchema
		}
	}
	return value.Any, result, nil
}

func checkSets(args []Operand, _ *Schema) (value.Kind, *Schema, error) {
	var all []Operand
	for _, arg := range args {
		items, err := itemsOf(arg)
		if err != nil {
			return "", nil, err
		}
		all = append(all, items...)
	}
	entry, err := common(all...)
	return entry.Kind, &Schema{Kind: value.List, Entry: entry}, err
}

// arithmetic is the check of a function whose first argument may be a quantity. The others have the same type unless
// one is given, and so has the result for numbers.
func arithmetic(others, ofNumbers *Schema) check {
	return func(args []Operand, want *Schema) (value.Kind, *Schema, error) {
		alike := args
		if others != nil {
			if _, _, err := fixed(nil, anything, others)(args, want); err != nil {
				return "", nil, err
			}
			if form(args[0].schema().Kind) != value.Float {
				alike = args[:1]
			}
		}
		s, err := common(alike...)
		if s.Kind == value.String && want.Kind.HasUnits() {
			s, err = common(append(slices.Clip(alike), Operand{unknown, want})...)
		}
		switch {
		case err != nil || s.Kind.HasUnits():
		case slices.ContainsFunc(alike, func(o Operand) bool { return o.schema().Kind == value.Any }):
			s = anything
		case !s.Kind.IsNumeric():
			err = fmt.Errorf("expected numbers, or quantities whose type a property or input tells, but found a value of type %s", s)
		case ofNumbers != nil:
			s = ofNumbers
		}
		return s.Kind, s, err
	}
}
