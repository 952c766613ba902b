package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// process is a program to run apart from the terminal: it cannot ask there, and Ctrl-C reaches it only through us.
type process struct {
	name string
	args []string
	dir  string
	// env is added to our environment, after the variables in unset are taken out of it.
	env, unset     []string
	stdin          io.Reader
	stdout, stderr io.Writer
	// savesState marks a program that must end by itself, even if we do not live to see it.
	savesState bool
}

func (job Job) process(name string, args ...string) process {
	return process{name: name, args: args, stdout: job.Log, stderr: job.Log}
}

// run waits for the program. When the context ends, one that saves state gets a single interrupt and ample time; any
// other is stopped with its children.
func (p process) run(ctx context.Context) error {
	cmd := exec.CommandContext(ctx, p.name, p.args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = p.dir, p.stdin, p.stdout, p.stderr
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(p.unset, name)
	}), p.env...)
	cmd.WaitDelay = 10 * time.Second
	if p.savesState {
		cmd.WaitDelay = 10 * time.Minute
	}
	isolate(cmd, p.savesState)
	err := cmd.Run()
	if errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("%s is not on PATH; install it and run the command again", p.name)
	}
	return err
}

// capture runs a program, and returns what it wrote to the streams that have no writer. They go through a file, since
// a pipe stays open as long as any child does, such as the master of a shared SSH connection.
func (p process) capture(ctx context.Context, scratch string) (string, error) {
	file, err := os.CreateTemp(scratch, ".output")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if p.stdout == nil {
		p.stdout = file
	}
	if p.stderr == nil {
		p.stderr = file
	}
	err = p.run(ctx)
	text, readErr := os.ReadFile(file.Name())
	return string(text), errors.Join(err, readErr)
}
