package scan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// maxInlineList is the longest list that stays on one line, in bytes.
const maxInlineList = 80

// expressions writes values as HCL, with references and variables where an argument has them.
type expressions struct {
	links     map[string]reference
	variables map[string]*variable
}

func renderPlain(value cty.Value) string { return expressions{}.render(value) }

func (e expressions) render(value cty.Value) string {
	kind := value.Type()
	switch {
	case value.IsNull():
		return "null"
	case kind == cty.String:
		return e.renderString(value.AsString())
	case kind.IsPrimitiveType():
		return string(hclwrite.TokensForValue(value).Bytes())
	}
	var items []string
	for key, item := range value.Elements() {
		written := e.render(item)
		if kind.IsMapType() || kind.IsObjectType() {
			written = renderKey(key.AsString()) + " = " + written
		}
		items = append(items, written)
	}
	if kind.IsMapType() || kind.IsObjectType() {
		return renderObject(items)
	}
	return renderList(items)
}

func (e expressions) renderString(content string) string {
	if secret := e.variables[content]; secret != nil {
		return secret.expression()
	}
	found, linked := e.links[content]
	if !linked {
		return quote(content)
	}
	expression := found.target.address() + "." + found.attribute
	if found.suffix == "" {
		return expression
	}
	return `"${` + expression + "}" + quote(found.suffix)[1:]
}

// HCL reads "$${" as an escape wherever it stands, so a literal $ or % just before one has to be spelled as a code.
var beforeEscape = regexp.MustCompile(`[$%]+(\$\$\{|%%\{)`)

func quote(content string) string {
	quoted := string(hclwrite.TokensForValue(cty.StringVal(content)).Bytes())
	return beforeEscape.ReplaceAllStringFunc(quoted, func(run string) string {
		signs, escape := run[:len(run)-3], run[len(run)-3:]
		return strings.NewReplacer("$", `\u0024`, "%", `\u0025`).Replace(signs) + escape
	})
}

var plainKey = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func renderKey(key string) string {
	if plainKey.MatchString(key) && !slices.Contains([]string{"for", "null", "true", "false"}, key) {
		return key
	}
	return quote(key)
}

func renderObject(members []string) string {
	if len(members) == 0 {
		return "{}"
	}
	return "{\n" + strings.Join(members, "\n") + "\n}"
}

func renderList(items []string) string {
	inline := "[" + strings.Join(items, ", ") + "]"
	if len(items) <= 1 || len(inline) <= maxInlineList && !strings.Contains(inline, "\n") {
		return inline
	}
	return "[\n" + strings.Join(items, ",\n") + ",\n]"
}

// heredoc writes a text of several lines as it is, if it reads back the same.
func heredoc(content string) (string, bool) {
	if strings.Count(content, "\n") < 2 || strings.ContainsFunc(content, func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' }) {
		return "", false
	}
	written := fmt.Sprintf("<<EOT\n%sEOT", strings.NewReplacer("${", "$${", "%{", "%%{").Replace(content))
	file, diags := hclsyntax.ParseConfig([]byte("a = "+written+"\n"), "", hcl.InitialPos)
	if diags.HasErrors() {
		return "", false
	}
	value, diags := file.Body.(*hclsyntax.Body).Attributes["a"].Expr.Value(nil)
	return written, !diags.HasErrors() && value.RawEquals(cty.StringVal(content))
}
