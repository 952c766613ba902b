package provider

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/list/schema"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	lifecycle "terraform.local/nubes/internal/oldlifecycle"
)

var (
	_ list.ListResourceWithConfigure = (*instanceResource)(nil)
	_ list.ListResourceWithConfigure = (*childResource)(nil)
)

// account is one listing of every instance, which all list resources of a run share.
type account struct {
	mu                  sync.Mutex
	read, toldOfUnknown bool
	own, auxiliary      []*deck.Instance
}

// instancesOf lists those of a service that can be managed. With diags, it warns of those that cannot.
func (s *session) instancesOf(ctx context.Context, service *catalog.Service, diags *diag.Diagnostics) ([]*deck.Instance, error) {
	a := &s.account
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.read {
		own, err := s.Client().Instances(ctx, deck.Filter{})
		if err != nil {
			return nil, err
		}
		all, err := s.Client().Instances(ctx, deck.Filter{WithAuxiliary: true})
		if err != nil {
			return nil, err
		}
		isOwn := map[string]bool{}
		for _, instance := range own {
			isOwn[instance.UID] = true
		}
		a.own, a.auxiliary, a.read = own, slices.DeleteFunc(all, func(instance *deck.Instance) bool { return isOwn[instance.UID] }), true
	}
	skip := func(instance *deck.Instance, format string, args ...any) {
		if diags != nil {
			diags.AddWarning("Instance is not listed", "The instance "+instance.Describe()+" "+fmt.Sprintf(format, args...))
		}
	}
	var found []*deck.Instance
	for _, instance := range a.own {
		switch {
		case s.catalog.ServiceByID(instance.ServiceID) == nil:
			// It has no list resource of its own, so the first that is asked speaks for it.
			if !a.toldOfUnknown {
				skip(instance, "belongs to service %d, which the catalog lacks. `nubes catalog sync` can add it.", instance.ServiceID)
			}
		case instance.ServiceID != service.ID:
		case instance.AtRest == deck.PhaseNotCreated:
			skip(instance, "is only the placeholder of a create that has not succeeded.")
		default:
			found = append(found, instance)
		}
	}
	a.toldOfUnknown = a.toldOfUnknown || diags != nil
	for _, instance := range a.auxiliary {
		if instance.ServiceID == service.ID {
			skip(instance, "is auxiliary: another service made it for itself.")
		}
	}
	return found, nil
}

// results streams what a search pushes, up to the request's limit, and then its diagnostics.
func results(req list.ListRequest, stream *list.ListResultsStream, search func(push func(list.ListResult) bool, diags *diag.Diagnostics)) {
	stream.Results = func(yield func(list.ListResult) bool) {
		var diags diag.Diagnostics
		count, open := int64(0), true
		search(func(result list.ListResult) bool {
			count++
			open = yield(result)
			return open && count != req.Limit
		}, &diags)
		if open && len(diags) > 0 {
			yield(list.ListResult{Diagnostics: diags})
		}
	}
}

func (r *instanceResource) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = schema.Schema{MarkdownDescription: "Lists the account's instances of this type, running and suspended. " + r.service.Summary}
}

func (r *instanceResource) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	results(req, stream, func(push func(list.ListResult) bool, diags *diag.Diagnostics) {
		if !r.mustBeOnline(diags) {
			return
		}
		listed, err := r.instancesOf(ctx, r.service, diags)
		r.failed(diags, err, nil, "")
		for _, entry := range listed {
			result := req.NewListResult(ctx)
			result.DisplayName = entry.Name
			setIdentity(result.Identity, entry.UID)
			if req.IncludeResource {
				instance, err := r.Engine.Read(ctx, lifecycle.Target{Service: r.service, UID: entry.UID})
				if r.failed(diags, err, nil, "") || instance == nil {
					continue
				}
				state := objectOf(result.Resource.Raw)
				state.put(idAttribute, instance.UID)
				r.absorb(ctx, state, instance, &memory{}, diags)
				result.Resource.Raw = state.value()
			}
			if !push(result) {
				return
			}
		}
	})
}

func (r *childResource) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Lists the objects of this type, as far as their instances show them. " + r.kind.Summary,
		Attributes: map[string]schema.Attribute{
			r.parent: schema.StringAttribute{Optional: true, MarkdownDescription: "One instance, by UUID or name. Defaults to all of the service."},
		},
	}
}

func (r *childResource) parents(ctx context.Context, named string) ([]*deck.Instance, error) {
	if named == "" {
		return r.instancesOf(ctx, r.kind.Service, nil)
	}
	parent, err := r.Find(ctx, r.kind.Service, named)
	if err != nil {
		return nil, err
	}
	return []*deck.Instance{parent}, nil
}

func (r *childResource) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	results(req, stream, func(push func(list.ListResult) bool, diags *diag.Diagnostics) {
		if !r.mustBeOnline(diags) {
			return
		}
		listed, err := r.parents(ctx, objectOf(req.Config.Raw).text(r.parent))
		r.failed(diags, err, nil, "")
		for _, entry := range listed {
			parent, err := r.Engine.Read(ctx, lifecycle.Target{Service: r.kind.Service, UID: entry.UID})
			if r.failed(diags, err, nil, "") || parent == nil {
				continue
			}
			children, visible := lifecycle.Children(r.kind, parent)
			if !visible {
				diags.AddWarning("Objects cannot be listed", fmt.Sprintf("The instance %s does not show whether it has any %s. Import those that you know of by name.",
					parent.Describe(), r.kind.Name))
			}
			for _, values := range children {
				child := lifecycle.Child{Kind: r.kind, ParentUID: parent.UID, Values: values}
				result := req.NewListResult(ctx)
				result.DisplayName = parent.Name + "/" + r.kind.NameFor(values)
				setIdentity(result.Identity, identityOf(child))
				if req.IncludeResource {
					state := r.named(objectOf(result.Resource.Raw), child)
					r.absorb(ctx, state, child, values, parent, &memory{}, diags)
					result.Resource.Raw = state.value()
				}
				if !push(result) {
					return
				}
			}
		}
	})
}
