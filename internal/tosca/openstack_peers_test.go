//go:build peers

package tosca_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gophercloud/gophercloud/v2"

	"terraform.local/nubes/internal/tftest"
	"terraform.local/nubes/internal/tosca/deploy"
)

// openStack is a real control plane on loopback, whose servers never boot.
type openStack struct {
	Token string
	URLs  map[string]string
}

// stayOnLoopback sends a request for any other host to a port where nothing listens.
func stayOnLoopback(w *tftest.Workspace) {
	for name, text := range map[string]string{"HTTP_PROXY": "http://127.0.0.1:9", "HTTPS_PROXY": "http://127.0.0.1:9", "NO_PROXY": "127.0.0.1,localhost"} {
		w.Setenv(name, text)
		w.Setenv(strings.ToLower(name), text)
	}
}

func startOpenStack(t *testing.T) (cloud openStack) {
	w := tftest.NewEmpty(t, tftest.AnyCLI(t), "")
	stayOnLoopback(w)
	server := w.StartProgram("/usr/bin/python3", filepath.Join(tftest.Root(t), "internal/tosca/testdata/openstack/cloud.py"), tool(t, "openstack"))
	for _, stage := range []string{"prepared", "neutron serves", "nova serves"} {
		server.WaitFor(stage)
	}
	if err := json.Unmarshal([]byte(server.WaitFor(`ready (.*)\n`)[1]), &cloud); err != nil {
		t.Fatal(err)
	}
	return cloud
}

// tenant is a user with the examples, the provider and the administrator's account.
type tenant struct {
	user
	cloud openStack
}

func newTenant(t *testing.T, cloud openStack) tenant {
	u := user{tftest.NewEmpty(t, tftest.AnyCLI(t), ""), t}
	u.copyExamples()
	stayOnLoopback(u.Workspace)
	for name, text := range map[string]string{
		"NUBES_TERRAFORM": u.CLI.Path, "OS_AUTH_URL": cloud.URLs["keystone"], "OS_USERNAME": "admin", "OS_PASSWORD": "local-admin",
		"OS_PROJECT_NAME": "admin", "OS_USER_DOMAIN_NAME": "Default", "OS_PROJECT_DOMAIN_NAME": "Default",
	} {
		u.Setenv(name, text)
	}
	u.MirrorPeers("openstack")
	// The peer is filed under its former namespace.
	former, _ := filepath.Glob(filepath.Join(u.Mirror, "*", "hashicorp"))
	if err := os.Rename(former[0], filepath.Join(filepath.Dir(former[0]), "terraform-provider-openstack")); err != nil {
		t.Fatal(err)
	}
	return tenant{u, cloud}
}

func (u tenant) call(method, service, path string, into any) {
	u.t.Helper()
	client := &gophercloud.ProviderClient{TokenID: u.cloud.Token}
	response, err := client.Request(u.t.Context(), method, u.cloud.URLs[service]+path, &gophercloud.RequestOpts{JSONResponse: into})
	if err != nil {
		u.t.Fatal(err)
	}
	response.Body.Close()
}

type server struct {
	ID, Flavor, Image string
	// Networks names its networks, and Open the ports of its groups that other projects can reach.
	Networks, Open []string
}

// servers describes those whose name begins with that of a node.
func (u tenant) servers(node string) (all []server) {
	u.t.Helper()
	var found struct {
		Servers []struct {
			ID            string
			Flavor, Image struct{ ID string }
			Addresses     map[string]json.RawMessage
		}
	}
	u.call(http.MethodGet, "nova", "/servers/detail?name="+node+"-", &found)
	for _, s := range found.Servers {
		var flavor struct{ Flavor struct{ Name string } }
		var image struct{ Name string }
		u.call(http.MethodGet, "nova", "/flavors/"+s.Flavor.ID, &flavor)
		u.call(http.MethodGet, "glance", "/v2/images/"+s.Image.ID, &image)
		all = append(all, server{s.ID, flavor.Flavor.Name, image.Name, slices.Sorted(maps.Keys(s.Addresses)), u.openPorts(s.ID)})
	}
	return all
}

