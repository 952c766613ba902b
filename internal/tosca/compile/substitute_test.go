package compile_test

import (
	"strings"
	"testing"

	"terraform.local/nubes/internal/tosca/compile"
	"terraform.local/nubes/internal/tosca/source"
)

const cacheTypes = `
node_types:
  Cache:
    properties:
      engine: { type: string }
      size: { type: scalar-unit.size, default: 256 MiB }
    attributes: { url: { type: string } }
    capabilities: { client: Endpoint }
    requirements: [host: { capability: Compute, relationship: HostedOn }]
  Redis:
    derived_from: SoftwareComponent
    properties: { memory: { type: scalar-unit.size }, license: { type: string } }
    capabilities:
      listener:
        type: Endpoint
        properties: { protocol: { default: resp }, port_name: { default: inner-default } }
`

const abstractCache = `
imports: [cache.yaml]
topology_template:
  node_templates:
    vm: { type: Compute, attributes: { private_address: 192.0.2.1 } }
    cache:
      type: Cache
      directives: [substitute]
      properties: { engine: redis, size: 1 GiB }
      capabilities: { client: { properties: { port: 6380 } } }
      requirements: [host: vm]
    app:
      type: Root
      requirements: [dependency: { node: cache, capability: Endpoint, relationship: ConnectsTo }]
  outputs:
    url: { value: { get_attribute: [cache, url] } }
    address: { value: { get_attribute: [cache, client, ip_address] } }
    capability:
      value: { join: [[get_attribute: [cache, client, url_path], get_attribute: [cache, client, protocol], get_attribute: [cache, client, port_name]], " "] }
`

const redis = `
imports: [../cache.yaml]
topology_template:
  substitution_mappings:
    node_type: Cache
    substitution_filter: { properties: [engine: { equal: redis }] }
    properties: { size: [memory] }
    attributes: { url: [url] }
    capabilities: { client: [redis, listener] }
    requirements: { host: [redis, host] }
  inputs:
    memory: { type: scalar-unit.size, constraints: [less_than: 8 GiB] }
    license: { type: string, default: free }
  node_templates:
    redis:
      type: Redis
      properties: { memory: { get_input: memory }, license: { get_input: license } }
      capabilities:
        listener:
          properties: { port: 6379, url_path: inner-assignment }
          attributes: { ip_address: { get_attribute: [HOST, private_address] } }
  outputs:
    url: { value: { concat: ["redis://", { get_attribute: [redis, listener, ip_address] }, ":", { get_property: [redis, listener, port] }] } }
`

func cacheFiles(candidates files) files {
	candidates["main.yaml"], candidates["cache.yaml"] = abstractCache, cacheTypes
	return candidates
}

func TestMappings(t *testing.T) {
	tree := cacheFiles(files{"lib/redis.yaml": redis})
	m := tree.compile(t, compile.Options{Inputs: map[string]compile.Input{"cache.license": {Text: "paid"}}})
	want(t, texts(m.Outputs), map[string]string{
		"url": "redis://192.0.2.1:6380", "address": "192.0.2.1", "capability": "inner-assignment tcp inner-default",
	})
	inner := nodeOf(t, m, "cache/redis")
	want(t, []string{inner.Properties["memory"].Text(), inner.Properties["license"].Text()}, []string{"1 GiB", "paid"})
	want(t, targets(inner), []string{"host:vm"})
	want(t, targets(nodeOf(t, m, "app")), []string{"dependency:cache/redis"})
	want(t, [][]string{nodeOf(t, m, "app").After, nodeOf(t, m, "cache").After}, [][]string{{"cache"}, {"cache/redis", "vm"}})

	tree["main.yaml"] = strings.Replace(abstractCache, "1 GiB", "9 GiB", 1)
	tree.refuse(t, compile.Options{}, `main.yaml:9:42: error: memory: "9 GiB" breaks the constraint less_than: 8 GiB`)
}

