package tfcli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestInstallKeepsOtherVersionsAndReportsAReplacedBuild(t *testing.T) {
	dir, provider := t.TempDir(), filepath.Join(t.TempDir(), ProviderProgram)
	for _, step := range []struct {
		version, build string
		replaced       bool
	}{{"1.0.0", "a", false}, {"1.1.0", "b", false}, {"1.1.0", "b", false}, {"1.1.0", "c", true}} {
		if err := os.WriteFile(provider, []byte(step.build), 0o600); err != nil {
			t.Fatal(err)
		}
		if replaced, err := Install(provider, dir, step.version); err != nil || replaced != step.replaced {
			t.Errorf("%+v: got %v, %v", step, replaced, err)
		}
	}
	for version, want := range map[string]string{"1.0.0": "a", "1.1.0": "c"} {
		if got, err := os.ReadFile(MirrorPath(dir, version)); string(got) != want {
			t.Errorf("%s: got %q, %v", version, got, err)
		}
	}
}

func TestBesideFollowsALinkToTheProgram(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	program, provider, link := filepath.Join(dir, "nubes"), filepath.Join(dir, executable(ProviderProgram)), filepath.Join(t.TempDir(), "nubes")
	for _, err := range []error{os.WriteFile(program, nil, 0o755), os.Symlink(program, link)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	if _, err := ProviderBeside(link); err == nil || !strings.Contains(err.Error(), "no provider at "+provider) {
		t.Errorf("without a provider, got %v", err)
	}
	if err := os.WriteFile(provider, nil, 0o755); err != nil {
		t.Fatal(err)
	}
	if got, err := ProviderBeside(link); got != provider {
		t.Errorf("got %q, %v", got, err)
	}
}
