package recipe

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"terraform.local/nubes/internal/yamlfile"
)

// maxSize bounds a user's file.
const maxSize = 1 << 20

// forAll is the built-in file whose rules hold for every provider. No provider's name has an underscore.
const forAll = "any_provider"

//go:embed builtin/*.yaml
var builtin embed.FS

// File is one recipe, with the places of its keys.
type File struct {
	Recipe
	root *yamlfile.Node
}

// Read reads a user's recipe. The error names each fault with its file and line.
func Read(path string) (*File, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	data, err := yamlfile.ReadAtMost(os.DirFS(filepath.Dir(absolute)), filepath.Base(absolute), maxSize+1)
	if err != nil {
		return nil, fmt.Errorf("--recipe %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	if len(data) > maxSize {
		return nil, fmt.Errorf("--recipe: %s is larger than the limit of %d MiB; is it the right file?", path, maxSize>>20)
	}
	return parse(data, path)
}

// Builtin returns the recipe that is shipped for a provider's name, or nil.
func Builtin(provider string) (*File, error) {
	data, err := builtin.ReadFile("builtin/" + provider + ".yaml")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return parse(data, "built-in "+provider+".yaml")
}

// For returns the built-in recipe of a provider, with the user's own laid over it in turn.
func For(provider string, own []*File) (*Recipe, error) {
	var merged Recipe
	var shipped []*File
	for _, name := range []string{forAll, provider} {
		if file, err := Builtin(name); err != nil {
			return nil, err
		} else if file != nil {
			shipped = append(shipped, file)
		}
	}
	for _, file := range append(shipped, own...) {
		merged = file.over(merged)
	}
	return &merged, nil
}

func parse(data []byte, name string) (*File, error) {
	root, faults := yamlfile.Parse(data, name)
	file := &File{root: root}
	if len(faults) == 0 {
		faults = root.Decode(&file.Recipe)
	}
	if len(faults) == 0 {
		faults = file.complete()
	}
	if err := asError(faults); err != nil {
		return nil, err
	}
	return file, nil
}

func asError(faults []yamlfile.Fault) error {
	slices.SortStableFunc(faults, func(a, b yamlfile.Fault) int {
		return cmp.Or(cmp.Compare(a.Pos.Line, b.Pos.Line), cmp.Compare(a.Cause, b.Cause))
	})
	var errs []error
	for _, fault := range slices.Compact(faults) {
		errs = append(errs, errors.New(fault.String()))
	}
	return errors.Join(errs...)
}

// over adds to a base. Lists are joined, with these entries first; a single value replaces that of the base.
func (r Recipe) over(base Recipe) Recipe {
	return Recipe{
		Source: cmp.Or(r.Source, base.Source), NotInstalled: cmp.Or(r.NotInstalled, base.NotInstalled),
		Config: overlay(r.Config, base.Config),
		Commands: Commands{
			Env: overlay(r.Commands.Env, base.Commands.Env), NotWith: slices.Concat(r.Commands.NotWith, base.Commands.NotWith),
		},
		KeepZeros: r.KeepZeros || base.KeepZeros,
		Within:    slices.Concat(r.Within, base.Within),
		Rewrites:  slices.Concat(r.Rewrites, base.Rewrites),
		Rules:     r.Rules.over(base.Rules),
		Parents:   overlayTypes(r.Parents, base.Parents),
		Types:     overlayTypes(r.Types, base.Types),
	}
}

func (r Rules) over(base Rules) Rules {
	return Rules{
		Skip: slices.Concat(r.Skip, base.Skip), Notes: slices.Concat(r.Notes, base.Notes), Names: slices.Concat(r.Names, base.Names),
		Omit: slices.Concat(r.Omit, base.Omit), OmitIf: overlay(r.OmitIf, base.OmitIf),
		Secrets: slices.Concat(r.Secrets, base.Secrets), Hazards: overlay(r.Hazards, base.Hazards),
		References: overlay(r.References, base.References),
	}
}

func (t Type) over(base Type) Type {
	// A list's templates are written for its parent.
	if len(t.List) == 0 && (len(base.List) > 0 || t.Parent == "") {
		t.Parent, t.List = base.Parent, base.List
	}
	t.Rules, t.OnRequest, t.SecretID = t.Rules.over(base.Rules), cmp.Or(t.OnRequest, base.OnRequest), t.SecretID || base.SecretID
	t.Find, t.ImportIDs = slices.Concat(t.Find, base.Find), slices.Concat(t.ImportIDs, base.ImportIDs)
	t.Exports, t.Details = slices.Concat(t.Exports, base.Exports), slices.Concat(t.Details, base.Details)
	t.Instead, t.Fill, t.Owners = overlay(t.Instead, base.Instead), overlay(t.Fill, base.Fill), overlay(t.Owners, base.Owners)
	t.ZeroIfUnset, t.Empty, t.Last = overlay(t.ZeroIfUnset, base.ZeroIfUnset), cmp.Or(t.Empty, base.Empty), t.Last || base.Last
	return t
}

func overlayTypes(top, base map[string]Type) map[string]Type {
	merged := overlay(nil, base)
	for name, t := range top {
		merged[name] = t.over(base[name])
	}
	return merged
}

func overlay[V any](top, base map[string]V) map[string]V {
	merged := map[string]V{}
	maps.Copy(merged, base)
	maps.Copy(merged, top)
	return merged
}
