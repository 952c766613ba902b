package artifact

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"terraform.local/nubes/internal/tosca/source"
)

var key = regexp.MustCompile(`(\w+)["']?\s*[:=]`)

// Results returns the names that a playbook may give to set_stats: the keys in those of its files that call it.
func (b *Bundle) Results() []string {
	if b.results != nil {
		return b.results
	}
	b.results = []string{}
	for _, data := range b.files {
		if _, rest, calls := bytes.Cut(source.Text(data), []byte("set_stats")); calls {
			for _, match := range key.FindAllSubmatch(rest, -1) {
				b.results = append(b.results, string(match[1]))
			}
		}
	}
	slices.Sort(b.results)
	b.results = slices.Compact(b.results)
	return b.results
}

// SensitiveVariables returns the variables that a module declares sensitive or ephemeral. Faults in its files are left
// for Terraform to report.
func (b *Bundle) SensitiveVariables() []string {
	if b.sensitive != nil {
		return b.sensitive
	}
	b.sensitive = []string{}
	for name, data := range b.files {
		if path.Dir(name) != path.Clean(b.Entry) {
			continue
		}
		var file *hcl.File
		switch ext := path.Ext(strings.TrimSuffix(name, ".json")); {
		case ext != ".tf" && ext != ".tofu":
			continue
		case path.Ext(name) == ".json":
			file, _ = hcljson.Parse(data, name)
		default:
			file, _ = hclsyntax.ParseConfig(data, name, hcl.InitialPos)
		}
		content, _, _ := file.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "variable", LabelNames: []string{"name"}}}})
		for _, block := range content.Blocks {
			if isSensitive(block.Body) {
				b.sensitive = append(b.sensitive, block.Labels[0])
			}
		}
	}
	slices.Sort(b.sensitive)
	return b.sensitive
}

func isSensitive(variable hcl.Body) bool {
	content, _, _ := variable.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "sensitive"}, {Name: "ephemeral"}}})
	for _, attribute := range content.Attributes {
		written, _ := attribute.Expr.Value(nil)
		if flag, err := convert.Convert(written, cty.Bool); err == nil && flag.RawEquals(cty.True) {
			return true
		}
	}
	return false
}
