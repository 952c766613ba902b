package provider

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/plan"
)

func (p *Provider) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (resp *tfprotov6.ApplyResourceChangeResponse, _ error) {
	var diags diagnostics
	// A failed create leaves no state: that would taint the resource, and the next apply would destroy it.
	resp = &tfprotov6.ApplyResourceChangeResponse{NewState: req.PriorState, Private: req.PlannedPrivate}
	defer func() { resp.Diagnostics = diags }()
	r, s := p.resource(req.TypeName, &diags), p.session.Load()
	if r == nil || !s.mustBeOnline(&diags) {
		return resp, nil
	}
	schema := r.schema()
	config, prior, planned := diags.decode(schema, req.Config), diags.decode(schema, req.PriorState), diags.decode(schema, req.PlannedState)
	m := diags.recall(req.PlannedPrivate)
	if diags.hasError() || prior.null && planned.null {
		return resp, nil
	}
	record := r.record(s, prior, config, m)
	var desired *plan.Desired
	defer func() { diags.about(objectOfChange(desired, record)) }()
	if planned.null {
		if _, err := s.Apply(ctx, nil, record, s.options(ctx, deleting, prior, nil, &diags)); !diags.failed(err, nil) {
			resp.NewState, resp.Private = req.PlannedState, nil
			return resp, nil
		}
		record.Replacement = nil
		resp.Private, resp.NewIdentity = r.private(record.Memory, m.Unsure), diags.identity(record)
		return resp, nil
	}
	desired = r.desired(s, config, planned)
	step := creating
	if record != nil {
		step, record.Replacement = updating, nil
		r.freeze(desired, prior, planned)
	}
	options := s.options(ctx, step, planned, r.locate, &diags)
	result, err := s.Apply(ctx, desired, record, options)
	if diags.failed(err, r.locate) {
		if record != nil {
			resp.NewState, resp.NewIdentity = diags.encode(r.protected(s, prior, planned)), diags.identity(record)
		}
		return resp, nil
	}
	actual := prior.clone()
	if result.Action == plan.Replace || result.Action == plan.Create {
		actual = emptyObject(schema.shape)
	}
	actual.keep(planned, r.Parent, catalog.RunID.Name)
	r.write(actual, result.Record)
	if !planned.value().IsFullyKnown() && result.Instance != nil {
		r.writeOutputs(ctx, s, actual, result.Record, result.Instance, desired.Values.Texts(), options)
	}
	resp.NewState = diags.encodeValue(schema.shape, completed(planned.value(), actual.value()))
	resp.Private, resp.NewIdentity = r.private(result.Record.Memory, false), diags.identity(result.Record)
	p.onExit(result.Commit)
	return resp, nil
}

// freeze marks the values of which the plan showed no change.
func (r *resource) freeze(desired *plan.Desired, prior, planned object) {
	for _, f := range r.fields {
		if value := desired.Values[f.Path]; r.Kind != catalog.OperationType && value.IsKnown() && !value.WriteOnly && same(f.in(prior), f.in(planned)) {
			value.Frozen = true
			desired.Values[f.Path] = value
		}
	}
}

// protected is the state after a failed update: the old one, with the planned flags that remove less.
func (r *resource) protected(s *session, prior, planned object) object {
	names := []string{keepOnDestroy, deleteOnDestroy, suspendOnDestroy}
	state := prior.clone()
	for _, name := range names {
		with := state.clone()
		with.keep(planned, name)
		if policy := s.policy(with); policy.Safer(s.policy(state)) == policy {
			state = with
		}
	}
	// The file cannot have had both.
	if state.flagOr(keepOnDestroy, false) && state.flagOr(deleteOnDestroy, false) {
		state.keep(planned, deleteOnDestroy)
	}
	for _, f := range r.fields {
		if r.Kind == catalog.InstanceType && slices.Contains(r.Service.DeleteParams(), f.Param) && !planned.flagOr(f.Name, true) {
			state.keep(planned, f.Name)
		}
	}
	return state
}
