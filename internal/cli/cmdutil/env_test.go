package cmdutil_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"terraform.local/nubes/internal/cli/cmdutil"
)

func TestTableKeepsEachRowOnOneAlignedLine(t *testing.T) {
	var out strings.Builder
	env := &cmdutil.Env{Stdout: &out}
	err := env.PrintTable([]string{"NAME", "STATE"}, [][]string{{"база", "running"}, {"a\tb\nc\x1b", "gone"}})
	if want := "NAME    STATE\nбаза    running\na b c   gone\n"; err != nil || out.String() != want {
		t.Errorf("got %q (%v), want %q", &out, err, want)
	}
}

func TestExitCode(t *testing.T) {
	for err, want := range map[error]int{
		nil:                  0,
		errors.New("failed"): 1,
		fmt.Errorf("wrapped: %w", cmdutil.Usagef("wrong")): 2,
	} {
		if got := cmdutil.ExitCode(err); got != want {
			t.Errorf("%v: got %d, want %d", err, got, want)
		}
	}
}

func TestWithoutATerminalNothingIsAskedOrRedrawn(t *testing.T) {
	var out strings.Builder
	env := &cmdutil.Env{Stdin: strings.NewReader("yes\n"), Stderr: &out}
	progress := env.Progress()
	progress.Show("Reading", 1, 2)
	progress.Clear()
	if err := env.Confirm(t.Context()); err == nil || !strings.Contains(err.Error(), "--yes") || out.Len() > 0 {
		t.Errorf("got %v and the output %q", err, &out)
	}
}
