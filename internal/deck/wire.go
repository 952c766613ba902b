package deck

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// The server types its scalars loosely, so each wire type here takes every spelling seen.

// text is a string. Null is empty, and any other JSON value is its own source.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(t)) != nil {
		*t = text(data)
	}
	return nil
}

func (t text) isTrue() bool {
	yes, _ := strconv.ParseBool(string(t)) // anything else is not true
	return yes
}

func (t text) isFalse() bool {
	yes, err := strconv.ParseBool(string(t))
	return err == nil && !yes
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

// object is a JSON object of free form, also when sent as JSON text. Anything else is nil.
type object map[string]any

func (o *object) UnmarshalJSON(data []byte) error {
	var source text
	_ = source.UnmarshalJSON(data) // never fails
	if decode([]byte(source), (*map[string]any)(o)) != nil {
		*o = nil
	}
	return nil
}

// list is a list of texts, sent as an array or as one comma-separated string.
type list []string

func (l *list) UnmarshalJSON(data []byte) error {
	var items []text
	if json.Unmarshal(data, &items) != nil {
		var joined text
		_ = joined.UnmarshalJSON(data) // never fails
		for item := range strings.SplitSeq(string(joined), ",") {
			items = append(items, text(item))
		}
	}
	*l = nil
	for _, item := range items {
		if trimmed := strings.TrimSpace(string(item)); trimmed != "" {
			*l = append(*l, trimmed)
		}
	}
	return nil
}

// document is a wire type that can tell a real answer from some other JSON.
type document interface{ whole() bool }

// decode keeps numbers as written. Its errors quote none of the body, which may hold secrets.
func decode(body []byte, out any) error {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	if err := decoder.Decode(out); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return fmt.Errorf("the answer has an unexpected shape at %q", mismatch.Field)
		}
		return errors.New("the answer is not whole JSON")
	}
	if checked, ok := out.(document); ok && !checked.whole() {
		return errors.New("the answer lacks what was asked for")
	}
	return nil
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
	if uid := lastUUID(reply.location); uid != "" {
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
	return "", &Error{Method: "POST", Path: path, Err: errors.New("the answer does not name what was made")}
}
