package provider

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform.local/nubes/internal/catalog"
	lifecycle "terraform.local/nubes/internal/oldlifecycle"
)

// settingResource owns one modify-only parameter of an instance that is declared elsewhere,
// for a value that can be set only once other instances exist.
type settingResource struct {
	configured
	setting       *catalog.Setting
	value, parent field
}

var _ interface {
	resource.ResourceWithConfigure
	resource.ResourceWithValidateConfig
	resource.ResourceWithModifyPlan
	resource.ResourceWithImportState
	resource.ResourceWithIdentity
} = (*settingResource)(nil)

func newSettingResource(setting *catalog.Setting) settingResource {
	value := *setting.Param
	value.Name = setting.Attribute
	parent := &catalog.Param{Name: setting.ParentAttribute, Path: setting.ParentAttribute, RefServiceID: setting.Service.ID}
	return settingResource{setting: setting, value: field{Param: &value}, parent: field{Param: parent}}
}

func (r *settingResource) attributes() attributes {
	as := paramAttributes(catalog.Params{r.value.Param}, func(param *catalog.Param, a *attribute) bool {
		a.required = true
		a.description = sentences(r.setting.Description, form(param))
		return true
	})
	as[idAttribute] = attribute{computed: true, description: "The instance's UUID."}
	as[r.parent.Name] = attribute{required: true, description: "The instance, by UUID or name. A change replaces the resource."}
	as[keepOnDestroy] = keepAttribute
	return withWaiting(as)
}

func (r *settingResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = typePrefix + r.setting.Service.Name + "_" + r.setting.Name
}

func (r *settingResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = resourceSchema(ctx, sentences(r.setting.Summary, "Destroying undoes it, and leaves the instance's other parameters as they are."), r.attributes())
}

func (r *settingResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = identitySchema("The instance's UUID.")
}

func (r *settingResource) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	config := objectOf(req.Config.Raw)
	validateCommon(config, &resp.Diagnostics)
	checkNotBlank(config, r.parent.Name, &resp.Diagnostics)
	checkNotBlank(config, r.value.Name, &resp.Diagnostics)
	fields{r.value}.validate(config, &resp.Diagnostics)
}

func (r *settingResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() || req.State.Raw.IsNull() {
		return
	}
	p := r.planner(ctx, req, resp)
	p.plan.keep(p.prior, idAttribute)
	p.planField(ctx, r.value, nil)
	p.memory.noteTarget(r.parent.Path, p.prior.text(r.parent.Name), p.prior.text(idAttribute))
	if p.planField(ctx, r.parent, nil) {
		resp.RequiresReplace.Append(path.Root(r.parent.Name))
	}
	resp.Plan.Raw = p.plan.value()
}

func (r *settingResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	state, diags := objectOf(req.Plan.Raw), &resp.Diagnostics
	if !r.mustBeOnline(diags) {
		return
	}
	instance, err := r.Find(ctx, r.setting.Service, state.text(r.parent.Name))
	if r.failed(diags, err, nil, "") {
		return
	}
	state.put(idAttribute, instance.UID)
	if r.apply(r.during(ctx, "create", state, diags), state, diags) {
		resp.State.Raw = state.value()
		setIdentity(resp.Identity, instance.UID)
	}
}

func (r *settingResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	state, diags := objectOf(req.Plan.Raw), &resp.Diagnostics
	if r.mustBeOnline(diags) && r.apply(r.during(ctx, "update", state, diags), state, diags) {
		resp.State.Raw = state.value()
		setIdentity(resp.Identity, uidIn(state))
	}
}

func uidIn(state object) string { return strings.ToLower(state.text(idAttribute)) }

func (r *settingResource) apply(ctx context.Context, state object, diags *diag.Diagnostics) bool {
	return !r.failed(diags, r.Set(ctx, r.setting, uidIn(state), state.text(r.value.Name)), fields{r.value}, "")
}

func (r *settingResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, diags := objectOf(req.State.Raw), &resp.Diagnostics
	setIdentity(resp.Identity, uidIn(state))
	if !r.online() {
		return
	}
	ctx, cancel := reading(ctx, state)
	defer cancel()
	instance, err := r.Engine.Read(ctx, lifecycle.Target{Service: r.setting.Service, UID: uidIn(state)})
	if r.failed(diags, err, nil, "") {
		return
	}
	if instance == nil {
		resp.State.RemoveResource(ctx)
		return
	}
	// No instance is created with such a parameter, so one that is missing is off.
	live := catalog.Values{r.value.Path: r.setting.Off}
	if text, shown := r.value.Read(instance.Params[r.value.Code]); shown && text != "" {
		live[r.value.Path] = text
	}
	r.attributes().fillDefaults(state)
	r.refresh(ctx, fields{r.value}, state, live, false, &memory{}, diags)
	resp.State.Raw = state.value()
}

func (r *settingResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state, diags := objectOf(req.State.Raw), &resp.Diagnostics
	if !state.flagOr(keepOnDestroy, false) && r.mustBeOnline(diags) {
		r.failed(diags, r.Unset(r.during(ctx, "delete", state, diags), r.setting, uidIn(state)), nil, "")
	}
}

func (r *settingResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	if !r.mustBeOnline(&resp.Diagnostics) {
		return
	}
	instance, err := r.Find(ctx, r.setting.Service, importID(req))
	if r.failed(&resp.Diagnostics, err, nil, "") {
		return
	}
	state := objectOf(resp.State.Raw)
	state.put(idAttribute, instance.UID)
	state.put(r.parent.Name, instance.UID)
	resp.State.Raw = state.value()
	setIdentity(resp.Identity, instance.UID)
}
