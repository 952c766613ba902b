package compile_test

import (
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"

	"terraform.local/nubes/internal/tosca/compile"
	"terraform.local/nubes/internal/tosca/value"
)

func TestAllErrorsInOneRun(t *testing.T) {
	problems := compile.Validate(files{"main.yaml": `
topology_template:
  node_templates:
    a:
      type: tosca.nodes.Compte
    b:
      type: Compute
      capabilities:
        host: { properties: { num_cpus: 0, mem_size: 4 GiG } }
      requirements:
        - dependency: a
        - dependency: nowhere
    c:
      type: Database
      properties: { nam: x, port: { get_input: port } }
  outputs:
    o: { value: { get_property: [b, private_address] } }
    p: { value: { get_attribute: [a, private_address] } }
`}.open(compile.Options{}))
	want(t, strings.Split(strings.TrimSpace(errorsOf(problems)), "\n"), []string{
		`main.yaml:5:13: error: unknown node type "tosca.nodes.Compte"; did you mean "tosca.nodes.Compute"?`,
		`main.yaml:9:41: error: num_cpus: "0" breaks the constraint greater_or_equal: 1`,
		`main.yaml:9:54: error: mem_size: "4 GiG" is not a valid scalar-unit.size: unknown unit "GiG"; a scalar-unit.size takes B, kB, KiB, MB, MiB, GB, GiB, TB, TiB`,
		`main.yaml:12:23: error: requirement "dependency" names "nowhere", which is neither a node template nor a node type; expected one of: a, b, c`,
		`main.yaml:13:5: error: node "c" lacks the required property "name"`,
		`main.yaml:13:5: error: requirement "host" of node "c" has no candidate: it needs a capability of type tosca.capabilities.Compute on a tosca.nodes.DBMS`,
		`main.yaml:15:21: error: node type tosca.nodes.Database has no property "nam"; did you mean "name"?`,
		`main.yaml:15:37: error: get_input: input "port" is not declared`,
		`main.yaml:17:19: error: get_property: node "b" has no property "private_address"; it is an attribute, so use get_attribute`,
	})
}

