package lifecycle

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
)

// Child is a subresource of an instance.
type Child struct {
	Kind      *catalog.Subresource
	ParentUID string
	// Values holds at least the key. References may be names.
	Values catalog.Values
}

// Parent is the instance that holds the child.
func (c Child) Parent() Target { return Target{c.Kind.Service, c.ParentUID} }

func (c Child) key() string { return childKey(c.ParentUID, c.Kind.Name, c.Kind.NameFor(c.Values)) }

// String names the child for a message.
func (c Child) String() string {
	name := c.Kind.NameFor(c.Values)
	if name != "" {
		name = fmt.Sprintf(" %q", name)
	}
	return fmt.Sprintf("the %s%s of the %s instance %s", c.Kind.Name, name, c.Kind.Service.Name, c.ParentUID)
}

// In looks for the child, whose references must be resolved, in its parent's state.
// If visible is false the state does not tell, and the child is neither there nor gone.
func (c Child) In(parent *deck.Instance) (found catalog.Values, visible bool) {
	rows, visible := c.Kind.Rows(parent.Out, parent.Params)
	if !visible || c.Kind.NameFor(c.Values) == "" {
		return nil, false
	}
	return c.Kind.Find(rows, c.Values), true
}

// parts splits a child whose name is a list, as of administrators, into one for each item. Any other is its own only part.
func (c Child) parts() (parts []Child) {
	if c.Kind.Key.Find(c.Kind.Spread.Param) == nil {
		return []Child{c}
	}
	for _, name := range c.Kind.SpreadValues(c.Values) {
		values, _ := c.Kind.ParseName(name)
		parts = append(parts, Child{c.Kind, c.ParentUID, values})
	}
	return parts
}

// only narrows a child to the parts that are chosen, and reports whether there are any.
func (c Child) only(chosen func(part Child) bool) (_ Child, some bool) {
	var names []string
	for _, part := range c.parts() {
		if chosen(part) {
			names = append(names, c.Kind.NameFor(part.Values))
		}
	}
	if len(names) > 0 && len(names) < len(c.parts()) {
		key, _ := c.Kind.ParseName(strings.Join(names, ","))
		c.Values = maps.Clone(c.Values)
		maps.Copy(c.Values, key)
	}
	return c, len(names) > 0
}

// Children lists the subresources of one kind that an instance shows, but for the one that is part of the instance itself.
func Children(kind *catalog.Subresource, parent *deck.Instance) (children []catalog.Values, visible bool) {
	rows, visible := kind.Rows(parent.Out, parent.Params)
	return slices.DeleteFunc(kind.Objects(rows), func(values catalog.Values) bool {
		return kind.GivenByParent != "" && strings.EqualFold(kind.NameFor(values), catalog.Text(parent.Params[kind.GivenByParent]))
	}), visible
}
