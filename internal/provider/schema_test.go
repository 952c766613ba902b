package provider_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform.local/nubes/internal/provider"
)

func schemas(t testing.TB) *tfprotov6.GetProviderSchemaResponse {
	t.Helper()
	resp, err := provider.New().GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		t.Fatal(err)
	}
	for _, fault := range resp.Diagnostics {
		t.Fatalf("%s: %s", fault.Summary, fault.Detail)
	}
	return resp
}

func byPath(prefix string, attributes []*tfprotov6.SchemaAttribute, into map[string]*tfprotov6.SchemaAttribute) map[string]*tfprotov6.SchemaAttribute {
	for _, attribute := range attributes {
		into[prefix+attribute.Name] = attribute
		if attribute.NestedType != nil {
			byPath(prefix+attribute.Name+".", attribute.NestedType.Attributes, into)
		}
	}
	return into
}

// existingSchema reads the existing provider's types as lists of path:type:flags.
func existingSchema(t *testing.T) map[string][]string {
	macros, types := map[string]string{}, map[string][]string{}
	for line := range strings.Lines(readFile(t, "testdata/existing-schema.txt")) {
		if name, tokens, isMacro := strings.Cut(line, " = "); isMacro && line[0] == '@' {
			macros[name] = tokens
		} else if name, tokens, isType := strings.Cut(line, ": "); isType && line[0] != '#' {
			for macro, expansion := range macros {
				tokens = strings.ReplaceAll(tokens, macro+" ", expansion+" ")
			}
			types[name] = strings.Fields(tokens)
		}
	}
	return types
}

func TestEveryAttributeOfTheExistingProviderKeepsItsNameAndType(t *testing.T) {
	ours, existing := schemas(t), existingSchema(t)
	wantEqual(t, "the count of the existing types, with the provider block", len(existing), 63)
	ours.ResourceSchemas["provider"] = ours.Provider
	types := map[string]tftypes.Type{
		"s": tftypes.String, "n": tftypes.Number, "b": tftypes.Bool, "m": tftypes.Map{ElementType: tftypes.String}, "l": tftypes.List{ElementType: tftypes.String},
	}
	for name, tokens := range existing {
		schema := ours.ResourceSchemas[name]
		if schema == nil {
			t.Errorf("%s is missing", name)
			continue
		}
		attributes := byPath("", schema.Block.Attributes, map[string]*tfprotov6.SchemaAttribute{})
		for _, token := range tokens {
			parts := strings.Split(token, ":")
			path, kind, was := parts[0], parts[1], func(flag string) bool { return strings.Contains(parts[2], flag) }
			attribute := attributes[path]
			delete(attributes, path)
			switch {
			case attribute == nil:
				t.Errorf("%s lacks %s", name, path)
			case kind == "o" && (attribute.NestedType == nil || attribute.NestedType.Nesting != tfprotov6.SchemaObjectNestingModeSingle),
				// A dynamic attribute takes the same strings, and state of version 0 is upgraded.
				kind != "o" && !types[kind].Equal(attribute.Type) && (kind != "s" || !attribute.Type.Is(tftypes.DynamicPseudoType) || schema.Version != 1):
				t.Errorf("%s.%s has another type", name, path)
			case attribute.Required && !was("r"), (was("r") || was("o")) != (attribute.Required || attribute.Optional):
				t.Errorf("%s.%s can no longer be written, or left out, as before", name, path)
			case was("c") && !attribute.Computed, was("x") && !attribute.Sensitive:
				t.Errorf("%s.%s is no longer computed or sensitive", name, path)
			}
		}
		for path, attribute := range attributes {
			if attribute.Required {
				t.Errorf("%s has the new required attribute %s", name, path)
			}
		}
	}
}

func TestCodesWithAcronymsGiveReadableNames(t *testing.T) {
	attributes := byPath("", schemas(t).ResourceSchemas["nubes_http"].Block.Attributes, map[string]*tfprotov6.SchemaAttribute{})
	if attributes["resource_cpu"] == nil || attributes["resource_c_p_u"] != nil {
		t.Error("resourceCPU is not called resource_cpu")
	}
}

func TestEveryAttributeIsDescribedAndEverySecretIsMaskedAndCanBeWriteOnly(t *testing.T) {
	secrets := map[string]bool{
		"nubes_dummy.bodymessage": true, "nubes_dummy.map_example.secret": true, "nubes_dummy.map_fixed.param1": true, "nubes_dummy.array_map_fixed_example": true,
		"nubes_pgadmin.password": true, "nubes_mariadb_user.password": true, "nubes_k8s_openbao_secrets.secret_data": true,
		"nubes_clickhouse.clickhouse_files_configuration": true, "nubes_flask.json_env": true, "nubes_http.json_env": true, "nubes_vc_vm_v3.cloud_init": true,
	}
	for name, schema := range schemas(t).ResourceSchemas {
		attributes := byPath("", schema.Block.Attributes, map[string]*tfprotov6.SchemaAttribute{})
		for path, attribute := range attributes {
			if !strings.HasSuffix(attribute.Description, ".") {
				t.Errorf("%s.%s has the description %q", name, path, attribute.Description)
			}
			writeOnly := attributes[strings.ReplaceAll(path, ".", "_")+"_wo"]
			if secrets[name+"."+path] && (!attribute.Sensitive || writeOnly == nil || !writeOnly.WriteOnly || attributes[writeOnly.Name+"_version"] == nil) {
				t.Errorf("%s.%s is not masked, or lacks its write-only form", name, path)
			}
			delete(secrets, name+"."+path)
		}
	}
	wantEqual(t, "the count of secrets not found", len(secrets), 0)
}

func TestEveryTypeHasItsDataSourceListAndActions(t *testing.T) {
	ours := schemas(t)
	wantEqual(t, "the count of resource types", len(ours.ResourceSchemas), 62)
	wantEqual(t, "the count of data sources", len(ours.DataSourceSchemas), 36+22+2)
	wantEqual(t, "the count of list resources", len(ours.ListResourceSchemas), 36+22)
	for _, name := range []string{"postgres_restart", "postgres_recovery", "mongodb_rollback", "flask_redeploy", "redis_reconcile", "k8s_openbao_recovery_secrets"} {
		if ours.ActionSchemas["nubes_"+name] == nil {
			t.Errorf("there is no action nubes_%s", name)
		}
	}
}
