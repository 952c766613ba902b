package compile_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform.local/nubes/internal/tosca/compile"
	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/value"
)

const (
	v2      = "tosca_definitions_version: tosca_2_0\n"
	profile = "imports: [profile: 'org.oasis-open.simple:2.0']\n"
)

const shopTypes = v2 + profile + `
data_types:
  Memory: { derived_from: scalar, data_type: integer, units: { B: 1 }, prefixes: { "": 1, M: 1000000, G: 1000000000 } }
capability_types:
  Room:
    properties:
      seats: { type: integer, default: 1 }
      memory: { type: Memory, default: 1 GB }
    attributes:
      url: { type: string }
relationship_types:
  Uses:
    derived_from: Root
    properties:
      weight: { type: integer, default: $relationship_index }
    attributes:
      ticket: { type: string }
node_types:
  Store:
    derived_from: Root
    properties:
      name: { type: string, default: { $concat: [store-, $node_index] } }
    capabilities:
      room: Room
  Client:
    derived_from: Root
    properties:
      low: { type: integer, default: 1 }
      high: { type: integer, default: 5, validation: { $greater_than: [$value, { $get_property: [SELF, low] }] } }
    attributes:
      url: { type: string }
    capabilities:
      room: Room
    requirements:
      - uses: { capability: Room, node: Store, relationship: Uses }
`

// shop returns a service with the nodes, and further keys if they follow at their indentation.
func shop(nodes string) files {
	return files{
		"types.yaml": shopTypes, "run.sh": "true",
		"main.yaml": v2 + "imports: [types.yaml]\nservice_template:\n  node_templates:" + nodes,
	}
}

func (f files) with(name, service string) files {
	f["lib/"+name] = v2 + "imports: [../types.yaml]\nservice_template:" + service
	return f
}

// graphOf returns the targets of each node that has any.
func graphOf(m *model.Model) map[string]string {
	all := map[string]string{}
	for _, n := range m.Nodes {
		if len(n.Relationships) > 0 {
			all[n.ID] = strings.ReplaceAll(strings.Join(targets(n), " "), "uses:", "")
		}
	}
	return all
}

func TestCardinalities(t *testing.T) {
	for name, row := range map[string]struct {
		stores, clients int
		needs           string
		targets         []string
	}{
		"many to one":      {1, 2, "uses: s", []string{"s", "s"}},
		"copies spread":    {2, 3, "uses: s", []string{"s", "s[1]", "s"}},
		"one to many":      {3, 1, "uses: { node: Store, count: 2 }", []string{"s s[1]"}},
		"full mesh":        {2, 2, "uses: { node: s, count: 2 }", []string{"s s[1]", "s s[1]"}},
		"by index":         {2, 2, "uses: [s, { $difference: [1, $node_index] }]", []string{"s[1]", "s"}},
		"by link index":    {3, 1, "uses: { node: [s, { $product: [2, $relationship_index] }], count: 2 }", []string{"s s[2]"}},
		"by allocation":    {2, 2, "uses: { allocation: { memory: 600 MB } }", []string{"s", "s[1]"}},
		"by filter":        {3, 2, "uses: { node_filter: { $has_suffix: [{ $get_property: [SELF, TARGET, name] }, '2'] } }", []string{"s[2]", "s[2]"}},
		"unused first":     {2, 1, "uses: [s, 0], uses: {}, uses: {}", []string{"s s[1] s"}},
		"optional is last": {1, 2, "uses: { optional: true, allocation: { seats: 1 } }, uses: { count: $node_index, allocation: { seats: 1 } }", []string{"", "s"}},
		"nothing to use":   {0, 1, "uses: { node: s, optional: true }", []string{""}},
	} {
		t.Run(name, func(t *testing.T) {
			graph := graphOf(shop(fmt.Sprintf(`
    s: { type: Store, count: %d }
    c: { type: Client, count: %d, requirements: [%s] }`, row.stores, row.clients, row.needs)).compile(t, compile.Options{}))
			want(t, []string{graph["c"], graph["c[1]"], graph["c[2]"]}[:row.clients], row.targets)
		})
	}
}

