package provider

import (
	"context"
	"fmt"
	"iter"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle/cloud"
	"terraform.local/nubes/internal/plan"
)

// lister is the list resource of an instance's or a subresource's type.
type lister struct {
	*resource
	config func() *schema
}

func newLister(r *resource) *lister {
	return &lister{r, sync.OnceValue(func() *schema {
		if r.Kind == catalog.InstanceType {
			return newSchema("Lists the account's instances of this type, running and suspended. "+r.Summary, nil)
		}
		return newSchema("Lists the objects of this type, as far as their instances show them. "+r.Summary, attributes{
			r.Parent: {optional: true, description: "One instance, by UUID or name. Defaults to all of the service."},
		})
	})}
}

func (*Provider) ValidateListResourceConfig(context.Context, *tfprotov6.ValidateListResourceConfigRequest) (*tfprotov6.ValidateListResourceConfigResponse, error) {
	return &tfprotov6.ValidateListResourceConfigResponse{}, nil
}

// ListResource streams the objects, up to the request's limit, and then the diagnostics.
func (p *Provider) ListResource(ctx context.Context, req *tfprotov6.ListResourceRequest) (*tfprotov6.ListResourceServerStream, error) {
	return &tfprotov6.ListResourceServerStream{Results: func(yield func(tfprotov6.ListResourceResult) bool) {
		var diags diagnostics
		l, s := named(p, func(o *offer) map[string]*lister { return o.lists }, req.TypeName, &diags), p.session.Load()
		if l != nil && s.mustBeOnline(&diags) {
			count := int64(0)
			for name, record := range l.objects(ctx, s, diags.decode(l.config(), req.Config), &diags) {
				result := tfprotov6.ListResourceResult{DisplayName: name, Identity: diags.identity(record)}
				if req.IncludeResource {
					if result.Resource = l.stateOf(ctx, s, record, &diags); result.Resource == nil {
						continue
					}
				}
				if !yield(result) {
					return
				}
				count++
				if count == req.Limit {
					break
				}
			}
		}
		if len(diags) > 0 {
			yield(tfprotov6.ListResourceResult{Diagnostics: diags})
		}
	}}, nil
}

// stateOf is nil for an object that is gone by now.
func (l *lister) stateOf(ctx context.Context, s *session, record *plan.Record, diags *diagnostics) *tfprotov6.DynamicValue {
	options := s.options(ctx, reading, object{}, nil, diags)
	reading, err := s.Import(ctx, record, options)
	if plan.Has(err, plan.OtherCloud) || diags.failed(err, nil) || reading.Record == nil {
		return nil
	}
	state := emptyObject(l.schema().shape)
	l.show(ctx, s, state, reading, options)
	return diags.encode(state)
}

// objects yields each with its name for people.
func (l *lister) objects(ctx context.Context, s *session, config object, diags *diagnostics) iter.Seq2[string, *plan.Record] {
	return func(yield func(string, *plan.Record) bool) {
		for _, instance := range l.instances(ctx, s, config.text(l.Parent), diags) {
			if l.Kind == catalog.InstanceType {
				if !yield(instance.Name, &plan.Record{Type: l.ResourceType, UID: instance.UID}) {
					return
				}
				continue
			}
			parent, err := s.Find(ctx, l.Service, instance.UID)
			if plan.Has(err, plan.NoSuchInstance) || diags.failed(err, nil) {
				continue
			}
			rows, visible := plan.Rows(l.Subresource, parent)
			if !visible {
				diags.addWarning("Objects cannot be listed", fmt.Sprintf("The instance %s does not show whether it has any %s. Import those that you know of by name.",
					parent.Describe(), l.Subresource.Name), nil)
			}
			for _, row := range rows {
				record := &plan.Record{Type: l.ResourceType, UID: parent.UID, Values: plan.Values{}}
				for _, part := range l.Key {
					record.Values[part.Path] = plan.Text(row[part.Path])
				}
				if !yield(parent.Name+"/"+record.Object().Name, record) {
					return
				}
			}
		}
	}
}

// instances lists those of the service that can be managed, or the one that is named. All list resources of a run share the listings.
func (l *lister) instances(ctx context.Context, s *session, name string, diags *diagnostics) (found []*plan.Instance) {
	if name != "" {
		instance, err := s.Find(ctx, l.Service, name)
		if diags.failed(err, nil) {
			return nil
		}
		return []*plan.Instance{instance}
	}
	own, err := s.List(ctx, cloud.Filter{})
	if diags.failed(err, nil) {
		return nil
	}
	isOwn := map[string]bool{}
	for _, instance := range own {
		isOwn[instance.UID] = true
		if instance.Service == l.Service && instance.Phase != plan.NotCreated {
			found = append(found, instance)
		}
	}
	if l.Kind == catalog.InstanceType {
		l.warnOfOthers(ctx, s, isOwn, diags)
	}
	return found
}

// warnOfOthers names the instances that a listing leaves out.
func (l *lister) warnOfOthers(ctx context.Context, s *session, isOwn map[string]bool, diags *diagnostics) {
	all, err := s.List(ctx, cloud.Filter{WithAuxiliary: true})
	diags.failed(err, nil)
	// One that the catalog lacks has no list resource of its own, so the first that is asked speaks for it.
	first := false
	s.toldOfUnknown.Do(func() { first = true })
	for _, instance := range all {
		reason := ""
		switch {
		case instance.Service == nil && first && isOwn[instance.UID]:
			reason = fmt.Sprintf("belongs to service %d, which the catalog lacks. `nubes catalog sync` can add it.", instance.ServiceID)
		case instance.Service != l.Service:
		case !isOwn[instance.UID]:
			reason = "is auxiliary: another service made it for itself."
		case instance.Phase == plan.NotCreated:
			reason = "is only the placeholder of a create that has not succeeded."
		}
		if reason != "" {
			diags.addWarning("Instance is not listed", "The instance "+instance.Describe()+" "+reason, nil)
		}
	}
}
