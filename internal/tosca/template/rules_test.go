package template_test

import (
	"testing"

	"terraform.local/nubes/internal/tosca/source"
)

func nodes(text string) string {
	return simple + "service_template: { node_templates: { " + text + " } }"
}

func TestHabitsOfTheSimpleProfileGetTheirNewSpelling(t *testing.T) {
	wantErrors(t, map[string]string{
		"write service_template":        "topology_template: {}",
		"write url":                     "imports: [file: a.yaml]",
		"write namespace":               "imports: [{ url: main.yaml, namespace_prefix: p }]",
		"write validation":              "data_types: { A: { derived_from: integer, constraints: [equal: 1] } }",
		"write count_range":             simple + "node_types: { A: { requirements: [r: { capability: Node, occurrences: [0, 1] }] } }",
		"have an allocation":            simple + "node_types: { A: { capabilities: { c: { type: Node, occurrences: [0, 1] } } } }",
		"write valid_capability_types":  "relationship_types: { A: { valid_target_types: [] } }",
		"write valid_source_node_types": "capability_types: { A: { valid_source_types: [] } }",
		"write nil":                     "data_types: { A: { properties: { p: { type: 'null' } } } }",
		`add "profile: org.oasis-open.simple:2.0" to the imports, and write Storage.BlockStorage`: "node_types: { A: { derived_from: tosca.nodes.BlockStorage } }",
		"write s:scalar-unit.size":               "imports: [{ profile: 'org.oasis-open.simple:2.0', namespace: s }]\ndata_types: { A: { derived_from: scalar-unit.size } }",
		"write $get_input":                       nodes("a: { type: Root, interfaces: { Standard: { inputs: { x: { get_input: y } } } } }"),
		"write $concat":                          nodes("a: { type: Database, properties: { name: { concat: [a, b] } } }"),
		"read that with $get_attribute":          nodes("a: { type: Database, properties: { name: { $get_operation_output: [SELF, a, b, c] } } }"),
		"write SELF, RELATIONSHIP, host, TARGET": nodes("a: { type: Database, properties: { name: { $get_property: [HOST, name] } } }"),
		"write SELF, TARGET":                     nodes("a: { type: Root, interfaces: { Standard: { operations: { create: { outputs: { x: [TARGET, x] } } } } } }"),
		"write { $and: [{ $greater_or_equal":     "data_types: { A: { derived_from: integer, validation: { $in_range: [$value, [1, 2]] } } }",
		"an operation stands under operations":   nodes("a: { type: Root, interfaces: { Standard: { create: a.sh } } }"),
		"write substitute":                       nodes("a: { type: Root, directives: [substitutable] }"),
		"write it like { $equal":                 nodes("a: { type: Root, directives: [select], node_filter: { properties: [x: 1] } }"),
		"write precondition":                     "service_template: { node_templates: {}, workflows: { w: { preconditions: [] } } }",
		`write "name: n"`: simple + "service_template: { node_templates: {}, inputs: { n: {} }, " +
			"substitution_mappings: { node_type: Database, properties: { name: [n] } } }",
	})
}

func TestRefinementRules(t *testing.T) {
	derived := func(base, refined string) string {
		return simple + "node_types: { A: { " + base + " }, B: { derived_from: A, " + refined + " } }"
	}
	wantErrors(t, map[string]string{
		"type integer does not derive from the inherited tosca.datatypes.network.PortDef": derived("properties: { p: { type: PortDef } }", "properties: { p: { type: integer } }"),
		"type string does not derive from the inherited integer": derived(
			"properties: { p: { type: list, entry_schema: integer } }", "properties: { p: { entry_schema: string } }"),
		"cannot become optional":                     derived("properties: { p: { type: string } }", "properties: { p: { required: false } }"),
		"p has a fixed value":                        derived("properties: { p: { type: string, value: a } }", "properties: { p: b }"),
		"which does not derive from":                 derived("capabilities: { c: Endpoint }", "capabilities: { c: Node }"),
		`has no property "x" to refine`:              derived("capabilities: { c: Endpoint }", "capabilities: { c: { properties: { x: { type: string } } } }"),
		"may only narrow":                            derived("capabilities: { c: { type: Node, valid_source_node_types: [Compute] } }", "capabilities: { c: { valid_source_node_types: [Root] } }"),
		"is not within the inherited":                derived("requirements: [r: { capability: Node, count_range: [1, 2] }]", "requirements: [r: { count_range: [0, 2] }]"),
		"node type tosca.nodes.Root does not derive": derived("requirements: [r: { capability: Node, node: Compute }]", "requirements: [r: { node: Root }]"),
		`no operation "backup"`:                      derived("derived_from: Root", "interfaces: { Standard: { operations: { backup: a.sh } } }"),
		`no notification "done"`:                     derived("derived_from: Root", "interfaces: { Standard: { notifications: { done: {} } } }"),
		"is mapped already": derived("derived_from: Root, interfaces: { Standard: { operations: { create: { outputs: { o: [SELF, a] } } } } }",
			"interfaces: { Standard: { operations: { create: { outputs: { o: [SELF, b] } } } } }"),
		"is inherited, and cannot be changed": "policy_types: { A: { triggers: { t: &t { event: e, action: [] } } }, B: { derived_from: A, triggers: { t: *t } } }",
		`the multiplier of "k" is inherited`:  "data_types: { A: { derived_from: scalar, units: { g: 1, k: 10 } }, B: { derived_from: A, units: { k: 20 } } }",
	})
	sound(t, load(v20+derived("properties: { p: { type: string, value: a } }", "properties: { p: { value: a } }")))
	sound(t, load(v20+derived("derived_from: SoftwareComponent", "requirements: [host: { count_range: [0, 1] }], interfaces: { Standard: { operations: { modify: a.sh } } }")))
}

