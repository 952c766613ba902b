package trace

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"terraform.local/nubes/internal/secret"
)

// Shape is JSON data that describes a body. An object keeps its keys, with * for those that may be a user's. An array
// holds the distinct shapes of its items. A scalar is its type, such as "null", "number" or "string:uuid", followed
// by "=" and its value where that is the platform's own. A string that holds JSON is an object with the key InText.
type Shape any

const (
	// InText is the one key of the shape of JSON inside a string.
	InText = "(text)"
	// AnyKey stands for the keys that are hidden.
	AnyKey = "*"

	maxDepth = 16
	maxItems = 200
)

// owner says who chose the keys of an object.
type owner int

const (
	// platform objects make up the API. Their keys are shown, and the values of some.
	platform owner = iota
	// descriptor is a dataDescriptor: platform objects by code.
	descriptor
	// service objects are state.params and state.out. Their keys are shown, but no value.
	service
	// foreign objects may have anybody's keys, so only those in the vocabulary are shown.
	foreign
	// keyed objects are known to have users' names for keys, so none is shown.
	keyed
	// vault objects are foreign, and not even the form of a value is shown.
	vault
)

func (o owner) of(key string) owner {
	key = strings.ToLower(key)
	switch {
	case o == vault:
		return vault
	case o == descriptor, o == platform && slices.Contains(platformParts, key):
		return platform
	case o == platform && key == "datadescriptor":
		return descriptor
	case o == platform && (key == "params" || key == "out"):
		return service
	case o != keyed && (key == "users" || key == "databases" || strings.HasSuffix(key, "env")):
		return keyed
	}
	return foreign
}

type shaper struct {
	secrets *secret.Redactor
	// taken holds the body's own values and their words. A key or a status that repeats one may be a name.
	taken map[string]bool
}

func shapeOf(body []byte, by owner, secrets *secret.Redactor) Shape {
	body = bytes.TrimSpace(body)
	value, isJSON := parse(body)
	switch {
	case len(body) == 0:
		return nil
	case !isJSON && body[0] == '<' && by != vault:
		return "html"
	case !isJSON:
		return "text"
	}
	s := shaper{secrets, map[string]bool{}}
	s.take("", value)
	return s.shape("", value, by, by, 0)
}

func parse(data []byte) (value any, ok bool) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	ok = json.Valid(data) && decoder.Decode(&value) == nil
	return value, ok
}

func (s shaper) take(key string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			s.take(key, member)
		}
	case []any:
		for _, item := range value {
			s.take(key, item)
		}
	case string:
		if key = strings.ToLower(key); key == "explainedstatus" || shownValues[key] != nil {
			return
		}
		value = strings.ToLower(value)
		s.taken[value] = true
		for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			s.taken[word] = true
		}
	}
}

// shape describes the value of a key in an object of the parent's. The value's own keys are by's.
func (s shaper) shape(key string, value any, parent, by owner, depth int) Shape {
	if depth > maxDepth {
		return "deep"
	}
	switch value := value.(type) {
	case map[string]any:
		return s.object(value, by, depth)
	case []any:
		if by == keyed {
			by = foreign
		}
		return distinct(value, func(item any) Shape { return s.shape("", item, foreign, by, depth+1) })
	case string:
		if inner, ok := parse([]byte(value)); ok && strings.IndexAny(strings.TrimSpace(value), "{[") == 0 {
			return map[string]any{InText: s.shape(key, inner, parent, by, depth+1)}
		}
		if by == vault {
			return "string"
		}
		if shown := s.shown(key, value); parent == platform && shown != "" {
			return "string=" + shown
		}
		return formOf(value)
	case json.Number:
		if parent == platform && s.shown(key, value.String()) != "" {
			return "number=" + value.String()
		}
		return "number"
	case bool:
		if parent == platform && flagName().MatchString(key) {
			return map[bool]string{true: "boolean=true", false: "boolean=false"}[value]
		}
		return "boolean"
	}
	return "null"
}

