// Package release tests the product as it reaches users: built from a clone, published, downloaded and installed.
package release

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform.local/nubes/internal/tftest"
)

func demoScript(t *testing.T) string {
	return filepath.Join(tftest.Root(t), "examples", "demo", "run.sh")
}

// newcomer returns a workspace whose own endpoint fails the test, with the programs under test on PATH.
func newcomer(t *testing.T) *tftest.Workspace {
	t.Parallel()
	w := tftest.NewEmpty(t, tftest.AnyCLI(t), "")
	w.Setenv("PATH", filepath.Dir(tftest.Nubes(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	return w
}

func TestDemoIgnoresTheUsersSettings(t *testing.T) {
	w := newcomer(t)
	w.Setenv("TF_CLI_ARGS", "-no-such-flag")
	w.Setenv("TF_VAR_database_memory", "1024")
	w.Setenv("NUBES_CATALOG_DIR", w.Path("missing"))
	scratch := w.Path("temporary files")
	check(t, os.Mkdir(scratch, 0o755))
	w.Setenv("TMPDIR", scratch)

	wantWholeDemo(t, w, w.StartProgram(demoScript(t), w.CLI.Path).Wait())
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("the demo left %v behind", left)
	}
}

func TestDemoStopsAtAFailure(t *testing.T) {
	w := newcomer(t)
	tftest.WriteExecutable(t, w.Path("broken"), []byte("#!/bin/sh\n[ \"$2\" = init ] || { echo out of order >&2; exit 1; }\n"))
	for cli, want := range map[string]string{w.Path("broken"): "out of order", "no-such-cli": "cannot find no-such-cli"} {
		result := w.StartProgram(demoScript(t), cli).Wait()
		if result.ExitCode != 1 || !strings.Contains(result.Stderr, want) || strings.Contains(result.Stdout, "3/6") {
			t.Errorf("want a stop with %q, got %s", want, result)
		}
	}
}

func wantWholeDemo(t *testing.T, w *tftest.Workspace, result tftest.Result) {
	t.Helper()
	rest := w.Succeeds(result).Text()
	for _, part := range []string{
		"5 added", "No changes", "512 -> 2048", "0 added, 1 changed", "suspended, not deleted", "5 destroyed", "5 added", "No changes", "the same database",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("no %q in its place in %s", part, result)
		}
	}
	if home, _ := os.ReadDir(w.Home); len(home) != 1 { // the workspace's own CLI configuration
		t.Errorf("the demo wrote to the home folder: %v", home)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
