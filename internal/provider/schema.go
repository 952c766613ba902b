package provider

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/plan"
)

// The attributes that are ours, not a service's.
const (
	idAttribute         = "id"
	resourceName        = "resource_name"
	operationTimeout    = "operation_timeout"
	timeoutsBlock       = "timeouts"
	logLevel            = "log_level"
	adoptExisting       = "adopt_existing_on_create"
	keepOnDestroy       = "keep_on_destroy"
	deleteOnDestroy     = "delete_on_destroy"
	suspendOnDestroy    = "suspend_on_destroy"
	skipMissingOnDelete = "skip_missing_on_delete"
	suspended           = "suspended"
	operationAttribute  = "operation"
	paramsAttribute     = "params"
)

const logLevelDescription = "`none` keeps the stages of operations out of the log. With any other value `TF_LOG` decides: " +
	"`INFO` shows stages, and `DEBUG` requests too."

var (
	timeoutAttribute = attribute{optional: true,
		description: "How long each operation may take with its waits and retries, as a duration such as `20m`. Defaults to the catalog's limit for the operation."}
	keepAttribute = flagWithDefault(false, "Whether destroying leaves it in the cloud as it is. Defaults to `false`.")

	timeouts = &tfprotov6.SchemaNestedBlock{TypeName: timeoutsBlock, Nesting: tfprotov6.SchemaNestedBlockNestingModeSingle, Block: newSchema("", attributes{
		"create": {optional: true, description: "How long each operation may take while creating, such as `60m`. It wins over `operation_timeout`."},
		"update": {optional: true, description: "How long each operation may take while updating."},
		"delete": {optional: true, description: "How long each operation may take while destroying."},
		"read":   {optional: true, description: "How long a refresh may take."},
	}).Block}

	triggerDescriptions = map[string]string{
		catalog.Redeploy:  "Each new value redeploys the instance. The value itself is not sent, and it does nothing at create.",
		catalog.Reconcile: "Setting, changing or clearing it has the platform refresh its record of the instance. It does nothing at create.",
	}
)

func resourceSchema(t *catalog.ResourceType) *schema {
	var as attributes
	description := sentences(t.Summary, fateInWords(t))
	switch t.Kind {
	case catalog.InstanceType:
		as = instanceAttributes(t)
	case catalog.SubresourceType:
		as = subresourceAttributes(t)
	case catalog.SettingType:
		as = settingAttributes(t)
	default:
		as = runAttributes(t)
		if t.Service == nil {
			description = "Runs any operation of an instance, such as `restart` or `recovery`. In OpenTofu, which has no actions, this is the way to run them. " + description
		}
	}
	as[operationTimeout] = timeoutAttribute
	as[logLevel] = attribute{optional: true, description: logLevelDescription}
	s := newSchema(description, as, timeouts)
	if as.hasDocuments() {
		s.Version = documentsVersion
	}
	return s
}

// fateInWords says what destroying does when no flag is set.
func fateInWords(t *catalog.ResourceType) string {
	switch fate := (plan.Policy{}).Fate(t); {
	case t.Kind == catalog.OperationType:
		return "It runs when the resource is created and whenever its arguments change. Destroying does nothing."
	case t.Kind == catalog.SettingType:
		return "Destroying undoes it, and leaves the instance's other parameters as they are."
	case fate == plan.Delete:
		return "Destroying deletes it, since it holds no data."
	case !plan.CanDelete(t):
		return "Destroying does not delete it: the platform has no such operation."
	case fate == plan.Suspend:
		return "Destroying suspends it, unless `delete_on_destroy` is set."
	}
	return "Destroying leaves it in the cloud, unless `delete_on_destroy` is set."
}

// ownedAttributes are the parameters, the outputs, and the flags that say how an object is taken over and let go.
func ownedAttributes(t *catalog.ResourceType, params catalog.Params) attributes {
	as := managedAttributes(t, params)
	maps.Copy(as, outputAttributes(t))
	as[adoptExisting] = flagWithDefault(false, "Whether to take over an object that has this name already. Otherwise that is an error. Defaults to `false`.")
	as[keepOnDestroy] = keepAttribute
	as[deleteOnDestroy] = attribute{kind: flagType, optional: true,
		description: "If `true`, destroying deletes it even if it holds data; that must be applied first. `false` protects nothing that holds none: " +
			"`keep_on_destroy` does. Defaults to the provider's setting."}
	return as
}

