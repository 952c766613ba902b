package plugin

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// DataSources returns the names of all data sources, sorted.
func (p *Provider) DataSources() []string { return slices.Sorted(maps.Keys(p.data)) }

// DataSource describes the data source of that name. It has no identity.
func (p *Provider) DataSource(name string) (*Resource, error) {
	packed, ok := p.data[name]
	if !ok {
		return nil, fmt.Errorf("the provider has no data source %q", name)
	}
	source := &Resource{Name: name}
	message, err := packed.unpack()
	if err == nil {
		source.Schema, err = message.Block.decode()
	}
	if err != nil {
		return nil, fmt.Errorf("schema of %s: %w", name, err)
	}
	return source, nil
}

// ReadData validates the arguments of a data source and reads it, as a data block does.
func (p *Provider) ReadData(ctx context.Context, of *Resource, arguments map[string]cty.Value) (cty.Value, error) {
	config, err := encode(of.Object(arguments), of.Type)
	if err != nil {
		return cty.NilVal, err
	}
	var validated diagnosticsResponse
	if err := p.call(ctx, rpcValidateData, of, validateDataRequest{Type: of.Name, Config: config}, &validated); err != nil {
		return cty.NilVal, err
	}
	if err := validated.Diagnostics.errors().orNil(); err != nil {
		return cty.NilVal, err
	}
	var read readDataResponse
	if err := p.call(ctx, rpcReadData, of, readDataRequest{Type: of.Name, Config: config, Meta: p.meta, Capabilities: capabilities}, &read); err != nil {
		return cty.NilVal, err
	}
	if err := read.Diagnostics.errors().orNil(); err != nil {
		return cty.NilVal, err
	}
	state, err := read.State.decode(of.Type)
	if err != nil {
		return cty.NilVal, err
	}
	return cty.UnknownAsNull(state), nil
}
