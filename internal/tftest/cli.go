// Package tftest drives real Terraform and OpenTofu programs, with the real provider binary, from Go tests.
//
//	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
//		w := tftest.New(t, cli, endpoint)
//		w.Config(`resource "nubes_dummy" "a" { resource_name = "a" }`)
//		w.Apply()
//		w.Destroy()
//	})
//
// The endpoint is on loopback: that of Sandbox, or one that the test brings. Helpers fail the test instead of
// returning errors, so they must be called from the test's own goroutine. It reads three variables:
//
//	NUBES_TEST_CLIS  paths of the CLIs, separated as in PATH; by default tofu and terraform on PATH
//	NUBES_TEST_BIN   the folder that holds both of our programs; by default they are built
//	NUBES_PEERS      the conda prefix with the programs and providers that the peers suites need
package tftest

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"testing"

	goversion "github.com/hashicorp/go-version"
)

// CLI is an installed Terraform or OpenTofu.
type CLI struct {
	Name    string // "terraform" or "tofu"
	Path    string
	Version *goversion.Version
}

// IsTerraform reports whether the CLI is Terraform rather than OpenTofu.
func (c CLI) IsTerraform() bool { return c.Name == "terraform" }

// HasQueries reports whether the CLI has resource identity, list resources and actions.
func (c CLI) HasQueries() bool {
	return c.IsTerraform() && c.Version.GreaterThanOrEqual(goversion.Must(goversion.NewVersion("1.14")))
}

// CLIs returns the CLIs under test. Having none fails the test.
func CLIs(t testing.TB) []CLI {
	t.Helper()
	clis, err := findCLIs()
	check(t, err)
	return clis
}

// EachCLI runs a subtest for each CLI. The subtests run in parallel, after the calling test's function has returned.
func EachCLI(t *testing.T, test func(t *testing.T, cli CLI)) {
	t.Helper()
	for _, cli := range CLIs(t) {
		t.Run(cli.Name, func(t *testing.T) {
			t.Parallel()
			test(t, cli)
		})
	}
}

// AnyCLI picks one CLI by the test's name, so that a suite covers all of them at the cost of one.
func AnyCLI(t testing.TB) CLI {
	t.Helper()
	clis := CLIs(t)
	return clis[int(crc32.ChecksumIEEE([]byte(t.Name()))>>1)%len(clis)]
}

// Terraform returns the CLI for features that OpenTofu lacks. It skips the test on a machine without one; CI has one.
func Terraform(t testing.TB) CLI {
	t.Helper()
	for _, cli := range CLIs(t) {
		if cli.HasQueries() {
			return cli
		}
	}
	const cause = "needs Terraform 1.14 or later in NUBES_TEST_CLIS"
	if _, benchmark := t.(*testing.B); benchmark {
		t.Fatal(cause) // go test would not mention a skip
	}
	t.Skip(cause)
	return CLI{}
}

var findCLIs = sync.OnceValues(func() ([]CLI, error) {
	paths := filepath.SplitList(os.Getenv("NUBES_TEST_CLIS"))
	if len(paths) == 0 {
		for _, name := range []string{"tofu", "terraform"} {
			if path, err := exec.LookPath(name); err == nil {
				paths = append(paths, path)
			}
		}
	}
	if len(paths) == 0 {
		return nil, errors.New("found neither tofu nor terraform: put one on PATH, set NUBES_TEST_CLIS, or run `make test`")
	}
	var clis []CLI
	for _, path := range paths {
		cli, err := identify(path)
		if err != nil {
			return nil, err
		}
		clis = append(clis, cli)
	}
	return clis, nil
})

var banner = regexp.MustCompile(`(?m)^(Terraform|OpenTofu) v(\S+)`)

func identify(path string) (CLI, error) {
	cmd := exec.Command(path, "version")
	cmd.Env = []string{"CHECKPOINT_DISABLE=1", "PATH=" + os.Getenv("PATH")}
	out, err := cmd.CombinedOutput()
	match := banner.FindStringSubmatch(string(out))
	if match == nil {
		return CLI{}, errors.Join(fmt.Errorf("%s is neither Terraform nor OpenTofu: %s", path, out), err)
	}
	cli := CLI{Name: "terraform", Path: cmd.Path}
	if match[1] == "OpenTofu" {
		cli.Name = "tofu"
	}
	cli.Version, err = goversion.NewVersion(match[2])
	return cli, err
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
