package catalog

import (
	"cmp"
	"slices"
	"strings"
)

// TypePrefix starts the name of every resource type.
const TypePrefix = "nubes_"

// TypeKind says what a resource type stands for.
type TypeKind int

// The kinds of resource type.
const (
	InstanceType TypeKind = iota
	SubresourceType
	SettingType
	OperationType
)

// ResourceType is a service, subresource, setting or operation as users write it.
type ResourceType struct {
	// Name lacks TypePrefix, as in "postgres_user".
	Name, Summary string
	Kind          TypeKind
	Service       *Service
	// Of Subresource, Setting and Operation, only that of the Kind is set.
	Subresource *Subresource
	Setting     *Setting
	Operation   *Operation
	// Parent is the attribute that names the instance. It is empty for the type of the instance itself.
	Parent string
	// Params are the attributes that come from the spec, and Key those that tell one subresource from another.
	Params, Key Params
	// Endpoints are in order of name.
	Endpoints []*Endpoint
}

// RunID is the attribute of an operation's type that makes it run again.
var RunID = &Param{Code: "run_id", Name: "run_id", Path: "run_id", Required: true,
	ParamTraits: ParamTraits{Description: "Any text. The operation runs again when it changes."}}

// ResourceTypes lists the type of the service's instances, and then those that act on one.
func (s *Service) ResourceTypes() []*ResourceType { return s.types }

// Type is the type of the service's instances.
func (s *Service) Type() *ResourceType { return s.types[0] }

// Type is the type of these subresources.
func (s *Subresource) Type() *ResourceType {
	return find(s.Service.types, func(t *ResourceType) bool { return t.Subresource == s })
}

// OperationType is the type that runs an operation on the service's instances, whether or not users can write it.
func (s *Service) OperationType(operation *Operation) *ResourceType {
	return &ResourceType{
		Name: s.Name + "_" + operation.Name, Summary: operation.Description, Kind: OperationType, Service: s, Operation: operation,
		Parent: s.Name + "_id", Params: slices.Concat(operation.Params, Params{RunID}),
	}
}

func (s *Service) listTypes() []*ResourceType {
	types := []*ResourceType{{Name: s.Name, Summary: s.Summary, Service: s, Params: slices.Concat(s.Params, s.DeleteParams()), Endpoints: s.endpoints}}
	add := func(name string, t ResourceType) {
		t.Name, t.Service, t.Parent = s.Name+"_"+name, s, cmp.Or(t.Parent, s.Name+"_id")
		types = append(types, &t)
	}
	for _, sub := range s.Subresources {
		add(sub.Name, ResourceType{Kind: SubresourceType, Subresource: sub, Summary: sub.Summary, Params: sub.Params, Key: sub.Key, Endpoints: s.subEndpoints[sub.Name]})
	}
	for _, setting := range s.Settings {
		param := *setting.Param.AtModify
		param.Name, param.Required, param.Default = setting.Attribute, true, ""
		// Others may hold items of a list that a setting writes to.
		param.Shared = len(param.ItemKey) > 0
		add(setting.Name, ResourceType{Kind: SettingType, Setting: setting, Summary: setting.Summary, Parent: setting.ParentAttribute, Params: Params{&param}})
	}
	for _, operation := range s.Operations {
		if operation.AsResource {
			types = append(types, s.OperationType(operation))
		}
	}
	return types
}

// HoldsData reports whether anything is lost with an object of the type.
func (t *ResourceType) HoldsData() bool {
	return t.Kind == InstanceType && t.Service.HoldsData || t.Kind == SubresourceType && t.Subresource.HoldsData
}

// Fixed reports whether a change of the parameter takes a new object.
func (t *ResourceType) Fixed(param *Param) bool {
	return t.Kind == InstanceType && param.CreateOnly() || t.Kind == SubresourceType && t.Subresource.Fixed(param)
}

// Rules are the platform's rules for the type, each a paragraph of Markdown.
func (t *ResourceType) Rules() []string {
	switch t.Kind {
	case InstanceType:
		return t.Service.Rules
	case SubresourceType:
		return t.Subresource.Rules
	}
	return nil
}

// Additions names what only an overlay gives to the type.
func (t *ResourceType) Additions() []string {
	switch t.Kind {
	case InstanceType:
		return t.Service.Additions
	case SubresourceType:
		return t.Subresource.Additions
	}
	return nil
}

// ResourceTypes lists those of every service.
func (c *Catalog) ResourceTypes() (types []*ResourceType) {
	for _, service := range c.Services {
		types = append(types, service.ResourceTypes()...)
	}
	return types
}

// ResourceType returns the type of that name, with or without TypePrefix, or nil.
func (c *Catalog) ResourceType(name string) *ResourceType {
	return find(c.ResourceTypes(), func(t *ResourceType) bool { return t.Name == name || t.Name == strings.TrimPrefix(name, TypePrefix) })
}

// MustBeSet reports whether a new resource must set the parameter, or one of its members.
func (p *Param) MustBeSet() bool { return p.Required || p.NeededAtCreate() }

// TypeName says to users what kind of value the parameter takes.
func (p *Param) TypeName() string {
	if p.Repeated {
		return "JSON array"
	}
	return p.Kind.String()
}
