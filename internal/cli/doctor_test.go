package cli_test

import (
	"strings"
	"testing"

	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tftest"
)

func TestDoctor(t *testing.T) {
	cloud, endpoint := sandboxEndpoint(t, sandbox.Options{Token: tftest.Token})
	uid, err := cloud.Create("dummy", "left-over", sandbox.Params{"bodymessage": "planted-secret"})
	if err != nil {
		t.Fatal(err)
	}
	if err := cloud.SetStatus(uid, sandbox.Suspended); err != nil {
		t.Fatal(err)
	}
	w := tftest.NewEmpty(t, tftest.AnyCLI(t), endpoint)
	warned := w.Succeeds(w.Nubes("doctor"))
	if all := warned.Text(); !strings.Contains(warned.Stdout, uid) || strings.Contains(all, "planted-secret") || strings.Contains(all, tftest.Token) {
		t.Errorf("want the leftover, and neither secret nor token, from %s", warned)
	}

	w.Setenv("NUBES_API_TOKEN", "another-token")
	refused := w.Nubes("doctor", "--json")
	wantCompactJSON(t, refused, `{"name":"token","status":"failed"`)
	if refused.ExitCode != 1 || !strings.Contains(refused.Stderr, "checks that failed: token") {
		t.Errorf("want a failure from %s", refused)
	}
	if misused := w.Nubes("doctor", "now"); misused.ExitCode != 2 {
		t.Errorf("want wrong usage from %s", misused)
	}
}
