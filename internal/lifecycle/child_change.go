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
	// The state is only a record, and lacks whatever was added outside the platform.
	if _, fresh := e.reconciled.Load(target.UID); !fresh && kind.Service.Can(catalog.Reconcile) {
		if _, err := e.runOnce(ctx, target, kind.Service.Operation(catalog.Reconcile), &request{}, ""); err != nil {
			return nil, err
		}
		e.reconciled.Store(target.UID, true)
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

// NeededBy names another subresource that keeps the child from being deleted, or returns "".
func (c Child) NeededBy(parent *deck.Instance) string {
	for _, name := range slices.Sorted(maps.Keys(c.Kind.NeededBy)) {
		other := c.Kind.Service.Subresource(name)
		rows, _ := other.Rows(parent.Out, parent.Params)
		for _, row := range rows {
			if strings.EqualFold(row[c.Kind.NeededBy[name]], c.Kind.NameFor(c.Values)) {
				return "the " + name + ` "` + other.NameFor(row) + `"`
			}
		}
	}
	return ""
}

// DestroyChild does to a subresource what the policy says. With forgiving, one that is gone already is fine.
func (e *Engine) DestroyChild(ctx context.Context, child Child, policy Policy, forgiving bool) error {
	done, err := e.takeTurn(ctx, child.ParentUID)
	if err != nil {
		return err
	}
	defer done()
	if _, held := e.held.Load(child.String()); held {
		warn(ctx, "Object was adopted again", "Another resource has taken over %s, so it is left untouched.", child)
		return nil
	}
	if fate := policy.ChildFate(child.Kind); fate == Kept {
		summary, detail := fate.Stays(child.String(), child.Kind.Delete != nil)
		warn(ctx, summary, "%s", detail)
	} else if err := e.deleteChild(ctx, child, policy, forgiving); err != nil && !errors.Is(err, errGone) {
		return err
	}
	e.ChildRecorded(child)
	return nil
}

func (e *Engine) deleteChild(ctx context.Context, child Child, policy Policy, forgiving bool) (err error) {
	kind := child.Kind
	if len(kind.Key) > 0 && kind.NameFor(child.Values) == "" {
		warn(ctx, "Object has no name", "Nothing tells %s from the others, so none is deleted.", child)
		return nil
	}
	values := takenBy(kind.Delete, child.Values)
	for code, reference := range kind.NameOf {
		if values[code], err = e.NameOf(ctx, child.Values[reference]); err != nil {
			return err
		}
	}
	for _, param := range kind.Delete.Params {
		// Some deletes take several names where create takes one.
		if declared := kind.Params.Find(param.Path); param.Kind == catalog.List && declared != nil && declared.Kind == catalog.String {
			values[param.Path] = catalog.FormatJSON([]string{values[param.Path]})
		}
	}
	parent, err := e.idle(ctx, child.Parent(), waitLimit(ctx, kind.Service))
	if parent == nil {
		return err
	}
	found, visible := child.In(parent)
	switch needer := child.NeededBy(parent); {
	case visible && found == nil:
		warn(ctx, "Object was gone already", "There was no need to delete %s.", child)
		return nil
	case parent.Phase == deck.PhaseSuspended:
		warn(ctx, "Object stays in the cloud", "A suspended instance runs no operation, so %s stays in it, whatever delete_on_destroy says.", child)
		return nil
	case needer != "" && !policy.Delete:
		warn(ctx, "Object stays in the cloud", "Since %s still needs %s, both stay in the cloud. "+
			"With delete_on_destroy = true on both, they are removed.", needer, child)
		return nil
	}
	j := &job{Engine: e, target: child.Parent(), operation: kind.Delete}
	j.shows = func(now *deck.Instance) effect {
		if found, visible := child.In(now); visible {
			return effectIf(found == nil)
		}
		return cannotTell
	}
	j.prepare = func(now *deck.Instance) (*request, error) {
		if j.shows(now) == present {
			return nil, nil
		}
		return &request{set: values}, nil
	}
	_, err = e.runSparingSiblings(ctx, j, child, func(*deck.Instance) []map[string]any { return nil })
	if forgiving && !visible && errors.Is(err, errFailed) && saysNotFound.MatchString(err.Error()) {
		warn(ctx, "Object was gone already", "The platform did not find %s.", child)
		return nil
	}
	return err
}
