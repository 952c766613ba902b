// Package provider offers the catalog to Terraform and OpenTofu. It turns their values into what package plan takes,
// and the engine's answers back. It knows no service and decides no change.
//
// It speaks the plugin protocol directly. Every shape is known only at run time, so a framework's typed values would
// only be converted back and forth, which was most of the time of a large plan.
package provider

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/provider/keycheck"
)

// Provider is the plugin's server.
type Provider struct {
	unsupported
	offer func() (*offer, error)
	// session is nil until the provider is configured.
	session atomic.Pointer[session]
	// misspelt holds the keys in the configuration's files that have yet to be reported. checkKeys finds them.
	misspelt  []keycheck.Finding
	checkKeys sync.Once

	mu sync.Mutex
	// atExit is what to do once the CLI has all results.
	atExit []func()
}

var _ interface {
	tfprotov6.ProviderServer
	tfprotov6.ListResourceServer
	tfprotov6.ActionServer
} = (*Provider)(nil)

// offer is all that a catalog comes to, by type name. A schema is built when it is first asked for.
type offer struct {
	catalog            *catalog.Catalog
	resources, actions map[string]*resource
	lists              map[string]*lister
	sources            map[string]*source
}

// New returns the provider, with the catalog that the environment names.
func New() *Provider {
	p := &Provider{offer: sync.OnceValues(load)}
	go func() { _, _ = p.offer() }() // while the CLI sets up its connection; the first call reports a failure
	return p
}

func load() (*offer, error) {
	services, err := catalog.FromEnv()
	if err != nil {
		return nil, plan.Errorf("Cannot load the catalog", "%v", err)
	}
	o := &offer{
		catalog: services, resources: map[string]*resource{}, actions: map[string]*resource{}, lists: map[string]*lister{},
		sources: map[string]*source{catalog.TypePrefix + "instances": instancesSource(), catalog.TypePrefix + "realms": realmsSource()},
	}
	for _, t := range append(services.ResourceTypes(), plan.AnyOperation("")) {
		name, r := catalog.TypePrefix+t.Name, newResource(t, resourceSchema)
		o.resources[name] = r
		if t.Kind == catalog.InstanceType || len(t.Key) > 0 {
			o.lists[name], o.sources[name] = newLister(r), objectSource(t)
		}
	}
	for _, service := range services.Services {
		for _, operation := range service.Actions() {
			t := service.OperationType(operation)
			o.actions[catalog.TypePrefix+t.Name] = newResource(t, actionSchema)
		}
	}
	return o, nil
}

// named finds a type in one of the offer's tables. It reports a broken catalog, since a CLI may have its schema from an earlier process.
func named[T any](p *Provider, table func(*offer) map[string]*T, name string, diags *diagnostics) *T {
	o, err := p.offer()
	if diags.failed(err, nil) {
		return nil
	}
	found := table(o)[name]
	if found == nil {
		diags.addError("Unknown type", "The catalog has no type "+name+". If an overlay adds it, set "+catalog.DirVariable+".", nil)
	}
	return found
}

func (p *Provider) resource(name string, diags *diagnostics) *resource {
	return named(p, func(o *offer) map[string]*resource { return o.resources }, name, diags)
}

var capabilities = &tfprotov6.ServerCapabilities{GetProviderSchemaOptional: true, PlanDestroy: true}

func (p *Provider) GetMetadata(context.Context, *tfprotov6.GetMetadataRequest) (*tfprotov6.GetMetadataResponse, error) {
	var diags diagnostics
	o, err := p.offer()
	if diags.failed(err, nil) {
		return &tfprotov6.GetMetadataResponse{Diagnostics: diags}, nil
	}
	resp := &tfprotov6.GetMetadataResponse{ServerCapabilities: capabilities, EphemeralResources: []tfprotov6.EphemeralResourceMetadata{{TypeName: secretsType}}}
	for name := range o.resources {
		resp.Resources = append(resp.Resources, tfprotov6.ResourceMetadata{TypeName: name})
	}
	for name := range o.sources {
		resp.DataSources = append(resp.DataSources, tfprotov6.DataSourceMetadata{TypeName: name})
	}
	for name := range o.lists {
		resp.ListResources = append(resp.ListResources, tfprotov6.ListResourceMetadata{TypeName: name})
	}
	for name := range o.actions {
		resp.Actions = append(resp.Actions, tfprotov6.ActionMetadata{TypeName: name})
	}
	return resp, nil
}

func (p *Provider) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	var diags diagnostics
	o, err := p.offer()
	if diags.failed(err, nil) {
		return &tfprotov6.GetProviderSchemaResponse{Provider: providerSchema().Schema, Diagnostics: diags}, nil
	}
	return &tfprotov6.GetProviderSchemaResponse{
		ServerCapabilities:       capabilities,
		Provider:                 providerSchema().Schema,
		ResourceSchemas:          mapValues(o.resources, func(r *resource) *tfprotov6.Schema { return r.schema().Schema }),
		DataSourceSchemas:        mapValues(o.sources, func(s *source) *tfprotov6.Schema { return s.schema().Schema }),
		ListResourceSchemas:      mapValues(o.lists, func(l *lister) *tfprotov6.Schema { return l.config().Schema }),
		ActionSchemas:            mapValues(o.actions, func(r *resource) *tfprotov6.ActionSchema { return &tfprotov6.ActionSchema{Schema: r.schema().Schema} }),
		EphemeralResourceSchemas: map[string]*tfprotov6.Schema{secretsType: secretsSchema().Schema},
	}, nil
}

func mapValues[From, To any](from map[string]From, convert func(From) To) map[string]To {
	to := make(map[string]To, len(from))
	for name, value := range from {
		to[name] = convert(value)
	}
	return to
}

// StopProvider has nothing to add: the SDK ends the context of every call.
func (*Provider) StopProvider(context.Context, *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error) {
	return &tfprotov6.StopProviderResponse{}, nil
}

func (p *Provider) onExit(action func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.atExit = append(p.atExit, action)
}

// Close is for when the CLI has let the plugin go in good order, and so has all of its results.
func (p *Provider) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, action := range p.atExit {
		action()
	}
	if s := p.session.Load(); s.online() {
		s.Close()
	}
}
