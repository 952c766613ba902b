package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/provider"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func builtinManual(t *testing.T) *manual {
	t.Helper()
	builtin, err := catalog.Builtin()
	check(t, err)
	m, err := newManual(builtin)
	check(t, err)
	return m
}

func TestEveryTypeHasAPageWithAnExample(t *testing.T) {
	t.Setenv("NUBES_CATALOG_DIR", "")
	server := provider.New()
	schema, err := server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	check(t, err)
	identities, err := server.GetResourceIdentitySchemas(t.Context(), &tfprotov6.GetResourceIdentitySchemasRequest{})
	check(t, err)
	types := map[*kind]map[string]*tfprotov6.Schema{
		resources: schema.ResourceSchemas, dataSources: schema.DataSourceSchemas, ephemeralResources: schema.EphemeralResourceSchemas,
		listResources: schema.ListResourceSchemas, actions: {},
	}
	for name, action := range schema.ActionSchemas {
		types[actions][name] = action.Schema
	}

	for _, p := range builtinManual(t).pages {
		if types[p.Kind][p.Type()] == nil || p.Example == "" {
			t.Errorf("%s has no type or no example", p.Path())
		}
		if importable := p.Kind == resources && identities.IdentitySchemas[p.Type()] != nil; importable != (p.ImportID != "") {
			t.Errorf("%s shows the import ID %q, but importable is %v", p.Path(), p.ImportID, importable)
		}
		delete(types[p.Kind], p.Type())
	}
	for k, left := range types {
		for name := range left {
			t.Errorf("%s/%s needs an example in manual.yaml", k.Folder, name)
		}
	}
}

func TestEveryCategoryNamesRealServices(t *testing.T) {
	categories := builtinManual(t).Categories
	for _, category := range categories[:len(categories)-1] {
		if len(category.Services) != len(category.Names) {
			t.Errorf("%s has %d of the services %v", category.Title, len(category.Services), category.Names)
		}
	}
}

func TestStalePagesAreFoundAndReplaced(t *testing.T) {
	folder := func(files map[string]string) string {
		dir, tree := t.TempDir(), fstest.MapFS{}
		for name, content := range files {
			tree[name] = &fstest.MapFile{Data: []byte(content)}
		}
		check(t, os.CopyFS(dir, tree))
		return dir
	}
	fresh := folder(map[string]string{"index.md": "new", "resources/same.md": "same", "resources/changed.md": "new", "actions/added.md": ""})
	committed := folder(map[string]string{"resources/same.md": "same", "resources/changed.md": "old", "data-sources/gone.md": "", "guides/ci.md": "guide"})

	stale, err := stalePages(fresh, committed)
	check(t, err)
	if want := []string{"actions/added.md", "data-sources/gone.md", "index.md", "resources/changed.md"}; !slices.Equal(stale, want) {
		t.Fatalf("got %v, want %v", stale, want)
	}
	check(t, copyPages(stale, fresh, committed))
	if stale, err = stalePages(fresh, committed); err != nil || len(stale) > 0 {
		t.Errorf("still stale: %v, %v", stale, err)
	}
	_, err = os.Stat(filepath.Join(committed, "guides", "ci.md"))
	check(t, err)
}
