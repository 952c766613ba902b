// Package plugin is a client of any Terraform or OpenTofu provider, over plugin protocol 5 or 6. It lists, imports,
// reads objects and data sources, validates and plans. It has no way to apply, so it cannot change a cloud.
package plugin

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/zclconf/go-cty/cty"
	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// maxCrashes is how often one call on one resource type may crash the provider before it is no longer made.
const maxCrashes = 3

// Options say how to run a provider.
type Options struct {
	// Path is the executable, and Name the provider's type, such as "random".
	Path, Name string
	// CLIVersion is the version of Terraform that the provider is told it serves.
	CLIVersion string
	// Parallelism bounds the calls in progress, and Timeout the wait for each answer.
	Parallelism int
	Timeout     time.Duration
}

// Provider is a running provider. After Configure it is safe for concurrent use. If the process crashes it is started
// again, and only the call that crashes it fails.
type Provider struct {
	// Settings describes the provider block.
	Settings Schema

	options    Options
	resources  map[string]packedSchema
	data       map[string]packedSchema
	identities map[string]identitySchema
	lists      map[string]Schema
	meta       *dynamicValue
	config     *dynamicValue
	relaunch   func() (*process, error)

	// A call holds one slot. Whoever holds them all may change the fields below.
	slots   *semaphore.Weighted
	process *process
	crashes map[string][]error

	decoded sync.Map
}

// Start launches a provider and fetches its schemas. The process ends at Close, or at once when ctx is done.
func Start(ctx context.Context, options Options) (*Provider, error) {
	p := &Provider{
		options:  options,
		lists:    map[string]Schema{},
		relaunch: func() (*process, error) { return launch(ctx, options) },
		slots:    semaphore.NewWeighted(int64(options.Parallelism)),
		crashes:  map[string][]error{},
	}
	var err error
	if p.process, err = p.relaunch(); err != nil {
		return nil, err
	}
	if err := p.fetchSchemas(ctx); err != nil {
		p.Close()
		return nil, fmt.Errorf("read the provider's schema: %w", err)
	}
	return p, nil
}

// Close ends the provider's process and waits for it. No call may be in progress.
func (p *Provider) Close() { p.process.close() }

// Protocol returns the version of the plugin protocol in use.
func (p *Provider) Protocol() int { return int(p.process.protocol) }

func (p *Provider) fetchSchemas(ctx context.Context) error {
	var schemas schemaResponse
	if err := p.process.call(ctx, rpcSchema, struct{}{}, &schemas); err != nil {
		return err
	}
	var identities identitySchemasResponse
	// Providers older than identities lack the call.
	if err := p.process.call(ctx, rpcIdentitySchemas, struct{}{}, &identities); err != nil && status.Code(err) != codes.Unimplemented {
		return err
	}
	err := append(schemas.Diagnostics, identities.Diagnostics...).errors().orNil()
	if err != nil {
		return err
	}
	p.resources, p.data, p.identities = schemas.Resources, schemas.DataSources, identities.Schemas
	for name, list := range schemas.Lists {
		if p.lists[name], err = list.Block.decode(); err != nil {
			return err
		}
	}
	if schemas.Meta != nil {
		// Null is spelled the same in every type.
		if p.meta, err = encode(cty.NullVal(cty.EmptyObject), cty.EmptyObject); err != nil {
			return err
		}
	}
	p.Settings, err = schemas.Provider.Block.decode()
	return err
}

// Types returns the names of all resource types, sorted.
func (p *Provider) Types() []string { return slices.Sorted(maps.Keys(p.resources)) }

// ListSchema describes the arguments with which a type is listed, if it can be.
func (p *Provider) ListSchema(name string) (schema Schema, listable bool) {
	schema, listable = p.lists[name]
	return schema, listable
}

// Resource describes the resource type of that name.
func (p *Provider) Resource(name string) (*Resource, error) {
	if resource, ok := p.decoded.Load(name); ok {
		return resource.(*Resource), nil
	}
	packed, ok := p.resources[name]
	if !ok {
		return nil, fmt.Errorf("the provider has no resource type %q", name)
	}
	message, err := packed.unpack()
	if err != nil {
		return nil, fmt.Errorf("schema of %s: %w", name, err)
	}
	resource := &Resource{Name: name}
	if resource.Schema, err = message.Block.decode(); err != nil {
		return nil, fmt.Errorf("schema of %s: %w", name, err)
	}
	if resource.Identity, err = p.identities[name].decode(); err != nil {
		return nil, fmt.Errorf("identity of %s: %w", name, err)
	}
	p.decoded.Store(name, resource)
	return resource, nil
}

// Configure validates and applies the provider's settings, a value of the Settings schema.
func (p *Provider) Configure(ctx context.Context, settings cty.Value) (err error) {
	if p.config, err = encode(settings, p.Settings.Type); err != nil {
		return err
	}
	return p.configure(ctx)
}

func (p *Provider) configure(ctx context.Context) error {
	var validated validateProviderResponse
	if err := p.process.call(ctx, rpcValidateProvider, validateProviderRequest{p.config}, &validated); err != nil {
		return err
	}
	if err := validated.Diagnostics.errors().orNil(); err != nil {
		return err
	}
	request := configureRequest{CLIVersion: p.options.CLIVersion, Config: p.config, Capabilities: capabilities}
	if prepared, err := validated.Prepared.decode(p.Settings.Type); err == nil && !prepared.IsNull() {
		request.Config = validated.Prepared
	}
	var configured diagnosticsResponse
	if err := p.process.call(ctx, rpcConfigure, request, &configured); err != nil {
		return err
	}
	return configured.Diagnostics.errors().orNil()
}

func (p *Provider) call(ctx context.Context, name rpc, of *Resource, request, response any) error {
	return p.supervise(ctx, name, of, func() error { return p.process.call(ctx, name, request, response) })
}

// supervise makes a call. A crash fails every call in progress, so each of them is repeated alone to find the cause.
func (p *Provider) supervise(ctx context.Context, name rpc, of *Resource, call func() error) error {
	kind := string(name) + " " + of.Name
	attempt := func(slots int64, call func() error) error {
		if err := p.slots.Acquire(ctx, slots); err != nil {
			return err
		}
		defer p.slots.Release(slots)
		if crashes := p.crashes[kind]; len(crashes) >= maxCrashes {
			return fmt.Errorf("not tried, since on other objects of this type %s", crashes[0].Error())
		}
		return call()
	}
	if err := attempt(1, call); !errors.Is(err, ErrCrashed) {
		return err
	}
	return attempt(int64(p.options.Parallelism), func() error {
		if err := p.revive(ctx); err != nil {
			p.crashes[kind] = append(p.crashes[kind], err)
			return err
		}
		err := call()
		if errors.Is(err, ErrCrashed) {
			p.crashes[kind] = append(p.crashes[kind], err)
		}
		return err
	})
}

// revive starts the provider again if it has crashed.
func (p *Provider) revive(ctx context.Context) error {
	if !p.process.client.Exited() {
		return nil
	}
	process, err := p.relaunch()
	if err == nil {
		p.process = process
		// A provider may count on being asked for its schema first.
		err = process.call(ctx, rpcSchema, struct{}{}, &schemaResponse{})
	}
	if err == nil {
		err = p.configure(ctx)
	}
	if err != nil {
		p.process.close()
		return fmt.Errorf("%w and did not start again: %s", ErrCrashed, err.Error())
	}
	return nil
}
