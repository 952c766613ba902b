package provider

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	lifecycle "terraform.local/nubes/internal/oldlifecycle"
)

// childResource is the resource type of one kind of subresource.
type childResource struct {
	configured
	kind       *catalog.Subresource
	fields     fields
	parent     string
	attributes func() attributes
}

var _ interface {
	resource.ResourceWithConfigure
	resource.ResourceWithValidateConfig
	resource.ResourceWithModifyPlan
	resource.ResourceWithImportState
	resource.ResourceWithIdentity
} = (*childResource)(nil)

func newChildResource(kind *catalog.Subresource) childResource {
	return childResource{
		kind: kind, fields: fieldsOf(kind.Params), parent: parentAttribute(kind.Service),
		attributes: sync.OnceValue(func() attributes { return childAttributes(kind) }),
	}
}

func childAttributes(kind *catalog.Subresource) attributes {
	as := withOwnership(managedAttributes(kind.Params, func(param *catalog.Param) string {
		switch {
		case kind.Fixed(param):
			return whenFixed(kind.HoldsData)
		case param.GrowOnly:
			return "It can only grow."
		}
		return ""
	}))
	as[idAttribute] = attribute{computed: true, description: "An identifier made of the parent's UUID and a hash of the name."}
	as[parentAttribute(kind.Service)] = attribute{required: true, description: "The UUID of the instance that holds it. " + whenFixed(kind.HoldsData)}
	as[skipMissingOnDelete] = flagWithDefault(true, "Whether a delete that fails with \"not found\" counts as done, where the parent does not show its objects. Defaults to `true`.")
	if kind.HasPassword {
		as[password] = attribute{computed: true, sensitive: true,
			description: "The password that the platform generated. Null if the provider has `store_secrets = false`."}
	}
	return as
}

func (r *childResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = typePrefix + r.kind.Service.Name + "_" + r.kind.Name
	// An identity spells the name, which can be learnt late or in another letter case.
	resp.ResourceBehavior.MutableIdentity = true
}

func (r *childResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = resourceSchema(ctx, sentences(r.kind.Summary, fateInWords(lifecycle.Policy{}.ChildFate(r.kind), r.kind.Delete != nil)), r.attributes())
}

func (r *childResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = identitySchema("`PARENT/" + r.kind.NameForm() + "`, where PARENT is the instance's UUID.")
}

func (r *childResource) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	config := objectOf(req.Config.Raw)
	validateCommon(config, &resp.Diagnostics)
	checkUUID(config, r.parent, &resp.Diagnostics)
	r.fields.validate(config, &resp.Diagnostics)
	for _, part := range r.kind.Key {
		if text, set := textOf(config.get(part.Name)); set && part.Repeated && len(part.Items(text)) == 0 && !resp.Diagnostics.HasError() {
			resp.Diagnostics.AddAttributeError(path.Root(part.Name), "Invalid value", part.Name+" must have at least one item.")
		}
		checkNotBlank(config, part.Name, &resp.Diagnostics)
	}
}

func (r *childResource) isKey(param *catalog.Param) bool { return slices.Contains(r.kind.Key, param) }

func (r *childResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := r.planner(ctx, req, resp)
	p.what, p.replaceable = r.child(p.prior, p.memory).String(), !r.kind.HoldsData
	switch {
	case req.Plan.Raw.IsNull():
		if fate := r.policy(p.prior).ChildFate(r.kind); fate != lifecycle.Deleted {
			resp.Diagnostics.AddWarning(r.policy(p.prior).Stays(fate, p.what, r.kind.Delete != nil))
		}
		return
	case req.State.Raw.IsNull():
		p.what = "a " + r.kind.Name
		p.planNew(r.fields, r.isKey)
		r.planCreate(ctx, p)
	default:
		r.planUpdate(ctx, p)
	}
	resp.Plan.Raw = p.plan.value()
}

func (r *childResource) planCreate(ctx context.Context, p *planner) {
	child := r.child(p.plan, p.memory)
	for _, part := range r.kind.Key {
		if part.Repeated && p.config.get(part.Name).IsNull() {
			p.diags.AddAttributeError(path.Root(part.Name), "Missing required argument", fmt.Sprintf("To create %s, set %s.", p.what, part.Name))
		}
	}
	if p.what = child.String(); child.ParentUID == "" || !r.online() || p.plan.flagOr(adoptExisting, true) || p.begun(r.ChildStage(child)) {
		return
	}
	if _, replaced := r.refreshed.Load(child.String()); replaced && r.policy(p.plan).ChildFate(r.kind) == lifecycle.Deleted {
		return
	}
	// The answer is only advice, and the apply asks again.
	if parent, _ := r.Engine.Read(ctx, child.Parent()); parent != nil {
		if found, _ := child.In(parent); found != nil {
			p.diags.AddWarning("Name is taken", capitalized(child.String())+" has this name, so the apply will fail unless it is deleted first. "+
				"Choose another name for a new one, or set adopt_existing_on_create = true on this resource to take it over.")
		}
	}
}

func (r *childResource) planUpdate(ctx context.Context, p *planner) {
	p.plan.keep(p.prior, idAttribute)
	if r.kind.HasPassword {
		p.plan.keep(p.prior, password)
	}
	if parent, was := p.config.text(r.parent), p.prior.text(r.parent); strings.EqualFold(parent, was) {
		p.plan.keep(p.prior, r.parent)
	} else {
		p.refuseOrReplace(path.Root(r.parent), r.parent, fmt.Sprintf("%q", was), parent != "")
	}
	for _, part := range r.kind.Key {
		// What was found under a name in any letter case keeps the cloud's spelling.
		if p.memory.Foreign && isSet(p.config.get(part.Name)) && strings.EqualFold(p.config.text(part.Name), p.prior.text(part.Name)) {
			p.config.keep(p.prior, part.Name)
		}
	}
	p.planExisting(ctx, r.fields, r.kind.Fixed)
	if len(p.resp.RequiresReplace) > 0 {
		r.checkReplacement(ctx, p)
	}
}

// checkReplacement refuses a replacement whose first half would keep the object, and so leave the second half stranded.
func (r *childResource) checkReplacement(ctx context.Context, p *planner) {
	child := r.child(p.prior, p.memory)
	if r.kind.NameFor(r.fields.values(p.plan)) != r.kind.NameFor(r.fields.values(p.prior)) || p.plan.differs(p.prior, r.parent) || !r.online() {
		return
	}
	parent, err := r.Engine.Read(ctx, child.Parent())
	switch {
	case r.failed(p.diags, err, nil, "") || parent == nil:
	case r.policy(p.prior).ChildFate(r.kind) != lifecycle.Deleted:
		p.refuseReplacement("destroying it would leave it in the cloud, under the same name")
	case parent.AtRest == deck.PhaseSuspended:
		p.refuseReplacement("the instance is suspended, and must be started by an apply of its own first")
	case child.NeededBy(parent) != "":
		p.refuseReplacement(child.NeededBy(parent) + " needs it")
	}
}
