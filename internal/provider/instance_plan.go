package provider

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform.local/nubes/internal/catalog"
	lifecycle "terraform.local/nubes/internal/oldlifecycle"
)

func (r *instanceResource) describe(values object) string {
	what := fmt.Sprintf("the %s instance", r.service.Name)
	if name := values.text(resourceName); name != "" {
		what += fmt.Sprintf(" %q", name)
	}
	if uid := values.text(idAttribute); uid != "" {
		what += " (" + uid + ")"
	}
	return what
}

func (r *instanceResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := r.planner(ctx, req, resp)
	p.what, p.replaceable = r.describe(p.prior), !r.service.HoldsData
	switch {
	case req.Plan.Raw.IsNull():
		if fate := r.policy(p.prior).InstanceFate(r.service); fate != lifecycle.Deleted {
			resp.Diagnostics.AddWarning(r.policy(p.prior).Stays(fate, p.what, r.service.Can(catalog.Delete)))
		}
		return
	case req.State.Raw.IsNull():
		p.what = r.describe(p.config)
		r.planCreate(ctx, p)
	default:
		r.planUpdate(ctx, p)
	}
	resp.Plan.Raw = p.plan.value()
}

func (r *instanceResource) planCreate(ctx context.Context, p *planner) {
	p.planNew(r.fields, func(*catalog.Param) bool { return false })
	if p.config.get(suspended).IsNull() {
		p.plan.put(suspended, false)
	}
	if slices.ContainsFunc(r.fields, func(f field) bool { return f.AtCreate == nil && !f.Momentary && !f.in(p.config).IsNull() }) {
		// A new instance has every output that a warning waits for, such as that of a trial.
		modify := r.service.Operation(catalog.Modify)
		r.warnOf(p, modify, map[string]string{modify.WhenOutput: "true"})
	}
	name := p.config.text(resourceName)
	if name == "" || !r.online() || p.plan.flagOr(adoptExisting, true) || p.begun(r.StageOf(r.service, name)) {
		return
	}
	// The answer is only advice, and the apply asks again.
	namesakes, _ := r.Named(ctx, r.service, name)
	for _, namesake := range namesakes {
		if _, replaced := r.refreshed.Load(namesake.UID); !replaced || r.policy(p.plan).InstanceFate(r.service) != lifecycle.Deleted {
			p.diags.AddAttributeWarning(path.Root(resourceName), "Name is taken", fmt.Sprintf(
				"The %s instance %s has this name, so the apply will fail unless it is deleted first. %s", r.service.Name, namesake.Describe(), lifecycle.WaysOut))
		}
	}
}

func (r *instanceResource) planUpdate(ctx context.Context, p *planner) {
	p.plan.keep(p.prior, idAttribute)
	switch name, was := p.config.text(resourceName), p.prior.text(resourceName); {
	case was == "" || name == was:
	case p.memory.Foreign && strings.EqualFold(name, was):
		p.plan.keep(p.prior, resourceName)
	default:
		p.refuseOrReplace(path.Root(resourceName), resourceName, fmt.Sprintf("%q", was), name != "")
	}
	var operations []string
	changed := p.planExisting(ctx, r.fields, (*catalog.Param).CreateOnly)
	if len(p.resp.RequiresReplace) > 0 {
		r.checkReplacement(ctx, p)
	}
	if slices.ContainsFunc(changed, func(f field) bool { return !f.CreateOnly() }) {
		operations = append(operations, catalog.Modify)
	}
	for _, trigger := range triggers {
		if fires(trigger.attribute, p.plan, p.prior) && p.memory.Imported {
			p.warnRecorded(path.Root(trigger.attribute), trigger.attribute)
		} else if fires(trigger.attribute, p.plan, p.prior) {
			operations = append(operations, trigger.operation)
		}
	}
	for _, name := range operations {
		r.warnOf(p, r.service.Operation(name), p.prior.texts("state_out"))
	}
	if p.config.get(suspended).IsNull() {
		if p.plan.keep(p.prior, suspended); p.prior.flagOr(suspended, false) {
			warnSuspended(p.what, p.diags)
		}
	}
	if len(operations) > 0 && p.prior.flagOr(suspended, false) && p.plan.flagOr(suspended, false) {
		p.diags.AddAttributeWarning(path.Root(suspended), "Change needs a running instance", fmt.Sprintf(
			"The apply will fail, because %s is suspended and cannot run %s. Set suspended = false.", p.what, operations[0]))
	}
	p.planOutputs(outputNames...)
}

// checkReplacement refuses a replacement whose first half would keep the instance, and so leave the second half stranded.
func (r *instanceResource) checkReplacement(ctx context.Context, p *planner) {
	policy := r.policy(p.prior)
	if policy.InstanceFate(r.service) != lifecycle.Deleted && !p.plan.differs(p.prior, resourceName) {
		p.refuseReplacement("destroying it would leave it in the cloud, under the same name")
	}
	if policy != (lifecycle.Policy{}) || !r.online() {
		return
	}
	user, err := r.UserOf(ctx, r.target(p.prior))
	if !r.failed(p.diags, err, nil, "") && user != nil && r.catalog.ServiceByID(user.ServiceID).HoldsData {
		p.refuseReplacement("the instance " + user.Describe() + " needs it")
	}
}

// fires reports whether a trigger's attribute has changed so that its operation runs.
func fires(attribute string, plan, prior object) bool {
	return plan.differs(prior, attribute) && (attribute != gitRevision || !plan.get(attribute).IsNull())
}

func (r *instanceResource) warnOf(p *planner, operation *catalog.Operation, outputs map[string]string) {
	if warning := operation.WarningFor(outputs); warning != "" {
		p.diags.AddWarning("The apply may run "+operation.Name, fmt.Sprintf("For %s: %s", p.what, warning))
	}
}

func warnSuspended(what string, diags *diag.Diagnostics) {
	diags.AddWarning("Instance is suspended", capitalized(what)+" is suspended. Set suspended = false to start it, or suspended = true to say that this is meant.")
}
