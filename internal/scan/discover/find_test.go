package discover

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/semaphore"

	"terraform.local/nubes/internal/scan/recipe"
)

// idsOf follows a find under a parent, and returns the import IDs and the failures as text.
func idsOf(t *testing.T, find recipe.Find, parent string) (ids, failures string) {
	t.Helper()
	f := &Finder{Recipe: &recipe.Recipe{}, Limit: 5, Parallelism: 1, Timeout: time.Minute, slots: semaphore.NewWeighted(1)}
	find.Parent, find.ID = "a_hub", cmp.Or(find.ID, "{row}")
	source, err := f.recipeSource("a_net", find)
	if err != nil {
		t.Fatal(err)
	}
	found := source.Find(t.Context(), []*Object{{ImportID: parent}})
	var all []string
	for _, o := range found.Objects {
		all = append(all, o.ImportID)
	}
	return strings.Join(all, " "), strings.Join(found.Failures, "\n")
}

func TestGetFollowsPages(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another host was asked") }))
	defer elsewhere.Close()
	var busy atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.RequestURI() {
		case "/link":
			w.Header().Add("Link", `</last>; rel="last", </second>; rel="next"`)
		case "/astray":
			w.Header().Add("Link", "<"+elsewhere.URL+">; rel=next")
		case "/moved":
			http.Redirect(w, r, "/second", http.StatusFound)
			return
		case "/left":
			http.Redirect(w, r, elsewhere.URL, http.StatusFound)
			return
		case "/busy":
			if !busy.Swap(true) {
				w.Header().Set("Retry-After", "0")
				w.WriteHeader(http.StatusTooManyRequests)
			}
		case "/denied?token=CANARY":
			w.WriteHeader(http.StatusForbidden)
		case "/second", "/first?after=a+b", "/first?page=2", "/first?skip=2", "/a%2F..%3F/x?in=a%2F..%3F":
			fmt.Fprint(w, `{"items": [12345678901234567890]}`)
			return
		case "/first?page=3", "/first?skip=3":
			fmt.Fprint(w, `{"items": []}`)
			return
		}
		fmt.Fprint(w, "\ufeff"+`{"items": ["a", "b"], "more": {"url": "second", "after": "a b"}}`)
	}))
	defer server.Close()

	const all, last = "a b 12345678901234567890", "12345678901234567890"
	for _, c := range []struct {
		path         string
		paging       recipe.Paging
		ids, failure string
	}{
		{"/first", recipe.Paging{}, "a b", ""},
		{"/link", recipe.Paging{}, all, ""},
		{"/first", recipe.Paging{Next: "more.url"}, all, ""},
		{"/first", recipe.Paging{Cursor: "more.after", Param: "after"}, all, ""},
		{"/first", recipe.Paging{Page: "page"}, all, ""},
		{"/first", recipe.Paging{Offset: "skip"}, all, ""},
		{"/first", recipe.Paging{Page: "unknown"}, "a b", "two pages in a row are the same"},
		{"/{parent.id}/x?in={parent.id}", recipe.Paging{}, last, ""},
		{"/busy", recipe.Paging{}, "a b", ""},
		{"/moved", recipe.Paging{}, last, ""},
		{"/left", recipe.Paging{}, "", "points to another host"},
		{"/astray", recipe.Paging{}, "a b", "points to another host"},
		{"/denied?token=CANARY", recipe.Paging{}, "", "the server answers 403 Forbidden"},
	} {
		ids, failure := idsOf(t, recipe.Find{Get: server.URL + c.path, Rows: "items", Paging: c.paging}, "a/..?")
		if ids != c.ids || !strings.Contains(failure, c.failure) || (failure == "") != (c.failure == "") || strings.Contains(failure, "CANARY") {
			t.Errorf("%+v: got %q and %q", c, ids, failure)
		}
	}
}

func TestCommandFollowsItsCursor(t *testing.T) {
	const script = `case $1 in "") echo '{"items": ["a"], "next": "-b"}' ;; --after=-b) echo "$0" ;; esac`
	for second, want := range map[string][2]string{
		`{"items": ["b"]}`:               {"a b", ""},
		`{"items": [], "next": "-b"}`:    {"a", ""},
		`{"items": ["b"], "next": "-b"}`: {"a b", "do not come to an end"},
	} {
		find := recipe.Find{Command: []string{"sh", "-c", script, "{parent.id}"}, Rows: "items", Paging: recipe.Paging{Cursor: "next", Param: "--after"}}
		if ids, failure := idsOf(t, find, second); ids != want[0] || !strings.Contains(failure, want[1]) || (failure == "") != (want[1] == "") {
			t.Errorf("%s: got %q and %q", second, ids, failure)
		}
	}
}

func TestRowsOfACommand(t *testing.T) {
	for _, c := range []struct{ output, rows, id, ids, failure string }{
		{"\ufeffa\r\n\r\nb c\r\n", "", "{row}", "a b c", ""},
		{"\n", ".", "{row}", "", ""},
		{`{"a.b": {"x": {"n": 1}, "y": {"n": 2}}}`, "a.b", "{key}:{row.n}", "x:1 y:2", ""},
		{`{"data": "{\"keys\": [\"a\"]}"}`, "data.keys", "{row}", "a", ""},
		{`[{"in": ["a", "b"]}, {}, {"in": ["c"]}]`, "*.in", "{row}", "a b c", ""},
		{`{"items": null}`, "items", "{row}", "", ""},
		{`{"items": []}`, "item", "{row}", "", `the answer has no "item"; did you mean "items"?`},
		{`<html>`, ".", "{row}", "", "rows does not lead to a JSON list or map"},
		{`[1, 2, 3, 4, 5, 6]`, ".", "{row}", "1 2 3 4 5", "more than 5 objects"},
		{"-rf", "", "{row}", "", "begins with a dash"},
	} {
		ids, failure := idsOf(t, recipe.Find{Command: []string{"printf", "%s", "{parent.id}"}, Rows: c.rows, ID: c.id}, c.output)
		if ids != c.ids || !strings.Contains(failure, c.failure) || (failure == "") != (c.failure == "") {
			t.Errorf("%+v: got %q and %q", c, ids, failure)
		}
	}
}