func repeated(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

func TestRefusals(t *testing.T) {
	nodes := func(text string) string { return "topology_template: { node_templates: { " + text + " } }" }
	const holder = "node_types: { T: { properties: { p: { type: string, required: false } } } }\n"
	for reason, text := range map[string]string{
		"nothing is fetched":            "imports: ['http://127.0.0.1:1/types.yaml']",
		"outside the archive":           "imports: [../types.yaml]",
		"duplicate key":                 "description: a\ndescription: b",
		"aliases expand":                "dsl_definitions:\n- &a0 [x]\n" + repeated(40, "- &a%[2]d [*a%[1]d, *a%[1]d]\n"),
		"nested deeper":                 "metadata: { a: " + strings.Repeat("[", 5000) + strings.Repeat("]", 5000) + " }",
		"derives from itself":           "node_types: { A: { derived_from: B }, B: { derived_from: A } }",
		"derive from each other deeper": "node_types:\n  T0: {}\n" + repeated(200, "  T%[2]d: { derived_from: T%[1]d }\n"),
		"cannot become integer":         "node_types: { A: { derived_from: Database, properties: { name: { type: integer } } } }",
		`no operation "craete"`:         nodes("a: { type: Root, interfaces: { Standard: { craete: a.sh } } }"),
		"a key must be a plain name":    "metadata: { a: {{ b }} }",
		"copies itself":                 nodes("a: { copy: b }, b: { copy: a }"),
		"form a cycle, so no node":      nodes("a: { type: Root, requirements: [dependency: b] }, b: { type: Root, requirements: [dependency: a] }"),
		"occurs 2 times":                nodes("a: { type: DBMS, requirements: [host: b, host: b] }, b: { type: Compute }"),
		"needs a node of type":          nodes("a: { type: DBMS, requirements: [host: b] }, b: { type: Root }"),
		"does not pass the node_filter": nodes("a: { type: DBMS, requirements: [host: { node: b, node_filter: " +
			"{ capabilities: [host: { properties: [num_cpus: 2] }] } }] }, b: { type: Compute }"),
		"depends on itself":      holder + nodes("a: { type: T, properties: { p: { get_property: [SELF, p] } } }"),
		"only in a relationship": holder + nodes("a: { type: T, properties: { p: { get_property: [TARGET, p] } } }"),
		"grows past the limit": holder + nodes("n0: { type: T, properties: { p: text } }"+
			repeated(40, ", n%[2]d: { type: T, properties: { p: { concat: [get_property: [n%[1]d, p], get_property: [n%[1]d, p]] } } }")),
		"did you mean { get_input: ... }":       holder + nodes("a: { type: T, properties: { p: { get_imput: x } } }"),
		"did you mean { get_property: ... }":    holder + nodes("a: { type: T, properties: { p: { get_property:x } } }"),
		"the basic ones are boolean":            "topology_template: { inputs: { n: { type: int } } }",
		`images: lookup: there is no entry "b"`: "topology_template: { inputs: { images: { type: map, default: { a: 1 } } }, outputs: { o: { value: { get_input: [images, b] } } } }",
		"limit of 1000 instances":               nodes("a: { type: Compute, capabilities: { scalable: { properties: { min_instances: 99999999 } } } }"),
		"unknown node template or group":        "topology_template: { policies: [p: { type: tosca.policies.Scaling, targets: [x] }] }",
		"unknown step":                          "topology_template: { node_templates: { a: { type: Root } }, workflows: { w: { steps: { s: { target: a, on_success: t } } } } }",
		"inline each other":                     "topology_template: { workflows: { w: { steps: { s: { activities: [inline: w] } } } } }",
		"password: the value breaks":            "topology_template: { inputs: { password: { type: string, default: hunter2, constraints: [min_length: 9] } } }",
	} {
		t.Run(reason, func(t *testing.T) {
			wantIn(t, errorsOf(compile.Validate(files{"main.yaml": text, "other.yaml": "imports: [main.yaml]"}.open(compile.Options{}))), reason)
		})
	}
}

func TestWarnings(t *testing.T) {
	for topology, warning := range map[string]string{
		"outputs: { o: { value: { get_attributes: [a, b] } } }":                                "read as a map, not a function; did you mean { get_attribute: ... }",
		"outputs: { o: { value: { tokens: [a, b] } } }":                                        "",
		"node_templates: { a: { type: Compute }, b: { type: Compute } }":                       `nothing makes a machine for node "a"`,
		"node_templates: { a: { type: Compute, attributes: { private_address: 192.0.2.1 } } }": "",
		"node_templates: { a: { type: Compute, interfaces: { Standard: { create: a.sh } } } }": "",
	} {
		result, problems := compile.Compile(files{"main.yaml": "topology_template: { " + topology + " }", "a.sh": "true"}.open(compile.Options{}))
		if all := problems.Sorted(); result == nil || len(all) != min(len(warning), 1) {
			t.Errorf("%s gives %v", topology, all)
		} else {
			wantIn(t, fmt.Sprint(all), warning)
		}
	}
}

const functions = `
imports:
  - { file: types/all.yaml, namespace_prefix: my }
topology_template:
  inputs:
    disk: { type: my:Disk, default: { size: 2 GiB } }
    names: { type: list, entry_schema: string }
  node_templates:
    small: { type: Compute, capabilities: { host: { properties: { mem_size: 512 MiB } } } }
    large: { copy: small, capabilities: { host: { properties: { mem_size: 4096 MB } }, os: { properties: { version: 1.10 } } } }
    web:
      type: WebServer
      requirements:
        - host: { node_filter: { capabilities: [Compute: { properties: [mem_size: { greater_than: 2 GB }] }] } }
    app:
      type: my:App
      properties: { memory: { get_property: [HOST, os, version] } }
      requirements: [dependency: { node: small, relationship: named }]
  relationship_templates:
    named: { type: ConnectsTo, properties: { credential: { token: t, user: { get_attribute: [TARGET, tosca_name] } } } }
  outputs:
    version: { value: { get_property: [app, memory] } }
    reflected: { value: { get_attribute: [app, memory] } }
    member: { value: { get_input: [disk, kind] } }
    item: { value: { get_input: [names, 1] } }
    joined: { value: { join: [{ get_nodes_of_type: Compute }, "+"] } }
    token: { value: { token: ["a:b/c", ":/", 2] } }
    through: { value: { get_property: [app, dependency, host, mem_size] } }
    user: { value: { get_property: [named, credential, user] } }
`

func functionFiles(main string) files {
	return files{
		"main.yaml":      main,
		"types/all.yaml": "imports: [data.yaml]\nnode_types: { App: { derived_from: WebApplication, properties: { memory: { type: string } } } }",
		"types/data.yaml": `
data_types:
  Disk:
    properties: { size: { type: scalar-unit.size }, kind: { type: string, default: ssd } }`,
	}
}

var names = compile.Options{Inputs: map[string]compile.Input{"names": {Text: "[x, 010]"}}}

func TestFunctionsAndMatching(t *testing.T) {
	m := functionFiles(functions).compile(t, names)
	want(t, texts(m.Outputs), map[string]string{
		"version": "1.10", "reflected": "1.10", "member": "ssd", "item": "010", "joined": "small+large", "token": "c", "through": "512 MiB", "user": "small",
	})
	want(t, targets(nodeOf(t, m, "app")), []string{"dependency:small", "host:web"})
	functionFiles(functions).refuse(t, compile.Options{}, "--input names=VALUE")
	functionFiles(functions).refuse(t, compile.Options{Inputs: map[string]compile.Input{"names": {Text: "[x, y]"}, "dusk": {}}}, `did you mean "disk"`)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := value.JSON(functionFiles(functions).compile(t, names))
	for name, variant := range map[string]string{
		"BOM and CRLF": "\uFEFF" + strings.ReplaceAll(header+functions, "\n", "\r\n"),
		"markers":      "# note\n\n---\n" + header + functions + "...\n",
		"anchors":      "dsl_definitions: { base: &base { type: Compute } }" + strings.Replace(functions, "small: { type: Compute,", "small: { <<: *base,", 1),
		"Cyrillic":     strings.ReplaceAll(functions, "web", "weбсервер"),
	} {
		if got := strings.ReplaceAll(value.JSON(functionFiles(variant).compile(t, names)), "weбсервер", "web"); got != clean {
			t.Errorf("%s gives\n%s\nand not\n%s", name, got, clean)
		}
	}
}

func FuzzCompile(f *testing.F) {
	for _, seed := range []string{
		header + functions, header + abstractCache, header + redis,
		shopTypes, shop(abstractClient)["main.yaml"], strings.Replace(shop(paths)["main.yaml"], "stores: { type: integer", "stores: { default: 2", 1),
		v2 + "imports: [types.yaml]\nservice_template:" + clientParts,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		tree := shop("").with("parts.yaml", clientParts)
		maps.Copy(tree, functionFiles(text))
		tree["cache.yaml"], tree["lib/redis.yaml"] = cacheTypes, redis
		checkVerdicts(t, tree, compile.Options{})
	})
}

