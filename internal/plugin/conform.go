package plugin

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Conform gives a value the field's type, filling in the members that it leaves out.
func (f *Field) Conform(value cty.Value) (cty.Value, error) {
	if value.IsNull() {
		return f.Absent(), nil
	}
	if f.Nested == nil {
		return convert.Convert(value, f.Type)
	}
	if value.Type().IsObjectType() && (f.Nesting == NestingList || f.Nesting == NestingSet) {
		value = cty.TupleVal([]cty.Value{value})
	}
	if !value.CanIterateElements() || f.Nesting == NestingMap && !value.Type().IsObjectType() {
		return cty.NilVal, fmt.Errorf("%s takes { name = value }", f.Name)
	}
	elements := f.Elements(value)
	for i, element := range elements {
		if !element.Value.Type().IsObjectType() {
			return cty.NilVal, fmt.Errorf("%s takes { name = value }", f.Name)
		}
		members := element.Value.AsValueMap()
		for name, member := range members {
			inner := f.Nested.Field(name)
			if inner == nil {
				return cty.NilVal, fmt.Errorf("%s has no member %q", f.Name, name)
			}
			var err error
			if members[name], err = inner.Conform(member); err != nil {
				return cty.NilVal, err
			}
		}
		elements[i].Value = f.Nested.Object(members)
	}
	return f.Collect(elements), nil
}
