package template

import (
	"slices"

	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

// validation is a validation clause of TOSCA 2.0.
type validation struct {
	*Formula
	subject *Schema
	part    *findings

	prepared bool
	// alone is the clause as a constraint, unless it reads more than the value.
	alone *value.Constraint
}

func (f *File) addValidation(s *Schema, n *yamlfile.Node, subject *Schema) {
	if n.IsNull() {
		return
	}
	if !isFormula(n) && !n.Is(yamlfile.Boolean) {
		f.errorf(n.Pos, "validation must be one boolean call, such as { $greater_than: [$value, 0] }; join several with $and")
		return
	}
	reader := f.values(property)
	reader.validating = true
	v := &validation{Formula: reader.formula(n, booleanSchema, "validation"), subject: subject, part: f.findings}
	s.validations = append(slices.Clip(s.validations), v)
	f.postpone(func() { v.constraint() })
}

// constraint checks the clause against its subject, whose type must be complete by then.
func (v *validation) constraint() *value.Constraint {
	if !v.prepared {
		v.prepared = true
		clause, open := v.test(value.Expr{Function: value.Subject}, unresolved, &v.part.problems), false
		clause.Walk(func(call value.Expr) { open = open || call.Function == value.Unknown })
		if !open {
			v.alone = &value.Constraint{Operator: "validation", Operand: v.String(), Clause: &clause}
		}
	}
	return v.alone
}

func (v *validation) test(subject value.Expr, resolve Resolver, problems *source.Problems) value.Expr {
	return v.Evaluate(func(call value.Expr) (Operand, error) {
		if call.Function == subjectValue {
			return v.subject.Descend("the value", subject, call.Args, value.Index)
		}
		return resolve(call)
	}, problems).Expr
}

func (s *Schema) allValidations() []*validation {
	if s.Data == nil {
		return s.validations
	}
	return slices.Concat(s.Data.refined.validations, s.validations)
}

// Validate tests a value against the validation clauses that read more than the value, such as other properties.
func (p *Parameter) Validate(e value.Expr, at yamlfile.Pos, resolve Resolver, problems *source.Problems) {
	var check func(s *Schema, v any)
	check = func(s *Schema, v any) {
		if v == nil || s == nil || s == anything {
			return
		}
		for _, clause := range s.allValidations() {
			if clause.constraint() == nil && clause.test(value.Const(v), resolve, problems).Value == false {
				problems.Errorf(at, "%s: %s breaks the constraint validation: %s", p.Name, shown(p.Name, value.Text(v)), clause)
			}
		}
		switch v := v.(type) {
		case []any:
			for _, item := range v {
				check(s.Element(), item)
			}
		case map[string]any:
			for key, member := range v {
				if def := s.Members()[key]; def != nil {
					check(&def.Schema, member)
				} else {
					check(s.keySchema(), key)
					check(s.Element(), member)
				}
			}
		}
	}
	check(&p.Schema, e.Value)
}
