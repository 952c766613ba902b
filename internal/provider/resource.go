package provider

import (
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/plan"
)

// resource is a resource type or an action: the way between its attributes and the engine's terms.
type resource struct {
	*catalog.ResourceType
	fields []field
	schema func() *schema
}

func newResource(t *catalog.ResourceType, describe func(*catalog.ResourceType) *schema) *resource {
	r := &resource{ResourceType: t, fields: fieldsOf(t.Params), schema: sync.OnceValue(func() *schema { return describe(t) })}
	if t.Service == nil {
		r.fields = fieldsOf(catalog.Params{catalog.RunID})
	}
	return r
}

// locate is the resource's locator. A CLI quotes the line that a diagnostic points at, so none points near a secret.
func (r *resource) locate(param string) *tftypes.AttributePath {
	code, _, _ := strings.Cut(param, ".")
	if top := r.Params.Find(code); top != nil && (top.Confidential() || slices.ContainsFunc(top.Members, (*catalog.Param).Confidential)) {
		return nil
	}
	return r.pathOf(param)
}

// pathOf finds the attribute of a parameter, or returns nil. Any parameter may be in the map of an operation, so that is none.
func (r *resource) pathOf(param string) *tftypes.AttributePath {
	switch {
	case param == plan.ParentParam:
		return at(r.Parent)
	case param == plan.NameParam && r.Kind == catalog.InstanceType:
		return at(resourceName)
	case param == plan.NameParam && len(r.Key) > 0:
		return at(r.Key[len(r.Key)-1].Name)
	case param == plan.NameParam && r.Service == nil:
		return at(operationAttribute)
	case r.Params.Find(param) != nil:
		return at(strings.Split(r.Params.Label(param), ".")...)
	}
	return nil
}

// ours reads one of our own attributes.
func ours(values object, name string) plan.Value {
	return field{Param: catalog.RunID}.read(values.get(name))
}

func (r *resource) typeIn(values object) *catalog.ResourceType {
	if r.Service == nil {
		return plan.AnyOperation(values.text(operationAttribute))
	}
	return r.ResourceType
}

// arguments reads the map of an operation that the catalog does not describe. Any other type has none.
func (r *resource) arguments(values object) plan.Values {
	arguments := make(plan.Values, len(r.fields))
	if r.Service != nil {
		return arguments
	}
	if !values.get(paramsAttribute).IsKnown() {
		arguments[plan.AllArguments] = plan.Value{State: plan.Unknown}
	}
	for name, value := range elementsOf(values.get(paramsAttribute)) {
		arguments[name] = field{Param: catalog.RunID}.read(value)
	}
	return arguments
}

func (r *resource) triggers(values object) plan.Values {
	triggers := plan.Values{}
	for _, operation := range plan.TriggerOperations {
		if name := plan.TriggerAttribute(operation); r.Kind == catalog.InstanceType && values.has(name) {
			triggers[operation] = ours(values, name)
		}
	}
	return triggers
}

// desired reads what the user asks for. The configuration says what is set, and values how: at apply they are the plan,
// since the configuration then knows nothing of ignore_changes.
func (r *resource) desired(s *session, config, values object) *plan.Desired {
	d := &plan.Desired{
		Type: r.typeIn(values), Name: ours(values, resourceName), Parent: ours(values, r.Parent), Values: r.arguments(values),
		Triggers: r.triggers(values), Policy: s.policy(values),
		Adopt: !values.get(adoptExisting).IsKnown() || values.flagOr(adoptExisting, false),
	}
	if !config.get(suspended).IsNull() {
		d.Suspended = ours(values, suspended)
	}
	for _, f := range r.fields {
		switch {
		case f.isWriteOnly(config):
			value := f.read(config.get(f.writeOnly))
			value.WriteOnly, value.Version = true, values.text(f.version)
			if !values.get(f.version).IsKnown() {
				value.Version = plan.UnknownVersion
			}
			d.Values[f.Path] = value
		case !f.in(config).IsNull():
			d.Values[f.Path] = f.read(f.in(values))
		}
	}
	return d
}

// record reads a state, or returns nil for none. The configuration, which may be empty, tells what older state does not.
func (r *resource) record(s *session, state, config object, m *memory) *plan.Record {
	if state.null {
		return nil
	}
	record := &plan.Record{
		Type: r.typeIn(state), UID: strings.ToLower(state.text(idAttribute)), Name: state.text(resourceName), Values: r.arguments(state),
		Suspended: state.flagOr(suspended, false), Triggers: r.triggers(state), Policy: s.policy(state), Memory: m.Memory,
	}
	switch r.Kind {
	case catalog.SettingType:
		record.Name = state.text(r.Parent)
	case catalog.SubresourceType, catalog.OperationType:
		record.UID = strings.ToLower(state.text(r.Parent))
	}
	for _, f := range r.fields {
		value := f.read(f.in(state))
		version, versioned := textOf(state.get(f.version))
		if value.State == plan.Absent && (versioned || slices.Contains(m.WriteOnly, f.Path) || m.Unsure && f.Sensitive() && f.isWriteOnly(config)) {
			value = plan.Value{State: plan.Hidden, Version: version}
		}
		if value.State != plan.Absent {
			record.Values[f.Path] = value
		}
	}
	dropMasks(record)
	return record
}

// write brings a state up to a record. It leaves the outputs alone.
func (r *resource) write(state object, record *plan.Record) {
	if r.Kind == catalog.OperationType {
		state.put(idAttribute, state.text(r.Parent)+":"+record.Type.Operation.Name+":"+state.text(catalog.RunID.Name))
		return
	}
	for _, f := range r.fields {
		f.setIn(state, f.write(record.Values[f.Path], f.in(state)))
	}
	id := record.UID
	if r.Kind == catalog.SubresourceType {
		id = r.Subresource.ID(record.UID, record.Resolved())
	}
	// What a state has stays, also where the existing provider spelt it otherwise.
	for name, text := range map[string]string{idAttribute: id, resourceName: record.Name, r.Parent: record.UID} {
		if !isSet(state.get(name)) {
			state.setText(name, text)
		}
	}
	state.put(suspended, record.Suspended)
}
