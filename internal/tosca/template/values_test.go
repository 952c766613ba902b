package template_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/tosca/template"
	"terraform.local/nubes/internal/tosca/value"
)

const dataTypes = `
data_types:
  Even: { derived_from: integer, validation: { $equal: [{ $remainder: [$value, 2] }, 0] } }
  Mass: { derived_from: scalar, units: { g: 1 }, prefixes: { "": 1, m: 0.001, k: 1000 }, validation: { $greater_than: [$value, 0] } }
  Parcel: { derived_from: Mass, prefixes: { M: 1000000 }, validation: { $less_or_equal: [$value, 0.03 Mg] } }
  Pairs: { derived_from: scalar, data_type: Even, units: { pc: 1, dozen: 12 } }
  Word: { derived_from: string, validation: { $matches: [$value, "^[a-z]+$"] } }
  Words: { derived_from: map, key_schema: Word, entry_schema: Word }
  Span:
    properties: { low: { type: float }, high: { type: float, default: 10 }, kind: { type: string, value: open } }
    validation: { $less_than: [{ $value: [low] }, { $value: [high] }] }
`

func TestValuesOfTOSCA2(t *testing.T) {
	for _, row := range [][3]string{
		{"string", `"0.1"`, `"0.1"`},
		{"string", "0.1", "error: YAML takes it for a float; put it in quotes"},
		{"string", "$$HOME", `"$HOME"`},
		{"string", "$$$x", `"$$x"`},
		{"string", "$HOME", "error: for a text, write $$"},
		{"string", "null", "error: found null"},
		{"integer", "0x1F", "31"},
		{"integer", "010", "10"},
		{"integer", "1.0", "error: expected a whole number"},
		{"integer", `"1"`, "error: YAML takes it for a string"},
		{"float", "10", "10"},
		{"float", "-.inf", `"-.inf"`},
		{"boolean", "false", "false"},
		{"boolean", "False", "error: in lower case"},
		{"boolean", `"true"`, "error: YAML takes it for a string"},
		{"bytes", "aGk=", `"aGk="`},
		{"bytes", "a-b", "error: expected Base64"},
		{"nil", "null", "null"},
		{"nil", "~", "error: is written null"},
		{"bytes", "!!binary aGk=", "error: allows no YAML tag"},
		{"timestamp", "!!timestamp 2016-12-31T23:59:00Z", "error: allows no YAML tag"},
		{"timestamp", "2016-12-31T23:59:00Z", `"2016-12-31T23:59:00Z"`},
		{"string", "!!str 12", `"12"`},
		{"version", "1.0.0-10", "error: major.minor"},
		{"nil", "0", "error: expected null"},
		{"version", `"1.10"`, `"1.10"`},
		{"version", "1.10", "error: put it in quotes"},
		{"version", `"1"`, "error: major.minor"},
		{"timestamp", `"2016-12-31T23:59:60Z"`, `"2016-12-31T23:59:60Z"`},
		{"timestamp", `"2016-12-31 23:59:00"`, "error: expected a timestamp"},
		{"Even", "3", "error: breaks the constraint validation: {$equal: [{$remainder: [$value, 2]}, 0]}"},
		{"Mass", "2.5 kg", `"2.5 kg"`},
		{"Mass", "2 KG", `error: unknown unit "KG"; the units are g, kg, mg`},
		{"Mass", "2kg", "error: a number, a space and a unit"},
		{"Parcel", "30000 g", `"30000 g"`},
		{"Parcel", "30001 g", "error: $less_or_equal"},
		{"Parcel", "-1 g", "error: $greater_than"},
		{"Pairs", "0x2 dozen", `"0x2 dozen"`},
		{"Pairs", "3 dozen", "error: the number of"},
		{"Pairs", "2.0 dozen", "error: expected a whole number"},
		{"Words", "{ a: b }", `{"a":"b"}`},
		{"Words", "{ A: b }", "error: a key of p"},
		{"Words", "{ 1: b }", "error: YAML takes it for an integer"},
		{"Words", "{ $a: b, c: d }", "error: malformed function"},
		{"Span", "{ low: 1 }", `{"high":10,"kind":"open","low":1}`},
		{"Span", "{ low: 11 }", "error: $less_than"},
		{"Span", "{ low: 1, kind: shut }", "error: kind has a fixed value"},
		{"string", "{ $sum: [1, 2] }", "error: expected a value of type string, but $sum gives one of type integer"},
		{"integer", "{ $quotient: [4, 2] }", "error: gives one of type float"},
		{"boolean", "{ $and: [true, 1] }", "error: argument 2 must have type boolean"},
		{"boolean", "{ $equal: [a, 1] }", "error: does not go with"},
		{"boolean", "{ $less_than: [true, false] }", "error: a value that has an order"},
		{"integer", "{ $length: [1] }", "error: expected a string, a list or a map"},
		{"integer", "{ $sum: [a, b] }", "error: expected numbers"},
		{"integer", "{ $lengh: [a] }", "error: did you mean $length?"},
		{"integer", "{ $difference: [1] }", "error: takes two numbers or quantities, but has 1"},
		{"integer", "$value", "error: only in a validation clause"},
	} {
		t.Run(row[0]+" "+row[1], func(t *testing.T) {
			f := load(v20 + dataTypes + fmt.Sprintf(`
node_types: { T: { properties: { p: { type: %s } } } }
service_template: { node_templates: { n: { type: T, properties: { p: %s } } } }`, row[0], row[1]))
			if reason, refused := strings.CutPrefix(row[2], "error: "); refused {
				wantProblem(t, f, source.Error, reason)
			} else if got := value.JSON(sound(t, f).Node("n").Properties["p"].Value.Value); got != row[2] {
				t.Errorf("got %s, want %s", got, row[2])
			}
		})
	}
}

