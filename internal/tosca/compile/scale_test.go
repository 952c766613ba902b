package compile_test

import (
	"strings"
	"testing"

	"terraform.local/nubes/internal/tosca/compile"
)

const attached = `
topology_template:
  node_templates:
    server:
      type: Compute
      directives: []
      capabilities: { scalable: { properties: { min_instances: 2 } } }
      requirements: [local_storage: &disk { node: data, relationship: { properties: { location: /srv } } }]
    data: { type: BlockStorage, directives: [] }
`

func TestStorageMultipliesWithItsMachine(t *testing.T) {
	m := files{"main.yaml": attached}.compile(t, compile.Options{})
	want(t, [][]string{targets(nodeOf(t, m, "server")), targets(nodeOf(t, m, "server[1]"))}, [][]string{{"local_storage:data"}, {"local_storage:data[1]"}})

	m = files{
		"main.yaml": strings.ReplaceAll(attached, "[]", "[substitute]"),
		"lib/vm.yaml": `
topology_template:
  substitution_mappings: { node_type: Compute, capabilities: { scalable: [vm, scalable] }, requirements: { local_storage: [vm, local_storage] } }
  node_templates: { vm: { type: Compute } }`,
		"lib/volume.yaml": `
topology_template:
  substitution_mappings: { node_type: BlockStorage, capabilities: { attachment: [volume, attachment] } }
  node_templates: { volume: { type: BlockStorage } }`,
	}.compile(t, compile.Options{})
	want(t, targets(nodeOf(t, m, "server/vm[1]")), []string{"local_storage:data/volume[1]"})
	want(t, nodeOf(t, m, "server/vm[1]").After, []string{"data[1]"})

	files{"main.yaml": attached + "    other: { type: Compute, requirements: [local_storage: *disk] }"}.refuse(t, compile.Options{}, "which scale apart")

	own := "node_types: { Pool: { derived_from: BlockStorage, capabilities: { scalable: { type: Scalable, properties: { min_instances: 3 } } } } }"
	m = files{"main.yaml": own + strings.Replace(attached, "BlockStorage", "Pool", 1)}.compile(t, compile.Options{})
	want(t, targets(nodeOf(t, m, "server[1]")), []string{"local_storage:data", "local_storage:data[1]", "local_storage:data[2]"})
}

func TestLimitOfNodes(t *testing.T) {
	const bare = v2 + "node_types: { T: {} }\nservice_template:\n  node_templates:\n"
	for name, text := range map[string]string{
		"written": "topology_template:\n  node_templates:\n" + repeated(100_001, "    n%[1]d:\n"),
		"counted": bare + repeated(101, "    n%[1]d: { type: T, count: 1000 }\n"),
		"scaled": "topology_template:\n  node_templates:\n    vm: { type: Compute, capabilities: { scalable: { properties: { min_instances: 1000 } } } }\n" +
			repeated(100, "    n%[1]d: { type: SoftwareComponent }\n"),
	} {
		t.Run(name, func(t *testing.T) { files{"main.yaml": text}.refuse(t, compile.Options{}, "limit of 100000 nodes") })
	}
	files{"main.yaml": bare + "    n: { type: T, count: 1001 }"}.refuse(t, compile.Options{}, "limit of 1000 instances")
}
