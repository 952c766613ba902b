//go:build examples

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"terraform.local/nubes/internal/tftest"
)

// A directive is a comment that tells how to follow a page, with the code block after it, if any.
// docs/guides/development.md explains each.
var directive = regexp.MustCompile("(?ms)^<!-- (example|file|run)(?:: (\\S+))? -->\n(?:```\\w*\n(.*?)^```$)?")

func TestGuides(t *testing.T) {
	t.Parallel()
	root := tftest.Root(t)
	guides, err := filepath.Glob(filepath.Join(root, docsDir, "guides", "*.md"))
	check(t, err)
	for _, path := range append(guides, filepath.Join(root, "README.md"), filepath.Join(root, docsDir, indexPage)) {
		content, err := os.ReadFile(path)
		check(t, err)
		steps := directive.FindAllStringSubmatch(string(content), -1)
		if steps == nil {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) { follow(t, cli, steps) })
		})
	}
}

// follow does what a page says, as a reader would.
func follow(t *testing.T, cli tftest.CLI, steps [][]string) {
	w := tftest.New(t, cli, tftest.Sandbox(t))
	w.Remove(tftest.VersionsFile)
	bin := t.TempDir()
	check(t, os.Symlink(cli.Path, filepath.Join(bin, "tofu")))
	w.Setenv("PATH", strings.Join([]string{bin, filepath.Dir(tftest.Nubes(t)), os.Getenv("PATH")}, string(os.PathListSeparator)))
	for _, command := range []string{"init", "plan", "test", "output"} {
		w.Setenv("TF_CLI_ARGS_"+command, "-no-color")
	}
	w.Setenv("TF_CLI_ARGS_apply", "-no-color -auto-approve")
	w.Setenv("TF_CLI_ARGS_destroy", "-no-color -auto-approve")

	example := t.TempDir()
	for _, step := range steps {
		switch name, block := step[2], step[3]; step[1] {
		case "example":
			example = filepath.Join(tftest.Root(t), "examples", name)
			check(t, os.CopyFS(w.Dir, os.DirFS(example)))
		case "file":
			if shipped, err := os.ReadFile(filepath.Join(example, name)); err != nil {
				w.Write(name, block)
			} else if block == "" || !strings.Contains(string(shipped), block) {
				t.Errorf("%s of the example does not hold\n%s", name, block)
			}
		case "run":
			replay(t, w, block)
		}
	}
	states, err := filepath.Glob(w.Path("*/terraform.tfstate"))
	check(t, err)
	for _, state := range append(states, w.Path("terraform.tfstate")) {
		// A page that ends with a destroy leaves nothing to plan.
		if content, _ := os.ReadFile(state); strings.Contains(string(content), `"managed"`) {
			w.Succeeds(w.StartProgram(cli.Path, "-chdir="+filepath.Dir(state), "plan", "-detailed-exitcode").Wait())
		}
	}
}

func replay(t *testing.T, w *tftest.Workspace, transcript string) {
	commands := strings.Split("\n"+transcript, "\n$ ")[1:]
	if len(commands) == 0 {
		t.Fatalf("there is no command to run in %q", transcript)
	}
	for _, entry := range commands {
		command, want, _ := strings.Cut(entry, "\n")
		result := w.StartProgram("bash", "-c", "set -o pipefail; exec 2>&1; "+command).Wait()
		if (result.ExitCode != 0) != strings.Contains(want, "Error") || !shows(want, result.Stdout) {
			t.Fatalf("$ %s\nThe page shows:\n%s\n\nIt exited with %d, and printed:\n%s", command, want, result.ExitCode, result.Stdout)
		}
	}
}
