package deck

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const longestMessage = 2000

// Error is a request that failed.
type Error struct {
	Method, Path string
	// Status is 0 when no usable answer came; Err then says why.
	Status int
	Err    error
	// Message is the platform's own explanation, unescaped and free of known secrets.
	Message string
	// Existing is the UUID that a refusal's Location names, if any.
	Existing string

	advice     string
	retryAfter time.Duration
	// exception marks a failure in the server's own code, as opposed to the gateway's.
	exception bool
	// final marks a failure that no retry can mend.
	final bool
}

func (e *Error) Error() string {
	text := e.Method + " " + e.Path
	if e.Status == 0 {
		text += " failed: " + e.Err.Error()
	} else {
		text += fmt.Sprintf(" answered %d %s", e.Status, http.StatusText(e.Status))
	}
	if e.Message != "" {
		text += ": " + e.Message
	}
	if e.advice != "" {
		text += "; " + e.advice
	}
	return text
}

func (e *Error) Unwrap() error { return e.Err }

// Status is the HTTP status behind an error, or 0.
func Status(err error) int {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Status
	}
	return 0
}

// Uncertain reports whether a request failed in a way that may pass, and that leaves open whether it took effect.
func Uncertain(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && !failure.final &&
		(failure.Status == 0 || failure.Status >= 500 || failure.Status == http.StatusFailedDependency || failure.Status == http.StatusRequestTimeout)
}

// Refused reports whether the platform understood a request and declined it.
func Refused(err error) bool {
	switch Status(err) {
	case http.StatusBadRequest, http.StatusMethodNotAllowed, http.StatusConflict, http.StatusUnprocessableEntity:
		return true
	}
	return false
}

// Exception reports whether the server's own code failed, which repeating rarely mends.
func Exception(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.exception
}

// NameTaken reports whether an instance was refused because its name is in use.
func NameTaken(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && Refused(err) && strings.Contains(strings.ToLower(failure.Message), "not unique")
}

func (c *Client) answerError(method, path string, response *http.Response, body []byte) *Error {
	failure := &Error{
		Method: method, Path: path, Status: response.StatusCode,
		retryAfter: retryAfter(response.Header.Get("Retry-After")),
	}
	if Refused(failure) {
		failure.Existing = lastUUID(response.Header.Get("Location"))
	}
	// The server and the gateway have a few shapes between them; keys match in any case.
	var shapes struct {
		Error                  json.RawMessage
		Title, Detail, Message text
	}
	if json.Unmarshal(body, &shapes) == nil {
		var exception string
		var gateway struct{ Message string }
		if json.Unmarshal(shapes.Error, &exception) != nil {
			_ = json.Unmarshal(shapes.Error, &gateway) // any other shape leaves the message empty
		}
		failure.exception = exception != "" && response.StatusCode == http.StatusInternalServerError
		detail := cmp.Or(string(shapes.Detail), string(shapes.Message), gateway.Message, string(shapes.Title))
		failure.Message = c.readable(exception + " " + detail)
	} else if page := strings.TrimSpace(string(body)); !strings.HasPrefix(page, "<") {
		failure.Message = c.readable(page)
	}
	c.advise(failure)
	return failure
}

func (c *Client) advise(failure *Error) {
	switch status := failure.Status; {
	case status == http.StatusUnauthorized:
		failure.advice = "the token was not accepted: check that it is whole and belongs to " + c.base.Host
		_ = c.token.reload() // a file in mid-rotation leaves the old token in use
		if at, ok := c.TokenExpiry(); ok && at.Before(time.Now()) {
			failure.advice = "the token expired at " + at.Format(time.RFC3339) + ": issue a new one in the web console"
			failure.final = c.token.file == ""
		}
	case status == http.StatusForbidden:
		failure.advice = "either the account lacks the right, or the gateway's filter refused the headers (see user_agent and referer, and run `nubes doctor`)"
	case status >= 300 && status < 400:
		failure.advice = "the token is never sent after a redirect to another place: check the endpoint"
	}
}

// readable prepares a text of the platform's for people. Secrets go before the cut, which could split one.
func (c *Client) readable(escaped string) string {
	plain := strings.TrimSpace(c.Secrets.Redact(html.UnescapeString(c.Secrets.Redact(escaped))))
	if len(plain) > longestMessage {
		return strings.ToValidUTF8(plain[:longestMessage], "") + "…"
	}
	return plain
}

func retryAfter(header string) time.Duration {
	if at, err := http.ParseTime(header); err == nil {
		return time.Until(at)
	}
	seconds, _ := strconv.ParseInt(header, 10, 32) // absent or malformed means no advice
	return time.Duration(seconds) * time.Second
}
