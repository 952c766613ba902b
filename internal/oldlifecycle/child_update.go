package lifecycle

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
)

// UpdateChild changes the leaves in set, and returns the parent. The child's Values restate what the parent does not show.
func (e *Engine) UpdateChild(ctx context.Context, child Child, set catalog.Values) (parent *deck.Instance, err error) {
	if child.Values, err = e.Resolve(ctx, child.Kind.Params, child.Values); err != nil {
		return nil, err
	}
	if set, err = e.Resolve(ctx, child.Kind.Params, set); err != nil {
		return nil, err
	}
	done, err := e.takeTurn(ctx, child.ParentUID)
	if err != nil {
		return nil, err
	}
	defer done()
	if parent, err = e.fetch(ctx, child.Parent()); parent == nil && err == nil {
		err = gone(child.ParentUID)
	}
	if err != nil {
		return nil, err
	}
	return e.updateChild(ctx, child, set, parent)
}

func (e *Engine) updateChild(ctx context.Context, child Child, set catalog.Values, parent *deck.Instance) (*deck.Instance, error) {
	kind := child.Kind
	pending := func(now *deck.Instance) bool {
		found, _ := child.In(now)
		return slices.ContainsFunc(kind.Params, func(param *catalog.Param) bool {
			want, given := set[param.Path]
			have, shown := found[param.Path]
			return given && !param.Momentary && (!shown || !param.Matches(want, have))
		})
	}
	if kind.Update == nil || parent.Phase != deck.PhaseBusy && !pending(parent) {
		return parent, nil
	}
	restated := func(now *deck.Instance) catalog.Values {
		found, _ := child.In(now)
		values := maps.Clone(child.Values)
		for path, text := range found {
			if !kind.Params.Find(path).Momentary {
				values[path] = text
			}
		}
		maps.Copy(values, set)
		return values
	}
	j := &job{Engine: e, target: child.Parent(), operation: kind.Update}
	j.prepare = func(now *deck.Instance) (*request, error) {
		if found, visible := child.In(now); visible && found == nil {
			return nil, fail("Object is gone", "Found that %s has been removed. Plan again to see what is left to do.", child)
		}
		if !pending(now) {
			return nil, nil
		}
		return &request{set: takenBy(kind.Update, restated(now))}, nil
	}
	j.shows = func(now *deck.Instance) effect {
		if !pending(now) {
			return present
		}
		return cannotTell
	}
	return e.runSparingSiblings(ctx, j, child, func(now *deck.Instance) []map[string]any { return kind.AsRows(restated(now)) })
}

var errHasSiblings = errors.New("others share the name")

// runSparingSiblings runs a job on a child. The platform's operation would take along the others that share its name,
// so where there are such, the parent's whole list is sent instead, with the child's rows replaced.
func (e *Engine) runSparingSiblings(ctx context.Context, j *job, child Child, rows func(*deck.Instance) []map[string]any) (*deck.Instance, error) {
	kind, target := child.Kind, child.Parent()
	if kind.RowsIn == "" {
		err := j.run(ctx)
		return j.instance, err
	}
	if _, err := e.freshen(ctx, target, nil); err != nil {
		return nil, err
	}
	prepare := j.prepare
	j.prepare = func(now *deck.Instance) (*request, error) {
		req, err := prepare(now)
		if req != nil && hasSiblings(child, now) {
			return nil, fail("", "").because(errHasSiblings)
		}
		return req, err
	}
	if err := j.run(ctx); !errors.Is(err, errHasSiblings) {
		return j.instance, err
	}
	list := kind.Service.Params.Find(kind.RowsIn)
	key := map[string]any{}
	for _, part := range kind.Key {
		key[part.Code] = child.Values[part.Path]
	}
	return e.modify(ctx, target, j.instance, func(now *deck.Instance) catalog.Values {
		have := catalog.Text(now.Params[list.Code])
		_, others := list.Partition(have, catalog.FormatItems([]map[string]any{key}))
		if want := catalog.FormatItems(append(others, rows(now)...)); !list.Matches(want, have) {
			return catalog.Values{list.Path: want}
		}
		return nil
	}, nil)
}

// hasSiblings reports whether delete, which may ask for less than the whole key, would name other rows too.
func hasSiblings(child Child, parent *deck.Instance) bool {
	kind := child.Kind
	rows, _ := kind.Rows(parent.Out, parent.Params)
	return slices.ContainsFunc(rows, func(row catalog.Values) bool {
		named := !slices.ContainsFunc(kind.Delete.Params, func(param *catalog.Param) bool {
			return !strings.EqualFold(row[param.Path], child.Values[param.Path])
		})
		return named && !strings.EqualFold(kind.NameFor(row), kind.NameFor(child.Values))
	})
}
