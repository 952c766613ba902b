package catalog

import (
	"slices"
	"strconv"
	"strings"
)

// Rule is one of a parameter's checks. docs/guides/overrides.md explains each key.
type Rule struct {
	Test `yaml:",inline"`
	// Of is the operand that is tested, if that is not the parameter itself.
	Of string `yaml:"of"`
	// When holds the tests, by operand, under which the rule applies.
	When map[string]Test `yaml:"when"`
	// On limits the rule to these operations. Create and Modify also stand for those of a subresource.
	On       []string `yaml:"on"`
	Doubtful bool     `yaml:"doubtful"`
	// Text completes a sentence that starts with the parameter's name.
	Text string `yaml:"text"`
}

// Test is what must be true of a value. Every key that is given must hold.
type Test struct {
	Set   *bool `yaml:"set"`
	Given bool  `yaml:"given"`
	// In, NotIn, Matches, Avoids and Format apply to each element of a list of scalars.
	In      []string `yaml:"in"`
	NotIn   []string `yaml:"not_in"`
	Matches string   `yaml:"matches"`
	Avoids  string   `yaml:"avoids"`
	Format  string   `yaml:"format"`
	// AtLeast and AtMost are products of operands. With Total, the values of the other subresources of the kind count too.
	AtLeast string `yaml:"at_least"`
	AtMost  string `yaml:"at_most"`
	Total   bool   `yaml:"total"`
	Equals  string `yaml:"equals"`
	Differs string `yaml:"differs"`
	Unique  bool   `yaml:"unique"`
	OneStep bool   `yaml:"one_step"`
	// Names is the subresource of which the value must name one.
	Names string `yaml:"names"`
}

// An operand is a whole number, a parameter, or OWNER:PATH. The owner is a subresource, a reference, or one of these.
const (
	parentOwner = "parent"
	beforeOwner = "before"
)

// accessListRules hold for every access list.
var accessListRules = []Rule{
	{Test: Test{Format: "source"}, Text: "must list only addresses and subnets, such as 192.0.2.7 or 192.0.2.0/24"},
	{Test: Test{Avoids: "-"}, Doubtful: true, Text: "lists a range, which the platform is not known to take; write it as subnets"},
}

func factors(product string) []string {
	return strings.Fields(strings.ReplaceAll(product, "*", " "))
}

// tests lists the rule's own test and its conditions.
func (r *Rule) tests() []Test {
	tests := []Test{r.Test}
	for _, operand := range sortedKeys(r.When) {
		tests = append(tests, r.When[operand])
	}
	return tests
}

// operands lists all that the rule reads beside its parameter, numbers aside.
func (r *Rule) operands() []string {
	operands := append(sortedKeys(r.When), r.Of)
	for _, test := range r.tests() {
		operands = slices.Concat(operands, factors(test.AtLeast), factors(test.AtMost), []string{test.Equals, test.Differs})
	}
	return slices.DeleteFunc(operands, func(operand string) bool { return operand == "" || isWhole(operand) })
}

func isWhole(text string) bool {
	_, err := strconv.ParseInt(text, 10, 64)
	return err == nil
}

// within reports whether the text of a leaf is all that a rule of the leaf, or of a member of its items, needs.
func (r *Rule) within(leaf, subject *Param) bool {
	return len(r.On) == 0 &&
		!slices.ContainsFunc(r.tests(), func(t Test) bool {
			return t.Given || t.Total || t.Unique && subject == leaf || t.OneStep || t.Names != ""
		}) &&
		!slices.ContainsFunc(r.operands(), func(operand string) bool { return subject == leaf || leaf.Members.Find(operand) == nil })
}

// beside finds the parameter that a rule of the subject names: in the subject's own group or item, else from the top.
func (ps Params) beside(subject *Param, name string) *Param {
	if param := ps.Find(strings.TrimSuffix(subject.Path, subject.Code) + name); param != nil {
		return param
	}
	return ps.Find(name)
}
