package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/plan"
)

// identities all have one attribute, which is the import ID.
var identities = newSchema("", attributes{idAttribute: {required: true}})

func (p *Provider) GetResourceIdentitySchemas(context.Context, *tfprotov6.GetResourceIdentitySchemasRequest) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	var diags diagnostics
	o, err := p.offer()
	if diags.failed(err, nil) {
		return &tfprotov6.GetResourceIdentitySchemasResponse{Diagnostics: diags}, nil
	}
	schemas := map[string]*tfprotov6.ResourceIdentitySchema{}
	for name, r := range o.resources {
		description := "The instance's UUID."
		if r.Kind == catalog.SubresourceType {
			description = "`PARENT/" + r.Subresource.NameForm() + "`, where PARENT is the instance's UUID."
		}
		if r.Kind != catalog.OperationType {
			schemas[name] = &tfprotov6.ResourceIdentitySchema{IdentityAttributes: []*tfprotov6.ResourceIdentitySchemaAttribute{
				{Name: idAttribute, Type: tftypes.String, RequiredForImport: true, Description: description},
			}}
		}
	}
	return &tfprotov6.GetResourceIdentitySchemasResponse{IdentitySchemas: schemas}, nil
}

func (*Provider) UpgradeResourceIdentity(_ context.Context, req *tfprotov6.UpgradeResourceIdentityRequest) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	var diags diagnostics
	if req.RawIdentity == nil {
		return &tfprotov6.UpgradeResourceIdentityResponse{}, nil
	}
	identity := diags.encode(diags.decode(identities, &tfprotov6.DynamicValue{JSON: req.RawIdentity.JSON}))
	return &tfprotov6.UpgradeResourceIdentityResponse{UpgradedIdentity: &tfprotov6.ResourceIdentityData{IdentityData: identity}, Diagnostics: diags}, nil
}

func importID(record *plan.Record) string {
	if record.Type.Kind == catalog.SubresourceType {
		return record.UID + "/" + record.Object().Name
	}
	return record.UID
}

// identity is nil for an operation, which cannot be imported.
func (d *diagnostics) identity(record *plan.Record) *tfprotov6.ResourceIdentityData {
	if record == nil || record.Type.Kind == catalog.OperationType {
		return nil
	}
	identity := emptyObject(identities.shape)
	identity.put(idAttribute, importID(record))
	return &tfprotov6.ResourceIdentityData{IdentityData: d.encode(identity)}
}
