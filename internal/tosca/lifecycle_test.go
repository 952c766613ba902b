package tosca_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"terraform.local/nubes/internal/tftest"
)

// step records that it ran. It fails, or waits, while a file named after it says so.
const stepScript = `echo "$who.$op${value:+=$value}" >>"$WORK/trace"
if [[ -e $WORK/fail-$who.$op ]]; then echo "no room on the disk"; exit 3; fi
while [[ -e $WORK/hold-$who.$op ]]; do sleep 0.02; done
export result="$who:${value:-}"
`

func operations(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		fmt.Fprintf(&text, "        %s: { implementation: step.sh, inputs: { op: %[1]s } }\n", name)
	}
	return text.String()
}

var tracedTypes = header + `
relationship_types:
  Uses:
    derived_from: DependsOn
    interfaces:
      Configure:
        inputs: { who: link }
` + operations("pre_configure_source", "pre_configure_target", "post_configure_source", "post_configure_target",
	"add_target", "add_source", "target_changed", "remove_target", "remove_source") + `
node_types:
  Traced:
    properties:
      seed: { type: string, required: false }
      setting: { type: string, required: false }
    attributes:
      result: { type: string }
    capabilities: { host: Compute }
    requirements:
      - host: { capability: Compute, relationship: HostedOn, occurrences: [0, 1] }
    interfaces:
      Standard:
        inputs: { who: { get_attribute: [SELF, tosca_id] } }
        create:
          implementation: step.sh
          inputs: { op: create, value: { get_property: [SELF, seed] } }
        configure:
          implementation: step.sh
          inputs: { op: configure, value: { get_property: [SELF, setting] } }
          outputs: { result: [SELF, result] }
` + operations("start", "stop", "delete")

func newTracedUser(t *testing.T, nodes string) user {
	t.Helper()
	u := newUser(t, "")
	u.Write("step.sh", stepScript)
	u.Write("types.yaml", tracedTypes)
	u.Write("trace", "")
	u.Write("t.yaml", header+"imports: [types.yaml]\ntopology_template:\n  node_templates:\n"+strings.TrimPrefix(nodes, "\n"))
	return u
}

// wantTrace compares the steps that ran since it was last called.
func (u user) wantTrace(steps string) {
	u.t.Helper()
	u.want(strings.Fields(u.Read("trace")), strings.Fields(steps))
	u.Write("trace", "")
}

const linkedPair = `
    app:
      type: Traced
      requirements: [dependency: { node: db, relationship: Uses }]
    db:
      type: Traced
      properties: { setting: one }
`

func TestLifecycleOrder(t *testing.T) {
	u := newTracedUser(t, linkedPair)
	var planned []string
	for _, op := range u.plan("t.yaml").Operations {
		planned = append(planned, fmt.Sprint(op.Inputs["who"], ".", op.Inputs["op"]))
	}
	u.fails([]string{"deploy", "t.yaml"}, "--yes")
	u.wantTrace("")

	u.deploy("t.yaml")
	const up = `db.create link.pre_configure_target db.configure=one link.post_configure_target db.start
		app.create link.pre_configure_source app.configure link.post_configure_source app.start link.add_target link.add_source`
	u.wantTrace(up)
	u.want(planned, strings.Fields(strings.Replace(up, "=one", "", 1)))
	u.want(u.states(), map[string]string{"app": "started", "db": "started"})
	if info, err := os.Stat(u.Path(".nubes-tosca/instance.json")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the instance model: %v, %v", info, err)
	}

	u.wantIn(u.tosca("deploy", "t.yaml").Stderr, "No changes")
	u.wantTrace("")

	for _, name := range []string{"t.yaml", "types.yaml", "step.sh"} {
		u.Remove(name)
	}
	u.undeploy()
	u.wantTrace("link.remove_target link.remove_source app.stop app.delete db.stop db.delete")
}

func TestResumeAndUndeployAfterFailure(t *testing.T) {
	u := newTracedUser(t, `
    a: { type: Traced }
    b: { type: Traced, requirements: [dependency: a] }
    c: { type: Traced, requirements: [dependency: b] }
`)
	u.Write("fail-b.configure", "")
	u.fails([]string{"deploy", "t.yaml", "--yes"}, "b: Standard.configure", "exit status 3", "no room on the disk", "log: ")
	u.wantTrace("a.create a.configure a.start b.create b.configure")
	u.want(u.states(), map[string]string{"a": "started", "b": "error", "c": "initial"})

	u.Write("fail-a.delete", "")
	u.fails([]string{"undeploy", "--yes"}, "a: Standard.delete")
	u.wantTrace("b.delete a.stop a.delete")
	u.Remove("fail-a.delete")
	u.undeploy()
	u.wantTrace("a.delete")

	u.fails([]string{"deploy", "t.yaml", "--yes"})
	u.Write("trace", "")
	u.Remove("fail-b.configure")
	u.deploy("t.yaml")
	u.wantTrace("b.configure b.start c.create c.configure c.start")
	u.want(u.states(), map[string]string{"a": "started", "b": "started", "c": "started"})
}

