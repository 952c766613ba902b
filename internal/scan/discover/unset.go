package discover

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"terraform.local/nubes/internal/scan/collect"
	"terraform.local/nubes/internal/scan/recipe"
)

// markUnset asks the rows which zeros of the state are real. Objects that came without a row are looked up for one.
func (f *Finder) markUnset(ctx context.Context, all map[string]Found) {
	lacksRow := func(o *Object) bool { return o.row == nil && o.Remote != nil }
	types := collect.Filter(slices.Sorted(maps.Keys(all)), func(name string) bool { return len(f.Recipe.Types[name].ZeroIfUnset) > 0 })
	again := Finder{Provider: f.Provider, Recipe: f.Recipe, Settings: f.Settings, Limit: f.Limit, Parallelism: f.Parallelism, Timeout: f.Timeout, rowsOnly: true}
	lookedUp := again.Find(ctx, collect.Filter(types, func(name string) bool { return slices.ContainsFunc(all[name].Objects, lacksRow) }), nil)
	for _, name := range types {
		withRow := map[string]*Object{}
		for _, o := range slices.Concat(all[name].Objects, lookedUp[name].Objects) {
			if o.row != nil {
				withRow[o.ImportID] = o
			}
		}
		for _, o := range all[name].Objects {
			for argument, path := range f.Recipe.Types[name].ZeroIfUnset {
				if found := withRow[o.ImportID]; found != nil {
					o.MaybeUnset = append(o.MaybeUnset, withoutRealZero(argument, path, f.lookupIn(found))...)
				}
			}
		}
	}
}

// withoutRealZero returns the argument unless the row has a zero at the path. A * in both stands for each entry of a
// list, and becomes its number.
func withoutRealZero(argument, path string, lookup recipe.Lookup) (arguments []string) {
	list, rest, each := strings.Cut(path, "*")
	if !each {
		if value := lookup(path); value == "0" || value == "false" {
			return nil
		}
		return []string{argument}
	}
	for i := 0; lookup(list+strconv.Itoa(i)) != ""; i++ {
		n := strconv.Itoa(i)
		arguments = append(arguments, withoutRealZero(strings.Replace(argument, "*", n, 1), list+n+rest, lookup)...)
	}
	return arguments
}
