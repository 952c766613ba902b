package template

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"terraform.local/nubes/internal/suggest"
	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

// The methods here take a YAML node for one shape. They report any other and go on as if it were absent.

func (f *File) errorf(at yamlfile.Pos, format string, args ...any) {
	f.problems.Errorf(at, format, args...)
}

func (f *File) entries(n *yamlfile.Node, what string) []yamlfile.Entry {
	if n.IsNull() {
		return nil
	}
	if n.Kind != yamlfile.Map {
		f.errorf(n.Pos, "%s must be a map, but is %s", what, n.Kind)
	}
	return n.Entries
}

func (f *File) items(n *yamlfile.Node, what string) []*yamlfile.Node {
	if n.IsNull() {
		return nil
	}
	if n.Kind != yamlfile.List {
		f.errorf(n.Pos, "%s must be a list, but is %s", what, n.Kind)
	}
	return n.Items
}

// sequence reads a list of maps as their members in order, and accepts one map in its place.
func (f *File) sequence(n *yamlfile.Node, what string) []yamlfile.Entry {
	if n.Is(yamlfile.Map) {
		return n.Entries
	}
	var all []yamlfile.Entry
	for _, item := range f.items(n, what) {
		all = append(all, f.entries(item, "an item of "+what)...)
	}
	return all
}

// names reads a list of scalars, and accepts one scalar in its place.
func (f *File) names(n *yamlfile.Node, what string) []*yamlfile.Node {
	if n.IsScalar() {
		return []*yamlfile.Node{n}
	}
	return slices.DeleteFunc(slices.Clone(f.items(n, what)), func(item *yamlfile.Node) bool {
		if !item.IsScalar() {
			f.errorf(item.Pos, "an item of %s must be a name, but is %s", what, item.Kind)
		}
		return !item.IsScalar()
	})
}

func (f *File) texts(n *yamlfile.Node, what string) []string {
	var all []string
	for _, item := range f.names(n, what) {
		all = append(all, item.Text)
	}
	return all
}

func (f *File) text(n *yamlfile.Node, what string) string {
	if n.IsNull() {
		return ""
	}
	if !n.IsScalar() {
		f.errorf(n.Pos, "%s must be a string, but is %s", what, n.Kind)
	}
	return n.Text
}

// object checks a map with fixed keys, and the keys that mean the same everywhere.
func (f *File) object(n *yamlfile.Node, what string, keys ...string) {
	for _, e := range f.entries(n, what) {
		switch {
		case !slices.Contains(keys, e.Name):
			f.errorf(e.Pos, "unknown key %q in %s%s", e.Name, what, suggest.Hint(e.Name, keys))
		case e.Name == "description":
			f.text(e.Value, e.Name)
		case e.Name == "metadata":
			f.entries(e.Value, e.Name)
		}
	}
}

// need returns a key that the definition of a named thing must have.
func (f *File) need(body *yamlfile.Node, key, what string, owner yamlfile.Entry) *yamlfile.Node {
	n := body.Get(key)
	if n.IsNull() && (body.IsNull() || body.Is(yamlfile.Map)) {
		f.errorf(owner.Pos, "%s %q has no %s", what, owner.Name, key)
	}
	return n
}

// short returns a node that is a scalar, and otherwise its member under key.
func short(n *yamlfile.Node, key string) *yamlfile.Node {
	if n.IsScalar() {
		return n
	}
	return n.Get(key)
}

// Occurrences bounds the number of relationships.
type Occurrences struct{ Min, Max int }

const unbounded = math.MaxInt32

func (f *File) occurrences(n *yamlfile.Node, inherited Occurrences) Occurrences {
	if n.IsNull() {
		return inherited
	}
	if len(n.Items) == 2 {
		low, lowErr := strconv.ParseUint(n.Items[0].Text, 10, 16)
		high, highErr := strconv.ParseUint(n.Items[1].Text, 10, 31)
		if n.Items[1].Text == value.Unbounded {
			high, highErr = unbounded, nil
		}
		if lowErr == nil && highErr == nil && low <= high {
			return Occurrences{int(low), int(high)}
		}
	}
	f.errorf(n.Pos, "occurrences must be a range such as [0, 1] or [1, UNBOUNDED]")
	return inherited
}

// Names returns the keys of a map in order.
func Names[T any](m map[string]T) []string { return slices.Sorted(maps.Keys(m)) }

// Hint ends a message about a name that is not a key of a map.
func Hint[T any](name string, m map[string]T) string {
	const tooMany = 500
	if len(m) > tooMany {
		return ""
	}
	return suggest.Hint(name, Names(m))
}

// extended returns a map that can be changed without changing the one it starts from.
func extended[T any](base map[string]T) map[string]T {
	if base == nil {
		return map[string]T{}
	}
	return maps.Clone(base)
}

// copyOf returns a copy that can be refined, or a new value if there is nothing to copy.
func copyOf[T any](base *T) *T {
	if base == nil {
		return new(T)
	}
	return new(*base)
}
