package sandbox

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"terraform.local/nubes/internal/spec"
)

// The data types that hold JSON.
const (
	typeJSON    = "json"
	typeMap     = "map"
	typeObject  = "map-fixed"
	typeArray   = "array"
	typeObjects = "array-map-fixed"
)

// param is a parameter of a form, or a member of one.
type param struct {
	spec.Param
	form *form
	// path is the code, after the parent's code and a dot for a member.
	path    string
	label   string
	members []*param
}

func (f *form) newParams(raw []spec.Param, prefix string, labels map[string]string, idOffset int) []*param {
	params := make([]*param, len(raw))
	for i, definition := range raw {
		p := &param{Param: definition, form: f, path: prefix + definition.Code}
		p.ID += idOffset
		p.label = cmp.Or(f.service.Labels[p.Code], labels[p.Code], "Параметр "+p.Code)
		p.members = f.newParams(p.SubParams, p.path+".", labels, idOffset)
		params[i] = p
	}
	return params
}

func find(params []*param, code string) *param {
	for _, p := range params {
		if p.Code == code {
			return p
		}
	}
	return nil
}

func codes(params []*param) []string {
	all := make([]string, len(params))
	for i, p := range params {
		all[i] = p.Code
	}
	return all
}

func eachParam(params []*param, visit func(*param)) {
	for _, p := range params {
		visit(p)
		eachParam(p.members, visit)
	}
}

// union returns the parameters and members of both lists; the first definition of a code wins.
func union(first, second []*param) []*param {
	all := slices.Clone(first)
	for _, p := range second {
		i := slices.IndexFunc(all, func(q *param) bool { return q.Code == p.Code })
		if i < 0 {
			all = append(all, p)
			continue
		}
		merged := *all[i]
		merged.members = union(merged.members, p.members)
		all[i] = &merged
	}
	return all
}

func (p *param) isInteger() bool { return strings.HasPrefix(p.DataType, "integer") }
func (p *param) isBoolean() bool { return p.DataType == "boolean" }
func (p *param) isUUID() bool    { return p.DataType == "uuid" }
func (p *param) isRealm() bool   { return p.Code == "resourceRealm" }

func (p *param) isStructured() bool {
	return slices.Contains([]string{typeJSON, typeMap, typeObject, typeArray, typeObjects}, p.DataType)
}

func (p *param) isReference() bool {
	_, described := p.form.service.References[p.path]
	return described || p.RefServiceID > 0
}

// accepts reports whether a reference may name an instance of that service.
func (p *param) accepts(target *service) bool {
	if p.RefServiceID > 0 {
		return target.ID == p.RefServiceID
	}
	wanted := p.form.service.References[p.path]
	return wanted == anyService || wanted == target.Name
}

// liveDefault is the default that the form shows. A random one differs at every call.
func (p *param) liveDefault() string {
	if !p.VolatileDefault {
		return p.Default
	}
	random := "r" + strings.ToLower(rand.Text()[:7])
	if pattern, described := p.form.service.Defaults[p.path]; described {
		return strings.ReplaceAll(pattern, "<random>", random)
	}
	switch choices := p.choices(); {
	case len(choices) > 0:
		return choices[0]
	case p.isInteger():
		return "1"
	case p.isBoolean():
		return "false"
	case p.isStructured():
		return text(p.empty())
	default:
		return random
	}
}

func (p *param) empty() any {
	switch {
	case p.DataType == typeArray, p.DataType == typeObjects, p.DataType == typeJSON && p.path != p.Code:
		return []any{}
	case p.isStructured():
		return map[string]any{}
	case p.isBoolean():
		return "false"
	default:
		return ""
	}
}

// choices are the values that the list means: some lists are a JSON array cut at its commas,
// and a lone {} stands for choices that depend on other parameters.
func (p *param) choices() []string {
	joined := strings.Join(p.ValueList, ",")
	if joined == "{}" {
		return nil
	}
	var meant []string
	if strings.HasPrefix(joined, "[") && json.Unmarshal([]byte(joined), &meant) == nil {
		return meant
	}
	return p.ValueList
}

var (
	leadingLookahead = regexp.MustCompile(`^\^?\(\?([=!])([^()]*)\)(.*)$`)
	compiledPatterns sync.Map
)

// matches applies a pattern of the platform, whose engine also has lookahead. Go's has not, so a leading one
// is matched by itself. A pattern that still does not compile lets everything pass.
func matches(pattern, value string) bool {
	if parts := leadingLookahead.FindStringSubmatch(pattern); parts != nil {
		return matches("^(?:"+parts[2]+")", value) == (parts[1] == "=") && matches("^(?:"+parts[3]+")", value)
	}
	cached, known := compiledPatterns.Load(pattern)
	if !known {
		cached, _ = regexp.Compile(pattern)
		compiledPatterns.Store(pattern, cached)
	}
	compiled, _ := cached.(*regexp.Regexp)
	return compiled == nil || compiled.MatchString(value)
}
