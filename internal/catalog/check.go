package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"terraform.local/nubes/internal/spec"
	"terraform.local/nubes/internal/suggest"
)

type limits struct {
	pattern                                  string
	minValue, maxValue, minLength, maxLength *int64
	wantsObject, wantsUUID                   bool
}

func limitsOf(raw *spec.Param) limits {
	found := limits{raw.Regex, raw.MinValue, raw.MaxValue, raw.MinLength, raw.MaxLength, strings.HasPrefix(raw.DataType, "map"), raw.DataType == "uuid"}
	if floor, stated := map[string]int64{"integer > 0": 1, "integer >= 0": 0}[raw.DataType]; stated && found.minValue == nil {
		found.minValue = &floor
	}
	return found
}

// Bounds returns the least and the greatest value of a number. Nil is no bound.
func (p *Param) Bounds() (least, greatest *int64) { return p.limits.minValue, p.limits.maxValue }

// Lengths returns the least and the greatest length of a text. Nil is no bound.
func (p *Param) Lengths() (least, greatest *int64) { return p.limits.minLength, p.limits.maxLength }

// IsUUID reports whether the platform takes only a UUID.
func (p *Param) IsUUID() bool { return p.limits.wantsUUID }

// Pattern returns the regular expression that the platform applies, if any. Go may be unable to compile it.
func (p *Param) Pattern() string { return p.limits.pattern }

// Problem is why a value may be refused. It never quotes the value.
type Problem struct {
	// Reason completes a sentence that starts with the parameter's name.
	Reason string
	// Doubtful says that the platform may take the value all the same.
	Doubtful bool
}

// Check finds what is wrong with the text of a leaf, or returns nil.
// In a union, a value is wrong only if no operation takes it.
func (p *Param) Check(text string) *Problem {
	first := p
	if p.AtCreate != nil {
		first = p.AtCreate
	}
	text = p.Normalize(text)
	problem := first.check(text)
	if problem != nil && p.AtCreate != nil && p.AtModify != nil && p.AtModify.restates(p.AtCreate) && p.AtModify.check(text) == nil {
		problem = nil
	}
	if problem == nil || problem.Doubtful {
		return worse(problem, p.checkRules(text))
	}
	return problem
}

// worse returns the first refusal, else the first doubt.
func worse(first, second *Problem) *Problem {
	if first == nil || first.Doubtful && second != nil && !second.Doubtful {
		return second
	}
	return first
}

// restates reports whether a definition has limits of its own wherever another has: silence does not lift a limit.
func (p *Param) restates(other *Param) bool {
	return p.Kind == other.Kind && (len(p.Choices) > 0 || len(other.Choices) == 0) && (p.limits.pattern != "" || other.limits.pattern == "") &&
		(p.limits.maxValue != nil || other.limits.maxValue == nil) && (p.limits.maxLength != nil || other.limits.maxLength == nil)
}

func refusal(format string, args ...any) *Problem {
	return &Problem{Reason: fmt.Sprintf(format, args...)}
}

func (p *Param) check(text string) *Problem {
	switch {
	case text == "" && p.Required && p.Kind != String, strings.TrimSpace(text) == "" && p.IsReference() && p.needsUser():
		return refusal("must not be empty")
	case text == "" && p.Required && !p.IsReference():
		return cmp.Or(p.checkBounds(text), p.checkChoices(text))
	case text == "", p.IsReference():
		return nil
	case !p.Fits(text) && p.Kind == JSON:
		return refusal("must be JSON; write a list or a map")
	case !p.Fits(text):
		return refusal("must be of type %s", p.Kind)
	}
	checks := []func(string) *Problem{p.checkBounds, p.checkPattern, p.checkChoices}
	if p.Kind == JSON {
		checks = append(checks, p.checkDocument)
	}
	for _, check := range checks {
		if problem := check(Text(p.Encode(text))); problem != nil {
			return problem
		}
	}
	return nil
}