func TestKillLockAndParallelWork(t *testing.T) {
	u := newTracedUser(t, `
    a: { type: Traced }
    b: { type: Traced }
`)
	u.Write("hold-a.configure", "")
	process := u.StartProgram(tftest.Nubes(t), "tosca", "deploy", "t.yaml", "--yes")
	process.WaitFor("a: Standard.configure: started")
	process.WaitFor("b: Standard.start: done")
	u.fails([]string{"undeploy", "--yes"}, "locked")
	u.want(u.states(), map[string]string{"a": "configuring", "b": "started"})
	process.Kill()
	process.Wait()

	u.Remove("hold-a.configure")
	u.Write("trace", "")
	u.deploy("t.yaml")
	u.wantTrace("a.configure a.start")
}

func TestNothingStartsAfterFailureOrInterrupt(t *testing.T) {
	u := newTracedUser(t, `
    a: { type: Traced }
    b: { type: Traced }
`)
	u.Write("hold-a.create", "")
	u.Write("fail-b.create", "")
	process := u.StartProgram(tftest.Nubes(t), "tosca", "deploy", "t.yaml", "--yes")
	process.WaitFor("b: Standard.create: failed")
	u.Remove("hold-a.create")
	if result := process.Wait(); result.ExitCode != 1 || strings.Contains(u.Read("trace"), "configure") {
		t.Errorf("%s\nran: %s", result, u.Read("trace"))
	}

	u.Write("hold-a.configure", "")
	process = u.StartProgram(tftest.Nubes(t), "tosca", "deploy", "t.yaml", "--yes", "--parallel", "1")
	process.WaitFor("a: Standard.configure: started")
	process.Interrupt()
	if result := process.Wait(); result.ExitCode != 1 || strings.Contains(result.Stderr, "b: Standard.create: started") {
		t.Error(result)
	}
}

func TestEditsTouchOnlyWhatChanged(t *testing.T) {
	u := newTracedUser(t, linkedPair+`    reader:
      type: Traced
      properties: { setting: { get_attribute: [db, result] } }
    guest:
      type: Traced
      requirements: [host: base]
    base:
      type: Traced
      properties: { seed: x }
`)
	deploy := func(steps string) {
		t.Helper()
		u.deploy("t.yaml", "--parallel", "1")
		u.wantTrace(steps)
	}
	u.deploy("t.yaml")
	u.wantIn(u.Read("trace"), "reader.configure=db:one")
	u.Write("trace", "")

	u.edit("t.yaml", "setting: one", "setting: two")
	deploy(`db.stop db.configure=two link.post_configure_target db.start
		link.target_changed reader.stop reader.configure=db:two reader.start`)

	u.edit("t.yaml", "seed: x", "seed: y")
	deploy("guest.stop guest.delete base.stop base.delete base.create=y base.configure base.start guest.create guest.configure guest.start")

	u.edit("t.yaml", "requirements: [dependency: { node: db, relationship: Uses }]", "description: alone")
	deploy("link.remove_target link.remove_source")

	u.edit("t.yaml", "    guest:\n      type: Traced\n      requirements: [host: base]\n", "    extra: { type: Traced }\n")
	deploy("guest.stop guest.delete extra.create extra.configure extra.start")

	u.Write("t.yaml", "\uFEFF# a comment\r\n"+strings.ReplaceAll(u.Read("t.yaml"), "\n", "\r\n"))
	deploy("")
}

func TestScaling(t *testing.T) {
	u := newTracedUser(t, `
    worker:
      type: Scaled
      capabilities:
        scalable: { properties: { min_instances: 0, default_instances: { get_input: count }, max_instances: 5 } }
    agent:
      type: Traced
      properties: { setting: { get_attribute: [HOST, result] } }
      requirements: [host: worker]
    balancer:
      type: Traced
      properties: { setting: { join: [{ get_attribute: [worker, result] }, ","] } }
  inputs:
    count: { type: integer }
node_types:
  Scaled: { derived_from: Traced, capabilities: { scalable: Scalable } }
`)
	u.deploy("t.yaml", "--input", "count=1")
	u.Write("trace", "")
	u.deploy("t.yaml", "--input", "count=2", "--parallel", "1")
	u.wantTrace(`worker[1].create worker[1].configure worker[1].start agent[1].create agent[1].configure=worker[1]: agent[1].start
		balancer.stop balancer.configure=worker:,worker[1]: balancer.start`)
	u.deploy("t.yaml", "--input", "count=1", "--parallel", "1")
	u.wantTrace("agent[1].stop agent[1].delete worker[1].stop worker[1].delete balancer.stop balancer.configure=worker: balancer.start")
	u.fails([]string{"plan", "t.yaml", "--input", "count=6"}, "max_instances (5)")
}

