package deck

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// inProcess serves without a socket, so that a test can run on synctest's clock.
type inProcess func(w http.ResponseWriter, r *http.Request)

func (serve inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	serve(recorder, r)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return recorder.Result(), nil
}

// timed runs a test with the default pauses on a false clock. elapsed is the time since the test began.
func timed(t *testing.T, token string, answer func(elapsed time.Duration) http.HandlerFunc, test func(t *testing.T, client *Client, elapsed func() time.Duration)) {
	synctest.Test(t, func(t *testing.T) {
		client, started := must(New(Config{Endpoint: "http://127.0.0.1:1", Token: token})), time.Now()
		client.http.Transport = inProcess(func(w http.ResponseWriter, r *http.Request) { answer(time.Since(started))(w, r) })
		test(t, client, func() time.Duration { return time.Since(started) })
	})
}

func until(end time.Duration, answer http.HandlerFunc) func(time.Duration) http.HandlerFunc {
	return func(elapsed time.Duration) http.HandlerFunc {
		if elapsed < end {
			return answer
		}
		return gives(someInstance)
	}
}

func hangs(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func limited(t *testing.T, limit time.Duration) context.Context {
	ctx, cancel := context.WithTimeoutCause(t.Context(), limit, errLimit)
	t.Cleanup(cancel)
	return ctx
}

var errLimit = errors.New("the limit has passed")

func TestPassing401sAreSatOut(t *testing.T) {
	timed(t, testToken, until(15*time.Second, says(401, "")), func(t *testing.T, client *Client, elapsed func() time.Duration) {
		same(t, "write", client.Run(t.Context(), someUID), nil)
		same(t, "time", elapsed(), 15*time.Second)
	})
	timed(t, testToken, until(time.Hour, says(401, "")), func(t *testing.T, client *Client, elapsed func() time.Duration) {
		wantError(t, readOne(t, client), "the token was not accepted")
		same(t, "time for a wrong token", elapsed(), 15*time.Second)
		wantError(t, readOne(t, client), "the token was not accepted")
		same(t, "the wait is not repeated", elapsed() < 17*time.Second, true)
	})
	timed(t, jwt(`{"exp":1000}`), until(time.Hour, says(401, "")), func(t *testing.T, client *Client, elapsed func() time.Duration) {
		wantError(t, readOne(t, client), "expired")
		same(t, "time for an expired token", elapsed(), 0)
	})
	twoSpells := func(elapsed time.Duration) http.HandlerFunc {
		return until(10*time.Second, says(401, ""))(elapsed % time.Minute)
	}
	timed(t, testToken, twoSpells, func(t *testing.T, client *Client, elapsed func() time.Duration) {
		same(t, "first spell", readOne(t, client), nil)
		time.Sleep(time.Minute - elapsed())
		same(t, "second spell", readOne(t, client), nil)
	})
}

func TestADeadlineBoundsEverythingAndSaysWhatWentWrong(t *testing.T) {
	for want, answer := range map[string]http.HandlerFunc{
		"429 Too Many Requests: slow down":     says(429, `{"message":"slow down"}`, "Retry-After", "30"),
		"401 Unauthorized":                     says(401, ""),
		"503 Service Unavailable":              says(503, ""),
		"no answer from 127.0.0.1:1 within 5s": hangs,
	} {
		timed(t, testToken, until(time.Hour, answer), func(t *testing.T, client *Client, elapsed func() time.Duration) {
			_, err := client.Instance(limited(t, 8*time.Second), someUID)
			wantError(t, err, errLimit.Error(), "GET /instances/", want)
			same(t, want, []any{elapsed(), errors.Is(err, errLimit), Uncertain(err), Status(err)}, []any{8 * time.Second, true, false, 0})
		})
	}
}

func TestADeadlineBoundsTheWaitForATurn(t *testing.T) {
	timed(t, testToken, until(time.Second, hangs), func(t *testing.T, client *Client, elapsed func() time.Duration) {
		var others sync.WaitGroup
		for range MaxConcurrentRequests {
			others.Go(func() { same(t, "read", readOne(t, client), nil) })
		}
		synctest.Wait()
		wantError(t, client.Run(limited(t, 8*time.Second), someUID), errLimit.Error(), "not sent")
		same(t, "time", elapsed(), 8*time.Second)
		others.Wait()
	})
}

func TestOneHangingRequestLeavesTimeForOthers(t *testing.T) {
	for limit, most := range map[time.Duration]time.Duration{20 * time.Second: 7 * time.Second, time.Hour: 31 * time.Second} {
		timed(t, testToken, until(time.Second, hangs), func(t *testing.T, client *Client, elapsed func() time.Duration) {
			_, err := client.Instance(limited(t, limit), someUID)
			same(t, "read", []any{err, elapsed() < most}, []any{nil, true})
		})
	}
	timed(t, testToken, until(time.Second, hangs), func(t *testing.T, client *Client, elapsed func() time.Duration) {
		same(t, "write", []any{Uncertain(client.Run(limited(t, time.Minute), someUID)), elapsed()}, []any{true, 20 * time.Second})
	})
	timed(t, testToken, until(time.Hour, hangs), func(t *testing.T, client *Client, elapsed func() time.Duration) {
		wantError(t, readOne(t, client), "within 2m0s")
		same(t, "time without a limit", elapsed() < 6*time.Minute, true)
	})
}

func TestALateVerdictIsAwaitedButNotForEver(t *testing.T) {
	ended := func(time.Duration) http.HandlerFunc {
		return gives(`{"instanceOperation":{"dtFinish":"` + time.Now().Add(-time.Minute).Format(time.RFC3339) + `","isSuccessful":null}}`)
	}
	timed(t, testToken, ended, func(t *testing.T, client *Client, _ func() time.Duration) {
		for _, finished := range []bool{false, false, true} {
			operation := must(client.Operation(t.Context(), someUID))
			same(t, "operation", []bool{operation.Undecided, operation.Finished, operation.Succeeded}, []bool{true, finished, false})
			time.Sleep(verdictWait / 2)
		}
	})
}
