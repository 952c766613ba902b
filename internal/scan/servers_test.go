//go:build peers && linux

package scan_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"terraform.local/nubes/internal/tftest"
)

// server is a real one on loopback, which ends with its test. env points its provider and its own client at it.
type server struct {
	provider string
	env      map[string]string
}

func (v server) site(t testing.TB, cli tftest.CLI) site {
	s := site{v.workspace(t, cli), t, v.provider}
	// The layout is HOST/NAMESPACE/TYPE/VERSION/PLATFORM/PROGRAM.
	programs, err := filepath.Glob(filepath.Join(serversPrefix(t), "plugins", "*", "*", v.provider, "*", "*", "terraform-provider-*"))
	if err != nil || len(programs) == 0 {
		t.Fatalf("%s has no provider %s: %v", serversPrefix(t), v.provider, err)
	}
	_, release, _ := strings.Cut(programs[0], "/"+v.provider+"/")
	// Each CLI names its own default host.
	probe := t.TempDir()
	s.Write(filepath.Join(probe, "main.tf"), `provider "any" {}`)
	_, listed, _ := strings.Cut(s.StartProgram(cli.Path, "-chdir="+probe, "providers").Wait().Stdout, "provider[")
	host, _, _ := strings.Cut(listed, "/")
	namespace := "hashicorp"
	if v.provider == "postgresql" {
		namespace = "cyrilgdn"
	}
	launcher := filepath.Join(s.Mirror, host, namespace, v.provider, release)
	check(t, os.MkdirAll(filepath.Dir(launcher), 0o755))
	tftest.WriteExecutable(t, launcher, fmt.Appendf(nil, "#!/bin/sh\nexec '%s'\n", programs[0]))
	return s
}

func (v server) workspace(t testing.TB, cli tftest.CLI) *tftest.Workspace {
	w := tftest.NewEmpty(t, cli, "")
	w.Setenv("PATH", filepath.Join(serversPrefix(t), "bin")+":"+os.Getenv("PATH"))
	for name, value := range v.env {
		w.Setenv(name, value)
	}
	return w
}

// sh runs a script against the server, and returns what it printed.
func (v server) sh(t testing.TB, script string) string {
	t.Helper()
	w := v.workspace(t, tftest.CLI{})
	return w.Succeeds(w.StartProgram("bash", "-euo", "pipefail", "-c", script).Wait()).Stdout
}

func (v server) waitUntil(t testing.TB, script string) server {
	t.Helper()
	w := v.workspace(t, tftest.CLI{})
	for deadline := time.Now().Add(3 * time.Minute); ; time.Sleep(300 * time.Millisecond) {
		result := w.StartProgram("bash", "-euc", script).Wait()
		if result.ExitCode == 0 {
			return v
		}
		if time.Now().After(deadline) {
			t.Fatalf("the server did not start: %s", result)
		}
	}
}

func freePort(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port
}

// isolated sends a request for any other host to a closed port on loopback.
func isolated(t testing.TB, env map[string]string) map[string]string {
	closed := "http://127.0.0.1:" + freePort(t)
	maps.Copy(env, map[string]string{"HTTP_PROXY": closed, "HTTPS_PROXY": closed, "NO_PROXY": "127.0.0.1,localhost"})
	return env
}

// openDir is a temporary folder that another user can reach.
func openDir(t testing.TB) string {
	dir, err := os.MkdirTemp("", "nubes-test")
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	check(t, os.Chmod(dir, 0o755))
	return dir
}

// installPostgreSQL returns the folder of its programs. They refuse to run as root, and hold the path that they were
// installed at, so root needs a copy of its own that another user can reach.
func installPostgreSQL(t testing.TB) string {
	install := exec.Command(filepath.Join(tftest.Root(t), "scripts", "tool.sh"), "postgresql")
	install.Stderr = t.Output()
	if os.Geteuid() == 0 {
		install.Env = append(os.Environ(), "NUBES_TOOLS="+openDir(t))
	}
	prefix, err := install.Output()
	check(t, err)
	return filepath.Join(strings.TrimSpace(string(prefix)), "bin")
}

