package provider

import (
	"encoding/json"
	"math/big"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform.local/nubes/internal/catalog"
)

// isPlain reports whether a value is a list or a map, as opposed to its JSON.
func isPlain(value tftypes.Value) bool {
	switch value.Type().(type) {
	case tftypes.Object, tftypes.Map, tftypes.Tuple, tftypes.List, tftypes.Set:
		return isSet(value)
	}
	return false
}

// documentOf is a wholly known value as jsonencode would have it.
func documentOf(value tftypes.Value) any {
	if value.IsNull() {
		return nil
	}
	switch value.Type().(type) {
	case tftypes.Object, tftypes.Map:
		return mapValues(elementsOf(value), documentOf)
	case tftypes.Tuple, tftypes.List, tftypes.Set:
		items := []any{}
		for _, item := range itemsOf(value) {
			items = append(items, documentOf(item))
		}
		return items
	}
	switch text, _ := textOf(value); {
	case value.Type().Is(tftypes.Number):
		return json.Number(text)
	case value.Type().Is(tftypes.Bool):
		return text == "true"
	default:
		return text
	}
}

// plainValue is the inverse of documentOf. The keys that are among some parameters are spelt as their attributes.
func plainValue(document any, respelt catalog.Params) tftypes.Value {
	switch document := document.(type) {
	case map[string]any:
		members := map[string]tftypes.Value{}
		for key, member := range document {
			if param := respelt.Find(key); param != nil {
				key = param.Name
			}
			members[key] = plainValue(member, nil)
		}
		return tftypes.NewValue(tftypes.Object{AttributeTypes: mapValues(members, tftypes.Value.Type)}, members)
	case []any:
		items, shape := []tftypes.Value{}, tftypes.Tuple{ElementTypes: []tftypes.Type{}}
		for _, item := range document {
			value := plainValue(item, respelt)
			items, shape.ElementTypes = append(items, value), append(shape.ElementTypes, value.Type())
		}
		return tftypes.NewValue(shape, items)
	case json.Number:
		return numberValue(string(document))
	case bool:
		return tftypes.NewValue(tftypes.Bool, document)
	case string:
		return tftypes.NewValue(tftypes.String, document)
	}
	return nullText
}

// numberValue is null for a text that is no number. It has the precision that the CLIs use.
func numberValue(text string) tftypes.Value {
	if number, _, err := big.ParseFloat(text, 10, 512, big.ToNearestEven); err == nil {
		return tftypes.NewValue(tftypes.Number, number)
	}
	return tftypes.NewValue(tftypes.Number, nil)
}
