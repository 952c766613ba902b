package tftest

import (
	"net/http/httptest"
	"os"
	"testing"

	"terraform.local/nubes/internal/sandbox"
)

// Sandbox starts an empty cloud on loopback for the length of the test, and returns its endpoint.
func Sandbox(t testing.TB, quirks ...sandbox.Quirk) string {
	t.Helper()
	cloud, err := sandbox.New(sandbox.Options{Quirks: quirks})
	check(t, err)
	server := httptest.NewServer(cloud)
	t.Cleanup(server.Close)
	return server.URL + sandbox.BasePath
}

// UseStand points the workspace at the API that the test's own NUBES_* variables name, which may be a real one.
// Only the acceptance suite may, and only with TF_ACC.
func (w *Workspace) UseStand() {
	w.t.Helper()
	if os.Getenv("TF_ACC") == "" || os.Getenv(endpointVariable) == "" {
		w.t.Fatalf("a stand needs both TF_ACC and %s", endpointVariable)
	}
	for _, name := range []string{
		endpointVariable, "NUBES_API_TOKEN", "NUBES_API_TOKEN_FILE", "NUBES_CA_FILE", "NUBES_INSECURE", "NUBES_USER_AGENT", "NUBES_REFERER",
		"HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy",
	} {
		w.env[name] = os.Getenv(name)
	}
}
