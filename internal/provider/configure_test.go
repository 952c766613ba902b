package provider_test

import (
	"path/filepath"
	"testing"

	framework "github.com/hashicorp/terraform-plugin-framework/provider"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/provider"
)

func TestABrokenCatalogStopsAProcessThatWasNotAskedForItsSchema(t *testing.T) {
	t.Setenv(catalog.DirVariable, filepath.Join(t.TempDir(), "missing"))
	var resp framework.ConfigureResponse
	provider.New().Configure(t.Context(), framework.ConfigureRequest{}, &resp)
	if len(resp.Diagnostics) != 1 || resp.Diagnostics[0].Summary() != "Cannot load the catalog" {
		t.Errorf("got %v", resp.Diagnostics)
	}
}
