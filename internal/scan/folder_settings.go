package scan

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/plugin"
	"terraform.local/nubes/internal/scan/emit"
	"terraform.local/nubes/internal/scan/recipe"
	"terraform.local/nubes/internal/scan/values"
	"terraform.local/nubes/internal/secret"
	"terraform.local/nubes/internal/tffile"
)

// settings adds what a provider block sets to set, by dotted key. A value is unknown if it takes more than variables.
func (f *folder) settings(set map[string]cty.Value, body hcl.Body, schema *plugin.Schema, prefix string) {
	scope := &hcl.EvalContext{Variables: map[string]cty.Value{"var": cty.ObjectVal(f.variables)}}
	for _, field := range schema.Fields {
		if field.Block {
			if blocks := tffile.Blocks(body, field.Name); len(blocks) == 1 {
				f.settings(set, blocks[0].Body, field.Nested, prefix+field.Name+".")
			} else if len(blocks) > 1 {
				set[prefix+field.Name] = cty.DynamicVal
			}
		} else if given := tffile.Attribute(body, field.Name); given != nil {
			value, diags := given.Expr.Value(scope)
			switch {
			case !diags.HasErrors() && !value.IsNull():
				set[prefix+field.Name] = value
			// The provider may find a credential in its environment, and fails loudly if not.
			case diags.HasErrors() && !field.Sensitive && !secret.IsName(field.Name):
				set[prefix+field.Name] = cty.DynamicVal
			}
		}
	}
}

// adoptSettings makes the scan look where the folder's code will: it adds the settings of its provider block to given.
func (s *session) adoptSettings(given map[string]string) error {
	address := s.code.Address()
	body := s.folder.providers[address]
	if body == nil {
		if s.Into && s.code.Alias == "" && len(given) > 0 && s.usesDefaultProvider() {
			return optionErrorf("%s has no block for the provider %s, and a new one would also apply to its resources; add the block there first", s.Out, address)
		}
		return nil
	}
	set := map[string]cty.Value{}
	s.folder.settings(set, body, &s.provider.Settings, "")
	for _, key := range slices.Sorted(maps.Keys(set)) {
		own, isGiven := given[key]
		_, whole := given[recipe.Root(key)]
		switch text := values.Text(set[key]); {
		case isGiven && text != "" && text != own && !secret.IsName(key):
			return optionErrorf("--config %s differs from what the provider %s has in %s; leave it out, or add an alias with --each", key, address, s.Out)
		case isGiven || whole:
		case !set[key].IsWhollyKnown():
			return optionErrorf("the provider %s in %s takes %s from an expression; give its value with --config %[3]s=VALUE", address, s.Out, key)
		case set[key].Type().IsPrimitiveType():
			given[key] = text
		default:
			given[key] = emit.Plain(set[key])
		}
	}
	return nil
}

func (s *session) usesDefaultProvider() bool {
	for _, instances := range s.managed.instances {
		if slices.ContainsFunc(instances, func(i *instance) bool {
			return i.inFolder && i.alias == "" && strings.HasPrefix(i.typeName, s.code.Name+"_")
		}) {
			return true
		}
	}
	return false
}
