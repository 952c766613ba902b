package provider

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle/cloud"
)

const serviceDescription = "A service, by the name of its resource type without `nubes_`, or by its number."

// serviceIn reads the attribute service as an id, which is 0 if it is null.
func (s *session) serviceIn(config object, diags *diagnostics) int {
	name := config.text("service")
	if service := s.Catalog.Service(strings.TrimPrefix(strings.ToLower(name), catalog.TypePrefix)); service != nil {
		return service.ID
	}
	id, err := strconv.Atoi(name)
	if !config.get("service").IsNull() && (err != nil || id <= 0) {
		diags.addError("Unknown service", fmt.Sprintf("No service is called %q. `nubes catalog list` shows them.", name), at("service"))
	}
	return id
}

func instancesSource() *source {
	return &source{read: readInstances, schema: sync.OnceValue(func() *schema {
		return newSchema("Lists the account's instances.", attributes{
			"service":           {optional: true, description: serviceDescription},
			resourceName:        {optional: true, description: "A whole name, in any letter case."},
			"name_regex":        {optional: true, description: "A regular expression that the name must match, in RE2 syntax."},
			status:              {optional: true, description: "A status, such as `running`, `suspended` or `not created`."},
			"include_deleted":   {kind: flagType, optional: true, description: "Whether deleted instances are listed too."},
			"include_auxiliary": {kind: flagType, optional: true, description: "Whether the instances that services make for themselves are listed too."},
			"ids":               {kind: listType, computed: true, description: "The UUIDs of `instances`."},
			"instances": {kind: objectsType, computed: true, description: "The instances that pass every filter, in order of name.", members: attributes{
				idAttribute:  {computed: true, description: "The UUID."},
				resourceName: {computed: true, description: "The name."},
				"service":    {computed: true, description: "The service's name, or null if the catalog lacks it."},
				"service_id": {kind: numberType, computed: true, description: "The service's number."},
				status:       {computed: true, description: "The platform's word for the status."},
			}},
		})
	})}
}

func readInstances(ctx context.Context, s *session, state object, diags *diagnostics) {
	pattern, err := regexp.Compile(state.text("name_regex"))
	if err != nil {
		diags.addError("Invalid regular expression", capitalized(err.Error())+".", at("name_regex"))
	}
	wanted := state.text(status)
	filter := cloud.Filter{
		ServiceID: s.serviceIn(state, diags), Name: state.text(resourceName), Exhaustive: true,
		WithDeleted: state.flagOr("include_deleted", strings.EqualFold(wanted, "deleted")), WithAuxiliary: state.flagOr("include_auxiliary", false),
	}
	if diags.hasError() {
		return
	}
	listed, err := s.List(ctx, filter)
	if diags.failed(err, nil) {
		return
	}
	var ids []string
	rows := []tftypes.Value{}
	for _, instance := range listed {
		if !pattern.MatchString(instance.Name) || wanted != "" && !strings.EqualFold(wanted, instance.Status) {
			continue
		}
		row := emptyObject(state.get("instances").Type().(tftypes.List).ElementType)
		row.put(idAttribute, instance.UID)
		row.put(resourceName, instance.Name)
		row.put("service_id", instance.ServiceID)
		row.put(status, instance.Status)
		if instance.Service != nil {
			row.put("service", instance.Service.Name)
		}
		ids, rows = append(ids, instance.UID), append(rows, row.value())
	}
	state.setList("ids", ids)
	state.put("instances", rows)
}

func realmsSource() *source {
	return &source{read: readRealms, schema: sync.OnceValue(func() *schema {
		return newSchema("Lists the platforms on which the account may run a service.", attributes{
			"service": {required: true, description: serviceDescription},
			"realms":  {kind: listType, computed: true, description: "Values for `resource_realm`. If the cloud fails to list them, those of the catalog, with a warning."},
		})
	})}
}

func readRealms(ctx context.Context, s *session, state object, diags *diagnostics) {
	id := s.serviceIn(state, diags)
	if diags.hasError() {
		return
	}
	realms, warning, err := s.Realms(ctx, id)
	if warning != nil {
		diags.report(nil, warning)
	}
	if !diags.failed(err, nil) {
		state.setList("realms", realms)
	}
}
