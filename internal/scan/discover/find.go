package discover

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"terraform.local/nubes/internal/scan/collect"
	"terraform.local/nubes/internal/scan/recipe"
	"terraform.local/nubes/internal/secret"
)

// maxAnswer bounds the output of a command, and each page of a GET.
const maxAnswer = 64 << 20

var (
	errTooLarge = fmt.Errorf("the answer is larger than the limit of %d MiB", maxAnswer>>20)
	errEndless  = errors.New("its pages do not come to an end; check paging")
)

// findSource follows one find of a recipe.
type findSource struct {
	*Finder
	typeName string
	find     *recipe.Find
	// what names the call in messages, and rows makes it.
	what string
	rows func(context.Context, *filler) ([]row, error)
}

func (f *Finder) recipeSource(typeName string, find recipe.Find) (Source, error) {
	s := &findSource{Finder: f, typeName: typeName, find: &find}
	switch {
	case find.Data != "":
		source, err := f.Provider.DataSource(find.Data)
		if err != nil {
			return nil, err
		}
		s.what = "the data source " + find.Data
		s.rows = func(ctx context.Context, fill *filler) ([]row, error) { return s.readData(ctx, source, fill) }
	case len(find.Command) > 0:
		for _, key := range slices.Sorted(maps.Keys(f.Settings)) {
			if slices.Contains(f.Recipe.Commands.NotWith, recipe.Root(key)) {
				return nil, fmt.Errorf("it takes the program %s, to which the setting %s cannot be passed on; "+
					"use the provider's environment variables instead", find.Command[0], recipe.Root(key))
			}
		}
		s.what, s.rows = "the command "+find.Command[0], s.run
	case find.Get != "":
		s.what, s.rows = fmt.Sprintf("the GET at %s:%d", find.At.File, find.At.Line), s.get
	default:
		s.what = "the probe"
		s.rows = func(context.Context, *filler) ([]row, error) { return []row{{}}, nil }
	}
	return s, nil
}

func (s *findSource) Parent() string { return s.find.Parent }

func (s *findSource) Find(ctx context.Context, parents []*Object) (found Found) {
	var mu sync.Mutex
	collect.Each(s.Parallelism, parents, func(parent *Object) {
		objects, err := s.findUnder(ctx, parent)
		mu.Lock()
		defer mu.Unlock()
		found.Objects = append(found.Objects, objects...)
		if err != nil {
			what := s.what
			if s.find.Parent != "" {
				what += fmt.Sprintf(" for %s %q", s.find.Parent, parent.ShownID())
			}
			found.Failures = append(found.Failures, fmt.Sprintf("%s failed: %s", what, err))
			found.Causes = append(found.Causes, fmt.Sprintf("%s: %s failed: %s", s.typeName, s.what, err))
		}
	})
	if s.find.Parent != "" {
		// An object that several parents yield is the first one's on every run.
		slices.SortStableFunc(found.Objects, func(a, b *Object) int { return compareKeys(a.Parent, b.Parent) })
	}
	return found
}

// findUnder returns what it could get, even beside an error.
func (s *findSource) findUnder(ctx context.Context, parent *Object) ([]*Object, error) {
	if s.find.Parent == "" {
		parent = nil
	}
	call := &Object{Parent: parent, row: &row{}}
	var wanted bool
	if call.row.groups, wanted = s.find.BeforeRows().Match(s.lookupIn(call)); !wanted {
		return nil, nil
	}
	fill := &filler{lookup: s.lookupIn(call)}
	rows, err := s.rows(ctx, fill)
	switch {
	case err != nil && len(rows) == 0 && meansEmpty(s.find.Empty, err):
		err = nil
	case err != nil:
		err = errors.New(fill.secrets.Redact(err.Error()))
	case len(rows) > s.Limit:
		rows, err = rows[:s.Limit], overLimit(s.Limit)
	}

	var objects []*Object
	for _, row := range rows {
		row.find = s.find
		o := &Object{Parent: parent, row: &row}
		if row.groups, wanted = s.find.Match(s.lookupIn(o)); !wanted {
			continue
		}
		var missing string
		if o.ImportID, missing = recipe.Expand(s.find.ID, s.lookupIn(o)); missing != "" {
			err = fmt.Errorf("a row has no %s for the id at %s:%d", missing, s.find.At.File, s.find.At.Line)
			continue
		}
		objects = append(objects, o)
	}
	return objects, err
}

func overLimit(limit int) error {
	return fmt.Errorf("there are more than %d objects; raise --limit to get the rest", limit)
}

// once returns the answer of an earlier call with the same key, or makes the call.
func (f *Finder) once(key string, call func() (any, error)) (any, error) {
	answer, _ := f.answers.LoadOrStore(key, sync.OnceValues(call))
	return answer.(func() (any, error))()
}

// filler fills in the templates of one call. It keeps the first fault, and the secrets that an error may echo.
type filler struct {
	lookup  recipe.Lookup
	err     error
	secrets secret.Redactor
}

func (f *filler) value(path string) string {
	value := f.lookup(path)
	if secret.IsName(path) {
		f.secrets.Add(value)
	}
	return value
}

func (f *filler) text(template string) string {
	return f.escaped(template, func(_, _, value string) string { return value })
}

func (f *filler) escaped(template string, escape func(path, before, value string) string) string {
	text, missing := recipe.ExpandEscaped(template, f.value, escape)
	if missing == "" || f.err != nil {
		return text
	}
	switch root, name, _ := strings.Cut(missing, "."); root {
	case "env":
		f.err = fmt.Errorf("it needs the environment variable %s", name)
	case "provider":
		f.err = fmt.Errorf("it needs --config %s=VALUE", name)
	default:
		f.err = fmt.Errorf("there is no %s", missing)
	}
	return text
}
