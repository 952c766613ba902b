package template_test

import (
	"testing"

	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/tosca/template"
)

func TestFilesImportEachOther(t *testing.T) {
	topology := sound(t, load(
		v13+"imports: [{ file: a.yaml, namespace_prefix: p }]\ntopology_template: { node_templates: { a: { type: 'p:A' }, b: { type: 'p:q:q:B' } } }",
		"a.yaml", v13+"imports: [b.yaml, { file: a.yaml, namespace_prefix: q }]\nnode_types: { A: { derived_from: B }, Base: { properties: { x: { type: string } } } }",
		"b.yaml", v13+"imports: [a.yaml, main.yaml]\nnode_types: { B: { derived_from: Base } }",
	))
	if a, b := topology.Node("a").Type, topology.Node("b").Type; !a.Is(b) || a.Properties["x"] == nil {
		t.Errorf("%s does not inherit by way of %s", a.Name, b.Name)
	}
	wantProblem(t, load(v13+"imports: [main.yaml]\nnode_types: { A: { derived_from: Nowhere } }"), source.Error, `unknown node type "Nowhere"`)
}

func TestAFlawCountsWhereItsTypeIsUsed(t *testing.T) {
	const types = `
data_types:
  Swap: { properties: { size: { type: scalar-unit.size, constraints: [greater_than: 0] } } }
  Memory: { properties: { swaps: { type: list, entry_schema: Swap } } }
capability_types:
  Slot: { valid_source_types: [Big] }
node_types:
  Small: { capabilities: { slot: Slot } }
  Big: { properties: { memory: { type: Memory } } }
  Bigger: { derived_from: Big }
`
	const flaw = "greater_than: 0: the unit is missing"
	for topology, severity := range map[string]source.Severity{
		"": source.Error,
		"topology_template: { node_templates: { a: { type: Small } } }":    source.Warning,
		"topology_template: { node_templates: { a: { type: Bigger } } }":   source.Error,
		"topology_template: { inputs: { a: { type: Swap } } }":             source.Error,
		"topology_template: { substitution_mappings: { node_type: Big } }": source.Error,
	} {
		wantProblem(t, load(v13+"imports: [types.yaml]\n"+topology, "types.yaml", v13+types), severity, flaw)
		wantProblem(t, load(v13+types+topology), severity, flaw)
	}
	const flawed, service = "node_types: { A: { derived_from: B } }\n", "service_template: { node_templates: {} }"
	wantProblem(t, load(v20+flawed+service), source.Error, `unknown node type "B"`)
	wantProblem(t, load(v20+"imports: [types.yaml]\n"+service, "types.yaml", v20+flawed), source.Warning, "(nothing uses node type A)")
}

func TestProfilesAndNamespaces(t *testing.T) {
	topology := sound(t, load(
		v20+`
imports:
  - { url: types/mine.yaml, namespace: my }
  - { profile: "org.example:2", namespace: two }
  - { profile: "org.oasis-open.tosca.simple:2.0" }
service_template:
  node_templates:
    pod: { type: "my:one:Pod" }
    next: { type: "two:Pod" }
    base: { type: "my:Base" }
    port: { type: Port }
`,
		"types/mine.yaml", v20+"imports: [{ profile: 'org.example:1', namespace: one }, /base.yaml]",
		"base.yaml", v20+"node_types: { Base: {} }",
		"profiles/1/profile.yaml", v20+"profile: org.example:1\nimports: [pod.yaml]",
		"profiles/1/pod.yaml", v20+"profile: org.example:1\nnode_types: { Pod: {} }",
		"profiles/2.yaml", v20+"profile: org.example:2\nnode_types: { Pod: {} }",
	))
	if topology.Node("pod").Type.Is(topology.Node("next").Type) {
		t.Error("two profiles define one type")
	}
	if port := topology.Node("port").Type; port != template.Normative(template.NodeType, "Port") || topology.Node("base").Type.Parent != nil {
		t.Errorf("Port is %s, and Base derives from %v", port.Name, topology.Node("base").Type.Parent)
	}
	wantErrors(t, map[string]string{
		"no file declares that profile":     "imports: [profile: org.example]",
		"either a url or a profile":         "imports: [{ url: main.yaml, profile: p }]",
		"a repository goes only with a url": "repositories: { r: x }\nimports: [{ url: 'https://127.0.0.1/a.yaml', repository: r }]",
		`unknown repository "r"`:            "imports: [{ url: a.yaml, repository: r }]",
		"imports must be a list":            "imports: { url: a.yaml }",
		"imports is empty":                  "imports:",
		"cannot have a service_template":    "profile: p\nservice_template: { node_templates: {} }",
		"nothing can refer to this":         "dsl_definitions: { a: 1 }",
		`unknown node type "n.A"`:           "imports: [{ url: main.yaml, namespace: n }]\nnode_types: { A: { derived_from: 'n.A' } }",
	})
}
