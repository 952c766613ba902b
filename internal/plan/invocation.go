package plan

import (
	"maps"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
)

// Invocation is an operation that a user names, read as the change of the object that it acts on. It then meets the same
// checks as that change in a file: a delete is a removal, and a modify an update.
type Invocation struct {
	// Action is Create, Update or Delete. An operation that acts on no object is the Create of a run.
	Action Action
	// Desired has the instance as its Parent. For an Update or a Delete, its values tell which object is meant.
	Desired *Desired
}

// InvocationOf reads an operation and its arguments, which may be spelt as attributes or as the API's codes.
func InvocationOf(instance *Instance, name string, arguments Values) (*Invocation, error) {
	service := instance.Service
	invocation := &Invocation{Create, &Desired{Type: AnyOperation(name), Parent: Text(instance.UID), Values: arguments}}
	if service == nil {
		return invocation, nil
	}
	operation, t := service.Operation(name), service.OperationType(catalog.UnknownOperation(name))
	if action := map[string]Action{catalog.Modify: Update, catalog.Delete: Delete}[name]; action != "" && operation != nil {
		invocation.Action, t = action, service.Type()
	}
	for _, kind := range service.Subresources {
		if i := slices.Index([]*catalog.Operation{kind.Create, kind.Update, kind.Delete}, operation); i >= 0 && operation != nil {
			invocation.Action, t = []Action{Create, Update, Delete}[i], kind.Type()
		}
	}
	invocation.Desired.Type = t
	if t.Kind == catalog.OperationType {
		return invocation, nil
	}
	m := newMaker(invocation.Desired, nil, Facts{})
	m.readArguments(operation, invocation.Action != Create)
	if t.Kind == catalog.SubresourceType && invocation.Action != Create && m.Problems.Err() == nil && len(unknownIn(invocation.Desired.Values)) == 0 {
		m.completeKey(operation, instance)
	}
	if t.Kind == catalog.InstanceType && invocation.Action == Update {
		m.narrowToSetting()
	}
	return invocation, m.Problems.Err()
}

// Make plans the Update or the Delete of an object, given its record as an import reads it. Where the same change in
// a file would replace the object or leave it in the cloud, it refuses.
func (o *Invocation) Make(record *Record, facts Facts) *Plan {
	record = record.Clone()
	record.Imported = false // each value of an invocation is meant to be sent
	if o.Action == Delete {
		return o.makeDelete(record, facts)
	}
	desired := *o.Desired
	switch t := desired.Type; {
	case t.Kind == catalog.InstanceType:
		desired.Name = Text(record.Name)
	case t.Kind == catalog.SettingType && t.Params[0].Shared:
		// Of a shared list, only the items that the invocation names are its own.
		leaf := t.Params[0]
		own, _ := leaf.Partition(record.Values[leaf.Path].Text, desired.Values[leaf.Path].Text)
		record.Values[leaf.Path] = Text(catalog.FormatItems(own))
	}
	p := Make(&desired, record, facts)
	if len(p.Forces) > 0 {
		return refusal(Errorf(CannotChange, "The platform cannot change %s of %s.", desired.Type.Params.Label(p.Forces[0]), record.Describe()))
	}
	return p
}

func (o *Invocation) makeDelete(record *Record, facts Facts) *Plan {
	t := record.Type
	record.Policy = Policy{Delete: t.Kind == catalog.InstanceType || t.HoldsData()}
	if t.Kind == catalog.InstanceType {
		maps.Copy(record.Values, o.Desired.Values)
	}
	p := Make(nil, record, facts)
	if len(p.Needs) == 0 && (p.Action == Keep || p.Action == Suspend) {
		return refusal(Errorf("Object cannot be deleted", "%s", p.Problems[0].Text).Then("Remove what needs it first."))
	}
	return p
}

func refusal(problem *Problem) *Plan { return &Plan{Action: None, Problems: Problems{problem}} }

