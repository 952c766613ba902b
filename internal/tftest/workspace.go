package tftest

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"terraform.local/nubes/internal/tfcli"
	"terraform.local/nubes/internal/version"
)

// Token is the API token of a new workspace.
const Token = "tftest-token"

// VersionsFile is the file in which New requires the provider. A test may overwrite or remove it.
const VersionsFile = "tftest_versions.tf"

// RequiredProviders is the content of VersionsFile. A child module needs it too.
const RequiredProviders = `terraform {
  required_providers {
    nubes = { source = "` + tfcli.ProviderSource + `" }
  }
}
`

const endpointVariable = "NUBES_API_ENDPOINT"

// Workspace is a root module with a home folder, a CLI configuration and an environment of its own. Of the test's
// environment it inherits only PATH and the temporary folder, and it installs providers only from its Mirror.
type Workspace struct {
	CLI    CLI
	Dir    string // the root module, where commands run
	Home   string
	Mirror string

	t           testing.TB
	env         map[string]string
	initialized bool
	plans       int
}

// New returns a workspace that has the provider, requires it, and points it at an endpoint on loopback.
// With an empty endpoint, any request to the API fails the test.
func New(t testing.TB, cli CLI, endpoint string) *Workspace {
	t.Helper()
	w := NewEmpty(t, cli, endpoint)
	writeLauncher(t, tfcli.MirrorPath(w.Mirror, version.Number), Provider(t))
	w.Write(VersionsFile, RequiredProviders)
	return w
}

// NewEmpty is New without the provider: the root module and the mirror are empty.
func NewEmpty(t testing.TB, cli CLI, endpoint string) *Workspace {
	t.Helper()
	w := &Workspace{CLI: cli, Dir: t.TempDir(), Home: t.TempDir(), Mirror: t.TempDir(), t: t}
	config := filepath.Join(w.Home, "tftest.tfrc")
	w.Write(config, fmt.Sprintf("provider_installation {\n  filesystem_mirror { path = %q }\n}\n", w.Mirror))
	w.env = map[string]string{
		"HOME":                      w.Home,
		"PATH":                      filepath.Dir(cli.Path) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"TMPDIR":                    os.TempDir(),
		"TF_CLI_CONFIG_FILE":        config,
		"TF_IN_AUTOMATION":          "1",
		"TF_INPUT":                  "0",
		"CHECKPOINT_DISABLE":        "1",
		"AWS_EC2_METADATA_DISABLED": "true",
		"NUBES_API_TOKEN":           Token,
		// These two only save time: certificates for each start of a plugin, and collections in short-lived programs.
		"TF_DISABLE_PLUGIN_TLS": "1",
		"GOGC":                  "400",
		// The sandbox shows an effect at once. A test of a cloud that lags sets this back.
		"NUBES_STATE_LAG": "1s",
	}
	if endpoint == "" {
		endpoint = unusedEndpoint(t)
	}
	w.Setenv(endpointVariable, endpoint)
	return w
}

func unusedEndpoint(t testing.TB) string {
	server := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		t.Errorf("a workspace without an endpoint sent %s %s", request.Method, request.URL)
		response.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// Setenv sets a variable for later commands; an empty value unsets it. The endpoint can only move within loopback.
func (w *Workspace) Setenv(name, value string) {
	w.t.Helper()
	if name == endpointVariable && !onLoopback(value) {
		w.t.Fatalf("the endpoint %q is not on loopback", value)
	}
	w.env[name] = value
}

func onLoopback(endpoint string) bool {
	parsed, err := url.Parse(endpoint)
	return err == nil && (parsed.Hostname() == "localhost" || net.ParseIP(parsed.Hostname()).IsLoopback())
}

// Environ returns the environment of the workspace's commands, in the form of os.Environ.
func (w *Workspace) Environ() []string {
	var env []string
	for name, value := range w.env {
		if value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// Path resolves a name against the root module.
func (w *Workspace) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.Dir, name)
}

// Config replaces main.tf.
func (w *Workspace) Config(content string) {
	w.t.Helper()
	w.Write("main.tf", content)
}

// Write creates or replaces a file, with its folders.
func (w *Workspace) Write(name, content string) {
	w.t.Helper()
	check(w.t, os.MkdirAll(filepath.Dir(w.Path(name)), 0o755))
	check(w.t, os.WriteFile(w.Path(name), []byte(content), 0o644))
}

// Read returns the content of a file.
func (w *Workspace) Read(name string) string {
	w.t.Helper()
	content, err := os.ReadFile(w.Path(name))
	check(w.t, err)
	return string(content)
}

// Remove deletes a file or a folder, if it exists.
func (w *Workspace) Remove(name string) {
	w.t.Helper()
	check(w.t, os.RemoveAll(w.Path(name)))
}

// StartProgram starts any program in the workspace's folder and environment.
func (w *Workspace) StartProgram(program string, args ...string) *Process {
	w.t.Helper()
	return start(w.t, w.Dir, w.Environ(), program, args...)
}

// Nubes runs the nubes program, whatever its exit code.
func (w *Workspace) Nubes(args ...string) Result {
	w.t.Helper()
	return w.StartProgram(Nubes(w.t), args...).Wait()
}

// Succeeds fails the test unless the run ended with exit code 0, and returns it.
func (w *Workspace) Succeeds(result Result) Result {
	w.t.Helper()
	if result.ExitCode != 0 {
		w.t.Fatalf("unexpected failure of %s", result)
	}
	return result
}
