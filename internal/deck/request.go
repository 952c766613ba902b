package deck

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"
)

// MaxAttempts bounds the tries of one request while the gateway fails. Even if a fifth of all requests fail,
// only one in 240 million uses them up, and an outage is still reported within about half a minute.
const MaxAttempts = 12

const (
	// A passing 401 is known, but a wrong token should not take long to report.
	maxUnauthorized = 5
	maxExceptions   = 2
	maxRetryAfter   = 2 * time.Minute
)

type answer struct {
	location string
	body     []byte
}

// get reads a JSON document into out. The path must be escaped already.
func (c *Client) get(ctx context.Context, path string, query url.Values, out any) error {
	_, err := c.do(ctx, http.MethodGet, path, query, nil, func(body []byte) error { return decode(body, out) })
	return err
}

// write sends a change, and repeats it only after an answer that proves it had no effect.
func (c *Client) write(ctx context.Context, method, path string, document any) (answer, error) {
	body, err := json.Marshal(document)
	if err != nil {
		return answer{}, err
	}
	return c.do(ctx, method, path, nil, body, nil)
}

// do sends a request until it succeeds or should not be tried again. A body that accept refuses counts as a lost answer.
func (c *Client) do(ctx context.Context, method, path string, query url.Values, body []byte, accept func([]byte) error) (answer, error) {
	var unauthorized, exceptions int
	for attempt := 1; ; attempt++ {
		reply, failure := c.send(ctx, method, path, query, body)
		if failure == nil && accept != nil {
			if err := accept(reply.body); err != nil {
				failure = &Error{Method: method, Path: path, Err: err, advice: "check that the endpoint is the Deck API"}
			}
		}
		if failure == nil {
			return reply, nil
		}
		if ctx.Err() != nil {
			return answer{}, context.Cause(ctx)
		}
		again := failure.Status == http.StatusTooManyRequests || method == http.MethodGet && Uncertain(failure)
		if failure.Status == http.StatusUnauthorized {
			unauthorized++
			again = !failure.final && unauthorized < maxUnauthorized
		}
		if failure.exception {
			exceptions++
		}
		if !again || attempt == MaxAttempts || exceptions == maxExceptions {
			return answer{}, failure
		}
		if err := Sleep(ctx, max(c.config.Backoff(attempt), min(failure.retryAfter, maxRetryAfter))); err != nil {
			return answer{}, err
		}
	}
}

func (c *Client) send(ctx context.Context, method, path string, query url.Values, body []byte) (answer, *Error) {
	lost := func(err error, final bool) (answer, *Error) {
		// The transport quotes what it cannot parse, and a server may have echoed a secret there.
		if text := c.Secrets.Redact(err.Error()); text != err.Error() {
			err = errors.New(text)
		}
		return answer{}, &Error{Method: method, Path: path, Err: err, final: final}
	}
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-ctx.Done():
		return lost(ctx.Err(), true)
	}
	request, err := c.newRequest(ctx, method, path, query, body)
	if err != nil {
		return lost(err, true)
	}
	started := time.Now()
	response, err := c.http.Do(request)
	if err != nil {
		c.config.Trace(ctx, method, path, 0, time.Since(started))
		if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
			return lost(fmt.Errorf("%w; for a private stand, name its authority in ca_file (NUBES_CA_FILE)", errors.Unwrap(err)), true)
		}
		return lost(fmt.Errorf("no answer from %s: %w", c.base.Host, errors.Unwrap(err)), errors.Is(err, http.ErrSchemeMismatch))
	}
	defer func() { _ = response.Body.Close() }()
	content, err := io.ReadAll(io.LimitReader(response.Body, MaxResponseBytes+1))
	c.config.Trace(ctx, method, path, response.StatusCode, time.Since(started))
	switch {
	case err != nil:
		return lost(fmt.Errorf("the answer was cut short: %w", err), false)
	case len(content) > MaxResponseBytes:
		return lost(fmt.Errorf("the answer is over the limit of %d MiB; check that the endpoint is the Deck API", MaxResponseBytes>>20), true)
	case response.StatusCode >= 300:
		return answer{}, c.answerError(method, path, response, content)
	case method != http.MethodGet && isPage(content):
		return lost(errors.New("a web page came instead of the API's answer"), false)
	}
	return answer{location: response.Header.Get("Location"), body: content}, nil
}

func (c *Client) newRequest(ctx context.Context, method, path string, query url.Values, body []byte) (*http.Request, error) {
	address := c.Endpoint() + path
	if len(query) > 0 {
		address += "?" + query.Encode()
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token.current())
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", c.config.UserAgent)
	if c.config.Referer != "" {
		request.Header.Set("Referer", c.config.Referer)
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	// The filter is reported to break a kept-alive POST and a closed GET.
	request.Close = method != http.MethodGet
	return request, nil
}

func isPage(body []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(body), []byte("<")) }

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
