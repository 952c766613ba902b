package deploy_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"terraform.local/nubes/internal/tosca/deploy"
	"terraform.local/nubes/internal/tosca/value"
)

const hosted = `
    vm: { type: VM, properties: { image: old, size: small } }
    app: { type: App, properties: { seed: a, setting: x }, requirements: [host: vm] }
`

func TestPlanShowsWhatApplyDoes(t *testing.T) {
	for name, c := range map[string]struct {
		change                func(*site)
		changes, shown, steps string
	}{
		"nothing":                       {func(*site) {}, "", "", ""},
		"a new text of a create script": {func(s *site) { s.write("create.sh", "# mended") }, "", "", ""},
		"a new input of a create script": {
			func(s *site) { s.edit("seed: a", "seed: b") },
			"app:replace", "host1", "app.delete=a@host1 app.create=b@host1 app.configure=x@host1",
		},
		"a new input of a later script": {func(s *site) { s.edit("setting: x", "setting: y") }, "app:update", "host1", "app.configure=y@host1"},
		"a module updates":              {func(s *site) { s.edit("size: small", "size: large") }, "vm:update", "resize", "vm.update"},
		"a module gets an unset input":  {func(s *site) { s.edit("inputs: { image:", "inputs: { zone: null, image:") }, "", "", ""},
		"a module replaces the host": {
			func(s *site) { s.edit("image: old", "image: new") },
			"vm:replace app:replace", `"losses":["disk"]`, "app.delete=a@host1 vm.replace app.create=a@host2 app.configure=x@host2",
		},
		"the host was changed outside": {
			func(s *site) { s.machines["vm"] = machine{"host1", "old", "large"} }, "vm:update", "resize", "vm.update",
		},
		"the host was deleted outside, so its address is not used again": {
			func(s *site) { delete(s.machines, "vm") },
			"vm:create app:replace", "vm is gone", "vm.gone app.create=a@host2 app.configure=x@host2",
		},
		"a node that stays loses its module": {
			func(s *site) {
				s.edit("    app:", "    #")
				s.edit("        create:\n          implementation: module", "        stop:\n          implementation: module")
			},
			"vm:replace app:remove", `"losses":["disk"]`, "app.delete=a@host1 vm.destroy",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, hosted).deployed()
			c.change(s)
			before := s.read("state/instance.json")
			s.plan()
			s.wantTrace("")
			s.want(s.read("state/instance.json"), before)
			plan := s.deploy()
			s.want(changes(plan), c.changes)
			s.wantIn(value.JSON(plan.Operations), c.shown)
			s.wantTrace(c.steps)
		})
	}
}

func TestLossThatAppearsLaterStopsTheApply(t *testing.T) {
	for name, c := range map[string]struct{ reader, steps string }{
		"of a module":        {"{ type: VM, properties: { image: { get_attribute: [base, result] } } }", "reader.replace"},
		"of a create script": {"{ type: App, properties: { seed: { get_attribute: [base, result] } } }", "reader.delete=x reader.create=y reader.configure"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, "    base: { type: App, properties: { setting: x } }\n    reader: "+c.reader).deployed()
			s.edit("setting: x", "setting: y")
			if _, err := s.apply("t.yaml"); !errors.Is(err, deploy.ErrUnshown) {
				t.Fatal(err)
			}
			s.wantTrace("base.configure=y")
			s.want(changes(s.deploy()), "reader:replace")
			s.wantTrace(c.steps)
			s.undeploy()
		})
	}
}

func TestNewModuleThatWouldReplaceWhatItFinds(t *testing.T) {
	s := newSite(t, "    vm: { type: VM }")
	s.machines["vm"] = machine{"host0", "older", "small"}
	if _, err := s.apply("t.yaml"); !errors.Is(err, deploy.ErrUnshown) {
		t.Fatal(err)
	}
	s.wantTrace("")
	s.want(s.deploy().Operations[0].Losses, []string{"disk"})
	s.wantTrace("vm.replace")
}

func TestFailedCreateIsStillACreate(t *testing.T) {
	s := newSite(t, hosted)
	for _, c := range []struct{ failing, changes string }{
		{"vm.create", "vm:create app:create"}, {"app.create=a@host1", "app:create"}, {"app.configure=x@host1", "app:update"},
	} {
		s.failing = []string{c.failing}
		_, err := s.apply("t.yaml")
		s.wantIn(err, "it broke")
		s.want(changes(s.plan()), c.changes)
	}
}

func TestModuleOnStop(t *testing.T) {
	s := newSite(t, `    it: { type: Root, interfaces: { Standard: { stop: module } } }`).deployed()
	s.undeploy()
	s.wantTrace("it.create it.destroy")
}

