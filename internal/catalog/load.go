package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	embedded "terraform.local/nubes/catalog"
	"terraform.local/nubes/internal/spec"
)

// DirVariable is the environment variable that names a folder of specs to lay over the built-in ones.
const DirVariable = "NUBES_CATALOG_DIR"

type sources struct {
	specs     []*spec.Service
	overrides map[string]*override
	// commons holds, by service, a common override that takes the place of the usual one.
	commons map[string]*override
}

var builtinSources = sync.OnceValues(parseBuiltin)

// parseBuiltin reads the files side by side, since YAML takes most of the provider's start.
func parseBuiltin() (sources, error) {
	names, _ := fs.Glob(embedded.Files, "services/*.yaml") // the pattern is sound
	from := sources{specs: make([]*spec.Service, len(names))}
	var group errgroup.Group
	group.Go(func() (err error) {
		from.overrides, err = readOverrides(embedded.Files, "overrides", "catalog/overrides")
		return err
	})
	for i, name := range names {
		group.Go(func() error {
			content, err := embedded.Files.ReadFile(name)
			if err == nil {
				from.specs[i], err = spec.Parse(name, content)
			}
			return err
		})
	}
	err := group.Wait()
	return from, err
}

var builtin = sync.OnceValues(func() (*Catalog, error) {
	from, err := builtinSources()
	if err != nil {
		return nil, err
	}
	return from.build()
})

// Builtin returns the catalog that is embedded in the program.
func Builtin() (*Catalog, error) { return builtin() }

// FromEnv returns the built-in catalog, under the overlay that DirVariable names if it is set.
func FromEnv() (*Catalog, error) {
	dir := os.Getenv(DirVariable)
	if dir == "" {
		return Builtin()
	}
	loaded, err := Load(dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", DirVariable, err)
	}
	return loaded, nil
}

// Load lays a folder of specs, with the overrides in its subfolder of that name, over the built-in catalog.
// An overlay only adds: whatever is valid without it stays valid.
func Load(dir string) (*Catalog, error) {
	base, err := Builtin()
	if err != nil {
		return nil, err
	}
	specs, err := spec.ReadFolder(dir)
	if err != nil {
		return nil, err
	}
	overrides, err := readOverrides(os.DirFS(dir), "overrides", filepath.ToSlash(filepath.Join(dir, "overrides")))
	if err != nil {
		return nil, err
	}
	from, _ := builtinSources() // Builtin has reported any fault
	if from, err = from.overlaid(sources{specs: specs, overrides: overrides}, base); err != nil {
		return nil, err
	}
	loaded, err := from.build()
	if err != nil {
		return nil, err
	}
	markAdditions(loaded, base)
	return loaded, nil
}

// FromSpecs builds a catalog of exactly these services. Built-in overrides apply as far as they fit.
func FromSpecs(specs []*spec.Service) (*Catalog, error) {
	from, err := builtinSources()
	if err != nil {
		return nil, err
	}
	built, faults := sources{specs: specs, overrides: from.overrides}.assemble()
	return built, errors.Join(faults.inSpecs...)
}

func (from sources) build() (*Catalog, error) {
	built, faults := from.assemble()
	if err := errors.Join(slices.Concat(faults.inSpecs, faults.inOverrides)...); err != nil {
		return nil, err
	}
	return built, nil
}

type faults struct{ inSpecs, inOverrides []error }

func (from sources) assemble() (*Catalog, *faults) {
	common, found := from.overrides[commonOverride], &faults{}
	built := &Catalog{}
	ids := map[string]int{"*": AnyService}
	for _, raw := range from.specs {
		ids[raw.Name] = raw.ID
	}
	var builders []*builder
	for _, raw := range from.specs {
		b := &builder{raw: raw, own: cmp.Or(from.overrides[raw.Name], &override{}), common: cmp.Or(from.commons[raw.Name], common), serviceIDs: ids, faults: found}
		built.Services = append(built.Services, b.service())
		builders = append(builders, b)
	}
	for _, b := range builders {
		b.checkReferents(built)
	}
	for _, name := range sortedKeys(from.overrides) {
		if name != commonOverride && ids[name] == 0 {
			found.inOverrides = append(found.inOverrides, from.overrides[name].fault("no service is called "+name+"; name the file after one"))
		}
	}
	slices.SortFunc(built.Services, func(a, b *Service) int { return cmp.Compare(a.Name, b.Name) })
	found.inSpecs = append(found.inSpecs, typeClashes(built)...)
	return built, found
}

// typeClashes finds services whose names, alone or with a subresource's, would name one resource type twice.
func typeClashes(built *Catalog) (clashes []error) {
	taken := map[string]string{"service_operation": "the provider", "instances": "the provider", "realms": "the provider"}
	for _, service := range built.Services {
		for _, resourceType := range service.types {
			name := resourceType.Name
			if owner, clash := taken[name]; clash {
				clashes = append(clashes, &spec.Error{File: service.Spec.File, Line: 1,
					Cause: fmt.Sprintf("the type nubes_%s already belongs to %s; give the service another name", name, owner)})
			}
			taken[name] = "service " + service.Name
		}
	}
	return clashes
}
