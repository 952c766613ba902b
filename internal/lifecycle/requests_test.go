package lifecycle

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/sandbox"
)

var update = flag.Bool("update", false, "write testdata/create-requests.txt")

// overhear writes down every request from now on. A posted value is written after its parameter's code.
func (w *world) overhear(service *catalog.Service, transcript *strings.Builder) {
	codes := map[int]string{}
	for _, operation := range service.Spec.Operations {
		for _, param := range operation.Params {
			codes[param.ID] = param.Code
		}
	}
	w.intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		var post struct {
			Draft string `json:"instanceOperationUid"`
			ID    int    `json:"svcOperationCfsParamId"`
			Value string `json:"paramValue"`
		}
		strict := json.NewDecoder(bytes.NewReader(body))
		strict.DisallowUnknownFields()
		if strict.Decode(&post) == nil && post.ID != 0 {
			body = fmt.Appendf(nil, "%d %s=%s", post.ID, codes[post.ID], post.Value)
		}
		fmt.Fprintln(transcript, strings.TrimSpace(r.Method+" "+strings.TrimPrefix(r.URL.RequestURI(), sandbox.BasePath)+" "+string(body)))
		return false
	})
}

var (
	anyUUID       = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	creationToken = regexp.MustCompile(`token: [A-Z2-7]{26}`)
	// The sandbox's forms end some defaults in a random part.
	randomPart = regexp.MustCompile(`\br[a-z2-7]{7}\b`)
)

func TestADefaultCreateOfEachServiceMakesExactlyTheseRequests(t *testing.T) {
	t.Parallel()
	var all strings.Builder
	for _, service := range services.Services {
		inWorld(t, sandbox.Options{}, func(w *world) {
			f, pr := exampleOf(service.Type()), w.project()
			pr.settle(f[:len(f)-1])
			maps.DeleteFunc(f.last().Values, func(path string, _ plan.Value) bool {
				leaf := service.Type().Params.Find(path)
				return !leaf.MustBeSet() && !leaf.IsReference()
			})
			var transcript strings.Builder
			w.overhear(service, &transcript)
			record, err := w.run().apply(resolve(f.last().Desired, pr.records), nil)
			w.must(err)
			text := anyUUID.ReplaceAllStringFunc(transcript.String(), func(uid string) string {
				if instance, found := w.Instance(uid); found {
					return "<" + instance.Name + ">"
				} else if uid == catalog.NilUUID {
					return uid
				}
				return "<operation>"
			})
			text = randomPart.ReplaceAllStringFunc(creationToken.ReplaceAllString(text, "token: <token>"), func(word string) string {
				if word == "replicas" || word == "rabbitmq" {
					return word
				}
				return "<random>"
			})
			fmt.Fprintf(&all, "# %s\n%s\n", service.Name, text)
			created, _ := w.Instance(record.UID)
			w.wantWholeForm(service.Operation(catalog.Create), created.Operations[0].Sent)
			w.gateway.Store(nil)
			pr.store(f.last().address, record)
			pr.settle(f)
			wantEqual(w.t, "what ran", w.history(record.UID), fmt.Sprint(created.Status, created.Ran()))
		})
	}
	const golden = "testdata/create-requests.txt"
	if *update {
		if err := os.WriteFile(golden, []byte(all.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(golden)
	if diff := cmp.Diff(string(want), all.String()); err != nil || diff != "" {
		t.Errorf("%v (-want +got; -update accepts it):\n%s", err, diff)
	}
}

// wantWholeForm checks what every client that is known to work does: it leaves out no parameter, and no member of a group.
func (w *world) wantWholeForm(create *catalog.Operation, sent map[string]string) {
	w.t.Helper()
	for _, param := range create.Params {
		text, posted := sent[param.Code]
		if !posted {
			w.t.Errorf("%s is not posted", param.Path)
		}
		members, _ := catalog.Open(text).(map[string]any)
		for _, member := range param.Members {
			if param.Kind == catalog.Object && members[member.Code] == nil {
				w.t.Errorf("%s is not posted", member.Path)
			}
		}
	}
}
