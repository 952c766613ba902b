package template

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"terraform.local/nubes/internal/suggest"
	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

func kindsByName(kinds ...value.Kind) map[string]value.Kind {
	all := map[string]value.Kind{}
	for _, kind := range append(kinds, value.String, value.Integer, value.Float, value.Boolean, value.Timestamp, value.Version, value.List, value.Map) {
		all[string(kind)] = kind
	}
	return all
}

var (
	simplePrimitives = kindsByName(value.Range, value.Size, value.Time, value.Frequency, value.Bitrate)
	primitivesV2     = kindsByName(value.Bytes, value.Nil)
)

func (f *File) primitives() map[string]value.Kind {
	if f.isV2() {
		return primitivesV2
	}
	return simplePrimitives
}

// primitive returns the kind that the grammar of the file has under a name, or else Any.
func (f *File) primitive(name string) value.Kind {
	if name == "null" && !f.isV2() {
		return value.Nil
	}
	return f.primitives()[name]
}

// Schema says which values are allowed. The zero Schema allows all.
type Schema struct {
	Kind value.Kind
	// Data is the data type, if the kind is not named directly.
	Data        *Type
	Entry, Key  *Schema
	Constraints []value.Constraint

	validations []*validation
}

func (s *Schema) String() string {
	if s.Data != nil {
		return s.Data.Name
	}
	if s.Kind.Units() != nil {
		return abstractScalar
	}
	return string(s.Kind)
}

// Members returns the properties of a complex data type, or nil for any other type.
func (s *Schema) Members() map[string]*Parameter {
	if s.Data == nil {
		return nil
	}
	return s.Data.Properties
}

// AllConstraints returns the constraints of the schema and of its data type, with the validation clauses that need
// nothing but the value.
func (s *Schema) AllConstraints() []value.Constraint {
	all := s.Constraints
	if s.Data != nil {
		all = slices.Concat(s.Data.refined.Constraints, all)
	}
	for _, v := range s.allValidations() {
		if c := v.constraint(); c != nil {
			all = append(slices.Clip(all), *c)
		}
	}
	return all
}

var (
	anything      = &Schema{}
	booleanSchema = &Schema{Kind: value.Boolean}
	stringSchema  = &Schema{Kind: value.String}
	// IntegerSchema allows every integer.
	IntegerSchema = &Schema{Kind: value.Integer}
	floatSchema   = &Schema{Kind: value.Float}
)

// keySchema returns the schema of the keys of a map, or nil if it has none.
func (s *Schema) keySchema() *Schema {
	if s.Key == nil && s.Data != nil {
		return s.Data.refined.Key
	}
	return s.Key
}

// isComplex reports whether the values have properties, rather than entries.
func (s *Schema) isComplex() bool { return s.Data != nil && s.Data.primitive == value.Any }

// derivesFrom reports whether the type of s is that of other, or derives from it.
func (s *Schema) derivesFrom(other *Schema) bool {
	if other.Data != nil {
		return s.Data.Is(other.Data)
	}
	return s.Kind == other.Kind && !s.isComplex()
}

// Descend follows keys into a named value, checking them against its schema. A key that a list or map lacks is an
// error if the function is Lookup, and gives an unset value if it is Index.
func (s *Schema) Descend(name string, e value.Expr, path []value.Expr, entry value.Function) (Operand, error) {
	for _, key := range path {
		function, members := entry, s.Members()
		_, notIndex := strconv.Atoi(key.Text())
		switch {
		case s.Kind.IsScalar():
			return Unknown, fmt.Errorf("%s holds a %s there, which has no member %q", name, s, key.Text())
		case s.Kind == value.List && key.Known() && notIndex != nil:
			return Unknown, fmt.Errorf("%s holds a list there, and %q is no index", name, key.Text())
		case members == nil || !key.Known():
			s = s.Element()
		case members[key.Text()] == nil:
			return Unknown, fmt.Errorf("data type %s has no property %q%s", s, key.Text(), Hint(key.Text(), members))
		default:
			function, s = value.Index, &members[key.Text()].Schema
		}
		var err error
		if e, err = value.Call(function, e, key); err != nil {
			return Unknown, fmt.Errorf("%s: %w", name, err)
		}
	}
	return Operand{e, s}, nil
}

// Element returns the schema of the entries of a list or map.
func (s *Schema) Element() *Schema {
	if s.Entry == nil && s.Data != nil {
		return cmp.Or(s.Data.refined.Entry, anything)
	}
	return cmp.Or(s.Entry, anything)
}

// Accepts reports whether values of another schema can be of this one.
func (s *Schema) Accepts(other *Schema) bool {
	switch {
	case s.Kind == value.Any || other.Kind == value.Any:
		return true
	case s.Kind == value.String:
		return other.Kind.IsScalar()
	case s.Kind == value.Float && other.Kind == value.Integer:
		return true
	case s.Members() != nil && other.Members() != nil:
		return other.Data.Is(s.Data)
	}
	return s.Kind == other.Kind
}

