package values

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// HCL reads "$${" as an escape wherever it stands, so a literal $ or % just before one has to be spelled as a code.
var beforeEscape = regexp.MustCompile(`[$%]+(\$\$\{|%%\{)`)

// Quote writes a string as HCL.
func Quote(content string) string {
	quoted := string(hclwrite.TokensForValue(cty.StringVal(content)).Bytes())
	return beforeEscape.ReplaceAllStringFunc(quoted, func(run string) string {
		signs, escape := run[:len(run)-3], run[len(run)-3:]
		return strings.NewReplacer("$", `\u0024`, "%", `\u0025`).Replace(signs) + escape
	})
}

// Describe writes a known value as HCL, with no care for its layout.
func Describe(value cty.Value) string {
	if value.Type() == cty.String && !value.IsNull() {
		return Quote(value.AsString())
	}
	return string(hclwrite.TokensForValue(value).Bytes())
}

// Members returns the non-empty members of an object as text.
func Members(object cty.Value) map[string]string {
	members := map[string]string{}
	if object.IsNull() {
		return members
	}
	for name, value := range object.AsValueMap() {
		if text := Text(value); text != "" {
			members[name] = text
		} else if !IsEmpty(value) {
			members[name] = Describe(value)
		}
	}
	return members
}

// DescribeIdentity writes an identity as name=value pairs, the same on every run.
func DescribeIdentity(identity cty.Value) string {
	var pairs []string
	for name, value := range Members(identity) {
		pairs = append(pairs, name+"="+value)
	}
	slices.Sort(pairs)
	return strings.Join(pairs, " ")
}

// DescribePath writes a path as HCL does: rule[0].name.
func DescribePath(path cty.Path) string {
	var b strings.Builder
	for _, step := range path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			b.WriteString("." + step.Name)
		case cty.IndexStep:
			b.WriteString("[" + Describe(step.Key) + "]")
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}
