package tftest

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

// patience ends a hung program, so that its test fails with its output instead of the whole suite timing out.
const patience = 5 * time.Minute

// Process is a running program. It is killed, with its children, when the test ends.
type Process struct {
	t              testing.TB
	cmd            *exec.Cmd
	kill           context.CancelFunc
	done           chan struct{}
	stdout, stderr liveBuffer
}

func start(t testing.TB, dir string, env []string, program string, args ...string) *Process {
	t.Helper()
	ctx, kill := context.WithCancel(context.Background())
	p := &Process{t: t, cmd: exec.CommandContext(ctx, program, args...), kill: kill, done: make(chan struct{})}
	p.cmd.Dir, p.cmd.Env = dir, env
	p.cmd.Stdout, p.cmd.Stderr = &p.stdout, &p.stderr
	p.cmd.WaitDelay = 5 * time.Second
	ownGroup(p.cmd)
	check(t, p.cmd.Start())
	go func() {
		defer close(p.done)
		_ = p.cmd.Wait() // the exit code says it all
	}()
	t.Cleanup(p.Kill)
	return p
}

// Interrupt sends one Ctrl-C.
func (p *Process) Interrupt() {
	p.t.Helper()
	check(p.t, p.cmd.Process.Signal(os.Interrupt))
}

// Kill ends the program and its children at once, as a power cut would.
func (p *Process) Kill() {
	p.kill()
	<-p.done
}

// WaitFor blocks until stdout or stderr matches a regular expression, and returns the match and its groups.
func (p *Process) WaitFor(pattern string) []string {
	p.t.Helper()
	expression := regexp.MustCompile(pattern)
	deadline := time.After(patience)
	for ended := false; ; {
		output := p.stdout.String() + p.stderr.String()
		if match := expression.FindStringSubmatch(output); match != nil {
			return match
		}
		if ended {
			p.t.Fatalf("%s never printed %q:\n%s", p.cmd, pattern, output)
		}
		select {
		case <-p.done:
			ended = true
		case <-deadline:
			ended = true
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// Wait blocks until the program ends, however it does. A crash of a plugin or a data race fails the test.
func (p *Process) Wait() Result {
	p.t.Helper()
	select {
	case <-p.done:
	case <-time.After(patience):
		p.Kill()
		p.t.Fatalf("%s hung:\n%s%s", p.cmd, &p.stdout, &p.stderr)
	}
	result := Result{
		Command:  filepath.Base(p.cmd.Path) + " " + strings.Join(p.cmd.Args[1:], " "),
		ExitCode: p.cmd.ProcessState.ExitCode(),
		Stdout:   p.stdout.String(),
		Stderr:   p.stderr.String(),
	}
	if crash.MatchString(result.Stdout + result.Stderr) {
		p.t.Fatalf("crash in %s", result)
	}
	return result
}

var crash = regexp.MustCompile(`Stack trace from the \S+ plugin|WARNING: DATA RACE`)

// Result is what a program left behind.
type Result struct {
	Command        string
	ExitCode       int // -1 if a signal ended it
	Stdout, Stderr string
}

// String shows the whole run, for a test's failure message.
func (r Result) String() string {
	return fmt.Sprintf("`%s` (exit code %d):\n%s%s", r.Command, r.ExitCode, readable(r.Stdout), r.Stderr)
}

// Text returns stdout and stderr as one line, so that a search is blind to where the CLI wrapped them.
func (r Result) Text() string {
	return strings.Join(strings.Fields(readable(r.Stdout)+" "+r.Stderr), " ")
}

// liveBuffer can be read while a process writes to it.
type liveBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *liveBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *liveBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