// narrowToSetting takes a modify of a setting's parameter for a change of that setting, which spares the items of others.
func (m *maker) narrowToSetting() {
	for _, t := range m.Type.Service.ResourceTypes() {
		if t.Kind != catalog.SettingType || !m.Desired.Values[t.Params[0].Path].IsKnown() {
			continue
		}
		if leaf := t.Params[0]; len(m.Desired.Values) == 1 {
			m.Desired.Type = t
		} else if leaf.Shared {
			m.report(Errorf("Value must be set by itself", "%s holds items that others may manage.", m.label(leaf.Path)).Then("Change it in a modify of its own.").At(leaf.Path))
		}
	}
}

// readArguments puts the desired values under the paths of the object's own parameters.
func (m *maker) readArguments(operation *catalog.Operation, withKey bool) {
	taken := *operation
	taken.Params = slices.Clone(operation.Params)
	for _, part := range m.Type.Key {
		// A delete may ask for less than tells one object from another.
		if withKey && taken.Params.Find(part.Path) == nil {
			taken.Params = append(taken.Params, part)
		}
	}
	values := Values{}
	for path, value := range m.arguments(&taken, true) {
		if value.State == Unknown {
			values[path] = value
			continue
		}
		takesSeveral := taken.Params.Find(path).Kind == catalog.List
		if kind := m.Type.Subresource; kind != nil && kind.NameOf[path] != "" {
			path = kind.NameOf[path]
		}
		leaf := m.Type.Params.Find(path)
		if leaf == nil {
			m.report(Errorf("Unknown parameter", "%s of %s cannot be set here.", path, operation.Name).At(path))
			continue
		}
		if names := catalog.ListItems(value.Text); leaf.Kind == catalog.String && takesSeveral {
			if len(names) != 1 {
				m.report(Errorf("Invalid value", "%s must name one object.", m.label(path)).Then("Run %s once for each.", operation.Name).At(path))
				continue
			}
			value.Text = catalog.Text(names[0])
		}
		value.Text = leaf.Normalize(value.Text)
		// The name of an object that exists need not be one that could be given today.
		isName := withKey && slices.Contains(m.Type.Key, leaf) && leaf.Fits(value.Text)
		if fault := leaf.Check(value.Text); fault != nil && !fault.Doubtful && !isName {
			m.report(Errorf("Invalid value", "%s %s.", m.label(path), fault.Reason).At(path))
		}
		values[path] = value
	}
	m.Desired.Values = values
}

// completeKey fills in what the user left out of a subresource's name, if only one object fits. No default may choose one.
func (m *maker) completeKey(operation *catalog.Operation, parent *Instance) {
	kind, given := m.Type.Subresource, m.Desired.Values
	var lacking []string
	for _, part := range kind.Key {
		if given[part.Path].Text == "" {
			lacking = append(lacking, m.label(part.Path))
		}
	}
	if lacking == nil {
		return
	}
	rows, _ := Rows(kind, parent)
	rows = slices.DeleteFunc(rows, func(row catalog.Values) bool {
		return slices.ContainsFunc(kind.Key, func(part *catalog.Param) bool {
			return given[part.Path].Text != "" && !strings.EqualFold(given[part.Path].Text, row[part.Path])
		})
	})
	if len(rows) == 1 && len(lacking) < len(kind.Key) {
		maps.Copy(given, ValuesOf(takenBy(&catalog.Operation{Params: kind.Key}, rows[0])))
		return
	}
	problem := Errorf(MissingArgument, "To tell which %s is meant, %s needs %s.", kind.Name, operation.Name, strings.Join(lacking, " and "))
	var names []string
	for _, row := range rows {
		names = append(names, kind.NameFor(row))
	}
	if names != nil {
		problem = problem.Then("The instance has: %s.", strings.Join(names, ", "))
	}
	m.report(problem)
}

// TakenAlong narrows the objects of an instance to those that go when a recorded one is deleted, itself included.
func TakenAlong(record *Record, instance *Instance, objects []Object) []Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o Object) bool {
		if own := record.Object(); o.Type == own.Type && strings.EqualFold(o.Name, own.Name) {
			return false
		}
		facts := Facts{Read: map[Need]bool{{Kind: NeedInstance}: true, {Kind: NeedProtected}: true}, Instance: instance, Protected: []Object{o}}
		return newMaker(nil, record, facts).protectedIn(record) == ""
	})
}
