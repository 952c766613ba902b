package tftest

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

// Peers returns the conda prefix that `make test-peers` installs. Having none fails the test.
func Peers(t testing.TB) string {
	t.Helper()
	prefix := os.Getenv("NUBES_PEERS")
	if prefix == "" {
		t.Fatal("NUBES_PEERS is not set: run `make test-peers`")
	}
	return prefix
}

// Peer returns the path of a program among the peers, such as "python" or "ansible-playbook".
func Peer(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(filepath.Join(Peers(t), "bin", program))
	check(t, err)
	return path
}

// PeerProvider returns the path of a provider among the peers, such as "aws" or "random".
func PeerProvider(t testing.TB, name string) string {
	t.Helper()
	// The layout is HOST/NAMESPACE/TYPE/VERSION/PLATFORM/PROGRAM.
	found, err := filepath.Glob(filepath.Join(Peers(t), "plugins", "*", "*", name, "*", "*", "terraform-provider-*"))
	check(t, err)
	if len(found) == 0 {
		t.Fatalf("%s has no provider %s", Peers(t), name)
	}
	return found[0]
}

// MirrorPeers adds providers from among the peers to the mirror, as hashicorp/NAME.
func (w *Workspace) MirrorPeers(names ...string) {
	w.t.Helper()
	host := w.defaultHost()
	for _, name := range names {
		provider := PeerProvider(w.t, name)
		platform := filepath.Dir(provider)
		release := filepath.Dir(platform)
		dir := filepath.Join(w.Mirror, host, "hashicorp", name, filepath.Base(release), filepath.Base(platform))
		writeLauncher(w.t, filepath.Join(dir, filepath.Base(provider)), provider)
	}
}

// defaultHost asks the CLI which host a source without one stands for; the two CLIs differ.
func (w *Workspace) defaultHost() string {
	w.t.Helper()
	dir := w.t.TempDir()
	w.Write(filepath.Join(dir, "main.tf"), `provider "any" {}`)
	result := w.StartProgram(w.CLI.Path, "-chdir="+dir, "providers").Wait()
	match := regexp.MustCompile(`provider\[(.+)/hashicorp/any\]`).FindStringSubmatch(result.Stdout)
	if match == nil {
		w.t.Fatalf("no provider address in %s", result)
	}
	return match[1]
}

// Moto starts an empty AWS emulator on loopback for the length of the test, and returns its URL.
func Moto(t testing.TB) string {
	t.Helper()
	env := []string{"HOME=" + t.TempDir(), "AWS_EC2_METADATA_DISABLED=true"}
	server := start(t, t.TempDir(), env, Peer(t, "moto_server"), "-H", "127.0.0.1", "-p", "0")
	return server.WaitFor(`Running on (http://127\.0\.0\.1:\d+)\D`)[1]
}

// UseMoto points the AWS provider and SDKs at the emulator. It is also their proxy, so that a request to a host name
// that they derive, such as an account's, reaches it too and none leaves the machine.
func (w *Workspace) UseMoto(url string) {
	maps.Copy(w.env, map[string]string{
		"AWS_ENDPOINT_URL":      url,
		"HTTP_PROXY":            url,
		"HTTPS_PROXY":           url,
		"NO_PROXY":              "127.0.0.1,localhost",
		"AWS_ACCESS_KEY_ID":     "test",
		"AWS_SECRET_ACCESS_KEY": "test",
		"AWS_REGION":            "us-east-1",
	})
}
