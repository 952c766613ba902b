package template

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"terraform.local/nubes/internal/suggest"
	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

// The methods here take a YAML node for one shape. They report any other and go on as if it were absent.

// isV2 reports whether the file is in TOSCA 2.0, which has one spelling for each thing and converts no value.
func (f *File) isV2() bool { return f.Version == V2 }

// keySet holds the keys of a map in the Simple Profile and in TOSCA 2.0.
type keySet struct{ simple, v2 []string }

// keys takes three lists of words: the keys of both grammars, of the Simple Profile alone, and of 2.0 alone.
func keys(both, simple, v2 string) keySet {
	return keySet{strings.Fields(both + " " + simple), strings.Fields(both + " " + v2)}
}

func (f *File) keys(set keySet) []string {
	if f.isV2() {
		return set.v2
	}
	return set.simple
}

func (f *File) errorf(at yamlfile.Pos, format string, args ...any) {
	f.problems.Errorf(at, format, args...)
}

// tolerate reports what the Simple Profile lets pass and TOSCA 2.0 does not.
func (f *File) tolerate(at yamlfile.Pos, format string, args ...any) {
	if f.isV2() {
		f.errorf(at, format, args...)
	} else {
		f.problems.Warnf(at, format, args...)
	}
}

// entries reads a map whose keys are names.
func (f *File) entries(n *yamlfile.Node, what string) []yamlfile.Entry {
	all := f.pairs(n, what)
	for _, e := range all {
		if e.Key != nil && (f.isV2() || e.Key.Kind >= yamlfile.List) {
			f.errorf(e.Pos, "a name in %s must be a string, but %s is %s", what, e.Name, e.Key.Kind)
		} else if e.Name == "" && f.isV2() {
			f.errorf(e.Pos, "a name in %s is empty", what)
		}
	}
	return all
}

// pairs reads a map with keys of any kind.
func (f *File) pairs(n *yamlfile.Node, what string) []yamlfile.Entry {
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

// sequence reads a list of maps as their members in order. The Simple Profile accepts one map in its place.
func (f *File) sequence(n *yamlfile.Node, what string) []yamlfile.Entry {
	if n.Is(yamlfile.Map) && !f.isV2() {
		return n.Entries
	}
	var all []yamlfile.Entry
	for _, item := range f.items(n, what) {
		if f.isV2() && len(item.Entries) > 1 {
			f.errorf(item.Entries[1].Pos, "an item of %s has one key, its name; indent %s further, or give it a dash of its own", what, item.Entries[1].Name)
		}
		all = append(all, f.entries(item, "an item of "+what)...)
	}
	return all
}

// section reads a map, which in the Simple Profile may be written as a list of maps.
func (f *File) section(n *yamlfile.Node, what string) []yamlfile.Entry {
	if f.isV2() {
		return f.entries(n, what)
	}
	return f.sequence(n, what)
}

// unique reports the names that a list repeats, where 2.0 forbids that.
func (f *File) unique(entries []yamlfile.Entry, what string) []yamlfile.Entry {
	first := map[string]yamlfile.Pos{}
	for _, e := range entries {
		if at, repeated := first[e.Name]; repeated && f.isV2() {
			f.errorf(e.Pos, "%s %q is defined twice; the first is on line %d", what, e.Name, at.Line)
		}
		first[e.Name] = e.Pos
	}
	return entries
}

// names reads a list of scalars. The Simple Profile accepts one scalar in its place.
func (f *File) names(n *yamlfile.Node, what string) []*yamlfile.Node {
	if n.IsScalar() && !f.isV2() {
		return []*yamlfile.Node{n}
	}
	return slices.DeleteFunc(slices.Clone(f.items(n, what)), func(item *yamlfile.Node) bool {
		if !f.isText(item) {
			f.errorf(item.Pos, "an item of %s must be a name, but is %s", what, item.Kind)
		}
		return !f.isText(item)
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
	if !f.isText(n) {
		f.errorf(n.Pos, "%s must be a string, but is %s", what, n.Kind)
	}
	return n.Text
}

func (f *File) isText(n *yamlfile.Node) bool {
	return n.Is(yamlfile.String) || n.IsScalar() && !f.isV2()
}

// flag reads a key that is true or false.
func (f *File) flag(n *yamlfile.Node, what string) bool {
	if n.Is(yamlfile.Boolean) {
		return strings.EqualFold(n.Text, "true")
	}
	return f.values(property).read(n, booleanSchema, what).Value == true
}

// object checks a map with fixed keys, and the keys that mean the same everywhere.
func (f *File) object(n *yamlfile.Node, what string, keys ...string) {
	for _, e := range f.entries(n, what) {
		switch common := e.Name == "description" || e.Name == "metadata"; {
		case !slices.Contains(keys, e.Name) && (!common || !f.isV2()):
			f.errorf(e.Pos, "unknown key %q in %s%s", e.Name, what, cmp.Or(f.oldKeyHint(e.Name, keys), suggest.Hint(e.Name, keys)))
		case e.Name == "description":
			f.text(e.Value, e.Name)
		case e.Name == "metadata":
			f.pairs(e.Value, e.Name)
		}
	}
}

// require returns a key that the definition of a named thing must have.
func (f *File) require(body *yamlfile.Node, key, what string, owner yamlfile.Entry) *yamlfile.Node {
	n := body.Get(key)
	if n.IsNull() && (body.IsNull() || body.Is(yamlfile.Map)) {
		f.errorf(owner.Pos, "%s %q has no %s", what, owner.Name, key)
	}
	return n
}

// shortForm returns a node that is a scalar, and otherwise its member under key.
func shortForm(n *yamlfile.Node, key string) *yamlfile.Node {
	if n.IsScalar() {
		return n
	}
	return n.Get(key)
}

// Occurrences bounds the number of relationships.
type Occurrences struct{ Min, Max int }

const unbounded = math.MaxInt32

func (o Occurrences) String() string {
	if o.Max == unbounded {
		return fmt.Sprintf("[%d, %s]", o.Min, value.Unbounded)
	}
	return fmt.Sprintf("[%d, %d]", o.Min, o.Max)
}

// occurrences reads that key of a definition, or in 2.0 its count_range.
func (f *File) occurrences(body *yamlfile.Node, inherited Occurrences) Occurrences {
	key := "occurrences"
	if f.isV2() {
		key = "count_range"
	}
	n := body.Get(key)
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
	f.errorf(n.Pos, "%s must be a range such as [0, 1] or [1, UNBOUNDED]", key)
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
