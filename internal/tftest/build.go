package tftest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"terraform.local/nubes/internal/tfcli"
)

// Nubes returns the path of the nubes program.
func Nubes(t testing.TB) string {
	t.Helper()
	path, err := buildNubes()
	check(t, err)
	return path
}

// Provider returns the path of the provider, which lies in the same folder as Nubes.
func Provider(t testing.TB) string {
	t.Helper()
	path, err := buildProvider()
	check(t, err)
	return path
}

// Root returns the root of the repository.
func Root(t testing.TB) string {
	t.Helper()
	check(t, errRoot)
	return root
}

var (
	root, errRoot = findRoot() // at start, before a test changes directory
	buildNubes    = sync.OnceValues(func() (string, error) { return build("nubes") })
	buildProvider = sync.OnceValues(func() (string, error) { return build(tfcli.ProviderProgram) })
)

func findRoot() (string, error) {
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir, nil
		}
	}
	return "", errors.Join(errors.New("the tests must run inside the repository"), err)
}

// build keeps its output between runs, since the go command does not link a program that is up to date.
func build(program string) (string, error) {
	if errRoot != nil {
		return "", errRoot
	}
	dependOnSources()
	if dir := os.Getenv("NUBES_TEST_BIN"); dir != "" {
		return exec.LookPath(filepath.Join(dir, program))
	}
	dir := filepath.Join(root, ".tools", "test-bin")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, program+".lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()

	cmd := exec.Command("go", "build", "-o", dir, "./cmd/"+program)
	cmd.Dir = root
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", program, err, out)
	}
	return exec.LookPath(filepath.Join(dir, program))
}

// dependOnSources lists the programs' source folders, because `go test` reuses a result until something that the
// test process itself has read changes.
func dependOnSources() {
	for _, dir := range []string{"catalog", "cmd", "internal"} {
		_ = filepath.WalkDir(filepath.Join(root, dir), func(string, fs.DirEntry, error) error { return nil })
	}
}

// writeLauncher stands a script in a mirror in place of a provider. The CLIs hash a provider on every run, which for
// the binary itself would take longer than the rest of the run.
func writeLauncher(t testing.TB, path, program string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	script := "#!/bin/sh\nexec '" + strings.ReplaceAll(program, "'", `'\''`) + `' "$@"` + "\n"
	WriteExecutable(t, path, []byte(script))
}

// WriteExecutable writes a program that can be run at once, even while parallel tests start processes.
func WriteExecutable(t testing.TB, path string, content []byte) {
	t.Helper()
	check(t, withoutForks(func() error { return os.WriteFile(path, content, 0o755) }))
}