func TestOpenEndsValidateAndDoNotDeploy(t *testing.T) {
	for reason, nodes := range map[string]string{
		"has no candidate":                    "c: { type: Client, requirements: [uses: { directives: [external] }] }",
		"has 2 of its 3 targets":              "c: { type: Client, requirements: [uses: { count: 3 }] }",
		"too little is left for 1":            "c: { type: Client, count: 3, requirements: [uses: { allocation: { seats: 1 } }] }",
		"it has no room.beds to allocate":     "c: { type: Client, requirements: [uses: { allocation: { beds: 1 } }] }",
		"names copy 2":                        "c: { type: Client, requirements: [uses: [s, 2]] }",
		"name]}, x]} does not hold":           "c: { type: Client, requirements: [uses: { node: s, node_filter: { $equal: [{ $get_property: [SELF, TARGET, name] }, x] } }] }",
		"cannot run the function $pick":       "c: { type: Client, properties: { low: $pick } }\n  functions: { pick: { signatures: [result: integer] } }",
		"form a cycle":                        "c: { type: Client, requirements: [dependency: c] }",
		"write \"node: [disk, $node_index]\"": "disk: { type: Storage.BlockStorage }\n    vm: { type: Compute, count: 2, requirements: [local_storage: { node: disk, relationship: { properties: { location: /a } } }] }",
	} {
		t.Run(reason, func(t *testing.T) {
			tree := shop("\n    s: { type: Store, count: 2 }\n    " + nodes)
			want(t, errorsOf(compile.Validate(tree.open(compile.Options{}))), "")
			tree.refuse(t, compile.Options{}, reason)
		})
	}
}

func TestInvalidServices(t *testing.T) {
	low := func(formula string) string {
		return "c: { type: Client, requirements: [uses: s], properties: { low: " + formula + " } }"
	}
	for reason, nodes := range map[string]string{
		`high: "5" breaks the constraint`:        low("5"),
		"$get_property gives one of type string": low("{ $get_property: [s, name] }"),
		"write CAPABILITY, room":                 low("{ $get_property: [s, room, seats] }"),
		"write RELATIONSHIP, uses, TARGET":       low("{ $get_property: [SELF, uses, name] }"),
		"there is no copy 2":                     low("{ $get_property: [s, 2, CAPABILITY, room, seats] }"),
		"TARGET cannot follow":                   low("{ $get_property: [SELF, TARGET, name] }"),
		"ends without the name":                  low("{ $get_property: [s, CAPABILITY, room] }"),
		"only in a relationship":                 low("$relationship_index"),
		"cannot depend on a relationship":        low("1") + "\n    d: { type: Store, count: { $get_property: [c, RELATIONSHIP, uses, weight] } }",
		"depends on itself":                      "c: { type: Client, count: { $get_property: [c, low] } }",
		"but its count_range is [0, 1]":          "vm: { type: Compute }\n    c: { type: DBMS, requirements: [host: { count: 2 }] }",
		`has no attribute "nothing"`:             "c: { type: Client, interfaces: { Standard: { operations: { create: { outputs: { o: [SELF, nothing] } } } } } }",
		`lacks the required property "location"`: "c: { type: Client }\n  relationship_templates: { r: { type: AttachesTo } }",
	} {
		t.Run(reason, func(t *testing.T) {
			wantIn(t, errorsOf(compile.Validate(shop("\n    s: { type: Store, count: 2 }\n    "+nodes).open(compile.Options{}))), reason)
		})
	}
	tree := shop("\n    s: { type: Store }\n    c: { type: Client, requirements: [uses: s] }")
	tree["types.yaml"] = strings.Replace(shopTypes, "  Room:\n", "  Room:\n    valid_source_node_types: [Store]\n", 1)
	tree.refuse(t, compile.Options{}, "Client is not among the valid_source_node_types")
}

const paths = `
    s:
      type: Store
      count: { $get_input: stores }
      capabilities: { room: { properties: { seats: { $get_input: [seats, $node_index] } } } }
    c:
      type: Client
      requirements:
        - uses: { node: s, count: 2, allocation: { memory: 250 MB } }
      interfaces:
        Standard:
          operations:
            create:
              implementation: run.sh
              outputs: { URL: [SELF, CAPABILITY, room, url] }
  inputs:
    stores: { type: integer }
    seats: { type: list, entry_schema: integer, default: [4, 6] }
  outputs:
    all: { value: { $get_property: [s, ALL, name] } }
    second: { value: { $get_attribute: [s, 1, name] } }
    seats: { value: { $get_property: [c, RELATIONSHIP, uses, ALL, CAPABILITY, seats] } }
    weight: { value: { $get_property: [c, RELATIONSHIP, uses, 1, weight] } }
    back: { value: { $get_property: [s, 1, CAPABILITY, room, RELATIONSHIP, SOURCE, high] } }
    left: { value: { $available_allocation: [s, CAPABILITY, room, memory] } }
    none: { value: { $get_property: [c, RELATIONSHIP, dependency, TARGET, name] } }
    keyed: { value: { { $get_property: [s, name] }: 1 } }
  workflows:
    grow:
      inputs:
        by: { type: Memory, validation: { $less_than: [$value, 1 GB] } }
      precondition: { $equal: [{ $get_attribute: [c, state] }, started] }
      steps:
        each:
          target: s
          filter: [$greater_than: [{ $get_input: by }, 5 MB]]
          activities: [set_state: grown]
`