func TestFormulas(t *testing.T) {
	for _, row := range [][3]string{
		{"boolean", "$xor: [true, { $not: [true] }]", "true"},
		{"boolean", "$or: [false, { $greater_than: [10, 9.5] }]", "true"},
		{"boolean", "$greater_than: ['10', '9']", "false"},
		{"boolean", "$valid_values: [2, [1.0, 2.0]]", "true"},
		{"boolean", "$matches: [abc, b]", "true"},
		{"boolean", "$matches: [abc, ^b]", "false"},
		{"boolean", "$has_prefix: [[1, 2, 3], [1, 2]]", "true"},
		{"boolean", "$has_suffix: [[1, 2, 3], [1, 2]]", "false"},
		{"boolean", "$contains: [[1, 2, 3], [1, 3]]", "false"},
		{"boolean", "$contains: [abc, bc]", "true"},
		{"boolean", "$has_entry: [{ a: b }, b]", "true"},
		{"boolean", "$has_key: [{ a: b }, b]", "false"},
		{"boolean", "$has_all_entries: [[a, b], [b, c]]", "false"},
		{"boolean", "$has_any_entry: [[a, b], [b, c]]", "true"},
		{"boolean", "$has_all_keys: [{ a: 1, b: 2 }, [b, a]]", "true"},
		{"boolean", "$has_any_key: [{ a: 1 }, []]", "false"},
		{"integer", "$length: [ёж]", "2"},
		{"string", "$concat: [a, $$b, 1]", `"a$b1"`},
		{"string", "$join: [{ $concat: [[a], [b]] }, +]", `"a+b"`},
		{"string", "$token: ['a:b', ':', 1]", `"b"`},
		{"list, entry_schema: integer", "$union: [[1, 2, 1], [3, 2]]", "[1,2,3]"},
		{"list, entry_schema: integer", "$intersection: [[1, 2, 2, 3], [3, 2]]", "[2,3]"},
		{"float", "$sum: [0.1, 0.2]", "0.3"},
		{"float", "$quotient: [7, 2]", "3.5"},
		{"integer", "$remainder: [{ $difference: [0, 7] }, 4]", "-3"},
		{"integer", "$product: [{ $round: [3.5] }, { $round: [3.53] }, { $floor: [-0.5] }, { $ceil: [1.1] }]", "-24"},
		{"Mass", "$sum: [1 kg, { $product: [250 mg, 2] }]", `"1000.5 g"`},
		{"Pairs", "$quotient: [2 dozen, 5]", `"4 pc"`},
		{"integer", "$product: [4294967296, 4294967296]", "error: does not fit into 64 bits"},
		{"float", "$quotient: [1, 0]", "error: division by zero"},
	} {
		t.Run(row[1], func(t *testing.T) {
			f := load(v20 + dataTypes + fmt.Sprintf("service_template: { node_templates: {}, outputs: { o: { type: %s, value: { %s } } } }", row[0], row[1]))
			if reason, refused := strings.CutPrefix(row[2], "error: "); refused {
				wantProblem(t, f, source.Error, reason)
				return
			}
			formula := sound(t, f).Outputs["o"].Default().Args[0].Value.(*template.Formula)
			if got := value.JSON(formula.Evaluate(nil, &source.Problems{}).Value); got != row[2] {
				t.Errorf("got %s, want %s", got, row[2])
			}
		})
	}
}

func TestNullAndKeysOfTheSimpleProfile(t *testing.T) {
	const types = "node_types: { T: { properties: { a: { type: 'null' }, b: { type: null }, m: { type: map } } } }\n"
	node := func(properties string) *template.File {
		return load(v13 + types + "topology_template: { node_templates: { n: { type: T, properties: { " + properties + " } } } }")
	}
	sound(t, node("a: null, b: ~, m: { { concat: [a, b] }: c }"))
	wantProblem(t, node("b: 1"), source.Error, "expected null")
	wantProblem(t, node("m: { [a, b]: c }"), source.Error, "expected a name or a function, but found a list")
	wantProblem(t, node("m: { { a: b }: c }"), source.Error, "expected a name or a function, but found a map")
	wantProblem(t, load(v13+"node_types: { [a]: {} }"), source.Error, "must be a string, but [a] is a list")
}
