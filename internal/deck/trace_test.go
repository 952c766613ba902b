package deck

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"terraform.local/nubes/catalog"
	"terraform.local/nubes/internal/deck/trace"
	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/spec"
)

// tracing returns a client, and a function that reads its trace.
func tracing(t *testing.T, endpoint string) (*Client, func() string) {
	file := filepath.Join(t.TempDir(), "trace.jsonl")
	client := must(New(Config{Endpoint: endpoint, Token: testToken, TraceFile: file, Backoff: noPause, UnauthorizedWait: time.Nanosecond}))
	return client, func() string { return string(must(os.ReadFile(file))) }
}

func wantNothingPlanted(t *testing.T, text string, others ...string) {
	t.Helper()
	for line := range strings.Lines(strings.ToLower(text)) {
		for _, planted := range append(others, "planted", "127.0.0.1", "424242424") {
			if strings.Contains(line, strings.ToLower(planted)) {
				t.Fatalf("%q shows in %s", planted, line)
			}
		}
	}
}

// planted fills every parameter. The words look like the platform's own keys, and the client is told of none.
func planted(params []spec.Param) map[string]any {
	values := map[string]any{}
	for _, param := range params {
		word := "planted" + param.Code
		switch kind := param.DataType; {
		case kind == "map-fixed":
			values[param.Code] = planted(param.SubParams)
		case kind == "array-map-fixed":
			values[param.Code] = []any{planted(param.SubParams)}
		case kind == "map", kind == "json":
			values[param.Code] = map[string]any{word + "Key": word, "operation": word, "state": map[string]any{"plantedInner": 424242424}}
		case kind == "array":
			values[param.Code] = []any{word}
		case strings.HasPrefix(kind, "integer"):
			values[param.Code] = 424242424
		default:
			values[param.Code] = word
		}
	}
	return values
}

func TestNothingOfTheUsersReachesATrace(t *testing.T) {
	for _, quirks := range [][]sandbox.Quirk{nil, {sandbox.TextValues, sandbox.PlainVault, sandbox.OldOutputs, sandbox.ErrorTitles}} {
		cloud := must(sandbox.New(sandbox.Options{Quirks: quirks}))
		client, read := tracing(t, serve(t, cloud)+sandbox.BasePath)
		var private []string
		for _, service := range must(spec.ReadDir(catalog.Files, "services")) {
			uid := must(cloud.Put(service.Name, "planted"+service.Name, planted(service.Operation("create").Params)))
			for _, operation := range service.Operations {
				if operation.Kind == spec.KindSubresource && (operation.Action == "create" || operation.Action == "add") {
					same(t, operation.Name, cloud.Force(uid, operation.Name, planted(operation.Params)), nil)
				}
			}
			for _, field := range must(client.Instance(t.Context(), uid)).Vault.Fields {
				if value := must(client.Secret(t.Context(), uid, field)); len(value) > 12 {
					private = append(private, value)
				}
			}
			private = append(private, uid, createWithPlanted(t.Context(), client, service))
		}
		must(client.Instances(t.Context(), Filter{Name: "planted"}))
		text := read()
		wantNothingPlanted(t, text, private...)
		for _, kept := range []string{`"svcOperationCfsParam":"string=clusterConfiguration"`, `"explainedStatus":"string=running"`, `"internalMaster":"string"`, `"status":400`} {
			same(t, "the trace holds "+kept, strings.Contains(text, kept), true)
		}
	}
}

// createWithPlanted goes through every step of a create. The platform refuses many of the values, and echoes them.
func createWithPlanted(ctx context.Context, client *Client, service *spec.Service) (draft string) {
	draft = must(client.Draft(ctx, must(client.CreatePlaceholder(ctx, service.ID, "planted new", "planted note")), "create"))
	values := planted(service.Operation("create").Params)
	for _, field := range must(client.Form(ctx, draft)) {
		_ = client.PostParam(ctx, draft, field.ID, string(textOf(must(json.Marshal(values[field.Code])))))
	}
	must(client.Form(ctx, draft))
	must(client.PostedParams(ctx, draft))
	_, _ = client.Validate(ctx, draft), client.Run(ctx, draft)
	must(client.OperationWithLogs(ctx, draft))
	return draft
}

func TestSurprisingAnswersReachATraceWithoutTheUsersWords(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, kept string
	}{
		{200, `{"instance":{"displayName":"planted-db","explainedStatus":"Обновляется (planted-db, planted)"}}`, `string=Обновляется (…, …)`},
		{200, `{"instance":{"displayName":"plantedDb","operation":"plantedDb","state":{"out":{"plantedDb":1,"vmAddress":"192.0.2.1"}}}}`, `"vmAddress":"string:address"`},
		{200, `{"instance":{"state":{"out":{"planted.example.com":1,"net":{"plantedNet":1},"users":{"master":1}}}}}`, `"users":{"*":"number"}`},
		{200, `{"instance":{"state":{"params":{"jsonEnv":"{\"PLANTED\":\"planted\"}","operation":"planted","total":424242}}}}`, `"total":"number"`},
		{200, `{"plantedUser":{"password":"x"},"name":"plantedUser"}`, `"*":{"password":"string"}`},
		{400, `{"errors":{"plantedKey":["planted is not unique"]},"operation":"planted"}`, `"phrases":["not unique"]`},
		{403, `<html>planted</html>`, `"body":"html"`},
		{200, strings.Repeat(`{"a":`, 5000) + `"planted"` + strings.Repeat(`}`, 5000), `"deep"`},
	} {
		client, read := tracing(t, serve(t, says(c.status, c.body, "Location", "/planted/planted", "Set-Cookie", "planted")))
		_, _ = client.Instance(t.Context(), "planted")
		_, _ = client.Secret(t.Context(), "planted", "plantedField")
		wantNothingPlanted(t, read())
		if !strings.Contains(read(), c.kept) {
			t.Errorf("want %s in %s", c.kept, read())
		}
	}
}

func TestClientsShareATraceFile(t *testing.T) {
	config := Config{Endpoint: serve(t, gives(someInstance)), Token: testToken, TraceFile: filepath.Join(t.TempDir(), "trace.jsonl")}
	var clients sync.WaitGroup
	for range 20 {
		clients.Go(func() { same(t, "read", readOne(t, must(New(config))), nil) })
	}
	clients.Wait()
	routes := map[string]int{}
	skipped := must(trace.Read(strings.NewReader(string(must(os.ReadFile(config.TraceFile)))), func(e trace.Exchange) {
		routes[fmt.Sprint(e.Route(), " ", e.Status)]++
	}))
	same(t, "lines", []any{routes, skipped}, []any{map[string]int{"GET /instances/{uid} 200": 20}, 0})

	config.TraceFile = filepath.Join(t.TempDir(), "absent", "trace.jsonl")
	_, err := New(config)
	wantError(t, err, TraceFileVariable, "absent")
}
