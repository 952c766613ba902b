package plugin

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/zclconf/go-cty/cty"
	"google.golang.org/protobuf/proto"
)

// ErrNotFound means that the provider accepted an import and found no such object.
var ErrNotFound = errors.New("the provider finds no such object")

// ErrNoImport means that a type has no import.
var ErrNoImport = errors.New("the provider cannot import this type")

// noImport matches how the old SDK and the framework say so, since the protocol has no other way.
var noImport = regexp.MustCompile(`doesn't support import|Resource Import Not Implemented`)

// Listing is what a list returned.
type Listing struct {
	Items    []Listed
	Warnings Diagnostics
}

// Listed is one object of a listing.
type Listed struct {
	Identity    cty.Value
	DisplayName string
}

// List returns at most limit objects. The listing is valid beside an error, and holds what came before it.
func (p *Provider) List(ctx context.Context, of *Resource, arguments map[string]cty.Value, limit int) (Listing, error) {
	schema := p.lists[of.Name]
	config, err := encode(schema.Object(arguments), schema.Type)
	if err != nil {
		return Listing{}, err
	}
	var listing Listing
	var refusals Diagnostics
	receive := func(reply proto.Message) error {
		var event listEvent
		if err := fromMessage(reply, &event); err != nil {
			return err
		}
		refusals = append(refusals, event.Diagnostics.errors()...)
		listing.Warnings = append(listing.Warnings, event.Diagnostics.warnings()...)
		identity, err := event.Identity.decode(of)
		if err == nil && holdsAnything(identity) {
			listing.Items = append(listing.Items, Listed{Identity: identity, DisplayName: event.DisplayName})
		}
		if len(listing.Items) == limit {
			return errEnough
		}
		return err
	}
	err = p.supervise(ctx, rpcList, of, func() error {
		listing, refusals = Listing{}, nil
		return p.process.stream(ctx, rpcList, listRequest{Type: of.Name, Config: config, Limit: limit}, receive)
	})
	if err == nil || errors.Is(err, errEnough) {
		err = refusals.orNil()
	}
	return listing, err
}

// errEnough ends a list, since the protocol leaves it to the client to enforce the limit.
var errEnough = errors.New("enough objects")

// holdsAnything tells an identity from the blank one of an event that only carries a diagnostic.
func holdsAnything(identity cty.Value) bool {
	if identity.IsNull() {
		return false
	}
	for _, value := range identity.Elements() {
		if !value.IsNull() {
			return true
		}
	}
	return false
}

// Object is a remote object as the provider read it. Its Identity is null if it has none.
type Object struct {
	State, Identity cty.Value
	Warnings        Diagnostics
	private         []byte
}

// ImportByID imports and reads an object, as an import block with an id does.
func (p *Provider) ImportByID(ctx context.Context, of *Resource, id string) (*Object, error) {
	return p.importAndRead(ctx, of, importRequest{Type: of.Name, ID: id, Capabilities: capabilities})
}

// ImportByIdentity imports and reads an object, as an import block with an identity does.
func (p *Provider) ImportByIdentity(ctx context.Context, of *Resource, identity cty.Value) (*Object, error) {
	data, err := encodeIdentity(identity, of)
	if err != nil {
		return nil, err
	}
	return p.importAndRead(ctx, of, importRequest{Type: of.Name, Identity: data, Capabilities: capabilities})
}

func (p *Provider) importAndRead(ctx context.Context, of *Resource, request importRequest) (*Object, error) {
	var imported importResponse
	if err := p.call(ctx, rpcImport, of, request, &imported); err != nil {
		return nil, err
	}
	if err := imported.Diagnostics.errors().orNil(); err != nil {
		if noImport.MatchString(err.Error()) {
			return nil, ErrNoImport
		}
		return nil, err
	}
	switch count := len(imported.Resources); {
	case count == 0:
		return nil, ErrNotFound
	case count > 1:
		return nil, Diagnostics{{Summary: fmt.Sprintf("the import yields %d objects, and an import block takes one", count)}}
	}
	stub := imported.Resources[0]
	return p.read(ctx, of, readRequest{State: stub.State, Private: stub.Private, Identity: stub.Identity})
}

// Refresh reads an object again.
func (p *Provider) Refresh(ctx context.Context, of *Resource, prior *Object) (*Object, error) {
	state, err := encode(prior.State, of.Type)
	if err != nil {
		return nil, err
	}
	identity, err := encodeIdentity(prior.Identity, of)
	if err != nil {
		return nil, err
	}
	return p.read(ctx, of, readRequest{State: state, Private: prior.private, Identity: identity})
}

func (p *Provider) read(ctx context.Context, of *Resource, request readRequest) (*Object, error) {
	request.Type, request.Meta, request.Capabilities = of.Name, p.meta, capabilities
	var read readResponse
	if err := p.call(ctx, rpcRead, of, request, &read); err != nil {
		return nil, err
	}
	if err := read.Diagnostics.errors().orNil(); err != nil {
		return nil, err
	}
	state, err := read.State.decode(of.Type)
	if err != nil {
		return nil, err
	}
	if state.IsNull() {
		return nil, ErrNotFound
	}
	identity, err := read.Identity.decode(of)
	if err != nil {
		return nil, err
	}
	return &Object{
		State: of.normalize(cty.UnknownAsNull(state)), Identity: identity, Warnings: read.Diagnostics.warnings(), private: read.Private,
	}, nil
}

// Validate returns Diagnostics if the provider rejects a resource's configuration.
func (p *Provider) Validate(ctx context.Context, of *Resource, config cty.Value) error {
	encoded, err := encode(config, of.Type)
	if err != nil {
		return err
	}
	var response diagnosticsResponse
	if err := p.call(ctx, rpcValidate, of, validateRequest{Type: of.Name, Config: encoded, Capabilities: capabilities}, &response); err != nil {
		return err
	}
	return response.Diagnostics.errors().orNil()
}

// Plan is what an apply would make of an object.
type Plan struct {
	State cty.Value
	// Replace holds the paths at which a change replaces the object.
	Replace []cty.Path
	// Legacy marks a resource of the old SDK, whose plans the CLIs hold to looser rules.
	Legacy bool
}

// Plan plans a valid configuration against an object, or its creation if prior is nil. Beside Diagnostics, the plan
// holds as much as the provider got done; its State may be null.
func (p *Provider) Plan(ctx context.Context, of *Resource, prior *Object, config cty.Value) (Plan, error) {
	if prior == nil {
		prior = &Object{State: cty.NullVal(of.Type), Identity: cty.NullVal(of.Identity.Type)}
	}
	request := planRequest{Type: of.Name, Private: prior.private, Meta: p.meta, Capabilities: capabilities}
	var errs [4]error
	request.Prior, errs[0] = encode(prior.State, of.Type)
	request.Config, errs[1] = encode(config, of.Type)
	request.Proposed, errs[2] = encode(of.propose(prior.State, config), of.Type)
	request.Identity, errs[3] = encodeIdentity(prior.Identity, of)
	if err := errors.Join(errs[:]...); err != nil {
		return Plan{}, err
	}
	var response planResponse
	if err := p.call(ctx, rpcPlan, of, request, &response); err != nil {
		return Plan{}, err
	}
	state, err := response.Planned.decode(of.Type)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{State: state, Legacy: response.Legacy}
	for _, path := range response.Replace {
		plan.Replace = append(plan.Replace, path.decode())
	}
	return plan, response.Diagnostics.errors().orNil()
}
