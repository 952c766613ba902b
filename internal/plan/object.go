package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"terraform.local/nubes/internal/catalog"
)

// Desired is what the user asks for.
type Desired struct {
	Type *catalog.ResourceType
	// Name is that of an instance. Parent is the instance that any other object belongs to.
	Name, Parent Value
	// Values holds what the user sets. References may be names.
	Values    Values
	Suspended Value
	// Triggers holds, by operation, a text at whose change the operation runs.
	Triggers Values
	// Adopt allows taking over an object that has the name already.
	Adopt  bool
	Policy Policy
	// Replaces says that the object is to take the place of a recorded one, though nothing that is fixed has changed.
	Replaces bool
}

// Record is what the last apply left.
type Record struct {
	Type *catalog.ResourceType
	// UID is that of the instance that the object is or belongs to, in lower case.
	UID string
	// Name is an instance's, which is empty until an import has read it, or a setting's spelling of its parent.
	Name      string
	Values    Values
	Suspended bool
	Triggers  Values
	Policy    Policy
	Memory
}

// Memory is the part of a record that users do not see. Front ends store it as JSON.
type Memory struct {
	// OwnedSince is when the object entered the record.
	OwnedSince time.Time `json:"owned_since,omitzero"`
	// UpdatedAt is when an update last ran an operation.
	UpdatedAt time.Time `json:"updated_at,omitzero"`
	// Imported lasts from an import to the first update.
	Imported bool `json:"imported,omitempty"`
	// Foreign says that somebody else may have made the object, with values that we never saw.
	Foreign bool `json:"foreign,omitempty"`
	// Targets holds the UUID behind each reference that is spelt as a name, which saves a request at every refresh.
	Targets map[string]Target `json:"targets,omitempty"`
	// Claimed lists the shared lists of which the record holds only the user's own items.
	Claimed []string `json:"claimed,omitempty"`
	// Written lists the lists and switches that the record holds as the user wrote them, so that a removal can be told.
	Written []string `json:"written,omitempty"`
	// WriteOnly lists the values that were last given as write-only.
	WriteOnly []string `json:"write_only,omitempty"`
	// Doubtful lists the values that an interrupted update may have changed, and that the cloud does not show.
	Doubtful []string `json:"doubtful,omitempty"`
	// Generated lists, by attribute, the passwords that the user did not give.
	Generated []string `json:"generated,omitempty"`
	// LastOperation is the instance's latest operation when its values were last seen, or the run of an operation.
	LastOperation string `json:"last_operation,omitempty"`
	// Cloud is where the object was last seen.
	Cloud Cloud `json:"cloud,omitzero"`
	// Replacement is set while the object is removed to make way for another of the same name.
	Replacement *Replacement `json:"heir,omitempty"`
}

// Target is a reference that has been resolved.
type Target struct {
	Name string `json:"name"`
	UID  string `json:"uid"`
}

// Cloud tells one account at one endpoint from another.
type Cloud struct {
	Endpoint string `json:"endpoint"`
	Account  string `json:"account"`
}

// Replacement is what a removal must know of the object that is to follow.
type Replacement struct {
	Adopts bool `json:"adopts,omitempty"`
}

// Clone returns a copy that shares nothing changeable.
func (r *Record) Clone() *Record {
	c := *r
	c.Values, c.Triggers, c.Targets = Values{}, maps.Clone(r.Triggers), maps.Clone(r.Targets)
	maps.Copy(c.Values, r.Values)
	for _, list := range []*[]string{&c.Claimed, &c.Written, &c.WriteOnly, &c.Doubtful, &c.Generated} {
		*list = slices.Clone(*list)
	}
	return &c
}

// Resolved returns the record's values, with the references that it remembers as UUIDs.
func (r *Record) Resolved() catalog.Values {
	values := r.Values.Texts()
	for path, target := range r.Targets {
		if strings.EqualFold(values[path], target.Name) {
			values[path] = target.UID
		}
	}
	return values
}

func (r *Record) noteTarget(path, name, uid string) {
	if name != "" && !catalog.IsUUID(name) && catalog.IsUUID(uid) {
		if r.Targets == nil {
			r.Targets = map[string]Target{}
		}
		r.Targets[path] = Target{name, uid}
	}
}

// Object names a recorded object.
func (r *Record) Object() Object { return objectOf(r.Type, r.UID, r.Name, r.Resolved) }

// Describe names the object for a message.
func (r *Record) Describe() string { return r.Object().String() }

// Object names the object as far as it is known.
func (d *Desired) Object() Object {
	return objectOf(d.Type, strings.ToLower(d.Parent.Text), d.Name.Text, func() catalog.Values { return keyOf(d.Type, d.Values.Texts()) })
}

// Describe names the object for a message.
func (d *Desired) Describe() string { return d.Object().String() }

// keyOf completes the name of a subresource with its defaults.
func keyOf(t *catalog.ResourceType, values catalog.Values) catalog.Values {
	for _, part := range t.Key {
		if _, given := values[part.Path]; !given && part.Default != "" {
			values[part.Path] = part.Default
		}
	}
	return values
}

// Object is the identity of something in the cloud.
type Object struct {
	Type *catalog.ResourceType
	// UID is that of the instance, or of the parent. Either it or Name may be empty.
	UID, Name string
}

func objectOf(t *catalog.ResourceType, uid, name string, values func() catalog.Values) Object {
	switch t.Kind {
	case catalog.SubresourceType:
		name = t.Subresource.NameFor(values())
	case catalog.SettingType:
		name = t.Setting.Name
	case catalog.OperationType:
		name = t.Operation.Name
	}
	return Object{t, uid, name}
}

func (o Object) String() string {
	name := ""
	if o.Name != "" {
		name = fmt.Sprintf(" %q", o.Name)
	}
	instance := "instance"
	if o.Type.Service != nil {
		instance = o.Type.Service.Name + " instance"
	}
	parent := strings.TrimSpace("the " + instance + " " + o.UID)
	switch {
	case o.Type.Kind == catalog.SubresourceType:
		return "the " + o.Type.Subresource.Name + name + " of " + parent
	case o.Type.Kind != catalog.InstanceType:
		return "the " + o.Name + " of " + parent
	case o.UID != "":
		return "the " + instance + name + " (" + o.UID + ")"
	}
	return "the " + instance + name
}

// include adds an item to a set, or takes it out.
func include(set []string, item string, in bool) []string {
	set = slices.DeleteFunc(set, func(other string) bool { return other == item })
	if in {
		set = append(set, item)
	}
	return set
}
