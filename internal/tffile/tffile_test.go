package tffile

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
)

func want(t *testing.T, got any, expected string) {
	t.Helper()
	if fmt.Sprint(got) != expected {
		t.Errorf("got %v, want %s", got, expected)
	}
}

func TestEachCLIReadsItsOwnFiles(t *testing.T) {
	folder := fstest.MapFS{"folder.tf/inner.tf": {}}
	for name := range strings.FieldsSeq(".hidden.tf a.tf a.tofu b.tf.json b.tofu c_override.tf override.tofu.json d.tfvars") {
		folder[name] = &fstest.MapFile{}
	}
	entries, _ := fs.ReadDir(folder, ".")
	for isTofu, expected := range map[bool]string{
		false: "[a.tf b.tf.json] [c_override.tf]",
		true:  "[a.tofu b.tf.json b.tofu] [c_override.tf override.tofu.json]",
	} {
		want(t, fmt.Sprint(ModuleFiles(entries, func() bool { return isTofu })), expected)
	}
}

func TestBothSyntaxesRequireTheSameProviders(t *testing.T) {
	for name, text := range map[string]string{
		"a.tf":      "terraform {\n required_providers {\n cloud = { source = \"HashiCorp/AWS\" }\n old = \"1.0\"\n }\n}",
		"a.tf.json": `{"terraform": {"required_providers": {"cloud": {"source": "HashiCorp/AWS"}, "old": "1.0"}}}`,
	} {
		body, err := Parse(name, []byte(text))
		want(t, []any{RequiredProviders(body), err}, "[map[cloud:hashicorp/aws old:] <nil>]")
	}
}

func TestAFlagIsOffOnlyIfThatIsCertain(t *testing.T) {
	for text, expected := range map[string]string{"": "false", "on = false": "false", `on = "false"`: "false", "on = true": "true", "on = var.x": "true"} {
		body, _ := Parse("a.tf", []byte(text))
		want(t, MayBeTrue(Attribute(body, "on")), expected)
	}
}

const state = `{"version": 4, "resources": [
  {"mode": "data", "type": "toy_disk", "name": "read"},
  {"mode": "managed", "module": "module.a[\"x].module.y\"].module.b[0]", "type": "toy_disk", "name": "main",
   "provider": "provider[\"example.com/toy/toy\"].far", "instances": [{"attributes": {"id": "диск", "size": 3}}]}]}`

func TestStateIsReadAsItIsSaved(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(state)
	for _, text := range []string{state, "\ufeff" + strings.ReplaceAll(state, "\n", "\r\n"), utf16} {
		path := filepath.Join(t.TempDir(), "state")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		resources, err := ReadState(path)
		if err != nil || len(resources) != 1 {
			t.Fatal(resources, err)
		}
		r := resources[0]
		want(t, []any{r.ModuleKey(), r.ProviderConfig(), r.Instances[0].Text("id"), r.Instances[0].Text("size")}, "[a.b { example.com/toy/toy far} диск 3]")
	}
}

func TestStateThatIsNotReadInFullIsRefused(t *testing.T) {
	for _, text := range []string{"", state + state, state[:len(state)-1], `{"version": 3}`, `{"encrypted_data": "AA=="}`} {
		if _, err := ParseState("it", []byte(text)); err == nil {
			t.Errorf("%q was taken for a state", text)
		}
	}
}
