package template

import (
	"encoding/json"
	"fmt"

	"terraform.local/nubes/internal/tosca/value"
)

// schema returns the type of an operand, which for a literal is what YAML takes it for.
func (o Operand) schema() *Schema {
	if o.Schema != nil {
		return o.Schema
	}
	switch v := o.Value.(type) {
	case bool:
		return booleanSchema
	case string:
		return stringSchema
	case json.Number:
		if _, err := v.Int64(); err == nil {
			return IntegerSchema
		}
		return floatSchema
	case []any:
		return &Schema{Kind: value.List}
	case map[string]any:
		return &Schema{Kind: value.Map}
	}
	return anything
}

// form returns the kind that stands for all which YAML writes alike: Float for numbers, and String for texts.
func form(kind value.Kind) value.Kind {
	switch kind {
	case value.Integer:
		return value.Float
	case value.Range:
		return value.List
	case value.Any, value.Float, value.Boolean, value.List, value.Map, value.Nil:
		return kind
	}
	return value.String
}

// acceptsV2 is Accepts for TOSCA 2.0, which converts only an integer to a float, and a string to or from other texts.
func (s *Schema) acceptsV2(other *Schema) bool {
	switch {
	case s.Kind == value.Any || other.Kind == value.Any:
		return true
	case form(s.Kind) != form(other.Kind):
		return false
	case s.isComplex() && other.isComplex():
		return other.Data.Is(s.Data)
	case s.Kind == value.List || s.Kind == value.Map:
		a, b := s.Element(), other.Element()
		if s.Data != nil || other.Data != nil { // a data type may hold itself, so go no deeper
			return a.Kind == value.Any || b.Kind == value.Any || form(a.Kind) == form(b.Kind)
		}
		return a.acceptsV2(b)
	case s.Kind == other.Kind || s.Kind == value.Float || s.Kind == value.String || other.Kind == value.String || form(s.Kind) == value.List:
		return true
	}
	return s.Kind.HasUnits() && s.Data != nil && other.Data != nil && (s.Data.Is(other.Data) || other.Data.Is(s.Data))
}

// common returns the one type as which operands can be compared.
func common(operands ...Operand) (*Schema, error) {
	best := anything
	for _, o := range operands {
		if s := o.schema(); specificity(s) > specificity(best) {
			best = s
		}
	}
	for _, o := range operands {
		s := o.schema()
		if text, isText := o.Value.(string); isText && o.Schema == nil && form(best.Kind) == value.String {
			if _, err := value.Parse(best.Kind, text); err != nil {
				return best, fmt.Errorf("%q is not a valid %s: %w", text, best, err)
			}
		}
		// A bare number counts the canonical unit.
		if !best.acceptsV2(s) && !s.acceptsV2(best) && (!best.Kind.HasUnits() || form(s.Kind) != value.Float || o.Schema != nil) {
			return best, fmt.Errorf("a value of type %s does not go with one of type %s", s, best)
		}
	}
	return best, nil
}

// specificity is higher for a type that says more about how to read a literal.
func specificity(s *Schema) int {
	switch {
	case s.Kind == value.Any:
		return 0
	case s.Kind == value.String || s.Kind == value.Integer:
		return 1
	case s.Kind.HasUnits():
		return len(s.Kind) // a derived scalar may spell out more units
	}
	return 2
}
