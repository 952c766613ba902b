package specsync_test

import (
	"context"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	embedded "terraform.local/nubes/catalog"
	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/spec"
	"terraform.local/nubes/internal/specsync"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got the error %v, want %q in it", err, text)
	}
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("-want +got:\n%s", difference)
	}
}

// canned maps a path below the base to its answer, or to a bare status.
type canned map[string]any

// connect serves a sandbox, except for the canned paths.
func connect(t *testing.T, options sandbox.Options, answers canned) *deck.Client {
	t.Helper()
	cloud, err := sandbox.New(options)
	check(t, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			t.Errorf("sync sent %s %s", r.Method, r.URL)
		}
		switch answer := answers[strings.TrimPrefix(r.URL.Path, sandbox.BasePath)].(type) {
		case int:
			w.WriteHeader(answer)
		case string:
			_, _ = w.Write([]byte(answer))
		default:
			cloud.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	client, err := deck.New(deck.Config{Endpoint: server.URL + sandbox.BasePath, Token: "token", UnauthorizedWait: time.Nanosecond, Backoff: func(int) time.Duration { return 0 }})
	check(t, err)
	return client
}

func contents(t *testing.T, fsys fs.FS) map[string]string {
	t.Helper()
	files := map[string]string{}
	check(t, fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var content []byte
			content, err = fs.ReadFile(fsys, name)
			files[name] = string(content)
		}
		return err
	}))
	return files
}

func builtinFiles(t *testing.T) map[string]string {
	services, err := fs.Sub(embedded.Files, "services")
	check(t, err)
	return contents(t, services)
}

func folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	return dir
}

func offering(t *testing.T, sources ...string) (options sandbox.Options) {
	for _, source := range sources {
		service, err := spec.Parse("new.yaml", []byte(source))
		check(t, err)
		options.Services = append(options.Services, service)
	}
	return options
}

func skipped(notes []specsync.Note) (ids []int) {
	for _, note := range notes {
		if note.Skipped {
			ids = append(ids, note.ServiceID)
		}
	}
	return ids
}

func TestSyncFromTheSandboxReproducesTheCatalog(t *testing.T) {
	for name, options := range map[string]sandbox.Options{
		"plain":               {},
		"with faults":         {Faults: 0.1, Seed: 3},
		"with a service list": {Quirks: []sandbox.Quirk{sandbox.ServiceList, sandbox.BrowsersOnly}},
		"with forms only":     {Quirks: []sandbox.Quirk{sandbox.NoCatalogPaths}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "new", "specs")
			report, err := specsync.Sync(t.Context(), connect(t, options, nil), dir, nil)
			check(t, err)
			same(t, contents(t, os.DirFS(dir)), builtinFiles(t))
			same(t, skipped(report.Notes), []int{23, 27, 32, 97, 100, 110, 112, 113, 114, 117})

			overlaid, err := catalog.Load(dir)
			check(t, err)
			for _, service := range overlaid.Services {
				same(t, service.Additions, nil)
			}
		})
	}
}

func TestNamesAndVolatileDefaultsAreFoundWithoutTheOldSpecs(t *testing.T) {
	snapshot, err := specsync.Fetch(t.Context(), connect(t, sandbox.Options{Quirks: []sandbox.Quirk{sandbox.ServiceList}}, nil), nil, nil)
	check(t, err)
	files := map[string]string{}
	for _, service := range snapshot.Services {
		content, err := spec.Marshal(service)
		check(t, err)
		files[service.FileName()] = string(content)
	}
	same(t, files, builtinFiles(t))
}

