package yamlfile

import "go.yaml.in/yaml/v3"

// converted is a node and what it would cost if its aliases were written out.
type converted struct {
	node                 *Node
	values, text, height int
}

// converter turns the library's tree into ours.
type converter struct {
	faults
	file                         string
	anchors                      map[*yaml.Node]converted
	values, aliased, aliasedText int
	anyKeys, refused             bool
}

func (c *converter) pos(y *yaml.Node) Pos { return Pos{c.file, int32(y.Line), int32(y.Column)} }

func (c *converter) refuse(y *yaml.Node, format string, args ...any) converted {
	if !c.refused {
		c.addf(c.pos(y), format, args...)
	}
	c.refused = true
	return converted{node: &Node{}}
}

var scalarKinds = map[string]Kind{"!!null": Null, "!!int": Integer, "!!float": Float, "!!bool": Boolean}

func (c *converter) convert(y *yaml.Node, depth int) converted {
	if c.refused || depth+c.anchors[y.Alias].height > maxDepth {
		return c.refuse(y, "nested deeper than the limit of %d levels", maxDepth)
	}
	c.values++
	if c.values > maxValues {
		return c.refuse(y, "the file holds more than the limit of %d values; split it", maxValues)
	}
	if y.Kind == yaml.AliasNode {
		return c.alias(y)
	}
	n := &Node{Pos: c.pos(y), Anchored: y.Anchor != ""}
	result := converted{node: n, values: 1, text: len(y.Value)}
	child := func(y *yaml.Node) *Node {
		part := c.convert(y, depth+1)
		result.values += part.values
		result.text += part.text
		result.height = max(result.height, part.height+1)
		return part.node
	}
	switch y.Kind {
	case yaml.SequenceNode:
		n.Kind, n.Items = List, make([]*Node, len(y.Content))
		for i, item := range y.Content {
			if c.refused {
				break
			}
			n.Items[i], y.Content[i] = child(item), nil // the two trees need not be in memory at once
		}
	case yaml.MappingNode:
		c.fillMap(n, y, child)
	default:
		kind, known := scalarKinds[y.Tag]
		if !known {
			kind, n.Tagged = String, y.Style&yaml.TaggedStyle != 0 && y.Tag != "!!str"
		}
		n.Kind, n.Text = kind, y.Value
	}
	if y.Anchor != "" {
		c.anchors[y] = result
	}
	return result
}

func (c *converter) alias(y *yaml.Node) converted {
	target, complete := c.anchors[y.Alias]
	if !complete {
		return c.refuse(y, "alias *%s refers to the value that contains it", y.Value)
	}
	c.aliased += target.values
	c.aliasedText += target.text
	if c.aliased > maxAliased || c.aliasedText > maxAliasedText {
		return c.refuse(y, "aliases expand to more than the limit of %d values or %d MiB", maxAliased, maxAliasedText>>20)
	}
	return target
}

// isKey refuses {{ name }} even where keys may be maps: it is a placeholder of another language.
func (c *converter) isKey(n *Node) bool {
	return n.IsScalar() || c.anyKeys && (n.Kind == List || len(n.Entries) > 0 && !n.Entries[0].Value.IsNull())
}

func (c *converter) fillMap(n *Node, y *yaml.Node, child func(*yaml.Node) *Node) {
	n.Kind, n.Entries = Map, make([]Entry, 0, len(y.Content)/2)
	lines := map[string]int{}
	var merged []*Node
	for i := 0; i+1 < len(y.Content) && !c.refused; i += 2 {
		key, name := y.Content[i], y.Content[i].Value
		var other *Node
		if _, typed := scalarKinds[key.Tag]; key.Kind == yaml.ScalarNode && key.Anchor == "" && !typed {
			c.values++
		} else {
			other = child(key)
			if c.refused {
				return
			}
			if key.Kind != yaml.ScalarNode && !c.isKey(other) {
				c.addf(c.pos(key), "a key must be a plain name; quote a value that starts with {{")
				continue
			}
			name = other.Flow()
			if other.Kind == String {
				other = nil
			}
		}
		member := child(y.Content[i+1])
		clear(y.Content[i : i+2])
		switch first, repeated := lines[name]; {
		case key.Tag == "!!merge" && member.Kind == List:
			merged = append(merged, member.Items...)
		case key.Tag == "!!merge":
			merged = append(merged, member)
		case repeated:
			c.addf(c.pos(key), "duplicate key %q; the first is on line %d", name, first)
		default:
			lines[name] = key.Line
			n.Entries = append(n.Entries, Entry{name, c.pos(key), member, other})
		}
	}
	if c.refused {
		return
	}
	for _, other := range merged {
		if other.Kind != Map {
			c.addf(n.Pos, "<< merges maps, but was given %s", other.Kind)
		}
		for _, e := range other.Entries {
			if _, overridden := lines[e.Name]; !overridden {
				lines[e.Name] = int(e.Pos.Line)
				n.Entries = append(n.Entries, e)
			}
		}
	}
}
