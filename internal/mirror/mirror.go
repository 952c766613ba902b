// Package mirror puts the provider where Terraform and OpenTofu find it without a registry: in a filesystem mirror.
package mirror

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

// Source is the provider's address in a required_providers block, the same in both CLIs.
const Source = "terraform.local/nubes/nubes"

// Program is the name of the provider's executable, less any extension.
const Program = "terraform-provider-nubes"

// UserDir returns the mirror that both CLIs search when their configuration has no provider_installation block.
func UserDir() (string, error) {
	if runtime.GOOS == "windows" {
		appData, err := os.UserConfigDir()
		return filepath.Join(appData, "terraform.d", "plugins"), err
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".terraform.d", "plugins"), err
}

// Beside returns the provider that lies in the same folder as the given program, following links to the program.
func Beside(program string) (string, error) {
	program, err := filepath.EvalSymlinks(program)
	if err != nil {
		return "", err
	}
	provider := filepath.Join(filepath.Dir(program), executable(Program))
	if _, err := os.Stat(provider); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("there is no provider at %s: keep both programs of the release archive, or of `make build`, in one folder", provider)
	}
	return provider, nil
}

// Path returns where the mirror in dir keeps a version of the provider for this platform.
func Path(dir, version string) string {
	return filepath.Join(dir, filepath.FromSlash(Source), version, runtime.GOOS+"_"+runtime.GOARCH, executable(Program+"_v"+version))
}

// Install copies the provider into the mirror in dir, leaving other versions alone. It reports whether it replaced
// a different build of the same version, whose hash may stand in users' lock files.
func Install(provider, dir, version string) (replaced bool, err error) {
	build, err := os.ReadFile(provider)
	if err != nil {
		return false, err
	}
	target := Path(dir, version)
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
