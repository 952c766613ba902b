package provider_test

import (
	"path/filepath"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/provider"
)

func TestABrokenCatalogStopsAProcessThatWasNotAskedForItsSchema(t *testing.T) {
	t.Setenv(catalog.DirVariable, filepath.Join(t.TempDir(), "missing"))
	resp, err := provider.New().ConfigureProvider(t.Context(), &tfprotov6.ConfigureProviderRequest{})
	if err != nil || len(resp.Diagnostics) != 1 || resp.Diagnostics[0].Summary != "Cannot load the catalog" {
		t.Errorf("got %v", resp.Diagnostics)
	}
}
