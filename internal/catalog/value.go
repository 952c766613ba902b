package catalog

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform.local/nubes/internal/secret"
	"terraform.local/nubes/internal/spec"
)

// Values holds leaves by Path, each as text: a number in decimal, a boolean as true or false, a document as JSON.
// An absent path has no value.
type Values map[string]string

var (
	uuidPattern    = regexp.MustCompile(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	maskPattern    = regexp.MustCompile(`^\*+$`)
	decimalPattern = regexp.MustCompile(`^[-+]?[0-9]{1,40}(\.[0-9]{1,40})?([eE][-+]?[0-9]{1,2})?$`)
)

// NilUUID is how the platform writes a reference to nothing.
const NilUUID = "00000000-0000-0000-0000-000000000000"

// IsUUID reports whether a text is a UUID, in either case.
func IsUUID(text string) bool { return len(text) == len(NilUUID) && uuidPattern.MatchString(text) }

// IsMask reports whether a live value is the platform's stand-in for a secret.
func IsMask(live any) bool {
	text, _ := live.(string)
	return maskPattern.MatchString(text)
}

// ParseJSON decodes one whole document, keeping numbers as written.
func ParseJSON(text string) (document any, ok bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	ok = json.Valid([]byte(text)) && decoder.Decode(&document) == nil
	return document, ok
}

// FormatJSON encodes a decoded document compactly, with sorted keys.
func FormatJSON(document any) string {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(document) // what was decoded always encodes
	return strings.TrimSuffix(buffer.String(), "\n")
}

// Text is a decoded value as text: a string as it is, null as nothing, and anything else as JSON.
func Text(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	case json.Number:
		if whole, ok := wholeNumber(string(value)); ok {
			return whole
		}
	}
	return FormatJSON(value)
}

// Open decodes a structure that the platform sent as JSON text. Any other value stays as it is.
func Open(live any) any {
	if text, ok := live.(string); ok {
		switch document, _ := ParseJSON(text); document.(type) {
		case map[string]any, []any:
			return document
		}
	}
	return live
}

func wholeNumber(text string) (string, bool) {
	if text = strings.TrimSpace(text); decimalPattern.MatchString(text) {
		if number, ok := new(big.Rat).SetString(text); ok && number.IsInt() && number.Num().IsInt64() {
			return number.Num().String(), true
		}
	}
	return "", false
}

// Read takes the leaves that an instance's state, or a row in it, shows.
func (ps Params) Read(live map[string]any) Values {
	values := Values{}
	for _, param := range ps {
		if param.Kind == Object {
			members, _ := Open(live[param.Code]).(map[string]any)
			maps.Copy(values, param.Members.Read(members))
		} else if text, shown := param.Read(live[param.Code]); shown {
			values[param.Path] = text
		}
	}
	return values
}

// Read turns a leaf's live value into text. It reports false for one that is absent, masked or not of the leaf's kind.
func (p *Param) Read(live any) (text string, shown bool) {
	if live == nil || p.Unreadable || p.Secret && IsMask(live) {
		return "", false
	}
	text = Text(live)
	switch p.Kind {
	case Int:
		return wholeNumber(text)
	case Bool:
		flag, err := strconv.ParseBool(strings.ToLower(strings.TrimSpace(text)))
		return strconv.FormatBool(flag), err == nil
	case JSON:
		if document, ok := ParseJSON(text); ok {
			return FormatJSON(p.withoutBlankItems(document)), true
		}
		return FormatJSON(live), strings.TrimSpace(text) != ""
	}
	if p.IsReference() {
		text = strings.ToLower(text)
	}
	return text, true
}

// withoutBlankItems drops the platform's ways of writing that an item is not there.
func (p *Param) withoutBlankItems(document any) any {
	items, isList := document.([]any)
	if !isList || !p.Repeated {
		return document
	}
	return slices.DeleteFunc(slices.Clone(items), func(item any) bool {
		members, isObject := item.(map[string]any)
		return isObject && (len(members) == 0 || len(p.RemovedAs) > 0 && hasMembers(members, p.RemovedAs))
	})
}

func hasMembers(item map[string]any, members map[string]string) bool {
	for code, text := range members {
		if Text(item[code]) != text {
			return false
		}
	}
	return true
}

