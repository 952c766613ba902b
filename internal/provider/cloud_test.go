package provider_test

import (
	"net/http/httptest"
	"slices"
	"testing"

	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tftest"
)

// cloud is a sandbox on loopback. Its helpers fail the test instead of returning errors.
type cloud struct {
	*sandbox.Sandbox
	t        testing.TB
	endpoint string
}

func newCloud(t testing.TB, options sandbox.Options) *cloud {
	t.Helper()
	box, err := sandbox.New(options)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(box)
	t.Cleanup(server.Close)
	return &cloud{box, t, server.URL + sandbox.BasePath}
}

// start runs a test in parallel, with an empty cloud and a workspace of one of the CLIs.
func start(t *testing.T, quirks ...sandbox.Quirk) (*cloud, *tftest.Workspace) {
	t.Helper()
	t.Parallel()
	c := newCloud(t, sandbox.Options{Quirks: quirks})
	return c, tftest.New(t, tftest.AnyCLI(t), c.endpoint)
}

func (c *cloud) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

// add makes an instance as in the web console, and returns its UUID.
func (c *cloud) add(service, name string, params sandbox.Params) string {
	c.t.Helper()
	uid, err := c.Create(service, name, params)
	c.must(err)
	return uid
}

// only returns the one instance of that name that is not deleted.
func (c *cloud) only(service, name string) sandbox.Instance {
	c.t.Helper()
	found := slices.DeleteFunc(c.Find(service, name), func(i sandbox.Instance) bool { return i.Status == sandbox.Deleted })
	if len(found) != 1 {
		c.t.Fatalf("the cloud has %d %s instances called %q, want 1", len(found), service, name)
	}
	return found[0]
}

// wantRan checks every operation that has run on an instance.
func (c *cloud) wantRan(service, name string, operations ...string) {
	c.t.Helper()
	if ran := c.only(service, name).Ran(); !slices.Equal(ran, operations) {
		c.t.Errorf("%s %q ran %v, want %v", service, name, ran, operations)
	}
}

func wantEqual[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
