package cli

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"terraform.local/nubes/internal/cli/cmdutil"
	"terraform.local/nubes/internal/version"
)

func printedBy(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if code := Run(t.Context(), args, nil, &stdout, &stderr); code != cmdutil.ExitDone {
		t.Fatalf("nubes %v: exit code %d: %s", args, code, &stderr)
	}
	return stdout.String()
}

func TestVersionFlag(t *testing.T) {
	if got, want := printedBy(t, "--version"), "nubes version "+version.Number+"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestShellCompletion(t *testing.T) {
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		if script := printedBy(t, "completion", shell); !strings.Contains(script, cobra.ShellCompRequestCmd) {
			t.Errorf("the script for %s never asks nubes:\n%s", shell, script)
		}
	}
	if got := printedBy(t, cobra.ShellCompRequestCmd, "install", "--d"); !strings.HasPrefix(got, "--dir\t") {
		t.Errorf("got the completions %q", got)
	}
}

func TestEveryHelpHasAnExampleWithRealFlags(t *testing.T) {
	for pending := []*cobra.Command{newRootCommand(&cmdutil.Env{})}; len(pending) > 0; {
		cmd := pending[0]
		pending = append(pending[1:], cmd.Commands()...)

		help := printedBy(t, append(strings.Fields(cmd.CommandPath())[1:], "--help")...)
		if _, examples, _ := strings.Cut(help, "Examples:"); !strings.Contains(cmd.Example, cmd.CommandPath()) || examples == "" {
			t.Errorf("the help of %q shows no example of it", cmd.CommandPath())
		}
		for line := range strings.Lines(strings.ReplaceAll(cmd.Example, "\\\n", " ")) {
			if err := parseExample(line); err != nil {
				t.Errorf("%s: %v", strings.TrimSpace(line), err)
			}
		}
	}
}

// parseExample checks the command and the flags of a line that starts with nubes, up to any shell operator.
func parseExample(line string) error {
	words := strings.Fields(line)
	if end := slices.IndexFunc(words, func(word string) bool { return strings.ContainsAny(word[:1], "|&;>#") }); end >= 0 {
		words = words[:end]
	}
	if len(words) == 0 || words[0] != "nubes" {
		return nil
	}
	root := newRootCommand(&cmdutil.Env{})
	root.InitDefaultCompletionCmd()
	cmd, args, err := root.Find(words[1:])
	if err != nil {
		return err
	}
	cmd.InitDefaultHelpFlag()
	return cmd.ParseFlags(args)
}
