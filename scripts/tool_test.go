//go:build unix

package scripts

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"terraform.local/nubes/internal/tftest"
)

func TestMachineWithoutCLIGetsTheVerifiedRelease(t *testing.T) {
	for name, tampered := range map[string]bool{"intact": false, "tampered": true} {
		t.Run(name, func(t *testing.T) {
			machine := newBareMachine(t, tampered)
			path, err := machine.clis()
			if tampered {
				installed, _ := filepath.Glob(filepath.Join(machine.tools, "*", "bin", "*"))
				if err == nil || !strings.Contains(path, "does not match its checksum") || installed != nil {
					t.Fatalf("got %q, %v; installed %v", path, err, installed)
				}
				return
			}
			if content, _ := os.ReadFile(path); err != nil || string(content) != "the program" {
				t.Fatalf("got %q, %v", path, err)
			}
			machine.releases.Close()
			if again, err := machine.clis(); again != path {
				t.Errorf("the second run gave %q, %v", again, err)
			}
		})
	}
}

func TestCLIOnPathIsUsedUnlessTooOld(t *testing.T) {
	machine := newBareMachine(t, false)
	for name, banner := range map[string]string{"tofu": "OpenTofu v1.6.2", "terraform": "Terraform v1.12.0"} {
		tftest.WriteExecutable(t, filepath.Join(machine.bin, name), []byte("#!/bin/sh\necho "+banner+"\n"))
	}
	if got, err := machine.clis(); got != filepath.Join(machine.bin, "terraform") {
		t.Errorf("got %q, %v", got, err)
	}
}

// bareMachine has Go and the basic Unix programs on its PATH, and OpenTofu's releases on loopback.
type bareMachine struct {
	bin, tools, home string
	releases         *httptest.Server
}

func newBareMachine(t *testing.T, tampered bool) bareMachine {
	t.Helper()
	machine := bareMachine{bin: t.TempDir(), tools: t.TempDir(), home: t.TempDir()}
	for program := range strings.FieldsSeq("awk bash curl cut go grep gzip mkdir rm sed sha256sum shasum tar touch") {
		if path, err := exec.LookPath(program); err == nil {
			if err := os.Symlink(path, filepath.Join(machine.bin, program)); err != nil {
				t.Fatal(err)
			}
		}
	}
	// Otherwise the go command starts a process that goes on writing to the home folder.
	if err := os.CopyFS(machine.home, fstest.MapFS{".config/go/telemetry/mode": {Data: []byte("off")}}); err != nil {
		t.Fatal(err)
	}

	archive := tarball(t, "tofu", "the program")
	sum := sha256.Sum256(archive)
	if tampered {
		archive = tarball(t, "tofu", "another program")
	}
	machine.releases = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if prefix, ok := strings.CutSuffix(path.Base(r.URL.Path), "SHA256SUMS"); ok {
			fmt.Fprintf(w, "%064x  %splan9_arm.tar.gz\n%x  %s%s_%s.tar.gz\n", 0, prefix, sum, prefix, runtime.GOOS, runtime.GOARCH)
		} else {
			_, _ = w.Write(archive)
		}
	}))
	t.Cleanup(machine.releases.Close)
	return machine
}

// clis returns the last line that `tool.sh clis` prints.
func (m bareMachine) clis() (string, error) {
	cmd := exec.Command("./tool.sh", "clis")
	cmd.Env = []string{"PATH=" + m.bin, "HOME=" + m.home, "NUBES_TOOLS=" + m.tools, "TOFU_RELEASES=" + m.releases.URL}
	out, err := cmd.CombinedOutput()
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	return lines[len(lines)-1], err
}

func tarball(t *testing.T, name, content string) []byte {
	t.Helper()
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	files := tar.NewWriter(zipped)
	for _, err := range []error{files.AddFS(fstest.MapFS{name: {Data: []byte(content), Mode: 0o755}}), files.Close(), zipped.Close()} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return archive.Bytes()
}
