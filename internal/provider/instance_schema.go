package provider

import (
	"context"
	"maps"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform.local/nubes/internal/catalog"
	lifecycle "terraform.local/nubes/internal/oldlifecycle"
)

// instanceResource is the resource type of one service.
type instanceResource struct {
	configured
	service              *catalog.Service
	fields, deleteFields fields
	attributes           func() attributes
}

var _ interface {
	resource.ResourceWithConfigure
	resource.ResourceWithValidateConfig
	resource.ResourceWithModifyPlan
	resource.ResourceWithImportState
	resource.ResourceWithIdentity
} = (*instanceResource)(nil)

func newInstanceResource(service *catalog.Service) instanceResource {
	return instanceResource{
		service: service, fields: fieldsOf(service.Params), deleteFields: fieldsOf(service.DeleteParams()),
		attributes: sync.OnceValue(func() attributes { return instanceAttributes(service) }),
	}
}

// triggers maps each attribute that fires an operation to that operation, in the order in which they run.
var triggers = []struct{ attribute, operation, description string }{
	{gitRevision, catalog.Redeploy, "Each new value redeploys the instance. The value itself is not sent, and it does nothing at create."},
	{reconcileTrigger, catalog.Reconcile, "Setting, changing or clearing it has the platform refresh its record of the instance. It does nothing at create."},
}

func whenFixed(holdsData bool) string {
	if holdsData {
		return "It cannot be changed later."
	}
	return "A change replaces the resource."
}

func instanceAttributes(service *catalog.Service) attributes {
	as := withOwnership(managedAttributes(service.Params, func(param *catalog.Param) string {
		switch {
		case param.CreateOnly():
			return whenFixed(service.HoldsData)
		case param.GrowOnly:
			return "It can only grow."
		}
		return ""
	}))
	maps.Copy(as, outputAttributes)
	maps.Copy(as, paramAttributes(service.DeleteParams(), func(param *catalog.Param, a *attribute) bool {
		if a.optional = true; param.Kind == catalog.Bool && !param.IsMember() {
			*a = flagWithDefault(false, sentences(a.description, "It applies only with `delete_on_destroy`. Defaults to `false`."))
		}
		return true
	}))
	as[idAttribute] = attribute{computed: true, description: "The instance's UUID."}
	as[resourceName] = attribute{required: true, description: "The instance's name in the cloud, unique within the service. " + whenFixed(service.HoldsData)}
	if service.Can(catalog.Suspend) {
		as[suspendOnDestroy] = flagWithDefault(true, "Whether destroying suspends the instance. If `false` it keeps running. Defaults to `true`.")
		as[suspended] = attribute{kind: flagType, optional: true, computed: true, description: "Stops or starts the instance. If omitted, it follows the cloud."}
	}
	for _, trigger := range triggers {
		if service.Can(trigger.operation) {
			as[trigger.attribute] = attribute{optional: true, description: trigger.description}
		}
	}
	return as
}

// fateInWords says what destroying does when no flag is set.
func fateInWords(fate lifecycle.Fate, canDelete bool) string {
	switch {
	case fate == lifecycle.Deleted:
		return "Destroying deletes it, since it holds no data."
	case !canDelete:
		return "Destroying does not delete it: the platform has no such operation."
	case fate == lifecycle.Suspended:
		return "Destroying suspends it, unless `delete_on_destroy` is set."
	}
	return "Destroying leaves it in the cloud, unless `delete_on_destroy` is set."
}

func (r *instanceResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = typePrefix + r.service.Name
}

func (r *instanceResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	fate := fateInWords(lifecycle.Policy{}.InstanceFate(r.service), r.service.Can(catalog.Delete))
	resp.Schema = resourceSchema(ctx, withRules(sentences(r.service.Summary, fate), r.service.Rules), r.attributes())
}

func (r *instanceResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = identitySchema("The instance's UUID.")
}

func (r *instanceResource) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	config := objectOf(req.Config.Raw)
	validateCommon(config, &resp.Diagnostics)
	checkNotBlank(config, resourceName, &resp.Diagnostics)
	r.fields.validate(config, &resp.Diagnostics)
	r.deleteFields.validate(config, &resp.Diagnostics)
}
