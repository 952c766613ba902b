package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// The limits of a YAML file.
const (
	MaxDepth = 100
	// maxAliased bounds the values that aliases add, and maxAliasedText their bytes.
	maxAliased     = 2_000_000
	maxAliasedText = 4 * MaxFileSize
)

// Parse reads a YAML document. It returns nil if the file cannot be read as one; an empty file is a null node.
func Parse(data []byte, file string, problems *Problems) *Node {
	data = Text(data)
	if !utf8.Valid(data) {
		before := data[:bytes.IndexRune(data, utf8.RuneError)]
		problems.Errorf(endOf(before, file), "the file is not UTF-8; save it in that encoding")
		return nil
	}
	if json.Valid(data) {
		data = jsonEscape.ReplaceAllFunc(data, yamlEscape)
	}
	root := &Node{Pos: Pos{file, 1, 1}}
	c := converter{file: file, problems: problems, anchors: map[*yaml.Node]converted{}}
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return root
		} else if err != nil {
			reportSyntax(err, data, file, problems)
			return nil
		}
		switch next := c.convert(document.Content[0], 0).node; {
		case c.refused:
			return nil
		case root.IsNull():
			root = next
		case !next.IsNull():
			problems.Errorf(next.Pos, "a second YAML document starts here; a file holds only one")
		}
	}
}

var jsonEscape = regexp.MustCompile(`\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\.`)

// yamlEscape resolves the two escapes of JSON that the YAML library refuses: \/ and a surrogate pair.
func yamlEscape(escape []byte) []byte {
	var text string
	if (escape[1] == '/' || len(escape) > 2) && json.Unmarshal([]byte(`"`+string(escape)+`"`), &text) == nil {
		return []byte(text)
	}
	return escape
}

// converted is a node and what it would cost if its aliases were written out.
type converted struct {
	node                 *Node
	values, text, height int
}

type converter struct {
	file                 string
	problems             *Problems
	anchors              map[*yaml.Node]converted
	aliased, aliasedText int
	refused              bool
}

func (c *converter) pos(y *yaml.Node) Pos { return Pos{c.file, int32(y.Line), int32(y.Column)} }

func (c *converter) refuse(y *yaml.Node, format string, args ...any) converted {
	if !c.refused {
		c.problems.Errorf(c.pos(y), format, args...)
	}
	c.refused = true
	return converted{node: &Node{}}
}

var scalarKinds = map[string]Kind{"!!null": Null, "!!int": Integer, "!!float": Float, "!!bool": Boolean}

func (c *converter) convert(y *yaml.Node, depth int) converted {
	if c.refused || depth+c.anchors[y.Alias].height > MaxDepth {
		return c.refuse(y, "nested deeper than the limit of %d levels", MaxDepth)
	}
	if y.Kind == yaml.AliasNode {
		return c.alias(y)
	}
	n := &Node{Pos: c.pos(y)}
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
			n.Items[i] = child(item)
		}
	case yaml.MappingNode:
		c.fillMap(n, y, child)
	default:
		kind, known := scalarKinds[y.Tag]
		if !known {
			kind = String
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

func (c *converter) fillMap(n *Node, y *yaml.Node, child func(*yaml.Node) *Node) {
	n.Kind, n.Entries = Map, make([]Entry, 0, len(y.Content)/2)
	lines := map[string]int{}
	var merged []*Node
	for i := 0; i+1 < len(y.Content); i += 2 {
		key, name := y.Content[i], y.Content[i].Value
		if key.Kind != yaml.ScalarNode || key.Anchor != "" {
			converted := child(key)
			if name = converted.Text; !converted.IsScalar() {
				c.problems.Errorf(c.pos(key), "a key must be a plain name; quote a value that starts with {{")
				continue
			}
		}
		member := child(y.Content[i+1])
		switch first, repeated := lines[name]; {
		case key.Tag == "!!merge" && member.Kind == List:
			merged = append(merged, member.Items...)
		case key.Tag == "!!merge":
			merged = append(merged, member)
		case repeated:
			c.problems.Errorf(c.pos(key), "duplicate key %q; the first is on line %d", name, first)
		default:
			lines[name] = key.Line
			n.Entries = append(n.Entries, Entry{name, c.pos(key), member})
		}
	}
	for _, other := range merged {
		if other.Kind != Map {
			c.problems.Errorf(n.Pos, "<< merges maps, but was given %s", other.Kind)
		}
		for _, e := range other.Entries {
			if _, overridden := lines[e.Name]; !overridden {
				lines[e.Name] = int(e.Pos.Line)
				n.Entries = append(n.Entries, e)
			}
		}
	}
}
