package provider

import (
	"context"
	"maps"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform.local/nubes/internal/catalog"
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
	gitRevision         = "git_revision"
	reconcileTrigger    = "reconcile_trigger"
	runID               = "run_id"
	password            = "password"
	instanceUID         = "instance_uid"
)

const logLevelDescription = "`none` keeps the stages of operations out of the log. With any other value `TF_LOG` decides: " +
	"`INFO` shows stages, and `DEBUG` requests too."

var timeoutAttribute = attribute{optional: true,
	description: "How long to wait for each operation, as a duration such as `20m`. Defaults to the catalog's limit for the operation."}

// withWaiting adds what every resource has that runs operations.
func withWaiting(as attributes) attributes {
	as[operationTimeout] = timeoutAttribute
	as[logLevel] = attribute{optional: true, description: logLevelDescription}
	return as
}

// withOwnership adds the flags that say how an object is taken over and let go.
func withOwnership(as attributes) attributes {
	maps.Copy(as, attributes{
		adoptExisting: flagWithDefault(false, "Whether to take over an object that has this name already. Otherwise that is an error. Defaults to `false`."),
		keepOnDestroy: keepAttribute,
		deleteOnDestroy: {kind: flagType, optional: true,
			description: "If `true`, destroying deletes it even if it holds data. `false` protects nothing that holds none: `keep_on_destroy` does. " +
				"It is read from state, so apply it first. Defaults to the provider's setting."},
	})
	return withWaiting(as)
}

var keepAttribute = flagWithDefault(false, "Whether destroying leaves it in the cloud as it is. It is read from state, so apply it first. Defaults to `false`.")

func resourceSchema(ctx context.Context, description string, as attributes) schema.Schema {
	const each = "How long to wait for each operation while "
	return schema.Schema{
		MarkdownDescription: description,
		Attributes:          convert(as, attribute.forResource),
		Blocks: map[string]schema.Block{timeoutsBlock: timeouts.Block(ctx, timeouts.Opts{
			Create: true, CreateDescription: each + "creating, such as `60m`. It wins over `operation_timeout`.",
			Update: true, UpdateDescription: each + "updating.",
			Delete: true, DeleteDescription: each + "destroying.",
			Read: true, ReadDescription: "How long a refresh may take.",
		})},
	}
}

// validateCommon checks our own attributes, as far as a type has them.
func validateCommon(config object, diags *diag.Diagnostics) {
	checkDuration(config, operationTimeout, path.Empty(), diags)
	for _, step := range []string{"create", "read", "update", "delete"} {
		checkDuration(config.nested(timeoutsBlock), step, path.Root(timeoutsBlock), diags)
	}
	if config.flagOr(keepOnDestroy, false) && config.flagOr(deleteOnDestroy, false) {
		diags.AddAttributeError(path.Root(deleteOnDestroy), "Conflicting flags", "keep_on_destroy and delete_on_destroy cannot both be true. Remove one.")
	}
}

func checkDuration(values object, name string, within path.Path, diags *diag.Diagnostics) {
	text := values.text(name)
	if length, err := time.ParseDuration(text); text != "" && (err != nil || length <= 0) {
		diags.AddAttributeError(within.AtName(name), "Invalid duration", name+` must be a positive duration with a unit, such as "90s", "20m" or "1h30m".`)
	}
}

func checkNotBlank(config object, name string, diags *diag.Diagnostics) {
	if text, set := textOf(config.get(name)); set && strings.TrimSpace(text) == "" {
		diags.AddAttributeError(path.Root(name), "Invalid value", name+" must not be empty.")
	}
}

func checkUUID(config object, name string, diags *diag.Diagnostics) {
	if text, set := textOf(config.get(name)); set && !catalog.IsUUID(text) {
		diags.AddAttributeError(path.Root(name), "Invalid value", name+" must be the UUID of an instance. Refer to the id of its resource or data source.")
	}
}

func identitySchema(description string) identityschema.Schema {
	return identityschema.Schema{Attributes: map[string]identityschema.Attribute{
		idAttribute: identityschema.StringAttribute{RequiredForImport: true, Description: description},
	}}
}

func setIdentity(identity *tfsdk.ResourceIdentity, id string) {
	if identity != nil {
		values := emptyObject(identity.Raw.Type())
		values.put(idAttribute, id)
		identity.Raw = values.value()
	}
}

func importID(req resource.ImportStateRequest) string {
	if req.ID == "" && req.Identity != nil {
		return objectOf(req.Identity.Raw).text(idAttribute)
	}
	return req.ID
}

func parentAttribute(service *catalog.Service) string { return service.Name + "_id" }
