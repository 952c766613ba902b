package tosca_test

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tftest"
)

// customer is a user with the examples and an account in the sandbox.
type customer struct {
	user
	cloud *sandbox.Sandbox
}

func newCustomer(t *testing.T) customer {
	t.Helper()
	cloud, err := sandbox.New(sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(cloud)
	t.Cleanup(server.Close)
	c := customer{newUser(t, server.URL+sandbox.BasePath), cloud}
	c.copyExamples()
	c.deploy("nubes-account.yaml", "--state", "account")
	return c
}

func (c customer) only(service string) sandbox.Instance {
	c.t.Helper()
	all := c.cloud.Instances(service)
	if len(all) != 1 {
		c.t.Fatalf("want one %s, have %+v", service, all)
	}
	return all[0]
}

func onNubes(file string, more ...string) []string {
	return append([]string{file, "--tag", "nubes", "--inputs", "nubes-inputs.yaml"}, more...)
}

func TestServerOnNubes(t *testing.T) {
	c := newCustomer(t)
	result := c.deploy(onNubes("server.yaml")...)
	vm := c.only("vc_vm_v3")
	c.want(result.Stdout, "address = "+vm.Out["internalIp"].(string)+"\n")
	c.want([]string{vm.Name, vm.Param("vmCpu"), vm.Param("vmRam"), vm.Param("imageVm")}, []string{"server-vm", "2", "4", "Ubuntu_22-20G"})

	c.edit("server.yaml", "private_address", "public_address")
	c.want(c.tosca(append([]string{"deploy", "--yes"}, onNubes("server.yaml")...)...).Stdout, "address = (no value)\n")
	c.deploy(onNubes("server.yaml", "--input", "cpus=4", "--tag", "server=public-ip")...)
	vm = c.only("vc_vm_v3")
	c.want([]any{vm.Param("vmCpu"), vm.Ran(), c.outputs()["address"]}, []any{"4", []string{"create", "modify"}, vm.Out["externalIp"]})

	c.fails(append([]string{"deploy", "--yes"}, onNubes("server.yaml", "--input", "login=other")...), "user_login is fixed at create")
	c.wantIn(c.undeploy().Stderr, "delete_on_destroy")
	c.want(c.only("vc_vm_v3").Status, sandbox.Suspended)

	c.deploy(onNubes("server.yaml", "--input", "delete_on_destroy=true")...)
	c.want([]any{c.only("vc_vm_v3").UID, c.only("vc_vm_v3").Status}, []any{vm.UID, sandbox.Running})
	c.fails(append([]string{"deploy", "--yes", "--state", "second"}, onNubes("server.yaml")...), "rename the node, or give --input adopt_existing_on_create=true")
	c.tosca("undeploy", "--yes", "--state", "second")
	c.want(c.only("vapp").Status, sandbox.Running)
	c.undeploy()
	gone, _ := c.cloud.Instance(vm.UID)
	c.want(gone.Status, sandbox.Deleted)
}

func TestKilledCreateOnNubes(t *testing.T) {
	for _, next := range []string{"deploy", "undeploy"} {
		t.Run(next, func(t *testing.T) {
			c := newCustomer(t)
			c.cloud.NextJob("create", sandbox.Hangs)
			process := c.StartProgram(tftest.Nubes(t), append([]string{"tosca", "deploy", "--yes"}, onNubes("server.yaml")...)...)
			c.await(func() bool {
				return slices.ContainsFunc(c.cloud.Instances("vapp"), func(i sandbox.Instance) bool { return i.Busy })
			})
			process.Kill()
			process.Wait()
			c.cloud.Release()
			if next == "undeploy" {
				c.undeploy()
				c.want(c.only("vapp").Status, sandbox.Suspended)
			}
			c.deploy(onNubes("server.yaml")...)
			c.want([]any{c.only("vapp").Status, c.only("vc_vm_v3").Status}, []any{sandbox.Running, sandbox.Running})
		})
	}
}

func TestScaledServerWithPortOnNubes(t *testing.T) {
	c := newCustomer(t)
	c.edit("network.yaml", "      requirements:\n        - dependency", "      capabilities: { scalable: { properties: { min_instances: 2, max_instances: 3 } } }\n      requirements:\n        - dependency")
	c.deploy(onNubes("network.yaml", "--input", "server.edge=backend")...)
	var addresses []any
	for _, name := range []string{"server-vm", "server-vm-1"} {
		addresses = append(addresses, c.cloud.Find("vc_vm_v3", name)[0].Out["internalIp"])
	}
	c.only("vapp")
	c.want(c.outputs()["address"], addresses)
	c.wantIn(addresses[0].(string), "10.20.30.")
	c.fails(append([]string{"deploy", "--yes", "--state", "astray"}, onNubes("network.yaml", "--input", "name_prefix=x", "--input", "network_name=x",
		"--input", "backend.network_name=other")...), "outside 10.20.30.0/24")
}

func TestDatabaseAndBucketOnNubes(t *testing.T) {
	c := newCustomer(t)
	args := []string{"database.yaml", "--tag", "nubes", "--input", "s3=s3"}
	result := c.deploy(args...)
	cluster, outputs := c.only("postgres"), c.outputs()
	c.want(
		[]string{cluster.Param("clusterConfiguration.cpu"), cluster.Param("clusterConfiguration.memory"), cluster.Param("clusterConfiguration.disk"), c.only("s3bucket").Param("maxSize")},
		[]string{"1000", "2048", "20", "10000000000"})
	c.want([]any{outputs["host"], outputs["user"]}, []any{cluster.Out["internalMaster"], "shopowner"})
	password, _ := outputs["password"].(string)
	if c.wantIn(cluster.Vault["users"], password); password == "" || strings.Contains(result.Stdout+result.Stderr+c.logs(), password) {
		t.Errorf("the password %q is empty or shown: %s", password, result)
	}

	c.undeploy()
	c.want(len(c.only("postgres").Subresources["database"]), 1)
	c.deploy(append(args, "--input", "delete_on_destroy=true")...)
	c.want(c.outputs(), outputs)
	c.undeploy()
	gone, _ := c.cloud.Instance(cluster.UID)
	c.want(gone.Status, sandbox.Deleted)
}

func TestSettingAndPrintedProfile(t *testing.T) {
	c := newCustomer(t)
	c.Write("nubes-profile.yaml", c.tosca("profile").Stdout)
	c.want(c.tosca("validate", "nubes-profile.yaml").Stderr, "")
	c.Write("t.yaml", header+`
imports: [nubes-profile.yaml]
topology_template:
  node_templates:
    addresses:
      type: nubes.nodes.vc_org_ip_allocation
      properties: { organization: organization, vip_configure: [{ name: internet-ipv4-v1, count: 2 }] }
    snat:
      type: nubes.nodes.vc_nsxt_snat
      properties: { nsxt_uid: edge, ip_space_name: internet-ipv4-v1 }
      requirements: [dependency: addresses]
`)
	c.deploy("t.yaml")
	c.want(c.only("vc_nsxt").Param("ipSpaceName"), "internet-ipv4-v1")
	c.undeploy()
	c.want(c.only("vc_nsxt").Param("ipSpaceName"), "no-needed")
}

func TestStoredRecordOfNubesNode(t *testing.T) {
	c := newCustomer(t)
	records, _ := filepath.Glob(c.Path("account/work/s3-*/*/nubes.json"))
	stored, err := os.ReadFile("testdata/nubes-record-v1.json")
	if err != nil || len(records) != 1 {
		t.Fatal(records, err)
	}
	c.Write(records[0], string(stored))
	c.fails([]string{"undeploy", "--yes", "--state", "account"}, "deployed at http://127.0.0.1:1/api/v1/svc")
	c.edit(records[0], "5108c6c1-bbac-40f5-a3b3-0983b42191f8", c.only("s3").UID)
	c.tosca("undeploy", "--yes", "--state", "account")
	c.want(c.only("s3").Status, sandbox.Suspended)
}

func TestBuiltInTemplates(t *testing.T) {
	u := newUser(t, "")
	u.copyExamples()
	u.tosca("templates", "copy")
	paths, _ := filepath.Glob(u.Path("copy/*/*.yaml"))
	if len(paths) == 0 {
		t.Fatal("nothing was copied")
	}
	for _, path := range paths {
		u.want(u.tosca("validate", path).Stderr, "")
	}
	u.want(u.plan("server.yaml", "--tag", "aws", "--templates", "copy").Nodes[1].Substitute.Template, filepath.FromSlash("copy/aws/compute.yaml"))
	var modules []string
	for _, op := range u.plan("network.yaml", "--tag", "openstack", "--tag", "server=floating-ip").Operations {
		modules = append(modules, op.Artifact)
	}
	u.want(modules, []string{"network", "lookup", "firewall", "server", "floating-ip", "port"})
	inputs := u.plan("server.yaml", "--use", "server=openstack/compute.yaml").Operations[0].Inputs
	u.want([]any{inputs["cpus"], inputs["memory"], inputs["distribution"]}, []any{2.0, "4 GB", "ubuntu"})
	u.want(u.tosca("graph", "server.yaml", "--tag", "openstack,floating-ip").Stdout, `flowchart BT
  subgraph n4 ["server: tosca.nodes.Compute"]
    n0["server/lookup<br>openstack.Lookup"]
    n1["server/firewall<br>openstack.Firewall"]
    n2["server/server<br>openstack.Server"]
    n3["server/floating_ip<br>openstack.FloatingIP"]
  end
  n1 -->|"dependency"| n0
  n3 -->|"server"| n2
`)
	u.edit("server.yaml", "distribution: ubuntu", "distribution: ubuntu\n            version: 24.04")
	u.fails(append([]string{"plan"}, onNubes("server.yaml")...), `no entry "24.04"`, "22.04")
}
