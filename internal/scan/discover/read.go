package discover

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/plugin"
	"terraform.local/nubes/internal/scan/values"
)

// ErrVanished is the Failure of an object that was gone by the time it was read.
var ErrVanished = errors.New("it was listed, but the provider then finds no such object")

// readByID reads an object whose import ID is given.
func (f *Finder) readByID(ctx context.Context, o *Object) {
	defer f.Progress()
	f.importAs(ctx, o, o.Kind)
	instead := f.Recipe.Types[o.Kind.Name].Instead
	for _, name := range slices.Sorted(maps.Keys(instead)) {
		if kind, err := f.Provider.Resource(name); err == nil && o.Failure != nil && instead[name].MatchString(o.Failure.Error()) {
			o.Failure = nil
			f.importAs(ctx, o, kind)
		}
	}
	switch {
	case o.row == nil || o.row.find.Probe || o.Failure == nil:
	case errors.Is(o.Failure, plugin.ErrNoImport):
		o.Skipped = o.Failure.Error() + "; write its code by hand"
	case errors.Is(o.Failure, plugin.ErrNotFound):
		// Far more often than an object has just been deleted, the recipe has the form of its ID wrong.
		o.Failure = fmt.Errorf("%w, though the find at %s:%d names it", o.Failure, o.row.find.At.File, o.row.find.At.Line)
	}
}

func (f *Finder) importAs(ctx context.Context, o *Object, kind *plugin.Resource) {
	o.Kind, o.Identity = kind, cty.NullVal(kind.Identity.Type)
	for _, id := range append([]string{o.ImportID}, f.rewrites(o.ImportID)...) {
		remote, err := f.Provider.ImportByID(ctx, kind, id)
		// That a row names the object shows that it is there.
		if err == nil && (o.row == nil || o.row.find.Probe) {
			err = f.checkExists(kind, id, remote.State)
		}
		if err == nil {
			o.Adopt(id, remote)
			return
		}
		if o.Failure == nil {
			o.Failure = err
		}
	}
}

// checkExists catches the read that answers any ID, with no more than that ID: a required argument is empty, and
// all other text is part of the ID.
func (f *Finder) checkExists(kind *plugin.Resource, id string, state cty.Value) error {
	if slices.ContainsFunc(values.Strings(state), func(text string) bool { return !strings.Contains(id, text) }) {
		return nil
	}
	for _, field := range kind.Fields {
		_, filled := f.Recipe.Types[kind.Name].Fill[field.Name]
		if field.Required && !field.Sensitive && !field.WriteOnly && !filled && values.IsEmpty(state.GetAttr(field.Name)) {
			return fmt.Errorf("%w: it only repeats the ID, with an empty %s", plugin.ErrNotFound, field.Name)
		}
	}
	return nil
}