func instanceAttributes(t *catalog.ResourceType) attributes {
	service := t.Service
	as := ownedAttributes(t, service.Params)
	maps.Copy(as, paramAttributes(service.DeleteParams(), func(param *catalog.Param, a *attribute) bool {
		a.optional = true
		if param.Kind == catalog.Bool && !param.IsMember() {
			*a = flagWithDefault(false, sentences(a.description, "It applies only with `delete_on_destroy`. Defaults to `false`."))
		}
		return true
	}))
	as[idAttribute] = attribute{computed: true, description: "The instance's UUID."}
	as[resourceName] = attribute{required: true, description: "The instance's name in the cloud, unique within the service. " + whenFixed(t)}
	if service.Can(catalog.Suspend) {
		as[suspendOnDestroy] = flagWithDefault(true, "Whether destroying suspends the instance. If `false` it keeps running. Defaults to `true`.")
		as[suspended] = attribute{kind: flagType, optional: true, computed: true, description: "Stops or starts the instance. If omitted, it follows the cloud."}
	}
	for _, operation := range plan.TriggerOperations {
		if service.Can(operation) {
			as[plan.TriggerAttribute(operation)] = attribute{optional: true, description: triggerDescriptions[operation]}
		}
	}
	return as
}

func subresourceAttributes(t *catalog.ResourceType) attributes {
	as := ownedAttributes(t, t.Params)
	as[idAttribute] = attribute{computed: true, description: "An identifier made of the parent's UUID and a hash of the name."}
	as[t.Parent] = attribute{required: true, description: "The UUID of the instance that holds it. " + whenFixed(t)}
	as[skipMissingOnDelete] = flagWithDefault(true, "Whether a delete that fails because the object is not found counts as done, "+
		"where the parent does not show its objects. Defaults to `true`.")
	return as
}

func settingAttributes(t *catalog.ResourceType) attributes {
	as := paramAttributes(t.Params, func(param *catalog.Param, a *attribute) bool {
		a.required, a.description = true, sentences(t.Setting.Description, form(param))
		return true
	})
	as[idAttribute] = attribute{computed: true, description: "The instance's UUID."}
	as[t.Parent] = attribute{required: true, description: "The instance, by UUID or name. A change replaces the resource."}
	as[keepOnDestroy] = keepAttribute
	return as
}

// runAttributes are those of a resource that runs an operation. With no service, they name it and hold its parameters as a map.
func runAttributes(t *catalog.ResourceType) attributes {
	as := attributes{
		operationAttribute: {required: true, description: "The API's name of the operation, such as `restart`."},
		paramsAttribute: {kind: mapType, optional: true, description: "Parameters by API code or attribute name; objects and lists as JSON. " +
			"One that is left out takes the instance's own value, else its default."},
	}
	if t.Service != nil {
		as = argumentAttributes(t)
	}
	as[idAttribute] = attribute{computed: true, description: "The instance's UUID, the operation and `run_id`, joined by colons."}
	as[t.Parent] = attribute{required: true, description: "The UUID of the instance."}
	as[catalog.RunID.Name] = attribute{required: true, description: "Any text. Change it to run the operation again."}
	as[adoptExisting] = flagWithDefault(false, "Whether a restore that the instance has just been through, with these values, counts as this one. "+
		"Otherwise that is an error. Defaults to `false`.")
	return as
}

// argumentAttributes are the parameters of an operation that is run by itself. What the instance has need not be given.
func argumentAttributes(t *catalog.ResourceType) attributes {
	var needed func(*catalog.Param) bool
	needed = func(param *catalog.Param) bool {
		if param.Kind == catalog.Object {
			return slices.ContainsFunc(param.Members, needed)
		}
		return param.Required && (!t.Operation.Restates() || t.Service.Params.Find(param.Path) == nil)
	}
	return paramAttributes(t.Operation.Params, func(param *catalog.Param, a *attribute) bool {
		a.required = needed(param)
		a.optional, a.description = !a.required, sentences(a.description, form(param))
		return true
	})
}

func actionSchema(t *catalog.ResourceType) *schema {
	as := writeOnlySecrets(argumentAttributes(t))
	as[t.Parent] = attribute{required: true, description: "The instance, by UUID or name."}
	as[operationTimeout] = timeoutAttribute
	return newSchema(sentences(t.Operation.Description, t.Operation.Warning), as)
}

// writeOnlySecrets is what lets an ephemeral value into an action, which has no sensitive attributes.
func writeOnlySecrets(as attributes) attributes {
	return mapValues(as, func(a attribute) attribute {
		a.writeOnly, a.sensitive, a.members = a.sensitive, false, writeOnlySecrets(a.members)
		return a
	})
}
