//go:build peers

package cli_test

import (
	"testing"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tftest"
)

// It needs no peer, but one cloud and one apply for each type are too slow for the short suite.
func TestPeersEveryStackAppliesOnAnEmptyCloud(t *testing.T) {
	builtin, err := catalog.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	for _, resourceType := range builtin.ResourceTypes() {
		t.Run(resourceType.Name, func(t *testing.T) {
			t.Parallel()
			_, endpoint := sandboxEndpoint(t, sandbox.Options{})
			w := tftest.New(t, tftest.AnyCLI(t), endpoint)
			w.Config(runCatalog(t, w, "show --stack "+resourceType.Name, 0).Stdout)
			if warnings := w.Apply(); len(warnings) > 0 {
				t.Errorf("the apply warns: %v", warnings)
			}
		})
	}
}
