package scan

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/hashicorp/go-version"
	tfaddr "github.com/hashicorp/terraform-registry-address"
)

// source is a provider as required_providers names it.
type source struct {
	name, address, constraint string
	// advice follows a failure to install it.
	advice string
}

// parseSource leaves a short address short, so that each CLI looks in its own default registry.
func parseSource(provider, constraint string) (source, error) {
	parsed, err := tfaddr.ParseProviderSource(provider)
	if err != nil {
		return source{}, optionErrorf("%q is not a provider: give a name, namespace/name or host/namespace/name", provider)
	}
	if _, err := version.NewConstraint(constraint); err != nil && constraint != "" {
		return source{}, optionErrorf("--version %q is not a version or a constraint such as \"~> 6.0\"", constraint)
	}
	s := source{name: parsed.Type, address: strings.ToLower(provider), constraint: constraint}
	if !strings.Contains(provider, "/") {
		hints, err := loadHints(s.name)
		if err != nil {
			return source{}, err
		}
		if s.address, s.advice = hints.Source, hints.NotInstalled; s.address == "" {
			s.address = "hashicorp/" + s.name
		}
	}
	return s, nil
}

// installation is a provider that the user's CLI has installed.
type installation struct {
	source
	executable, version string
	cliVersion          string
	importsByIdentity   bool
}

// install has the CLI fetch the provider into dir, so that the user's mirrors, cache and credentials apply.
func install(ctx context.Context, cli string, from source, dir string) (*installation, error) {
	cli, err := findCLI(cli)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(dir, providersFile), []byte(renderRequirements(from.name, from)), 0o600); err != nil {
		return nil, err
	}
	data := filepath.Join(dir, ".terraform")
	run := func(args ...string) ([]byte, error) {
		// The CLI starts in the user's folder, where a relative path of its settings or a version manager's file applies.
		cmd := exec.CommandContext(ctx, cli, append([]string{"-chdir=" + dir}, args...)...)
		// Arguments and folders meant for the user's own configuration do not apply to this one.
		cmd.Env = append(os.Environ(), "TF_DATA_DIR="+data, "TF_CLI_ARGS=", "TF_WORKSPACE=", "CHECKPOINT_DISABLE=1")
		var stderr bytes.Buffer
		cmd.Stderr = &stderr
		stdout, err := cmd.Output()
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w\n%s", filepath.Base(cli), args[0], err, bytes.TrimSpace(stderr.Bytes()))
		}
		return stdout, nil
	}

	if _, err := run("init", "-backend=false", "-input=false", "-no-color"); err != nil {
		return nil, fmt.Errorf("install the provider %s: %w%s", from.address, err, strings.TrimRight("\n"+from.advice, "\n"))
	}
	banner, err := run("version")
	if err != nil {
		return nil, err
	}
	text, err := run("version", "-json")
	if err != nil {
		return nil, err
	}
	var versions struct {
		CLI       *version.Version  `json:"terraform_version"`
		Providers map[string]string `json:"provider_selections"`
	}
	if err := json.Unmarshal(text, &versions); err != nil || versions.CLI == nil {
		return nil, fmt.Errorf("%s does not answer \"version -json\" as Terraform and OpenTofu do; name one of them with --cli", cli)
	}
	installed := &installation{
		source:            from,
		cliVersion:        versions.CLI.String(),
		importsByIdentity: bytes.HasPrefix(banner, []byte("Terraform")) && versions.CLI.Core().GreaterThanOrEqual(firstWithIdentity),
	}
	for address, selected := range versions.Providers {
		installed.version = selected
		folder := filepath.Join(data, "providers", filepath.FromSlash(address), selected, runtime.GOOS+"_"+runtime.GOARCH)
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), "terraform-provider-"+from.name) && !entry.IsDir() {
				installed.executable = filepath.Join(folder, entry.Name())
				return installed, nil
			}
		}
	}
	return nil, fmt.Errorf("%s init installed no executable of %s for %s_%s; if the CLI's settings have dev_overrides for it, use a mirror instead",
		filepath.Base(cli), from.address, runtime.GOOS, runtime.GOARCH)
}

var firstWithIdentity = version.Must(version.NewVersion("1.12.0"))

func findCLI(given string) (string, error) {
	names := []string{"terraform", "tofu"}
	if given != "" {
		names = []string{given}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	if given != "" {
		return "", fmt.Errorf("--cli %s: no such executable", given)
	}
	return "", errors.New("neither terraform nor tofu is on PATH; install one, or name it with --cli")
}
