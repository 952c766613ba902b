package compile_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"terraform.local/nubes/internal/tosca/compile"
	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/tosca/value"
)

const header = "tosca_definitions_version: tosca_simple_yaml_1_3\n"

// files are templates by name. The entry is main.yaml, and the candidates are in the folder lib.
type files map[string]string

func (f files) open(options compile.Options) (source.Package, compile.Options) {
	tree := fstest.MapFS{"lib/README": {}}
	for name, text := range f {
		if strings.HasSuffix(name, ".yaml") && !strings.Contains(text, "tosca_definitions_version") && !strings.HasSuffix(name, "tags.yaml") {
			text = header + strings.TrimPrefix(text, "\n")
		}
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	root := source.Mount(tree, "")
	options.Templates = []source.Path{root.Join("lib")}
	return source.Package{Entry: root.Join("main.yaml")}, options
}

func (f files) compile(t *testing.T, options compile.Options) *model.Model {
	t.Helper()
	result, problems := compile.Compile(f.open(options))
	if result == nil {
		t.Fatal(errorsOf(problems))
	}
	return result.Model
}

func (f files) refuse(t *testing.T, options compile.Options, texts ...string) {
	t.Helper()
	_, problems := compile.Compile(f.open(options))
	wantIn(t, errorsOf(problems), texts...)
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%.2000s", part, text)
		}
	}
}

func want(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func nodeOf(t *testing.T, m *model.Model, id string) *model.Node {
	t.Helper()
	for _, n := range m.Nodes {
		if n.ID == id {
			return n
		}
	}
	t.Fatalf("no node %s", id)
	return nil
}

func texts(values map[string]value.Expr) map[string]string {
	all := map[string]string{}
	for name, v := range values {
		all[name] = v.Text()
		if !v.Known() {
			all[name] = value.JSON(v)
		}
	}
	return all
}

func targets(n *model.Node) []string {
	var all []string
	for _, r := range n.Relationships {
		all = append(all, r.Requirement+":"+r.Target)
	}
	return all
}