func TestRelationshipsThatExtendOneList(t *testing.T) {
	u := newTracedUser(t, `
    a: { type: Root }
    b: { type: Root }
    c: { type: Root }
    hub:
      type: Hub
      requirements:
        - member: b
        - member: c
  outputs:
    members: { value: { get_attribute: [hub, members] } }
node_types:
  Hub:
    attributes: { members: { type: list, entry_schema: string } }
    requirements: [member: { capability: Node, relationship: Joins, occurrences: [0, UNBOUNDED] }]
    interfaces:
      Standard:
        configure:
          implementation: step.sh
          inputs: { who: hub, op: configure, value: { get_attribute: [SELF, members] } }
relationship_types:
  Joins:
    interfaces:
      Configure:
        pre_configure_source:
          implementation: extend.sh
          inputs: { list: { get_attribute: [SOURCE, members] }, name: { get_attribute: [TARGET, tosca_name] } }
          outputs: { list: [SOURCE, members] }
`)
	u.Write("extend.sh", `items=${list:-[]}; items=${items#[}; items=${items%]}; export list="[${items:+$items,}\"$name\"]"`)
	u.deploy("t.yaml")
	u.wantTrace(`hub.configure=["b","c"]`)
	u.edit("t.yaml", "- member: b", "- member: a\n        - member: b")
	u.deploy("t.yaml")
	u.wantTrace(`hub.configure=["a","b","c"]`)
	u.edit("t.yaml", "        - member: b\n", "")
	u.deploy("t.yaml")
	u.wantTrace(`hub.configure=["a","c"]`)
	u.want(u.outputs(), map[string]any{"members": []any{"a", "c"}})
}

func TestWorkflows(t *testing.T) {
	u := newTracedUser(t, `
    a: { type: Traced }
    b: { type: Traced }
  groups:
    both: { type: tosca.groups.Root, members: [a, b] }
  workflows:
    halt:
      steps:
        all: { target: both, activities: [call_operation: Standard.stop] }
    tune:
      inputs:
        level: { type: integer, constraints: [less_than: 10] }
      preconditions:
        - { target: a, condition: [state: [equal: started]] }
      steps:
        try:
          target: a
          activities:
            - call_operation: { operation: Standard.configure, inputs: { value: { get_input: level } } }
          on_success: [skipped]
          on_failure: [rescue]
        skipped:
          target: b
          filter: [not: [state: [equal: started]]]
          activities: [call_operation: Standard.create]
          on_success: [mark]
        mark: { target: b, activities: [set_state: tuned] }
        rescue: { target: b, activities: [inline: halt] }
`)
	u.deploy("t.yaml")
	u.Write("trace", "")
	u.fails([]string{"run", "tume"}, `did you mean "tune"`)
	u.fails([]string{"run", "tune"}, "--input level=VALUE")
	u.fails([]string{"run", "tune", "--input", "level=10"}, "less_than: 10")
	u.tosca("run", "tune", "--input", "level=3")
	u.wantTrace("a.configure=3")
	u.want(u.states(), map[string]string{"a": "started", "b": "tuned"})
	u.want(u.plan("t.yaml").Changes(), false)

	u.Write("fail-a.configure", "")
	u.fails([]string{"run", "tune", "--input", "level=4"}, "step try")
	u.wantTrace("a.configure=4 a.stop b.stop")
	u.fails([]string{"run", "tune", "--input", "level=4"}, "precondition")
	u.Remove("fail-a.configure")
	u.deploy("t.yaml", "--parallel", "1")
	u.wantTrace("a.configure a.start b.start")
}

func TestOperationsMappedToWorkflows(t *testing.T) {
	u := newTracedUser(t, `
    service: { type: Root, directives: [substitute] }
`)
	u.Write("templates/inner.yaml", header+`
imports: [../types.yaml]
node_types:
  Warmed:
    derived_from: Traced
    interfaces:
      Cache:
        warm: { implementation: ../step.sh, inputs: { who: cache, op: warm } }
topology_template:
  substitution_mappings:
    node_type: Root
    interfaces:
      Standard: { start: warm_up }
  node_templates:
    part: { type: Warmed }
  workflows:
    warm_up:
      steps:
        warm: { target: part, activities: [call_operation: Standard.start, call_operation: Cache.warm] }
`)
	u.deploy("t.yaml", "--use", "service=templates/inner.yaml")
	u.wantTrace("service/part.create service/part.configure service/part.start cache.warm")
}

// A release must open the state that any earlier one wrote.
func TestStoredState(t *testing.T) {
	u := newUser(t, "")
	if err := os.CopyFS(u.Path(".nubes-tosca"), os.DirFS("testdata/state-v1")); err != nil {
		t.Fatal(err)
	}
	u.Write("trace", "")
	u.want(u.states(), map[string]string{"app": "error", "db": "started"})
	u.want(u.outputs(), map[string]any{"result": "db:one!"})
	u.tosca("run", "tune", "--input", "level=3")
	u.wantTrace("db.configure=3")
	whole := u.Read(".nubes-tosca/instance.json")

	u.Write(".nubes-tosca/instance.json", whole[:len(whole)/2])
	u.fails([]string{"undeploy", "--yes"}, "damaged")
	u.Write(".nubes-tosca/instance.json", `{"version": 3, "model": 7}`)
	u.fails([]string{"undeploy", "--yes"}, "use a later one")

	u.Write(".nubes-tosca/instance.json", whole)
	u.undeploy()
	u.wantTrace("link.remove_target link.remove_source app.stop app.delete db.stop db.delete")
}
