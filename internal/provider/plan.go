package provider

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/plan"
)

func (p *Provider) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (resp *tfprotov6.PlanResourceChangeResponse, _ error) {
	var diags diagnostics
	resp = &tfprotov6.PlanResourceChangeResponse{PlannedState: req.ProposedNewState, PlannedPrivate: req.PriorPrivate, PlannedIdentity: req.PriorIdentity}
	defer func() { resp.Diagnostics = diags }()
	r, s := p.resource(req.TypeName, &diags), p.session.Load()
	if r == nil {
		return resp, nil
	}
	config, prior, m := diags.decode(r.schema(), req.Config), diags.decode(r.schema(), req.PriorState), diags.recall(req.PriorPrivate)
	if diags.hasError() || config.null && prior.null {
		return resp, nil
	}
	record := r.record(s, prior, config, m)
	var desired *plan.Desired
	if !config.null {
		desired = r.desired(s, config, config)
		// The second half of a replacement has no state, but is given the first half's private one.
		desired.Replaces = record == nil && m.Version > 0
	}
	change := s.plan(ctx, desired, record, config, r.locate, &diags)
	diags.about(objectOfChange(desired, record))
	if diags.hasError() || desired == nil {
		return resp, nil
	}
	shown := &display{resource: r, session: s, Plan: change, config: config, prior: prior, planned: config.clone()}
	shown.complete()
	resp.PlannedState = req.PriorState
	if record == nil || !shown.planned.same(prior) {
		resp.PlannedState = diags.encode(shown.planned)
	}
	if change.Action == plan.Replace && !shown.inPlace {
		resp.RequiresReplace = shown.forcing()
	}
	// If this is a replacement after all, its first half is given this private state.
	if old := change.Predecessor; old != nil {
		remembered := old.Memory
		remembered.Replacement = &plan.Replacement{Adopts: desired.Adopt}
		resp.PlannedPrivate = r.private(remembered, false)
	}
	return resp, nil
}

func objectOfChange(desired *plan.Desired, record *plan.Record) plan.Object {
	if record != nil {
		return record.Object()
	}
	return desired.Object()
}

// plan decides what it can without the cloud if the provider is not configured yet. The apply then plans again.
func (s *session) plan(ctx context.Context, desired *plan.Desired, record *plan.Record, config object, locate locator, diags *diagnostics) (change *plan.Plan) {
	var err error
	if s.online() {
		change, err = s.Plan(ctx, desired, record, s.options(ctx, reading, config, locate, diags))
	} else {
		change = plan.Make(desired, record, plan.Facts{})
	}
	if !diags.failed(err, locate) {
		diags.report(locate, change.Problems...)
	}
	return change
}

// display shows a plan as a planned state.
type display struct {
	*resource
	*plan.Plan
	session                *session
	config, prior, planned object
	// inPlace says that the object is, or may be, replaced within an update: a CLI lets no update turn into a replacement.
	inPlace bool
}

func (d *display) complete() {
	d.schema().fillDefaults(d.planned, d.config)
	for name, a := range d.schema().attributes {
		switch {
		case a.writeOnly && !d.config.get(name).IsNull():
			d.planned.setNull(name)
		case a.computed && !a.optional && d.Record == nil:
			d.planned.setUnknown(name)
		case a.computed && !a.optional:
			d.planned.keep(d.prior, name)
		}
	}
	if d.Kind == catalog.OperationType {
		if d.Action != plan.None {
			d.planned.setUnknown(idAttribute)
		}
		return
	}
	d.inPlace = d.Record != nil && (d.MayReplace || d.Action == plan.Create || d.Action == plan.Replace && d.session.online() && d.session.Deferred(d.Record))
	d.values()
	if d.Record == nil {
		return
	}
	d.outputs()
	d.spelling()
	// A change that no attribute shows must still be applied.
	if (len(d.Steps) > 0 || d.becomesWriteOnly()) && d.planned.same(d.prior) {
		d.planned.setUnknown(idAttribute)
	}
}

func (d *display) values() {
	for _, f := range d.fields {
		expect, planned := d.Expect[f.Path]
		given, held := f.in(d.config), f.in(d.prior)
		switch {
		case !planned && d.Kind == catalog.InstanceType && d.Service.Params.Find(f.Path) == nil, !given.IsFullyKnown():
		case d.inPlace && given.IsNull() && (f.Output || slices.Contains(d.Record.Generated, f.Name)):
			f.setIn(d.planned, f.holding(tftypes.UnknownValue))
		case given.IsNull() || isSet(held) && f.read(held) == expect:
			f.setIn(d.planned, f.write(expect, held))
		}
	}
	if d.config.get(suspended).IsNull() {
		d.planned.put(suspended, d.Suspended.IsTrue())
	}
	if d.Record == nil || d.Successor != nil {
		return
	}
	// The plan has found them to mean the same.
	for _, name := range []string{resourceName, d.Parent} {
		if isSet(d.config.get(name)) && isSet(d.prior.get(name)) {
			d.planned.keep(d.prior, name)
		}
	}
}

// spelling records a plain list or map as it is written, unless that would be the only change of a refreshed object.
// Such a value may have been known in part at plan, and a CLI then lets it take no other form at apply.
func (d *display) spelling() {
	if d.schema().Version != documentsVersion {
		return
	}
	if _, refreshed := d.session.refreshed.LoadAndDelete(d.Record.Object()); refreshed && d.planned.same(d.prior) {
		return
	}
	for _, f := range d.fields {
		if given := f.in(d.config); isPlain(given) && given.IsFullyKnown() && len(elementsOf(given))+len(itemsOf(given)) > 0 {
			f.setIn(d.planned, given)
		}
	}
}

func (d *display) becomesWriteOnly() bool {
	return slices.ContainsFunc(d.fields, func(f field) bool {
		return d.Expect[f.Path].State == plan.Hidden && d.Record.Values[f.Path].State != plan.Hidden
	})
}

// forcing lists the attributes whose change takes the replacement.
func (d *display) forcing() (paths []*tftypes.AttributePath) {
	for _, param := range d.Forces {
		paths = append(paths, d.pathOf(param))
		for _, f := range d.fields {
			if f.Path == param && f.isWriteOnly(d.config) {
				paths = append(paths, at(f.version))
			}
		}
	}
	return paths
}
