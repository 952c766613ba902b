package discover

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform.local/nubes/internal/plugin"
	"terraform.local/nubes/internal/scan/recipe"
	"terraform.local/nubes/internal/suggest"
)

// row is one entry of an answer. It may hold secrets, so no message quotes it.
type row struct {
	// key is the entry's name in a map. value is JSON as encoding/json reads it, with numbers as they were written.
	key    string
	value  any
	groups map[string]string
	find   *recipe.Find
}

func (r *row) probeFoundNothing(failure error) bool {
	return r.find.Probe && failure != nil && (errors.Is(failure, plugin.ErrNotFound) || meansEmpty(r.find.Empty, failure))
}

func meansEmpty(empty *regexp.Regexp, err error) bool {
	return empty != nil && empty.MatchString(err.Error())
}

// lookupIn returns what a recipe's templates and conditions see of an object.
func (f *Finder) lookupIn(o *Object) recipe.Lookup {
	return func(path string) string {
		root, rest, _ := strings.Cut(path, ".")
		switch {
		case root == "env" && rest != "":
			return os.Getenv(rest)
		case root == "provider" && rest != "":
			return f.Settings[rest]
		case root == "parent" && rest == "id" && o.Parent != nil:
			return cmp.Or(o.Parent.ImportID, o.Parent.Values["id"])
		case root == "parent" && o.Parent != nil:
			return f.lookupIn(o.Parent)(rest)
		case root == "row" && o.row == nil:
			// A parent that was listed or named has its state for a row.
			return o.Values[cmp.Or(rest, "id")]
		case root == "row":
			value, _ := follow(o.row.value, rest)
			return asText(value)
		case o.row == nil:
			return o.Values[path]
		case path == "key" && o.row.key != "":
			return o.row.key
		}
		return cmp.Or(o.row.groups[path], o.Values[path])
	}
}

// inRow reports whether a path is about how an object was found, and not about its state.
func (o *Object) inRow(path string) bool {
	root := recipe.Root(path)
	if o.row != nil {
		if _, group := o.row.groups[path]; group || path == "key" && o.row.key != "" {
			return true
		}
	}
	return slices.Contains([]string{"row", "key", "parent", "env", "provider"}, root) && o.Kind.Field(root) == nil
}

func parseJSON(text []byte) (value any, ok bool) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	ok = json.Valid(text) && decoder.Decode(&value) == nil
	return value, ok
}

// decodeIfJSON returns the JSON that a string holds, or else the value itself.
func decodeIfJSON(value any) any {
	if text, ok := value.(string); ok {
		if inner, ok := parseJSON([]byte(text)); ok {
			return inner
		}
	}
	return value
}

// follow returns what is at a dotted path, whose keys may hold dots themselves. A * stands for each entry of a list or
// a map, and joins the lists that it leads to. Nothing is under a null, and that is no error.
func follow(value any, path string) (any, error) {
	if path = strings.TrimPrefix(path, "."); path == "" || value == nil {
		return value, nil
	}
	value = decodeIfJSON(value)
	head, rest, _ := strings.Cut(path, ".")
	if head == "*" {
		return followEach(value, rest)
	}
	switch holder := value.(type) {
	case nil:
		return nil, nil
	case map[string]any:
		for end := len(path); end > 0; end = strings.LastIndex(path[:end], ".") {
			if member, ok := holder[path[:end]]; ok {
				return follow(member, path[end:])
			}
		}
		var hint string
		if near := suggest.Nearest(head, slices.Sorted(maps.Keys(holder))); near != "" {
			hint = fmt.Sprintf("; did you mean %q?", near)
		}
		return nil, fmt.Errorf("the answer has no %q%s", head, hint)
	case []any:
		if i, err := strconv.Atoi(head); err == nil && i >= 0 && i < len(holder) {
			return follow(holder[i], rest)
		}
		return nil, fmt.Errorf(`the answer has a list where %q is looked for; "." is the whole answer, and "*" each entry of a list`, head)
	}
	return nil, fmt.Errorf("the answer has no JSON object where %q is looked for", head)
}

func followEach(value any, path string) (any, error) {
	entries, err := rowsIn(value)
	var joined []any
	for _, entry := range entries {
		// An entry may well lack what others have.
		inner, _ := follow(entry.value, path)
		if list, ok := inner.([]any); ok {
			joined = append(joined, list...)
		} else if inner != nil {
			joined = append(joined, inner)
		}
	}
	return joined, err
}

func rowsIn(value any) (rows []row, err error) {
	switch holder := decodeIfJSON(value).(type) {
	case nil:
	case []any:
		for _, item := range holder {
			rows = append(rows, row{value: item})
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(holder)) {
			rows = append(rows, row{key: key, value: holder[key]})
		}
	default:
		return nil, errors.New("rows does not lead to a JSON list or map")
	}
	return rows, nil
}

// rowsAt returns the rows at a path of an answer. Without a path, the answer is text and each line is a row.
func rowsAt(answer any, path string) ([]row, error) {
	text, isText := answer.(string)
	if isText && (path == "" || strings.TrimSpace(text) == "") {
		var rows []row
		for line := range strings.Lines(text) {
			if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" {
				rows = append(rows, row{value: line})
			}
		}
		return rows, nil
	}
	value, err := follow(answer, path)
	if err != nil {
		return nil, err
	}
	return rowsIn(value)
}

// textIn returns the text at a path of an answer, if there is a path and the answer has it.
func textIn(answer any, path string) string {
	if path == "" {
		return ""
	}
	value, _ := follow(answer, path)
	return asText(value)
}

// asText is empty for null and for a collection with nothing in it.
func asText(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	encoded, _ := json.Marshal(value)
	if text := string(encoded); text != "null" && text != "[]" && text != "{}" {
		return text
	}
	return ""
}
