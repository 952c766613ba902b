package provider

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/plan"
)

// documentsVersion is the schema version of a type that has documents. In version 0 they are strings, and stay so.
const documentsVersion = 1

func (p *Provider) UpgradeResourceState(_ context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	var diags diagnostics
	r := p.resource(req.TypeName, &diags)
	if r == nil || req.RawState == nil {
		return &tfprotov6.UpgradeResourceStateResponse{Diagnostics: diags}, nil
	}
	s := r.schema()
	stored, old := s.shape, req.Version < s.Version
	if old {
		stored = withStrings(stored)
	}
	state, err := req.RawState.UnmarshalWithOpts(stored, tfprotov6.UnmarshalOpts{ValueFromJSONOpts: tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true}})
	if err != nil {
		diags.addError("State cannot be read", "The state of this resource does not fit its type: "+err.Error(), nil)
		return &tfprotov6.UpgradeResourceStateResponse{Diagnostics: diags}, nil
	}
	if old {
		state = retyped(state, s.shape)
	}
	upgraded := diags.encodeValue(s.shape, state)
	return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: upgraded, Diagnostics: diags}, nil
}

func withStrings(shape tftypes.Object) tftypes.Object {
	return tftypes.Object{AttributeTypes: mapValues(shape.AttributeTypes, func(member tftypes.Type) tftypes.Type {
		if nested, isObject := member.(tftypes.Object); isObject {
			return withStrings(nested)
		}
		if member.Is(tftypes.DynamicPseudoType) {
			return tftypes.String
		}
		return member
	})}
}

// retyped is the inverse of withStrings for an object. A null is then no longer that of a string.
func retyped(value tftypes.Value, shape tftypes.Object) tftypes.Value {
	o := emptyObject(shape)
	for name, member := range elementsOf(value) {
		if nested, isObject := shape.AttributeTypes[name].(tftypes.Object); isObject && isSet(member) {
			member = retyped(member, nested)
		}
		o.set(name, member)
	}
	return o.value()
}

// dropMasks takes out the platform's masks, which the existing provider reads into state in the place of secrets.
func dropMasks(record *plan.Record) {
	for path, value := range record.Values {
		if leaf := record.Type.Params.Find(path); leaf != nil && leaf.Unreadable && catalog.IsMask(value.Text) {
			delete(record.Values, path)
			record.Imported, record.Foreign = true, true
		}
	}
}

// dropUnapplied takes out the modify-only values that the existing provider saved at create without sending them.
func dropUnapplied(record *plan.Record, instance *plan.Instance) {
	live := instance.Values()
	maps.DeleteFunc(record.Values, func(path string, _ plan.Value) bool {
		leaf := record.Type.Service.Params.Find(path)
		_, shown := live[path]
		return len(live) > 0 && leaf != nil && leaf.AtCreate == nil && !shown && !leaf.Momentary && !leaf.Sensitive()
	})
}
