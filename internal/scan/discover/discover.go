// Package discover finds the objects of a cloud through sources, reads them, and proves their import IDs. It leaves it
// to its caller which of them are wanted.
package discover

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/zclconf/go-cty/cty"
	"golang.org/x/sync/semaphore"

	"terraform.local/nubes/internal/plugin"
	"terraform.local/nubes/internal/scan/collect"
	"terraform.local/nubes/internal/scan/recipe"
	"terraform.local/nubes/internal/scan/values"
)

// Source is one way to name the objects of one type.
type Source interface {
	// Parent is the type whose objects Find needs, or "".
	Parent() string
	// Find returns objects that have an ImportID or an Identity. Without a Parent, it gets one blank parent.
	Find(ctx context.Context, parents []*Object) Found
}

// Found is what there is of one type.
type Found struct {
	Objects []*Object
	// Failures say why objects may be missing, and Unsearched why a way to look for them could not be taken.
	Failures, Warnings []string
	Unsearched         error
	// Causes are the errors of the calls for this type and for its ancestors.
	Causes []string
}

func (f *Found) add(more Found) {
	f.Objects = append(f.Objects, more.Objects...)
	f.Failures, f.Warnings = append(f.Failures, more.Failures...), append(f.Warnings, more.Warnings...)
	f.Causes = append(f.Causes, more.Causes...)
	if f.Unsearched == nil {
		f.Unsearched = more.Unsearched
	}
}

// Finder finds objects through one configured provider. It serves one call of Find.
type Finder struct {
	Provider *plugin.Provider
	Recipe   *recipe.Recipe
	// Settings are those of the provider, by dotted key.
	Settings          map[string]string
	ImportsByIdentity bool
	// Limit bounds the objects of one list, Parallelism the calls in progress, Timeout a command or a request.
	Limit, Parallelism int
	Timeout            time.Duration
	// Progress is called for each object that is read.
	Progress func()

	// slots bound the commands and requests in progress, and answers spares types that share a call its repeat.
	slots   *semaphore.Weighted
	answers sync.Map
	// rowsOnly reads no object.
	rowsOnly bool
}

// CanFind reports whether the provider or the recipe has a way to look for a type.
func (f *Finder) CanFind(name string) bool { return f.listable(name) || len(f.finds(name)) > 0 }

func (f *Finder) finds(name string) []recipe.Find {
	return slices.Concat(f.Recipe.Types[name].Find, f.Recipe.Parents[name].Find)
}

// sourcesOf returns the ways that can be taken, and an error if another cannot.
func (f *Finder) sourcesOf(name string) (sources []Source, err error) {
	if f.listable(name) {
		var list *listSource
		if list, err = f.listOf(name); err == nil {
			sources = append(sources, list)
		}
	}
	for _, find := range f.finds(name) {
		if source, unusable := f.recipeSource(name, find); unusable != nil {
			err = unusable
		} else {
			sources = append(sources, source)
		}
	}
	return sources, err
}

// Find finds and reads the objects of some types. A type that has a given source takes no other. A parent type is
// searched for its children even if it is not named.
func (f *Finder) Find(ctx context.Context, types []string, given map[string]Source) map[string]Found {
	f.slots = semaphore.NewWeighted(int64(f.Parallelism))
	finders := map[string]func() Found{"": func() Found { return Found{Objects: []*Object{{}}} }}
	var prepare func(name string, descendants []string)
	prepare = func(name string, descendants []string) {
		if finders[name] != nil {
			return
		}
		sources, err := []Source{given[name]}, error(nil)
		if given[name] == nil {
			sources, err = f.sourcesOf(name)
		}
		lineage := append(slices.Clone(descendants), name)
		nested := collect.Filter(sources, func(source Source) bool { return source.Parent() == name })
		sources = collect.Filter(sources, func(source Source) bool {
			parent := source.Parent()
			if parent == name {
				return false
			}
			if parent != "" && (given[parent] == nil && !f.CanFind(parent) || slices.Contains(lineage, parent)) {
				err = fmt.Errorf("it is listed for each %s, and those cannot be listed; name them with --ids", parent)
				return false
			}
			prepare(parent, lineage)
			return true
		})
		finders[name] = sync.OnceValue(func() Found {
			found := Found{Unsearched: err}
			for _, source := range sources {
				found.add(ask(ctx, source, finders[source.Parent()]()))
			}
			return f.read(ctx, name, f.descend(ctx, nested, found))
		})
	}
	for _, name := range types {
		prepare(name, nil)
	}

	// A provider may say what concerns the whole account in its first list only, so that is the same on every run.
	if i := slices.IndexFunc(types, func(name string) bool { return given[name] == nil && f.listable(name) }); i >= 0 {
		finders[types[i]]()
	}
	collect.Each(-1, types, func(name string) { finders[name]() })
	all := map[string]Found{}
	for _, name := range types {
		all[name] = finders[name]()
	}
	if !f.rowsOnly {
		f.skipByState(all)
		f.markUnset(ctx, all)
	}
	return all
}

