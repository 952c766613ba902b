package plan

import (
	"regexp"
	"strconv"
	"unicode/utf8"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/secret"
)

// State says how much is known of a value.
type State int

// The states.
const (
	Absent State = iota
	// Unknown is a value that comes only at apply.
	Unknown
	// Hidden is a value that exists, but that no record may hold.
	Hidden
	Known
)

// Value is one parameter. An empty text is a text like any other.
type Value struct {
	State State
	Text  string
	// WriteOnly keeps a desired value out of the record. Version then stands for it: it is sent when that changes.
	WriteOnly bool
	Version   string
	// Frozen says that an earlier plan showed no change of this value, so that this one makes none.
	Frozen bool
}

// UnknownVersion is the Version of a write-only value until apply.
const UnknownVersion = "unknown"

// Text returns a known value.
func Text(text string) Value { return Value{State: Known, Text: text} }

// Flag returns a known switch.
func Flag(on bool) Value { return Text(strconv.FormatBool(on)) }

// IsKnown reports whether the value has its text.
func (v Value) IsKnown() bool { return v.State == Known }

// IsTrue reports whether the value is a switch that is on.
func (v Value) IsTrue() bool { return v.IsKnown() && v.Text == "true" }

// Values holds leaves by path.
type Values map[string]Value

// ValuesOf returns texts as known values.
func ValuesOf(texts catalog.Values) Values {
	values := make(Values, len(texts))
	for path, text := range texts {
		values[path] = Text(text)
	}
	return values
}

// Texts returns the values that are known.
func (vs Values) Texts() catalog.Values {
	texts := make(catalog.Values, len(vs))
	for path, value := range vs {
		if value.IsKnown() {
			texts[path] = value.Text
		}
	}
	return texts
}

var identifier = regexp.MustCompile(`^[\pL\pN_.:/*+-]*$`)

// Quote shows a value in a message if it is a number or a name. Anything else may hold a secret.
func Quote(leaf *catalog.Param, text string) string {
	switch {
	case leaf.Confidential() || utf8.RuneCountInString(text) > 64 || !identifier.MatchString(text) || secret.Contains(text):
		return secret.Redacted
	case leaf.Kind == catalog.Int || leaf.Kind == catalog.Bool:
		return text
	}
	return strconv.Quote(text)
}

func defaultOf(leaf *catalog.Param) string { return catalog.Text(leaf.Encode(leaf.Default)) }
