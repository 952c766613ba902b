package template

import (
	"cmp"
	"math/big"
	"slices"
	"strings"
	"unicode"

	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

const (
	abstractScalar = "scalar"
	scalarKeys     = "data_type units canonical_unit prefixes"
)

// scalar is a data type of TOSCA 2.0 whose values are a number and a unit.
type scalar struct {
	number          *Schema
	units, prefixes map[string]*big.Rat
	canonical       string
}

// defineScalar reads the units. It is part of linking, since they make the kind that the users of the type copy.
func (t *Type) defineScalar(inherited *scalar) {
	f, body, s := t.file, t.body, copyOf(inherited)
	if name := body.Get("data_type"); !name.IsNull() {
		s.number = f.numberType(name)
		if inherited != nil && (s.number.Kind != inherited.number.Kind || s.number.Data != inherited.number.Data) {
			f.errorf(name.Pos, "data_type is inherited as %s, and cannot be changed", inherited.number)
		}
	}
	s.number = cmp.Or(s.number, floatSchema)
	errors := f.problems.Errors()
	s.units = f.multipliers(body.Get("units"), "units", s.units, s.number)
	s.prefixes = f.multipliers(body.Get("prefixes"), "prefixes", s.prefixes, s.number)
	factors := s.units
	switch {
	case f.problems.Errors() > errors:
	case len(s.units) == 0:
		f.errorf(t.Pos, "scalar %q has no units", t.Name)
	case len(s.prefixes) > 0 && (len(s.units) > 1 || len(worthOne(s.units)) != 1):
		f.errorf(t.Pos, "scalar %q has prefixes, so it must have one unit only, with the multiplier 1", t.Name)
	default:
		if len(s.prefixes) > 0 {
			factors = map[string]*big.Rat{}
			for prefix, factor := range s.prefixes {
				factors[prefix+Names(s.units)[0]] = factor
			}
		}
		s.canonical = t.canonicalUnit(factors, s.canonical)
	}
	t.scalar = s
	t.primitive = (&value.Units{Whole: s.number.Kind == value.Integer, Canonical: s.canonical, Factors: factors}).Kind()
}

func (f *File) numberType(name *yamlfile.Node) *Schema {
	if t := f.lookup(DataType, name); t != nil {
		t.link()
	}
	s := &Schema{}
	f.setType(s, name)
	if s.Kind == value.Integer || s.Kind == value.Float {
		return s
	} else if s.Kind != value.Any {
		f.errorf(name.Pos, "data_type must be integer or float, or derive from one, but is %s", s)
	}
	return floatSchema
}

func (f *File) multipliers(n *yamlfile.Node, what string, inherited map[string]*big.Rat, number *Schema) map[string]*big.Rat {
	all := extended(inherited)
	for _, e := range f.pairs(n, what) {
		switch factor := value.Number(e.Value.Text); {
		case e.Key != nil || strings.ContainsFunc(e.Name, unicode.IsSpace) || e.Name == "" && what == "units":
			f.errorf(e.Pos, "a name in %s must be a string of one word, but is %q", what, e.Name)
		case factor == nil || factor.Sign() <= 0 || e.Value.Is(yamlfile.String):
			f.errorf(e.Value.Pos, "the multiplier of %q must be a number above zero", e.Name)
		case number.Kind == value.Integer && !e.Value.Is(yamlfile.Integer):
			f.errorf(e.Value.Pos, "the multiplier of %q must be an integer, like the data_type", e.Name)
		case all[e.Name] != nil && all[e.Name].Cmp(factor) != 0:
			f.errorf(e.Pos, "the multiplier of %q is inherited, and cannot be changed", e.Name)
		default:
			all[e.Name] = factor
		}
	}
	return all
}

func worthOne(factors map[string]*big.Rat) []string {
	return slices.DeleteFunc(Names(factors), func(name string) bool { return factors[name].Cmp(big.NewRat(1, 1)) != 0 })
}

func (t *Type) canonicalUnit(factors map[string]*big.Rat, inherited string) string {
	f, stated, ones := t.file, t.body.Get("canonical_unit"), worthOne(factors)
	switch name := f.text(stated, "canonical_unit"); {
	case inherited != "" && name != "" && name != inherited:
		f.errorf(stated.Pos, "canonical_unit is inherited as %s, and cannot be changed", inherited)
	case inherited != "":
	case name != "" && factors[name] == nil:
		f.errorf(stated.Pos, "canonical_unit %q is not among the units%s", name, Hint(name, factors))
	case name != "" && !slices.Contains(ones, name):
		f.errorf(stated.Pos, "canonical_unit %q must have the multiplier 1", name)
	case name != "":
		return name
	case len(ones) == 0:
		f.errorf(t.Pos, "scalar %q needs a unit with the multiplier 1", t.Name)
	case len(ones) > 1:
		f.errorf(t.Pos, "both %s and %s have the multiplier 1; choose one as the canonical_unit", ones[0], ones[1])
	default:
		return ones[0]
	}
	return inherited
}
