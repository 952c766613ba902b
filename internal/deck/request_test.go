package deck

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// mishaps leave open whether the request took effect.
var mishaps = map[string]http.HandlerFunc{
	"408": says(408, ""), "424": says(424, ""), "500": says(500, ""), "502": says(502, "<html>"), "503": says(503, ""), "504": says(504, ""),
	"exception": says(500, `{"ERROR":"key [RESPONSEHEADER] doesn't exist"}`),
	"dropped":   drops,
	"cut short": says(200, `{"inst`, "Content-Length", "100"),
	"web page":  gives("\n<html>Checking your browser</html>"),
}

func writes(ctx context.Context) map[string]func(*Client) error {
	return map[string]func(*Client) error{
		"create": func(c *Client) error { _, err := c.CreatePlaceholder(ctx, 1, "a", ""); return err },
		"draft":  func(c *Client) error { _, err := c.Draft(ctx, someUID, "modify"); return err },
		"post":   func(c *Client) error { return c.PostParam(ctx, someUID, 1, "") },
		"put":    func(c *Client) error { return c.ReplaceParam(ctx, someUID, 1, Posted{}, "") },
		"run":    func(c *Client) error { return c.Run(ctx, someUID) },
		"delete": func(c *Client) error { return c.DeletePlaceholder(ctx, someUID) },
	}
}

func TestNoWriteIsRepeatedBlindly(t *testing.T) {
	for name, mishap := range mishaps {
		for kind, write := range writes(t.Context()) {
			// The read leaves an idle connection, on which Go's transport is readiest to repeat a request.
			client, server := scripted(t, gives(someInstance), mishap)
			same(t, "read", readOne(t, client), nil)
			if err := write(client); !Uncertain(err) || Refused(err) || len(server.seen()) != 2 {
				t.Errorf("%s, %s: %v after %q", kind, name, err, server.seen())
			}
		}
	}
}

func TestWritesThatTheGatewayTurnedAwayAreRepeated(t *testing.T) {
	for kind, write := range writes(t.Context()) {
		client, server := scripted(t, says(429, ""), says(401, ""), says(201, "", "Location", "./"+someUID))
		same(t, kind, write(client), nil)
		first := server.seen()[0]
		same(t, kind, server.seen(), []string{first, first, first})
	}
}

func TestReadsOutlastMishaps(t *testing.T) {
	for name, mishap := range mishaps {
		client, _ := scripted(t, mishap, gives(`{"instance":{"inst`), gives(`{"message":"ok"}`), gives(""), gives(someInstance))
		same(t, name, readOne(t, client), nil)
	}
}

func TestReadsGiveUp(t *testing.T) {
	for _, c := range []struct {
		answer   http.HandlerFunc
		requests int
		text     string
	}{
		{says(503, ""), MaxAttempts, "503 Service Unavailable"},
		{says(429, ""), MaxAttempts, "429"},
		{drops, MaxAttempts, "no answer from 127.0.0.1"},
		{gives(`{"instance":{"descr":"planted"}}`), MaxAttempts, "check that the endpoint is the Deck API"},
		{mishaps["exception"], maxExceptions, "RESPONSEHEADER"},
		{says(400, ""), 1, "400"},
		{says(403, ""), 1, "nubes doctor"},
		{says(404, ""), 1, "404"},
	} {
		client, server := scripted(t, c.answer)
		wantError(t, readOne(t, client), "GET /instances/"+someUID, c.text)
		same(t, c.text, len(server.seen()), c.requests)
	}
}

func TestRetryAfterIsHonouredAndCanBeInterrupted(t *testing.T) {
	interrupted := errors.New("interrupted")
	for _, wait := range []string{"60", time.Now().Add(time.Minute).UTC().Format(http.TimeFormat)} {
		ctx, interrupt := context.WithCancelCause(t.Context())
		client, server := scripted(t, func(w http.ResponseWriter, r *http.Request) {
			time.AfterFunc(50*time.Millisecond, func() { interrupt(interrupted) })
			says(429, "", "Retry-After", wait)(w, r)
		})
		if _, err := client.Instance(ctx, someUID); !errors.Is(err, interrupted) || len(server.seen()) != 1 {
			t.Errorf("Retry-After %s: %v after %d requests", wait, err, len(server.seen()))
		}
	}
	for _, nonsense := range []string{"soon", "-5", "1h2", "1m"} {
		if wait := retryAfter(nonsense); wait > 0 {
			t.Errorf("Retry-After %s gives %s", nonsense, wait)
		}
	}
}

func TestBackoffDoublesUpToItsCeiling(t *testing.T) {
	for failures, full := range map[int]time.Duration{1: 100 * time.Millisecond, 3: 400 * time.Millisecond, 7: 4 * time.Second, 100: 4 * time.Second} {
		if pause := jitteredBackoff(failures); pause > full || pause < full/2 {
			t.Errorf("the pause after %d failures is %s", failures, pause)
		}
	}
}

func TestEndlessAnswersAreRefused(t *testing.T) {
	flood := func(w io.Writer) {
		for spaces := []byte(strings.Repeat(" ", 1<<20)); ; {
			if _, err := w.Write(spaces); err != nil {
				return
			}
		}
	}
	for name, endless := range map[string]http.HandlerFunc{
		"plain": func(w http.ResponseWriter, _ *http.Request) { flood(w) },
		"compressed": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			flood(must(gzip.NewWriterLevel(w, gzip.BestSpeed)))
		},
	} {
		client, server := scripted(t, endless)
		wantError(t, readOne(t, client), "over the limit of 32 MiB")
		same(t, name, len(server.seen()), 1)
	}
}

func TestConcurrencyIsCapped(t *testing.T) {
	var arrived atomic.Int32
	full, release := make(chan struct{}), make(chan struct{})
	client, _ := scripted(t, func(w http.ResponseWriter, r *http.Request) {
		if arrived.Add(1) == MaxConcurrentRequests {
			close(full)
		}
		<-release
		gives(someInstance)(w, r)
	})
	var readers sync.WaitGroup
	for range 3 * MaxConcurrentRequests {
		readers.Go(func() { same(t, "read", readOne(t, client), nil) })
	}
	<-full
	impatient, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := client.Instance(impatient, someUID); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a request that waits for its turn ends with %v", err)
	}
	same(t, "requests at once", arrived.Load(), MaxConcurrentRequests)
	close(release)
	readers.Wait()
}

func TestTraceIsToldOfEveryAttempt(t *testing.T) {
	var told []string
	server := &script{answers: []http.HandlerFunc{drops, says(503, ""), gives(`{"results":[]}`)}}
	client := must(New(Config{Endpoint: serve(t, server), Token: testToken, Backoff: noPause, UnauthorizedWait: time.Nanosecond,
		Trace: func(_ context.Context, method, path string, status int, _ time.Duration) {
			told = append(told, fmt.Sprint(method, " ", path, " ", status))
		}}))
	must(client.Instances(t.Context(), Filter{Name: "private"}))
	same(t, "trace", told, []string{"GET /instances 0", "GET /instances 503", "GET /instances 200"})
}
