package scan

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"terraform.local/nubes/internal/plugin"
)

// found is what there is of one type.
type found struct {
	objects []*object
	// failures say why objects may be missing, and unlistable why none were looked for.
	failures   []string
	warnings   []string
	unlistable error
	// causes are the errors of the lists of this type and of its ancestors.
	causes []string
}

// list finds and reads the selected objects. A parent type is listed for its children even if it is not selected.
// It fails if no list worked: an empty result would then replace an earlier scan, and say nothing of the cloud.
func (s *scanner) list(ctx context.Context, chosen selection) ([]*object, error) {
	finders := map[string]func() found{}
	for name, ids := range chosen.ids {
		finders[name] = sync.OnceValue(func() found { return s.findByIDs(ctx, name, ids) })
	}
	var prepare func(name string, descendants []string)
	prepare = func(name string, descendants []string) {
		if finders[name] != nil {
			return
		}
		how, err := s.listingOf(name)
		findable := s.listable(how.parent) || len(chosen.ids[how.parent]) > 0
		if err == nil && how.parent != "" && (!findable || slices.Contains(descendants, how.parent)) {
			err = fmt.Errorf("it is listed for each %s, and those cannot be listed; name them with --ids", how.parent)
		}
		if err != nil {
			finders[name] = func() found { return found{unlistable: err} }
			return
		}
		finders[name] = sync.OnceValue(func() found {
			if how.parent == "" {
				return s.findByList(ctx, name, how, found{objects: []*object{{}}})
			}
			return s.findByList(ctx, name, how, finders[how.parent]())
		})
		if how.parent != "" {
			prepare(how.parent, append(descendants, name))
		}
	}
	for _, name := range chosen.listed {
		prepare(name, nil)
	}

	names := slices.Concat(chosen.listed, slices.Collect(maps.Keys(chosen.ids)))
	// A provider may say what concerns the whole account in its first list only, so that is the same on every run.
	if len(chosen.listed) > 0 {
		finders[chosen.listed[0]]()
	}
	each(-1, names, func(name string) { finders[name]() })
	var objects []*object
	var causes []string
	answered := false
	for _, name := range names {
		result := finders[name]()
		answered = answered || len(result.objects) > 0 || len(result.failures) == 0 && result.unlistable == nil
		objects, causes = append(objects, result.objects...), append(causes, result.causes...)
		for _, failure := range result.failures {
			s.unresolved(Finding{Type: name, Reason: failure})
		}
		for _, warning := range result.warnings {
			s.skipped(Finding{Type: name, Reason: warning})
		}
		if result.unlistable != nil {
			record := s.skipped
			if slices.Contains(chosen.asked, name) {
				record = s.unresolved
			}
			record(Finding{Type: name, Reason: "not listed: " + result.unlistable.Error()})
		}
	}
	if !answered && len(causes) > 0 {
		return nil, fmt.Errorf("no list worked, so nothing is written; check the provider's endpoint and credentials\n%s",
			redact(slices.Min(causes), s.settings.secrets))
	}
	slices.SortFunc(objects, compareObjects)
	return objects, nil
}

func (s *scanner) findByIDs(ctx context.Context, name string, ids []string) found {
	kind, err := s.provider.Resource(name)
	if err != nil {
		return found{failures: []string{err.Error()}}
	}
	var objects []*object
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		objects = append(objects, &object{
			kind: kind, importID: id, secretID: s.hints.Types[name].SecretID,
			identity: cty.NullVal(kind.Identity.Type), values: map[string]string{"id": id},
		})
	}
	each(s.Parallelism, objects, func(o *object) {
		s.readByID(ctx, o)
		s.advance(0)
	})
	return found{objects: objects}
}

func (s *scanner) findByList(ctx context.Context, name string, how listing, parents found) found {
	kind, err := s.provider.Resource(name)
	if err != nil {
		return found{failures: []string{err.Error()}}
	}
	result := found{unlistable: parents.unlistable, causes: slices.Clone(parents.causes)}
	if len(parents.failures) > 0 || slices.ContainsFunc(parents.objects, failedToRead) {
		result.failures = append(result.failures, fmt.Sprintf("objects may be missing, since not every %s could be listed and read", how.parent))
	}
	lists := map[string]map[string]string{}
	for _, parent := range parents.objects {
		for _, template := range how.templates {
			if arguments, ok := expandArguments(template, parent); ok && parent.failure == nil {
				lists[describeArguments(arguments)] = arguments
			}
		}
	}

	var mu sync.Mutex
	byIdentity := map[string]*object{}
	each(s.Parallelism, slices.Collect(maps.Keys(lists)), func(description string) {
		listed, err := s.listOnce(ctx, kind, lists[description])
		mu.Lock()
		defer mu.Unlock()
		if err != nil {
			result.failures = append(result.failures, fmt.Sprintf("the list%s failed: %s", description, err))
			result.causes = append(result.causes, fmt.Sprintf("%s: %s", name, err))
		}
		for _, warning := range listed.Warnings {
			result.warnings = append(result.warnings, warning.String())
		}
		for _, item := range listed.Items {
			key := describeIdentity(item.Identity)
			if twin := byIdentity[key]; twin == nil || item.DisplayName < twin.displayName {
				byIdentity[key] = &object{kind: kind, identity: item.Identity, displayName: item.DisplayName, values: identityValues(item.Identity)}
			}
		}
	})
	result.objects = slices.SortedFunc(maps.Values(byIdentity), compareObjects)
	s.readListed(ctx, result.objects)
	return result
}

func failedToRead(o *object) bool { return o.failure != nil && !errors.Is(o.failure, errVanished) }

func (s *scanner) listOnce(ctx context.Context, kind *plugin.Resource, arguments map[string]string) (plugin.Listing, error) {
	schema, _ := s.provider.ListSchema(kind.Name)
	values := map[string]cty.Value{}
	for name, argument := range arguments {
		field, value := schema.Field(name), cty.StringVal(argument)
		if field == nil {
			return plugin.Listing{}, fmt.Errorf("this version of the provider has no list argument %s", name)
		}
		if field.Type.IsCollectionType() {
			value = cty.TupleVal([]cty.Value{value})
		}
		var err error
		if values[name], err = convert.Convert(value, field.Type); err != nil {
			return plugin.Listing{}, fmt.Errorf("%s: %w", name, err)
		}
	}
	// One more than the limit tells a full list from one that was cut short.
	listed, err := s.provider.List(ctx, kind, values, s.Limit+1)
	if len(listed.Items) > s.Limit {
		listed.Items = listed.Items[:s.Limit]
		return listed, fmt.Errorf("there are more than %d objects; raise --limit to get the rest", s.Limit)
	}
	return listed, err
}

func expandArguments(template map[string]string, parent *object) (map[string]string, bool) {
	arguments := map[string]string{}
	for name, value := range template {
		var ok bool
		if arguments[name], ok = parent.expand(value); !ok {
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
