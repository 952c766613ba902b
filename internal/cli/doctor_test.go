package cli_test

import (
	"os"
	"path/filepath"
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

func TestTheProviderAndCommandsWriteATraceThatDoctorReads(t *testing.T) {
	_, endpoint := sandboxEndpoint(t, sandbox.Options{})
	w := tftest.New(t, tftest.AnyCLI(t), endpoint)
	file := filepath.Join(t.TempDir(), "trace.jsonl")
	w.Setenv("NUBES_TRACE_FILE", file)
	w.Config(`resource "nubes_pgadmin" "ui" {
  resource_name = "planted"
  login         = "planted@example.com"
  password      = "planted-password"
}`)
	w.Apply()
	w.Succeeds(w.Nubes("doctor"))
	trace, err := os.ReadFile(file)
	if text := string(trace); err != nil || strings.Contains(text, "planted") || strings.Contains(text, tftest.Token) {
		t.Errorf("want neither name, secret nor token in the trace (%v):\n%s", err, text)
	}

	w.Setenv("NUBES_API_TOKEN", "")
	report := w.Succeeds(w.Nubes("doctor", "--trace", file))
	for _, want := range []string{"every answer is as assumed", "the answer to run: 201", "masked parameters: password of pgadmin", "list of realms: answered 200"} {
		if !strings.Contains(report.Stdout, want) {
			t.Errorf("want %q from %s", want, report)
		}
	}
	if absent := w.Nubes("doctor", "--trace", "absent.jsonl"); absent.ExitCode != 1 || !strings.Contains(absent.Stderr, "absent.jsonl") {
		t.Errorf("want a failure from %s", absent)
	}
}
