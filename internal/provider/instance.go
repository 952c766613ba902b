package provider

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	lifecycle "terraform.local/nubes/internal/oldlifecycle"
)

func (r *instanceResource) target(state object) lifecycle.Target {
	return lifecycle.Target{Service: r.service, UID: strings.ToLower(state.text(idAttribute))}
}

// Create returns no state beside an error: that would taint the resource, and the next apply would destroy it.
func (r *instanceResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	config, state, diags := objectOf(req.Config.Raw), objectOf(req.Plan.Raw), &resp.Diagnostics
	if !r.mustBeOnline(diags) {
		return
	}
	desired := lifecycle.Desired{
		Service: r.service, Name: state.text(resourceName), Values: r.fields.values(config),
		Adopt: state.flagOr(adoptExisting, false), Suspended: state.flagOr(suspended, false),
	}
	instance, err := r.Engine.Create(r.during(ctx, "create", state, diags), desired)
	if r.failed(diags, err, r.fields, resourceName) {
		return
	}
	m := &memory{Foreign: desired.Adopt}
	state.put(idAttribute, instance.UID)
	state.setNull(vaultSecrets)
	r.fields.complete(state, config, r.service.Params.Read(instance.Params), m)
	r.setOutputs(ctx, state, r.service, instance, desired.Values, diags)
	resp.State.Raw = state.value()
	setIdentity(resp.Identity, instance.UID)
	m.store(ctx, resp.Private, r.service.Additions, diags)
}

func (r *instanceResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, diags := objectOf(req.State.Raw), &resp.Diagnostics
	target, m := r.target(state), recall(ctx, req.Private, diags)
	setIdentity(resp.Identity, target.UID)
	m.checkOverlay(func(name string) bool {
		return r.service.Can(name) || slices.Concat(r.service.Params, r.service.DeleteParams()).Find(name) != nil
	}, diags)
	if diags.HasError() || !r.online() {
		return
	}
	ctx, cancel := reading(ctx, state)
	defer cancel()
	instance, err := r.Engine.Read(ctx, target)
	if r.failed(diags, err, nil, "") {
		return
	}
	if instance == nil {
		resp.State.RemoveResource(ctx)
		return
	}
	r.noteRefreshed(target.UID, r.describe(state), m, diags)
	r.Recorded(target, instance.Name)
	r.forgetTriggers(state)
	if instance.AtRest == deck.PhaseSuspended && !state.flagOr(suspended, true) {
		warnSuspended(r.describe(state), diags)
	}
	if m.Version == 0 {
		r.dropUnapplied(state, instance)
	}
	r.absorb(ctx, state, instance, m, diags)
	resp.State.Raw = state.value()
	m.store(ctx, resp.Private, r.service.Additions, diags)
}

// dropUnapplied clears the modify-only values that the existing provider saved at create without sending them.
func (r *instanceResource) dropUnapplied(state object, instance *deck.Instance) {
	live := r.service.Params.Read(instance.Params)
	for _, f := range r.fields {
		if _, shown := live[f.Path]; f.AtCreate == nil && !shown && !f.Momentary && !f.Sensitive() {
			f.setIn(state, f.null())
		}
	}
}

// absorb brings a state up to an instance. State with no name is that of an import, ours or the existing provider's.
func (r *instanceResource) absorb(ctx context.Context, state object, instance *deck.Instance, m *memory, diags *diag.Diagnostics) {
	importing := state.get(resourceName).IsNull()
	if importing {
		m.Imported, m.Foreign = true, true
		state.put(resourceName, instance.Name)
	}
	r.attributes().fillDefaults(state)
	if instance.AtRest != deck.PhaseOther || state.get(suspended).IsNull() {
		state.put(suspended, instance.AtRest == deck.PhaseSuspended)
	}
	r.refresh(ctx, r.fields, state, r.service.Params.Read(instance.Params), importing, m, diags)
	r.setOutputs(ctx, state, r.service, instance, r.fields.values(state), diags)
}

