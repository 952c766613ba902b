package spec

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"terraform.local/nubes/internal/suggest"
	"terraform.local/nubes/internal/yamlfile"
)

// fields reads the values of one YAML mapping by key, without regard to the key's case.
// A key that is absent or null gives the zero value.
type fields struct {
	*parser
	what   string
	node   *yamlfile.Node
	values map[string]*yamlfile.Node
	asked  []string
}

func (p *parser) fields(node *yamlfile.Node, what string) *fields {
	f := &fields{parser: p, what: what, node: node, values: make(map[string]*yamlfile.Node, len(node.Entries))}
	if !node.Is(yamlfile.Map) {
		p.failf(lineOf(node), "%s must be a mapping of keys to values", what)
	}
	for _, e := range node.Entries {
		folded := strings.ToLower(e.Name)
		if f.values[folded] != nil {
			p.failf(int(e.Pos.Line), "key %s is given twice", folded)
		}
		f.values[folded] = e.Value
	}
	return f
}

func (f *fields) get(key string) *yamlfile.Node {
	f.asked = append(f.asked, key)
	if node := f.values[key]; !node.IsNull() {
		return node
	}
	return nil
}

func (f *fields) line(key string) int {
	if node := f.values[key]; node != nil {
		return lineOf(node)
	}
	return lineOf(f.node)
}

func (f *fields) require(key string, present bool) {
	if !present {
		f.failf(f.line(key), "%s needs %s", f.what, key)
	}
}

// refuseMisspelt fails on a key that nobody asked for but that resembles one that was. Other keys are
// skipped: the existing provider's specs are full of prose, under keys that change between its releases.
func (f *fields) refuseMisspelt() {
	for _, e := range f.node.Entries {
		key := strings.ToLower(e.Name)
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

func (f *fields) scalar(key string, node *yamlfile.Node) string {
	if !node.IsScalar() && !node.IsNull() {
		f.failf(lineOf(node), "%s must be a single value; put it in quotes if it is text", key)
	}
	return unescape(node.Text)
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
	if node == nil || node.IsScalar() {
		return f.text(key)
	}
	var value any
	faults := node.Decode(&value)
	text, err := json.Marshal(value)
	if err != nil || len(faults) > 0 {
		f.failf(lineOf(node), "%s cannot be written as JSON; put it in quotes", key)
	}
	return string(text)
}

// texts takes a list, or one text with commas as the API sends it.
func (f *fields) texts(key string) []string {
	if node := f.get(key); node.IsScalar() {
		return SplitList(f.text(key))
	}
	var texts []string
	for _, item := range f.list(key) {
		texts = append(texts, f.scalar("an item of "+key, item))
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

func (f *fields) list(key string) []*yamlfile.Node {
	node := f.get(key)
	if node == nil {
		return nil
	}
	if !node.Is(yamlfile.List) {
		f.failf(lineOf(node), "%s must be a list", key)
	}
	return node.Items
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
