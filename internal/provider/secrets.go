package provider

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle/cloud"
)

// The ephemeral resource, which reads an instance's vault without writing to plan or state.
const (
	secretsType = catalog.TypePrefix + "secrets"
	instanceUID = "instance_uid"
)

var secretsSchema = sync.OnceValue(func() *schema {
	return newSchema("Reads an instance's secrets for one run. They reach neither plan nor state.", attributes{
		instanceUID: {required: true, description: "The UUID of an instance of any service."},
		"wait_for": {kind: listType, optional: true, description: "The `id` of each user whose password is needed. " +
			"While one is not known, the vault is read at apply, once that user exists."},
		"secrets":   {kind: mapType, computed: true, sensitive: true, description: "Every field of the vault, by name."},
		"passwords": {kind: mapType, computed: true, sensitive: true, description: "The passwords of the instance's users, by user name."},
	})
})

func (*Provider) ValidateEphemeralResourceConfig(_ context.Context, req *tfprotov6.ValidateEphemeralResourceConfigRequest) (*tfprotov6.ValidateEphemeralResourceConfigResponse, error) {
	var diags diagnostics
	checkUUID(diags.decode(secretsSchema(), req.Config), instanceUID, &diags)
	return &tfprotov6.ValidateEphemeralResourceConfigResponse{Diagnostics: diags}, nil
}

func (p *Provider) OpenEphemeralResource(ctx context.Context, req *tfprotov6.OpenEphemeralResourceRequest) (resp *tfprotov6.OpenEphemeralResourceResponse, _ error) {
	var diags diagnostics
	resp = &tfprotov6.OpenEphemeralResourceResponse{Result: req.Config}
	defer func() { resp.Diagnostics = diags }()
	s, result := p.session.Load(), diags.decode(secretsSchema(), req.Config)
	if !result.value().IsFullyKnown() {
		result.setUnknown("secrets")
		result.setUnknown("passwords")
		resp.Result = diags.encode(result)
		return resp, nil
	}
	if !s.mustBeOnline(&diags) {
		return resp, nil
	}
	instance, err := s.Find(ctx, nil, result.text(instanceUID))
	if diags.failed(err, func(string) *tftypes.AttributePath { return at(instanceUID) }) {
		return resp, nil
	}
	secrets, err := s.Secrets(ctx, instance)
	if !diags.failed(err, nil) {
		result.setTexts("secrets", secrets)
		result.setTexts("passwords", cloud.Passwords(secrets))
		resp.Result = diags.encode(result)
	}
	return resp, nil
}

func (*Provider) CloseEphemeralResource(context.Context, *tfprotov6.CloseEphemeralResourceRequest) (*tfprotov6.CloseEphemeralResourceResponse, error) {
	return &tfprotov6.CloseEphemeralResourceResponse{}, nil
}
