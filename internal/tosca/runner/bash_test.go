package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// fakeHost puts an ssh on PATH that records its arguments, runs a script, and then runs the command in a home folder
// and a process group of its own, with none of our environment. It connects to nothing.
func fakeHost(t *testing.T, first string) (host *Host, home string) {
	t.Helper()
	home = t.TempDir()
	onPath(t, "ssh", fmt.Sprintf("cd %q\necho \"$*\" >>calls\n%s\nset -m\nenv -i PATH=\"$PATH\" bash -c \"${!#}\" &\nset +m\nwait $!\n", home, first))
	return &Host{Address: "vm.invalid", Port: "2222", User: "admin", Dir: "work/it"}, home
}

func hereAndOnHost(t *testing.T, test func(t *testing.T, host *Host)) {
	t.Run("here", func(t *testing.T) { test(t, nil) })
	t.Run("on a host", func(t *testing.T) {
		host, _ := fakeHost(t, "echo Welcome; echo Last login >&2")
		test(t, host)
	})
}

func TestScriptGetsItsFilesAndInputs(t *testing.T) {
	const text = "$(touch x) `id` \"'\\ \nстрока"
	t.Setenv("unset", "from the shell")
	t.Setenv("inherited", "from the shell")
	hereAndOnHost(t, func(t *testing.T, host *Host) {
		job := newJob(t, "bin/it.sh", map[string]string{
			"bin/it.sh": "\uFEFF#!/bin/bash -e\r\necho printed\r\nexport out=\"$text|${unset-none}|$list|$(<../page)|$(<\"$file\")\"\r\nplain=1\r\n",
			"page":      "page",
		})
		attached := newJob(t, "", map[string]string{"data": "attached"}).Files
		job.Host, job.Unset, job.Outputs, job.Attached = host, []string{"unset"}, []string{"out", "plain", "inherited"}, []string{attached}
		job.Inputs = map[string]any{"text": text, "list": []any{"a", true}, "file": filepath.Join(attached, "data")}
		outputs, err := Bash{}.Run(t.Context(), job)
		check(t, err)
		want(t, outputs, map[string]any{"out": text + `|none|["a",true]|page|attached`})
		wantIn(t, logOf(job), "printed")
	})
}

func TestPromptFails(t *testing.T) {
	hereAndOnHost(t, func(t *testing.T, host *Host) {
		job := newJob(t, "it.sh", map[string]string{"it.sh": "read -r answer || read -r answer </dev/tty || exit 7"})
		job.Host = host
		_, err := Bash{}.Run(t.Context(), job)
		wantIn(t, fmt.Sprint(err), "exit status 7")
	})
}

func TestInterruptStopsScriptWithItsChildren(t *testing.T) {
	hereAndOnHost(t, func(t *testing.T, host *Host) {
		marks := filepath.Join(t.TempDir(), "marks")
		job := newJob(t, "it.sh", map[string]string{"it.sh": `(trap 'echo stopped >"$marks"; exit' TERM; echo running >"$marks"; sleep 100 & wait)`})
		job.Host, job.Inputs = host, map[string]any{"marks": marks}
		ctx, interrupt := context.WithCancel(t.Context())
		done := make(chan error)
		go func() {
			_, err := Bash{}.Run(ctx, job)
			done <- err
		}()
		await(t, func() bool { return read(marks) == "running\n" })
		interrupt()
		if <-done == nil {
			t.Error("an interrupted script succeeded")
		}
		await(t, func() bool { return read(marks) == "stopped\n" })
	})
}

func TestInputsStayOutOfArgumentsAndFilesAreCleaned(t *testing.T) {
	host, home := fakeHost(t, "")
	job := newJob(t, "it.sh", map[string]string{"it.sh": "true"})
	job.Host, job.Inputs = host, map[string]any{"password": "s3cr3t"}
	_, err := Bash{}.Run(t.Context(), job)
	check(t, err)
	calls := read(filepath.Join(home, "calls"))
	wantIn(t, calls, "BatchMode=yes", "-p 2222 -l admin vm.invalid")
	if strings.Contains(calls, "s3cr3t") {
		t.Error(calls)
	}
	want(t, read(filepath.Join(home, "work/it/it.sh")), "true")
	check(t, Bash{}.Clean(t.Context(), job))
	if _, err := os.Stat(filepath.Join(home, "work")); err == nil {
		t.Error("the folder stays")
	}
}

func TestWaitingForAHost(t *testing.T) {
	for _, c := range []struct {
		said    string
		isNew   bool
		timeout time.Duration
		remedy  string
	}{
		{said: "Connection refused"},
		{said: "Permission denied (publickey)", isNew: true},
		{said: "Permission denied (publickey)", remedy: "--ssh-user"},
		{said: "Host key verification failed", isNew: true, remedy: "ssh-keygen -R"},
		{said: "Connection refused", isNew: true, timeout: time.Nanosecond, remedy: "--timeout"},
	} {
		host, _ := fakeHost(t, fmt.Sprintf("mkdir once 2>/dev/null && { echo %q >&2; exit 255; }", c.said))
		job := newJob(t, "it.sh", map[string]string{"it.sh": "true"})
		job.Host, job.Timeout, host.New = host, c.timeout, c.isNew
		_, err := Bash{}.Run(t.Context(), job)
		wantIn(t, fmt.Sprint(err), c.remedy)
		if errors.Is(err, ErrUnreachable) != (c.remedy != "") || c.remedy == "" && err != nil {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestScriptIsNotRepeatedAfterALostConnection(t *testing.T) {
	host, home := fakeHost(t, `[[ $* != *remote.bash* ]] || exit 255`)
	job := newJob(t, "it.sh", map[string]string{"it.sh": "true"})
	job.Host = host
	if _, err := (Bash{}).Run(t.Context(), job); err == nil || errors.Is(err, ErrUnreachable) {
		t.Errorf("want a failure of a script that may have begun, have %v", err)
	}
	want(t, strings.Count(read(filepath.Join(home, "calls")), "remote.bash"), 1)
}
