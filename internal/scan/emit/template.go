package emit

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/scan/values"
)

// template is a string with an expression in each gap between its texts.
type template struct{ texts, gaps []string }

func (t template) quoted() string {
	if len(t.gaps) == 1 && t.texts[0] == "" && t.texts[1] == "" {
		return t.gaps[0]
	}
	var b strings.Builder
	for i, text := range t.texts {
		quoted := values.Quote(text)
		quoted = quoted[1 : len(quoted)-1]
		if i < len(t.gaps) {
			// A $ just before the gap would escape it.
			bare := strings.TrimRight(quoted, "$")
			quoted = bare + strings.Repeat(`\u0024`, len(quoted)-len(bare)) + "${" + t.gaps[i] + "}"
		}
		b.WriteString(quoted)
	}
	return `"` + b.String() + `"`
}

// heredoc writes the lines as they are, if they read back the same.
func (t template) heredoc() (string, bool) {
	const sample = "gap"
	content := strings.Join(t.texts, sample)
	if strings.ContainsFunc(content, func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' }) {
		return "", false
	}
	ending := ""
	if !strings.HasSuffix(content, "\n") {
		ending = "\n"
	}
	write := func(gaps []string) string {
		var b strings.Builder
		for i, text := range t.texts {
			b.WriteString(strings.NewReplacer("${", "$${", "%{", "%%{").Replace(text))
			if i < len(gaps) {
				b.WriteString("${" + gaps[i] + "}")
			}
		}
		return "<<EOT\n" + b.String() + ending + "EOT"
	}
	trial := write(slices.Repeat([]string{`"` + sample + `"`}, len(t.gaps)))
	file, diags := hclsyntax.ParseConfig([]byte("a = "+trial+"\n"), "", hcl.InitialPos)
	if diags.HasErrors() {
		return "", false
	}
	value, diags := file.Body.(*hclsyntax.Body).Attributes["a"].Expr.Value(nil)
	if diags.HasErrors() || !value.RawEquals(cty.StringVal(content+ending)) {
		return "", false
	}
	if ending == "" {
		return write(t.gaps), true
	}
	return call("chomp", write(t.gaps)), true
}

func isHeredoc(expression string) bool { return strings.HasPrefix(expression, "<<") }

// closed lets a comma or a bracket follow an expression. The end of a heredoc needs a line to itself.
func closed(expression string) string {
	if isHeredoc(expression) {
		return expression + "\n"
	}
	return expression
}
