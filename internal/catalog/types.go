package catalog

import (
	"cmp"
	"slices"
	"strings"
)

// TypePrefix starts the name of every resource type.
const TypePrefix = "nubes_"

// ResourceType is a service, subresource, setting or operation as users write it.
type ResourceType struct {
	// Name lacks TypePrefix, as in "postgres_user".
	Name, Summary string
	Service       *Service
	// Parent is the attribute that names the instance. It is empty for the type of the instance itself.
	Parent string
	// Params are the attributes that come from the spec, and Key those that tell one subresource from another.
	Params, Key Params
}

var runID = &Param{Code: "run_id", Name: "run_id", Path: "run_id", Required: true,
	ParamTraits: ParamTraits{Description: "Any text. The operation runs again when it changes."}}

// ResourceTypes lists the type of the service's instances, and then those that act on one.
func (s *Service) ResourceTypes() []*ResourceType {
	types := []*ResourceType{{Name: s.Name, Summary: s.Summary, Service: s, Params: slices.Concat(s.Params, s.DeleteParams())}}
	add := func(name string, t ResourceType) {
		t.Name, t.Service, t.Parent = s.Name+"_"+name, s, cmp.Or(t.Parent, s.Name+"_id")
		types = append(types, &t)
	}
	for _, sub := range s.Subresources {
		add(sub.Name, ResourceType{Summary: sub.Summary, Params: sub.Params, Key: sub.Key})
	}
	for _, setting := range s.Settings {
		param := *setting.Param.AtModify
		param.Name, param.Required, param.Default = setting.Attribute, true, ""
		add(setting.Name, ResourceType{Summary: setting.Summary, Parent: setting.ParentAttribute, Params: Params{&param}})
	}
	for _, operation := range s.Operations {
		if operation.AsResource {
			add(operation.Name, ResourceType{Summary: operation.Description, Params: slices.Concat(operation.Params, Params{runID})})
		}
	}
	return types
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

// Needed reports whether a new resource must set the parameter, or one of its members.
func (p *Param) Needed() bool { return p.Required || p.NeededAtCreate() }

// TypeName says to users what kind of value the parameter takes.
func (p *Param) TypeName() string {
	if p.Repeated {
		return "JSON array"
	}
	return p.Kind.String()
}
