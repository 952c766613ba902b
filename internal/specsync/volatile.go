package specsync

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/secret"
	"terraform.local/nubes/internal/spec"
)

// address matches a URL, or a host with a path as in an image's name.
var address = regexp.MustCompile(`^([a-z]+://|[a-z0-9.-]+\.[a-z]+(:\d+)?/)`)

// witnesses are what tells a volatile default from a fixed one, for the parameters of one operation or parent.
type witnesses struct {
	// again is a second reading of the form, and known the spec that we had.
	again, known []spec.Param
	// modelled has what the overrides add.
	modelled catalog.Params
}

// dropVolatile removes every default that is random, secret, the account's own, or a sample address.
func (w witnesses) dropVolatile(params []spec.Param) {
	for i := range params {
		param := &params[i]
		again := cmp.Or(withCode(w.again, param.Code), param)
		known := cmp.Or(withCode(w.known, param.Code), &spec.Param{})
		inner := witnesses{again: again.SubParams, known: known.SubParams}
		if modelled := w.modelled.Find(param.Code); modelled != nil {
			inner.modelled = modelled.Members
		}
		hidden := w.isSecret(param) || inner.holdsSecret(param.SubParams, catalog.Open(param.Default))
		if !isBlank(param.Default) && (hidden || known.VolatileDefault || isRealm(param) || address.MatchString(param.Default)) ||
			param.Default != again.Default {
			param.Default, param.VolatileDefault = "", true
		}
		inner.dropVolatile(param.SubParams)
	}
}

func isBlank(text string) bool { return slices.Contains([]string{"", "{}", "[]", "[{}]"}, text) }

func isRealm(param *spec.Param) bool { return strings.EqualFold(param.Code, "resourceRealm") }

func (w witnesses) isSecret(param *spec.Param) bool {
	modelled := w.modelled.Find(param.Code)
	return param.Sensitive || modelled != nil && modelled.Secret || secret.IsName(param.Code) && param.DataType != "boolean"
}

// holdsSecret looks through the default of a parent, which may fill in its members.
func (w witnesses) holdsSecret(members []spec.Param, document any) bool {
	switch document := document.(type) {
	case []any:
		return slices.ContainsFunc(document, func(item any) bool { return w.holdsSecret(members, item) })
	case map[string]any:
		for code, value := range document {
			if !isBlank(catalog.Text(value)) && w.isSecret(cmp.Or(withCode(members, code), &spec.Param{Code: code})) || w.holdsSecret(nil, value) {
				return true
			}
		}
	}
	return false
}

func hasDefaults(params []spec.Param) bool {
	return slices.ContainsFunc(params, func(p spec.Param) bool { return p.Default != "" || hasDefaults(p.SubParams) })
}

func withCode(params []spec.Param, code string) *spec.Param {
	if i := slices.IndexFunc(params, func(p spec.Param) bool { return p.Code == code }); i >= 0 {
		return &params[i]
	}
	return nil
}
