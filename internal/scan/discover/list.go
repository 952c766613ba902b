package discover

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/plugin"
	"terraform.local/nubes/internal/scan/collect"
)

// listSource asks a list resource of the provider: once for each set of arguments, and each parent if it has one.
type listSource struct {
	*Finder
	kind      *plugin.Resource
	parent    string
	templates []map[string]string
}

func (f *Finder) listable(name string) bool {
	_, ok := f.Provider.ListSchema(name)
	return ok
}

func (s *listSource) Parent() string { return s.parent }

func (s *listSource) Find(ctx context.Context, parents []*Object) (found Found) {
	lists := map[string]map[string]string{}
	for _, parent := range parents {
		if parent.Failure != nil {
			found.Failures = append(found.Failures, incomplete(s.parent))
			continue
		}
		for _, template := range s.templates {
			if arguments, ok := expandArguments(template, parent); ok {
				lists[describeArguments(arguments)] = arguments
			}
		}
	}
	var mu sync.Mutex
	collect.Each(s.Parallelism, slices.Collect(maps.Keys(lists)), func(description string) {
		listed, err := s.list(ctx, lists[description])
		mu.Lock()
		defer mu.Unlock()
		if err != nil && (len(listed.Items) > 0 || !meansEmpty(s.Recipe.Types[s.kind.Name].Empty, err)) {
			found.Failures = append(found.Failures, fmt.Sprintf("the list%s failed: %s", description, err))
			found.Causes = append(found.Causes, fmt.Sprintf("%s: %s", s.kind.Name, err))
		}
		for _, warning := range listed.Warnings {
			found.Warnings = append(found.Warnings, warning.String())
		}
		for _, item := range listed.Items {
			found.Objects = append(found.Objects, &Object{Identity: item.Identity, DisplayName: item.DisplayName})
		}
	})
	return found
}

func (s *listSource) list(ctx context.Context, texts map[string]string) (listed plugin.Listing, err error) {
	schema, _ := s.Provider.ListSchema(s.kind.Name)
	arguments := map[string]cty.Value{}
	for name, text := range texts {
		if arguments[name], err = argument(&schema, name, cty.StringVal(text)); err != nil {
			return listed, err
		}
	}
	// One more than the limit tells a full list from one that was cut short.
	listed, err = s.Provider.List(ctx, s.kind, arguments, s.Limit+1)
	if len(listed.Items) > s.Limit {
		listed.Items, err = listed.Items[:s.Limit], overLimit(s.Limit)
	}
	return listed, err
}

func expandArguments(template map[string]string, parent *Object) (map[string]string, bool) {
	arguments := map[string]string{}
	for name, value := range template {
		var ok bool
		if arguments[name], ok = parent.Expand(value); !ok {
			return nil, false
		}
	}
	return arguments, true
}

func describeArguments(arguments map[string]string) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		pairs = append(pairs, fmt.Sprintf("%s = %q", name, arguments[name]))
	}
	if len(pairs) == 0 {
		return ""
	}
	return " with " + strings.Join(pairs, ", ")
}
