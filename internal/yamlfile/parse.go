// Package yamlfile reads YAML and JSON into trees that know their positions. It bounds what a file may cost, and words
// each fault for the file's author. It writes no YAML.
package yamlfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"terraform.local/nubes/internal/textfile"
)

// Parse reads the one document of a file in UTF-8, or in UTF-16 with a byte order mark. An empty file is a null node.
// The node is nil if the file cannot be read at all; beside a lesser fault, such as a duplicate key, it holds the rest.
func Parse(data []byte, file string) (*Node, []Fault) {
	c := converter{file: file, anchors: map[*yaml.Node]converted{}}
	root := c.read(data)
	return root, c.faults
}

// ParseAnyKeys is Parse for a language in which a list or a map can be a key.
func ParseAnyKeys(data []byte, file string) (*Node, []Fault) {
	c := converter{file: file, anchors: map[*yaml.Node]converted{}, anyKeys: true}
	root := c.read(data)
	return root, c.faults
}

func (c *converter) read(data []byte) *Node {
	start := Pos{c.file, 1, 1}
	if len(data) > maxSize {
		c.addf(start, "the file is larger than the limit of %d MiB", maxSize>>20)
		return nil
	}
	data = textfile.Decode(data)
	if !utf8.Valid(data) {
		before := data[:bytes.IndexRune(data, utf8.RuneError)]
		c.addf(endOf(before, c.file), "the file is not UTF-8; save it in that encoding")
		return nil
	}
	if estimateValues(data) > maxValues {
		c.addf(start, "the file holds more than the limit of %d values, going by its commas, colons and other marks; split it", maxValues)
		return nil
	}
	if bytes.Count(data, []byte("%TAG")) > maxDirectives {
		c.addf(start, "the file holds more than the limit of %d %%TAG directives", maxDirectives)
		return nil
	}
	if json.Valid(data) {
		data = jsonEscape.ReplaceAllFunc(data, yamlEscape)
	}
	root := &Node{Pos: start}
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return root
		} else if err != nil {
			c.faults = append(c.faults, syntaxFault(err, data, c.file))
			return nil
		}
		switch next := c.convert(document.Content[0], 0).node; {
		case c.refused:
			return nil
		case root.IsNull():
			root = next
		case !next.IsNull():
			c.addf(c.pos(&document), "a second YAML document starts here; a file holds only one")
			return root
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
