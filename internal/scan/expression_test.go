package scan

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

func awkwardTexts(n int) []string {
	pieces := []string{"$", "%", "{", "}", "${", "%{", `"`, `\`, "\n", "\n", "\r", "\t", " ", "~", "EOT", "for", "#", "/*", "é", "Я", "研", "\x00", "1", "aB"}
	random := rand.New(rand.NewPCG(1, 2))
	texts := make([]string, n)
	for i := range texts {
		var text strings.Builder
		for range random.IntN(9) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		texts[i] = text.String()
	}
	return texts
}

func TestWrittenTextReadsBackTheSame(t *testing.T) {
	target := &object{kind: kindNamed("a_net"), label: "main"}
	scope := &hcl.EvalContext{Variables: map[string]cty.Value{
		"a_net": cty.ObjectVal(map[string]cty.Value{"main": cty.ObjectVal(map[string]cty.Value{"id": cty.StringVal("ID")})}),
	}}
	wantValue := func(expression string, want cty.Value) {
		code := hclwrite.Format([]byte("block {\na = " + expression + "\n}\n"))
		file, diags := hclsyntax.ParseConfig(code, "", hcl.InitialPos)
		if diags.HasErrors() {
			t.Fatalf("%v in\n%s", diags, code)
		}
		if got, diags := file.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes["a"].Expr.Value(scope); diags.HasErrors() || !got.RawEquals(want) {
			t.Fatalf("got %#v, %v, and not %#v, from\n%s", got, diags, want, code)
		}
	}
	heredocs := 0
	for _, text := range awkwardTexts(2000) {
		object := cty.ObjectVal(map[string]cty.Value{text: cty.TupleVal([]cty.Value{cty.StringVal(text)})})
		wantValue(renderPlain(object), object)

		linked := expressions{links: map[string]reference{"ID/" + text: {target: target, attribute: "id", suffix: "/" + text}}}
		wantValue(linked.renderString("ID/"+text), cty.StringVal("ID/"+text))

		if document, ok := heredoc(text + "\n"); ok {
			wantValue(document, cty.StringVal(text+"\n"))
			heredocs++
		}
	}
	if heredocs == 0 {
		t.Error("no text was written as a heredoc")
	}
}

func TestLabelsAreValidAndUnique(t *testing.T) {
	var objects []*object
	for _, name := range append(awkwardTexts(1000), strings.Repeat("long", 50), strings.Repeat("long", 51)) {
		objects = append(objects, &object{kind: kindNamed("a_net"), values: map[string]string{"name": name}, draft: &draft{}})
	}
	seen := map[string]bool{"a_net.net": true}
	label(objects, &hints{}, seen)
	valid := regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)*$`)
	for _, o := range objects {
		if !valid.MatchString(o.label) || seen[o.address()] {
			t.Errorf("%q got the label %q", o.values["name"], o.label)
		}
		seen[o.address()] = true
	}
}
