package provider

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/plan"
)

// field is a leaf parameter as an attribute.
type field struct {
	*catalog.Param
	// owner is the object that it is a member of, or nil.
	owner *catalog.Param
	// writeOnly names the write-only form, if it may have one, and version what says that this has changed.
	// They are at the top level, since the CLIs allow no write-only attribute inside a computed object.
	writeOnly, version string
}

func fieldsOf(params catalog.Params) (all []field) {
	add := func(f field) {
		if f.Confidential() {
			f.writeOnly = strings.ReplaceAll(f.label(), ".", "_") + "_wo"
			f.version = f.writeOnly + "_version"
		}
		all = append(all, f)
	}
	for _, param := range params {
		if param.Kind != catalog.Object {
			add(field{Param: param})
			continue
		}
		for _, member := range param.Members {
			add(field{Param: member, owner: param})
		}
	}
	return all
}

func (f field) label() string {
	if f.owner == nil {
		return f.Name
	}
	return f.owner.Name + "." + f.Name
}

// isWriteOnly reports whether a configuration gives the value in that form.
func (f field) isWriteOnly(config object) bool { return !config.get(f.writeOnly).IsNull() }

func (f field) in(values object) tftypes.Value {
	if f.owner == nil {
		return values.get(f.Name)
	}
	owner := values.get(f.owner.Name)
	if member, found := elementsOf(owner)[f.Name]; found {
		return member
	}
	if !owner.IsKnown() {
		return f.holding(tftypes.UnknownValue)
	}
	return nullText
}

// setIn also makes the owner exist, as it does in a configuration that says {}.
func (f field) setIn(values object, value tftypes.Value) {
	if f.owner == nil {
		values.set(f.Name, value)
	} else if !isSet(values.get(f.owner.Name)) || !same(f.in(values), value) {
		owner := values.nested(f.owner.Name)
		owner.set(f.Name, value)
		values.set(f.owner.Name, owner.value())
	}
}

// holding is the field's value for nil or tftypes.UnknownValue.
func (f field) holding(content any) tftypes.Value {
	return tftypes.NewValue(shapes[typeOf(f.Param)], content)
}

// read turns an attribute's value into the parameter's.
func (f field) read(value tftypes.Value) plan.Value {
	switch {
	case value.IsNull():
		return plan.Value{}
	case !value.IsFullyKnown():
		return plan.Value{State: plan.Unknown}
	case isPlain(value):
		return plan.Text(f.Normalize(catalog.FormatJSON(documentOf(value))))
	}
	text, _ := textOf(value)
	return plan.Text(f.Normalize(text))
}

// write is the inverse of read. It returns the earlier value if that says the same, and else follows its spelling.
func (f field) write(value plan.Value, earlier tftypes.Value) tftypes.Value {
	switch {
	case value.State == plan.Unknown:
		return f.holding(tftypes.UnknownValue)
	case !value.IsKnown():
		return f.holding(nil)
	case f.read(earlier) == plan.Text(value.Text):
		return earlier
	case f.Kind == catalog.Int:
		return numberValue(value.Text)
	case f.Kind == catalog.Bool:
		return tftypes.NewValue(tftypes.Bool, strings.EqualFold(value.Text, "true"))
	case isPlain(earlier) && earlier.IsFullyKnown():
		var respelt catalog.Params
		if written := catalog.FormatJSON(documentOf(earlier)); f.Normalize(written) != written {
			respelt = f.Members
		}
		return plainValue(catalog.Open(value.Text), respelt)
	}
	return tftypes.NewValue(tftypes.String, value.Text)
}
