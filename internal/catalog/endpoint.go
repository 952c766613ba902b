package catalog

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Endpoint is an attribute that says where an instance or a subresource is reached.
type Endpoint struct {
	Name, Description string
	// Kind is String, Int or List.
	Kind Kind
	// MovesWith holds the paths of the object's own parameters whose change may move it.
	MovesWith []string

	from []string
	form string
}

// endpointOverride is what an override says of an endpoint. docs/guides/overrides.md explains each key.
type endpointOverride struct {
	Description string   `yaml:"description"`
	Type        string   `yaml:"type"`
	From        []string `yaml:"from"`
	Form        string   `yaml:"form"`
	MovesWith   []string `yaml:"moves_with"`
}

var endpointKinds = map[string]Kind{"": String, "string": String, "integer": Int, "list": List}

// endpointForms turn what the platform shows into what the attribute promises, or into "".
var endpointForms = map[string]func(string) string{
	"host": func(text string) string { return location(text).Hostname() },
	"port": func(text string) string { return location(text).Port() },
	"url": func(text string) string {
		if strings.Contains(text, "://") {
			return text
		}
		return "https://" + text
	},
	// In a zone, @ stands for the zone's own name.
	"domain": func(text string) string { return strings.TrimPrefix(text, "@.") },
}

// location reads a URL, or a host with or without a port.
func location(text string) *url.URL {
	if address(text).Is6() {
		text = "[" + text + "]"
	}
	if !strings.Contains(text, "://") {
		text = "//" + text
	}
	if parsed, err := url.Parse(text); err == nil {
		return parsed
	}
	return &url.URL{}
}

// A placeholder is {KEY.KEY} for an output, {own:PATH} for a parameter, or {parent:PATH} for one of the parent.
var placeholder = regexp.MustCompile(`\{([^{}]+)\}`)

const ownOwner = "own"

// Read finds the endpoint in an instance's outputs, in the first of its known shapes that they have. The values are
// the object's own; for a subresource, out and parent are the instance's. Any but a List has one text.
// It reports false if there is no such endpoint, or the answer does not show it.
func (e *Endpoint) Read(out map[string]any, parent, values Values) (texts []string, known bool) {
	lookUp := func(operand string) any {
		switch owner, path, _ := strings.Cut(operand, ":"); owner {
		case ownOwner:
			return values[path]
		case parentOwner:
			return parent[path]
		}
		var value any = out
		for key := range strings.SplitSeq(operand, ".") {
			members, _ := Open(value).(map[string]any)
			value = members[key]
		}
		return value
	}
	for _, template := range e.from {
		if e.Kind == List {
			texts = scalarsIn(lookUp(strings.Trim(template, "{}")))
		} else {
			texts = []string{fill(template, lookUp)}
		}
		if texts = e.formed(texts); len(texts) > 0 {
			return texts, true
		}
	}
	return nil, false
}

func (e *Endpoint) formed(texts []string) (formed []string) {
	for _, text := range texts {
		if text != "" && endpointForms[e.form] != nil {
			text = endpointForms[e.form](text)
		}
		if text != "" && (e.Kind != Int || isWhole(text)) {
			formed = append(formed, text)
		}
	}
	return formed
}

// fill returns "" unless every placeholder has a text.
func fill(template string, lookUp func(operand string) any) string {
	complete := true
	text := placeholder.ReplaceAllStringFunc(template, func(found string) string {
		text := scalar(lookUp(strings.Trim(found, "{}")))
		complete = complete && text != ""
		return text
	})
	if !complete {
		return ""
	}
	return text
}

// scalar is the text of a string or a number, and "" for anything else.
func scalar(value any) string {
	switch Open(value).(type) {
	case map[string]any, []any, bool:
		return ""
	}
	return strings.TrimSpace(Text(value))
}

func scalarsIn(value any) (texts []string) {
	if _, isObject := Open(value).(map[string]any); !isObject {
		for _, item := range ListItems(Text(value)) {
			texts = append(texts, scalar(item))
		}
	}
	return texts
}

// Endpoint returns the type's endpoint of that name, or nil.
func (t *ResourceType) Endpoint(name string) *Endpoint {
	return find(t.Endpoints, func(e *Endpoint) bool { return e.Name == name })
}

// endpoints builds those that an override lists at its keys. The common override only fills in what they leave out.
func (b *builder) endpoints(listed map[string]endpointOverride, params, parent Params, keys ...string) (endpoints []*Endpoint) {
	for _, name := range sortedKeys(listed) {
		traits := layered(listed[name], b.common.Endpoints[name], endpointOverride{Description: "The endpoint " + name + "."})
		at := append(slices.Clip(keys), name)
		kind, isKind := endpointKinds[traits.Type]
		b.require(name == attributeName(name, true) && !slices.Contains(credentialNames, name) && name != b.raw.Name+"_id", name+" cannot name an endpoint; choose another name, in snake_case", at...)
		b.require(isKind, "the type must be string, integer or list", at...)
		b.require(traits.Form == "" || endpointForms[traits.Form] != nil, "the form must be one of "+strings.Join(sortedKeys(endpointForms), ", "), at...)
		b.require(len(traits.From) > 0, "an endpoint needs from, which lists where it is found", at...)
		for _, path := range listed[name].MovesWith {
			b.demand(params.Find(path) != nil, "parameter "+path, at...)
		}
		moves := slices.DeleteFunc(slices.Clone(traits.MovesWith), func(path string) bool { return params.Find(path) == nil })
		for _, template := range traits.From {
			b.require(kind != List || placeholder.FindString(template) == template, "a list comes from one placeholder, with no text around it", at...)
			for _, found := range placeholder.FindAllStringSubmatch(template, -1) {
				if owner, path, isParam := strings.Cut(found[1], ":"); isParam {
					param := map[string]Params{ownOwner: params, parentOwner: parent}[owner].Find(path)
					b.demand(param != nil && !param.Confidential(), "plain parameter "+found[1], at...)
					if owner == ownOwner {
						moves = append(moves, path)
					}
				}
			}
		}
		endpoints = append(endpoints, &Endpoint{name, traits.Description, kind, moves, traits.From, traits.Form})
	}
	return endpoints
}