func TestCopyOfTypesIsTheSameTypes(t *testing.T) {
	tree := cacheFiles(files{"lib/redis.yaml": strings.Replace(redis, "../cache", "copy", 1), "lib/copy.yaml": cacheTypes})
	nodeOf(t, tree.compile(t, compile.Options{}), "cache/redis")
	tree["lib/copy.yaml"] = strings.Replace(cacheTypes, "256", "512", 1)
	tree.refuse(t, compile.Options{}, "its Cache is defined differently")
}

// answers is a user who chooses one option, and types the lines in turn.
type answers struct {
	option string
	lines  []string
}

func (a *answers) Choose(_ string, options []string) (int, error) {
	for i, option := range options {
		if strings.Contains(option, a.option) {
			return i, nil
		}
	}
	panic("no such option")
}

func (a *answers) Input(string, bool) (line string, err error) {
	line, a.lines = a.lines[0], a.lines[1:]
	return line, nil
}

func TestChoice(t *testing.T) {
	tree := cacheFiles(files{
		"lib/a.yaml":         "metadata: { tags: 'Cloud' }" + redis,
		"lib/b.yaml":         "metadata: { tags: 'cloud, fast' }" + redis,
		"lib/c.yaml":         strings.Replace(redis, "default: free", "description: The key of the license.", 1),
		"lib/memcached.yaml": strings.Replace(redis, "equal: redis", "equal: memcached", 1),
		"lib/tags.yaml":      "c.yaml: [metal]",
	})
	tags := func(all []string, own ...string) compile.Options {
		options := compile.Options{Tags: map[string][]string{"": all}}
		if own != nil {
			options.Tags["cache"] = own
		}
		return options
	}
	chosen := func(options compile.Options) string {
		return nodeOf(t, tree.compile(t, options), "cache").Substitute.Template
	}
	want(t, chosen(tags([]string{"cloud"})), "lib/a.yaml")
	want(t, chosen(tags([]string{"cloud"}, "fast")), "lib/b.yaml")
	want(t, chosen(compile.Options{Earlier: map[string]string{"cache": "lib/a.yaml"}}), "lib/a.yaml")
	asked := tree.compile(t, compile.Options{Asker: &answers{"metal", []string{"", " ", "typed"}}})
	want(t, nodeOf(t, asked, "cache/redis").Properties["license"].Text(), "typed")

	tree.refuse(t, tags([]string{"metal"}), "--input cache.license=VALUE\n  The key of the license.")
	tree.refuse(t, compile.Options{}, "2 templates tie", "lib/a.yaml [cloud]: it fits\n", "lib/b.yaml [cloud, fast]: it fits, but has more extra tags",
		"engine is redis, and must be equal: memcached")
	tree.refuse(t, tags([]string{"metal"}, "fast"), "no template can substitute", "lib/b.yaml [cloud, fast]: it lacks the tag metal", "lib/c.yaml [metal]: it lacks the tag fast")
	tree.refuse(t, compile.Options{Tags: map[string][]string{"": {"cloud"}, "cahce": {"fast"}}}, "--tag cahce: there is no abstract node")
}

func TestUseByTheEndOfAPath(t *testing.T) {
	nested := strings.Replace(redis, "../", "../../", 1)
	tree := cacheFiles(files{"lib/east/redis.yaml": nested, "lib/west/redis.yaml": nested})
	use := func(name string) compile.Options {
		return compile.Options{Use: map[string]source.Path{"cache": source.Disk(name)}}
	}
	want(t, nodeOf(t, tree.compile(t, use("west/redis.yaml")), "cache").Substitute.Template, "lib/west/redis.yaml")
	tree.refuse(t, use("redis.yaml"), "several templates have that name", "lib/east/redis.yaml", "lib/west/redis.yaml")
	tree.refuse(t, use("st/redis.yaml"), "no such file or candidate", "lib/east/redis.yaml")
}

