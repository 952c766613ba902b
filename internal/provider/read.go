package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle"
	"terraform.local/nubes/internal/plan"
)

func (p *Provider) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (resp *tfprotov6.ReadResourceResponse, _ error) {
	var diags diagnostics
	resp = &tfprotov6.ReadResourceResponse{NewState: req.CurrentState, Private: req.Private, NewIdentity: req.CurrentIdentity}
	defer func() { resp.Diagnostics = diags }()
	r, s := p.resource(req.TypeName, &diags), p.session.Load()
	if r == nil {
		return resp, nil
	}
	prior, m := diags.decode(r.schema(), req.CurrentState), diags.recall(req.Private)
	r.checkOverlay(m, &diags)
	if diags.hasError() || prior.null || !s.online() {
		return resp, nil
	}
	record, options := r.record(s, prior, object{}, m), s.options(ctx, reading, prior, nil, &diags)
	defer func() { diags.about(record.Object()) }()
	r.warnOfLog(s, record, &diags)
	read := s.Refresh
	if r.isThin(prior) {
		read = s.Import
	}
	reading, err := read(ctx, record, options)
	if diags.failed(err, nil) {
		return resp, nil
	}
	if reading.Record == nil {
		resp.NewState = diags.encodeNull(r.schema())
		return resp, nil
	}
	if m.Version == 0 && r.Kind == catalog.InstanceType {
		dropUnapplied(reading.Record, reading.Instance)
	}
	state := prior.clone()
	r.show(ctx, s, state, reading, options)
	if !state.same(prior) {
		resp.NewState = diags.encode(state)
	}
	resp.Private, resp.NewIdentity = r.private(reading.Record.Memory, m.Unsure), diags.identity(reading.Record)
	if r.schema().Version == documentsVersion {
		s.refreshed.Store(reading.Record.Object(), true)
	}
	return resp, nil
}

// warnOfLog says that free text has reached the CLI's debug log, which no provider can prevent.
func (r *resource) warnOfLog(s *session, record *plan.Record, diags *diagnostics) {
	for _, f := range r.fields {
		if text := record.Values[f.Path].Text; s.logging && f.FreeText && typeOf(f.Param) == documentType && len(text) > len("{}") && cliLogsState() {
			s.toldOfLog.Do(func() {
				diags.addWarning("The CLI's log holds free text", "At this level the CLI's own log prints "+f.label()+" and its like from state. Do not share that log. "+
					"TF_LOG_PROVIDER in place of TF_LOG gives the provider's alone, and "+f.writeOnly+" keeps the value out of both state and log.", nil)
			})
		}
	}
}

// isThin reports whether a state holds only what an import leaves, ours or the existing provider's.
func (r *resource) isThin(state object) bool {
	return r.Kind == catalog.InstanceType && state.get(resourceName).IsNull() || r.Kind == catalog.SubresourceType && state.get(idAttribute).IsNull()
}

// show brings a state up to a reading.
func (r *resource) show(ctx context.Context, s *session, state object, reading lifecycle.Reading, options lifecycle.Options) {
	if r.Kind != catalog.OperationType {
		r.write(state, reading.Record)
		r.writeOutputs(ctx, s, state, reading.Record, reading.Instance, nil, options)
	}
	r.schema().fillDefaults(state, state)
}

func (p *Provider) ImportResourceState(ctx context.Context, req *tfprotov6.ImportResourceStateRequest) (resp *tfprotov6.ImportResourceStateResponse, _ error) {
	var diags diagnostics
	resp = &tfprotov6.ImportResourceStateResponse{}
	defer func() { resp.Diagnostics = diags }()
	r, s := p.resource(req.TypeName, &diags), p.session.Load()
	if r == nil || !s.mustBeOnline(&diags) {
		return resp, nil
	}
	if r.Kind == catalog.OperationType {
		diags.addError("Nothing to import", "This resource stands for a run of an operation, not for an object.", nil)
		return resp, nil
	}
	id := req.ID
	if id == "" && req.Identity != nil {
		id = diags.decode(identities, req.Identity.IdentityData).text(idAttribute)
	}
	record, err := s.Identify(ctx, r.ResourceType, id, s.options(ctx, reading, object{}, nil, &diags))
	if diags.failed(err, nil) {
		return resp, nil
	}
	resp.ImportedResources = []*tfprotov6.ImportedResource{{
		TypeName: req.TypeName, State: diags.encode(r.thinState(record)), Private: r.private(record.Memory, false), Identity: diags.identity(record),
	}}
	return resp, nil
}

// thinState holds what finds an object. The read that follows an import adds the rest.
func (r *resource) thinState(record *plan.Record) object {
	state := emptyObject(r.schema().shape)
	state.put(r.Parent, record.UID)
	if r.Kind != catalog.SubresourceType {
		state.put(idAttribute, record.UID)
	}
	for _, f := range fieldsOf(r.Key) {
		f.setIn(state, f.write(record.Values[f.Path], nullText))
	}
	return state
}
