package template_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/tosca/template"
)

const (
	v13    = "tosca_definitions_version: tosca_simple_yaml_1_3\n"
	v20    = "tosca_definitions_version: tosca_2_0\n"
	simple = "imports: [profile: 'org.oasis-open.simple:2.0']\n"
)

// load reads main.yaml among files that are given as names and texts in turn.
func load(main string, others ...string) *template.File {
	tree := fstest.MapFS{"main.yaml": {Data: []byte(main)}}
	for i := 0; i < len(others); i += 2 {
		tree[others[i]] = &fstest.MapFile{Data: []byte(others[i+1])}
	}
	root := source.Mount(tree, "")
	return (&template.Loader{Root: root}).Load(root.Join("main.yaml"))
}

func report(f *template.File, severity source.Severity) string {
	var lines []string
	for _, problem := range f.Problems().Sorted() {
		if problem.Severity == severity {
			lines = append(lines, problem.String())
		}
	}
	return strings.Join(lines, "\n")
}

func sound(t *testing.T, f *template.File) *template.Topology {
	t.Helper()
	if errors := report(f, source.Error); errors != "" {
		t.Fatal(errors)
	}
	return f.Topology
}

func wantProblem(t *testing.T, f *template.File, severity source.Severity, text string) {
	t.Helper()
	if !strings.Contains(report(f, severity), text) {
		t.Errorf("want the %s %q, got:\n%v", severity, text, f.Problems().Sorted())
	}
}

// wantErrors loads each text of TOSCA 2.0, and expects the error that is its key.
func wantErrors(t *testing.T, texts map[string]string) {
	t.Helper()
	for reason, text := range texts {
		t.Run(reason, func(t *testing.T) { wantProblem(t, load(v20+text), source.Error, reason) })
	}
}
