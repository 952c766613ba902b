package sandbox

import (
	"encoding/json"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// eval returns the value of an expression of the platform's files, as JSON data.
//
// Whatever cannot be evaluated is nil, and a rule about it does not apply: the instance may hold odd values,
// or come from a newer spec than the files were written for.
func (c *change) eval(expression hcl.Expression) any { return fromCty(c.evalCty(expression)) }

func (c *change) evalCty(expression hcl.Expression) cty.Value {
	if expression == nil {
		return cty.DynamicVal
	}
	if c.scope == nil {
		c.scope = c.sandbox.functions.NewChild()
		c.scope.Variables = map[string]cty.Value{}
	}
	for _, traversal := range expression.Variables() {
		if _, known := c.scope.Variables[traversal.RootName()]; !known {
			c.scope.Variables[traversal.RootName()] = c.variable(traversal.RootName())
		}
	}
	value, _ := expression.Value(c.scope)
	return value
}

// holds reports whether a condition is true or was left out.
func (c *change) holds(condition hcl.Expression) bool {
	value := c.evalCty(condition)
	return value.IsNull() || value.RawEquals(cty.True)
}

func (c *change) evalObject(expression hcl.Expression) map[string]any {
	object, _ := c.eval(expression).(map[string]any)
	return object
}

func (c *change) variable(name string) cty.Value {
	inst := c.instance
	switch name {
	case "uid":
		return cty.StringVal(inst.UID)
	case "name":
		return cty.StringVal(inst.Name)
	case "salt":
		return cty.StringVal(inst.Salt)
	case "revision":
		return cty.NumberIntVal(int64(c.next.Revision))
	case "modified":
		return cty.BoolVal(c.next.Modified)
	case "now":
		return cty.StringVal(c.sandbox.now().UTC().Format("20060102150405"))
	case "in_two_months":
		return cty.StringVal(timestamp(inst.CreatedAt.AddDate(0, 2, 0)))
	case "sent":
		return describedToCty(c.form.params, c.sent)
	case "old":
		return describedToCty(inst.service.state, inst.Params)
	case "new":
		return describedToCty(inst.service.state, c.next.Params)
	case "was":
		return toCty(map[string]any(c.was))
	case "items":
		return itemsToCty(inst.service, c.next.Items)
	case "let":
		return c.evalCty(inst.service.Let)
	default:
		panic("sandbox: the platform's files use the unknown variable " + name)
	}
}

// describedToCty gives every parameter and member a value, so that a rule can test for an empty one.
func describedToCty(params []*param, values map[string]any) cty.Value {
	attributes := make(map[string]cty.Value, len(params))
	for code, value := range values {
		if find(params, code) == nil {
			attributes[code] = toCty(value)
		}
	}
	for _, p := range params {
		switch value := values[p.Code]; {
		case p.DataType == typeObject:
			object, _ := value.(map[string]any)
			attributes[p.Code] = describedToCty(p.members, object)
		case p.DataType == typeObjects:
			var objects []cty.Value
			for _, object := range objectsIn(value) {
				objects = append(objects, describedToCty(p.members, object))
			}
			attributes[p.Code] = cty.TupleVal(objects)
		case value == nil:
			attributes[p.Code] = toCty(p.empty())
		default:
			attributes[p.Code] = toCty(value)
		}
	}
	return cty.ObjectVal(attributes)
}

func itemsToCty(svc *service, items map[string][]item) cty.Value {
	nouns := map[string]any{}
	for noun, c := range svc.collections {
		list := []any{}
		for _, it := range items[noun] {
			list = append(list, overlaid(map[string]any{"name": c.nameOf(it.Values), "password": it.Password}, it.Values))
		}
		nouns[noun] = list
	}
	return toCty(nouns)
}

func instanceToCty(inst *instance) cty.Value {
	if inst == nil {
		return cty.DynamicVal
	}
	return cty.ObjectVal(map[string]cty.Value{
		"uid":    cty.StringVal(inst.UID),
		"name":   cty.StringVal(inst.Name),
		"status": cty.StringVal(string(inst.Phase)),
		"params": describedToCty(inst.service.state, inst.Params),
		"items":  itemsToCty(inst.service, inst.Items),
	})
}

// toCty makes every scalar a string, so that a rule compares by meaning whatever the type it was sent in.
func toCty(value any) cty.Value {
	switch value := value.(type) {
	case map[string]any:
		attributes := make(map[string]cty.Value, len(value))
		for key, member := range value {
			attributes[key] = toCty(member)
		}
		return cty.ObjectVal(attributes)
	case []any:
		elements := make([]cty.Value, len(value))
		for i, element := range value {
			elements[i] = toCty(element)
		}
		return cty.TupleVal(elements)
	default:
		return cty.StringVal(text(value))
	}
}

func fromCty(value cty.Value) any {
	if !value.IsKnown() || value.IsNull() {
		return nil
	}
	switch kind := value.Type(); {
	case kind == cty.String:
		return value.AsString()
	case kind == cty.Bool:
		return value.True()
	case kind == cty.Number:
		return json.Number(value.AsBigFloat().Text('f', -1))
	case kind.IsObjectType() || kind.IsMapType():
		object := map[string]any{}
		for key, member := range value.AsValueMap() {
			if converted := fromCty(member); converted != nil {
				object[key] = converted
			}
		}
		return object
	default:
		list := []any{}
		for _, element := range value.AsValueSlice() {
			list = append(list, fromCty(element))
		}
		return list
	}
}
