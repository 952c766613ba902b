package plan

import (
	"errors"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/secret"
)

// Show is Quote for a line of a plan, which also has room for a list or an address.
func Show(leaf *catalog.Param, text string) string {
	switch {
	case leaf == nil, leaf.Confidential(), slices.ContainsFunc(leaf.Members, (*catalog.Param).Confidential), secret.Contains(text):
		return secret.Redacted
	case leaf.Kind == catalog.String:
		return catalog.FormatJSON(text)
	}
	return catalog.FormatJSON(leaf.Encode(text))
}

// Change words the change of one value, for a front end that prints plans itself. Of a hidden document it names the keys.
func Change(params catalog.Params, path string, from, to Value) string {
	leaf, label := params.Find(path), params.Label(path)
	was, will := Show(leaf, from.Text), Show(leaf, to.Text)
	switch keys := KeyChanges(from.Text, to.Text); {
	case will == secret.Redacted && keys != "":
		return label + ": " + keys
	case !from.IsKnown() || will == secret.Redacted:
		return label + ": " + will
	}
	return label + ": " + was + " -> " + will
}

// Worded is a problem with its heading. Remedies stand in for those that speak of what a front end does not have.
func (p *Problem) Worded(hints, remedies Hints) string {
	own := *p
	if remedy, replaced := remedies[p.Code]; replaced {
		own.Remedy = remedy
	}
	return string(own.Code) + ": " + own.Detail(hints)
}

// Explain words each problem in err, a line each. Any other error stays as it is.
func Explain(err error, hints, remedies Hints) error {
	if _, isProblem := errors.AsType[*Problem](err); !isProblem {
		return err
	}
	var texts []string
	for _, problem := range ProblemsOf(err) {
		texts = append(texts, problem.Worded(hints, remedies))
	}
	return errors.New(strings.Join(texts, "\n"))
}
