package provider

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/plan"
)

// source is a data source.
type source struct {
	schema func() *schema
	// validate may be nil. Read completes a configuration.
	validate func(config object, diags *diagnostics)
	read     func(ctx context.Context, s *session, state object, diags *diagnostics)
}

func (p *Provider) source(name string, diags *diagnostics) *source {
	return named(p, func(o *offer) map[string]*source { return o.sources }, name, diags)
}

func (p *Provider) ValidateDataResourceConfig(_ context.Context, req *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	var diags diagnostics
	if source := p.source(req.TypeName, &diags); source != nil && source.validate != nil {
		source.validate(diags.decode(source.schema(), req.Config), &diags)
	}
	return &tfprotov6.ValidateDataResourceConfigResponse{Diagnostics: diags}, nil
}

func (p *Provider) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	var diags diagnostics
	source, s := p.source(req.TypeName, &diags), p.session.Load()
	if source == nil || !s.mustBeOnline(&diags) {
		return &tfprotov6.ReadDataSourceResponse{Diagnostics: diags}, nil
	}
	state := diags.decode(source.schema(), req.Config)
	source.read(ctx, s, state, &diags)
	encoded := diags.encode(state)
	return &tfprotov6.ReadDataSourceResponse{State: encoded, Diagnostics: diags}, nil
}

// objectSource reads one instance or subresource.
func objectSource(t *catalog.ResourceType) *source {
	r := newResource(t, sourceSchema)
	r.fields = slices.DeleteFunc(r.fields, func(f field) bool { return !isReadable(t, f.Param) })
	return &source{schema: r.schema, validate: r.validateLookup, read: r.lookUp}
}

func isReadable(t *catalog.ResourceType, param *catalog.Param) bool {
	return !param.Sensitive() && !param.Momentary && (t.Kind != catalog.InstanceType || t.Service.Params.Find(param.Path) != nil)
}

// sourceSchema has documents as JSON text, which has a type before it is read.
func sourceSchema(t *catalog.ResourceType) *schema {
	as := paramAttributes(t.Params, func(param *catalog.Param, a *attribute) bool {
		a.required = slices.Contains(t.Key, param)
		a.computed = !a.required
		if a.computed && a.kind == documentType {
			a.kind, a.description = textType, sentences(a.description, "JSON text.")
		}
		return isReadable(t, param)
	})
	maps.Copy(as, outputAttributes(t))
	if t.Kind == catalog.SubresourceType {
		as[idAttribute] = attribute{computed: true, description: "An identifier made of the parent's UUID and a hash of the name."}
		as[t.Parent] = attribute{required: true, description: "The instance that holds it, by UUID or name."}
		return newSchema("Reads an existing object, if its instance shows it. "+t.Summary, as)
	}
	as[idAttribute] = attribute{optional: true, computed: true, description: "The instance's UUID. Give either this or `resource_name`."}
	as[resourceName] = attribute{optional: true, computed: true, description: "The instance's name, in any letter case."}
	if t.Service.Can(catalog.Suspend) {
		as[suspended] = attribute{kind: flagType, computed: true, description: "Whether the instance is suspended."}
	}
	return newSchema("Reads an existing instance. "+t.Summary, as)
}

func (r *resource) validateLookup(config object, diags *diagnostics) {
	id, name := config.get(idAttribute), config.get(resourceName)
	if r.Kind == catalog.InstanceType && (id.IsNull() && name.IsNull() || isSet(id) && isSet(name)) {
		diags.addError("Instance is not named", "Set exactly one of id and resource_name.", nil)
	}
	checkUUID(config, idAttribute, diags)
	r.validate(config, diags)
}

func (r *resource) lookUp(ctx context.Context, s *session, state object, diags *diagnostics) {
	config := state.clone()
	wanted := r.desired(s, config, config)
	wanted.Parent = plan.Text(cmp.Or(config.text(r.Parent), config.text(idAttribute), config.text(resourceName)))
	options := s.options(ctx, reading, config, nil, diags)
	warn := options.Warn
	options.Warn = func(problem *plan.Problem) {
		problem.Warning = problem.Code != plan.NotShown
		warn(problem)
	}
	record, err := s.Locate(ctx, wanted, options)
	if diags.failed(err, nil) || diags.hasError() {
		return
	}
	reading, err := s.Import(ctx, record, options)
	if reading.Record == nil && err == nil {
		err = plan.Gone(record.UID)
	}
	if diags.failed(err, nil) {
		return
	}
	r.show(ctx, s, state, reading, options)
	for _, part := range r.Key {
		state.keep(config, part.Name)
	}
}
