package provider

import (
	"fmt"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
)

var attributeTypes = map[catalog.Kind]attributeType{
	catalog.Int: numberType, catalog.Bool: flagType, catalog.Object: objectType, catalog.JSON: documentType, catalog.List: documentType,
}

func typeOf(param *catalog.Param) attributeType {
	if param.NeedsJSON() {
		return textType
	}
	return attributeTypes[param.Kind]
}

// paramAttributes turns parameters into attributes. complete says what each is in the type at hand, or drops it.
func paramAttributes(params catalog.Params, complete func(*catalog.Param, *attribute) (keep bool)) attributes {
	as := attributes{}
	for _, param := range params {
		a := attribute{description: param.Description, sensitive: param.Confidential(), kind: typeOf(param)}
		if param.Kind == catalog.Object {
			a.members = paramAttributes(param.Members, complete)
		}
		if complete(param, &a) && (param.Kind != catalog.Object || len(a.members) > 0) {
			as[param.Name] = a
		}
	}
	return as
}

// managedAttributes are the parameters of a resource, with a write-only form for each secret and each free text.
func managedAttributes(t *catalog.ResourceType, params catalog.Params) attributes {
	as := paramAttributes(params, func(param *catalog.Param, a *attribute) bool {
		a.required = requiredInSchema(param)
		a.optional, a.computed = !a.required && !param.Output, !a.required
		if param.Kind != catalog.Object && !param.Output {
			a.description = sentences(a.description, form(param), origin(param), whenChanged(t, param))
		}
		return true
	})
	for _, f := range fieldsOf(params) {
		if f.Confidential() {
			as[f.writeOnly] = attribute{kind: attributeTypes[f.Kind], optional: true, sensitive: true, writeOnly: true,
				description: fmt.Sprintf("`%s` as a write-only value, which is stored in neither plan nor state.", f.label())}
			as[f.version] = attribute{kind: numberType, optional: true, description: fmt.Sprintf("Change it to say that `%s` has changed.", f.writeOnly)}
		}
	}
	return as
}

func whenChanged(t *catalog.ResourceType, param *catalog.Param) string {
	switch {
	case t.Fixed(param):
		return whenFixed(t)
	case param.GrowOnly:
		return "It can only grow."
	}
	return ""
}

func whenFixed(t *catalog.ResourceType) string {
	if t.HoldsData() {
		return "It cannot be changed later."
	}
	return "A change replaces the resource."
}

// requiredInSchema leaves a secret optional, since its write-only form may stand in.
func requiredInSchema(param *catalog.Param) bool {
	if param.Kind == catalog.Object {
		return slices.ContainsFunc(param.Members, requiredInSchema)
	}
	return param.Required && !param.Confidential()
}

func sentences(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

// form says how a value is written, and what it may be.
func form(param *catalog.Param) string {
	var parts []string
	switch {
	case param.IsReference():
		parts = append(parts, "An instance's UUID or name.")
	case param.NeedsJSON() && len(param.Members) == 0:
		parts = append(parts, "JSON text, as from `jsonencode`.")
	case param.Kind == catalog.List:
		parts = append(parts, "A list, or its JSON, or a comma-separated text.")
	case param.Kind == catalog.JSON && len(param.Members) > 0:
		parts = append(parts, members(param))
	case param.Kind == catalog.JSON && param.AccessList:
		parts = append(parts, "A list, or its JSON.")
	case param.Kind == catalog.JSON:
		parts = append(parts, "A map or a list, or its JSON.")
	}
	least, greatest := param.Bounds()
	switch choices := "`" + strings.Join(param.Choices, "`, `") + "`."; {
	case len(param.Choices) > 0 && param.ValueList == catalog.OpenList:
		parts = append(parts, "Known values: "+choices)
	case len(param.Choices) > 0:
		parts = append(parts, "Allowed values: "+choices)
	case least != nil && greatest != nil:
		parts = append(parts, fmt.Sprintf("From %d to %d.", *least, *greatest))
	case least != nil && *least > 1:
		parts = append(parts, fmt.Sprintf("At least %d.", *least))
	}
	return sentences(parts...)
}

func members(param *catalog.Param) string {
	var keys []string
	for _, member := range param.Members {
		keys = append(keys, fmt.Sprintf("`%s` (%s)", member.Name, strings.TrimSuffix(sentences(member.Description, staticDefault(member)), ".")))
	}
	shape := "An object"
	if param.Repeated {
		shape = "A list of objects"
	}
	spelling := "or its JSON"
	if param.NeedsJSON() {
		spelling = "in `jsonencode`"
	}
	return fmt.Sprintf("%s, %s, with the keys %s.", shape, spelling, strings.Join(keys, ", "))
}

// origin says where the value comes from when the user gives none.
func origin(param *catalog.Param) string {
	switch {
	case param.Momentary, param.Required && !param.Confidential():
		return ""
	case param.NeededAtCreate():
		return "A new resource needs it."
	case param.Generate:
		return "Defaults to a random one."
	case param.Volatile:
		return "Defaults to what the cloud proposes at the time."
	}
	return staticDefault(param)
}

func staticDefault(param *catalog.Param) string {
	if param.Default == "" {
		return ""
	}
	return "Defaults to `" + catalog.Text(param.Encode(param.Default)) + "`."
}
