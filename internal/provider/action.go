package provider

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform.local/nubes/internal/catalog"
	lifecycle "terraform.local/nubes/internal/oldlifecycle"
)

// operationAction is the Terraform action for one operation of a service.
type operationAction struct {
	*session
	service   *catalog.Service
	operation *catalog.Operation
}

var _ interface {
	action.ActionWithConfigure
	action.ActionWithValidateConfig
} = (*operationAction)(nil)

func (a *operationAction) Metadata(_ context.Context, _ action.MetadataRequest, resp *action.MetadataResponse) {
	resp.TypeName = typePrefix + a.service.Name + "_" + a.operation.Name
}

func (a *operationAction) Configure(_ context.Context, req action.ConfigureRequest, _ *action.ConfigureResponse) {
	a.session, _ = req.ProviderData.(*session)
}

func (a *operationAction) Schema(_ context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	as := operationAttributes(a.service, a.operation)
	as[parentAttribute(a.service)] = attribute{required: true, description: "The instance, by UUID or name."}
	as[operationTimeout] = timeoutAttribute
	resp.Schema = schema.Schema{MarkdownDescription: sentences(a.operation.Description, a.operation.Warning), Attributes: convert(as, attribute.forAction)}
}

func (a *operationAction) ValidateConfig(_ context.Context, req action.ValidateConfigRequest, resp *action.ValidateConfigResponse) {
	config := objectOf(req.Config.Raw)
	validateCommon(config, &resp.Diagnostics)
	checkNotBlank(config, parentAttribute(a.service), &resp.Diagnostics)
	fieldsOf(a.operation.Params).validate(config, &resp.Diagnostics)
}

func (a *operationAction) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	config, diags, params := objectOf(req.Config.Raw), &resp.Diagnostics, fieldsOf(a.operation.Params)
	if !a.mustBeOnline(diags) {
		return
	}
	instance, err := a.Find(ctx, a.service, config.text(parentAttribute(a.service)))
	if a.failed(diags, err, nil, "") {
		return
	}
	limit, _ := time.ParseDuration(config.text(operationTimeout)) // validated; empty is no limit of the user's
	options := lifecycle.Options{Timeout: limit, Warn: diags.AddWarning, Progress: func(message string) {
		tflog.Info(ctx, message)
		resp.SendProgress(action.InvokeProgressEvent{Message: message})
	}}
	_, err = a.Run(lifecycle.WithOptions(ctx, options), lifecycle.Target{Service: a.service, UID: instance.UID}, a.operation, params.values(config), "")
	a.failed(diags, err, params, "")
}
