package lifecycle

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"terraform.local/nubes/internal/sandbox"
)

// lagBehind shows an instance as it was before the next job, for so many reads after it. The count outlasts a run.
func (w *world) lagBehind(reads int) {
	var mu sync.Mutex
	var path string
	var before *httptest.ResponseRecorder
	w.intercept(func(rw http.ResponseWriter, r *http.Request) bool {
		mu.Lock()
		defer mu.Unlock()
		if before == nil && strings.HasSuffix(r.URL.Path, "/run") {
			path, before = sandbox.BasePath+"/instances/"+w.Find("", "it")[0].UID, httptest.NewRecorder()
			read := httptest.NewRequestWithContext(r.Context(), http.MethodGet, path, nil)
			read.Header = r.Header
			w.ServeHTTP(before, read)
		}
		if r.Method != http.MethodGet || r.URL.Path != path || reads == 0 {
			return false
		}
		reads--
		_, _ = rw.Write(before.Body.Bytes())
		return true
	})
}

// These reads take the client two seconds.
const staleReads = 8

func TestAFalseFailureIsSeenThroughThoughTheStatusLags(t *testing.T) {
	t.Parallel()
	options := sandbox.Options{Quirks: []sandbox.Quirk{sandbox.FalseFailures}}
	together(t, map[string]func(*testing.T){
		"delete": func(t *testing.T) {
			w := newWorld(t, options)
			target := w.addRedis("it")
			w.lagBehind(staleReads)
			w.must(w.run().Destroy(w.ctx(), Removal{Target: target, Policy: Policy{Delete: true}}))
			instance, _ := w.Instance(target.UID)
			wantEqual(t, "the end", fmt.Sprint(instance.Status, instance.Ran()), "deleted[create delete]")
		},
		"subresource": func(t *testing.T) {
			w := newWorld(t, options)
			child := user(w.addPostgres("it"), "app")
			w.lagBehind(staleReads)
			w.must(w.createChild(child, false)(w.run(), 0))
			w.lagBehind(staleReads)
			w.must(w.run().DestroyChild(w.ctx(), ChildRemoval{Child: child}))
			w.want("postgres", "it", sandbox.Running, "create", "create_user", "delete_user")
		},
	})
}

func TestACreateThatFailedButWorkedIsNotTakenForAPlaceholderWhileTheStatusLags(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	w.NextJob("create", sandbox.FailsButWorks)
	w.lagBehind(staleReads)
	create := creating(w.redis("it", "900"))
	w.wantError(create(w.ctx(), w.run()), "Operation failed")
	w.must(create(w.ctx(), w.run()))
	w.want("redis", "it", sandbox.Running, "create")
	wantEqual(t, "the count of attempts to remove it", w.Requests("DELETE"), 0)
}
