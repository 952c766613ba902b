package discover

import (
	"context"
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/plugin"
	"terraform.local/nubes/internal/scan/values"
)

// readData gets rows from a data source of the provider.
func (s *findSource) readData(ctx context.Context, source *plugin.Resource, fill *filler) ([]row, error) {
	arguments := map[string]cty.Value{}
	for name, template := range s.find.With {
		value := fill.tree(template)
		if fill.err != nil {
			return nil, fill.err
		}
		var err error
		if arguments[name], err = argument(&source.Schema, name, value); err != nil {
			return nil, err
		}
	}
	answer, err := s.once(source.Name+values.Describe(cty.ObjectVal(arguments)), func() (any, error) {
		state, err := s.Provider.ReadData(ctx, source, arguments)
		return asJSON(state), err
	})
	if err != nil {
		return nil, err
	}
	return rowsAt(answer, s.find.Rows)
}

// argument gives a value the type of a field. A lone value stands for a list of one.
func argument(schema *plugin.Schema, name string, value cty.Value) (cty.Value, error) {
	field := schema.Field(name)
	if field == nil {
		return cty.NilVal, fmt.Errorf("this version of the provider has no argument %s there", name)
	}
	if field.Type.IsCollectionType() && value.Type().IsPrimitiveType() {
		value = cty.TupleVal([]cty.Value{value})
	}
	value, err := field.Conform(value)
	if err != nil {
		return cty.NilVal, fmt.Errorf("%s: %w", name, err)
	}
	return value, nil
}

// tree fills in the templates in a YAML value.
func (f *filler) tree(value any) cty.Value {
	switch value := value.(type) {
	case nil:
		return cty.NullVal(cty.DynamicPseudoType)
	case []any:
		var items []cty.Value
		for _, item := range value {
			items = append(items, f.tree(item))
		}
		return cty.TupleVal(items)
	case map[string]any:
		members := map[string]cty.Value{}
		for name, member := range value {
			members[name] = f.tree(member)
		}
		return cty.ObjectVal(members)
	}
	return cty.StringVal(f.text(fmt.Sprint(value)))
}

// asJSON has numbers and bools as text, which is all that a row is asked for.
func asJSON(value cty.Value) any {
	if value.IsNull() {
		return nil
	}
	if !value.CanIterateElements() {
		return values.Text(value)
	}
	if values.IsKeyed(value) {
		members := map[string]any{}
		for key, member := range value.Elements() {
			members[key.AsString()] = asJSON(member)
		}
		return members
	}
	var items []any
	for _, item := range value.Elements() {
		items = append(items, asJSON(item))
	}
	return items
}
