package catalog

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-version"
)

// verdict is the outcome of a test. Of several, the least counts.
type verdict int

const (
	failed verdict = iota
	undecided
	passed
)

func verdictOf(holds bool) verdict {
	if holds {
		return passed
	}
	return failed
}

func (e *evaluation) test(test Test, operand string) verdict {
	text, param, known := e.read(operand)
	if test.Given && param != nil {
		return verdictOf(e.Given[param.Path] || e.Unknown[param.Path])
	}
	if !known {
		return undecided
	}
	if param != nil && param.Kind != String {
		text = Text(param.Encode(text))
	}
	result := passed
	if test.Set != nil {
		result = verdictOf(*test.Set != slices.Contains([]string{"", "[]", "{}"}, strings.TrimSpace(text)))
	}
	for _, element := range elements(param, text) {
		result = min(result, test.form(element))
	}
	for _, relation := range []struct {
		wanted bool
		judge  func(Test, string) verdict
	}{
		{test.AtLeast != "" || test.AtMost != "", e.bounded},
		{test.Equals != "" || test.Differs != "", e.compared},
		{test.Unique, e.unique},
		{test.OneStep, e.oneStep},
		{test.Names != "", e.names},
	} {
		if relation.wanted && text == "" {
			result = min(result, undecided)
		} else if relation.wanted {
			result = min(result, relation.judge(test, text))
		}
	}
	return result
}

// elements are the scalars of a list, or else the text itself.
func elements(param *Param, text string) (texts []string) {
	if param == nil || param.Kind == String {
		return []string{text}
	}
	items, isList := Open(text).([]any)
	if !isList && param.Kind != List {
		return []string{text}
	}
	if !isList {
		items = ListItems(text)
	}
	for _, item := range items {
		texts = append(texts, Text(item))
	}
	return texts
}

// form applies the tests of one text. An empty text has no form, so only a list of values can refuse it.
func (t Test) form(text string) verdict {
	switch {
	case t.In != nil && !slices.Contains(t.In, text), slices.Contains(t.NotIn, text):
		return failed
	case t.Matches == "" && t.Avoids == "" && t.Format == "":
		return passed
	case text == "":
		return undecided
	}
	return verdictOf((t.Matches == "" || matches(t.Matches, text)) && (t.Avoids == "" || !matches(t.Avoids, text)) &&
		(formats[t.Format] == nil || formats[t.Format](strings.TrimSpace(text))))
}

func (e *evaluation) bounded(test Test, text string) verdict {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return undecided
	}
	result := passed
	for _, bound := range []struct {
		product string
		sign    float64
	}{{test.AtLeast, -1}, {test.AtMost, 1}} {
		if bound.product == "" {
			continue
		}
		limit, known := e.product(bound.product)
		if !known {
			result = min(result, undecided)
			continue
		}
		if test.Total {
			limit -= e.othersTotal()
		}
		result = min(result, verdictOf(bound.sign*number <= bound.sign*limit))
	}
	return result
}

func (e *evaluation) product(operands string) (product float64, known bool) {
	product = 1
	for _, operand := range factors(operands) {
		text, _, known := e.read(operand)
		factor, err := strconv.ParseFloat(text, 64)
		if !known || err != nil {
			return 0, false
		}
		product *= factor
	}
	return product, true
}

func (e *evaluation) othersTotal() (total float64) {
	for _, text := range e.others() {
		number, _ := strconv.ParseFloat(text, 64)
		total += number
	}
	return total
}

// others lists the subject's values in the other subresources of its kind, as far as they are shown.
func (e *evaluation) others() (texts []string) {
	rows, _ := e.siblings(e.of.Subresource)
	for _, row := range rows {
		if e.of.Subresource.NameFor(row) != e.of.Subresource.NameFor(e.After) {
			texts = append(texts, row[e.subject.Path])
		}
	}
	return texts
}

func (e *evaluation) unique(_ Test, text string) verdict {
	switch {
	case e.subject != e.leaf:
		return verdictOf(!e.seen[text])
	case slices.ContainsFunc(e.of.Key, func(key *Param) bool { return e.Unknown[key.Path] }):
		return undecided
	}
	return verdictOf(!slices.Contains(e.others(), text))
}

func (e *evaluation) compared(test Test, text string) verdict {
	result := passed
	for _, other := range []struct {
		operand string
		equal   bool
	}{{test.Equals, true}, {test.Differs, false}} {
		if other.operand == "" {
			continue
		}
		if value, _, known := e.read(other.operand); known && value != "" {
			result = min(result, verdictOf(strings.EqualFold(text, value) == other.equal))
		} else {
			result = min(result, undecided)
		}
	}
	return result
}

// oneStep passes a version in which one part has risen by one, and those after it are zero.
func (e *evaluation) oneStep(_ Test, text string) verdict {
	from, errFrom := version.NewVersion(e.Before[e.subject.Path])
	to, errTo := version.NewVersion(text)
	if errFrom != nil || errTo != nil {
		return undecided
	}
	for i := range from.Segments() {
		next := from.Segments()
		next[i]++
		clear(next[i+1:])
		if slices.Equal(next, to.Segments()) {
			return passed
		}
	}
	return verdictOf(from.Equal(to))
}

func (e *evaluation) names(test Test, text string) verdict {
	if !e.Settled {
		return undecided
	}
	sub := e.of.Service.Subresource(test.Names)
	rows, shown := e.siblings(sub)
	if !shown || len(sub.Key) != 1 {
		return undecided
	}
	return verdictOf(sub.Find(rows, Values{sub.Key[0].Path: text}) != nil)
}
