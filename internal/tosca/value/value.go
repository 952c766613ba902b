// Package value holds TOSCA's values and what can be computed from them alone: units, order, constraints, functions.
//
// A value is what JSON can hold: nil (unset), bool, json.Number, string, []any or map[string]any. Sizes, versions
// and timestamps stay the strings that the user wrote; a Kind gives them their meaning. Values are never changed
// in place.
package value

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Kind is a primitive TOSCA type.
type Kind string

// The kinds. A complex data type is a Map, and Units.Kind gives those of the scalars that templates define.
const (
	Any       Kind = ""
	String    Kind = "string"
	Integer   Kind = "integer"
	Float     Kind = "float"
	Boolean   Kind = "boolean"
	Timestamp Kind = "timestamp"
	Version   Kind = "version"
	Range     Kind = "range"
	List      Kind = "list"
	Map       Kind = "map"
	Size      Kind = "scalar-unit.size"
	Time      Kind = "scalar-unit.time"
	Frequency Kind = "scalar-unit.frequency"
	Bitrate   Kind = "scalar-unit.bitrate"
	Bytes     Kind = "bytes"
	// Nil has no value but the unset one.
	Nil Kind = "nil"
)

// Unbounded is the upper end of a range that has none.
const Unbounded = "UNBOUNDED"

// IsScalar reports whether values of the kind are written as one word or line.
func (k Kind) IsScalar() bool { return k != Any && k != List && k != Map && k != Range }

// Text returns a value as a script sees it: a scalar bare, anything else as JSON.
func Text(v any) string {
	switch v := v.(type) {
	case nil:
		return ""
	case string:
		return v
	case json.Number:
		return string(v)
	}
	return JSON(v)
}

// JSON returns a value as one line of JSON, with map keys in order.
func JSON(v any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(err) // every value is JSON by construction
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// Decode reads JSON, keeping numbers as they are written.
func Decode(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		return err
	}
	if decoder.More() {
		return errors.New("more text follows the JSON value")
	}
	return nil
}

// Int returns a whole number as a value.
func Int(n int64) json.Number { return json.Number(strconv.FormatInt(n, 10)) }

// Parse reads text as a value of a kind: a scalar as YAML spells it, anything else as JSON.
// The error does not repeat the text, which may be a secret.
func Parse(kind Kind, text string) (any, error) {
	switch kind {
	case Any, String:
		return text, nil
	case Integer:
		return parseSimpleInteger(strings.TrimSpace(text))
	case Float:
		return parseFloat(strings.TrimSpace(text))
	case Boolean:
		return parseBoolean(strings.TrimSpace(text))
	case Timestamp:
		_, err := parseTimestamp(text)
		return text, err
	case Version:
		_, err := parseVersion(text)
		return text, err
	case Bytes:
		if _, err := decodeBytes(text); err != nil {
			return nil, errors.New("expected Base64")
		}
		return text, nil
	case Nil:
		return nil, errors.New("expected null")
	case List, Range:
		var list []any
		if Decode([]byte(text), &list) != nil {
			return nil, errors.New("expected a list in JSON")
		}
		return list, nil
	case Map:
		var members map[string]any
		if Decode([]byte(text), &members) != nil {
			return nil, errors.New("expected a map in JSON")
		}
		return members, nil
	}
	_, err := baseUnits(kind, text)
	return text, err
}

func decodeBytes(text string) ([]byte, error) {
	return base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
}

// parseSimpleInteger reads an integer of the Simple Profile, whose tools take a leading zero for octal.
func parseSimpleInteger(text string) (any, error) {
	for _, base := range []int{0, 10} {
		if n, err := strconv.ParseInt(text, base, 64); err == nil {
			return Int(n), nil
		}
	}
	return nil, errors.New("expected a whole number, with no point or unit")
}

func parseFloat(text string) (any, error) {
	if lower := strings.ToLower(strings.TrimLeft(text, "+-")); lower == ".inf" || lower == ".nan" {
		return text, nil // JSON has no number for these
	}
	f, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || math.IsInf(f, 0) || math.IsNaN(f):
		return nil, errors.New("expected a float")
	case json.Valid([]byte(text)):
		return json.Number(text), nil
	}
	return json.Number(strconv.FormatFloat(f, 'g', -1, 64)), nil
}

func parseBoolean(text string) (any, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return nil, errors.New("expected a boolean: true or false")
}

var timestampForm = regexp.MustCompile(
	`^(\d{4}-\d\d?-\d\d?)(?:(?:[Tt]|\s+)(\d\d?:\d\d:\d\d(?:\.\d+)?)\s*(?:[Zz]|([-+])(\d\d?)(?::?(\d\d))?)?)?$`)

var leapSecond = regexp.MustCompile(`:59:60.*`)

func parseTimestamp(text string) (time.Time, error) {
	if p := timestampForm.FindStringSubmatch(text); p != nil {
		clock := leapSecond.ReplaceAllString(cmp.Or(p[2], "0:00:00"), ":59:59.999999999") // package time has none
		zoned := fmt.Sprintf("%s %s %s%02s:%02s", p[1], clock, cmp.Or(p[3], "+"), p[4], p[5])
		if t, err := time.Parse("2006-1-2 15:04:05 -07:00", zoned); err == nil {
			return t, nil
		}
	}
	return time.Time{}, errors.New("expected a timestamp such as 2024-05-31T12:00:00Z")
}

var versionForm = regexp.MustCompile(`^(\d+)(?:\.(\d+)(?:\.(\d+)(?:\.(\w+))?(?:-(\d+))?)?)?$`)

type version struct {
	major, minor, fix, build int
	qualifier                string
}

func parseVersion(text string) (version, error) {
	p := versionForm.FindStringSubmatch(text)
	if p == nil {
		return version{}, errors.New("expected a version: major.minor[.fix[.qualifier[-build]]]")
	}
	number := func(text string) int {
		n, _ := strconv.Atoi(text) // an absent part is zero
		return n
	}
	return version{number(p[1]), number(p[2]), number(p[3]), number(p[5]), p[4]}, nil
}

func (v version) compare(w version) int {
	// A version with a qualifier comes before the release; "~" sorts after every qualifier.
	return cmp.Or(cmp.Compare(v.major, w.major), cmp.Compare(v.minor, w.minor), cmp.Compare(v.fix, w.fix),
		cmp.Compare(cmp.Or(v.qualifier, "~"), cmp.Or(w.qualifier, "~")), cmp.Compare(v.build, w.build))
}
