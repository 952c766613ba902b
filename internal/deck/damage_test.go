package deck

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/spec"
)

// dropped stands for a field that is left out.
type dropped struct{}

var otherTypes = []any{dropped{}, nil, "", "planted", json.Number("7"), true, []any{}, []any{"planted"}, map[string]any{}, map[string]any{"planted": "planted"}}

// damages calls visit with every copy of a document that has one field dropped, or changed to another type.
// It does not go into the values of the fields in opaque, which the client hands on as they came.
func damages(value any, path string, visit func(path string, with, damaged any)) {
	opaque := []string{"params", "out", "dataDescriptor"}
	switch value := value.(type) {
	case []any:
		for i, item := range value[:min(len(value), 2)] {
			damages(item, path, func(path string, with, damaged any) {
				visit(path, with, slices.Replace(slices.Clone(value), i, i+1, damaged))
			})
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			put := func(path string, with, member any) {
				copied := maps.Clone(value)
				copied[key] = member
				if member == any(dropped{}) {
					delete(copied, key)
				}
				visit(path, with, copied)
			}
			inner := strings.TrimPrefix(path+"."+key, ".")
			for _, other := range otherTypes {
				if reflect.TypeOf(other) != reflect.TypeOf(value[key]) {
					put(inner, other, other)
				}
			}
			if !slices.Contains(opaque, key) {
				damages(value[key], inner, put)
			}
		}
	}
}

// facts is what callers decide by, as text. An empty fact is one that the result does not claim to know.
type facts map[string]string

func known[T comparable](value T) string {
	if value == *new(T) {
		return ""
	}
	return fmt.Sprint(value)
}

func instanceFacts(all facts, prefix string, i *Instance) facts {
	shown := func(isShown bool, value any) string { return lacks(isShown, fmt.Sprint(value)) }
	// Without its UUID or its name, an instance would be lost, so these are never unknown.
	all[prefix+"uid"], all[prefix+"named"] = "uid "+i.UID, fmt.Sprint(i.Name != "")
	all[prefix+"service"], all[prefix+"phase"] = known(i.ServiceID), known(i.Phase)
	all[prefix+"gone"] = fmt.Sprint(i.Phase == PhaseDeleted)
	all[prefix+"params"], all[prefix+"out"] = shown(i.Params != nil, i.Params), shown(i.Out != nil, i.Out)
	all[prefix+"vault"], all[prefix+"operations"] = shown(i.Vault.Fields != nil, i.Vault.Fields), shown(i.Operations != nil, i.Operations)
	return all
}

// validOtherwise holds the damages that give another valid answer, which no client can tell from the truth.
var validOtherwise = []string{
	// One name, as a list in a string.
	"instance.state.vault.fields planted",
	// A time or a result where there was none, or another result.
	"instanceOperation.dtStart planted", "instanceOperation.dtFinish planted",
	"instanceOperation.submitResult planted", "instanceOperation.submitResult 7",
}

