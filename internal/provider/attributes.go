package provider

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

type attributeType int

const (
	textType attributeType = iota
	numberType
	flagType
	mapType
	listType
	// documentType takes a list or a map as well as JSON text.
	documentType
	objectType
	objectsType
)

var shapes = map[attributeType]tftypes.Type{
	textType: tftypes.String, numberType: tftypes.Number, flagType: tftypes.Bool, documentType: tftypes.DynamicPseudoType,
	mapType: tftypes.Map{ElementType: tftypes.String}, listType: tftypes.List{ElementType: tftypes.String},
}

// attribute describes an attribute of a resource, a data source or an action.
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

func (as attributes) hasDocuments() bool {
	for _, a := range as {
		if a.kind == documentType || a.members.hasDocuments() {
			return true
		}
	}
	return false
}

func (as attributes) described() (list []*tfprotov6.SchemaAttribute) {
	for _, name := range slices.Sorted(maps.Keys(as)) {
		a := as[name]
		described := &tfprotov6.SchemaAttribute{
			Name: name, Type: shapes[a.kind], Description: a.description, DescriptionKind: tfprotov6.StringKindMarkdown,
			Required: a.required, Optional: a.optional, Computed: a.computed, Sensitive: a.sensitive, WriteOnly: a.writeOnly,
		}
		switch a.kind {
		case objectType:
			described.NestedType = &tfprotov6.SchemaObject{Attributes: a.members.described(), Nesting: tfprotov6.SchemaObjectNestingModeSingle}
		case objectsType:
			described.NestedType = &tfprotov6.SchemaObject{Attributes: a.members.described(), Nesting: tfprotov6.SchemaObjectNestingModeList}
		}
		list = append(list, described)
	}
	return list
}

// schema is a block's description, and the type of its values.
type schema struct {
	*tfprotov6.Schema
	attributes attributes
	shape      tftypes.Object
}

func newSchema(description string, as attributes, blocks ...*tfprotov6.SchemaNestedBlock) *schema {
	described := &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{
		Description: description, DescriptionKind: tfprotov6.StringKindMarkdown, Attributes: as.described(), BlockTypes: blocks,
	}}
	return &schema{described, as, described.ValueType().(tftypes.Object)}
}

// fillDefaults sets the flags that a configuration or a state leaves out.
func (s *schema) fillDefaults(values, given object) {
	for name, a := range s.attributes {
		if a.byDefault != nil && given.get(name).IsNull() {
			values.put(name, *a.byDefault)
		}
	}
}
