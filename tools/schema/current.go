package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform.local/nubes/internal/provider"
)

// current asks the provider, with its built-in catalog only, as a CLI would.
func current(ctx context.Context) (snapshot, error) {
	if err := os.Unsetenv("NUBES_CATALOG_DIR"); err != nil {
		return nil, err
	}
	server := provider.New()
	schemas, err := server.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		return nil, err
	}
	identities, err := server.GetResourceIdentitySchemas(ctx, &tfprotov6.GetResourceIdentitySchemasRequest{})
	if err != nil {
		return nil, err
	}
	if faults := slices.Concat(schemas.Diagnostics, identities.Diagnostics); len(faults) > 0 {
		return nil, fmt.Errorf("%s: %s", faults[0].Summary, faults[0].Detail)
	}

	s := snapshot{}
	s.addSchema("provider", schemas.Provider)
	for kind, byName := range map[string]map[string]*tfprotov6.Schema{
		"resource": schemas.ResourceSchemas, "data": schemas.DataSourceSchemas,
		"ephemeral": schemas.EphemeralResourceSchemas, "list": schemas.ListResourceSchemas,
	} {
		for name, schema := range byName {
			s.addSchema(kind+"."+name, schema)
		}
	}
	for name, action := range schemas.ActionSchemas {
		s.addSchema("action."+name, action.Schema)
	}
	for name, identity := range identities.IdentitySchemas {
		block := &tfprotov6.SchemaBlock{}
		for _, a := range identity.IdentityAttributes {
			block.Attributes = append(block.Attributes,
				&tfprotov6.SchemaAttribute{Name: a.Name, Type: a.Type, Required: a.RequiredForImport, Optional: a.OptionalForImport})
		}
		s.addSchema("identity."+name, &tfprotov6.Schema{Version: identity.Version, Block: block})
	}
	return s, nil
}

func (s snapshot) addSchema(path string, schema *tfprotov6.Schema) {
	s[path] = entry{shape: fmt.Sprintf("v%d", schema.Version)}
	s.addBlock(path, schema.Block)
}

func (s snapshot) addBlock(path string, block *tfprotov6.SchemaBlock) {
	s.addAttributes(path, block.Attributes)
	for _, nested := range block.BlockTypes {
		s[path+"."+nested.TypeName] = entry{strings.ToLower("block(" + nested.Nesting.String() + ")"), []string{optional}}
		s.addBlock(path+"."+nested.TypeName, nested.Block)
	}
}

func (s snapshot) addAttributes(parent string, attributes []*tfprotov6.SchemaAttribute) {
	for _, a := range attributes {
		path, e := parent+"."+a.Name, entry{}
		if a.NestedType != nil {
			e.shape = strings.ToLower("nested(" + a.NestedType.Nesting.String() + ")")
			s.addAttributes(path, a.NestedType.Attributes)
		} else {
			e.shape = typeName(a.Type)
		}
		flags := []string{required, optional, computed, sensitive, writeOnly}
		for i, set := range []bool{a.Required, a.Optional, a.Computed, a.Sensitive, a.WriteOnly} {
			if set {
				e.flags = append(e.flags, flags[i])
			}
		}
		s[path] = e
	}
}

func typeName(t tftypes.Type) string {
	return strings.ToLower(strings.NewReplacer("tftypes.", "", "[", "(", "]", ")", " ", "").Replace(t.String()))
}