func (u tenant) openPorts(id string) (open []string) {
	var found struct {
		Groups []struct {
			Rules []struct {
				Protocol string `json:"ip_protocol"`
				From     int    `json:"from_port"`
				To       int    `json:"to_port"`
				Group    struct{ Name string }
			}
		} `json:"security_groups"`
	}
	u.call(http.MethodGet, "nova", "/servers/"+id+"/os-security-groups", &found)
	for _, group := range found.Groups {
		for _, rule := range group.Rules {
			if rule.Group.Name == "" {
				open = append(open, fmt.Sprintf("%s %d-%d", rule.Protocol, rule.From, rule.To))
			}
		}
	}
	slices.Sort(open)
	return slices.Compact(open)
}

// only returns the one server of a node, which must be as described.
func (u tenant) only(node string, want server) string {
	u.t.Helper()
	all := u.servers(node)
	if len(all) != 1 {
		u.t.Fatalf("want one server, have %+v", all)
	}
	if want.ID == "" {
		want.ID = all[0].ID
	}
	u.want(all[0], want)
	return all[0].ID
}

// neutron lists the ids of what a query finds.
func (u tenant) neutron(collection, query string) (ids []string) {
	u.t.Helper()
	var found map[string][]struct{ ID string }
	u.call(http.MethodGet, "neutron", "/v2.0/"+collection+"?"+query, &found)
	for _, item := range found[collection] {
		ids = append(ids, item.ID)
	}
	return ids
}

const (
	ubuntu = "Ubuntu 22.04 LTS"
	cirros = "cirros-0.4.0-x86_64-disk"
	// The key was made for this test, and its private half thrown away.
	publicKey = "public_key=ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIO0zf3OwhT6mLoq/JkOQ3x8LRo05xaoNz1BQ/X9eGA3k test"
)

func compute(node, capabilities string) string {
	return header + fmt.Sprintf(`
topology_template:
  node_templates:
    %s:
      type: Compute
      directives: [substitute]
      capabilities: { %s }
  outputs:
    address: { value: { get_attribute: [%[1]s, public_address] } }
`, node, capabilities)
}

// The stories mostly wait for the provider's pauses, so they run at once however few the cores.
func TestPeersOpenStack(t *testing.T) {
	t.Parallel()
	cloud := startOpenStack(t)
	var stories sync.WaitGroup
	for name, story := range map[string]func(tenant){
		"floating IP": tenant.floatingIP, "port": tenant.port, "two deployments": tenant.twoDeployments, "nothing fits": tenant.nothingFits,
		"TOSCA 2.0": tenant.example20,
	} {
		stories.Go(func() { t.Run(name, func(t *testing.T) { story(newTenant(t, cloud)) }) })
	}
	stories.Wait()
}

func (u tenant) floatingIP() {
	args := []string{"t.yaml", "--tag", "openstack,floating-ip"}
	u.Write("t.yaml", compute("web", `host: { properties: { mem_size: 1 GB } }, os: { properties: { type: cirros, version: 0.4.0 } },
        endpoint: { properties: { port: 2222, ports: { dns: { protocol: udp, target_range: [53, 54] } } } }`))
	u.deploy(args...)
	want := server{Flavor: "m1.small", Image: cirros, Networks: []string{"private"}, Open: []string{"tcp 2222-2222", "udp 53-54"}}
	want.ID = u.only("web", want)
	floating := func() []string {
		return u.neutron("floatingips", fmt.Sprint("port_id=", u.neutron("ports", "device_id="+want.ID)[0], "&floating_ip_address=", u.outputs()["address"]))
	}
	address := floating()
	u.want(len(address), 1)

	u.edit("t.yaml", "mem_size: 1 GB", "mem_size: 3 GB")
	u.wantIn(u.deploy(args...).Stderr, "flavor: m1.small -> m1.medium", "update openstack_compute_instance_v2.this (flavor_id)", " 0 to replace")
	want.Flavor = "m1.medium"
	u.only("web", want)
	u.want(floating(), address)

	u.call(http.MethodDelete, "neutron", "/v2.0/floatingips/"+address[0], nil)
	u.wantIn(u.deploy(args...).Stderr, "outside: openstack_networking_floatingip_v2.this is gone")
	address = floating()
	u.want(len(address), 1)

	u.call(http.MethodDelete, "nova", "/servers/"+want.ID, nil)
	u.await(func() bool { return len(u.neutron("ports", "device_id="+want.ID)) == 0 })
	u.wantIn(u.deploy(args...).Stderr, "outside: openstack_compute_instance_v2.this is gone")
	want.ID = ""
	want.ID = u.only("web", want)
	u.want(u.neutron("floatingips", "id="+address[0]), []string(nil))
	address = floating()
	u.want(len(address), 1)

	u.edit("t.yaml", "type: cirros, version: 0.4.0", "distribution: Ubuntu")
	u.want(u.changes(args...), map[string]deploy.Change{"web": deploy.Replace, "web/lookup": deploy.Update, "web/server": deploy.Replace, "web/floating_ip": deploy.Replace})
	u.only("web", want)

	u.undeploy()
	u.want([]int{len(u.servers("web")), len(u.neutron("floatingips", "id="+address[0]))}, []int{0, 0})
}

