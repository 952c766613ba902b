//go:build peers

package tosca_test

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"terraform.local/nubes/internal/tftest"
)

// usePeers puts Ansible on PATH, and some folders at its front.
func (u user) usePeers(first ...string) {
	u.Setenv("PATH", strings.Join(append(first, os.Getenv("PATH"), filepath.Dir(tftest.Peer(u.t, "ansible-playbook"))), string(os.PathListSeparator)))
	u.Setenv("LC_ALL", "C.UTF-8")
}

func TestPeersAnsible(t *testing.T) {
	u := newUser(t, "")
	u.usePeers()
	u.Write("roles/echo/tasks/main.yaml", `
- ansible.builtin.debug: { msg: "{{ password }} made-s3cr3t" }
- ansible.builtin.set_stats:
    data: { echo: "{{ text }}", next: "{{ number + 1 }}", items: "{{ items }}", digits: "{{ digits }}", made_token: made-s3cr3t }
`)
	u.Write("echo.yaml", "- { hosts: all, gather_facts: false, roles: [echo] }\n")
	u.wantEcho("echo.yaml")
	u.edit("t.yaml", "number: 41", "number: 41\n            ansible_host: 127.0.0.1\n            ansible_connection: local")
	u.edit("roles/echo/tasks/main.yaml", `echo: "{{ text }}"`, `echo: "{{ inventory_hostname }} {{ ansible_host }}"`)
	u.deploy("t.yaml")
	u.want(u.outputs()["echo"], "target 127.0.0.1")
	u.edit("echo.yaml", "hosts: all", "hosts: webservers")
	u.fails([]string{"deploy", "t.yaml", "--yes"}, "webservers")
}

func get(url string) (string, error) {
	response, err := http.Get(url)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	return string(page), err
}

func TestPeersSiteExample(t *testing.T) {
	u := newUser(t, "")
	u.usePeers()
	u.copyExamples()
	t.Cleanup(func() { u.Nubes("tosca", "undeploy", "--yes") })
	var urls []string
	for _, title := range []string{"First", "{{ Второй }}"} {
		u.deploy("site/site.yaml", "--templates", "site/templates", "--input", "title="+title)
		urls = append(urls, u.outputs()["url"].(string))
		page, err := get(urls[0])
		u.wantIn(page, "<h1>"+title+"</h1>")
		if err != nil {
			t.Fatal(err)
		}
	}
	u.want(urls[1], urls[0])
	u.tosca("run", "backup", "--input", "archive="+u.Path("site.tar"))
	u.wantIn(u.Read("site.tar"), "Второй")
	u.Remove("site")
	u.undeploy()
	u.await(func() bool { _, err := get(urls[0]); return err != nil })
}

// machines asks the emulator for the state, type and addresses of every instance.
func (u user) machines() (machines [][]string) {
	u.t.Helper()
	u.askEC2(&machines, `
print(json.dumps([
    [i["State"]["Name"], i["InstanceType"]] + [n["PrivateIpAddress"] for n in i["NetworkInterfaces"] if i["State"]["Name"] == "running"]
    for r in ec2.describe_instances()["Reservations"] for i in r["Instances"]]))`)
	return machines
}

func newAWSUser(t *testing.T) user {
	u := newUser(t, "")
	u.copyExamples()
	u.MirrorPeers("aws")
	u.UseMoto(tftest.Moto(t))
	return u
}

func TestPeersExample20OnAWS(t *testing.T) {
	u := newAWSUser(t)
	u.deploy("servers-2.0.yaml", "--tag", "aws", "--input", publicKey)
	// A name that the provider makes up from the clock may be that of the other machine.
	var names []string
	u.askEC2(&names, `print(json.dumps([k["KeyName"] for k in ec2.describe_key_pairs()["KeyPairs"]] +
    [g["GroupName"] for g in ec2.describe_security_groups()["SecurityGroups"] if g["GroupName"] != "default"]))`)
	u.want(len(names), 4)
	for _, name := range names {
		u.wantIn(name, "tosca-")
	}
	var addresses []any
	for _, machine := range u.machines() {
		u.want(machine[:2], []string{"running", "t3.medium"})
		addresses = append(addresses, machine[2])
	}
	u.want(sorted(addresses), sorted(u.outputs()["addresses"].([]any)))
	u.undeploy()
	u.want(u.machines(), [][]string{{"terminated", "t3.medium"}, {"terminated", "t3.medium"}})
}

