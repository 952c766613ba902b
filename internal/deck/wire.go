package deck

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// The server types its scalars loosely, so each wire type here takes every spelling seen, and null, "", [] or {} for
// nothing. A field on which a decision rests refuses any other type; text and extra never refuse.

// text is a string. Null is empty, and any other JSON value is its own source.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(t)) != nil {
		*t = text(data)
	}
	return nil
}

func textOf(data []byte) text {
	var t text
	_ = t.UnmarshalJSON(data) // never fails
	return t
}

func (t text) isTrue() bool {
	yes, _ := strconv.ParseBool(string(t)) // anything else is not true
	return yes
}

func (t text) number() int {
	number, _ := strconv.ParseFloat(string(t), 64) // anything else is 0, which no id is
	return int(number)
}

func (t text) isSet() bool { return t != "" && t != "null" }

// moment is the zero time for a timestamp that is unset or in an unknown form.
func (t text) moment() time.Time {
	for _, layout := range []string{"2006-01-02T15:04:05-0700", time.RFC3339} {
		if at, err := time.Parse(layout, string(t)); err == nil {
			return at
		}
	}
	return time.Time{}
}

// jsonType names the type of a JSON value as encoding/json does.
func jsonType(data []byte) string {
	switch data[0] {
	case '{':
		return "object"
	case '[':
		return "array"
	case '"':
		return "string"
	case 't', 'f':
		return "bool"
	case 'n':
		return "null"
	}
	return "number"
}

func isBlank(data []byte) bool {
	if kind := jsonType(data); kind == "object" || kind == "array" {
		return len(bytes.TrimSpace(data[1:len(data)-1])) == 0
	}
	return !textOf(data).isSet()
}

// mismatch refuses a value. The decoder adds the field's path.
func mismatch[Want any](data []byte) error {
	return &json.UnmarshalTypeError{Value: jsonType(data), Type: reflect.TypeFor[Want]()}
}

// word is a string, such as a UUID or a timestamp.
type word string

func (w *word) UnmarshalJSON(data []byte) error {
	if isBlank(data) {
		return nil
	}
	if json.Unmarshal(data, (*string)(w)) != nil {
		return mismatch[string](data)
	}
	return nil
}

// scalar is a text that the server may turn into a number or a boolean if it looks like one, as a name may.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	switch kind := jsonType(data); {
	case kind != "object" && kind != "array":
		*s = scalar(textOf(data))
	case !isBlank(data):
		return mismatch[string](data)
	}
	return nil
}

// integer is a whole number, or 0 for none.
type integer int

func (n *integer) UnmarshalJSON(data []byte) error {
	if isBlank(data) {
		return nil
	}
	number, err := strconv.ParseFloat(string(textOf(data)), 64)
	if err != nil || number != math.Trunc(number) || math.Abs(number) > math.MaxInt32 {
		return mismatch[int](data)
	}
	*n = integer(number)
	return nil
}

// flag is a boolean that may be unset.
type flag int

const (
	yes flag = iota + 1
	no
)

func (f *flag) UnmarshalJSON(data []byte) error {
	switch spelt := strings.ToLower(string(textOf(data))); {
	case isBlank(data):
	case spelt == "true", spelt == "yes", spelt == "t", spelt == "1":
		*f = yes
	case spelt == "false", spelt == "no", spelt == "f", spelt == "0":
		*f = no
	default:
		return mismatch[bool](data)
	}
	return nil
}

// part is an object or a list that may also come as JSON text. It stays zero, which means "not shown", for null, ""
// and an empty value of the other kind. An empty value of its own kind is kept as such.
type part[T any] struct{ value T }

func (p *part[T]) UnmarshalJSON(data []byte) error {
	source := []byte(textOf(data))
	if !json.Valid(source) {
		source = data
	}
	source = bytes.TrimSpace(source)
	err := unmarshal(source, &p.value)
	if err != nil && isBlank(source) {
		return nil
	}
	return err
}

// extra is a part on which no decision rests, so that it stays zero if it has another shape.
type extra[T any] struct{ value T }

func (e *extra[T]) UnmarshalJSON(data []byte) error {
	var whole part[T]
	if whole.UnmarshalJSON(data) == nil {
		e.value = whole.value
	}
	return nil
}

// list is a list of texts, sent as an array or as one comma-separated string. It is nil unless there is one.
type list []string

func (l *list) UnmarshalJSON(data []byte) error {
	var items []text
	*l = nil
	if json.Unmarshal(data, &items) == nil && items != nil {
		*l = list{}
	} else if !isBlank(data) {
		for item := range strings.SplitSeq(string(textOf(data)), ",") {
			items = append(items, text(item))
		}
	}
	for _, item := range items {
		if trimmed := strings.TrimSpace(string(item)); trimmed != "" {
			*l = append(*l, trimmed)
		}
	}
	return nil
}

// names is a list that holds nothing but names.
type names list

func (n *names) UnmarshalJSON(data []byte) error {
	if jsonType(data) != "string" {
		if err := new(part[[]scalar]).UnmarshalJSON(data); err != nil {
			return err
		}
	}
	return (*list)(n).UnmarshalJSON(data)
}

var uuidPattern = regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// lastUUID takes the UUID out of a Location, which is never followed. Jobs need it in lower case.
func lastUUID(location string) string {
	found := uuidPattern.FindAllString(location, -1)
	if len(found) == 0 {
		return ""
	}
	return strings.ToLower(found[len(found)-1])
}

// createdUID finds what a POST made: in Location, else in the body under key, else as the whole body.
func createdUID(path string, reply answer, key string) (string, error) {
	if uid := lastUUID(reply.header.Get("Location")); uid != "" {
		return uid, nil
	}
	var named map[string]text
	var bare string
	if json.Unmarshal(reply.body, &named) != nil {
		_ = json.Unmarshal(reply.body, &bare) // any other body names nothing
	}
	if uid := lastUUID(string(named[key]) + bare); uid != "" {
		return uid, nil
	}
	return "", &Error{Method: "POST", Path: path, Err: errors.New("the answer does not name what was made, in Location or in the field " + key), advice: traceAdvice}
}
