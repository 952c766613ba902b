package emit

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"terraform.local/nubes/internal/plugin"
	"terraform.local/nubes/internal/scan/discover"
	"terraform.local/nubes/internal/scan/draft"
	"terraform.local/nubes/internal/scan/recipe"
	"terraform.local/nubes/internal/scan/values"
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

func named(name string) *Resource {
	object := &discover.Object{Kind: &plugin.Resource{Name: "a_net"}, Values: map[string]string{"name": name}}
	return &Resource{Object: object, Draft: &draft.Draft{}, Provider: &Provider{Recipe: &recipe.Recipe{}}}
}

// written returns a value's code and its secrets, once the code is seen to evaluate to the value.
func written(t *testing.T, value cty.Value) (code string, secrets []string) {
	t.Helper()
	var hidden []cty.Value
	w := writer{hide: func(_ string, secret cty.Value) string {
		hidden, secrets = append(hidden, secret), append(secrets, values.Text(secret))
		return fmt.Sprintf("secrets[%d]", len(hidden)-1)
	}}
	code = w.value(place{path: "data", name: "data"}, value)
	wantValue(t, code, map[string]cty.Value{"secrets": cty.TupleVal(hidden)}, value)
	return code, secrets
}

func wantValue(t *testing.T, expression string, variables map[string]cty.Value, want cty.Value) {
	t.Helper()
	scope := &hcl.EvalContext{Variables: variables, Functions: map[string]function.Function{
		"chomp": stdlib.ChompFunc, "jsonencode": stdlib.JSONEncodeFunc,
		"base64encode": function.New(&function.Spec{
			Params: []function.Parameter{{Type: cty.String}}, Type: function.StaticReturnType(cty.String),
			Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
				return cty.StringVal(encode(args[0].AsString())), nil
			},
		}),
	}}
	code := hclwrite.Format([]byte("block {\na = " + expression + "\n}\n"))
	file, diags := hclsyntax.ParseConfig(code, "", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatalf("%v in\n%s", diags, code)
	}
	if got, diags := file.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes["a"].Expr.Value(scope); diags.HasErrors() || !got.RawEquals(want) {
		t.Fatalf("got %#v, %v, and not %#v, from\n%s", got, diags, want, code)
	}
}

func encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func TestWrittenTextReadsBackTheSame(t *testing.T) {
	heredocs, texts := 0, awkwardTexts(1500)
	for i, text := range texts[1:] {
		item := cty.StringVal(text)
		object := cty.ObjectVal(map[string]cty.Value{text: cty.TupleVal([]cty.Value{item, cty.StringVal(encode(text + "\n" + text))}), "b": item})
		wantValue(t, Plain(object), nil, object)
		if code, _ := written(t, object); strings.Contains(code, "<<EOT") {
			heredocs++
		}

		gapped, gap := template{texts: []string{texts[i], text}, gaps: []string{"gap"}}, map[string]cty.Value{"gap": cty.StringVal("ID")}
		wantValue(t, gapped.quoted(), gap, cty.StringVal(texts[i]+"ID"+text))
		if code, ok := gapped.heredoc(); ok {
			wantValue(t, code, gap, cty.StringVal(texts[i]+"ID"+text))
		}
	}
	if heredocs == 0 {
		t.Error("no text was written as a heredoc")
	}
}

func TestSecretsLeaveTheCodeAndTheRestStays(t *testing.T) {
	for _, c := range []struct{ json, stays string }{
		{`{"PGPASSWORD": "CANARY", "PGUSER": "shop"}`, `PGUSER = "shop"`},
		{`{"STRIPE_KEY": "CANARY", "PARTITION_KEY": "tenant", "USE_TOKEN": "true"}`, `"tenant" STRIPE_KEY = secrets[0] USE_TOKEN = "true"`},
		{`["--password", "CANARY", "--workers", "4"]`, `secrets[0], "--workers", "4"]`},
		{`["--api-token=CANARY", "--workers=4"]`, `"--api-token=${secrets[0]}", "--workers=4"`},
		{`[{"name": "DB_PASS", "value": "CANARY"}, {"name": "MODE", "value": "careful"}]`, `"careful"`},
		{`{"app.yaml": "db:\n  user: shop\n  password: CANARY\n"}`, "<<EOT db: user: shop password: ${secrets[0]} EOT"},
		{`{"tight": "{\"password\":\"CANARY\",\"port\":5432}"}`, "jsonencode({ password = secrets[0] port = 5432 })"},
		{`{"loose": "{\"env\": [{\"value\": \"CANARY\", \"name\": \"TOKEN\"}]}"}`, `"name": "TOKEN"}]} EOT`},
		{`{"escaped": "{ \"run\": \"PASS='\\\"CANARY'\" }", "b": 1}`, "b = 1"},
		{`{"user_data": "` + encode("#!/bin/sh\nexport DB_PASSWORD=CANARY\nexec ${HOME}/run\n") + `"}`, "base64encode(<<EOT #!/bin/sh"},
		{`{"credentials.json": "line one\nCANARY\n", "b": 1}`, "b = 1"},
	} {
		value, _, ok := values.Document(cty.StringVal(c.json))
		if !ok {
			t.Fatalf("%s is not JSON", c.json)
		}
		code, secrets := written(t, value)
		if strings.Contains(code, "CANARY") || len(secrets) != 1 || !strings.Contains(strings.Join(strings.Fields(code), " "), c.stays) {
			t.Errorf("%s gave the secrets %q and\n%s", c.json, secrets, code)
		}
	}
}

func TestLabelsAreValidAndUnique(t *testing.T) {
	var objects []*Resource
	for _, name := range append(awkwardTexts(1000), strings.Repeat("long", 50), strings.Repeat("long", 51)) {
		objects = append(objects, named(name))
	}
	seen := map[string]bool{"a_net.net": true}
	label(objects, seen)
	valid := regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)*$`)
	for _, o := range objects {
		if !valid.MatchString(o.label) || seen[o.Address()] {
			t.Errorf("%q got the label %q", o.Values["name"], o.label)
		}
		seen[o.Address()] = true
	}
}
