package provider_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tftest"
)

// The canary has characters that each encoding changes. Its stem survives all but base64.
const (
	canaryStem   = "canary7Qx2"
	canaryNumber = "73914682"
)

// canaryFor writes the attribute of a secret or a free text, and returns the texts in it that must not be shown.
func canaryFor(t *catalog.ResourceType, leaf *catalog.Param) (value, canary string) {
	canary = canaryStem + "/<&>+" + t.Name + "." + leaf.Name
	switch {
	case leaf.Kind == catalog.Int:
		return canaryNumber, canaryNumber
	case leaf.Kind == catalog.String:
		return fmt.Sprintf("%q", "#cloud-config,"+canary), canary
	case !leaf.Repeated:
		return fmt.Sprintf("{ PLAIN = %q }", canary), canary
	}
	var members []string
	for _, member := range leaf.Members {
		if member.Sensitive() {
			value, canary = canaryFor(t, member)
			members = append(members, member.Name+" = "+value)
		} else if member.Required {
			members = append(members, set(member.Name, append(member.Choices, map[bool]string{true: "true", false: "1"}[member.Kind == catalog.Bool])[0]))
		}
	}
	return "[{ " + strings.Join(members, ", ") + " }]", canary
}

func encodings(text string) []string {
	asJSON, _ := json.Marshal(text)
	return []string{text, string(asJSON), html.EscapeString(text), url.QueryEscape(text), base64.StdEncoding.EncodeToString([]byte(text))}
}

// echo makes the first job of each kind that is given a canary report failure, with all its values in every encoding.
func (g *gate) echo(c *cloud) (echoed func() int) {
	var mu sync.Mutex
	posted, failing := map[string][]string{}, map[string]string{}
	g.answer.Store(new(func(w http.ResponseWriter, r *http.Request) bool {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		answer := httptest.NewRecorder()
		c.ServeHTTP(answer, r)
		mu.Lock()
		defer mu.Unlock()
		var value struct{ InstanceOperationUID, ParamValue string }
		if json.Unmarshal(body, &value) == nil && strings.Contains(value.ParamValue, canaryStem) {
			uid := strings.ToLower(value.InstanceOperationUID)
			posted[uid] = append(posted[uid], value.ParamValue)
			posted[uid] = append(posted[uid], catalog.Strings(catalog.Open(value.ParamValue))...)
		}
		document, _ := catalog.Open(answer.Body.String()).(map[string]any)
		uid := strings.ToLower(filepath.Base(r.URL.Path))
		if job, _ := document["instanceOperation"].(map[string]any); job["dtFinish"] != nil && posted[uid] != nil {
			if instance := catalog.Text(job["instanceUid"]); failing[instance] == "" || failing[instance] == uid {
				failing[instance], job["isSuccessful"], job["errorLog"] = uid, false, "echoed:"
				for _, text := range posted[uid] {
					job["errorLog"] = catalog.Text(job["errorLog"]) + " " + strings.Join(encodings(text), " ")
				}
				answer.Body = bytes.NewBufferString(catalog.FormatJSON(document))
			}
		}
		w.Header().Set("Location", answer.Header().Get("Location"))
		w.WriteHeader(answer.Code)
		_, _ = w.Write(answer.Body.Bytes())
		return true
	}))
	return func() int {
		mu.Lock()
		defer mu.Unlock()
		return len(failing)
	}
}

func TestACanaryInEverySecretAndFreeTextIsShownNowhere(t *testing.T) {
	t.Parallel()
	services, err := catalog.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	c := newCloud(t, sandbox.Options{})
	g := newGate(c)
	w := tftest.New(t, tftest.AnyCLI(t), g.endpoint)
	store := c.put("k8s_openbao", "store", nil)
	c.must(c.Run(store, "create_kv", sandbox.Params{"kvName": "apps"}))
	w.Config(readFile(t, "testdata/estate.tf") + child("k8s_openbao_secrets", "it", set("k8s_openbao_id", store), `kv_name = "apps"`) +
		child("mariadb_user", "it", set("mariadb_id", c.put("mariadb", "users", nil)), `username = "app"`))
	var overrides string
	var targets []string
	hidden := []string{canaryStem}
	for _, kind := range services.ResourceTypes() {
		var lines []string
		for _, leaf := range kind.Params.Leaves() {
			if !leaf.Confidential() {
				continue
			}
			value, canary := canaryFor(kind, leaf)
			if leaf.NeedsJSON() {
				value = "jsonencode(" + value + ")"
			}
			hidden = append(hidden, encodings(canary)...)
			if group, member, nested := strings.Cut(kind.Params.Label(leaf.Path), "."); nested {
				lines = append(lines, fmt.Sprintf("%s = { %s = %s }", group, member, value))
			} else {
				lines = append(lines, leaf.Name+" = "+value)
			}
		}
		if lines != nil {
			overrides, targets = overrides+child(kind.Name, "it", lines...), append(targets, "-target=nubes_"+kind.Name+".it")
		}
	}
	w.Write("canary_override.tf", overrides)
	w.Init()
	echoed := g.echo(c)
	w.Setenv("TF_LOG_PROVIDER", "TRACE")
	w.Setenv("TF_LOG_PATH", w.Path("trace.log"))
	w.Setenv("NUBES_TRACE_FILE", w.Path("exchanges.jsonl"))
	run := func(args ...string) tftest.Result {
		result := w.Run(append(args, targets...)...)
		wantNone(t, args[0], result.Stdout+result.Stderr, hidden...)
		return result
	}
	failed := run("apply", "-auto-approve", "-json")
	failed.Diagnostics().WantError(t, "echoed:", "(sensitive)")
	wantEqual(t, "the count of jobs that echoed", echoed(), len(targets))
	entries, _ := filepath.Glob(w.Path(".terraform/nubes-journal/*.json"))
	wantEqual(t, "whether the journal has entries", len(entries) > 0, true)
	for _, entry := range entries {
		wantNone(t, "the journal", readFile(t, entry), hidden...)
	}

	w.Succeeds(run("apply", "-auto-approve", "-no-color"))
	w.Succeeds(run("plan", "-detailed-exitcode"))
	w.Succeeds(run("plan", "-destroy", "-no-color"))
	wantNone(t, "show", w.Succeeds(w.Run("show", "-no-color")).Stdout, hidden...)
	wantNone(t, "the log", w.Read("trace.log"), hidden...)
	wantNone(t, "the trace", w.Read("exchanges.jsonl"), hidden...)
}