func TestDefinitionRules(t *testing.T) {
	const function = "functions: { f: { signatures: [{ arguments: [{ type: integer, validation: { $greater_than: [$value, 0] } }], " +
		"optional_arguments: [string], result: integer }] } }\n"
	calling := func(call string) string {
		return function + "node_types: { A: { properties: { p: { type: integer, default: " + call + " } } } }"
	}
	workflow := func(inputs string) string {
		return `
interface_types: { Care: { operations: { back: { inputs: { to: { type: string } } } } } }
node_types: { A: { interfaces: { Care: { type: Care } } } }
service_template:
  node_templates: { a: { type: A } }
  workflows:
    w:
      inputs: { maybe: { type: string, required: false } }
      steps: { s: { target: a, activities: [call_operation: { operation: Care.back, inputs: ` + inputs + " }] } }"
	}
	wantErrors(t, map[string]string{
		"string is a built-in type":              "data_types: { string: { derived_from: integer } }",
		"needs either derived_from or":           "data_types: { A: {} }",
		`data type "B" are empty`:                "data_types: { A: { properties: { p: { type: string } } }, B: { derived_from: A, properties: {} } }",
		"no meaning in an interface type":        "interface_types: { I: { inputs: { i: { value: { $get_property: [SELF, p] } } } } }",
		"either a value or a mapping":            nodes("a: { type: Root, interfaces: { Standard: { operations: { create: { outputs: { o: { value: 1, mapping: [SELF, o] } } } } } } }"),
		`has a property "cores" to allocate`:     nodes("a: { type: Compute }, b: { type: WebServer, requirements: [host: { node: a, allocation: { cores: 1 } }] }"),
		"a list needs an entry_schema":           "data_types: { A: { derived_from: list } }",
		"entry_schema belongs to a list or map":  "data_types: { A: { properties: { p: { type: string, entry_schema: string } } } }",
		"key_schema cannot be integer":           "data_types: { A: { derived_from: map, entry_schema: string, key_schema: integer } }",
		"of type string does not go with":        "data_types: { A: { derived_from: integer, validation: { $equal: [$value, a] } } }",
		"$length gives one of type integer":      "data_types: { A: { derived_from: string, validation: { $length: [$value] } } }",
		"choose one as the canonical_unit":       "data_types: { A: { derived_from: scalar, units: { a: 1, b: 1.0 } } }",
		"data_type must be integer or float":     "data_types: { A: { derived_from: scalar, data_type: string, units: { a: 1 } } }",
		"must be an integer, like the data_type": "data_types: { A: { derived_from: scalar, data_type: integer, units: { a: 1, b: 0.5 } } }",
		`unknown key "required" in attribute`:    "node_types: { A: { attributes: { a: { type: string, required: true } } } }",
		`requirement "r" is defined twice`:       simple + "node_types: { A: { requirements: [r: Node, r: Node] } }",
		`interface "I" has no type`:              "node_types: { A: { interfaces: { I: {} } } }",
		"cannot map an output":                   "interface_types: { I: { operations: { o: { outputs: { x: [SELF, x] } } } } }",
		"no checksum_algorithm":                  nodes("a: { type: Root, artifacts: { f: { type: File, file: f, checksum: x } } }"),
		"is itself a copy":                       nodes("a: { type: Root }, b: { copy: a }, c: { copy: b }"),
		"count: \"-1\" breaks":                   nodes("a: { type: Root, count: -1 }"),
		`unknown directive "inside"`:             nodes("a: { type: Root, requirements: [dependency: { directives: [inside] }] }"),
		`trigger "t" has no event`:               "policy_types: { A: { triggers: { t: { action: [] } } } }",
		"it is given 3 arguments, and takes 2":   calling("{ $f: [1, a, b] }"),
		"argument 2 must have type string":       calling("{ $f: [1, 2] }"),
		`argument 1: "0" breaks`:                 calling("{ $f: [0] }"),
		"there is no function $sqrt; declare":    calling("{ $sqrt: [0] }"),
		`without its required input "to"`:        workflow("{}"),
		`has no input "from"`:                    workflow("{ to: a, from: b }"),
		"of the workflow is optional":            workflow("{ to: { $get_input: maybe } }"),
		`to: "1" is not a valid string`:          workflow("{ to: 1 }"),
	})
	sound(t, load(v20+calling("{ $f: [1, a] }")))
	sound(t, load(v20+workflow("{ to: a }")))
}

