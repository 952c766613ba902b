package provider

import (
	actionschema "github.com/hashicorp/terraform-plugin-framework/action/schema"
	sourceschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

type attributeType int

const (
	textType attributeType = iota
	numberType
	flagType
	mapType
	listType
	objectType
)

// attribute describes an attribute once for resources, data sources and actions, each of which has its own schema types.
type attribute struct {
	kind                                               attributeType
	description                                        string
	required, optional, computed, sensitive, writeOnly bool
	// byDefault is the static default of one of our own flags.
	byDefault *bool
	members   attributes
}

type attributes map[string]attribute

func flagWithDefault(value bool, description string) attribute {
	return attribute{kind: flagType, description: description, optional: true, computed: true, byDefault: &value}
}

// fillDefaults sets the flags that state from an import or an older release lacks, which would otherwise plan an update.
func (as attributes) fillDefaults(state object) {
	for name, a := range as {
		if a.byDefault != nil && state.get(name).IsNull() {
			state.put(name, *a.byDefault)
		}
	}
}

func convert[T any](as attributes, one func(attribute) T) map[string]T {
	converted := make(map[string]T, len(as))
	for name, a := range as {
		converted[name] = one(a)
	}
	return converted
}

func (a attribute) forResource() schema.Attribute {
	switch a.kind {
	case numberType:
		return schema.Int64Attribute{MarkdownDescription: a.description,
			Required: a.required, Optional: a.optional, Computed: a.computed, Sensitive: a.sensitive, WriteOnly: a.writeOnly}
	case flagType:
		flag := schema.BoolAttribute{MarkdownDescription: a.description,
			Required: a.required, Optional: a.optional, Computed: a.computed, Sensitive: a.sensitive, WriteOnly: a.writeOnly}
		if a.byDefault != nil {
			flag.Default = booldefault.StaticBool(*a.byDefault)
		}
		return flag
	case mapType:
		return schema.MapAttribute{MarkdownDescription: a.description, ElementType: types.StringType,
			Optional: a.optional, Computed: a.computed, Sensitive: a.sensitive}
	case listType:
		return schema.ListAttribute{MarkdownDescription: a.description, ElementType: types.StringType, Computed: a.computed}
	case objectType:
		return schema.SingleNestedAttribute{MarkdownDescription: a.description, Attributes: convert(a.members, attribute.forResource),
			Required: a.required, Optional: a.optional, Computed: a.computed}
	}
	return schema.StringAttribute{MarkdownDescription: a.description,
		Required: a.required, Optional: a.optional, Computed: a.computed, Sensitive: a.sensitive, WriteOnly: a.writeOnly}
}

func (a attribute) forSource() sourceschema.Attribute {
	switch a.kind {
	case numberType:
		return sourceschema.Int64Attribute{MarkdownDescription: a.description, Optional: a.optional, Computed: a.computed}
	case flagType:
		return sourceschema.BoolAttribute{MarkdownDescription: a.description, Optional: a.optional, Computed: a.computed}
	case mapType:
		return sourceschema.MapAttribute{MarkdownDescription: a.description, ElementType: types.StringType, Computed: true, Sensitive: a.sensitive}
	case listType:
		return sourceschema.ListAttribute{MarkdownDescription: a.description, ElementType: types.StringType, Computed: true}
	case objectType:
		return sourceschema.SingleNestedAttribute{MarkdownDescription: a.description, Attributes: convert(a.members, attribute.forSource), Computed: true}
	}
	return sourceschema.StringAttribute{MarkdownDescription: a.description, Required: a.required, Optional: a.optional, Computed: a.computed}
}

// forAction makes a secret write-only, which is what lets an ephemeral value in: an action has no sensitive attributes.
func (a attribute) forAction() actionschema.Attribute {
	switch a.kind {
	case numberType:
		return actionschema.Int64Attribute{MarkdownDescription: a.description, Required: a.required, Optional: a.optional, WriteOnly: a.sensitive}
	case flagType:
		return actionschema.BoolAttribute{MarkdownDescription: a.description, Required: a.required, Optional: a.optional}
	case objectType:
		return actionschema.SingleNestedAttribute{MarkdownDescription: a.description, Attributes: convert(a.members, attribute.forAction),
			Required: a.required, Optional: a.optional}
	}
	return actionschema.StringAttribute{MarkdownDescription: a.description, Required: a.required, Optional: a.optional, WriteOnly: a.sensitive}
}