func startPostgreSQL(t testing.TB, bin string) server {
	const nobody = 65534
	home, port := openDir(t), freePort(t)
	v := server{"postgresql", isolated(t, map[string]string{
		"PATH":   bin + ":" + os.Getenv("PATH"),
		"PGHOST": "127.0.0.1", "PGPORT": port, "PGUSER": "postgres", "PGPASSWORD": canary + "-admin", "PGSSLMODE": "disable", "TZ": "GMT",
	})}
	w := v.workspace(t, tftest.CLI{})
	w.Dir = home
	w.Write("password", v.env["PGPASSWORD"])
	command := []string{"env"}
	if os.Geteuid() == 0 {
		check(t, os.Chown(home, nobody, nobody))
		command = []string{"setpriv", fmt.Sprint("--reuid=", nobody), fmt.Sprint("--regid=", nobody), "--clear-groups"}
	}
	start := func(args ...string) *tftest.Process {
		return w.StartProgram(command[0], append(command[1:], args...)...)
	}
	w.Succeeds(start("initdb", "-D", "data", "-U", "postgres", "--pwfile", "password", "-A", "scram-sha-256", "-E", "UTF8", "--locale", "C", "--no-sync").Wait())
	process := start("postgres", "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", "", "-c", "fsync=off", "-c", "wal_level=logical")
	// Unlike a kill, this frees the server's shared memory.
	t.Cleanup(func() {
		process.Interrupt()
		process.Wait()
	})
	return v.waitUntil(t, "psql -c 'select 1'")
}

func startVault(t testing.TB) server {
	address := "127.0.0.1:" + freePort(t)
	v := server{"vault", isolated(t, map[string]string{"VAULT_ADDR": "http://" + address, "VAULT_TOKEN": "local-root"})}
	w := v.workspace(t, tftest.CLI{})
	w.Write("server.hcl", "disable_clustering = true\n")
	w.StartProgram("env", "vault", "server", "-dev", "-dev-no-store-token", "-dev-root-token-id=local-root", "-dev-listen-address="+address, "-config=server.hcl")
	return v.waitUntil(t, "vault read secret/config && vault secrets disable secret")
}

// startKubernetes starts a control plane. With no node, nothing is pulled or run.
func startKubernetes(t testing.TB) server {
	home, port := t.TempDir(), freePort(t)
	api, etcd, peer := "https://127.0.0.1:"+port, "http://127.0.0.1:"+freePort(t), "http://127.0.0.1:"+freePort(t)
	config := filepath.Join(home, "config")
	v := server{"kubernetes", isolated(t, map[string]string{"KUBECONFIG": config, "KUBE_CONFIG_PATH": config})}
	w := v.workspace(t, tftest.CLI{})
	w.Dir = home
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	check(t, err)
	w.Write("accounts.key", string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})))
	w.Write("tokens.csv", "local-admin,admin,1,system:masters\n")
	w.Write("config", fmt.Sprintf(`---
{apiVersion: v1, kind: Config, current-context: local,
 clusters: [{name: local, cluster: {server: %q, certificate-authority: %q}}],
 users: [{name: local, user: {token: local-admin}}], contexts: [{name: local, context: {cluster: local, user: local}}]}`, api, filepath.Join(home, "apiserver.crt")))
	w.StartProgram("env", "etcd", "--listen-client-urls", etcd, "--advertise-client-urls", etcd, "--listen-peer-urls", peer,
		"--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer)
	w.StartProgram("env", "kube-apiserver", "--etcd-servers", etcd, "--bind-address", "127.0.0.1", "--secure-port", port,
		"--advertise-address", "127.0.0.1", "--endpoint-reconciler-type", "none", "--cert-dir", home, "--token-auth-file", "tokens.csv",
		"--authorization-mode", "RBAC", "--service-account-issuer", api, "--service-account-key-file", "accounts.key",
		"--service-account-signing-key-file", "accounts.key", "--service-cluster-ip-range", "10.96.0.0/16")
	v.waitUntil(t, "kubectl get --raw /readyz")
	w.StartProgram("env", "kube-controller-manager", "--kubeconfig", config, "--secure-port", "0", "--leader-elect=false",
		"--service-account-private-key-file", "accounts.key")
	return v.waitUntil(t, "kubectl get serviceaccount default")
}
