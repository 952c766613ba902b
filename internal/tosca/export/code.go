package export

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/scan/emit"
	"terraform.local/nubes/internal/scan/values"
	"terraform.local/nubes/internal/tffile"
	"terraform.local/nubes/internal/tosca/runner"
)

// code is what a module says that its state does not.
type code struct {
	// sources are by a provider's local name, and the locked versions by its full address.
	sources, versions map[string]string
	// blocks holds the settings of each provider block, by local name and alias.
	blocks map[[2]string]map[string]expression
	// provisioned holds the resources that have provisioners, and protected those with prevent_destroy, as TYPE.NAME.
	provisioned, protected map[string]bool
}

// expression is the text of one, in HCL or in its JSON syntax.
type expression struct {
	text   string
	isJSON bool
}

func readCode(dir string, lock tffile.Lock) (*code, error) {
	c := &code{map[string]string{}, lock.Versions, map[[2]string]map[string]expression{}, map[string]bool{}, map[string]bool{}}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	primary, overrides := tffile.ModuleFiles(entries, func() bool { return lock.ByTofu })
	for _, name := range slices.Concat(primary, overrides) {
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		file, err := tffile.Parse(name, text)
		if err != nil {
			return nil, err
		}
		c.add(file, text)
	}
	return c, nil
}

func (c *code) add(file hcl.Body, text []byte) {
	maps.Copy(c.sources, tffile.RequiredProviders(file))
	for _, block := range tffile.Blocks(file, "resource", "type", "name") {
		address := strings.Join(block.Labels, ".")
		c.provisioned[address] = c.provisioned[address] || len(tffile.Blocks(block.Body, "provisioner", "type")) > 0
		for _, lifecycle := range tffile.Blocks(block.Body, "lifecycle") {
			if guard := tffile.Attribute(lifecycle.Body, "prevent_destroy"); guard != nil {
				c.protected[address] = tffile.MayBeTrue(guard)
			}
		}
	}
	for _, block := range tffile.Blocks(file, "provider", "name") {
		key := [2]string{block.Labels[0], tffile.TextOf(tffile.Attribute(block.Body, "alias"))}
		if c.blocks[key] == nil {
			c.blocks[key] = map[string]expression{}
		}
		maps.Copy(c.blocks[key], expressions(block.Body, text))
		delete(c.blocks[key], "alias")
		delete(c.blocks[key], "version")
	}
}

// expressions returns the members of a body. A nested block becomes an object, and several of one type a list.
func expressions(body hcl.Body, file []byte) map[string]expression {
	all := map[string]expression{}
	native, isNative := body.(*hclsyntax.Body)
	attributes, _ := body.JustAttributes()
	for name, attribute := range attributes {
		text := string(attribute.Expr.Range().SliceBytes(file))
		if isNative {
			text = "(" + text + "\n)" // a heredoc ends with its line
		}
		all[name] = expression{text, !isNative}
	}
	if !isNative {
		return all
	}
	object := func(body hcl.Body) string {
		members, text := expressions(body, file), "{\n"
		for _, name := range slices.Sorted(maps.Keys(members)) {
			text += name + " = " + members[name].text + "\n"
		}
		return text + "}"
	}
	lists := map[string][]string{}
	for _, block := range native.Blocks {
		if block.Type != "dynamic" || len(block.Labels) == 0 {
			lists[block.Type], all[block.Type] = append(lists[block.Type], "["+object(block.Body)+"]"), expression{text: object(block.Body)}
			continue
		}
		name, members := block.Labels[0], expressions(block.Body, file)
		iterator := cmp.Or(strings.Trim(members["iterator"].text, "()\n"), name)
		lists[name] = append(lists[name], "[]", fmt.Sprintf("[for %s in [for k, v in %s : { key = k, value = v }] : %s]",
			iterator, members["for_each"].text, members["content"].text))
	}
	for name, parts := range lists {
		if len(parts) > 1 {
			all[name] = expression{text: "flatten([" + strings.Join(parts, ", ") + "])"}
		}
	}
	return all
}

// requirement returns the local name of a provider, and its source as the module spells it: without a host, it serves
// both CLIs.
func (c *code) requirement(address string) (local, source string) {
	for _, name := range slices.Sorted(maps.Keys(c.sources)) {
		if source := c.sources[name]; source != "" && strings.HasSuffix("/"+address, "/"+source) {
			return name, source
		}
	}
	return path.Base(address), strings.TrimPrefix(strings.TrimPrefix(address, "registry.terraform.io/"), "registry.opentofu.org/")
}

// settings returns the values of a provider block, or in their place those that are given.
func (c *code) settings(ctx context.Context, stored *runner.StoredModule, local, alias string, given map[string]string) (map[string]string, error) {
	settings := map[string]string{}
	block := c.blocks[[2]string{local, alias}]
	for _, key := range slices.Sorted(maps.Keys(block)) {
		if slices.ContainsFunc(slices.Collect(maps.Keys(given)), func(path string) bool { return strings.HasPrefix(path+".", key+".") }) {
			continue
		}
		switch v, err := block[key].evaluate(ctx, stored); {
		case err != nil:
			return nil, fmt.Errorf("give the setting %s of its provider with --config %s.%[1]s=VALUE, since it cannot be computed: %[3]w", key, path.Base(cmp.Or(c.sources[local], local)), err)
		case v.IsNull():
		case v.Type().IsPrimitiveType():
			settings[key] = values.Text(v)
		default:
			settings[key] = emit.Plain(v)
		}
	}
	maps.Copy(settings, given)
	return settings, nil
}

// evaluate leaves all but constants to the CLI, which knows the module's variables, functions and state.
func (x expression) evaluate(ctx context.Context, stored *runner.StoredModule) (cty.Value, error) {
	const local = "nubes_export_setting"
	name, text := local+".tf", fmt.Sprintf("locals {\n%s = %s\n}\n", local, x.text)
	parsed, diags := hclsyntax.ParseExpression([]byte(x.text), "", hcl.InitialPos)
	var constant hcl.Expression = parsed
	if x.isJSON {
		name, text = name+".json", fmt.Sprintf(`{"locals": {%q: %s}}`, local, x.text)
		constant, diags = hcljson.ParseExpression([]byte(x.text), "")
	}
	if !diags.HasErrors() {
		if v, diags := constant.Value(&hcl.EvalContext{}); !diags.HasErrors() {
			return v, nil
		}
	}
	file := filepath.Join(stored.Dir, name)
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		return cty.NilVal, err
	}
	defer os.Remove(file)
	result, err := stored.Evaluate(ctx, "local."+local)
	if err != nil {
		return cty.NilVal, err
	}
	return decode(result)
}
