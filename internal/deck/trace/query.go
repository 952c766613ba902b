package trace

import (
	"maps"
	"slices"
	"strings"
)

// At returns the shapes under a path such as "instance.state.params" or "results[].serviceId". Keys match in any case.
func At(shape Shape, path string) []Shape {
	found := []Shape{shape}
	for step := range strings.SplitSeq(path, ".") {
		key, each := strings.CutSuffix(step, "[]")
		var next []Shape
		for _, parent := range found {
			for name, member := range members(parent) {
				if !strings.EqualFold(name, key) {
					continue
				}
				if items, _ := member.([]any); !each {
					next = append(next, member)
				} else {
					for _, item := range items {
						next = append(next, item)
					}
				}
			}
		}
		found = next
	}
	return found
}

// members looks through JSON text.
func members(shape Shape) map[string]any {
	object, _ := shape.(map[string]any)
	if inner, isText := object[InText]; isText {
		return members(inner)
	}
	return object
}

// Keys returns the keys of an object, in order.
func Keys(shape Shape) []string { return slices.Sorted(maps.Keys(members(shape))) }

// Type names a shape without its value or members: "object", "array", "JSON text", "string:uuid", "number" and so on.
// It is "nothing" for an empty body.
func Type(shape Shape) string {
	switch shape := shape.(type) {
	case map[string]any:
		if _, isText := shape[InText]; isText {
			return "JSON text"
		}
		return "object"
	case []any:
		return "array"
	case string:
		name, _, _ := strings.Cut(shape, "=")
		return name
	}
	return "nothing"
}

// Value returns the value that the first shape under a path shows, or "".
func Value(shape Shape, path string) string {
	for _, found := range At(shape, path) {
		scalar, _ := found.(string)
		_, value, _ := strings.Cut(scalar, "=")
		return value
	}
	return ""
}
