package recipe

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Lookup returns the value at a dotted path, or "" if there is none.
type Lookup func(path string) string

// A placeholder is {PATH}. Other braces are text, so that a command may hold JSON, JSONPath or a Go template.
var placeholder = regexp.MustCompile(`\{\{.*?\}\}|\{([A-Za-z_][\w./:-]*)\}`)

// Expand fills in a template, and returns the first path that has no value, if any.
func Expand(template string, lookup Lookup) (text, missing string) {
	return ExpandEscaped(template, lookup, func(_, _, value string) string { return value })
}

// ExpandEscaped is Expand with each value passed through escape, which also gets its path and the text before it.
func ExpandEscaped(template string, lookup Lookup, escape func(path, before, value string) string) (text, missing string) {
	done := 0
	for _, at := range placeholder.FindAllStringSubmatchIndex(template, -1) {
		if at[2] < 0 {
			continue
		}
		path := template[at[2]:at[3]]
		value := lookup(path)
		if value == "" {
			return "", path
		}
		text += template[done:at[0]]
		text, done = text+escape(path, text, value), at[1]
	}
	return text + template[done:], ""
}

// ExpandFirst returns the first template that can be filled in, or "".
func ExpandFirst(templates []string, lookup Lookup) string {
	for _, template := range templates {
		if text, missing := Expand(template, lookup); missing == "" {
			return text
		}
	}
	return ""
}

// Paths returns what the placeholders of a template ask for.
func Paths(template string) []string {
	var paths []string
	for _, match := range placeholder.FindAllStringSubmatch(template, -1) {
		if match[1] != "" {
			paths = append(paths, match[1])
		}
	}
	return paths
}

// Root returns the first name of a dotted path.
func Root(path string) string {
	root, _, _ := strings.Cut(path, ".")
	return root
}

// Condition holds if all patterns of When match the values at their paths, and none of Unless does. A missing value
// is the empty string.
type Condition struct {
	When   map[string]*regexp.Regexp `yaml:"when"`
	Unless map[string]*regexp.Regexp `yaml:"unless"`
}

// Match returns the named groups of When, if the condition holds.
func (c Condition) Match(lookup Lookup) (groups map[string]string, ok bool) {
	groups = map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(c.When)) {
		match := c.When[path].FindStringSubmatch(lookup(path))
		if match == nil {
			return nil, false
		}
		for i, name := range c.When[path].SubexpNames() {
			if name != "" {
				groups[name] = match[i]
			}
		}
	}
	for path, pattern := range c.Unless {
		if pattern.MatchString(lookup(path)) {
			return nil, false
		}
	}
	return groups, true
}

// Paths returns the paths that the condition looks at.
func (c Condition) Paths() []string {
	return slices.AppendSeq(slices.Collect(maps.Keys(c.When)), maps.Keys(c.Unless))
}

// BeforeRows returns the part of the condition that can be decided before there is any row.
func (c Condition) BeforeRows() Condition {
	before := Condition{When: maps.Clone(c.When), Unless: maps.Clone(c.Unless)}
	ofRow := func(path string, _ *regexp.Regexp) bool { return Root(path) == "row" || Root(path) == "key" }
	maps.DeleteFunc(before.When, ofRow)
	maps.DeleteFunc(before.Unless, ofRow)
	return before
}

func (c Condition) groups() []string {
	var names []string
	for _, pattern := range c.When {
		if pattern != nil {
			names = append(names, pattern.SubexpNames()...)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// Reference is an entry of references, which a file writes as "PATH: TYPE TYPE..." or "PATH if SIBLING=VALUE: TYPE".
type Reference struct {
	// Path is the end of an argument's dotted name.
	Path           string
	Sibling, Value string
	// Types are whole names, or endings such as _user, which stand for the sibling type that ends so.
	Types []string
}

var referenceKey = regexp.MustCompile(`^([\w.]+)(?: if (\w+)=(\S+))?$`)

// ParsedReferences returns the entries of References, the longest path first.
func (r Rules) ParsedReferences() []Reference {
	var all []Reference
	for _, key := range slices.Sorted(maps.Keys(r.References)) {
		if match := referenceKey.FindStringSubmatch(key); match != nil {
			all = append(all, Reference{Path: match[1], Sibling: match[2], Value: match[3], Types: strings.Fields(r.References[key])})
		}
	}
	slices.SortStableFunc(all, func(a, b Reference) int { return len(b.Path) - len(a.Path) })
	return all
}