func (u tenant) port() {
	args := []string{"network.yaml", "--tag", "openstack"}
	u.deploy(args...)
	want := server{Flavor: "m1.small", Image: ubuntu, Networks: []string{"backend", "private"}, Open: []string{"tcp 22-22"}}
	want.ID = u.only("server", want)
	u.wantIn(u.outputs()["address"].(string), "10.20.30.")

	u.edit("network.yaml", "      requirements:\n        - dependency", "      capabilities: { host: { properties: { num_cpus: 2 } } }\n      requirements:\n        - dependency")
	u.deploy(args...)
	want.Flavor = "m1.medium"
	u.only("server", want)

	u.call(http.MethodDelete, "nova", "/servers/"+want.ID, nil)
	u.await(func() bool { return len(u.neutron("ports", "device_id="+want.ID)) == 0 })
	u.wantIn(u.deploy(args...).Stderr, "outside: openstack_compute_instance_v2.this is gone", "port/port (openstack.Port): replace")
	want.ID = ""
	u.only("server", want)

	u.undeploy()
	u.want([]int{len(u.servers("server")), len(u.neutron("networks", "name=backend"))}, []int{0, 0})
}

func (u tenant) twoDeployments() {
	u.Write("t.yaml", compute("twin", "host: { properties: { mem_size: 512 MB } }"))
	for _, state := range []string{"first", "second"} {
		u.deploy("t.yaml", "--tag", "openstack", "--state", state, "--input", publicKey)
	}
	u.want(len(u.servers("twin")), 2)
	u.tosca("export", "--state", "first", "--out", ".")
	u.wantIn(u.code(), "key_pair = openstack_compute_keypair_v2.twin.name", "openstack_networking_secgroup_v2.twin.name")
	u.wantImportsOnly("openstack_compute_instance_v2.twin", "openstack_compute_keypair_v2.twin", "openstack_networking_secgroup_v2.twin",
		"openstack_networking_secgroup_rule_v2.twin")
	u.want(u.changes("t.yaml", "--tag", "openstack", "--state", "first", "--input", publicKey+" another comment")["twin"], deploy.Replace)
	u.tosca("undeploy", "--yes", "--state", "first")
	u.only("twin", server{Flavor: "m1.tiny", Image: ubuntu, Networks: []string{"private"}, Open: []string{"tcp 22-22"}})
	u.want(u.changes("t.yaml", "--tag", "openstack", "--state", "second", "--input", publicKey), map[string]deploy.Change{})
}

func (u tenant) example20() {
	u.deploy("servers-2.0.yaml", "--tag", "openstack")
	all := u.servers("machine")
	u.want([]int{len(all), len(u.outputs()["addresses"].([]any))}, []int{2, 2})
	for _, s := range all {
		u.want(s, server{s.ID, "m1.medium", ubuntu, []string{"private"}, []string{"tcp 22-22"}})
	}
	u.undeploy()
	u.want(u.servers("machine"), []server(nil))
}

func (u tenant) nothingFits() {
	// This one has its account in clouds.yaml.
	u.Write("clouds.yaml", fmt.Sprintf(`clouds: { lab: { auth: { auth_url: %q, username: admin, password: local-admin, project_name: admin, domain_name: Default } } }`, u.cloud.URLs["keystone"]))
	u.Setenv("OS_CLOUD", "lab")
	u.Setenv("OS_AUTH_URL", "")
	u.Write("t.yaml", compute("huge", `host: { properties: { num_cpus: 64 } }, os: { properties: { type: windows } }, endpoint: { properties: { network_name: dmz } }`))
	u.fails([]string{"deploy", "t.yaml", "--yes", "--tag", "openstack"},
		"no flavor has 64 CPUs", "m1.large: 4 CPUs", "no image is windows", ubuntu+": ubuntu 22.04", `0 networks fit "dmz"`, "private (")
	u.undeploy()
}
