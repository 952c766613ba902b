package compile

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"terraform.local/nubes/internal/secret"
	"terraform.local/nubes/internal/tosca/template"
	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

// entity is whatever has properties and attributes: a node, capability, relationship, group or policy.
type entity struct {
	place
	label                  string
	pos                    yamlfile.Pos
	kind                   *template.Type
	properties, attributes map[string]*template.Parameter
	assigned               template.Assignments

	// A capability has a definition. A mapping links it to an outer one, an inner one, or, if open, to an unknown one.
	definition   *template.Capability
	outer, inner *entity
	open         bool
	sources      int
	// allocated holds how much relationships have taken of each property.
	allocated map[string]*big.Rat

	propertyValues, initialValues memo
	// read holds the names that functions read of an abstract node.
	read []string
	// written holds the attributes that an operation stores, declared or not.
	written    map[string]bool
	operations map[string]*operation
}

func newEntity(label string, at yamlfile.Pos, t *template.Type, assigned template.Assignments) *entity {
	return &entity{label: label, pos: at, kind: t, properties: t.Properties, attributes: t.Attributes, assigned: assigned}
}

func (e *entity) String() string {
	if e.definition != nil {
		return fmt.Sprintf("capability %q of %s", e.definition.Name, e.node.label)
	}
	return e.label
}

func (e *entity) isNode() bool { return e.node != nil && e.node.entity == e }

// key returns the name of a value among those of the entity's node.
func (e *entity) key(name string) string {
	if e.definition != nil {
		return e.definition.Name + "." + name
	}
	return name
}

// position returns where a property is assigned, or else where the entity is.
func (e *entity) position(name string) yamlfile.Pos {
	if a, assigned := e.assigned.Properties[name]; assigned {
		return a.Pos
	}
	return e.pos
}

// property returns the value of a property, which is unset if the entity has none of that name.
func (e *entity) property(name string) value.Expr {
	def, a := e.properties[name], e.assigned.Properties[name]
	if def == nil {
		return value.Expr{}
	}
	if e.isLiteral(name) {
		if a.Value.Unset() {
			return def.Default()
		}
		return a.Value
	}
	// A mapped capability that says nothing of its own has just the outer value.
	if e.outer != nil && e.outer.properties[name] == def && a.Value.Unset() && !e.open && def.Default().Known() {
		return e.outer.property(name)
	}
	return e.scope.once(&e.propertyValues, name, e.position(name), func() value.Expr {
		v, at := e.find(name, false)
		if v.Unset() {
			v, at = e.find(name, true)
		}
		return def.Conform(v, at, e.scope.problems)
	})
}

// isLiteral reports whether a defined property is just what is written, with no function or mapping to follow.
func (e *entity) isLiteral(name string) bool {
	return !e.open && e.outer == nil && (e.scope.Mapping == nil || !e.isNode()) &&
		e.assigned.Properties[name].Value.Known() && e.properties[name].Default().Known()
}

// find returns what is assigned to a property, or else its default. What comes from outside a substitute wins.
func (e *entity) find(name string, fallback bool) (value.Expr, yamlfile.Pos) {
	s := e.scope
	if e.outer != nil {
		if v, at := e.outer.find(name, fallback); !v.Unset() {
			return v, at
		}
	}
	open := e.open
	if e.isNode() && s.Mapping != nil {
		from, mapped := s.Mapping.Properties[template.Member{Node: e.node.template.Name, Name: name}]
		open = open || mapped && s.isOpen()
		if mapped && s.parent != nil && !s.parent.property(from).Unset() {
			return s.parent.property(from), s.parent.position(from)
		}
	}
	switch def := e.properties[name]; {
	case !fallback:
		return e.evaluate(e.assigned.Properties[name].Value), e.position(name)
	case open:
		e.evaluate(def.Default())
		return unknown, e.pos
	case def != nil:
		return e.evaluate(def.Default()), e.pos
	}
	return value.Expr{}, e.pos
}

// attribute returns the definition of an attribute, which may be that of the property it reflects, or nil.
func (e *entity) attribute(name string) *template.Parameter {
	return cmp.Or(e.attributes[name], e.properties[name])
}

// initial returns the value that an attribute has until an operation stores one.
func (e *entity) initial(name string) value.Expr {
	def := e.attribute(name)
	if def == nil {
		return value.Expr{}
	}
	if _, assigned := e.assigned.Attributes[name]; !assigned && def.Default().Known() && (e.node == nil || !e.node.template.Substitute) {
		if v := e.property(name); !v.Unset() {
			return v
		}
		return def.Default()
	}
	return e.scope.once(&e.initialValues, name, e.pos, func() value.Expr {
		if v, mapped := e.fromSubstitute(name); mapped {
			return v
		}
		if a, assigned := e.assigned.Attributes[name]; assigned {
			return e.evaluate(a.Value)
		}
		if v := e.property(name); !v.Unset() {
			return v
		}
		return e.evaluate(def.Default())
	})
}

func (e *entity) fromSubstitute(name string) (value.Expr, bool) {
	if e.link != nil {
		return e.link.fromSubstitute(name)
	}
	if e.node == nil || e.node.substitute() == nil {
		return value.Expr{}, false
	}
	inner := place{scope: e.node.substitute()}
	if e.isNode() {
		v, mapped := inner.scope.Mapping.Attributes[name]
		return inner.evaluate(v), mapped
	}
	if e.inner != nil && !e.inner.scope.isV2() && e.inner.attribute(name) != nil {
		return reference(e.inner, name), true
	}
	fixed := inner.scope.Mapping.Fixed[e.definition.Name]
	a, mapped := fixed.Attributes[name]
	if !mapped {
		a, mapped = fixed.Properties[name]
	}
	return inner.evaluate(a.Value), mapped
}

// attributeOf is a call that takes an *entity, the name of an attribute, and keys within it. It lasts until nodes
// are multiplied into their instances.
const attributeOf value.Function = "attribute_of"

func reference(e *entity, name string, path ...value.Expr) value.Expr {
	return value.Expr{Function: attributeOf, Args: append([]value.Expr{value.Const(e), value.Const(name)}, path...)}
}

func (e *entity) check() {
	abstract := e.node != nil && e.link == nil && (e.node.template.Select || e.node.template.Substitute && e.definition != nil)
	var missing []string
	for name, def := range e.properties {
		v := e.property(name)
		if _, assigned := e.assigned.Properties[name]; v.Unset() && def.Required && !abstract && (def.Kind != value.Nil || !assigned && e.scope.isV2()) {
			missing = append(missing, name)
		}
		if v.Value != nil {
			def.Validate(v, e.position(name), e.resolve, e.scope.problems)
			e.scope.secrets.Collect(v.Value, secret.IsName(name))
		}
	}
	slices.Sort(missing)
	for _, name := range missing {
		e.scope.problems.Errorf(e.pos, "%s lacks the required property %q", e, name)
	}
	for name := range e.attributes {
		e.initial(name)
	}
	// The attribute that reflects a property has an expression of its own only where a substitute gives it one.
	if e.node != nil && e.node.template.Substitute && (e.inner == nil || e.inner.scope.isV2()) {
		for name := range e.properties {
			e.initial(name)
		}
	}
	for name, a := range e.assigned.Attributes {
		e.attribute(name).Validate(e.initial(name), a.Pos, e.resolve, e.scope.problems)
	}
}