func ask(ctx context.Context, source Source, parents Found) Found {
	found := Found{Unsearched: parents.Unsearched, Causes: slices.Clone(parents.Causes)}
	if len(parents.Failures) > 0 {
		found.Failures = []string{incomplete(source.Parent())}
	}
	found.add(source.Find(ctx, collect.Filter(parents.Objects, func(o *Object) bool { return !errors.Is(o.Failure, ErrVanished) })))
	return found
}

// descend finds objects under others of their own type, as folders are, to any depth.
func (f *Finder) descend(ctx context.Context, sources []Source, found Found) Found {
	seen := map[string]bool{}
	for done := 0; done < len(found.Objects) && len(sources) > 0; {
		if len(seen) > f.Limit {
			found.Failures = append(found.Failures, overLimit(f.Limit).Error())
			break
		}
		fresh := collect.Filter(found.Objects[done:], func(o *Object) bool {
			known := seen[o.Key()]
			seen[o.Key()] = true
			return !known
		})
		done = len(found.Objects)
		for _, source := range sources {
			found.add(source.Find(ctx, fresh))
		}
	}
	return found
}

func incomplete(parent string) string {
	return fmt.Sprintf("objects may be missing, since not every %s could be listed and read", parent)
}

// read reads what the sources named, each object once.
func (f *Finder) read(ctx context.Context, name string, found Found) Found {
	found.Failures = slices.Compact(slices.Sorted(slices.Values(found.Failures)))
	slices.SortStableFunc(found.Objects, compareKeys)
	found.Objects = slices.CompactFunc(found.Objects, func(a, b *Object) bool { return a.Key() == b.Key() })
	if _, onlyParent := f.Recipe.Parents[name]; onlyParent || f.rowsOnly {
		return found
	}
	kind, err := f.Provider.Resource(name)
	if err != nil {
		return Found{Failures: []string{err.Error()}}
	}
	var listed, named []*Object
	for _, o := range found.Objects {
		o.Kind = kind
		if o.ImportID == "" {
			o.Values, listed = values.Members(o.Identity), append(listed, o)
			continue
		}
		o.Identity, o.Values, o.SecretID = cty.NullVal(kind.Identity.Type), map[string]string{"id": o.ImportID}, f.Recipe.Types[name].SecretID
		if o.Skipped = f.skipByRow(o); o.Skipped == "" {
			named = append(named, o)
		}
	}
	f.readListed(ctx, listed)
	collect.Each(f.Parallelism, named, func(o *Object) { f.readByID(ctx, o) })

	// A recipe only adds to a list.
	seen := map[string]bool{}
	for _, o := range listed {
		seen[o.Key()], seen[values.DescribeIdentity(o.Identity)] = true, true
	}
	found.Objects = slices.DeleteFunc(found.Objects, func(o *Object) bool {
		return o.row != nil && (o.row.probeFoundNothing(o.Failure) || seen[o.ImportID] || seen[values.DescribeIdentity(o.Identity)])
	})
	return found
}