func TestRequirementMappingRules(t *testing.T) {
	substitute := func(mappings, second string) string {
		return simple + `
node_types:
  Outer: { requirements: [r: { capability: Node, count_range: [1, 4] }] }
  Needy: { requirements: [r: { capability: Node, count_range: [1, 1] }] }
  Modest: { requirements: [r: { capability: Node, count_range: [0, 1] }] }
service_template:
  substitution_mappings: { node_type: Outer, requirements: ` + mappings + ` }
  node_templates: { a: { type: Needy }, b: ` + second + ", c: { type: Root } }"
	}
	wantErrors(t, map[string]string{
		"leads to a mandatory requirement":     substitute("[r: [a, r], r: [b, r]]", "{ type: Needy }"),
		"has all the targets that it may have": substitute("[r: [b, r]]", "{ type: Needy, requirements: [r: c] }"),
	})
	routes := sound(t, load(v20+substitute("[r: [b, r], r: [a, r]]", "{ type: Modest }"))).Mapping.Requirements["r"]
	if len(routes) != 2 || routes[0].Node != "a" || routes[1].From != 1 {
		t.Errorf("the mandatory requirement is not served first: %v", routes)
	}
}

func TestGroupsOfGroups(t *testing.T) {
	groups := func(text string) string {
		return simple + "group_types: { G: { members: [Compute] }, Any: {} }\n" +
			"service_template: { node_templates: { a: { type: Compute }, b: { type: Root } }, groups: { " + text + " } }"
	}
	wantErrors(t, map[string]string{
		"in a cycle: g -> h -> g":   groups("g: { type: G, members: [h] }, h: { type: G, members: [g] }"),
		`"b" is a tosca.nodes.Root`: groups("g: { type: G, members: [h] }, h: { type: Any, members: [b] }"),
	})
	all := sound(t, load(v20+groups("g: { type: G, members: [h, a] }, h: { type: Any, members: [a] }"))).Groups
	if outer := all[1]; outer.Name != "g" || len(outer.Members) != 1 || outer.Members[0] != "a" {
		t.Errorf("got %+v", outer)
	}
}

func TestWhatHasNoEffectInTOSCA2IsNamed(t *testing.T) {
	f := load(v20 + simple + `
node_types: { Compute: { derived_from: Root } }
service_template:
  node_templates:
    a: { type: Root, node_filter: true, interfaces: { Standard: { operations: { create: { implementation: { dependencies: [a.sh] } } } } } }
`)
	sound(t, f)
	for _, warning := range []string{`"Compute" hides the imported one`, `node_filter of "a" has no effect`, "no primary artifact"} {
		wantProblem(t, f, source.Warning, warning)
	}
}

func TestWhatHasNoEffectIsNamed(t *testing.T) {
	f := load(v13 + `
policy_types:
  Watch: { triggers: { inherited: {} } }
topology_template:
  node_templates:
    a:
      type: Root
      artifacts: { f: { type: File, file: f, deploy_path: /srv, checksum: x } }
      interfaces: { Standard: { notifications: { done: listen.sh } } }
  groups:
    g: { type: Root, members: [a], interfaces: { Standard: { create: a.sh } } }
  policies:
    - p: { type: Watch, triggers: { own: {} } }
  workflows:
    w:
      outputs: { o: [a, state] }
      steps: { s: { target: a, operation_host: SELF, activities: [set_state: started] } }
`)
	sound(t, f)
	for _, warning := range []string{
		"deploy_path has no effect", "checksum has no effect", `notification "done" never runs`, `interfaces of group "g"`,
		`trigger "inherited" of policy "p"`, `trigger "own" of policy "p"`, `outputs of workflow "w"`, "operation_host of a step",
	} {
		wantProblem(t, f, source.Warning, warning)
	}
}