// Fits reports whether a text is of the leaf's kind.
func (p *Param) Fits(text string) (ok bool) {
	switch p.Kind {
	case Int:
		_, ok = wholeNumber(text)
		return ok
	case Bool:
		return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
	case JSON:
		return json.Valid([]byte(text))
	}
	return true
}

// Encode turns a leaf's text into what is sent: a bare number or boolean, a document, or a string, with references in lower case.
func (p *Param) Encode(text string) any {
	var value any = text
	switch p.Kind {
	case Int:
		if whole, ok := wholeNumber(text); ok {
			value = json.Number(whole)
		}
	case Bool:
		if p.Fits(text) {
			value = strings.EqualFold(text, "true")
		}
	case JSON:
		if document, ok := ParseJSON(text); ok && document != nil {
			value = p.withoutBlankItems(document)
		} else if ok || strings.TrimSpace(text) == "" {
			value = p.Empty()
		}
	case List:
		value = Open(text)
		if strings.TrimSpace(text) == "" {
			value = p.Empty()
		}
	}
	return p.lowerUUIDs(value)
}

// lowerUUIDs puts the references in a value in lower case, since jobs compare them as text. All else goes as written.
func (p *Param) lowerUUIDs(value any) any {
	switch value := value.(type) {
	case string:
		if p.takesUUID() && IsUUID(value) {
			return strings.ToLower(value)
		}
	case []any:
		for i, item := range value {
			value[i] = p.lowerUUIDs(item)
		}
	case map[string]any:
		for _, member := range p.Members {
			if held, set := value[member.Code]; set {
				value[member.Code] = member.lowerUUIDs(held)
			}
		}
	}
	return value
}

func (p *Param) takesUUID() bool { return p.IsReference() || p.IsUUID() }

// Empty is what is sent for no value, or nil where nothing can be.
func (p *Param) Empty() any {
	switch {
	case p.Kind == Int:
		return nil
	case p.Kind == Bool:
		return false
	case p.Kind == List, p.Repeated, p.AccessList:
		return []any{}
	case p.Kind == String:
		return ""
	}
	return map[string]any{}
}

// Items returns the objects in the text of a Repeated leaf.
func (p *Param) Items(text string) []map[string]any {
	var objects []map[string]any
	items, _ := p.withoutBlankItems(Open(text)).([]any)
	for _, item := range items {
		if members, ok := item.(map[string]any); ok {
			objects = append(objects, members)
		}
	}
	return objects
}

// FormatItems is the inverse of Items.
func FormatItems(items []map[string]any) string {
	return FormatJSON(append([]map[string]any{}, items...))
}

// ListItems returns the scalars in the text of a List leaf.
func ListItems(text string) []any {
	items, isArray := Open(text).([]any)
	if !isArray {
		for _, item := range spec.SplitList(text) {
			items = append(items, item)
		}
	}
	return items
}

// Secrets lists the texts among the values that must reach no log.
func (ps Params) Secrets(values Values) (secrets []string) {
	for _, leaf := range ps.Leaves() {
		secrets = append(secrets, leaf.secrets(values[leaf.Path])...)
	}
	return secrets
}

func (p *Param) secrets(text string) (secrets []string) {
	switch {
	case text == "":
	case !p.Confidential():
		secrets = secret.Find(text)
	case p.Secret || p.Unreadable || p.FreeText:
		secrets = slices.Compact(append([]string{text}, Strings(Open(text))...))
	default:
		for _, object := range p.objects(text) {
			for _, member := range p.Members {
				secrets = append(secrets, member.secrets(Text(object[member.Code]))...)
			}
		}
	}
	return secrets
}

// objects returns what the Members describe in the text of a JSON leaf: its items, or the whole.
func (p *Param) objects(text string) []map[string]any {
	if object, isObject := Open(text).(map[string]any); isObject {
		return []map[string]any{object}
	}
	return p.Items(text)
}

// Strings lists every string in a document, keys aside.
func Strings(document any) (found []string) {
	switch document := document.(type) {
	case string:
		found = append(found, document)
	case []any:
		for _, item := range document {
			found = append(found, Strings(item)...)
		}
	case map[string]any:
		for _, member := range document {
			found = append(found, Strings(member)...)
		}
	}
	return found
}
