package tftest

import (
	"net/http/httptest"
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
