package keycheck

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/catalog"
)

// module is what the check needs of a folder, with its override files applied.
type module struct {
	dir string
	// objects holds the resources and actions that have our prefix, by address.
	objects          map[string]*object
	calls, variables map[string]hcl.Attributes
	locals           hcl.Attributes
	// providers holds the entries of required_providers.
	providers hcl.Attributes
}

// object is a resource or an action.
type object struct {
	typeName   string
	isAction   bool
	attributes hcl.Attributes
}

func (l *loader) module(dir string) *module {
	if l.modules[dir] == nil {
		l.modules[dir] = l.load(dir)
	}
	return l.modules[dir]
}

func (l *loader) load(dir string) *module {
	primary, overrides := l.files(dir)
	names := slices.Concat(primary, overrides)
	contents, relevant := make([][]byte, len(names)), false
	for i, name := range names {
		contents[i] = l.read(name)
		relevant = relevant || bytes.Contains(contents[i], []byte(catalog.TypePrefix)) || bytes.Contains(contents[i], []byte("module"))
	}
	if !relevant {
		return &module{dir: dir}
	}
	m := &module{dir, map[string]*object{}, map[string]hcl.Attributes{}, map[string]hcl.Attributes{}, hcl.Attributes{}, hcl.Attributes{}}
	for i, name := range names {
		if body := parse(name, contents[i]); body != nil {
			m.add(body)
		} else if i >= len(primary) {
			// It may replace anything in the other files.
			return &module{dir: dir}
		}
	}
	return m
}

func blocks(body hcl.Body, kind string, labels ...string) hcl.Blocks {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: kind, LabelNames: labels}}})
	return content.Blocks
}

// overlay lays the attributes of a body over those that are known.
func overlay(known hcl.Attributes, body hcl.Body) hcl.Attributes {
	attributes, _ := body.JustAttributes() // it complains of blocks, and gives the attributes all the same
	joined := hcl.Attributes{}
	maps.Copy(joined, known)
	maps.Copy(joined, attributes)
	return joined
}

func (m *module) add(body hcl.Body) {
	for _, block := range slices.Concat(blocks(body, "resource", "type", "name"), blocks(body, "action", "type", "name")) {
		if !strings.HasPrefix(block.Labels[0], catalog.TypePrefix) {
			continue
		}
		address := strings.TrimPrefix(block.Type+"."+strings.Join(block.Labels, "."), "resource.")
		o := cmp.Or(m.objects[address], &object{typeName: block.Labels[0], isAction: block.Type == "action"})
		o.attributes, m.objects[address] = overlay(o.attributes, block.Body), o
		if o.isAction {
			for _, config := range blocks(block.Body, "config") {
				o.attributes = overlay(o.attributes, config.Body)
			}
		}
	}
	for kind, byName := range map[string]map[string]hcl.Attributes{"module": m.calls, "variable": m.variables} {
		for _, block := range blocks(body, kind, "name") {
			byName[block.Labels[0]] = overlay(byName[block.Labels[0]], block.Body)
		}
	}
	for _, block := range blocks(body, "locals") {
		attributes, _ := block.Body.JustAttributes()
		maps.Copy(m.locals, attributes)
	}
	for _, settings := range blocks(body, "terraform") {
		for _, block := range blocks(settings.Body, "required_providers") {
			m.providers = overlay(m.providers, block.Body)
		}
	}
}

// providerOf gives the source address of an object's provider, as the module writes it.
func (m *module) providerOf(o *object) string {
	name := strings.TrimSuffix(catalog.TypePrefix, "_")
	if chosen := o.attributes["provider"]; chosen != nil {
		if reference, faults := hcl.AbsTraversalForExpr(chosen.Expr); !faults.HasErrors() {
			name = reference.RootName()
		}
	}
	if required := m.providers[name]; required != nil {
		pairs, _ := hcl.ExprMap(required.Expr)
		for _, pair := range pairs {
			if constant(pair.Key) == "source" {
				return strings.ToLower(constant(pair.Value))
			}
		}
	}
	return name
}

func text(attribute *hcl.Attribute) string {
	if attribute == nil {
		return ""
	}
	return constant(attribute.Expr)
}

// constant is the text of an expression that needs no evaluation, or "".
func constant(expr hcl.Expression) string {
	value, faults := expr.Value(&hcl.EvalContext{})
	if faults.HasErrors() || value.Type() != cty.String || value.IsNull() || !value.IsKnown() {
		return ""
	}
	return value.AsString()
}
