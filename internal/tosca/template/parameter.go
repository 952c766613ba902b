package template

import (
	"cmp"
	"slices"
	"strings"

	"terraform.local/nubes/internal/suggest"
	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

// Parameter defines a property, attribute, input or output.
type Parameter struct {
	Name string
	Pos  yamlfile.Pos
	Schema
	Description string
	Required    bool

	file *File
	part *findings
	role role
	// fixed is the value that in TOSCA 2.0 nothing may change.
	fixed *yamlfile.Node
	// given is the default or fixed value as written, until it is read.
	given    *yamlfile.Node
	fallback value.Expr
}

// Default returns the value that the definition gives, if any.
func (p *Parameter) Default() value.Expr {
	// Taking it first ends the recursion of a data type whose default holds that type.
	if given := p.given; given != nil {
		p.given = nil
		p.file.within(p.part, func() {
			if p.fallback = p.file.values(p.role).read(given, &p.Schema, p.Name); p.fallback.TooLarge() {
				p.file.errorf(given.Pos, "%s: %v", p.Name, value.ErrTooLarge)
				p.fallback = unknown
			}
		})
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

var (
	parameterKeys = keys("type description required default value status key_schema entry_schema metadata",
		"constraints external-schema external_schema", "validation")
	attributeKeys   = keySet{parameterKeys.simple, strings.Fields("type description default status key_schema entry_schema metadata validation")}
	anyParameterKey = slices.Concat(parameterKeys.simple, []string{"validation"})
)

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

// refinements is parameters where TOSCA 2.0 allows no new ones.
func (f *File) refinements(n *yamlfile.Node, r role, inherited map[string]*Parameter, owner *Type) map[string]*Parameter {
	for _, e := range copyOf(n).Entries {
		if f.isV2() && inherited[e.Name] == nil {
			f.errorf(e.Pos, "%s %s has no %s %q to refine%s", owner.Kind, owner.Name, r, e.Name, Hint(e.Name, inherited))
		}
	}
	return f.parameters(n, r, inherited)
}

// isDefinition tells a definition from a bare value, where both are allowed.
func (f *File) isDefinition(body *yamlfile.Node, r role, inherited *Parameter) bool {
	known := parameterKeys.simple
	if f.isV2() {
		known = anyParameterKey
	}
	switch {
	case r == assignedInput:
		return body.HasOnly(known...) && body.Get("type").IsScalar() && cmp.Or(body.Get("value"), body.Get("default")) != nil
	case r == operationInput || r == output || inherited != nil:
		return body.HasOnly(known...) || body.Get("type").IsScalar() && r != operationInput && inherited != nil && inherited.Kind != value.Map ||
			r == output && body.Get("value") != nil
	}
	return true
}

func (f *File) parameter(e yamlfile.Entry, r role, inherited *Parameter) *Parameter {
	p, body := copyOf(inherited), e.Value
	p.Name, p.Pos, p.role = e.Name, e.Pos, r
	given, fixed := body, body
	if inherited == nil {
		p.Required = r != attribute
	}
	if f.isDefinition(body, r, inherited) {
		f.refineParameter(p, e, inherited != nil)
		fixed = body.Get("value")
		given = cmp.Or(fixed, body.Get("default"))
	} else if body.IsNull() {
		given = nil
	}
	if given != nil && p.Kind == value.Nil {
		p.Required = false // it has its one value
	}
	f.checkNotFixed(p, e.Pos, given)
	if f.isV2() && !fixed.IsNull() && r != assignedInput && r != attribute {
		p.fixed = fixed
	}
	if !given.IsNull() || given != nil && f.isV2() || p.file == nil {
		p.file, p.part, p.given = f, f.findings, given
	}
	f.postpone(func() {
		if p.Default().Known() && r == attribute && !given.IsNull() && !f.isNormative() {
			f.problems.Warnf(given.Pos, "the default of attribute %q is a literal; the standard allows only other attributes and operation outputs", p.Name)
		}
	})
	return p
}

func (f *File) checkNotFixed(p *Parameter, at yamlfile.Pos, given *yamlfile.Node) {
	if p.fixed != nil && given != nil && digest(given) != digest(p.fixed) {
		f.errorf(at, "%s has a fixed value, at %s, which cannot be changed; make that a default", p.Name, p.fixed.Pos)
	}
}

func (f *File) refineParameter(p *Parameter, e yamlfile.Entry, isInherited bool) {
	body, inherited, known := e.Value, p.Schema, parameterKeys
	if p.role == attribute {
		known = attributeKeys
	}
	f.object(body, p.role.String()+" "+e.Name, f.keys(known)...)
	if !isInherited && p.role <= attribute && copyOf(body.Get("type")).Text != "null" {
		f.require(body, "type", p.role.String(), e)
	}
	f.setType(&p.Schema, body.Get("type"))
	if !f.isV2() && p.role <= attribute && inherited.Kind != value.Any && p.Kind != value.Any && p.Kind != inherited.Kind {
		f.errorf(body.Get("type").Pos, "%s %q is inherited with type %s and cannot become %s", p.role, p.Name, &inherited, &p.Schema)
	}
	f.refineSchema(&p.Schema, body, &p.Schema)
	if description := body.Get("description"); description.IsScalar() {
		p.Description = description.Text
	}
	if n := body.Get("required"); !n.IsNull() {
		required := f.flag(n, "required")
		if f.isV2() && isInherited && p.Required && !required && !p.file.isNormative() {
			f.errorf(n.Pos, "%s %q is inherited as required, and cannot become optional", p.role, p.Name)
		}
		p.Required = required
	}
	statuses := []string{"supported", "unsupported", "experimental", "deprecated"}
	if status := body.Get("status"); !status.IsNull() && !slices.Contains(statuses, strings.ToLower(status.Text)) {
		f.errorf(status.Pos, "unknown status %q%s", status.Text, suggest.Hint(status.Text, statuses))
	}
}
