package provider

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
)

type configuredSource struct{ *session }

func (c *configuredSource) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	c.session, _ = req.ProviderData.(*session)
}

// instanceSource reads one instance of a service.
type instanceSource struct {
	configuredSource
	service *catalog.Service
}

var _ datasource.DataSourceWithValidateConfig = (*instanceSource)(nil)

func (s *instanceSource) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = typePrefix + s.service.Name
}

func (s *instanceSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	as := paramAttributes(s.service.Params, func(param *catalog.Param, a *attribute) bool {
		a.computed = true
		return !param.Sensitive() && !param.Momentary
	})
	maps.Copy(as, outputAttributes)
	as[idAttribute] = attribute{optional: true, computed: true, description: "The instance's UUID. Give either this or `resource_name`."}
	as[resourceName] = attribute{optional: true, computed: true, description: "The instance's name, in any letter case."}
	if s.service.Can(catalog.Suspend) {
		as[suspended] = attribute{kind: flagType, computed: true, description: "Whether the instance is suspended."}
	}
	resp.Schema = schema.Schema{MarkdownDescription: "Reads an existing instance. " + s.service.Summary, Attributes: convert(as, attribute.forSource)}
}

func (s *instanceSource) ValidateConfig(_ context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse) {
	config := objectOf(req.Config.Raw)
	id, name := config.get(idAttribute), config.get(resourceName)
	if id.IsNull() && name.IsNull() || isSet(id) && isSet(name) {
		resp.Diagnostics.AddError("Instance is not named", "Set exactly one of id and resource_name.")
	}
	checkUUID(config, idAttribute, &resp.Diagnostics)
	checkNotBlank(config, resourceName, &resp.Diagnostics)
}

func (s *instanceSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	state, diags := objectOf(req.Config.Raw), &resp.Diagnostics
	if !s.mustBeOnline(diags) {
		return
	}
	instance, err := s.Find(ctx, s.service, cmp.Or(state.text(idAttribute), state.text(resourceName)))
	if s.failed(diags, err, nil, "") {
		return
	}
	state.put(idAttribute, cmp.Or(state.text(idAttribute), instance.UID))
	state.put(resourceName, cmp.Or(state.text(resourceName), instance.Name))
	state.put(suspended, instance.AtRest == deck.PhaseSuspended)
	shown := slices.DeleteFunc(fieldsOf(s.service.Params), func(f field) bool { return f.Sensitive() || f.Momentary })
	s.refresh(ctx, shown, state, s.service.Params.Read(instance.Params), false, &memory{}, diags)
	s.setOutputs(ctx, state, s.service, instance, nil, diags)
	resp.State.Raw = state.value()
}

const serviceDescription = "A service, by the name of its resource type without `nubes_`, or by its number."

// serviceIn reads the attribute service as an id, which is 0 if it is null.
func (s *session) serviceIn(config object, diags *diag.Diagnostics) int {
	name := config.text("service")
	if service := s.catalog.Service(strings.TrimPrefix(strings.ToLower(name), typePrefix)); service != nil {
		return service.ID
	}
	id, err := strconv.Atoi(name)
	if !config.get("service").IsNull() && (err != nil || id <= 0) {
		diags.AddAttributeError(path.Root("service"), "Unknown service", fmt.Sprintf("No service is called %q. `nubes catalog list` shows them.", name))
	}
	return id
}

// instancesSource lists instances.
type instancesSource struct{ configuredSource }

func (s *instancesSource) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = typePrefix + "instances"
}

