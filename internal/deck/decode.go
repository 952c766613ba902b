package deck

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// document is a wire type that can tell a real answer from some other JSON.
type document interface {
	// missing returns the path of a field that the answer must have and lacks, or "".
	missing() string
}

func lacks(absent bool, path string) string {
	if absent {
		return path
	}
	return ""
}

func within(parent, path string) string { return lacks(path != "", parent+"."+path) }

// shapeError is an answer in whole JSON that we cannot understand. It quotes no value, since any may be a secret.
type shapeError struct {
	// got is empty for a field that is missing.
	path, got, want string
}

func (e *shapeError) Error() string {
	switch {
	case e.got == "":
		return "the answer lacks the field " + e.path
	case e.path == "":
		return fmt.Sprintf("the answer is of type %s, where %s was expected", e.got, e.want)
	}
	return fmt.Sprintf("the answer's field %s is of type %s, where %s was expected", e.path, e.got, e.want)
}

// unmarshal keeps numbers as written.
func unmarshal(data []byte, out any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(out)
}

func decode(body []byte, out any) error {
	err := unmarshal(body, out)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		got, _, _ := strings.Cut(wrong.Value, " ") // a number is followed by its value
		return &shapeError{wirePath(wrong.Field), got, wireType(wrong.Type)}
	}
	if err != nil {
		return errors.New("the answer is not whole JSON")
	}
	if checked, ok := out.(document); ok && checked.missing() != "" {
		return &shapeError{path: checked.missing()}
	}
	return nil
}

var initialisms = strings.NewReplacer("UID", "Uid", "ID", "Id", "URL", "url")

// wirePath spells a path of Go fields as the API does. Embedded types, which are unexported, are no part of it.
func wirePath(fields string) string {
	var path []string
	for field := range strings.SplitSeq(fields, ".") {
		if field != "" && field[0] < 'a' {
			field = initialisms.Replace(field)
			path = append(path, strings.ToLower(field[:1])+field[1:])
		}
	}
	return strings.Join(path, ".")
}

func wireType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Int:
		return "a whole number"
	case reflect.Slice:
		return "an array"
	}
	return "an object"
}
