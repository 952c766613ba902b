package instancecmd_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/cli"
	"terraform.local/nubes/internal/lifecycle"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/sandbox"
)

// operator works in an empty folder, on an empty account.
type operator struct {
	*sandbox.Sandbox
	t *testing.T
	// edit, if set, changes each answer.
	edit func(request *http.Request, answer *httptest.ResponseRecorder)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newOperator(t *testing.T, quirks ...sandbox.Quirk) *operator {
	o := &operator{Sandbox: must(sandbox.New(sandbox.Options{Quirks: quirks})), t: t}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if o.edit == nil {
			o.ServeHTTP(w, request)
			return
		}
		answer := httptest.NewRecorder()
		o.ServeHTTP(answer, request)
		o.edit(request, answer)
		maps.Copy(w.Header(), answer.Header())
		w.Header().Del("Content-Length")
		w.WriteHeader(answer.Code)
		_, _ = answer.Body.WriteTo(w)
	}))
	t.Cleanup(server.Close)
	t.Chdir(t.TempDir())
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "NUBES_") || strings.HasPrefix(name, "TF_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("NUBES_API_ENDPOINT", server.URL+sandbox.BasePath)
	t.Setenv("NUBES_API_TOKEN", "operator-token")
	t.Setenv(lifecycle.LagVariable, "10ms")
	return o
}

// provider is the engine of an apply in the operator's folder.
func (o *operator) provider() *lifecycle.Engine {
	return must(lifecycle.Open(lifecycle.ConnectionFromEnv(), must(catalog.Builtin()), journal.OfTerraform()))
}

type output struct{ stdout, stderr string }

// nubes runs a command line without a terminal, and demands an exit code and some texts.
func (o *operator) nubes(line string, code int, texts ...string) output {
	o.t.Helper()
	return o.nubesWith(strings.Fields(line), code, texts...)
}

func (o *operator) nubesWith(args []string, code int, texts ...string) output {
	o.t.Helper()
	var stdout, stderr strings.Builder
	if got := cli.Run(o.t.Context(), args, strings.NewReader(""), &stdout, &stderr); got != code {
		o.t.Fatalf("nubes %q: exit code %d, want %d\n%s%s", args, got, code, &stdout, &stderr)
	}
	for _, text := range texts {
		if !strings.Contains(stdout.String()+stderr.String(), text) {
			o.t.Errorf("nubes %q: want %q in\n%s%s", args, text, &stdout, &stderr)
		}
	}
	return output{stdout.String(), stderr.String()}
}

func (o *operator) hides(printed output, secrets ...string) {
	o.t.Helper()
	for _, secret := range secrets {
		if strings.Contains(printed.stdout+printed.stderr, secret) {
			o.t.Errorf("%q shows in\n%s%s", secret, printed.stdout, printed.stderr)
		}
	}
}

func (o *operator) want(got, want any) {
	o.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		o.t.Errorf("-want +got:\n%s", diff)
	}
}

func (o *operator) listed(flags string) (names []string) {
	o.t.Helper()
	var rows []struct{ Name string }
	o.want(json.Unmarshal([]byte(o.nubes("instance list --json "+flags, 0).stdout), &rows), nil)
	for _, row := range rows {
		names = append(names, row.Name)
	}
	return names
}

func (o *operator) now(uid string) sandbox.Instance {
	instance, _ := o.Instance(uid)
	return instance
}

// shop makes the PostgreSQL cluster "db", with the user app and its database orders, and "store" for its backups.
func (o *operator) shop() (db, store string) {
	store = must(o.Create("s3", "store", sandbox.Params{"displayName": "store"}))
	db = must(o.Create("postgres", "db", sandbox.Params{
		"backupConfiguration": map[string]any{"s3Uid": store, "incrementCount": 0},
		"postgresConf":        map[string]any{"log_connections": "off", "log_disconnections": "off", "max_connections": 100},
		"mtlsConfiguration":   map[string]any{"certCA": "", "certServer": ""},
		"accessConfiguration": map[string]any{"masterIpSpace": "no-needed", "slaveIpSpace": "no-needed"},
	}))
	o.want(o.Run(db, "create_user", sandbox.Params{"username": "app", "role": "ddl_user"}), nil)
	o.want(o.Run(db, "create_database", sandbox.Params{"dbName": "orders", "dbOwner": "app"}), nil)
	return db, store
}

func (o *operator) cache(name string) string { return must(o.Put("redis", name, nil)) }
