// Package provider offers the catalog to Terraform and OpenTofu. It builds every schema at start,
// and turns Terraform's values into calls of the lifecycle package and back. It knows no service.
package provider

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/version"
)

const typePrefix = "nubes_"

type nubes struct {
	loadCatalog func() (*catalog.Catalog, error)
}

var (
	_ provider.ProviderWithActions            = (*nubes)(nil)
	_ provider.ProviderWithListResources      = (*nubes)(nil)
	_ provider.ProviderWithEphemeralResources = (*nubes)(nil)
)

// New returns the provider, with the catalog that the environment names.
func New() provider.Provider {
	p := &nubes{loadCatalog: sync.OnceValues(catalog.FromEnv)}
	go p.services() // loads the catalog while the CLI sets up its connection
	return p
}

// services has none if the catalog is broken. Schema reports why.
func (p *nubes) services() []*catalog.Service {
	loaded, err := p.loadCatalog()
	if err != nil {
		return nil
	}
	return loaded.Services
}

func (p *nubes) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = "nubes", version.Number
}

// copies returns a constructor of copies of a prototype, since the framework configures each one that it makes.
func copies[Interface, T any](prototype T) func() Interface {
	return func() Interface {
		fresh := prototype
		return any(&fresh).(Interface)
	}
}

func (p *nubes) Resources(context.Context) []func() resource.Resource {
	all := []func() resource.Resource{copies[resource.Resource](newAnyOperation())}
	for _, service := range p.services() {
		all = append(all, copies[resource.Resource](newInstanceResource(service)))
		for _, sub := range service.Subresources {
			all = append(all, copies[resource.Resource](newChildResource(sub)))
		}
		for _, setting := range service.Settings {
			all = append(all, copies[resource.Resource](newSettingResource(setting)))
		}
		for _, operation := range service.Operations {
			if operation.AsResource {
				all = append(all, copies[resource.Resource](newOperationResource(service, operation)))
			}
		}
	}
	return all
}

func (p *nubes) ListResources(context.Context) (all []func() list.ListResource) {
	for _, service := range p.services() {
		all = append(all, copies[list.ListResource](newInstanceResource(service)))
		for _, sub := range service.Subresources {
			if len(sub.Key) > 0 {
				all = append(all, copies[list.ListResource](newChildResource(sub)))
			}
		}
	}
	return all
}

func (p *nubes) DataSources(context.Context) []func() datasource.DataSource {
	all := []func() datasource.DataSource{copies[datasource.DataSource](instancesSource{}), copies[datasource.DataSource](realmsSource{})}
	for _, service := range p.services() {
		all = append(all, copies[datasource.DataSource](instanceSource{service: service}))
	}
	return all
}

func (p *nubes) Actions(context.Context) (all []func() action.Action) {
	for _, service := range p.services() {
		for _, operation := range service.Actions() {
			all = append(all, copies[action.Action](operationAction{service: service, operation: operation}))
		}
	}
	return all
}

func (p *nubes) EphemeralResources(context.Context) []func() ephemeral.EphemeralResource {
	return []func() ephemeral.EphemeralResource{copies[ephemeral.EphemeralResource](secretsResource{})}
}
