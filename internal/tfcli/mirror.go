package tfcli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/google/renameio/v2/maybe"
)

// ProviderSource is the provider's address in a required_providers block, the same in both CLIs.
const ProviderSource = "terraform.local/nubes/nubes"

// ProviderProgram is the name of the provider's executable, less any extension.
const ProviderProgram = "terraform-provider-nubes"

// UserMirror returns the mirror that both CLIs search when their configuration has no provider_installation block.
func UserMirror() (string, error) {
	if runtime.GOOS == "windows" {
		appData, err := os.UserConfigDir()
		return filepath.Join(appData, "terraform.d", "plugins"), err
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".terraform.d", "plugins"), err
}

// ProviderBeside returns the provider that lies in the same folder as the given program, following links to the program.
func ProviderBeside(program string) (string, error) {
	program, err := filepath.EvalSymlinks(program)
	if err != nil {
		return "", err
	}
	provider := filepath.Join(filepath.Dir(program), executable(ProviderProgram))
	if _, err := os.Stat(provider); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("there is no provider at %s: keep both programs of the release archive, or of `make build`, in one folder", provider)
	}
	return provider, nil
}

// MirrorPath returns where the mirror in dir keeps a version of the provider for this platform.
func MirrorPath(dir, version string) string {
	return filepath.Join(packageDir(dir, ProviderSource, version), executable(ProviderProgram+"_v"+version))
}

// Install copies the provider into the mirror in dir, leaving other versions alone. It reports whether it replaced
// a different build of the same version, whose hash may stand in users' lock files.
func Install(provider, dir, version string) (replaced bool, err error) {
	build, err := os.ReadFile(provider)
	if err != nil {
		return false, err
	}
	target := MirrorPath(dir, version)
	previous, err := os.ReadFile(target)
	replaced = err == nil && !bytes.Equal(previous, build)

	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return false, err
	}
	if err := maybe.WriteFile(target, build, 0o755); err != nil {
		return false, err
	}
	// An atomic write keeps the mode of the file that it replaces.
	return replaced, os.Chmod(target, 0o755)
}

func executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}
