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

	"terraform.local/nubes/internal/deck/trace"
)

type answer struct {
	// status is 0 if no answer came.
	status int
	header http.Header
	body   []byte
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

// request is one call, however often it is sent.
type request struct {
	method, path string
	query        url.Values
	body         []byte
}

// failed words the failure of an attempt that got no usable answer.
func (c *Client) failed(r request, err error) *Error {
	// The transport quotes what it cannot parse, and a server may have echoed a secret there.
	if text := c.Secrets.Redact(err.Error()); text != err.Error() {
		err = errors.New(text)
	}
	return &Error{Method: r.method, Path: r.path, Err: err}
}

// send makes one attempt, which may take as long as patience once it has its turn.
func (c *Client) send(ctx context.Context, r request, patience time.Duration) (answer, *Error) {
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-ctx.Done():
		return answer{}, c.failed(r, errors.New("it was not sent, as other requests took every turn"))
	}
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	outgoing, err := c.newRequest(limited, r.method, r.path, r.query, r.body)
	if err != nil {
		failure := c.failed(r, err)
		failure.final = true
		return answer{}, failure
	}
	started := time.Now()
	reply, err := c.exchange(outgoing)
	c.record(ctx, r, started, reply, err)
	if err != nil {
		hung := limited.Err() != nil
		if hung {
			err = fmt.Errorf("no answer from %s within %s", c.base.Host, time.Since(started).Round(100*time.Millisecond))
		}
		failure := c.failed(r, err)
		_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
		failure.hung, failure.final = hung, untrusted || errors.Is(err, http.ErrSchemeMismatch) || errors.Is(err, errTooLarge)
		return answer{}, failure
	}
	if reply.status != http.StatusUnauthorized {
		c.refusedSince.Store(nil)
	}
	switch {
	case reply.status >= 300:
		return answer{}, c.answerError(r.method, r.path, reply)
	case r.method != http.MethodGet && isPage(reply.body):
		return answer{}, c.failed(r, errors.New("a web page came instead of the API's answer"))
	}
	return reply, nil
}

var errTooLarge = fmt.Errorf("the answer is over the limit of %d MiB; check that the endpoint is the Deck API", MaxResponseBytes>>20)

// exchange returns as much of the answer as came, also beside an error.
func (c *Client) exchange(outgoing *http.Request) (answer, error) {
	response, err := c.http.Do(outgoing)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return answer{}, fmt.Errorf("%w; for a private stand, name its authority in ca_file (NUBES_CA_FILE)", errors.Unwrap(err))
	}
	if err != nil {
		return answer{}, fmt.Errorf("no answer from %s: %w", c.base.Host, errors.Unwrap(err))
	}
	defer func() { _ = response.Body.Close() }()
	reply := answer{status: response.StatusCode, header: response.Header}
	content, err := io.ReadAll(io.LimitReader(response.Body, MaxResponseBytes+1))
	switch {
	case err != nil:
		return reply, fmt.Errorf("the answer was cut short: %w", err)
	case len(content) > MaxResponseBytes:
		return reply, errTooLarge
	}
	reply.body = content
	return reply, nil
}

// record tells Config.Trace and the trace file of an attempt.
func (c *Client) record(ctx context.Context, r request, started time.Time, reply answer, err error) {
	attempt := trace.Attempt{
		Method: r.method, Path: r.path, Query: r.query, Sent: r.body, Started: started, Took: time.Since(started),
		Status: reply.status, Header: reply.header, Body: reply.body, Lost: err != nil,
	}
	c.config.Trace(ctx, r.method, r.path, attempt.Status, attempt.Took)
	if c.traceFile != nil {
		_ = c.traceFile.Append(attempt) // New has checked the file, and a full disk must not stop a job halfway
	}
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
