package discover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/plugin"
	"terraform.local/nubes/internal/scan/collect"
	"terraform.local/nubes/internal/scan/recipe"
	"terraform.local/nubes/internal/scan/values"
)

// Known is an object that need not be searched for. It has an import ID, or the attributes that a Terraform state has
// Stored for it. Label, if set, is what the resource is to be called.
type Known struct {
	ID, Label string
	Stored    cty.Value
	Protected bool
}

// KnownSource returns the Source of some objects of one type.
func (f *Finder) KnownSource(name string, objects []Known) Source {
	return knownSource{f, name, objects}
}

type knownSource struct {
	*Finder
	name    string
	objects []Known
}

func (knownSource) Parent() string { return "" }

func (s knownSource) Find(ctx context.Context, _ []*Object) (found Found) {
	objects := make([]*Object, len(s.objects))
	for i, known := range s.objects {
		objects[i] = &Object{ImportID: known.ID, Label: known.Label, Stored: known.Stored, Protected: known.Protected}
	}
	collect.Each(s.Parallelism, objects, func(o *Object) {
		if o.ImportID == "" {
			o.ImportID, o.Failure = s.importID(ctx, o.Stored)
		}
	})
	for _, o := range objects {
		if o.Failure != nil {
			found.Failures = append(found.Failures, fmt.Sprintf("%s could not be read: %v", o.Label, o.Failure))
		} else {
			found.Objects = append(found.Objects, o)
		}
	}
	return found
}

// importID returns an ID whose import yields the stored object. A state does not hold one, and its id is often another.
func (s knownSource) importID(ctx context.Context, stored cty.Value) (string, error) {
	kind, err := s.Provider.Resource(s.name)
	if err != nil {
		return "", err
	}
	forms := slices.Concat(s.Recipe.Types[s.name].ImportIDs, []string{"{id}", "{arn}", "{name}"}, joins(requiredParts(kind)))
	var first error
	tried := map[string]bool{}
	for _, form := range forms {
		id, missing := recipe.Expand(form, func(path string) string { return values.TextAt(stored, path) })
		if missing != "" || tried[id] {
			continue
		}
		tried[id] = true
		for _, candidate := range append([]string{id}, s.rewrites(id)...) {
			remote, err := s.Provider.ImportByID(ctx, kind, candidate)
			if err == nil && s.isStored(kind, remote.State, stored) {
				return candidate, nil
			}
			first = cmp.Or(first, err, errors.New("its import ID leads to another object; check the provider's account and region"))
		}
	}
	if first == nil || s.Recipe.Types[s.name].SecretID { // an error may quote the ID
		first = errors.New("no import ID that works was found; give its form under import_ids in a recipe")
	}
	return "", first
}

// isStored reports whether an import yielded the stored object. Some types make up their id at each import, or have none.
func (s knownSource) isStored(kind *plugin.Resource, imported, stored cty.Value) bool {
	same := func(path string) bool {
		return values.TextAt(stored, path) != "" && values.TextAt(stored, path) == values.TextAt(imported, path)
	}
	differs := func(path string) bool {
		return values.TextAt(stored, path) != "" && values.TextAt(imported, path) != "" && !same(path)
	}
	var required []string
	for _, part := range requiredParts(kind) {
		required = append(required, recipe.Paths(part)...)
	}
	if differs("arn") || slices.ContainsFunc(s.Recipe.Within, differs) {
		return false
	}
	return same("id") || slices.ContainsFunc(required, same) && !slices.ContainsFunc(required, differs)
}
