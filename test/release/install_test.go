//go:build peers

package release

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"terraform.local/nubes/internal/tfcli"
	"terraform.local/nubes/internal/tftest"
)

const (
	lockFile = ".terraform.lock.hcl"
	resource = `resource "nubes_s3" "a" {
  resource_name = "a"
  display_name  = "test"
}`
)

// newUser returns a workspace without the provider, in which any request that would leave loopback fails the test.
func newUser(t *testing.T, cli tftest.CLI) *tftest.Workspace {
	t.Helper()
	w := tftest.NewEmpty(t, cli, tftest.Sandbox(t))
	outside := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		t.Errorf("a request for %s", request.Host)
		response.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(outside.Close)
	w.Setenv("HTTP_PROXY", outside.URL)
	w.Setenv("HTTPS_PROXY", outside.URL)
	w.Config(resource)
	return w
}

func installWith(w *tftest.Workspace, method string) {
	w.Write("cli.tfrc", "provider_installation {\n"+method+"\n}\n")
	w.Setenv("TF_CLI_CONFIG_FILE", w.Path("cli.tfrc"))
}

func useRegistry(w *tftest.Workspace, host string) (source string) {
	installWith(w, fmt.Sprintf(`direct { include = ["%s/*/*"] }`, host))
	return host + "/nubes/nubes"
}

func useMirror(w *tftest.Workspace, host string) (source string) {
	installWith(w, fmt.Sprintf(`network_mirror { url = "https://%s/mirror/" }`, host))
	return tfcli.ProviderSource
}

func require(w *tftest.Workspace, source, constraint string) {
	w.Write(tftest.VersionsFile, fmt.Sprintf("terraform {\n required_providers {\n nubes = { source = %q, version = %q }\n }\n}\n", source, constraint))
}

func installsFromRegistry(t *testing.T, cli tftest.CLI, b bucket, keyID string) {
	w := newUser(t, cli)
	source := useRegistry(w, b.serve(t, w, nil))
	require(w, source, "1.0.0")
	wantAll(t, w.Init().Text(), "v1.0.0", "signed, key ID "+keyID)
	wantAll(t, w.Read(lockFile), source, `"1.0.0"`, `"h1:`, `"zh:`)
	w.Apply()

	require(w, source, ">= 1.0.0")
	wantAll(t, w.Init("-upgrade").Text(), "v1.1.0", "signed, key ID "+keyID)
	w.WantEmptyPlan()
}

// installsFromMirror follows the guides: a lock file for CI, then the move from the mirror to the registry.
func installsFromMirror(t *testing.T, cli tftest.CLI, b bucket) {
	w := newUser(t, cli)
	host := b.serve(t, w, nil)
	require(w, useMirror(w, host), ">= 1.0.0")
	w.Succeeds(w.StartProgram(cli.Path, "providers", "lock", "-net-mirror=https://"+host+"/mirror/", "-platform="+thisPlatform, tfcli.ProviderSource).Wait())
	wantAll(t, w.Read(lockFile), tfcli.ProviderSource, `"1.1.0"`, `"h1:`)
	w.Init("-lockfile=readonly")
	w.Apply()

	source := useRegistry(w, host)
	require(w, source, ">= 1.0.0")
	w.Succeeds(w.Run("state", "replace-provider", "-auto-approve", tfcli.ProviderSource, source))
	w.Init()
	w.WantEmptyPlan()
}

func refusesTampering(t *testing.T, cli tftest.CLI, b bucket) {
	const (
		files        = "releases/1.1.0/terraform-provider-nubes_1.1.0_"
		archiveKey   = files + thisPlatform + ".zip"
		checksumsKey = files + "SHA256SUMS"
	)
	downloadKey := "v1/providers/nubes/nubes/1.1.0/download/" + strings.Replace(thisPlatform, "_", "/", 1)

	var forged bytes.Buffer
	zipper := zip.NewWriter(&forged)
	check(t, zipper.AddFS(fstest.MapFS{tfcli.ProviderProgram + "_v1.1.0": {Data: []byte("another program"), Mode: 0o755}}))
	check(t, zipper.Close())
	realSum, forgedSum := fmt.Appendf(nil, "%x", sha256.Sum256(b.get(t, archiveKey))), fmt.Appendf(nil, "%x", sha256.Sum256(forged.Bytes()))
	archiveOnly := map[string][]byte{archiveKey: forged.Bytes()}
	checksumsToo := map[string][]byte{
		archiveKey:   forged.Bytes(),
		checksumsKey: bytes.ReplaceAll(b.get(t, checksumsKey), realSum, forgedSum),
		downloadKey:  bytes.ReplaceAll(b.get(t, downloadKey), realSum, forgedSum),
	}

	for _, c := range []struct {
		use      func(*tftest.Workspace, string) string
		replaced map[string][]byte
		want     string
	}{
		{useRegistry, archiveOnly, "checksum"},
		{useRegistry, checksumsToo, "signature"},
		{useMirror, archiveOnly, "checksum"},
	} {
		w := newUser(t, cli)
		require(w, c.use(w, b.serve(t, w, c.replaced)), "1.1.0")
		if result := w.Run("init", "-no-color"); result.ExitCode == 0 || !strings.Contains(result.Text(), c.want) {
			t.Errorf("want a refusal for the %s, got %s", c.want, result)
		}
	}
}

// runsTheDemo takes both programs and examples/demo from dir, and nothing from the checkout.
func runsTheDemo(t *testing.T, cli tftest.CLI, dir string) {
	demo := filepath.Join(dir, "examples", "demo")
	w := newUser(t, cli)
	w.Setenv("TF_CLI_CONFIG_FILE", "")
	w.Succeeds(w.StartProgram(filepath.Join(dir, "nubes"), "install").Wait())
	w.Config(w.Read(filepath.Join(demo, "main.tf")))
	w.Apply()
	wantAll(t, w.Output("app_url").(string), "https://shop.")

	w = newUser(t, cli)
	wantWholeDemo(t, w, w.StartProgram(filepath.Join(demo, "run.sh"), cli.Path).Wait())
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}
