package lifecycle

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
)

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

// ChildRemoval is a subresource to destroy.
type ChildRemoval struct {
	Child
	Policy
	// Strict takes a delete that fails with "not found" for a failure, even where the parent does not show its children.
	Strict bool
	// OwnedSince is as in Removal.
	OwnedSince time.Time
}

// DestroyChild does to a subresource what the policy says. One that is gone already is fine.
func (e *Engine) DestroyChild(ctx context.Context, removal ChildRemoval) error {
	child, policy := removal.Child, removal.Policy
	done, err := e.takeTurn(ctx, child.ParentUID)
	if err != nil {
		return err
	}
	defer done()
	child, left := child.only(func(part Child) bool { return !e.adoptedSince(part.key(), removal.OwnedSince) })
	if !left {
		warn(ctx, "Object was adopted again", "Another resource has taken over %s, so it is left untouched.", child)
		return nil
	}
	if fate := policy.ChildFate(child.Kind); fate == Kept {
		summary, detail := policy.Stays(fate, child.String(), child.Kind.Delete != nil)
		warn(ctx, summary, "%s", detail)
	} else if err := e.deleteChild(ctx, child, policy, !removal.Strict); err != nil && !errors.Is(err, errGone) {
		return err
	}
	e.ChildRecorded(child)
	for _, part := range child.parts() {
		e.forget(adoptionKey(part.key()), func(*Entry) bool { return true })
	}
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
