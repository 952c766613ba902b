package template

import (
	"cmp"
	"errors"
	"slices"

	"terraform.local/nubes/internal/suggest"
	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

var primitives = func() map[string]value.Kind {
	kinds := map[string]value.Kind{}
	for _, kind := range value.Kinds {
		kinds[string(kind)] = kind
	}
	return kinds
}()

// Schema says which values are allowed. The zero Schema allows all.
type Schema struct {
	Kind value.Kind
	// Data is the data type, if the kind is not named directly.
	Data        *Type
	Entry, Key  *Schema
	Constraints []value.Constraint
}

func (s *Schema) String() string {
	if s.Data != nil {
		return s.Data.Name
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

// AllConstraints returns the constraints of the schema and of its data type.
func (s *Schema) AllConstraints() []value.Constraint {
	if s.Data == nil {
		return s.Constraints
	}
	return slices.Concat(s.Data.refined.Constraints, s.Constraints)
}

var anything = &Schema{}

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

// Parameter defines a property, attribute, input or output.
type Parameter struct {
	Name string
	Pos  yamlfile.Pos
	Schema
	Description string
	Required    bool

	file *File
	role role
	// given is the default or fixed value as written, until it is read.
	given    *yamlfile.Node
	fallback value.Expr
}

// Default returns the value that the definition gives, if any.
func (p *Parameter) Default() value.Expr {
	// Taking it first ends the recursion of a data type whose default holds that type.
	if given := p.given; given != nil {
		p.given = nil
		p.fallback = p.file.values(p.role).read(given, &p.Schema, p.Name)
		if p.fallback.TooLarge() {
			p.file.errorf(given.Pos, "%s: %v", p.Name, value.ErrTooLarge)
			p.fallback = unknown
		}
	}
	return p.fallback
}

// role is where a parameter is defined, which decides the forms it may take.
type role int

const (
	property role = iota
	capabilityProperty
	attribute
	input
	output
	operationInput
	assignedInput
)

func (r role) String() string {
	return [...]string{"property", "property", "attribute", "input", "output", "input", "input"}[r]
}

var parameterKeys = []string{
	"type", "description", "required", "default", "value", "status", "constraints", "key_schema", "entry_schema",
	"external-schema", "external_schema", "metadata",
}

func (f *File) parameters(n *yamlfile.Node, r role, inherited map[string]*Parameter) map[string]*Parameter {
	entries := f.entries(n, "the "+r.String()+" section")
	if len(entries) == 0 {
		return inherited
	}
	all := extended(inherited)
	for _, e := range entries {
		all[e.Name] = f.parameter(e, r, inherited[e.Name])
	}
	return all
}

// isDefinition tells a definition from a bare value, where both are allowed.
func isDefinition(body *yamlfile.Node, r role, inherited *Parameter) bool {
	switch {
	case r == assignedInput:
		return body.HasOnly(parameterKeys...) && body.Get("type").IsScalar() && cmp.Or(body.Get("value"), body.Get("default")) != nil
	case r == operationInput || r == output || inherited != nil:
		return body.HasOnly(parameterKeys...) || body.Get("type").IsScalar() && r != operationInput && inherited != nil && inherited.Kind != value.Map ||
			r == output && body.Get("value") != nil
	}
	return true
}

func (f *File) parameter(e yamlfile.Entry, r role, inherited *Parameter) *Parameter {
	p, body := copyOf(inherited), e.Value
	p.Name, p.Pos, p.role = e.Name, e.Pos, r
	given := body
	if inherited == nil {
		p.Required = r != attribute
	}
	if isDefinition(body, r, inherited) {
		f.object(body, r.String()+" "+e.Name, parameterKeys...)
		if inherited == nil && r <= attribute {
			f.need(body, "type", r.String(), e)
		}
		f.refineParameter(p, body)
		given = cmp.Or(body.Get("value"), body.Get("default"))
	}
	if !given.IsNull() || p.file == nil {
		p.file, p.given = f, given
	}
	f.later = append(f.later, func() {
		if p.Default().Known() && r == attribute && !given.IsNull() && !f.isNormative() {
			f.problems.Warnf(given.Pos, "the default of attribute %q is a literal; the standard allows only other attributes and operation outputs", p.Name)
		}
	})
	return p
}

func (f *File) refineParameter(p *Parameter, body *yamlfile.Node) {
	inherited := p.Schema
	if f.setType(&p.Schema, body.Get("type")); p.role <= attribute && inherited.Kind != value.Any && p.Kind != value.Any && p.Kind != inherited.Kind {
		f.errorf(body.Get("type").Pos, "%s %q is inherited with type %s and cannot become %s", p.role, p.Name, &inherited, &p.Schema)
	}
	f.refineSchema(&p.Schema, body)
	if description := body.Get("description"); description.IsScalar() {
		p.Description = description.Text
	}
	if required := body.Get("required"); !required.IsNull() {
		p.Required = f.values(property).read(required, &Schema{Kind: value.Boolean}, "required").Value == true
	}
	statuses := []string{"supported", "unsupported", "experimental", "deprecated"}
	if status := body.Get("status"); !status.IsNull() && !slices.Contains(statuses, status.Text) {
		f.errorf(status.Pos, "unknown status %q%s", status.Text, suggest.Hint(status.Text, statuses))
	}
}

func (f *File) setType(s *Schema, name *yamlfile.Node) {
	switch {
	case name.IsNull():
	case primitives[name.Text] != value.Any:
		s.Kind, s.Data = primitives[name.Text], nil
	case name.Text == "any" && f.lookup(DataType, name) == nil:
		s.Kind, s.Data = value.Any, nil
	default:
		if s.Kind, s.Data = value.Any, f.resolve(DataType, name); s.Data != nil {
			s.Kind = cmp.Or(s.Data.primitive, value.Map)
		}
	}
}

func (f *File) refineSchema(s *Schema, body *yamlfile.Node) {
	s.Entry = cmp.Or(f.schema(body.Get("entry_schema")), s.Entry)
	s.Key = cmp.Or(f.schema(body.Get("key_schema")), s.Key)
	for _, e := range f.sequence(body.Get("constraints"), "constraints") {
		if c, ok := f.constraint(e, s.Kind); ok {
			s.Constraints = append(slices.Clip(s.Constraints), c)
		}
	}
}

func (f *File) schema(n *yamlfile.Node) *Schema {
	if n.IsNull() {
		return nil
	}
	if !n.IsScalar() {
		f.object(n, "a schema", "type", "description", "constraints", "key_schema", "entry_schema")
	}
	s := &Schema{}
	f.setType(s, short(n, "type"))
	f.refineSchema(s, n)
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
