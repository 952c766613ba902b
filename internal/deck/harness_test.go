package deck

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const (
	testToken    = "planted-token"
	someUID      = "00000000-0000-4000-8000-0000000000a1"
	someInstance = `{"instance":{"instanceUid":"` + someUID + `","displayName":"a"}}`
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func noPause(int) time.Duration { return 0 }

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func clientOf(endpoint string) *Client {
	return must(New(Config{Endpoint: endpoint, Token: testToken, Backoff: noPause, UnauthorizedWait: time.Nanosecond}))
}

// script is a server that gives its answers in order, and the last one for ever.
type script struct {
	answers []http.HandlerFunc

	mu       sync.Mutex
	requests []string
}

func scripted(t *testing.T, answers ...http.HandlerFunc) (*Client, *script) {
	s := &script{answers: answers}
	return clientOf(serve(t, s)), s
}

func (s *script) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	next := s.answers[min(len(s.requests), len(s.answers)-1)]
	s.requests = append(s.requests, strings.TrimSpace(r.Method+" "+r.RequestURI+" "+string(body)))
	s.mu.Unlock()
	next(w, r)
}

// seen returns each request as its method, address and body.
func (s *script) seen() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests
}

// says answers with a status, a body, and headers as pairs of name and value.
func says(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func gives(body string) http.HandlerFunc { return says(http.StatusOK, body) }

func drops(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wantError(t *testing.T, err error, texts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("want an error with %q", texts)
	}
	for _, text := range texts {
		if !strings.Contains(err.Error(), text) {
			t.Errorf("want %q in: %v", text, err)
		}
	}
	if strings.Contains(err.Error(), "planted") {
		t.Errorf("a secret shows in: %v", err)
	}
}

func wantSettingError(t *testing.T, err error, setting string, texts ...string) {
	t.Helper()
	wantError(t, err, texts...)
	if fault, ok := errors.AsType[*SettingError](err); !ok || fault.Setting != setting {
		t.Errorf("want a fault in %s, got %#v", setting, err)
	}
}

func readOne(t *testing.T, client *Client) error {
	_, err := client.Instance(t.Context(), someUID)
	return err
}