func (s shaper) object(members map[string]any, by owner, depth int) Shape {
	shape := map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		shown := key
		known := by != keyed && vocabulary()[strings.ToLower(key)]
		if !known && (by >= foreign || !identifier().MatchString(key) || s.isUsers(key)) {
			shown = AnyKey
		}
		// The first of the hidden keys stands for them all.
		if _, done := shape[shown]; !done {
			shape[shown] = s.shape(key, members[key], by, by.of(key), depth+1)
		}
	}
	return shape
}

// isUsers reports whether a word is known to be a user's text.
func (s shaper) isUsers(word string) bool {
	return s.taken[strings.ToLower(word)] || s.secrets.Redact(word) != word
}

func distinct(items []any, shape func(any) Shape) Shape {
	shapes, seen := []any{}, map[string]bool{}
	for _, item := range items {
		one := shape(item)
		if encoded, _ := json.Marshal(one); !seen[string(encoded)] && len(shapes) < maxItems { // a shape always encodes
			shapes, seen[string(encoded)] = append(shapes, one), true
		}
	}
	return shapes
}

// shown returns as much of a value as is the platform's own.
func (s shaper) shown(key, value string) string {
	key = strings.ToLower(key)
	if key == "explainedstatus" && len(value) <= 200 {
		return statusWord().ReplaceAllStringFunc(value, func(word string) string {
			if vocabulary()[strings.ToLower(word)] || !strings.ContainsFunc(word, isNoLetter) && !s.isUsers(word) {
				return word
			}
			return "…"
		})
	}
	if valid := shownValues[key]; valid != nil && valid().MatchString(value) && (vocabulary()[strings.ToLower(value)] || !s.isUsersCode(value)) {
		return value
	}
	return ""
}

// isUsersCode lets a number pass, which may equal any other by chance.
func (s shaper) isUsersCode(value string) bool {
	return !digits().MatchString(value) && s.isUsers(value)
}

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) }

// pattern compiles on first use, so that a program without a trace starts without the cost.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	identifier = pattern(`^[A-Za-z][A-Za-z0-9_]{0,39}$`)
	digits     = pattern(`^[0-9]{1,7}$`)
	flagName   = pattern(`^(?i:is|operationIs)`)
	statusWord = pattern(`[^\s(),:;]+`)

	// shownValues holds the platform's fields whose values are kept, if they have the expected form.
	shownValues = map[string]func() *regexp.Regexp{
		"operation": identifier, "lastoperation": identifier, "svcoperationcfsparam": identifier, "svcoperationcfssubparam": identifier,
		"datatype": pattern(`^[a-z-]{1,20}( (&gt;|>)=? 0)?$`), "submitresult": digits, "total": digits,
		"serviceid": digits, "svcid": digits, "svcoperationid": digits, "svcoperationcfsparamid": digits, "refsvcid": digits,
	}

	forms = []struct {
		name    string
		matches func() *regexp.Regexp
	}{
		{"empty", pattern(`^$`)},
		{"null", pattern(`^null$`)},
		{"boolean", pattern(`^(?i:true|false)$`)},
		{"number", pattern(`^-?[0-9]+(\.[0-9]+)?$`)},
		{"mask", pattern(`^\*+$`)},
		{"uuid", pattern(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)},
		{"UUID", pattern(`^[0-9A-F]{8}(-[0-9A-F]{4}){3}-[0-9A-F]{12}$`)},
		{"time", pattern(`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:?\d\d)$`)},
		{"address", pattern(`^\d{1,3}(\.\d{1,3}){3}$`)},
		{"url", pattern(`^[a-z]+://`)},
	}
)

func formOf(value string) string {
	for _, form := range forms {
		if form.matches().MatchString(value) {
			return "string:" + form.name
		}
	}
	return "string"
}