func TestAnUntidyAnswerGivesACleanSpecWithNoSecret(t *testing.T) {
	client := connect(t, sandbox.Options{}, canned{
		"/services/500": `{"SVC":{"SVCID":"500","SVCSHORT":"../MessageQueue","SVC":"Очередь &quot;MQ&quot;",
			"OPERATIONS":[{"SVCOPERATIONID":"5001","OPERATION":"create_topic"},{"svcOperationId":5000.0,"operation":"create"}]}}`,
		"/serviceOperation/5001": `{"svcOperation":{"operation":"create_topic"}}`,
		"/serviceOperation/5000": `{"svcOperation":{"operation":"create","cfsParams":[
			{"svcOperationCfsParamId":7,"svcOperationCfsParam":"size","dataType":"Integer &gt; 0","isRequired":1,"defaultValue":5,
			 "MINVALUE":"1","maxValue":1e7,"maxlength":"","refSvcId":0,"regex":"null","dataDescriptor":""},
			{"svcOperationCfsParamId":1,"svcOperationCfsParam":"flagged","isSensitive":true,"defaultValue":"planted"},
			{"svcOperationCfsParamId":2,"svcOperationCfsParam":"adminPassword","defaultValue":"planted"},
			{"svcOperationCfsParamId":3,"svcOperationCfsParam":"env","dataType":"json","defaultValue":{"db":{"API_KEY":"planted"}}},
			{"svcOperationCfsParamId":4,"svcOperationCfsParam":"users","dataType":"array-map-fixed","defaultValue":"[{\"pin\":\"planted\"}]",
			 "dataDescriptor":{"pin":{"isSensitive":"true","defaultValue":""}}},
			{"svcOperationCfsParamId":5,"svcOperationCfsParam":"source","defaultValue":"https://me:planted@git.example.com/app"},
			{"svcOperationCfsParamId":6,"svcOperationCfsParam":"needToken","dataType":"boolean","defaultValue":true,"valueList":[false,true]}]}}`,
	})
	dir := t.TempDir()
	_, err := specsync.Sync(t.Context(), client, dir, []int{500})
	check(t, err)
	same(t, contents(t, os.DirFS(dir)), map[string]string{"500_message_queue.yaml": `format_version: 1
name: message_queue
service_id: 500
service_display_name: Очередь "MQ"
service_short_name: ../MessageQueue
operations:
  - name: create
    id: 5000
    kind: instance
    action: create
    params:
      - {id: 1, code: flagged, volatile_default: true, is_sensitive: true}
      - {id: 2, code: adminPassword, volatile_default: true}
      - {id: 3, code: env, data_type: json, volatile_default: true}
      - id: 4
        code: users
        data_type: array-map-fixed
        volatile_default: true
        sub_params:
          - {id: 0, code: pin, is_sensitive: true}
      - {id: 5, code: source, volatile_default: true}
      - {id: 6, code: needToken, data_type: boolean, default: "true", value_list: ["false", "true"]}
      - {id: 7, code: size, data_type: integer > 0, required: true, default: "5", minvalue: 1, maxvalue: 10000000}
  - name: create_topic
    id: 5001
    kind: subresource
    action: create
    subresource: topic
    params: []
`})
}

func TestNamesNeitherClashNorChange(t *testing.T) {
	client := connect(t, offering(t,
		`{name: a, service_id: 23, service_short_name: vcVm, operations: [{name: create, id: 5023}]}`,
		`{name: b, service_id: 27, service_short_name: vcVm, operations: [{name: create, id: 5027}]}`,
		`{name: c, service_id: 32, service_short_name: Очередь, operations: [{name: create, id: 5032}]}`,
		`{name: d, service_id: 91, service_short_name: valkey, operations: [{name: create, id: 5091}]}`,
		`{name: e, service_id: 97, service_short_name: postgresUser, operations: [{name: create, id: 5097}]}`,
		`{name: f, service_id: 100, service_short_name: 1c, operations: [{name: create, id: 5100}]}`,
		`{name: g, service_id: 110, operations: [{name: restart, id: 5110}]}`,
	), canned{"/services/112": http.StatusForbidden})
	report, err := specsync.Sync(t.Context(), client, t.TempDir(), []int{112, 110, 100, 97, 91, 32, 27, 23, 23})
	check(t, err)
	var names []string
	for _, service := range report.Services {
		names = append(names, service.Name)
	}
	same(t, names, []string{"vc_vm", "vc_vm_27", "service_32", "redis", "postgres_user_97", "service_1c"})
	same(t, skipped(report.Notes), []int{110, 112})
}

