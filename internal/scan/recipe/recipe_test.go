package recipe

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func read(t *testing.T, content string) (*File, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "mine.yaml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func TestEveryBuiltinRecipeLoads(t *testing.T) {
	files, err := builtin.ReadDir("builtin")
	if err != nil || len(files) == 0 {
		t.Fatalf("got %v, %v", files, err)
	}
	for _, file := range files {
		if _, err := For(strings.TrimSuffix(file.Name(), ".yaml"), nil); err != nil {
			t.Error(err)
		}
	}
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	const find = "types:\n  a_net:\n    find:\n      - id: \"{row}\"\n"
	for content, want := range map[string]string{
		"":                              "1:1: the recipe is empty",
		"typs: {}":                      `1:1: unknown key typs; did you mean "types"?`,
		"types:\n\ta_net: {}":           "2:1: not valid YAML",
		find:                            "4:9: a find needs exactly one of",
		find + "        command: ls -l": "5:18: the value must be a list",
		find + "        command: [ls]\n        get: https://a":                                  "4:9: a find needs exactly one of",
		find + "        data: a_nets":                                                           "5:9: data needs rows",
		find + "        command: [ls]\n        with: {a: b}":                                    "6:9: with goes with data, not with command",
		find + "        command: [ls, \"{row}\"]":                                               "5:23: row is not known here",
		find + "        command: [ls, \"{parent.id}\"]":                                         "5:23: parent.id needs a parent",
		find + "        command: [\"{provider.program}\"]":                                      "5:9: the program's name may take only",
		find + "        get: example.test/teams":                                                "5:9: get needs a URL",
		find + "        get: https://a\n        paging: {cursor: next}":                         "6:9: paging takes one of",
		find + "        command: [ls]\n        when: {row: \"(\"}":                              "6:21: error parsing regexp",
		find + "        command: [ls]\n        when: {row: }":                                   "6:16: row needs a regular expression",
		find + "        command: [ls]\n        when: {name: a}":                                 "6:16: name is not known here",
		"types:\n  a_net:\n    find:\n      - command: [ls]":                                    "4:9: a find needs id",
		"types:\n  a_net:\n    find:\n      - {command: [ls], id: \"{rwo}\"}":                   "4:29: rwo is not known here",
		"types:\n  a_net:\n    find:\n      - command: [ls]\n        id: {row}":                 "5:13: the value must be a text; put it in quotes",
		"types:\n  a_net: {parent: a_hub}\n  a_hub: {parent: a_net}":                            "2:11: a_net is the parent of its own parent",
		"types:\n  a_net:\n    parent: a_net\n    find: [{probe: true, id: \"{parent.id}/x\"}]": "3:5: a_net is its own parent",
		"skip:\n  - when: {row: a}":                                                             "2:5: a skip rule needs a reason",
		"skip:\n  - reason: all":                                                                "2:5: a skip rule needs when",
		"references: {\"a when b\": a_net}":                                                     "1:14: write an argument's dotted name",
	} {
		if _, err := read(t, content); err == nil || !strings.Contains(err.Error(), "mine.yaml:"+want) {
			t.Errorf("%s\ngot %v, want %q", content, err, want)
		}
	}
	if _, err := read(t, strings.Repeat("#", maxSize+1)); err == nil || !strings.Contains(err.Error(), "mine.yaml is larger than the limit of 1 MiB") {
		t.Errorf("a large file gave %v", err)
	}
}

func TestOwnRecipeAddsToTheBuiltin(t *testing.T) {
	own, err := read(t, "\ufeffconfig: {skip_child_token: false}\r\ntypes:\r\n  vault_policy:\r\n    find: [{command: [ls], id: \"{row}\"}]\r\n")
	if err != nil {
		t.Fatal(err)
	}
	r, err := For("vault", []*File{own})
	if err != nil {
		t.Fatal(err)
	}
	policy := r.Types["vault_policy"]
	if len(policy.Find) != 2 || len(policy.Skip) != 1 || r.Config["skip_child_token"] != "false" || r.Hazards["force_destroy"] == "" {
		t.Errorf("got %+v, %v", policy, r.Config)
	}
}

func TestOnlyPlaceholdersAreFilledIn(t *testing.T) {
	lookup := func(path string) string { return map[string]string{"row": "{key}", "env.A": "a"}[path] }
	for template, want := range map[string][2]string{
		"{env.A}/{row}":                     {"a/{key}", ""},
		`{"a": 1} {.items[*]} {a: b} {row}`: {`{"a": 1} {.items[*]} {a: b} {key}`, ""},
		"{{range .}}{{.Name}}{{end}}":       {"{{range .}}{{.Name}}{{end}}", ""},
		"{row}/{row.id}":                    {"", "row.id"},
	} {
		text, missing := Expand(template, lookup)
		if diff := cmp.Diff(want, [2]string{text, missing}); diff != "" {
			t.Errorf("%s: %s", template, diff)
		}
	}
}
