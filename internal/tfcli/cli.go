// Package tfcli finds and runs Terraform or OpenTofu, and puts the provider where they find it.
package tfcli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// The names of the two programs.
const (
	Terraform = "terraform"
	OpenTofu  = "tofu"
)

// CLI is the absolute path of Terraform or OpenTofu.
type CLI string

// Find returns the program that the user chose, or else the first of the defaults on PATH. setting is the flag or
// variable by which the user chooses, for messages.
func Find(chosen, setting string, defaults ...string) (CLI, error) {
	names := defaults
	if chosen != "" {
		names = []string{chosen}
	}
	for _, name := range names {
		if found, err := exec.LookPath(name); err == nil {
			found, err = filepath.Abs(found)
			return CLI(found), err
		}
	}
	if chosen != "" {
		return "", fmt.Errorf("%s %s: no such executable", setting, chosen)
	}
	return "", fmt.Errorf("neither %s is on PATH; install one, or name it with %s", strings.Join(defaults, " nor "), setting)
}

// Run runs a command on a configuration of ours in dir, and returns its stdout. The error holds its stderr.
func (c CLI) Run(ctx context.Context, dir, command string, args ...string) ([]byte, error) {
	// Folders meant for the user's own configuration do not apply to this one, and generated code has no typos.
	return c.run(ctx, dir, []string{"TF_DATA_DIR=" + dataDir, "TF_WORKSPACE=", "NUBES_SKIP_KEY_CHECK=1"}, command, args...)
}

// PullState returns the state of the user's own configuration in dir, from its backend and workspace.
func (c CLI) PullState(ctx context.Context, dir string) ([]byte, error) {
	return c.run(ctx, dir, nil, "state", "pull")
}

func (c CLI) run(ctx context.Context, dir string, env []string, command string, args ...string) ([]byte, error) {
	// The CLI starts in the user's folder, where a relative path of its settings or a version manager's file applies.
	cmd := exec.CommandContext(ctx, string(c), append([]string{"-chdir=" + dir, command}, args...)...)
	// TF_CLI_ARGS and TF_CLI_ARGS_init hold arguments for the user's own commands.
	inherited := slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "TF_CLI_ARGS") })
	cmd.Env = slices.Concat(inherited, env, []string{"CHECKPOINT_DISABLE=1"})
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w\n%s", c.Name(), command, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout, nil
}

// dataDir is relative to the folder of -chdir.
const dataDir = ".terraform"

// Name returns the program's file name.
func (c CLI) Name() string { return filepath.Base(string(c)) }

// Init fetches the providers of the configuration in dir, through the user's mirrors, cache and credentials.
func (c CLI) Init(ctx context.Context, dir string) error {
	_, err := c.Run(ctx, dir, "init", "-backend=false", "-input=false", "-no-color")
	return err
}

// Versions is what a CLI tells of itself and of an initialized configuration.
type Versions struct {
	// IsTerraform goes by the program's own word, since its file may have any name.
	IsTerraform bool   `json:"-"`
	CLI         string `json:"terraform_version"`
	// Providers maps full source addresses to the selected versions.
	Providers map[string]string `json:"provider_selections"`
}

// ErrNotCLI is the fault of a program that is neither Terraform nor OpenTofu.
var ErrNotCLI = errors.New(`does not answer "version -json" as Terraform and OpenTofu do`)

// Versions asks the CLI about itself and the configuration in dir.
func (c CLI) Versions(ctx context.Context, dir string) (Versions, error) {
	banner, err := c.Run(ctx, dir, "version")
	if err != nil {
		return Versions{}, err
	}
	text, err := c.Run(ctx, dir, "version", "-json")
	if err != nil {
		return Versions{}, err
	}
	versions := Versions{IsTerraform: bytes.HasPrefix(banner, []byte("Terraform"))}
	if err := json.Unmarshal(text, &versions); err != nil || versions.CLI == "" {
		return Versions{}, fmt.Errorf("%s %w", c, ErrNotCLI)
	}
	return versions, nil
}

// Fetched returns the executable that Init put in dir for a provider's full address and version, or "".
func Fetched(dir, address, version string) string {
	folder := packageDir(filepath.Join(dir, dataDir, "providers"), address, version)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "terraform-provider-"+path.Base(address)) && !entry.IsDir() {
			return filepath.Join(folder, entry.Name())
		}
	}
	return ""
}

// packageDir is the unpacked layout that mirrors and data folders share.
func packageDir(root, address, version string) string {
	return filepath.Join(root, filepath.FromSlash(address), version, runtime.GOOS+"_"+runtime.GOARCH)
}