func sorted(texts []any) []any {
	return slices.SortedFunc(slices.Values(texts), func(a, b any) int { return strings.Compare(a.(string), b.(string)) })
}

// It does not undeploy: on the emulator the provider waits minutes for an interface to detach.
func TestPeersNetworkAndPortOnAWS(t *testing.T) {
	u := newAWSUser(t)
	u.edit("network.yaml", "      requirements:\n        - dependency", `      capabilities:
        host: { properties: { num_cpus: 3, disk_size: 30 GB } }
        os: { properties: { distribution: Amazon } }
      requirements:
        - dependency`)
	u.deploy("network.yaml", "--tag", "aws")
	address := u.outputs()["address"].(string)
	u.wantIn(address, "10.20.30.")
	machine := u.machines()[0]
	u.want(append(machine[:2], machine[3:]...), []string{"running", "t3.xlarge", address})
}

// tool returns the folder of a peer that only this suite needs, which is installed while other tests run.
func tool(t *testing.T, name string) string {
	t.Helper()
	installing.Lock()
	defer installing.Unlock()
	var stderr strings.Builder
	cmd := exec.Command(filepath.Join(tftest.Root(t), "scripts", "tool.sh"), name)
	cmd.Stderr = &stderr
	dir, err := cmd.Output()
	if err != nil {
		t.Fatalf("installing %s: %v\n%s", name, err, &stderr)
	}
	return strings.TrimSpace(string(dir))
}

var installing sync.Mutex

// askEC2 runs a program that has boto3's client as ec2, and decodes what it prints.
func (u user) askEC2(into any, program string) {
	u.t.Helper()
	result := u.Succeeds(u.StartProgram(tftest.Peer(u.t, "python"), "-c", "import boto3, json\nec2 = boto3.client('ec2', region_name='us-east-1')\n"+program).Wait())
	if err := json.Unmarshal([]byte(result.Stdout), into); err != nil {
		u.t.Fatal(err)
	}
}

// Each machine of a group has its own volume, and keeps it when it is replaced for another image.
func TestPeersVolumesOnAWS(t *testing.T) {
	u := newAWSUser(t)
	u.Write("t.yaml", header+`
topology_template:
  node_templates:
    server:
      type: Compute
      directives: [substitute]
      capabilities:
        scalable: { properties: { min_instances: 1 } }
      requirements:
        - local_storage: { node: data, relationship: { type: AttachesTo, properties: { location: /srv } } }
    data: { type: BlockStorage, directives: [substitute], properties: { size: 3 GB } }
`)
	var images []string
	u.askEC2(&images, `print(json.dumps([i["ImageId"] for i in ec2.describe_images(Owners=["amazon"])["Images"][:2]]))`)
	type volume struct{ ID, Machine, Image string }
	volumes := func() (all []volume) {
		u.askEC2(&all, `
images = {i["InstanceId"]: i["ImageId"] for r in ec2.describe_instances()["Reservations"] for i in r["Instances"]}
machines = {v["VolumeId"]: "".join(a["InstanceId"] for a in v["Attachments"]) for v in ec2.describe_volumes()["Volumes"] if v["Size"] == 3}
print(json.dumps([{"ID": v, "Machine": m, "Image": images.get(m)} for v, m in sorted(machines.items())]))`)
		return all
	}
	u.wantIn(u.tosca("deploy", "t.yaml", "--yes", "--tag", "aws", "--input", "ami="+images[0]).Stderr, "nothing mounts")
	before := volumes()
	if len(before) != 1 || before[0].Image != images[0] {
		t.Fatalf("volumes: %+v", before)
	}
	u.edit("t.yaml", "min_instances: 1", "min_instances: 2")
	u.wantIn(u.deploy("t.yaml", "--tag", "aws", "--input", "ami="+images[1]).Stderr, "DESTROYS aws_instance.this")
	after := volumes()
	if len(after) != 2 || after[0].Machine == after[1].Machine || after[0].Image != images[1] || after[1].Image != images[1] ||
		after[0].ID != before[0].ID && after[1].ID != before[0].ID {
		t.Errorf("the volumes were %+v, and are %+v", before, after)
	}
}
