package runner

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"terraform.local/nubes/internal/tftest"
)

// newJob returns a job with the given files, whose warnings go to its log.
func newJob(t *testing.T, entry string, files map[string]string) Job {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	check(t, err)
	t.Cleanup(func() { log.Close() })
	job := Job{Node: "it", Files: filepath.Join(t.TempDir(), "bundle"), Entry: entry, Dir: t.TempDir(), Log: log, Hide: func(any) {}}
	job.Warn = func(text string) { _, _ = log.WriteString("warning: " + text + "\n") }
	for name, text := range files {
		path := filepath.Join(job.Files, name)
		check(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
	}
	return job
}

func logOf(job Job) string { return read(job.Log.Name()) }

// read returns nothing for a file that is absent.
func read(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}

// onPath puts a Bash script before the program of that name.
func onPath(t *testing.T, name, script string) {
	t.Helper()
	dir := t.TempDir()
	tftest.WriteExecutable(t, filepath.Join(dir, name), []byte("#!/usr/bin/env bash\n"+script))
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func await(t *testing.T, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain")
		}
	}
}
