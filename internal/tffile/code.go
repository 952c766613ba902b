// Package tffile reads the files of Terraform and OpenTofu: code, lock files and state. It evaluates only constants,
// and leaves it to the CLIs to say whether code is valid.
package tffile

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
)

// split takes a name such as main.tf.json apart, into main, .tf and .json.
func split(name string) (stem, language, syntax string) {
	native := strings.TrimSuffix(name, ".json")
	language = filepath.Ext(native)
	return strings.TrimSuffix(native, language), language, name[len(native):]
}

// IsCode reports whether either CLI takes a file of that name for part of its module.
func IsCode(name string) bool {
	_, language, _ := split(name)
	return (language == ".tf" || language == ".tofu") && !strings.HasPrefix(name, ".")
}

// ModuleFiles names those of a folder's files that one CLI reads. OpenTofu reads NAME.tofu in place of NAME.tf, and
// isTofu is asked only if there is such a file.
func ModuleFiles(entries []os.DirEntry, isTofu func() bool) (primary, overrides []string) {
	exists := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() == name })
	}
	for _, entry := range entries {
		name := entry.Name()
		switch stem, language, syntax := split(name); {
		case entry.IsDir() || !IsCode(name):
		case language == ".tofu" && !isTofu(), language == ".tf" && exists(stem+".tofu"+syntax) && isTofu():
		case stem == "override" || strings.HasSuffix(stem, "_override"):
			overrides = append(overrides, name)
		default:
			primary = append(primary, name)
		}
	}
	return primary, overrides
}

// InstalledModules returns the folders of the modules that init has recorded in a data folder, by the dotted names of
// their calls. A relative one starts at the root module. There are none without a record.
func InstalledModules(dataDir string) map[string]string {
	var manifest struct{ Modules []struct{ Key, Dir string } }
	data, _ := os.ReadFile(filepath.Join(dataDir, "modules", "modules.json"))
	_ = json.Unmarshal(data, &manifest)
	dirs := map[string]string{}
	for _, entry := range manifest.Modules {
		dirs[entry.Key] = filepath.Clean(entry.Dir)
	}
	return dirs
}

// Parse reads HCL, or its JSON syntax if the name ends so. Beside an error it returns as much as it could read.
func Parse(name string, text []byte) (hcl.Body, error) {
	var file *hcl.File
	var faults hcl.Diagnostics
	if strings.HasSuffix(name, ".json") {
		file, faults = hcljson.Parse(text, name)
	} else {
		file, faults = hclsyntax.ParseConfig(text, name, hcl.InitialPos)
	}
	if faults.HasErrors() {
		return file.Body, faults
	}
	return file.Body, nil
}

// Blocks returns those of a kind that have as many labels as are named.
func Blocks(body hcl.Body, kind string, labels ...string) hcl.Blocks {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: kind, LabelNames: labels}}})
	return content.Blocks
}

// Attribute returns nil if the body does not set it.
func Attribute(body hcl.Body, name string) *hcl.Attribute {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	return content.Attributes[name]
}

// Constant is unknown for an expression that needs a variable or a function.
func Constant(expr hcl.Expression) cty.Value {
	value, faults := expr.Value(&hcl.EvalContext{})
	if faults.HasErrors() {
		return cty.DynamicVal
	}
	return value
}

// Text returns a constant string, and "" for any other expression.
func Text(expr hcl.Expression) string {
	if value := Constant(expr); value.Type() == cty.String && value.IsKnown() && !value.IsNull() {
		return value.AsString()
	}
	return ""
}

// TextOf is the Text of an attribute, which may be nil.
func TextOf(attribute *hcl.Attribute) string {
	if attribute == nil {
		return ""
	}
	return Text(attribute.Expr)
}

// MayBeTrue reports whether an attribute is set, and to anything but a constant false.
func MayBeTrue(attribute *hcl.Attribute) bool {
	return attribute != nil && !Constant(attribute.Expr).RawEquals(cty.False) && Text(attribute.Expr) != "false"
}

// RequiredProviders returns the source of each provider that a file requires, by its local name. A source is in lower
// case, and empty if none is given. The result is nil for a file with no required_providers block.
func RequiredProviders(file hcl.Body) (sources map[string]string) {
	for _, settings := range Blocks(file, "terraform") {
		for _, block := range Blocks(settings.Body, "required_providers") {
			if sources == nil {
				sources = map[string]string{}
			}
			entries, _ := block.Body.JustAttributes()
			for name, entry := range entries {
				sources[name] = sourceIn(entry.Expr)
			}
		}
	}
	return sources
}

func sourceIn(requirement hcl.Expression) string {
	members, _ := hcl.ExprMap(requirement)
	for _, member := range members {
		if Text(member.Key) == "source" {
			return strings.ToLower(Text(member.Value))
		}
	}
	return ""
}
