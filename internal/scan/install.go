package scan

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/hashicorp/go-version"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"terraform.local/nubes/internal/tfcli"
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
func install(ctx context.Context, chosenCLI string, from source, dir string) (*installation, error) {
	cli, err := tfcli.Find(chosenCLI, "--cli", tfcli.Terraform, tfcli.OpenTofu)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(dir, providersFile), []byte(renderRequirements(from.name, from)), 0o600); err != nil {
		return nil, err
	}
	if err := cli.Init(ctx, dir); err != nil {
		return nil, fmt.Errorf("install the provider %s: %w%s", from.address, err, strings.TrimRight("\n"+from.advice, "\n"))
	}
	versions, err := cli.Versions(ctx, dir)
	if errors.Is(err, tfcli.ErrNotCLI) {
		return nil, fmt.Errorf("%w; name one of them with --cli", err)
	} else if err != nil {
		return nil, err
	}
	number, err := version.NewVersion(versions.CLI)
	if err != nil {
		return nil, fmt.Errorf("%s version: %w", cli.Name(), err)
	}
	installed := &installation{
		source:            from,
		cliVersion:        versions.CLI,
		importsByIdentity: versions.IsTerraform && number.Core().GreaterThanOrEqual(firstWithIdentity),
	}
	for address, selected := range versions.Providers {
		if installed.version, installed.executable = selected, tfcli.Fetched(dir, address, selected); installed.executable != "" {
			return installed, nil
		}
	}
	return nil, fmt.Errorf("%s init installed no executable of %s for %s_%s; if the CLI's settings have dev_overrides for it, use a mirror instead",
		cli.Name(), from.address, runtime.GOOS, runtime.GOARCH)
}

var firstWithIdentity = version.Must(version.NewVersion("1.12.0"))