func TestSyncUpdatesAFolderInPlace(t *testing.T) {
	const queue = `{name: my_queue, service_id: 500, service_short_name: queue, operations: [{name: create, id: 5000}]}`
	kept := map[string]string{
		"overrides/redis.yaml": "summary: Mine.",
		"services/notes.txt":   "mine",
		"services/gone.yaml":   `{name: gone, service_id: 600, operations: [{name: create, id: 6000}]}`,
	}
	files := maps.Clone(kept)
	files["services/queue.yml"] = queue
	files["services/Redis.yaml"] = `{name: redis, service_id: 91, operations: [{name: create, id: 1}]}`
	dir, client := folder(t, files), connect(t, offering(t, queue), nil)

	report, err := specsync.Sync(t.Context(), client, dir, nil)
	check(t, err)
	same(t, len(report.Written), 37)
	after := contents(t, os.DirFS(dir))
	same(t, len(after), 37+len(kept))
	same(t, after["services/Redis.yaml"], builtinFiles(t)["91_redis.yaml"])
	same(t, strings.HasPrefix(after["services/queue.yml"], "format_version: 1\nname: my_queue\n"), true)
	for name, content := range kept {
		same(t, after[name], content)
	}
	report, err = specsync.Sync(t.Context(), client, dir, []int{91, 500})
	check(t, err)
	same(t, len(report.Written), 0)
}

func TestAFailedSyncLeavesTheFolderAsItWas(t *testing.T) {
	const twins = `{"svcOperation":{"operation":"create","cfsParams":[
		{"svcOperationCfsParamId":1,"svcOperationCfsParam":"dbName"},{"svcOperationCfsParamId":2,"svcOperationCfsParam":"db_name"}]}}`
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, failure := range []struct {
		want    string
		options sandbox.Options
		answers canned
		files   map[string]string
		stopped bool
	}{
		{want: "reading service 90: operation modify (48)", answers: canned{"/serviceOperation/48": http.StatusBadGateway}},
		{want: "403", answers: canned{"/services/90": http.StatusForbidden}},
		{want: "not whole JSON", answers: canned{"/services/90": "<html>"}},
		{want: "would both be called db_name", answers: canned{"/serviceOperation/19": twins}},
		{want: "the token was not accepted", options: sandbox.Options{Token: "another"}},
		{want: "has none of the services", options: sandbox.Options{Quirks: []sandbox.Quirk{sandbox.NoCatalogPaths, sandbox.OtherIDs}}},
		{want: "mkdocs.yml:1", files: map[string]string{"mkdocs.yml": "site_name: mine"}},
		{want: "another service", files: map[string]string{"90_postgres.yaml": `{name: a, service_id: 600, operations: [{name: create, id: 1}]}`}},
		{want: "is a directory", files: map[string]string{"90_postgres.yaml/file": ""}},
		{want: "canceled", stopped: true},
	} {
		files := map[string]string{"1_dummy.yaml": `{name: dummy, service_id: 1, operations: [{name: create, id: 18}]}`}
		maps.Copy(files, failure.files)
		dir, ctx := folder(t, files), t.Context()
		if failure.stopped {
			ctx = cancelled
		}
		_, err := specsync.Sync(ctx, connect(t, failure.options, failure.answers), dir, []int{1, 12, 90})
		wantError(t, err, failure.want)
		same(t, contents(t, os.DirFS(dir)), files)
	}
}

func TestAKnownIDThatNowNamesAnotherServicesFormIsNotTrusted(t *testing.T) {
	builtin, err := spec.ReadDir(embedded.Files, "services")
	check(t, err)
	for _, form := range []string{
		`{"svcOperation":{"operation":"modify","cfsParams":[]}}`,
		`{"svcOperation":{"operation":"create","cfsParams":[{"svcOperationCfsParamId":1,"svcOperationCfsParam":"other"}]}}`,
	} {
		client := connect(t, sandbox.Options{}, canned{"/services/111": http.StatusNotFound, "/serviceOperation/45": form})
		snapshot, err := specsync.Fetch(t.Context(), client, builtin, []int{13, 111})
		check(t, err)
		same(t, skipped(snapshot.Notes), []int{111})
	}
}