func TestTagsFileByItsOtherNames(t *testing.T) {
	fast := compile.Options{Tags: map[string][]string{"": {"fast"}}}
	tree := cacheFiles(files{"lib/a.yaml": redis, "lib/b.yaml": redis, "lib/Tags.yml": "b.yaml: [fast]"})
	want(t, nodeOf(t, tree.compile(t, fast), "cache").Substitute.Template, "lib/b.yaml")
	tree["lib/Tags.yml"] = "b.yaml: { tags: [fast] }"
	tree.refuse(t, fast, "lib/Tags.yml:1:9: error: expected a list of tags")
}

func TestNestingScalingAndCycles(t *testing.T) {
	tree := files{
		"types.yaml": `
node_types:
  Stack: { capabilities: { scalable: Scalable } }
  Machine: { derived_from: Compute, attributes: { private_address: { default: { get_attribute: [SELF, tosca_id] } } } }`,
		"main.yaml": `
imports: [types.yaml]
topology_template:
  node_templates:
    stack: { type: Stack, directives: [substitute], capabilities: { scalable: { properties: { min_instances: 2 } } } }`,
		"lib/stack.yaml": `
imports: [../types.yaml]
topology_template:
  substitution_mappings: { node_type: Stack, capabilities: { scalable: [server, scalable] } }
  node_templates:
    server: { type: Compute, directives: [substitute] }
    db: { type: DBMS, properties: { root_password: { get_attribute: [HOST, private_address] } } }`,
		"lib/vm.yaml": `
metadata: { tags: cloud }
imports: [../types.yaml]
topology_template:
  substitution_mappings:
    node_type: Compute
    attributes: { private_address: [vm, private_address] }
    capabilities: { scalable: [vm, scalable], host: [flavor, host] }
  node_templates:
    flavor: { type: Abstract.Compute }
    vm: { type: Machine }`,
	}
	cloud := compile.Options{Tags: map[string][]string{"": {"cloud"}}}
	m := tree.compile(t, cloud)
	var ids []string
	for _, n := range m.Nodes {
		ids = append(ids, n.ID)
	}
	want(t, ids, []string{"stack/server/flavor", "stack/server/vm", "stack/server/vm[1]", "stack/server", "stack/db", "stack/db[1]", "stack"})
	want(t, nodeOf(t, m, "stack/db[1]").Properties["root_password"].Text(), "stack/server/vm[1]")

	tree["lib/vm.yaml"] += "\n    again: { type: Stack, directives: [substitute] }"
	tree.refuse(t, cloud, "round in a cycle")
}

func TestEarlySubstitutionAndSelection(t *testing.T) {
	m := files{
		"main.yaml": `tosca_definitions_version: tosca_simple_yaml_1_0
imports: [inner: inner.yaml]
topology_template:
  node_templates:
    red: { type: Compute, capabilities: { os: { properties: { distribution: rhel } } } }
    blue: { type: Compute, capabilities: { os: { properties: { distribution: fedora } } } }
    queue: { type: Queue, directives: [substitutable], properties: { port: 5672 } }
  outputs:
    url: { value: { get_attribute: [queue, url] } }`,
		"inner.yaml": `tosca_definitions_version: tosca_simple_yaml_1_0
node_types:
  Queue: { properties: { port: { type: integer } }, attributes: { url: { type: string } } }
topology_template:
  substitution_mappings: { node_type: Queue }
  inputs: { port: { type: integer } }
  node_templates:
    machine: { type: Compute, directives: [select], node_filter: { capabilities: [os: { properties: [distribution: fedora] }] } }
    broker: { type: SoftwareComponent, requirements: [host: machine] }
  outputs:
    url: { value: { concat: [{ get_attribute: [machine, tosca_name] }, ":", { get_input: port }] } }`,
	}.compile(t, compile.Options{})
	want(t, m.Outputs["url"].Text(), "blue:5672")
	want(t, targets(nodeOf(t, m, "queue/broker")), []string{"host:blue"})
}
