package scan

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/scan/recipe"
	"terraform.local/nubes/internal/scan/values"
)

// condition is one --where.
type condition struct {
	path    string
	pattern *regexp.Regexp
	negated bool
}

// asDotted lets a path be written as in HCL too: tags["env"], rule[0].port.
var asDotted = strings.NewReplacer(`["`, ".", `"]`, "", "[", ".", "]", "")

func parseConditions(texts []string) ([]condition, error) {
	var conditions []condition
	for _, text := range texts {
		path, expression, ok := strings.Cut(text, "=")
		path, negated := strings.CutSuffix(path, "!")
		if path = asDotted.Replace(strings.TrimSpace(path)); !ok || path == "" || strings.HasPrefix(expression, "=") {
			return nil, optionErrorf("--where takes ATTRIBUTE=REGEXP or ATTRIBUTE!=REGEXP, such as tags.env=^prod$")
		}
		pattern, err := regexp.Compile(strings.TrimSpace(expression))
		if err != nil {
			return nil, optionErrorf("--where %s: %w", path, err)
		}
		conditions = append(conditions, condition{path: path, pattern: pattern, negated: negated})
	}
	return conditions, nil
}

// holds takes a missing value for the empty string. Of several values, one that matches is enough.
func (c condition) holds(state cty.Value) bool {
	found := values.At(state, c.path)
	if len(found) == 0 {
		found = []cty.Value{cty.StringVal("")}
	}
	return c.negated != slices.ContainsFunc(found, func(value cty.Value) bool { return c.pattern.MatchString(values.Text(value)) })
}

// checkConditions refuses an attribute that none of the types has, which would match all objects or none.
func (s *session) checkConditions(types []string) error {
	if len(s.where) == 0 || len(types) == 0 {
		return nil
	}
	var names []string
	for _, name := range types {
		if kind, err := s.provider.Resource(name); err == nil {
			names = append(names, kind.Names()...)
		}
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	for _, c := range s.where {
		if root := recipe.Root(c.path); !slices.Contains(names, root) {
			return optionErrorf("--where: none of the scanned types has an attribute %q%s", root, nameHint(root, names))
		}
	}
	return nil
}
