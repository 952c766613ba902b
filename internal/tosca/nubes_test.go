package tosca_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http/httptest"
	"net/url"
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
	c := newcomer(t)
	c.copyExamples()
	c.deploy("nubes-account.yaml", "--state", "account")
	return c
}

// newcomer has an empty folder and an empty account.
func newcomer(t *testing.T) customer {
	t.Helper()
	cloud, err := sandbox.New(sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(cloud)
	t.Cleanup(server.Close)
	c := customer{newUser(t, server.URL+sandbox.BasePath), cloud}
	c.Setenv("NUBES_STATE_LAG", "100ms")
	return c
}

// nodes writes t.yaml.
func (c customer) nodes(text string) {
	c.Write("t.yaml", header+"imports: [nubes-profile.yaml]\ntopology_template:\n  node_templates:"+text)
}

// killedDeploy kills a deploy of t.yaml while an operation hangs, and leaves it hanging.
func (c customer) killedDeploy(operation string) {
	c.t.Helper()
	c.cloud.NextJob(operation, sandbox.Hangs)
	process := c.StartProgram(tftest.Nubes(c.t), "tosca", "deploy", "--yes", "t.yaml")
	c.await(func() bool {
		return slices.ContainsFunc(c.cloud.Instances(""), func(i sandbox.Instance) bool { return i.Busy })
	})
	process.Kill()
	process.Wait()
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

	c.fails(append([]string{"deploy", "--yes"}, onNubes("server.yaml", "--input", "login=other")...), "cannot change user_login")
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
	c.wantIn(cluster.Vault["users"], password)
	if password == "" || strings.Contains(result.Stdout+result.Stderr+c.logs(), password) {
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

const shop = `
    store:
      type: nubes.nodes.s3
      properties: { display_name: example }
    db:
      type: nubes.nodes.postgres
      properties:
        access_configuration: { master_ip_space: no-needed, slave_ip_space: no-needed }
        backup_configuration: { s3_uid: store }
        cluster_configuration: { memory: 1024 }
      requirements: [dependency: store]
`

const shopUser = `
    app:
      type: nubes.nodes.postgres_user
      properties: { postgres_id: db, username: app, role: ddl_user }
      requirements: [dependency: db]
`

const cache = `
    cache:
      type: nubes.nodes.redis
      properties:
        resource_name: orders
        cluster_configuration: { memory: 4096 }
        access_configuration: { master_ip_space: no-needed, slave_ip_space: no-needed }
`

func TestEndpointsAndCredentialsAreAttributes(t *testing.T) {
	c := newcomer(t)
	c.nodes(shop + shopUser + `
    site:
      type: nubes.nodes.http
      properties: { domain: site, registry_path: "images.example.com/site:1", json_env: '{"GREETING": "planted-text"}' }
    api:
      type: nubes.nodes.http
      properties: { domain: api, registry_path: "images.example.com/api:1", json_env: { GREETING: planted-text, DB: { get_attribute: [app, uri] } } }
  outputs:
    host: { value: { get_attribute: [db, host] } }
    port: { value: { get_attribute: [db, port] } }
    uri: { value: { get_attribute: [app, uri] } }
    secrets: { value: { get_attribute: [app, secrets] } }
`)
	printed := c.deploy("t.yaml").Text() + c.tosca("plan", "t.yaml").Text() + c.tosca("status").Text() + c.logs()
	db, outputs := c.only("postgres"), c.outputs()
	password, _ := outputs["secrets"].(map[string]any)["password"].(string)
	c.wantIn(db.Vault["users"], `"`+password+`"`)
	c.want([]any{outputs["host"], outputs["port"], outputs["uri"]},
		[]any{db.Out["internalMaster"], 5432.0, "postgresql://app:" + url.QueryEscape(password) + "@" + db.Out["internalMaster"].(string) + ":5432"})
	c.want(c.cloud.Find("http", "api")[0].Params["jsonEnv"], map[string]any{"GREETING": "planted-text", "DB": outputs["uri"]})
	if strings.Contains(printed, password) || strings.Contains(printed, "planted-text") {
		t.Errorf("a secret or a variable is shown:\n%s", printed)
	}

	c.want(c.cloud.SetOut(db.UID, map[string]any{"internalMaster": "moved.test"}), nil)
	c.wantIn(c.deploy("t.yaml").Stderr, "takes the new host")
	c.want([]any{c.outputs()["host"], c.only("postgres").Ran()}, []any{"moved.test", db.Ran()})
}

func TestInstanceThatWasSuspendedOrDeletedOutside(t *testing.T) {
	c := newcomer(t)
	c.nodes(cache)
	c.deploy("t.yaml")
	first := c.only("redis").UID
	c.want(c.cloud.Run(first, "suspend", nil), nil)
	c.wantIn(c.deploy("t.yaml").Stderr, `resumes the redis instance "orders"`)
	c.want(c.only("redis").Status, sandbox.Running)
	c.want(c.cloud.SetStatus(first, sandbox.Gone), nil)
	c.wantIn(c.deploy("t.yaml").Stderr, first+") was deleted")
	c.want(c.only("redis").Status, sandbox.Running)
}

func TestRenameAfterAKilledCreate(t *testing.T) {
	c := newcomer(t)
	c.nodes(cache)
	c.killedDeploy("create")
	c.cloud.Release()
	stray := c.only("redis").UID
	c.edit("t.yaml", "orders", "mended")
	c.wantIn(c.deploy("t.yaml").Stderr, "nubes instance delete "+stray)
	c.wantIn(c.undeploy().Stderr, `suspends the redis instance "orders"`, `suspends the redis instance "mended"`)
	for _, instance := range c.cloud.Instances("redis") {
		c.want(instance.Status, sandbox.Suspended)
	}
}

func TestRevertWhileTheJobOfAKilledDeployRuns(t *testing.T) {
	c := newcomer(t)
	c.nodes(cache)
	c.deploy("t.yaml")
	c.edit("t.yaml", "4096", "512")
	c.killedDeploy("modify")
	c.nodes(cache)
	const polls = "GET /instanceOperations/{uid}"
	before := c.cloud.Requests(polls)
	process := c.StartProgram(tftest.Nubes(t), "tosca", "deploy", "--yes", "t.yaml")
	c.await(func() bool { return c.cloud.Requests(polls) > before+2 })
	c.cloud.Release()
	c.Succeeds(process.Wait())
	c.want([]any{c.only("redis").Param("clusterConfiguration.memory"), len(c.changes("t.yaml"))}, []any{"4096", 0})
}

func TestUndeployWithARefusedTokenForgetsNothing(t *testing.T) {
	c := newcomer(t)
	c.nodes(shop)
	c.deploy("t.yaml", "--state", "server")
	c.nodes(strings.Replace(shopUser, "dependency: db", "", 1))
	c.killedDeploy("create_user")
	c.cloud.Release()
	c.cloud.SetToken("renewed")
	c.Setenv("NUBES_API_TOKEN", "e30."+base64.RawURLEncoding.EncodeToString([]byte(`{"sub":"me","exp":1000}`))+".c2ln")
	c.fails([]string{"undeploy", "--yes"}, "expired")
	c.Setenv("NUBES_API_TOKEN", "renewed")
	c.undeploy()
	c.want(len(c.only("postgres").Subresources["user"]), 0)
}

func TestTimeLimitSaysHowToRaiseIt(t *testing.T) {
	c := newcomer(t)
	c.nodes(cache)
	c.cloud.NextJob("create", sandbox.Hangs)
	c.fails([]string{"deploy", "--yes", "t.yaml", "--timeout", "1s"}, "--timeout DURATION")
	c.cloud.Release()
	c.deploy("t.yaml")
	c.want(c.only("redis").Ran(), []string{"create"})
}

// stored replaces the record of a node with a fixture, whose names in capitals stand for what a new sandbox makes up.
func (c customer) stored(node, fixture string, replacements ...string) string {
	c.t.Helper()
	records, _ := filepath.Glob(c.Path(".nubes-tosca/work/" + node + "-*/*/nubes.json"))
	if len(records) != 1 {
		c.t.Fatal(records)
	}
	c.Write(records[0], c.fixture(fixture, replacements...))
	return records[0]
}

func (c customer) fixture(name string, replacements ...string) string {
	c.t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", "nubes", name))
	if err != nil {
		c.t.Fatal(err)
	}
	return strings.NewReplacer(append(replacements, "ENDPOINT", c.endpoint())...).Replace(string(content))
}

func (c customer) endpoint() string {
	const prefix = "NUBES_API_ENDPOINT="
	variables := c.Environ()
	return variables[slices.IndexFunc(variables, func(v string) bool { return strings.HasPrefix(v, prefix) })][len(prefix):]
}

func TestStoredRecordsOfNubesNodes(t *testing.T) {
	for _, version := range []string{"v1", "v2"} {
		t.Run(version, func(t *testing.T) {
			c := newcomer(t)
			c.nodes(shop + shopUser)
			c.deploy("t.yaml")
			db := c.only("postgres")
			c.stored("db", version+"/instance.json", "ENDPOINT", "http://127.0.0.1:1", "SERVER", "5108c6c1-bbac-40f5-a3b3-0983b42191f8")
			c.fails([]string{"undeploy", "--yes"}, "last seen at http://127.0.0.1:1")

			c.stored("db", version+"/instance.json", "SERVER", db.UID, "STORE", c.only("s3").UID)
			c.stored("app", version+"/user.json", "SERVER", db.UID)
			c.want(len(c.changes("t.yaml")), 0)
			c.edit("t.yaml", "1024", "2048")
			c.deploy("t.yaml")
			c.undeploy()
			c.want(c.only("postgres").Ran(), append(db.Ran(), "modify", "delete_user", "suspend"))
		})
	}
}

func TestCreateThatTheFirstReleaseBegan(t *testing.T) {
	for next, want := range map[string]sandbox.Status{"deploy": sandbox.Running, "undeploy": sandbox.Suspended} {
		t.Run(next, func(t *testing.T) {
			c := newcomer(t)
			c.nodes(cache)
			c.killedDeploy("create")
			c.cloud.Release()
			made := c.only("redis")
			c.Remove(c.stored("cache", "v1/instance.json"))
			c.Remove(".nubes-tosca/nubes/journal")
			name := sha256.Sum256([]byte(c.endpoint() + "\ntosca\ncreate/redis/orders"))
			c.Write(fmt.Sprintf(".nubes-tosca/nubes/journal/%x.json", name[:16]), c.fixture("v1/journal.json",
				"TOKEN", made.Descr[strings.LastIndex(made.Descr, " ")+1:], "INSTANCE", made.UID, "OPERATION", made.Operations[0].UID))
			if next == "deploy" {
				c.deploy("t.yaml")
			} else {
				c.undeploy()
			}
			c.want(c.only("redis").Status, want)
		})
	}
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
