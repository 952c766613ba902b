package deck

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"
)

// MaxAttempts bounds the tries of one request while the gateway fails. Even if a fifth of all requests fail,
// only one in 240 million uses them up, and an outage is still reported within about half a minute.
const MaxAttempts = 12

const (
	// maxUnauthorized is the number of tries that a 401 gets even when Config.UnauthorizedWait has passed.
	maxUnauthorized = 5
	// maxExceptions holds for failures of the server's own code, and for answers with a field of the wrong type.
	maxExceptions = 2
	maxHangs      = 4
	maxRetryAfter = 2 * time.Minute

	// A read that hangs is cheap to send again, so it starts with less time than a write, and gets twice as much each time.
	firstReadTimeout = 30 * time.Second
	requestTimeout   = 2 * time.Minute
	shortestTimeout  = 5 * time.Second
)

// do sends a request until it succeeds, should not be tried again, or the context ends.
// A body that accept refuses counts as a lost answer.
func (c *Client) do(ctx context.Context, method, path string, query url.Values, body []byte, accept func([]byte) error) (answer, error) {
	var tries retries
	var last *Error
	for ctx.Err() == nil {
		reply, failure := c.send(ctx, request{method, path, query, body}, tries.timeout(ctx, method))
		if failure == nil && accept != nil {
			if err := accept(reply.body); err != nil {
				failure = &Error{Method: method, Path: path, Err: err, advice: traceAdvice}
			}
		}
		if failure == nil {
			return reply, nil
		}
		// An attempt that the context cut short says less than the failure before it.
		if ctx.Err() == nil || last == nil || failure.Status != 0 {
			last = failure
		}
		pause, again := c.pauseAfter(failure, &tries)
		if !again && ctx.Err() == nil {
			return answer{}, failure
		}
		_ = Sleep(ctx, pause) // the loop ends with the context
	}
	if last == nil {
		return answer{}, context.Cause(ctx)
	}
	return answer{}, &StoppedError{context.Cause(ctx), last}
}

// retries counts the failures of one request, by kind.
type retries struct{ failures, unauthorized, exceptions, hangs int }

// timeout bounds one attempt, so that one which hangs leaves most of the time for others.
func (r *retries) timeout(ctx context.Context, method string) time.Duration {
	limit := requestTimeout
	if method == http.MethodGet {
		limit = min(firstReadTimeout<<r.hangs, limit)
	}
	if deadline, limited := ctx.Deadline(); limited {
		limit = min(limit, max(time.Until(deadline)/3, shortestTimeout<<r.hangs))
	}
	return limit
}

func (c *Client) pauseAfter(failure *Error, tries *retries) (pause time.Duration, again bool) {
	if failure.Status == http.StatusUnauthorized {
		tries.unauthorized++
		return c.pauseAfterUnauthorized(failure, tries.unauthorized)
	}
	tries.failures++
	if shape, ok := errors.AsType[*shapeError](failure.Err); failure.exception || ok && shape.got != "" {
		tries.exceptions++
	}
	if failure.hung {
		tries.hangs++
	}
	again = (failure.Status == http.StatusTooManyRequests || failure.Method == http.MethodGet && Uncertain(failure)) &&
		tries.failures < MaxAttempts && tries.exceptions < maxExceptions && tries.hangs < maxHangs
	return max(c.config.Backoff(tries.failures), min(failure.retryAfter, maxRetryAfter)), again
}

// pauseAfterUnauthorized sits out a spell of 401s. All requests share the wait, so a wrong token costs it only once.
func (c *Client) pauseAfterUnauthorized(failure *Error, tries int) (pause time.Duration, again bool) {
	since := new(time.Now())
	if !c.refusedSince.CompareAndSwap(nil, since) {
		since = cmp.Or(c.refusedSince.Load(), since)
	}
	pause, left := c.config.Backoff(tries), c.config.UnauthorizedWait-time.Since(*since)
	if tries < maxUnauthorized || failure.expired {
		return pause, !failure.final && tries < maxUnauthorized
	}
	return min(max(pause, c.config.UnauthorizedWait/50), left), left > 0
}

// Pause waits as long as the client would after that many failures, for a caller that retries a write itself.
func (c *Client) Pause(ctx context.Context, failures int) error {
	return Sleep(ctx, c.config.Backoff(failures))
}

// Sleep waits, unless the context ends first.
func Sleep(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
