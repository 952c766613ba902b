package plan

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"terraform.local/nubes/internal/catalog"
)

// table is what a parent shows of one kind of subresource. It is shared, and so never changed.
type table struct {
	rows    []catalog.Values
	index   *catalog.RowIndex
	objects func() []catalog.Values
	visible bool
}

func tableOf(kind *catalog.Subresource, parent *Instance) table {
	return parseOnce(parent, kind, func() table {
		rows, visible := kind.Rows(parent.Out, parent.Params)
		return table{rows, kind.Index(rows), sync.OnceValue(func() []catalog.Values { return kind.Objects(rows) }), visible}
	})
}

// FindRow looks for a subresource, whose references must be resolved, in its parent's state.
// If visible is false the state does not tell, and it is neither there nor gone.
func FindRow(kind *catalog.Subresource, parent *Instance, key catalog.Values) (found catalog.Values, visible bool) {
	if parent == nil || kind.NameFor(key) == "" {
		return nil, false
	}
	shown := tableOf(kind, parent)
	return shown.index.Find(key), shown.visible
}

// Rows lists the subresources of one kind that an instance shows, but for the one that is part of the instance itself.
// Their values must not be changed.
func Rows(kind *catalog.Subresource, parent *Instance) (objects []catalog.Values, visible bool) {
	if parent == nil {
		return nil, false
	}
	shown := tableOf(kind, parent)
	return slices.DeleteFunc(slices.Clone(shown.objects()), func(values catalog.Values) bool {
		return kind.GivenByParent != "" && strings.EqualFold(kind.NameFor(values), catalog.Text(parent.Params[kind.GivenByParent]))
	}), shown.visible
}

// RowNames are the names of the Rows.
func RowNames(kind *catalog.Subresource, parent *Instance) (names []string) {
	objects, _ := Rows(kind, parent)
	for _, values := range objects {
		names = append(names, kind.NameFor(values))
	}
	return names
}

// NewName is the one name that a parent has gained, or "".
func NewName(kind *catalog.Subresource, parent *Instance, before []string) string {
	gained := slices.DeleteFunc(RowNames(kind, parent), func(name string) bool { return slices.Contains(before, name) })
	if len(gained) != 1 {
		return ""
	}
	return gained[0]
}

// Parts splits a subresource whose name is a list, as of administrators, into one for each item. Any other is its own only part.
func Parts(kind *catalog.Subresource, values catalog.Values) (parts []catalog.Values) {
	if kind.Key.Find(kind.Spread.Param) == nil {
		return []catalog.Values{values}
	}
	for _, name := range kind.SpreadValues(values) {
		part, _ := kind.ParseName(name)
		parts = append(parts, part)
	}
	return parts
}

// Only narrows a subresource to the parts that are chosen, and reports whether there are any.
func Only(kind *catalog.Subresource, values catalog.Values, chosen func(part catalog.Values) bool) (_ catalog.Values, some bool) {
	var names []string
	parts := Parts(kind, values)
	for _, part := range parts {
		if chosen(part) {
			names = append(names, kind.NameFor(part))
		}
	}
	if len(names) > 0 && len(names) < len(parts) {
		key, _ := kind.ParseName(strings.Join(names, ","))
		values = maps.Clone(values)
		maps.Copy(values, key)
	}
	return values, len(names) > 0
}

// neededBy names another subresource that keeps a recorded one from being deleted, or returns "".
func neededBy(record *Record, parent *Instance) string {
	kind, name := record.Type.Subresource, record.Object().Name
	for _, otherName := range slices.Sorted(maps.Keys(kind.NeededBy)) {
		other := kind.Service.Subresource(otherName)
		for _, row := range tableOf(other, parent).rows {
			if strings.EqualFold(row[kind.NeededBy[otherName]], name) {
				return "the " + otherName + ` "` + other.NameFor(row) + `"`
			}
		}
	}
	return ""
}

// hasSiblings reports whether delete, which may ask for less than the whole key, would name other rows too.
func hasSiblings(kind *catalog.Subresource, parent *Instance, key catalog.Values) bool {
	return slices.ContainsFunc(tableOf(kind, parent).rows, func(row catalog.Values) bool {
		named := !slices.ContainsFunc(kind.Delete.Params, func(param *catalog.Param) bool {
			return !strings.EqualFold(row[param.Path], key[param.Path])
		})
		return named && !strings.EqualFold(kind.NameFor(row), kind.NameFor(key))
	})
}

// takenBy keeps the values that an operation has a parameter for.
func takenBy(operation *catalog.Operation, values catalog.Values) catalog.Values {
	taken := catalog.Values{}
	for path, text := range values {
		if operation.Params.Find(path) != nil {
			taken[path] = text
		}
	}
	return taken
}
