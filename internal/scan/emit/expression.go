package emit

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/scan/collect"
	"terraform.local/nubes/internal/scan/values"
	"terraform.local/nubes/internal/secret/thorough"
)

// maxInlineList is the longest list that stays on one line, in bytes.
const maxInlineList = 80

// writer writes the value of one argument as HCL. Its zero value writes it as it is.
type writer struct {
	links map[leaf]reference
	// hide returns the expression that stands for a secret. With it, texts also get the form that is best to read.
	hide        func(name string, secret cty.Value) string
	secretPaths []string
	declared    []string
}

func (w *writer) value(at place, value cty.Value) string {
	if value.IsNull() {
		return "null"
	}
	if found, linked := w.links[leaf{at.path, values.Text(value)}]; linked && value.Type() == cty.String {
		return found.expression()
	}
	switch {
	case w.hidesWhole(at, value):
		return w.hide(at.name, value)
	case value.Type() == cty.String && w.hide != nil:
		return w.text(at, value)
	case value.Type().IsPrimitiveType():
		return values.Describe(value)
	}
	var items []string
	previous := cty.NullVal(cty.String)
	for key, item := range value.Elements() {
		if values.IsKeyed(value) {
			items = append(items, renderKey(key.AsString())+" = "+w.value(at.member(value, key.AsString()), item))
		} else {
			items, previous = append(items, w.value(at.after(previous), item)), item
		}
	}
	if values.IsKeyed(value) {
		return renderObject(items)
	}
	return renderList(items)
}

func (w *writer) text(at place, value cty.Value) string {
	content := value.AsString()
	document, encoded, isJSON := values.Document(value)
	if isJSON && encoded.RawEquals(value) && !values.IsEmpty(document) {
		return call("jsonencode", w.value(at, document))
	}
	if plain, ok := decodeText(content); ok && (strings.Contains(plain.AsString(), "\n") || len(w.secretsIn(at, plain)) > 0) {
		return call("base64encode", w.value(at, plain))
	}
	var known []string
	if isJSON {
		// JSON that must keep its spelling is searched as JSON, and written as text.
		known = w.secretsIn(at, document)
		if slices.ContainsFunc(known, func(secret string) bool { return !strings.Contains(content, secret) }) {
			return w.hide(at.name, value)
		}
	}
	known = append(known, collect.Filter(w.declared, func(secret string) bool { return strings.Contains(content, secret) })...)
	var t template
	done := 0
	for _, span := range thorough.Find(content, known...) {
		t.texts = append(t.texts, content[done:span.Start])
		t.gaps = append(t.gaps, w.hide(cmp.Or(span.Name, at.name), cty.StringVal(content[span.Start:span.End])))
		done = span.End
	}
	t.texts = append(t.texts, content[done:])
	if strings.Contains(strings.TrimSuffix(content, "\n"), "\n") || isJSON && strings.Contains(content, `"`) {
		if written, ok := t.heredoc(); ok {
			return written
		}
	}
	return t.quoted()
}

// decodeText returns the text of which base64encode makes just this.
func decodeText(content string) (cty.Value, bool) {
	const shortest = 16
	data, err := base64.StdEncoding.DecodeString(content)
	if len(content) < shortest || err != nil || !utf8.Valid(data) {
		return cty.NilVal, false
	}
	plain := cty.StringVal(string(data))
	binary := strings.ContainsFunc(plain.AsString(), func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) })
	return plain, !binary && base64.StdEncoding.EncodeToString([]byte(plain.AsString())) == content
}

var plainKey = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func renderKey(key string) string {
	if plainKey.MatchString(key) && !slices.Contains([]string{"for", "null", "true", "false"}, key) {
		return key
	}
	return values.Quote(key)
}

func renderObject(members []string) string {
	if len(members) == 0 {
		return "{}"
	}
	return "{\n" + strings.Join(members, "\n") + "\n}"
}

func renderList(items []string) string {
	inline := "[" + strings.Join(items, ", ") + "]"
	if len(items) <= 1 && !slices.ContainsFunc(items, isHeredoc) || len(inline) <= maxInlineList && !strings.Contains(inline, "\n") {
		return inline
	}
	var lines strings.Builder
	for _, item := range items {
		lines.WriteString(closed(item) + ",\n")
	}
	return "[\n" + lines.String() + "]"
}

func call(function, argument string) string { return function + "(" + closed(argument) + ")" }
