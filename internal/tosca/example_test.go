package tosca_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tftest"
)

func TestExample20OnNubes(t *testing.T) {
	c := newCustomer(t)
	args := onNubes("servers-2.0.yaml", "--input", "delete_on_destroy=true")
	c.deploy(args...)
	var addresses []any
	for _, vm := range c.cloud.Instances("vc_vm_v3") {
		c.want([]string{vm.Param("vmCpu"), vm.Param("vmRam"), vm.Param("imageVm")}, []string{"2", "4", "Ubuntu_22-20G"})
	}
	for _, name := range []string{"machine-vm", "machine-1-vm"} {
		addresses = append(addresses, c.cloud.Find("vc_vm_v3", name)[0].Out["internalIp"])
	}
	c.want(c.outputs()["addresses"], addresses)

	c.deploy(append(args, "--input", "servers=1")...)
	c.want(c.outputs()["addresses"], addresses[:1])
	c.undeploy()
	for _, vm := range c.cloud.Instances("vc_vm_v3") {
		c.want(vm.Status, sandbox.Deleted)
	}
}

func TestGuideShowsTheRealPlan(t *testing.T) {
	c := newCustomer(t)
	guide := c.Read(filepath.Join(tftest.Root(t), "docs", "guides", "tosca.md"))
	shown := regexp.MustCompile("(?s)```text\n(.*?)```").FindStringSubmatch(guide)[1]
	c.wantIn(c.deploy(onNubes("server.yaml")...).Stderr, shown)
}

func TestBuiltInTemplatesUseEachPropertyOrWarn(t *testing.T) {
	u := newUser(t, "")
	u.copyExamples()
	u.Write("t.yaml", header+`
topology_template:
  node_templates:
    server:
      type: Compute
      directives: [substitute]
      capabilities:
        host: { properties: { num_cpus: 2, cpu_frequency: 1 GHz, mem_size: 4 GB, disk_size: 10 GB } }
        os: { properties: { type: linux, architecture: arm64, distribution: Ubuntu, version: 22.04 } }
        endpoint: { properties: { protocol: udp, port: 53, ports: { web: { target: 80 } }, network_name: lab } }
`)
	for tag, want := range map[string]string{
		"nubes":     "host.cpu_frequency os.type os.architecture endpoint.protocol endpoint.ports endpoint.network_name",
		"aws":       "host.cpu_frequency endpoint.network_name",
		"openstack": "host.cpu_frequency",
	} {
		var unused []string
		warnings := u.tosca("plan", "t.yaml", "--tag", tag, "--inputs", "nubes-inputs.yaml").Stderr
		for _, match := range regexp.MustCompile(`property "(.*)" has no effect`).FindAllStringSubmatch(warnings, -1) {
			unused = append(unused, match[1])
		}
		u.want(unused, strings.Fields(want))
	}
}
