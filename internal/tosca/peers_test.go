//go:build peers

package tosca_test

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"terraform.local/nubes/internal/tftest"
)

func (u user) usePeers() {
	u.Setenv("PATH", os.Getenv("PATH")+string(os.PathListSeparator)+filepath.Dir(tftest.Peer(u.t, "ansible-playbook")))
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
		if u.wantIn(page, "<h1>"+title+"</h1>"); err != nil {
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
	result := u.Succeeds(u.StartProgram(tftest.Peer(u.t, "python"), "-c", `
import boto3, json
found = boto3.client("ec2", region_name="us-east-1").describe_instances()["Reservations"]
print(json.dumps([
    [i["State"]["Name"], i["InstanceType"]] + [n["PrivateIpAddress"] for n in i["NetworkInterfaces"] if i["State"]["Name"] == "running"]
    for r in found for i in r["Instances"]]))
`).Wait())
	if err := json.Unmarshal([]byte(result.Stdout), &machines); err != nil {
		u.t.Fatal(err)
	}
	return machines
}

func newAWSUser(t *testing.T) user {
	u := newUser(t, "")
	u.copyExamples()
	u.MirrorPeers("aws")
	u.UseMoto(tftest.Moto(t))
	return u
}

func TestPeersServerOnAWS(t *testing.T) {
	u := newAWSUser(t)
	u.deploy("server.yaml", "--tag", "aws")
	u.want(u.machines(), [][]string{{"running", "t3.medium", u.outputs()["address"].(string)}})
	u.undeploy()
	u.want(u.machines(), [][]string{{"terminated", "t3.medium"}})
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

// No OpenStack runs here, so its modules are only checked against the provider's schema, which needs no cloud.
func TestPeersOpenStackModules(t *testing.T) {
	u := newUser(t, "")
	u.MirrorPeers("openstack")
	u.Setenv("OS_AUTH_URL", "http://127.0.0.1:1")
	// The peer is filed under its former namespace.
	former, _ := filepath.Glob(filepath.Join(u.Mirror, "*", "hashicorp"))
	if err := os.Rename(former[0], filepath.Join(filepath.Dir(former[0]), "terraform-provider-openstack")); err != nil {
		t.Fatal(err)
	}
	u.tosca("templates", "copy")
	for _, module := range []string{"server", "floating-ip", "network", "port"} {
		for _, command := range []string{"init", "validate"} {
			u.Succeeds(u.StartProgram(u.CLI.Path, "-chdir=copy/openstack/"+module, command).Wait())
		}
	}
}
