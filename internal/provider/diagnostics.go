package provider

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform.local/nubes/internal/plan"
)

// hints word the ways on that only Terraform has.
var hints = plan.Hints{
	plan.CannotChange: "To let the cloud keep its value, add the attribute to lifecycle.ignore_changes.",
	plan.TimedOut:     "To wait longer, raise the limit in the timeouts block or in operation_timeout.",
	plan.OtherCloud:   "If it really is gone, take it out of state with `state rm`.",
	plan.ManagedTwice: "Unless one is the leftover of a create_before_destroy, take one out of state with `state rm`.",
	plan.MadeEarlier:  "Take it out of state first, with `state rm`.",
}

// diagnostics are the errors and warnings of one call.
type diagnostics []*tfprotov6.Diagnostic

func at(names ...string) *tftypes.AttributePath {
	path := tftypes.NewAttributePath()
	for _, name := range names {
		path = path.WithAttributeName(name)
	}
	return path
}

func (d *diagnostics) add(severity tfprotov6.DiagnosticSeverity, summary, detail string, path *tftypes.AttributePath) {
	if !slices.ContainsFunc(*d, func(other *tfprotov6.Diagnostic) bool { return other.Summary == summary && other.Detail == detail }) {
		*d = append(*d, &tfprotov6.Diagnostic{Severity: severity, Summary: summary, Detail: detail, Attribute: path})
	}
}

func (d *diagnostics) addError(summary, detail string, path *tftypes.AttributePath) {
	d.add(tfprotov6.DiagnosticSeverityError, summary, detail, path)
}

func (d *diagnostics) addWarning(summary, detail string, path *tftypes.AttributePath) {
	d.add(tfprotov6.DiagnosticSeverityWarning, summary, detail, path)
}

func (d *diagnostics) hasError() bool {
	return slices.ContainsFunc(*d, func(one *tfprotov6.Diagnostic) bool { return one.Severity == tfprotov6.DiagnosticSeverityError })
}

// locator finds the attribute of a problem's Param, or returns nil.
type locator func(param string) *tftypes.AttributePath

// report adds problems, each at its attribute if there is a locator.
func (d *diagnostics) report(locate locator, problems ...*plan.Problem) {
	for _, problem := range problems {
		var path *tftypes.AttributePath
		if locate != nil && problem.Param != "" {
			path = locate(problem.Param)
		}
		if problem.Warning {
			d.addWarning(string(problem.Code), problem.Detail(hints), path)
		} else {
			d.addError(string(problem.Code), problem.Detail(hints), path)
		}
	}
}

// routine warnings say of each object only what its flags and its plan say already.
var routine = []plan.Code{plan.Stays, plan.StaysInParent, plan.OnlySuspended, plan.NameTaken}

// about adds an object's name to the headings of the other warnings, since a CLI shows only the first of those that share one.
func (d diagnostics) about(o plan.Object) {
	for _, one := range d {
		if one.Severity == tfprotov6.DiagnosticSeverityWarning && o.Name != "" && !slices.Contains(routine, plan.Code(one.Summary)) {
			one.Summary += fmt.Sprintf(" (%s %q)", o.Type.Name, o.Name)
		}
	}
}

// failed reports an error, if there is one.
func (d *diagnostics) failed(err error, locate locator) bool {
	d.report(locate, plan.ProblemsOf(err)...)
	return err != nil
}

// decode gives a null object for a value that does not fit, which is the fault of the CLI or of this package.
func (d *diagnostics) decode(s *schema, encoded *tfprotov6.DynamicValue) object {
	if encoded == nil {
		return emptyObject(s.shape)
	}
	value, err := encoded.Unmarshal(s.shape)
	if err != nil {
		d.addError("Value cannot be read", "The CLI sent a value that does not fit the schema: "+err.Error(), nil)
		return emptyObject(s.shape)
	}
	return objectOf(value)
}

func (d *diagnostics) encode(o object) *tfprotov6.DynamicValue {
	return d.encodeValue(o.shape, o.value())
}

func (d *diagnostics) encodeNull(s *schema) *tfprotov6.DynamicValue {
	return d.encodeValue(s.shape, tftypes.NewValue(s.shape, nil))
}

func (d *diagnostics) encodeValue(shape tftypes.Type, value tftypes.Value) *tfprotov6.DynamicValue {
	encoded, err := tfprotov6.NewDynamicValue(shape, value)
	if err != nil {
		d.addError("Value cannot be written", "This is a fault of the provider: "+err.Error(), nil)
	}
	return &encoded
}

func capitalized(text string) string {
	if text == "" || text[0] < 'a' || text[0] > 'z' {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}
