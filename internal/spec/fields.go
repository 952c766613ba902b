package spec

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"terraform.local/nubes/internal/suggest"
)

// fields reads the values of one YAML mapping by key, without regard to the key's case.
// A key that is absent or null gives the zero value.
type fields struct {
	*parser
	what   string
	start  int
	values map[string]*yaml.Node
	asked  []string
}

func (p *parser) fields(node *yaml.Node, what string) *fields {
	f := &fields{parser: p, what: what, start: node.Line, values: map[string]*yaml.Node{}}
	var values map[string]yaml.Node
	if resolve(node).Kind != yaml.MappingNode {
		p.failf(node.Line, "%s must be a mapping of keys to values", what)
	} else if err := node.Decode(&values); err != nil {
		p.failYAML(node.Line, err)
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value, folded := values[key], strings.ToLower(key)
		if f.values[folded] != nil {
			p.failf(value.Line, "key %s is given twice", folded)
		}
		f.values[folded] = resolve(&value)
	}
	return f
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

func (f *fields) get(key string) *yaml.Node {
	f.asked = append(f.asked, key)
	if node := f.values[key]; node != nil && !isNull(node) {
		return node
	}
	return nil
}

func (f *fields) line(key string) int {
	if node := f.values[key]; node != nil {
		return node.Line
	}
	return f.start
}

func (f *fields) require(key string, present bool) {
	if !present {
		f.failf(f.line(key), "%s needs %s", f.what, key)
	}
}

// refuseMisspelt fails on a key that nobody asked for but that resembles one that was. Other keys are
// skipped: the existing provider's specs are full of prose, under keys that change between its releases.
func (f *fields) refuseMisspelt() {
	for _, key := range slices.Sorted(maps.Keys(f.values)) {
		if slices.Contains(f.asked, key) {
			continue
		}
		meant := suggest.Nearest(key, f.asked)
		for _, flag := range []string{"is_" + key, strings.TrimPrefix(key, "is_")} {
			if slices.Contains(f.asked, flag) {
				meant = flag
			}
		}
		if meant != "" {
			f.failf(f.line(key), "unknown key %s; did you mean %s?", key, meant)
		}
	}
}

func (f *fields) scalar(key string, node *yaml.Node) string {
	if node.Kind != yaml.ScalarNode {
		f.failf(node.Line, "%s must be a single value; put it in quotes if it is text", key)
	}
	return unescape(node.Value)
}

func (f *fields) text(key string) string {
	if node := f.get(key); node != nil {
		return f.scalar(key, node)
	}
	return ""
}

// word is a text in which case and outer spaces mean nothing.
func (f *fields) word(key string) string { return strings.ToLower(strings.TrimSpace(f.text(key))) }

// textOrJSON also takes a list or mapping, such as an unquoted [] or {}, and returns it as JSON.
func (f *fields) textOrJSON(key string) string {
	node := f.get(key)
	if node == nil || node.Kind == yaml.ScalarNode {
		return f.text(key)
	}
	var value any
	if err := node.Decode(&value); err != nil {
		f.failYAML(node.Line, err)
	}
	text, err := json.Marshal(value)
	if err != nil {
		f.failf(node.Line, "%s cannot be written as JSON; put it in quotes", key)
	}
	return string(text)
}

// texts takes a list, or one text with commas as the API sends it.
func (f *fields) texts(key string) []string {
	if node := f.get(key); node != nil && node.Kind == yaml.ScalarNode {
		return SplitList(f.text(key))
	}
	var texts []string
	for _, item := range f.list(key) {
		texts = append(texts, f.scalar("an item of "+key, resolve(item)))
	}
	return texts
}

// SplitList cuts a list that the API gives as one text at its commas.
func SplitList(text string) []string {
	var items []string
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func (f *fields) list(key string) []*yaml.Node {
	node := f.get(key)
	if node == nil {
		return nil
	}
	if node.Kind != yaml.SequenceNode {
		f.failf(node.Line, "%s must be a list", key)
	}
	return node.Content
}

func (f *fields) flag(key string) bool {
	switch word := f.word(key); word {
	case "true", "yes", "on":
		return true
	case "false", "no", "off", "":
	default:
		f.failf(f.line(key), "%s must be true or false, not %q", key, word)
	}
	return false
}

func (f *fields) number(key string) *int64 {
	word := f.word(key)
	if word == "" {
		return nil
	}
	if whole, err := strconv.ParseInt(word, 10, 64); err == nil {
		return &whole
	}
	float, err := strconv.ParseFloat(word, 64)
	if err != nil || float != math.Trunc(float) || math.Abs(float) >= math.MaxInt64 {
		f.failf(f.line(key), "%s must be a whole number, not %q", key, word)
		return nil
	}
	return new(int64(float))
}

// count is a number that cannot be negative, such as an id.
func (f *fields) count(key string) int {
	number := f.number(key)
	if number == nil {
		return 0
	}
	if *number < 0 || *number > math.MaxInt32 {
		f.failf(f.line(key), "%s must be between 0 and %d, not %d", key, math.MaxInt32, *number)
	}
	return int(*number)
}
