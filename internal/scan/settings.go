package scan

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"terraform.local/nubes/internal/plugin"
	"terraform.local/nubes/internal/secret"
)

// settings are the arguments of the provider block.
type settings struct {
	arguments []*argument
	values    map[string]string
	secrets   []string
}

func (s *scanner) configure(ctx context.Context) error {
	schema := &s.provider.Settings
	given := map[string]string{}
	for i, pair := range s.Config {
		key, value, ok := strings.Cut(pair, "=")
		if !ok {
			return optionErrorf("--config number %d has no \"=\": write KEY=VALUE", i+1)
		}
		given[strings.TrimSpace(key)] = value
	}
	config, err := parseSettings(schema, given, "")
	if err != nil {
		return err
	}
	s.settings = &settings{arguments: newArguments(schema, config, nil, nil), values: given}
	for _, a := range flattenArguments(s.settings.arguments) {
		// Providers often forget to mark their own credentials.
		if a.secret = a.secret || a.Type == cty.String && secret.IsName(a.Name); a.secret {
			s.settings.secrets = append(s.settings.secrets, stringsIn(a.value)...)
		}
		a.omitted = a.omitted || a.Block && len(a.elements) == 0
	}
	if err := s.provider.Configure(ctx, config); err != nil {
		return fmt.Errorf("configure the provider: %s\nGive its settings with --config KEY=VALUE or in its environment variables",
			redact(err.Error(), s.settings.secrets))
	}
	return nil
}

// parseSettings reads values by their type in the schema. A dotted key reaches into a block, an object or a map.
func parseSettings(schema *plugin.Schema, given map[string]string, prefix string) (cty.Value, error) {
	set, inner := map[string]cty.Value{}, map[string]map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		name, rest, dotted := strings.Cut(key, ".")
		field := schema.Field(name)
		switch {
		case field == nil:
			var names []string
			for _, field := range schema.Fields {
				names = append(names, prefix+field.Name)
			}
			return cty.NilVal, optionErrorf("--config: the provider has no setting %q%s", prefix+name, nameHint(prefix+name, names))
		case dotted && (field.Nested != nil && field.Nesting != plugin.NestingMap || field.Type.Equals(cty.Map(cty.String))):
			if _, whole := set[name]; whole {
				return cty.NilVal, optionErrorf("--config: give either %s or %s, not both", prefix+name, prefix+key)
			}
			if inner[name] == nil {
				inner[name] = map[string]string{}
			}
			inner[name][rest] = given[key]
		case dotted:
			return cty.NilVal, optionErrorf("--config %s: %s has no members to set one by one", prefix+key, prefix+name)
		default:
			value, err := parseSetting(field, given[key])
			if err != nil {
				return cty.NilVal, optionErrorf("--config %s: %w", prefix+key, err)
			}
			set[name] = value
		}
	}
	for name, members := range inner {
		field := schema.Field(name)
		if field.Nested == nil {
			entries := map[string]cty.Value{}
			for key, text := range members {
				entries[key] = cty.StringVal(text)
			}
			set[name] = cty.MapVal(entries)
			continue
		}
		value, err := parseSettings(field.Nested, members, prefix+name+".")
		if err != nil {
			return cty.NilVal, err
		}
		set[name] = field.Collect([]plugin.Element{{Value: value}})
	}
	for _, field := range schema.Fields {
		if _, ok := set[field.Name]; !ok && field.Required && !field.Block {
			return cty.NilVal, optionErrorf("the provider needs --config %s=VALUE", prefix+field.Name)
		}
	}
	return schema.Object(set), nil
}

// parseSetting takes a string, a number or a bool as it is typed, and anything else as HCL.
func parseSetting(field *plugin.Field, text string) (cty.Value, error) {
	value := cty.StringVal(text)
	if !field.Type.IsPrimitiveType() {
		expression, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
		if !diags.HasErrors() {
			value, diags = expression.Value(nil)
		}
		if diags.HasErrors() {
			return cty.NilVal, fmt.Errorf(`write a %s as in HCL, such as ["a", "b"] or { key = "value" }`, field.Type.FriendlyName())
		}
	}
	return conform(field, value)
}

// conform gives a value its field's type, filling in the members that it leaves out.
func conform(field *plugin.Field, value cty.Value) (cty.Value, error) {
	if field.Nested == nil {
		return convert.Convert(value, field.Type)
	}
	if value.Type().IsObjectType() && (field.Nesting == plugin.NestingList || field.Nesting == plugin.NestingSet) {
		value = cty.TupleVal([]cty.Value{value})
	}
	if !value.CanIterateElements() || field.Nesting == plugin.NestingMap && !value.Type().IsObjectType() {
		return cty.NilVal, fmt.Errorf("%s takes { name = value }", field.Name)
	}
	elements := field.Elements(value)
	for i, element := range elements {
		if !element.Value.Type().IsObjectType() {
			return cty.NilVal, fmt.Errorf("%s takes { name = value }", field.Name)
		}
		members := element.Value.AsValueMap()
		for name, member := range members {
			inner := field.Nested.Field(name)
			if inner == nil {
				return cty.NilVal, fmt.Errorf("%s has no member %q", field.Name, name)
			}
			var err error
			if members[name], err = conform(inner, member); err != nil {
				return cty.NilVal, err
			}
		}
		elements[i].Value = field.Nested.Object(members)
	}
	return field.Collect(elements), nil
}
