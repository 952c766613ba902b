package provider

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	lifecycle "terraform.local/nubes/internal/oldlifecycle"
)

// secretsResource reads an instance's vault without writing to plan or state.
type secretsResource struct{ *session }

var _ interface {
	ephemeral.EphemeralResourceWithConfigure
	ephemeral.EphemeralResourceWithValidateConfig
} = (*secretsResource)(nil)

func (r *secretsResource) Metadata(_ context.Context, _ ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse) {
	resp.TypeName = typePrefix + "secrets"
}

func (r *secretsResource) Configure(_ context.Context, req ephemeral.ConfigureRequest, _ *ephemeral.ConfigureResponse) {
	r.session, _ = req.ProviderData.(*session)
}

func (r *secretsResource) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	secrets := func(description string) schema.MapAttribute {
		return schema.MapAttribute{Computed: true, Sensitive: true, ElementType: types.StringType, MarkdownDescription: description}
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "Reads an instance's secrets for one run. They reach neither plan nor state.",
		Attributes: map[string]schema.Attribute{
			instanceUID: schema.StringAttribute{Required: true, MarkdownDescription: "The UUID of an instance of any service."},
			"secrets":   secrets("The secrets by name, as in `vault_secrets`."),
			"passwords": secrets("The passwords of the instance's users, by user name."),
		},
	}
}

func (r *secretsResource) ValidateConfig(_ context.Context, req ephemeral.ValidateConfigRequest, resp *ephemeral.ValidateConfigResponse) {
	checkUUID(objectOf(req.Config.Raw), instanceUID, &resp.Diagnostics)
}

func (r *secretsResource) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	result, diags := objectOf(req.Config.Raw), &resp.Diagnostics
	if !r.mustBeOnline(diags) {
		return
	}
	uid := strings.ToLower(result.text(instanceUID))
	instance, err := r.Read(ctx, lifecycle.Target{UID: uid})
	if r.failed(diags, err, nil, "") {
		return
	}
	if instance == nil {
		diags.AddAttributeError(path.Root(instanceUID), "No such instance", fmt.Sprintf("The account has no instance %s, or it has been deleted. Check the UUID.", uid))
		return
	}
	secrets, err := r.Secrets(ctx, instance)
	if r.failed(diags, err, nil, "") {
		return
	}
	result.setTexts("secrets", secrets)
	result.setTexts("passwords", lifecycle.Passwords(secrets))
	resp.Result.Raw = result.value()
}
