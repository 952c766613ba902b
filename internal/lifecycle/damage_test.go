package lifecycle

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/sandbox"
)

// dropped stands for a field that is left out.
type dropped struct{}

// damage is one field of the answers to one kind of read, and what comes in its place.
type damage struct {
	route, path string
	with        any
}

// spoil returns a document with the damage done, in every item of a list.
func spoil(document any, path []string, with any) any {
	switch document := document.(type) {
	case []any:
		for i, item := range document {
			document[i] = spoil(item, path, with)
		}
	case map[string]any:
		switch member, there := document[path[0]]; {
		case !there:
		case len(path) > 1:
			document[path[0]] = spoil(member, path[1:], with)
		case with == any(dropped{}):
			delete(document, path[0])
		case reflect.TypeOf(with) != reflect.TypeOf(member) && member != nil:
			document[path[0]] = with
		}
	}
	return document
}

// pathsIn lists the fields of a document. The parameters have a test of their own.
func pathsIn(document any, prefix string, paths map[string]bool) {
	switch document := document.(type) {
	case []any:
		for _, item := range document {
			pathsIn(item, prefix, paths)
		}
	case map[string]any:
		for key, member := range document {
			paths[prefix+key] = true
			if key != "params" && key != "dataDescriptor" && key != "stages" {
				pathsIn(member, prefix+key+".", paths)
			}
		}
	}
}

// rewrite passes the answer to every read through edit.
func (w *world) rewrite(edit func(route string, document any) any) {
	w.intercept(func(rw http.ResponseWriter, r *http.Request) bool {
		if r.Method != http.MethodGet {
			return false
		}
		answer := httptest.NewRecorder()
		w.ServeHTTP(answer, r)
		rw.WriteHeader(answer.Code)
		var document any
		if json.Unmarshal(answer.Body.Bytes(), &document) == nil {
			_ = json.NewEncoder(rw).Encode(edit(anyUUID.ReplaceAllString(r.URL.Path, ""), document))
		}
		return true
	})
}

// A server and its user are made, resized and destroyed, while the answers are damaged.
var damagedLife = func() (files []file) {
	server := flagged(object("kafka", "it", "clusterConfiguration.replicas", "3"), deleting)
	orders := flagged(object("kafka_topic", "@server", "nameTopic", "orders", "partitions", "3", "replicas", "1"), deleting)
	return []file{{{"server", server}, {"topic", orders}}, {{"server", with(server, cpu, "900")}, {"topic", orders}}, nil}
}()

// validOtherwise holds the damages that give another valid answer, which no client can tell from the truth.
var validOtherwise = []string{
	"instance.state.out.topics map[planted:planted]", "instance.state.out.topics.nameTopic 7",
	"instance.state.out.topics.replicas 7", "instance.state.out.topics.partitions 7",
}

func surviveDamage(t *testing.T, others ...any) {
	t.Parallel()
	fields := map[string]map[string]bool{}
	inWorld(t, sandbox.Options{}, func(w *world) {
		w.rewrite(func(route string, document any) any {
			if fields[route] == nil {
				fields[route] = map[string]bool{}
			}
			pathsIn(document, "", fields[route])
			return document
		})
		pr := w.project()
		for _, f := range damagedLife {
			pr.settle(f)
		}
	})
	for route, paths := range fields {
		for _, path := range slices.Sorted(maps.Keys(paths)) {
			for _, other := range others {
				if slices.Contains(validOtherwise, fmt.Sprint(path, " ", other)) {
					continue
				}
				t.Run(fmt.Sprintf("%s %s as %#v", strings.TrimPrefix(route, sandbox.BasePath), path, other), func(t *testing.T) {
					t.Parallel()
					inWorld(t, sandbox.Options{Quirks: []sandbox.Quirk{sandbox.DuplicateNames}}, func(w *world) { liveWith(w, damage{route, path, other}) })
				})
			}
		}
	}
}

// liveWith applies each file with the damage, and again without it.
func liveWith(w *world, d damage) {
	pr := w.project()
	for _, f := range damagedLife {
		w.rewrite(func(route string, document any) any {
			if route != d.route {
				return document
			}
			return spoil(document, strings.Split(d.path, "."), d.with)
		})
		err := pr.apply(w.run().within(time.Minute), f)
		if err != nil {
			w.wantError(err)
		}
		w.gateway.Store(nil)
		p := w.run()
		leftovers, unreadable := p.Unfinished(p.ctx)
		w.must(unreadable)
		for name, values := range w.truth() {
			recorded := pr.records[map[bool]string{true: "server", false: "topic"}[values["uid"] != ""]] != nil
			if !recorded && !slices.ContainsFunc(leftovers, func(left Leftover) bool { return strings.HasSuffix(name, left.Object.Name) }) {
				w.t.Fatalf("%s is forgotten; the apply gave %v, and warned %q", name, err, w.warnings)
			}
		}
		if plan.Has(err, plan.Failed) {
			w.t.Errorf("a job that worked is said to have failed: %v", err)
		}
		pr.settle(f)
		wantEqual(w.t, "the count of objects", len(w.truth()), len(f))
	}
	wantEqual(w.t, "what ran", strings.Join(w.Instances("")[0].Ran(), " "), "create create_topic modify delete_topic delete")
}

// The long suite also gives each field other types.
func TestNoObjectIsForgottenWhenAFieldOfAnAnswerIsDropped(t *testing.T) { surviveDamage(t, dropped{}) }
