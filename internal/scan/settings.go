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

	"terraform.local/nubes/internal/plugin"
	"terraform.local/nubes/internal/scan/draft"
	"terraform.local/nubes/internal/scan/recipe"
	"terraform.local/nubes/internal/secret"
)

// configure gives the provider the user's settings, those of the folder that is added to, and the recipe's. Only the
// user's own are written to the code.
func (s *session) configure(ctx context.Context) error {
	schema := &s.provider.Settings
	given := map[string]string{}
	for i, pair := range s.target.Config {
		key, value, ok := strings.Cut(pair, "=")
		if !ok {
			return optionErrorf("--config number %d has no \"=\": write KEY=VALUE", i+1)
		}
		given[strings.TrimSpace(key)] = value
	}
	if err := s.adoptSettings(given); err != nil {
		return err
	}
	written, err := parseSettings(schema, given, "")
	if err != nil {
		return err
	}
	s.code.Settings = draft.NewArguments(schema, written)
	for _, a := range draft.Flatten(s.code.Settings) {
		// Providers often forget to mark their own credentials.
		a.Secret = a.Secret || a.Type == cty.String && secret.IsName(a.Name)
	}
	for key, value := range s.recipe.Config {
		if _, own := given[key]; !own && schema.Field(recipe.Root(key)) != nil {
			given[key] = value
		}
	}
	config, err := parseSettings(schema, given, "")
	if err != nil {
		return err
	}
	s.finder.Settings = given
	if err := s.provider.Configure(ctx, config); err != nil {
		return fmt.Errorf("configure the provider: %s\nGive its settings with --config KEY=VALUE or in its environment variables", s.redact(err.Error()))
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
	return field.Conform(value)
}
