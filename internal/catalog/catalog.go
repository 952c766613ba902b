// Package catalog joins the specs and the overrides into one checked model of the cloud's services.
// It also names parameters, and encodes, checks and compares their values.
package catalog

import (
	"slices"
	"strings"
	"time"

	"terraform.local/nubes/internal/spec"
)

// The operations that the engine itself runs.
const (
	Create    = "create"
	Modify    = "modify"
	Delete    = "delete"
	Suspend   = "suspend"
	Resume    = "resume"
	Redeploy  = "redeploy"
	Reconcile = "reconcile"
)

// Catalog is every known service. It is never changed once loaded.
type Catalog struct {
	// Services are in order of name.
	Services []*Service
}

// Service returns the service of that name, or nil.
func (c *Catalog) Service(name string) *Service {
	return find(c.Services, func(s *Service) bool { return s.Name == name })
}

// ServiceByID returns the service with that id, or nil.
func (c *Catalog) ServiceByID(id int) *Service {
	return find(c.Services, func(s *Service) bool { return s.ID == id })
}

// Specs returns what the API says of each service.
func (c *Catalog) Specs() (specs []*spec.Service) {
	for _, service := range c.Services {
		specs = append(specs, service.Spec)
	}
	return specs
}

// Service is one kind of instance.
type Service struct {
	Name    string
	ID      int
	Summary string
	// Rules are the platform's own, each a paragraph of Markdown.
	Rules []string
	// HoldsData is true unless an override says that nothing is lost with an instance.
	HoldsData bool
	// DeleteAfterSuspend says that only a suspended instance can be deleted, and Retention how long it must have been so.
	DeleteAfterSuspend bool
	Retention          time.Duration
	// DeleteTakesContents says that deleting an instance also destroys those that refer to it.
	DeleteTakesContents bool

	// Params joins those of create and modify.
	Params       Params
	Operations   []*Operation
	Subresources []*Subresource
	Settings     []*Setting
	// Additions names the parameters and operations that only an overlay gives to a built-in service.
	Additions []string
	// Spec is what the API says, overlay included.
	Spec *spec.Service

	types        []*ResourceType
	endpoints    []*Endpoint
	subEndpoints map[string][]*Endpoint
}

// Operation returns the operation of that name, or nil.
func (s *Service) Operation(name string) *Operation {
	return find(s.Operations, func(o *Operation) bool { return o.Name == name })
}

// Can reports whether the service has an operation.
func (s *Service) Can(operation string) bool { return s.Operation(operation) != nil }

// DeleteParams are the parameters of delete, if there is such an operation.
func (s *Service) DeleteParams() Params {
	if operation := s.Operation(Delete); operation != nil {
		return operation.Params
	}
	return nil
}

// Subresource returns the subresource of that name, or nil.
func (s *Service) Subresource(name string) *Subresource {
	return find(s.Subresources, func(sub *Subresource) bool { return sub.Name == name })
}

// Actions are the operations that no resource runs as part of its life: restart, recovery and the like.
func (s *Service) Actions() []*Operation {
	return slices.DeleteFunc(slices.Clone(s.Operations), func(o *Operation) bool {
		return o.Kind == spec.KindInstance || slices.ContainsFunc(s.Subresources, func(sub *Subresource) bool {
			return o == sub.Create || o == sub.Update || o == sub.Delete
		})
	})
}

// Operation is something that can be run on an instance.
type Operation struct {
	Name   string
	Kind   spec.Kind
	Params Params
	OperationTraits
}

// UnknownOperation stands for an operation of which only the name is known.
func UnknownOperation(name string) *Operation {
	kind, _, _ := spec.Classify(name)
	return &Operation{Name: name, Kind: kind, OperationTraits: OperationTraits{Timeout: defaultTimeout}}
}

// Restates reports whether a parameter that is left out should take the instance's own value.
func (o *Operation) Restates() bool { return o.Name == Modify || o.Kind == spec.KindAction }

// WarningFor is what a user should know before the operation runs on an instance with those outputs, if anything.
func (o *Operation) WarningFor(outputs map[string]string) string {
	if o.WhenOutput != "" && !strings.EqualFold(outputs[o.WhenOutput], "true") {
		return ""
	}
	return o.Warning
}

// Setting is one modify-only parameter of an instance, managed as a resource of its own.
type Setting struct {
	Name    string
	Service *Service
	Param   *Param
	SettingTraits
}

func find[T any](items []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return nil
}