var twoStores = compile.Options{Inputs: map[string]compile.Input{"stores": {Text: "2"}}}

func TestPaths(t *testing.T) {
	want(t, errorsOf(compile.Validate(shop(paths).open(compile.Options{}))), "")
	m := shop(paths).compile(t, twoStores)
	want(t, texts(m.Outputs), map[string]string{
		"all": `["store-0","store-1"]`, "second": "store-1", "seats": "[4,6]", "weight": "1", "back": "5", "left": "750000000 B", "none": "", "keyed": `{"store-0":1}`,
	})
	want(t, nodeOf(t, m, "c").Operations["Standard.create"].Writes(), []model.Cell{{Entity: "c", Key: "room.url"}})
}

func TestAStoredWorkflowComputesWithItsUnits(t *testing.T) {
	var m model.Model
	if err := value.Decode([]byte(value.JSON(shop(paths).compile(t, twoStores))), &m); err != nil {
		t.Fatal(err)
	}
	w := m.Workflows["grow"]
	input, tasks := w.Inputs["by"], w.Steps[0].Tasks
	want(t, []int{len(w.Preconditions), len(tasks)}, []int{1, 2})
	for given, verdicts := range map[string][2]bool{"4000000 B": {true, false}, "10 MB": {true, true}, "1000 MB": {false, true}} {
		passes, err := tasks[1].Filter.Parts[0].Value.Rewrite(func(call value.Expr) (value.Expr, error) {
			if call.Function == model.WorkflowInput {
				return value.Const(given), nil
			}
			return value.Call(call.Function, call.Args...)
		})
		if got := [2]bool{input.Constraints[0].Holds(input.Kind, given), passes.Value == true}; err != nil || got != verdicts {
			t.Errorf("%s: %v, %v", given, got, err)
		}
	}
}

const (
	abstractClient = `
    s: { type: Store, count: 3 }
    c:
      type: Client
      directives: [substitute]
      properties: { low: 2 }
      capabilities: { room: { properties: { seats: 7, memory: 2000 MB } } }
      requirements: [uses: { node: s, count: 3 }]
  outputs:
    url: { value: { $get_attribute: [c, url] } }
    room: { value: { $get_attribute: [c, CAPABILITY, room, url] } }
    tickets: { value: { $get_attribute: [c, RELATIONSHIP, uses, ALL, ticket] } }
`
	clientParts = `
  substitution_mappings:
    node_type: Client
    substitution_filter: { $greater_than: [{ $get_property: [SELF, CAPABILITY, room, memory] }, 1 GB] }
    properties:
      low: parts
      [CAPABILITY, room, seats]: seats
      [RELATIONSHIP, uses, ALL, weight]: weights
    attributes:
      url: url
      [CAPABILITY, room, url]: seats
      [RELATIONSHIP, uses, ALL, ticket]: tickets
    capabilities:
      room: [front, room]
    requirements:
      - uses: first
      - [uses, UNBOUNDED]: [[front, uses], [back, uses]]
  inputs:
    parts: { type: integer }
    seats: { type: integer }
    weights: { type: list, entry_schema: integer }
  node_templates:
    first: { type: Store, directives: [select] }
    front: { type: Client }
    back: { type: Client, count: { $get_input: parts }, requirements: [dependency: first] }
  outputs:
    url: { value: { $join: [{ $get_input: weights }, +] } }
    seats: { value: { $concat: [{ $get_input: seats }, /, { $get_property: [front, CAPABILITY, room, seats] }] } }
    tickets: { value: [a, b, c] }
`
)