func TestADamagedAnswerGivesTheRightResultOrAClearError(t *testing.T) {
	cloud, ctx := must(sandbox.New(sandbox.Options{Quirks: []sandbox.Quirk{sandbox.ServiceList}})), t.Context()
	server, suspended := must(cloud.Create("redis", "one", nil)), must(cloud.Create("redis", "two", nil))
	same(t, "suspending", cloud.Run(suspended, "suspend", nil), nil)
	client := must(New(Config{Endpoint: "http://127.0.0.1:1" + sandbox.BasePath, Token: testToken, Backoff: noPause}))
	client.http.Transport = inProcess(cloud.ServeHTTP)
	done, draft := must(client.Draft(ctx, server, "reconcile")), must(client.Draft(ctx, server, "modify"))
	same(t, "run", client.Run(ctx, done), nil)
	cloud.NextJob("reconcile", sandbox.Fails)
	failed := must(client.Draft(ctx, server, "reconcile"))
	same(t, "run", client.Run(ctx, failed), nil)
	field := must(client.Form(ctx, draft))[0]
	same(t, "post", client.PostParam(ctx, draft, field.ID, cloud.Find("redis", "one")[0].Param(field.Code)), nil)
	modify := must(client.Operation(ctx, draft)).DefinitionID

	instance := func(uid string) func() (facts, error) {
		return reading(ctx, uid, client.Instance, func(i *Instance) facts { return instanceFacts(facts{}, "", i) })
	}
	operation := func(uid string) func() (facts, error) {
		return reading(ctx, uid, client.Operation, func(o *Operation) facts {
			all := facts{"instance": o.InstanceUID, "name": o.Name, "started": fmt.Sprint(o.Started), "rejected": fmt.Sprint(o.Rejected), "finished": known(o.Finished)}
			if o.Finished {
				all["succeeded"] = fmt.Sprint(o.Succeeded)
			} else {
				all["succeeded"] = ""
			}
			return all
		})
	}
	for name, read := range map[string]func() (facts, error){
		"running instance": instance(server), "suspended instance": instance(suspended),
		"draft": operation(draft), "finished job": operation(done), "failed job": operation(failed),
		"listing": reading(ctx, Filter{ServiceID: must(client.Instance(ctx, server)).ServiceID}, client.Instances, func(found []*Instance) facts {
			all := facts{"count": fmt.Sprint(len(found))}
			for _, i := range found {
				instanceFacts(all, i.UID, i)
			}
			return all
		}),
		"form": reading(ctx, draft, client.Form, func(form []Field) facts {
			all := facts{"count": fmt.Sprint(len(form))}
			for _, field := range form {
				all[field.Code] = fmt.Sprint("id ", field.ID)
			}
			return all
		}),
		"posted values": reading(ctx, draft, client.PostedParams, func(posted map[string]Posted) facts {
			return facts{"codes": fmt.Sprint(slices.Sorted(maps.Keys(posted)))}
		}),
		"service": reading(ctx, 1, client.Service, func(s *spec.Service) facts { return facts{"operations": fmt.Sprint(s.Operations)} }),
		"definition": reading(ctx, modify, client.Definition, func(o spec.Operation) facts {
			all := facts{}
			for _, param := range o.Params {
				all[param.Code] = fmt.Sprint("id ", param.ID)
			}
			return all
		}),
		"services": reading(ctx, 0, func(ctx context.Context, _ int) ([]int, error) { return client.ServiceIDs(ctx) },
			func(ids []int) facts { return facts{"ids": fmt.Sprint(ids)} }),
	} {
		t.Run(name, func(t *testing.T) { damageEachField(t, client, cloud, read) })
	}
}

func reading[A, R any](ctx context.Context, argument A, call func(context.Context, A) (R, error), summary func(R) facts) func() (facts, error) {
	return func() (facts, error) {
		result, err := call(ctx, argument)
		if err != nil {
			return nil, err
		}
		return summary(result), nil
	}
}

// damageEachField spoils the answer to read's first request, each time that it is made, in every way in turn.
func damageEachField(t *testing.T, client *Client, cloud http.Handler, read func() (facts, error)) {
	var address string
	var original, damaged any
	client.http.Transport = inProcess(func(w http.ResponseWriter, r *http.Request) {
		if address == "" {
			recorder := httptest.NewRecorder()
			cloud.ServeHTTP(recorder, r)
			same(t, "the answer", unmarshal(recorder.Body.Bytes(), &original), nil)
			address, damaged = r.URL.String(), original
		}
		if r.URL.String() == address {
			_ = json.NewEncoder(w).Encode(damaged)
		} else {
			cloud.ServeHTTP(w, r)
		}
	})
	truth := must(read())
	damages(original, "", func(path string, with, document any) {
		damaged = document
		got, err := read()
		if err != nil {
			last := path[strings.LastIndexByte(path, '.')+1:]
			if text := err.Error(); !strings.Contains(text, last) || !strings.Contains(text, TraceFileVariable) || strings.Contains(text, "planted") {
				t.Errorf("%s as %#v: the error is not clear: %v", path, with, err)
			}
			return
		}
		want := maps.Clone(truth)
		for fact, value := range got {
			if value == "" {
				want[fact] = ""
			}
		}
		if diff := cmp.Diff(want, got); diff != "" && !slices.Contains(validOtherwise, fmt.Sprint(path, " ", with)) {
			t.Errorf("%s as %#v: a wrong result (-want +got):\n%s", path, with, diff)
		}
	})
}