// setType gives a schema the type that a definition names, if it names one.
func (f *File) setType(s *Schema, name *yamlfile.Node) {
	inherited := *s
	switch {
	case name == nil || name.IsNull() && name.Text != "null":
		return
	case f.primitive(name.Text) != value.Any:
		s.Kind, s.Data = f.primitive(name.Text), nil
	case name.Text == "any" && !f.isV2() && f.lookup(DataType, name) == nil:
		s.Kind, s.Data = value.Any, nil
	case name.Text == abstractScalar && f.isV2():
		f.errorf(name.Pos, "scalar has no units of its own; derive a data type from it, and name that")
	case name.IsNull():
		f.errorf(name.Pos, "unknown data type null%s", f.oldTypeHint(DataType, name.Text))
	default:
		s.Kind, s.Data = value.Any, f.resolve(DataType, name)
		if s.Data != nil {
			s.Kind = cmp.Or(s.Data.primitive, value.Map)
		}
	}
	if f.isV2() && inherited.Kind != value.Any && s.Kind != value.Any && !s.derivesFrom(&inherited) {
		f.errorf(name.Pos, "type %s does not derive from the inherited %s", s, &inherited)
	}
}

// refineSchema reads what a definition says beside its type. The subject is what a validation clause then tests.
func (f *File) refineSchema(s *Schema, body *yamlfile.Node, subject *Schema) {
	if f.isV2() {
		f.refineCollection(s, body, subject)
		f.addValidation(s, body.Get("validation"), subject)
		return
	}
	s.Entry = cmp.Or(f.schema(body.Get("entry_schema"), nil), s.Entry)
	s.Key = cmp.Or(f.schema(body.Get("key_schema"), nil), s.Key)
	for _, e := range f.sequence(body.Get("constraints"), "constraints") {
		if c, ok := f.constraint(e, s.Kind); ok {
			s.Constraints = append(slices.Clip(s.Constraints), c)
		}
	}
}

// refineCollection reads the schemas of entries and keys by the rules of TOSCA 2.0.
func (f *File) refineCollection(s *Schema, body *yamlfile.Node, subject *Schema) {
	entry, key := body.Get("entry_schema"), body.Get("key_schema")
	if s.Data != nil && cmp.Or(entry, key) != nil {
		s.Data.define()
	}
	isMap := s.Kind == value.Map && !subject.isComplex()
	switch isCollection := isMap || s.Kind == value.List; {
	case entry.IsNull():
		if isCollection && s.Entry == nil && s.Data == nil && cmp.Or(shortForm(body, "type"), body.Get("derived_from")) != nil {
			f.errorf(body.Pos, "a %s needs an entry_schema to say what it holds", s.Kind)
		}
	case isCollection || s.Kind == value.Any:
		s.Entry = f.schema(entry, s.Element())
	default:
		f.errorf(entry.Pos, "entry_schema belongs to a list or map, not to a %s", subject)
	}
	switch {
	case key.IsNull():
	case isMap || s.Kind == value.Any:
		if s.Key = f.schema(key, s.keySchema()); s.Key.Kind != value.String && s.Key.Kind != value.Any {
			f.errorf(key.Pos, "the keys of a map are strings, so key_schema cannot be %s", s.Key)
		}
	default:
		f.errorf(key.Pos, "key_schema belongs to a map, not to a %s", subject)
	}
}

var schemaKeys = keys("type description key_schema entry_schema", "constraints", "validation")

func (f *File) schema(n *yamlfile.Node, inherited *Schema) *Schema {
	if n.IsNull() {
		return nil
	}
	s := copyOf(inherited)
	if !n.IsScalar() {
		f.object(n, "a schema", f.keys(schemaKeys)...)
	}
	if f.isV2() && s.Kind == value.Any && n.Is(yamlfile.Map) && n.Get("type").IsNull() {
		f.errorf(n.Pos, "the schema has no type")
	}
	f.setType(s, shortForm(n, "type"))
	f.refineSchema(s, n, s)
	return s
}

func (f *File) isOperator(e yamlfile.Entry) bool {
	known := slices.Contains(value.Operators, e.Name)
	if !known {
		f.errorf(e.Pos, "unknown constraint %q%s", e.Name, suggest.Hint(e.Name, value.Operators))
	}
	return known
}

func (f *File) constraint(e yamlfile.Entry, kind value.Kind) (value.Constraint, bool) {
	c := value.Constraint{Operator: e.Name, Operand: Literal(e.Value)}
	if !f.isOperator(e) {
		return c, false
	}
	err := c.Verify(kind)
	if errors.Is(err, value.ErrPattern) {
		f.problems.Warnf(e.Pos, "%v", err)
	} else if err != nil {
		f.errorf(e.Pos, "%v", err)
	}
	return c, err == nil
}