func TestModuleOnDeleteWarns(t *testing.T) {
	s := newSite(t, `
    same: { type: VM, interfaces: { Standard: { delete: module } } }
    other: { type: Root, interfaces: { Standard: { delete: module } } }
`)
	s.plan()
	s.want(s.warnings, []string{"other: it never runs: a removal destroys what the node's modules made, and applies none"})
}

func TestWhereScriptsRun(t *testing.T) {
	const port = ", capabilities: { endpoint: { properties: { port: 2222 } } }"
	for _, c := range []struct{ machine, operation, user, want string }{
		{machine: "attributes: { private_address: inner, public_address: outer }", want: "@outer"},
		{machine: "attributes: { private_address: inner }" + port, want: "@inner:2222"},
		{machine: "attributes: { private_address: inner }", user: "admin", want: "@admin@inner"},
		{machine: "attributes: { private_address: localhost }" + port},
		{machine: "attributes: { private_address: 127.0.0.1 }"},
		{machine: "attributes: { private_address: 127.0.0.1 }" + port, want: "@127.0.0.1:2222"},
		{machine: "attributes: { private_address: inner }", operation: ", operation_host: ORCHESTRATOR"},
	} {
		s := newSite(t, fmt.Sprintf(`
    vm: { type: Compute, %s, interfaces: { Standard: { configure: configure.sh } } }
    web: { type: WebServer, requirements: [host: vm] }
    app: { type: WebApplication, requirements: [host: web], interfaces: { Standard: { create: { implementation: { primary: create.sh%s } } } } }
`, c.machine, c.operation))
		s.options.SSHUser = c.user
		s.deploy()
		s.wantTrace("vm.configure app.create" + c.want)
	}
}

func TestHostWithoutAddressIsNeverThisMachine(t *testing.T) {
	const app = "\n    app: { type: App, requirements: [host: vm] }"
	for _, c := range []struct{ machine, steps, want string }{
		{"{ type: Compute, interfaces: { Standard: { create: create.sh } } }", "", "operation_host: ORCHESTRATOR"},
		{"{ type: Compute, interfaces: { Standard: { create: { implementation: create.sh, outputs: { result: [SELF, private_address] } } } } }", "vm.create", "no public_address"},
		{`{ type: Compute, attributes: { private_address: "-v" } }`, "", "neither a host name nor an IP address"},
	} {
		s := newSite(t, "    vm: "+c.machine+app)
		_, err := s.apply("t.yaml")
		s.wantIn(err, c.want)
		s.wantTrace(c.steps)
		_, err = s.apply("")
		s.check(err)
	}
}

func TestAnotherTemplateIsRefused(t *testing.T) {
	s := newSite(t, hosted).deployed()
	s.write("other.yaml", types+"    other: { type: App }")
	_, err := s.apply("other.yaml")
	s.wantIn(err, "shares no node", "--state")
	s.wantTrace("")
}

func TestTimeLimit(t *testing.T) {
	s := newSite(t, "    it: { type: Root, interfaces: { Standard: { create: { implementation: { primary: create.sh, timeout: 60 } } } } }")
	s.options.Timeout, s.around = time.Millisecond, func(ctx context.Context) { <-ctx.Done() }
	_, err := s.apply("t.yaml")
	s.wantIn(err, "timed out after 0.001 s", "--timeout")

	var left time.Duration
	s.options.Timeout, s.around = time.Hour, func(ctx context.Context) {
		deadline, _ := ctx.Deadline()
		left = time.Until(deadline)
	}
	s.deploy()
	if left <= time.Minute {
		t.Errorf("the operation had only %v", left)
	}
}

func TestSecretsAreKnownByShapeAndDeclaration(t *testing.T) {
	s := newSite(t, `
    url: { type: App, properties: { setting: "postgres://shop:url-s3cr3t@db/shop" } }
    key: { type: App, properties: { setting: "-----BEGIN PRIVATE KEY-----\nkeys3cr3tAAAA\n-----END PRIVATE KEY-----" } }
    vm: { type: VM, properties: { size: declared-s3cr3t } }
`)
	s.write("module/main.tf", `variable "size" { sensitive = true }`)
	texts := []string{value.JSON(s.deploy()), value.JSON(s.state().Status(s.path("state")))}
	logs, _ := fs.Glob(os.DirFS(s.dir), "state/logs/*/*")
	for _, log := range logs {
		texts = append(texts, s.read(log))
	}
	shown := strings.Join(texts, "\n")
	s.wantIn(shown, "got postgres://shop:")
	if strings.Contains(shown, "s3cr3t") {
		t.Errorf("a secret is shown: %s", shown)
	}
}
