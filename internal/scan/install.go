package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/hashicorp/go-version"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"terraform.local/nubes/internal/scan/emit"
	"terraform.local/nubes/internal/scan/recipe"
	"terraform.local/nubes/internal/tfcli"
)

// source is a provider as required_providers names it.
type source struct {
	name, address, constraint string
	// advice follows a failure to install it.
	advice string
	recipe *recipe.Recipe
}

// sourceOf takes what the target leaves open from the folder that is added to.
func (s *scanner) sourceOf(target Target) (source, error) {
	name := strings.ToLower(target.Provider)
	from, err := parseSource(cmp.Or(s.folder.sources[name], target.Provider), cmp.Or(target.Version, s.folder.versions[path.Base(name)]), s.recipes)
	for i, file := range s.recipes {
		if err == nil && file.Source != "" && !strings.EqualFold(path.Base(file.Source), from.name) {
			err = fmt.Errorf("%s is a recipe for %s, not for %s", s.RecipeFiles[i], file.Source, target.Provider)
		}
	}
	return from, err
}

// parseSource leaves a short address short, so that each CLI looks in its own default registry.
func parseSource(provider, constraint string, own []*recipe.File) (source, error) {
	parsed, err := tfaddr.ParseProviderSource(provider)
	if err != nil {
		return source{}, optionErrorf("%q is not a provider: give a name, namespace/name or host/namespace/name", provider)
	}
	if _, err := version.NewConstraint(constraint); err != nil && constraint != "" {
		return source{}, optionErrorf("--version %q is not a version or a constraint such as \"~> 6.0\"", constraint)
	}
	s := source{name: parsed.Type, address: strings.ToLower(provider), constraint: constraint}
	if s.recipe, err = recipe.For(s.name, own); err != nil {
		return source{}, err
	}
	if !strings.Contains(provider, "/") {
		s.address, s.advice = cmp.Or(s.recipe.Source, "hashicorp/"+s.name), s.recipe.NotInstalled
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

// pinned is the constraint for the code.
func (i *installation) pinned() string {
	// Only an exact constraint selects a prerelease.
	if parts := strings.Split(i.version, "."); i.constraint == "" && len(parts) == 3 && !strings.ContainsAny(parts[2], "-+") {
		return "~> " + parts[0] + "." + parts[1]
	}
	return cmp.Or(i.constraint, i.version)
}

// install has the CLI fetch a provider once, so that the user's mirrors, cache and credentials apply.
func (s *scanner) install(ctx context.Context, from source) (*installation, error) {
	if installed := s.installed[from.address]; installed != nil {
		return installed, nil
	}
	dir, err := os.MkdirTemp(s.work, from.name)
	if err != nil {
		return nil, err
	}
	cli, err := tfcli.Find(s.CLI, "--cli", tfcli.Terraform, tfcli.OpenTofu)
	if err != nil {
		return nil, err
	}
	requirements := emit.Requirements(&emit.Provider{Name: from.name, Source: from.address, Constraint: from.constraint})
	if err := os.WriteFile(filepath.Join(dir, emit.ProvidersFile), []byte(requirements), 0o600); err != nil {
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
		installed.version, installed.executable = selected, tfcli.Fetched(dir, address, selected)
		if installed.executable != "" {
			s.installed[from.address] = installed
			return installed, nil
		}
	}
	return nil, fmt.Errorf("%s init installed no executable of %s for %s_%s; if the CLI's settings have dev_overrides for it, use a mirror instead",
		cli.Name(), from.address, runtime.GOOS, runtime.GOARCH)
}

var firstWithIdentity = version.Must(version.NewVersion("1.12.0"))
