package provider

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform.local/nubes/internal/catalog"
	lifecycle "terraform.local/nubes/internal/oldlifecycle"
)

const (
	operationAttribute = "operation"
	paramsAttribute    = "params"
)

// operationResource runs an operation when it is created and whenever its arguments change. Reading and destroying it do nothing.
// With no service, its arguments name the operation and hold the parameters as a map.
type operationResource struct {
	configured
	service   *catalog.Service
	operation *catalog.Operation
	fields    fields
	instance  string
}

var _ interface {
	resource.ResourceWithConfigure
	resource.ResourceWithValidateConfig
	resource.ResourceWithModifyPlan
} = (*operationResource)(nil)

func newAnyOperation() operationResource { return operationResource{instance: instanceUID} }

func newOperationResource(service *catalog.Service, operation *catalog.Operation) operationResource {
	return operationResource{service: service, operation: operation, fields: fieldsOf(operation.Params), instance: parentAttribute(service)}
}

func (r *operationResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	if resp.TypeName = typePrefix + "service_operation"; r.service != nil {
		resp.TypeName = typePrefix + r.service.Name + "_" + r.operation.Name
	}
}

func (r *operationResource) attributes() attributes {
	as := attributes{
		operationAttribute: {required: true, description: "The API's name of the operation, such as `restart`."},
		paramsAttribute: {kind: mapType, optional: true, description: "Parameters by API code; objects and lists as JSON. " +
			"One that is left out takes the instance's own value, else its default."},
	}
	if r.service != nil {
		as = operationAttributes(r.service, r.operation)
		as[adoptExisting] = flagWithDefault(false, "Has no effect.")
	}
	as[idAttribute] = attribute{computed: true, description: "The instance's UUID, the operation and `run_id`, joined by colons."}
	as[r.instance] = attribute{required: true, description: "The UUID of the instance."}
	as[runID] = attribute{required: true, description: "Any text. Change it to run the operation again."}
	return withWaiting(as)
}

// operationAttributes are the parameters of an operation that is run by itself. What the instance has need not be given.
func operationAttributes(service *catalog.Service, operation *catalog.Operation) attributes {
	var needed func(*catalog.Param) bool
	needed = func(param *catalog.Param) bool {
		if param.Kind == catalog.Object {
			return slices.ContainsFunc(param.Members, needed)
		}
		return param.Required && (!operation.Restates() || service.Params.Find(param.Path) == nil)
	}
	return paramAttributes(operation.Params, func(param *catalog.Param, a *attribute) bool {
		a.required = needed(param)
		a.optional, a.description = !a.required, sentences(a.description, form(param))
		return true
	})
}

func (r *operationResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	summary := "Runs any operation of an instance, such as `restart` or `recovery`. In OpenTofu, which has no actions, this is the way to run them."
	if r.operation != nil {
		summary = r.operation.Description
	}
	resp.Schema = resourceSchema(ctx, summary+" It runs when the resource is created and whenever its arguments change. Destroying does nothing.", r.attributes())
}

func (r *operationResource) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	config := objectOf(req.Config.Raw)
	validateCommon(config, &resp.Diagnostics)
	checkUUID(config, r.instance, &resp.Diagnostics)
	checkNotBlank(config, operationAttribute, &resp.Diagnostics)
	r.fields.validate(config, &resp.Diagnostics)
}

// call is one run of an operation.
type call struct {
	uid     string
	trigger lifecycle.Trigger
	values  catalog.Values
}

func (r *operationResource) callIn(values object) call {
	c := call{uid: strings.ToLower(values.text(r.instance)), values: values.texts(paramsAttribute)}
	c.trigger.Operation = values.text(operationAttribute)
	if r.operation != nil {
		c.trigger.Operation, c.values = r.operation.Name, r.fields.values(values)
	}
	c.trigger.Occasion = catalog.FormatJSON([]any{values.text(runID), c.values})
	return c
}

func (c call) same(other call) bool { return c.uid == other.uid && c.trigger == other.trigger }

func (r *operationResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() || req.State.Raw.IsNull() {
		return
	}
	p := r.planner(ctx, req, resp)
	if req.Config.Raw.IsFullyKnown() && r.callIn(p.plan).same(r.callIn(p.prior)) {
		p.plan.keep(p.prior, idAttribute)
	}
	resp.Plan.Raw = p.plan.value()
}

func (r *operationResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	if state := objectOf(req.Plan.Raw); r.mustBeOnline(&resp.Diagnostics) && r.run(ctx, "create", state, &resp.Diagnostics) {
		resp.State.Raw = state.value()
	}
}

func (r *operationResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	state, prior := objectOf(req.Plan.Raw), objectOf(req.State.Raw)
	if !r.mustBeOnline(&resp.Diagnostics) {
		return
	}
	r.forget(prior)
	if r.callIn(state).same(r.callIn(prior)) {
		state.keep(prior, idAttribute)
	} else if !r.run(ctx, "update", state, &resp.Diagnostics) {
		return
	}
	resp.State.Raw = state.value()
}

func (r *operationResource) run(ctx context.Context, step string, state object, diags *diag.Diagnostics) bool {
	c := r.callIn(state)
	target, operation, err := r.OperationOf(ctx, lifecycle.Target{Service: r.service, UID: c.uid}, c.trigger.Operation)
	if err == nil {
		_, err = r.Run(r.during(ctx, step, state, diags), target, operation, c.values, c.trigger.Occasion)
	}
	state.put(idAttribute, fmt.Sprintf("%s:%s:%s", state.text(r.instance), c.trigger.Operation, state.text(runID)))
	return !r.failed(diags, err, r.fields, "")
}

func (r *operationResource) forget(state object) {
	if c := r.callIn(state); r.online() {
		r.Ran(c.uid, c.trigger)
	}
}

func (r *operationResource) Read(_ context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state := objectOf(req.State.Raw)
	r.forget(state)
	r.attributes().fillDefaults(state)
	resp.State.Raw = state.value()
}

func (r *operationResource) Delete(_ context.Context, req resource.DeleteRequest, _ *resource.DeleteResponse) {
	r.forget(objectOf(req.State.Raw))
}