// checkVerdicts holds for any input: there is a model or an error, the two commands agree, and a model can be computed.
func checkVerdicts(t *testing.T, tree files, options compile.Options) {
	t.Helper()
	invalid := compile.Validate(tree.open(options)).Errors() > 0
	result, problems := compile.Compile(tree.open(options))
	if (result == nil) != (problems.Errors() > 0) || invalid && result != nil && !strings.Contains(tree["main.yaml"], "directives") {
		t.Errorf("invalid: %v, compiled: %v, errors: %s\n%v", invalid, result != nil, errorsOf(problems), tree)
	}
	if result != nil && unfinished.MatchString(value.JSON(result.Model)) {
		t.Errorf("the model holds a value that nothing can compute: %s", value.JSON(result.Model))
	}
}

var unfinished = regexp.MustCompile(`"function":"(unknown|formula|declared|\$get_)`)

func TestOtherPeoplesHabits(t *testing.T) {
	m := files{"main.yaml": `
node_types: { T: { properties: { nothing: { type: "null" }, labels: { type: map, entry_schema: string } } } }
policy_types: { Limit: { properties: { most: { type: list } } } }
relationship_types: { Spare: { attributes: { notes: { type: map } } } }
topology_template:
  inputs: { key: { type: string, default: tier } }
  node_templates:
    a: { type: T, properties: { nothing: null, labels: { { get_input: key }: web } } }
  relationship_templates:
    spare: { type: Spare, attributes: { notes: { first: kept } } }
  policies:
    - limit: { type: Limit, properties: { most: [3, 4] } }
  outputs:
    labels: { value: { get_property: [a, labels] } }
    most: { value: { get_property: [limit, most, 1] } }
    note: { value: { get_attribute: [spare, notes, first] } }
`}.compile(t, compile.Options{})
	want(t, texts(m.Outputs), map[string]string{"labels": `{"tier":"web"}`, "most": "4", "note": "kept"})
}

func TestAnArtifactPathMayStartAtTheRoot(t *testing.T) {
	m := files{
		"main.yaml":         "imports: [types/web.yaml]\ntopology_template: { node_templates: { a: { type: Web } } }",
		"types/web.yaml":    "node_types: { Web: { interfaces: { Standard: { create: /scripts/create.sh } } } }",
		"scripts/create.sh": "true",
	}.compile(t, compile.Options{})
	wantIn(t, nodeOf(t, m, "a").Operations["Standard.create"].Entry, "create.sh")
}

func TestEachNodeFindsItsOwnTarget(t *testing.T) {
	tree := files{"main.yaml": "topology_template:\n  node_templates:\n" + repeated(3, `
    vm%[1]d: { type: Compute, capabilities: { host: { properties: { name: h%[1]d } } } }
    db%[1]d: { type: DBMS, requirements: [host: { node_filter: { capabilities: [host: { properties: [name: h%[2]d] }] } }] }`)}
	tree.refuse(t, compile.Options{}, `node "db2" has no candidate`, "vm0: host.name is h0, and must be equal: h3")
	tree["main.yaml"] = strings.Replace(tree["main.yaml"], "name: h3", "name: h0", 1)
	m := tree.compile(t, compile.Options{})
	want(t, [][]string{targets(nodeOf(t, m, "db0")), targets(nodeOf(t, m, "db2"))}, [][]string{{"host:vm1"}, {"host:vm0"}})
}
