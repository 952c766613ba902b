// Package catalogdiff says what changes for users between two sets of specs.
// Ids of operations and parameters are no change, since they are resolved at run time.
package catalogdiff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/spec"
)

// Change is one difference. Its JSON form is the output of `nubes catalog diff --json`.
type Change struct {
	Type string `json:"type"`
	// Operation is set for a change to an operation or to a parameter of an action.
	Operation string `json:"operation,omitempty"`
	Attribute string `json:"attribute,omitempty"`
	Text      string `json:"change"`
	// Breaking says that files or state that worked before may stop working.
	Breaking bool `json:"breaking"`
}

func (c Change) String() string {
	subject := c.Type
	if c.Operation != "" {
		subject += ", operation " + c.Operation
	}
	if c.Attribute != "" {
		subject += ", " + c.Attribute
	}
	return subject + ": " + c.Text
}

// Compare returns the changes in order of type. The built-in overrides apply to both sides.
func Compare(before, after []*spec.Service) ([]Change, error) {
	was, err := catalog.FromSpecs(before)
	if err != nil {
		return nil, err
	}
	now, err := catalog.FromSpecs(after)
	if err != nil {
		return nil, err
	}
	changes := []Change{}
	pair(was.ResourceTypes(), now.ResourceTypes(), func(t *catalog.ResourceType) string { return t.Name },
		func(name string, was, now *catalog.ResourceType) {
			subject{&changes, Change{Type: catalog.TypePrefix + name}}.resourceType(was, now)
		})
	return changes, nil
}

// pair visits each name of either list in order, with nil for the side that lacks it.
func pair[T any](was, now []*T, nameOf func(*T) string, visit func(name string, was, now *T)) {
	var names []string
	index := func(items []*T) map[string]*T {
		byName := map[string]*T{}
		for _, item := range items {
			byName[nameOf(item)], names = item, append(names, nameOf(item))
		}
		return byName
	}
	before, after := index(was), index(now)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		visit(name, before[name], after[name])
	}
}

// subject is the place whose changes are being noted.
type subject struct {
	changes *[]Change
	Change
}

const (
	harmless = false
	breaking = true
)

func (s subject) notef(breaks bool, format string, args ...any) {
	s.Text, s.Breaking = fmt.Sprintf(format, args...), breaks
	*s.changes = append(*s.changes, s.Change)
}

func (s subject) resourceType(was, now *catalog.ResourceType) {
	switch {
	case was == nil:
		s.notef(harmless, "added")
		return
	case now == nil:
		s.notef(breaking, "removed")
		return
	}
	if was.Parent == "" && was.Service.ID != now.Service.ID {
		s.notef(breaking, "stands for service %d, not %d", now.Service.ID, was.Service.ID)
	}
	if before, after := keyOf(was), keyOf(now); before != after {
		s.notef(breaking, "identified by %s, not %s", after, before)
	}
	s.params(was.Params, now.Params, func(p *catalog.Param) string { return p.Name })
	if was.Parent == "" {
		s.operations(was.Service, now.Service)
	}
}

func keyOf(t *catalog.ResourceType) string {
	var names []string
	for _, param := range t.Key {
		names = append(names, param.Name)
	}
	slices.Sort(names)
	return cmp.Or(strings.Join(names, " and "), "nothing")
}

func (s subject) operations(before, after *catalog.Service) {
	pair(before.Operations, after.Operations, func(o *catalog.Operation) string { return o.Name }, func(name string, was, now *catalog.Operation) {
		s.Operation = name
		switch {
		case was == nil:
			s.notef(harmless, "added")
		case now == nil:
			s.notef(breaking, "removed")
		case slices.Contains(after.Actions(), now) && !now.AsResource:
			s.params(was.Params, now.Params, func(p *catalog.Param) string { return p.Name })
		}
	})
}