func (p *Param) checkBounds(text string) *Problem {
	number, err := strconv.ParseInt(text, 10, 64)
	isNumber, length := err == nil && p.Kind == Int, int64(utf8.RuneCountInString(text))
	switch l := p.limits; {
	case isNumber && l.minValue != nil && number < *l.minValue:
		return refusal("must be at least %d", *l.minValue)
	case isNumber && l.maxValue != nil && number > *l.maxValue:
		return refusal("must be at most %d", *l.maxValue)
	case l.minLength != nil && length < *l.minLength:
		return refusal("must have at least %d characters", *l.minLength)
	case l.maxLength != nil && length > *l.maxLength:
		return refusal("must have at most %d characters", *l.maxLength)
	}
	return nil
}

func (p *Param) checkPattern(text string) *Problem {
	if !matches(p.limits.pattern, text) {
		return refusal("must match the pattern %s", p.limits.pattern)
	}
	return nil
}

func (p *Param) checkChoices(text string) *Problem {
	items := []any{text}
	if p.Kind == List {
		items = ListItems(text)
	}
	if len(p.Choices) == 0 || !slices.ContainsFunc(items, func(item any) bool { return !slices.Contains(p.Choices, Text(item)) }) {
		return nil
	}
	choices := strings.Join(p.Choices, ", ")
	switch {
	case p.ValueList == OpenList:
		return &Problem{"is not among the values known to this catalog (" + choices + "); the platform may offer more", true}
	case p.Kind == List:
		return refusal("may list only these: %s", choices)
	}
	return refusal("must be one of: %s", choices)
}

func (p *Param) checkDocument(text string) *Problem {
	document := Open(text)
	items, isList := document.([]any)
	object, isObject := document.(map[string]any)
	switch {
	case (p.Repeated || p.AccessList) && !isList:
		return refusal("must be a JSON array")
	case p.limits.wantsObject && !isObject:
		return refusal("must be a JSON object")
	case isObject && len(p.Members) > 0:
		return p.checkItem(object)
	case !p.Repeated:
		return nil
	}
	var doubt *Problem
	for i, item := range items {
		members, ok := item.(map[string]any)
		if !ok {
			return refusal("must hold objects, and item %d is not one", i+1)
		}
		if problem := p.checkItem(members); problem != nil {
			problem.Reason = fmt.Sprintf("(item %d) %s", i+1, problem.Reason)
			if !problem.Doubtful {
				return problem
			}
			doubt = problem
		}
	}
	return doubt
}

func (p *Param) checkItem(item map[string]any) *Problem {
	problem := p.checkKeys(item)
	for _, member := range p.Members {
		value := item[member.Code]
		if value == nil && member.Required && !member.Unreadable {
			problem = worse(problem, refusal("lacks the key %s", member.Name))
		}
		if value == nil || IsMask(value) || p.RemovedAs[member.Code] != "" && Text(value) == p.RemovedAs[member.Code] {
			continue
		}
		if found := member.check(Text(value)); found != nil {
			found.Reason = "has a key " + member.Name + " that " + found.Reason
			problem = worse(problem, found)
		}
	}
	return problem
}

// checkKeys refuses a key that is a misspelling of one which the item lacks. Any other may be newer than the catalog.
func (p *Param) checkKeys(item map[string]any) (problem *Problem) {
	var names, unused []string
	for _, member := range p.Members {
		names = append(names, member.Name)
		if _, both := item[member.Name]; both && member.Name != member.Code {
			return refusal("has both %s and %s, which are one key; remove %[2]s", member.Name, member.Code)
		}
		if item[member.Code] == nil {
			unused = append(unused, member.Name, member.Code)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(item)) {
		if len(names) == 0 || p.Members.Find(key) != nil {
			continue
		}
		if meant := suggest.Nearest(key, unused); meant != "" {
			return refusal("has the unknown key %q; write %s", key, SnakeCase(meant))
		}
		problem = worse(problem, &Problem{fmt.Sprintf("has the key %q, which is none of %s", key, strings.Join(names, ", ")), true})
	}
	return problem
}
