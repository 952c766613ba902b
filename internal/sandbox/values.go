package sandbox

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"

	"terraform.local/nubes/internal/spec"
)

// Params are values by code. In those that the sandbox returns, every scalar that a spec describes is a string,
// and objects and lists are map[string]any and []any. Nested values are shared and must not be changed.
type Params map[string]any

// text is a value as it would be posted: a string as it is, and anything else as JSON.
func text(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	default:
		return string(encodeJSON(value))
	}
}

func encodeJSON(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(fmt.Sprintf("sandbox: a value is not JSON: %v", err))
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// decodeJSON keeps the spelling of numbers.
func decodeJSON(data []byte, into any) error {
	if !json.Valid(data) {
		return errors.New("not valid JSON")
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// invalid echoes the value, as the platform does even for secrets.
func (p *param) invalid(value any) error {
	return fmt.Errorf("Invalid format %s %s:%s", cmp.Or(p.DataType, "string"), p.path, text(value))
}

// parse turns a posted value into a stored one. Beside an error it returns the nearest thing to a value,
// for those who store without validation.
func (p *param) parse(posted string) (any, error) {
	if posted == "" && p.isStructured() {
		return p.empty(), p.invalid(posted)
	}
	if posted == "null" || posted == `""` {
		posted = ""
	}
	if p.isStructured() && posted != "" && !matches(p.Regex, posted) {
		value, _ := p.read(posted)
		return value, p.mismatch(posted)
	}
	return p.read(posted)
}

func (p *param) mismatch(value string) error {
	return fmt.Errorf("Value of %s does not match %s:%s", p.path, p.Regex, value)
}

func (p *param) read(raw any) (any, error) {
	if !p.isStructured() {
		return text(raw), p.checkScalar(text(raw))
	}
	value := raw
	if source, isText := raw.(string); raw == nil || raw == "" {
		value = p.empty()
	} else if isText && decodeJSON([]byte(source), &value) != nil {
		if p.DataType != typeArray || strings.HasPrefix(source, "[") {
			return raw, p.invalid(raw)
		}
		value = anyList(spec.SplitList(source))
	}

	object, isObject := value.(map[string]any)
	list, isList := value.([]any)
	switch {
	case p.DataType == typeJSON:
		return value, nil
	case isObject && (p.DataType == typeMap || p.DataType == typeObject):
		return p.readObject(object)
	case isList && p.DataType == typeObjects:
		return p.readObjects(list)
	case isList && p.DataType == typeArray:
		var err error
		for _, element := range list {
			err = cmp.Or(err, p.checkChoice(text(element)))
		}
		return list, err
	default:
		return value, p.invalid(raw)
	}
}

func anyList(texts []string) []any {
	list := make([]any, len(texts))
	for i, element := range texts {
		list[i] = element
	}
	return list
}

func (p *param) readObjects(list []any) (any, error) {
	objects := []any{}
	var first error
	for _, element := range list {
		object, isObject := element.(map[string]any)
		if !isObject {
			return list, p.invalid(list)
		}
		if len(object) > 0 {
			value, err := p.readObject(object)
			objects, first = append(objects, value), cmp.Or(first, err)
		}
	}
	return objects, first
}

// readObject keeps members that the form lacks: the cloud adds some on request.
func (p *param) readObject(sent map[string]any) (any, error) {
	object := maps.Clone(sent)
	var first error
	for _, member := range p.members {
		raw := object[member.Code]
		// Clients send the defaults of the form back as they are, and most of those are empty.
		if raw == nil || raw == "" && (member.isInteger() || member.isBoolean()) {
			delete(object, member.Code)
			if raw = member.fallback(); raw == nil {
				continue
			}
		}
		value, err := member.read(raw)
		object[member.Code], first = value, cmp.Or(first, err)
	}
	return object, first
}

// fallback is what stands in for an omitted member or, in a modify, an omitted parameter. Nil is nothing.
func (p *param) fallback() any {
	if fallback := p.liveDefault(); fallback != "" && (p.Required || p.form.replacesParams()) {
		// Some published defaults, such as "false,true", are not valid values.
		if _, err := p.read(fallback); err == nil {
			return fallback
		}
	}
	if p.Required && p.path != p.Code {
		return p.empty()
	}
	return nil
}

func (p *param) checkScalar(value string) error {
	if also, described := p.form.service.AlsoValid[p.path]; described && also == value {
		return nil
	}
	if value == "" && !p.Required {
		return nil
	}
	switch {
	case p.isInteger():
		if err := p.checkInteger(value); err != nil {
			return err
		}
	case p.isBoolean() && value != "true" && value != "false",
		p.isUUID() && (len(value) != len(uuid.Nil.String()) || uuid.Validate(value) != nil):
		return p.invalid(value)
	}
	if length := int64(utf8.RuneCountInString(value)); outside(length, p.MinLength, p.MaxLength) {
		return fmt.Errorf("Length of %s is out of range:%s", p.path, value)
	}
	if !matches(p.Regex, value) {
		return p.mismatch(value)
	}
	return p.checkChoice(value)
}

func (p *param) checkInteger(value string) error {
	number, err := strconv.ParseInt(value, 10, 64)
	if err != nil || p.DataType == "integer > 0" && number <= 0 || p.DataType == "integer >= 0" && number < 0 {
		return p.invalid(value)
	}
	if outside(number, p.MinValue, p.MaxValue) {
		return fmt.Errorf("Value of %s is out of range:%s", p.path, value)
	}
	return nil
}

func outside(number int64, low, high *int64) bool {
	return low != nil && number < *low || high != nil && number > *high
}

func (p *param) checkChoice(value string) error {
	if choices := p.choices(); len(choices) > 0 && !slices.Contains(choices, value) {
		return fmt.Errorf("Value of %s is not in the list %s:%s", p.path, strings.Join(choices, ","), value)
	}
	return nil
}

// eachScalar visits every scalar among the values that a parameter or member describes.
func eachScalar(params []*param, values map[string]any, visit func(p *param, value string)) {
	for _, p := range params {
		switch value := values[p.Code].(type) {
		case string:
			visit(p, value)
		case map[string]any:
			eachScalar(p.members, value, visit)
		case []any:
			for _, object := range objectsIn(value) {
				eachScalar(p.members, object, visit)
			}
		}
	}
}

func objectsIn(value any) []map[string]any {
	list, _ := value.([]any)
	var objects []map[string]any
	for _, element := range list {
		if object, isObject := element.(map[string]any); isObject {
			objects = append(objects, object)
		}
	}
	return objects
}

// overlaid returns a new map with the entries of both; those of top win.
func overlaid(base, top map[string]any) map[string]any {
	all := make(map[string]any, len(base)+len(top))
	maps.Copy(all, base)
	maps.Copy(all, top)
	return all
}
