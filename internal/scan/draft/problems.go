package draft

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/scan/collect"
	"terraform.local/nubes/internal/scan/values"
)

// Plans reports whether the draft can be written as code that its provider accepts, with or without changes.
func (d *Draft) Plans() bool { return d.verdict.planned() && len(d.unwritten()) == 0 }

// Clean reports whether it also plans no change.
func (d *Draft) Clean() bool { return d.Plans() && d.verdict.clean() }

func (d *Draft) unwritten() []*Argument { return collect.Filter(d.unwritable, (*Argument).Written) }

// Problems says why the draft is not clean. The provider's words in them may quote a secret.
func (d *Draft) Problems() []string {
	if d.verdict.failure != nil {
		return []string{"it could not be checked: " + d.verdict.failure.Error()}
	}
	var problems []string
	for _, a := range d.unwritten() {
		problems = append(problems, values.DescribePath(a.Path)+" holds bytes that are not text, which HCL cannot spell")
	}
	for _, rejection := range d.verdict.rejections() {
		subject := cmp.Or(values.DescribePath(rejection.Path), "it")
		problems = append(problems, fmt.Sprintf("the provider rejects %s: %s", subject, rejection))
	}
	changes := collect.Filter(d.verdict.changes, func(c change) bool { return c.replaces || c.after.IsKnown() })
	if len(changes) == 0 {
		changes = d.verdict.changes
	}
	for _, c := range changes {
		action := "update"
		if c.replaces {
			action = "replace"
		}
		problems = append(problems, fmt.Sprintf("the plan would %s it: %s changes%s", action, values.DescribePath(c.path), d.describeValues(c)))
	}
	slices.Sort(problems)
	return slices.Compact(problems)
}

// describeValues shows the values of a change, if they are plain and the schema does not call them secret.
func (d *Draft) describeValues(c change) string {
	open := slices.ContainsFunc(d.All, func(a *Argument) bool { return a.Path.Equals(c.path) && !a.Hidden() })
	if !open || !c.after.IsKnown() || !c.after.Type().IsPrimitiveType() || c.before.Type() == cty.DynamicPseudoType {
		return ""
	}
	return fmt.Sprintf(" from %s to %s", values.Describe(c.before), values.Describe(c.after))
}
