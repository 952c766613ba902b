package lifecycle

import (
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

func TestAFalseFailureOfADeleteIsSeenThroughThoughTheStatusLags(t *testing.T) {
	usually(t, func(w *world) {
		record := under(deleting, w.addRedis("it"))
		w.lagBehind(staleReads)
		w.must(w.run().remove(record))
		wantEqual(w.t, "the end", w.history(record.UID), "deleted[create delete]")
	}, sandbox.FalseFailures)
}

func TestAFalseFailureForASubresourceIsSeenThroughThoughTheStateLags(t *testing.T) {
	usually(t, func(w *world) {
		desired := user(w.addPostgres("it").UID, "app")
		w.lagBehind(staleReads)
		record := w.made(desired)
		w.lagBehind(staleReads)
		w.must(w.run().remove(record))
		w.want("postgres", "it", sandbox.Running, "create", "create_user", "delete_user")
	}, sandbox.FalseFailures)
}

func TestACreateThatFailedButWorkedIsNotTakenForAPlaceholderWhileTheStatusLags(t *testing.T) {
	usually(t, func(w *world) {
		w.NextJob("create", sandbox.FailsButWorks)
		w.lagBehind(staleReads)
		w.wantError(w.run().create(redis("it", "900")), "Operation failed")
		w.must(w.run().create(redis("it", "900")))
		w.want("redis", "it", sandbox.Running, "create")
		wantEqual(w.t, "the count of attempts to remove it", w.Requests("DELETE"), 0)
	})
}
