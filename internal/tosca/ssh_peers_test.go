//go:build peers && linux

package tosca_test

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform.local/nubes/internal/tftest"
)

// sshServer is a real sshd on loopback. What runs there has a home of its own, and sees MACHINE=remote.
type sshServer struct {
	user
	port      int
	home, etc string
	command   []string
}

const (
	sshAddress = "127.0.0.2"
	nobody     = 65534
)

// newSSHServer prepares a server, and puts on the user's PATH an ssh, scp and sftp that can reach no other.
func newSSHServer(u user) *sshServer {
	t := u.t
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	// The folder of t.TempDir is closed to other accounts.
	root, err := os.MkdirTemp("", "sshd")
	check(err)
	t.Cleanup(func() { os.RemoveAll(root) })
	listener, err := net.Listen("tcp", sshAddress+":0")
	check(err)
	s := &sshServer{user: u, port: listener.Addr().(*net.TCPAddr).Port, home: filepath.Join(root, "home"), etc: filepath.Join(root, "etc")}
	check(errors.Join(listener.Close(), os.Chmod(root, 0o755), os.Mkdir(s.home, 0o755), os.Mkdir(s.etc, 0o755)))

	client := tool(t, "openssh")
	programs, uid, gid := client, os.Geteuid(), os.Getegid()
	if uid == 0 {
		// As root, sshd wants a system account and a folder of its own.
		programs, uid, gid = filepath.Join(root, "programs"), nobody, nobody
		u.Succeeds(u.StartProgram("cp", "-a", "--reflink=auto", client, programs).Wait())
		s.command = []string{"setpriv", fmt.Sprint("--reuid=", uid), fmt.Sprint("--regid=", gid), "--clear-groups"}
	}
	for _, key := range []string{s.etc + "/first", s.etc + "/second", u.Home + "/key"} {
		u.Succeeds(u.StartProgram(client+"/bin/ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key).Wait())
	}
	check(errors.Join(os.Chown(s.home, uid, gid), os.Chown(s.etc+"/first", uid, gid), os.Chown(s.etc+"/second", uid, gid)))
	accounts := fmt.Sprintf("LD_PRELOAD=%s/lib/libnss_wrapper.so NSS_WRAPPER_PASSWD=%s/passwd NSS_WRAPPER_GROUP=%[2]s/group", programs, s.etc)
	u.Write(s.etc+"/authorized", u.Read(u.Home+"/key.pub"))
	u.Write(s.etc+"/passwd", fmt.Sprintf("deployer:x:%d:%d::%s:/bin/bash\n", uid, gid, s.home))
	u.Write(s.etc+"/group", fmt.Sprintf("deployer:x:%d:\n", gid))
	u.Write(s.etc+"/config", fmt.Sprintf(`ListenAddress %s:%d
AuthorizedKeysFile %s/authorized
AuthenticationMethods publickey
StrictModes no
PidFile none
PerSourcePenalties no
DisableForwarding yes
SshdSessionPath %s/libexec/sshd-session
SshdAuthPath %[4]s/libexec/sshd-auth
Subsystem sftp internal-sftp
SetEnv MACHINE=remote PATH=/usr/bin:/bin %s
`, sshAddress, s.port, s.etc, programs, accounts))
	s.command = append(append(append(s.command, "env"), strings.Fields(accounts)...), programs+"/bin/sshd", "-D", "-e", "-f", s.etc+"/config")

	u.Write(u.Home+"/ssh_config", fmt.Sprintf(`Host %s
  IdentityFile %s/key
  IdentitiesOnly yes
  UserKnownHostsFile %[2]s/known_hosts
  ProxyCommand none
Host *
  ProxyCommand false
`, sshAddress, u.Home))
	bin := t.TempDir()
	for _, name := range []string{"ssh", "scp", "sftp"} {
		tftest.WriteExecutable(t, filepath.Join(bin, name), fmt.Appendf(nil, "#!/bin/sh\nexec %q -F %q \"$@\"\n", client+"/bin/"+name, u.Home+"/ssh_config"))
	}
	u.usePeers(bin)
	// No shared connection may outlive the test.
	u.Setenv("ANSIBLE_SSH_ARGS", "-o ControlMaster=no")
	u.Setenv("ANSIBLE_PYTHON_INTERPRETER", "/usr/bin/python3")
	return s
}

// start serves with the host key "first" or "second".
func (s *sshServer) start(hostKey string) *tftest.Process {
	s.t.Helper()
	server := s.StartProgram(s.command[0], append(s.command[1:], "-h", filepath.Join(s.etc, hostKey))...)
	server.WaitFor("Server listening")
	return server
}

// host returns a template with the server as the node "server", which a script makes, and the given node on it.
func (s *sshServer) host(software string) string {
	s.Write("boot.sh", `export address=`+sshAddress)
	return header + fmt.Sprintf(`
node_types:
  Shop: { derived_from: SoftwareComponent, attributes: { machine: { type: string } } }
topology_template:
  inputs:
    title: { type: string, default: plain }
  node_templates:
    server:
      type: Compute
      capabilities: { endpoint: { properties: { port: %d } } }
      interfaces: { Standard: { create: { implementation: boot.sh, outputs: { address: [SELF, public_address] } } } }
    shop:
      type: Shop
      requirements: [host: server]
      interfaces:
        Standard:
          inputs: { title: { get_input: title } }%s
  outputs:
    machine: { value: { get_attribute: [shop, machine] } }
`, s.port, software)
}

func TestPeersBashOverSSH(t *testing.T) {
	u := newUser(t, "")
	s := newSSHServer(u)
	u.Write("page.txt", "welcome")
	u.Write("install.sh", `printf '%s %s' "$title" "$(<page.txt)" >~/index; export machine=$MACHINE`)
	// The server keeps the script's streams, and must not hold up the connection.
	u.Write("start.sh", `(until [[ ! -e ~/index ]]; do sleep 0.1; done; touch ~/ended) &`)
	u.Write("remove.sh", `rm ~/index`)
	u.Write("t.yaml", s.host(`
          create: { implementation: { primary: install.sh, dependencies: [page.txt] }, outputs: { machine: [SELF, machine] } }
          start: start.sh
          delete: remove.sh`))
	args := []string{"t.yaml", "--ssh-user", "deployer", "--input", "title=" + awkward}
	u.wantIn(u.tosca(append([]string{"plan"}, args...)...).Stdout, "bash install.sh on server at (known after deployment)")

	// The machine answers only some time after it was made.
	deploying := u.StartProgram(tftest.Nubes(t), append([]string{"tosca", "deploy", "--yes"}, args...)...)
	u.await(func() bool { return strings.Contains(u.logs(), "Connection refused") })
	server := s.start("first")
	u.Succeeds(deploying.Wait())
	u.want([]any{u.Read(s.home + "/index"), u.outputs()["machine"], u.plan(args...).Changes()}, []any{awkward + " welcome", "remote", false})
	u.wantIn(u.Read(u.Home+"/known_hosts"), "ssh-ed25519")

	u.fails([]string{"undeploy", "--yes", "--ssh-user", "stranger"}, "Permission denied", "--ssh-user")
	server.Kill()
	server = s.start("second")
	u.fails([]string{"undeploy", "--yes", "--ssh-user", "deployer"}, "its host key has changed")
	server.Kill()
	s.start("first")
	u.want(u.exists(s.home+"/ended"), false)

	u.tosca("undeploy", "--yes", "--ssh-user", "deployer")
	u.await(func() bool { return u.exists(s.home + "/ended") })
	u.want(u.exists(s.home+"/.nubes-tosca-work"), false)
}

func TestPeersInterruptOverSSH(t *testing.T) {
	u := newUser(t, "")
	s := newSSHServer(u)
	s.start("first")
	u.Write("install.sh", `trap 'touch ~/stopped; exit 1' TERM; touch ~/running; sleep 100 & wait`)
	u.Write("t.yaml", s.host("\n          create: install.sh"))
	deploying := u.StartProgram(tftest.Nubes(t), "tosca", "deploy", "--yes", "t.yaml", "--ssh-user", "deployer")
	u.await(func() bool { return u.exists(s.home + "/running") })
	deploying.Interrupt()
	u.want(deploying.Wait().ExitCode, 1)
	u.await(func() bool { return u.exists(s.home + "/stopped") })
}

func TestPeersAnsibleOverSSH(t *testing.T) {
	u := newUser(t, "")
	s := newSSHServer(u)
	s.start("first")
	u.Write("install.yaml", `
- hosts: all
  gather_facts: false
  tasks:
    - ansible.builtin.copy: { content: "{{ title }}", dest: ~/index }
    - ansible.builtin.shell: echo $MACHINE
      register: said
    - ansible.builtin.set_stats: { data: { machine: "{{ said.stdout }}" } }
`)
	u.Write("remove.yaml", "- { hosts: all, gather_facts: false, tasks: [ansible.builtin.file: { path: ~/index, state: absent }] }\n")
	u.Write("t.yaml", s.host("\n          create: install.yaml\n          delete: remove.yaml"))
	u.deploy("t.yaml", "--ssh-user", "deployer", "--input", "title="+awkward)
	u.want([]any{u.Read(s.home + "/index"), u.outputs()["machine"]}, []any{awkward, "remote"})
	u.tosca("undeploy", "--yes", "--ssh-user", "deployer")
	u.want(u.exists(s.home+"/index"), false)
}