func triggerIn(values object, attribute, operation string) lifecycle.Trigger {
	return lifecycle.Trigger{Operation: operation, Occasion: attribute + "=" + values.text(attribute)}
}

// forgetTriggers lets the journal drop the runs that a state has recorded.
func (r *instanceResource) forgetTriggers(state object) {
	for _, trigger := range triggers {
		if state.has(trigger.attribute) {
			r.Ran(r.target(state).UID, triggerIn(state, trigger.attribute, trigger.operation))
		}
	}
}

func (r *instanceResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	config, prior, state, diags := objectOf(req.Config.Raw), objectOf(req.State.Raw), objectOf(req.Plan.Raw), &resp.Diagnostics
	m := recall(ctx, req.Private, diags)
	if diags.HasError() || !r.mustBeOnline(diags) {
		return
	}
	r.forgetTriggers(prior)
	change := r.change(config, prior, state, m)
	r.Client().Secrets.Add(r.service.Params.Secrets(r.fields.values(config))...)
	instance, err := r.Engine.Update(r.during(ctx, "update", state, diags), r.target(prior), change)
	if r.failed(diags, err, r.fields, "") {
		return
	}
	m.Imported = false
	state.keep(prior, vaultSecrets)
	r.fields.complete(state, config, r.service.Params.Read(instance.Params), m)
	r.setOutputs(ctx, state, r.service, instance, r.fields.values(config), diags)
	resp.State.Raw = state.value()
	setIdentity(resp.Identity, instance.UID)
	m.store(ctx, resp.Private, r.service.Additions, diags)
}

func (r *instanceResource) change(config, prior, plan object, m *memory) lifecycle.Change {
	change := lifecycle.Change{Set: r.fields.toSend(config, plan, prior, m), Known: r.fields.configured(config, plan), Claimed: catalog.Values{}}
	for _, f := range r.fields {
		held, inState := textOf(f.in(prior))
		if _, configured := change.Known[f.Path]; !configured && f.Unreadable && !inState && !m.Foreign && prior.get(f.twinVersion()).IsNull() {
			change.Known[f.Path] = ""
		}
		if slices.Contains(m.Claimed, f.Path) {
			change.Claimed[f.Path] = held
		}
	}
	if !config.get(suspended).IsNull() && (plan.differs(prior, suspended) || len(change.Set) > 0) {
		change.Suspended = new(plan.flagOr(suspended, false))
	}
	for _, trigger := range triggers {
		if fires(trigger.attribute, plan, prior) && !m.Imported {
			change.Triggers = append(change.Triggers, triggerIn(plan, trigger.attribute, trigger.operation))
		}
	}
	return change
}

func (r *instanceResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state, diags := objectOf(req.State.Raw), &resp.Diagnostics
	m := recall(ctx, req.Private, diags)
	if diags.HasError() || !r.mustBeOnline(diags) {
		return
	}
	r.forgetTriggers(state)
	r.Client().Secrets.Add(r.service.Params.Secrets(r.fields.values(state))...)
	r.failed(diags, r.Destroy(r.during(ctx, "delete", state, diags), lifecycle.Removal{
		Target: r.target(state), Name: state.text(resourceName), Policy: r.policy(state),
		Values: r.deleteFields.values(state), OwnedSince: m.OwnedSince,
	}), nil, "")
}

func (r *instanceResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	if !r.mustBeOnline(&resp.Diagnostics) {
		return
	}
	instance, err := r.Find(ctx, r.service, importID(req))
	if r.failed(&resp.Diagnostics, err, nil, "") {
		return
	}
	if instance.AtRest == deck.PhaseNotCreated {
		resp.Diagnostics.AddError("Nothing to import", "The instance "+instance.Describe()+" is only the placeholder of a create that has not succeeded. "+
			"Wait for that, or remove it in the web console.")
		return
	}
	state := objectOf(resp.State.Raw)
	state.put(idAttribute, instance.UID)
	resp.State.Raw = state.value()
	setIdentity(resp.Identity, instance.UID)
}
