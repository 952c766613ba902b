package provider

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform.local/nubes/internal/plan"
)

func (p *Provider) action(name string, diags *diagnostics) *resource {
	return named(p, func(o *offer) map[string]*resource { return o.actions }, name, diags)
}

func (p *Provider) ValidateActionConfig(_ context.Context, req *tfprotov6.ValidateActionConfigRequest) (*tfprotov6.ValidateActionConfigResponse, error) {
	var diags diagnostics
	if r := p.action(req.ActionType, &diags); r != nil {
		p.findMisspeltKeys(req.ActionType, &diags)
		r.validate(diags.decode(r.schema(), req.Config), &diags)
	}
	return &tfprotov6.ValidateActionConfigResponse{Diagnostics: diags}, nil
}

func (p *Provider) PlanAction(ctx context.Context, req *tfprotov6.PlanActionRequest) (*tfprotov6.PlanActionResponse, error) {
	var diags diagnostics
	if r, s := p.action(req.ActionType, &diags), p.session.Load(); r != nil {
		config := diags.decode(r.schema(), req.Config)
		s.plan(ctx, r.desired(s, config, config), nil, config, r.locate, &diags)
	}
	// The same run may make an instance that the action gives by name.
	diags = slices.DeleteFunc(diags, func(d *tfprotov6.Diagnostic) bool { return d.Summary == string(plan.InstanceGone) })
	return &tfprotov6.PlanActionResponse{Diagnostics: diags}, nil
}

func (p *Provider) InvokeAction(ctx context.Context, req *tfprotov6.InvokeActionRequest) (*tfprotov6.InvokeActionServerStream, error) {
	return &tfprotov6.InvokeActionServerStream{Events: func(yield func(tfprotov6.InvokeActionEvent) bool) {
		var diags diagnostics
		open := true
		if r, s := p.action(req.ActionType, &diags), p.session.Load(); r != nil && s.mustBeOnline(&diags) {
			config := diags.decode(r.schema(), req.Config)
			options := s.options(ctx, updating, config, r.locate, &diags)
			options.Progress = func(message string) {
				tflog.Info(ctx, message)
				open = open && yield(tfprotov6.InvokeActionEvent{Type: tfprotov6.ProgressInvokeActionEventType{Message: message}})
			}
			if !diags.hasError() {
				_, err := s.Apply(ctx, r.desired(s, config, config), nil, options)
				diags.failed(err, r.locate)
			}
		}
		if open {
			yield(tfprotov6.InvokeActionEvent{Type: tfprotov6.CompletedInvokeActionEventType{Diagnostics: diags}})
		}
	}}, nil
}
