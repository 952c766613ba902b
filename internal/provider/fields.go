package provider

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform.local/nubes/internal/catalog"
)

// field is a leaf parameter as an attribute.
type field struct {
	*catalog.Param
	// owner is the object that it is a member of, or nil.
	owner *catalog.Param
}

type fields []field

func fieldsOf(params catalog.Params) (all fields) {
	for _, param := range params {
		if param.Kind != catalog.Object {
			all = append(all, field{Param: param})
			continue
		}
		for _, member := range param.Members {
			all = append(all, field{member, param})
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

func (f field) path() path.Path {
	if f.owner == nil {
		return path.Root(f.Name)
	}
	return path.Root(f.owner.Name).AtName(f.Name)
}

// twin is the name of a secret's write-only twin. It is at the top level, since the CLI allows none inside a computed object.
func (f field) twin() string        { return strings.ReplaceAll(f.label(), ".", "_") + "_wo" }
func (f field) twinVersion() string { return f.twin() + "_version" }

// viaTwin reports whether a configuration gives the value through the twin.
func (f field) viaTwin(config object) bool { return f.Sensitive() && !config.get(f.twin()).IsNull() }

func (f field) in(values object) tftypes.Value {
	if f.owner == nil {
		return values.get(f.Name)
	}
	return values.nested(f.owner.Name).get(f.Name)
}

func (f field) setIn(values object, value tftypes.Value) {
	if f.owner == nil {
		values.set(f.Name, value)
		return
	}
	owner := values.nested(f.owner.Name)
	owner.set(f.Name, value)
	values.set(f.owner.Name, owner.value())
}

func (f field) shape() tftypes.Type {
	switch f.Kind {
	case catalog.Int:
		return tftypes.Number
	case catalog.Bool:
		return tftypes.Bool
	}
	return tftypes.String
}

func (f field) null() tftypes.Value    { return tftypes.NewValue(f.shape(), nil) }
func (f field) unknown() tftypes.Value { return tftypes.NewValue(f.shape(), tftypes.UnknownValue) }

// valueOf is the inverse of textOf.
func (f field) valueOf(text string) tftypes.Value {
	switch f.Kind {
	case catalog.Int:
		if number, isNumber := new(big.Float).SetString(text); isNumber {
			return tftypes.NewValue(tftypes.Number, number)
		}
		return f.null()
	case catalog.Bool:
		return tftypes.NewValue(tftypes.Bool, strings.EqualFold(text, "true"))
	}
	return tftypes.NewValue(tftypes.String, text)
}

// values reads the leaves that are set, directly or through a twin.
func (fs fields) values(from object) catalog.Values {
	values := catalog.Values{}
	for _, f := range fs {
		value := f.in(from)
		if f.viaTwin(from) {
			value = from.get(f.twin())
		}
		if text, set := textOf(value); set {
			values[f.Path] = text
		}
	}
	return values
}

func (fs fields) pathOf(param string) (path.Path, bool) {
	for _, f := range fs {
		if f.Path == param {
			return f.path(), true
		}
		if f.owner != nil && f.owner.Path == param {
			return path.Root(f.owner.Name), true
		}
	}
	return path.Empty(), false
}

// validate reports what the spec rules out. It never quotes a value, which may be a secret.
func (fs fields) validate(config object, diags *diag.Diagnostics) {
	for _, f := range fs {
		value, at, label := f.in(config), f.path(), f.label()
		switch {
		case f.viaTwin(config) && isSet(value):
			diags.AddAttributeError(at, "Conflicting attributes", fmt.Sprintf("Set either %s or %s, not both.", label, f.twin()))
		case f.viaTwin(config):
			value, at, label = config.get(f.twin()), path.Root(f.twin()), f.twin()
		case !config.has(f.twin()):
		case f.Required && value.IsNull():
			diags.AddAttributeError(at, "Missing required argument", fmt.Sprintf("Set %s, or %s to keep it out of state.", label, f.twin()))
		case !config.get(f.twinVersion()).IsNull():
			diags.AddAttributeError(path.Root(f.twinVersion()), "Version without a value", fmt.Sprintf("Set %s too, or remove %s.", f.twin(), f.twinVersion()))
		}
		text, set := textOf(value)
		if !set {
			continue
		}
		if problem := f.Check(text); problem != nil && problem.Doubtful {
			diags.AddAttributeWarning(at, "Value may be refused", label+" "+problem.Reason+".")
		} else if problem != nil {
			diags.AddAttributeError(at, "Invalid value", label+" "+problem.Reason+".")
		}
	}
}