func (s *instancesSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	all := convert(attributes{
		"service":           {optional: true, description: serviceDescription},
		resourceName:        {optional: true, description: "A whole name, in any letter case."},
		"name_regex":        {optional: true, description: "A regular expression that the name must match, in RE2 syntax."},
		"status":            {optional: true, description: "A status, such as `running`, `suspended` or `not created`."},
		"include_deleted":   {kind: flagType, optional: true, description: "Whether deleted instances are listed too."},
		"include_auxiliary": {kind: flagType, optional: true, description: "Whether the instances that services make for themselves are listed too."},
		"ids":               {kind: listType, description: "The UUIDs of `instances`."},
	}, attribute.forSource)
	all["instances"] = schema.ListNestedAttribute{Computed: true, MarkdownDescription: "The instances that pass every filter, in order of name.",
		NestedObject: schema.NestedAttributeObject{Attributes: convert(attributes{
			idAttribute:  {computed: true, description: "The UUID."},
			resourceName: {computed: true, description: "The name."},
			"service":    {computed: true, description: "The service's name, or null if the catalog lacks it."},
			"service_id": {kind: numberType, computed: true, description: "The service's number."},
			"status":     {computed: true, description: "The platform's word for the status."},
		}, attribute.forSource)}}
	resp.Schema = schema.Schema{MarkdownDescription: "Lists the account's instances.", Attributes: all}
}

func (s *instancesSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	state, diags := objectOf(req.Config.Raw), &resp.Diagnostics
	if !s.mustBeOnline(diags) {
		return
	}
	pattern, err := regexp.Compile(state.text("name_regex"))
	if err != nil {
		diags.AddAttributeError(path.Root("name_regex"), "Invalid regular expression", capitalized(err.Error())+".")
	}
	status := state.text("status")
	filter := deck.Filter{
		ServiceID: s.serviceIn(state, diags), Name: state.text(resourceName), Exhaustive: true,
		WithDeleted: state.flagOr("include_deleted", strings.EqualFold(status, "deleted")), WithAuxiliary: state.flagOr("include_auxiliary", false),
	}
	if diags.HasError() {
		return
	}
	listed, err := s.Client().Instances(ctx, filter)
	if s.failed(diags, err, nil, "") {
		return
	}
	var ids []string
	rows := []tftypes.Value{}
	for _, instance := range listed {
		if !pattern.MatchString(instance.Name) || status != "" && !strings.EqualFold(status, instance.Status) {
			continue
		}
		row := emptyObject(state.get("instances").Type().(tftypes.List).ElementType)
		row.put(idAttribute, instance.UID)
		row.put(resourceName, instance.Name)
		row.put("service_id", instance.ServiceID)
		row.put("status", instance.Status)
		if service := s.catalog.ServiceByID(instance.ServiceID); service != nil {
			row.put("service", service.Name)
		}
		ids, rows = append(ids, instance.UID), append(rows, row.value())
	}
	state.setList("ids", ids)
	state.put("instances", rows)
	resp.State.Raw = state.value()
}

// realmsSource lists the platforms on which the account may run a service.
type realmsSource struct{ configuredSource }

func (s *realmsSource) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = typePrefix + "realms"
}

func (s *realmsSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Lists the platforms on which the account may run a service.",
		Attributes: convert(attributes{
			"service": {required: true, description: serviceDescription},
			"realms":  {kind: listType, description: "Values for `resource_realm`. If the cloud fails to list them, those of the catalog, with a warning."},
		}, attribute.forSource),
	}
}

func (s *realmsSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	state, diags := objectOf(req.Config.Raw), &resp.Diagnostics
	if !s.mustBeOnline(diags) {
		return
	}
	id := s.serviceIn(state, diags)
	if diags.HasError() {
		return
	}
	realms, err := s.Client().Realms(ctx, id)
	if service := s.catalog.ServiceByID(id); service != nil && deck.Status(err) >= 500 {
		diags.AddWarning("Realms could not be listed", fmt.Sprintf("The catalog's realms stand in, and the account may have others.\n\n%v", err))
		for _, leaf := range service.Params.Leaves() {
			if leaf.Realm {
				realms = leaf.Choices
			}
		}
	} else if s.failed(diags, err, nil, "") {
		return
	}
	state.setList("realms", realms)
	resp.State.Raw = state.value()
}