func TestSubstitutionInTOSCA2(t *testing.T) {
	tree := shop(abstractClient).with("parts.yaml", clientParts).with("small.yaml", strings.Replace(clientParts, "$greater_than", "$less_than", 1))
	m := tree.compile(t, compile.Options{})
	want(t, texts(m.Outputs), map[string]string{"url": "0+1+2", "room": "7/1", "tickets": `["a","b","c"]`})
	want(t, graphOf(m), map[string]string{
		"c": "s s[1] s[2]", "c/front": "s[1] s[2]", "c/back": "dependency:s s[1] s[2]", "c/back[1]": "dependency:s s[1] s[2]",
	})

	tree["main.yaml"] = strings.ReplaceAll(tree["lib/parts.yaml"], "../", "")
	want(t, errorsOf(compile.Validate(tree.open(compile.Options{}))), "")
	tree["main.yaml"] = strings.Replace(tree["main.yaml"], "room, memory", "room, memroy", 1)
	wantIn(t, errorsOf(compile.Validate(tree.open(compile.Options{}))), `no property "memroy"`)
}

func TestDirectivesAreTriedInOrder(t *testing.T) {
	m := shop(`
    old: { type: Store, properties: { name: old } }
    store:
      type: Store
      count: 2
      directives: [select, create]
      node_filter: { $and: [$equal: [$node_index, 0], $equal: [{ $get_property: [SELF, name] }, old]] }
    plain: { type: Root, directives: [substitute, create] }
    c:
      type: Client
      directives: [substitute, create]
      requirements: [uses: [store, 0], uses: [store, 1]]
`).with("client.yaml", `
  substitution_mappings:
    node_type: Client
    substitution_filter: { $equal: [{ $get_property: [SELF, low] }, 1] }
  node_templates: { inner: { type: Store } }`).compile(t, compile.Options{})
	want(t, graphOf(m), map[string]string{"c": "old store[1]"})
	want(t, []bool{nodeOf(t, m, "c").Substitute != nil, nodeOf(t, m, "plain").Substitute != nil}, []bool{true, false})
}

func TestGrammarsSubstituteEachOther(t *testing.T) {
	tree := files{
		"main.yaml": v2 + profile + `
service_template:
  node_templates:
    server:
      type: Compute
      count: 2
      directives: [substitute]
      capabilities: { host: { properties: { mem_size: { $product: [8 GB, { $sum: [1, $node_index] }] } } } }
  outputs:
    names: { value: { $get_attribute: [server, ALL, private_address] } }`,
		"lib/vm.yaml": `
topology_template:
  substitution_mappings: { node_type: Compute, capabilities: { host: [vm, host] }, attributes: { private_address: [name] } }
  inputs: { zone: { type: string } }
  node_templates: { vm: { type: Compute } }
  outputs: { name: { value: { concat: [get_input: zone, " ", get_property: [vm, host, mem_size]] } } }`,
	}
	m := tree.compile(t, compile.Options{Inputs: map[string]compile.Input{"server.zone": {Text: "a"}}})
	want(t, texts(m.Outputs), map[string]string{"names": `["a 8 GB","a 16 GB"]`})
	m = tree.compile(t, compile.Options{Inputs: map[string]compile.Input{"server.zone": {Text: "a"}, "server[1].zone": {Text: "b"}}})
	want(t, texts(m.Outputs), map[string]string{"names": `["a 8 GB","b 16 GB"]`})

	tree = shop("").with("client.yaml", clientParts)
	tree["main.yaml"] = `
imports: [types.yaml]
topology_template:
  node_templates:
    s: { type: Store }
    c: { type: Client, directives: [substitute], requirements: [uses: s], capabilities: { room: { properties: { memory: 2 GB } } } }`
	want(t, graphOf(tree.compile(t, compile.Options{})), map[string]string{"c": "s", "c/back": "dependency:s"})
}

func TestMisshapenTemplatesOfTOSCA2FailWithAnError(t *testing.T) {
	for _, tree := range []files{shop(paths), shop(abstractClient).with("parts.yaml", clientParts)} {
		options := compile.Options{}
		if tree["lib/parts.yaml"] == "" {
			options = twoStores
		}
		for _, name := range []string{"main.yaml", "types.yaml", "lib/parts.yaml"} {
			original := tree[name]
			eachMisshapen(t, original, 0.06, func(text string) {
				tree[name] = text
				checkVerdicts(t, tree, options)
			})
			tree[name] = original
		}
	}
}
