package yamlfile

import (
	"slices"
	"strings"
)

// Kind is what YAML takes a node for.
type Kind uint8

// The kinds of node.
const (
	Null Kind = iota
	String
	Integer
	Float
	Boolean
	List
	Map
)

func (k Kind) String() string {
	return [...]string{"nothing", "a string", "an integer", "a float", "a boolean", "a list", "a map"}[k]
}

// Node is a YAML value with aliases and merge keys resolved. Nodes may be shared and must not be changed.
// A nil node is an absent one; the methods take it for null.
type Node struct {
	Pos  Pos
	Kind Kind
	// Anchored marks a node that aliases can refer to.
	Anchored bool
	// Tagged marks a scalar whose explicit tag, such as !!binary, is none of the core schema. It is read as a String.
	Tagged bool
	// Text is a scalar as it was written, so that version 1.10 is not the float 1.1.
	Text    string
	Items   []*Node
	Entries []Entry
}

// Entry is a member of a map.
type Entry struct {
	Name  string
	Pos   Pos
	Value *Node
	// Key is nil for a string. For a list or map, which only ParseAnyKeys allows, Name is its Flow.
	Key *Node
}

// IsNull reports whether the node is absent or null.
func (n *Node) IsNull() bool { return n == nil || n.Kind == Null }

// IsScalar reports whether the node is a string, number or boolean.
func (n *Node) IsScalar() bool { return !n.IsNull() && n.Kind < List }

// Is reports whether the node is there and of that kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Entry returns a member of a map with the position of its key, or nil.
func (n *Node) Entry(name string) *Entry {
	if n != nil {
		for i := range n.Entries {
			if n.Entries[i].Name == name {
				return &n.Entries[i]
			}
		}
	}
	return nil
}

// Get returns the value of a member of a map, or nil.
func (n *Node) Get(name string) *Node {
	if e := n.Entry(name); e != nil {
		return e.Value
	}
	return nil
}

// HasOnly reports whether the node is a map that has members, all with one of the names.
func (n *Node) HasOnly(names ...string) bool {
	return n.Is(Map) && len(n.Entries) > 0 &&
		!slices.ContainsFunc(n.Entries, func(e Entry) bool { return !slices.Contains(names, e.Name) })
}

// Overlay returns base with the members of n laid over it, at every depth of maps.
func (n *Node) Overlay(base *Node) *Node {
	if !n.Is(Map) || !base.Is(Map) {
		return n
	}
	merged := &Node{Pos: n.Pos, Kind: Map}
	for _, e := range base.Entries {
		if n.Get(e.Name) == nil {
			merged.Entries = append(merged.Entries, e)
		}
	}
	for _, e := range n.Entries {
		e.Value = e.Value.Overlay(base.Get(e.Name))
		merged.Entries = append(merged.Entries, e)
	}
	return merged
}

// Flow returns the node on one line, without quotes, for a message.
func (n *Node) Flow() string {
	var parts []string
	switch n.Kind {
	case List:
		for _, item := range n.Items {
			parts = append(parts, item.Flow())
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case Map:
		for _, e := range n.Entries {
			parts = append(parts, e.Name+": "+e.Value.Flow())
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return n.Text
}
