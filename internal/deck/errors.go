package deck

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	longestMessage = 2000
	// longestText bounds the work of redacting a text of which only the beginning is shown.
	longestText = 1 << 20

	// traceAdvice follows an answer that we cannot understand.
	traceAdvice = "check that the endpoint is the Deck API; if it is, run again with " + TraceFileVariable + "=FILE and attach that file to a bug report"
)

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
	// notUnique and concurrent say that the body holds these words, wherever.
	notUnique, concurrent bool
	// hung marks a request that was given up for taking too long.
	hung bool
	// expired marks a 401 to a token that says it has expired.
	expired bool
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
	return ok && Refused(err) && failure.notUnique
}

// Concurrent reports whether an operation was refused because another is under way on the instance.
func Concurrent(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && Refused(err) && failure.concurrent
}

// StoppedError is a request that its context ended. It unwraps to the context's cause alone: a write that was under
// way may have taken effect, but there is no time left to look.
type StoppedError struct {
	Cause error
	// Last is what last went wrong with the request.
	Last *Error
}

func (e *StoppedError) Error() string { return e.Cause.Error() + "; " + e.Last.Error() }
func (e *StoppedError) Unwrap() error { return e.Cause }

func (c *Client) answerError(method, path string, reply answer) *Error {
	body := reply.body
	failure := &Error{
		Method: method, Path: path, Status: reply.status,
		retryAfter: retryAfter(reply.header.Get("Retry-After")),
	}
	if Refused(failure) {
		failure.Existing = lastUUID(reply.header.Get("Location"))
	}
	words := strings.ToLower(string(body))
	failure.notUnique, failure.concurrent = strings.Contains(words, "not unique"), strings.Contains(words, "concurrent operation")
	var refusal wireRefusal
	if json.Unmarshal(body, &refusal) == nil {
		var exception string
		_ = json.Unmarshal(refusal.Error, &exception) // the gateway has an object here
		failure.exception = exception != "" && reply.status == http.StatusInternalServerError
		failure.Message = c.readable(refusal.reason(reply.status))
	} else if !isPage(body) {
		failure.Message = c.readable(string(body))
	}
	c.advise(failure)
	return failure
}

// wireRefusal joins the shapes that the server and the gateway have between them. Keys match in any case.
type wireRefusal struct {
	Error, Errors          json.RawMessage
	Title, Detail, Message text
}

func (w wireRefusal) reason(status int) string {
	exception := string(textOf(w.Error))
	var gateway struct{ Message, Code text }
	if json.Unmarshal(w.Error, &gateway) == nil {
		exception = string(cmp.Or(gateway.Message, gateway.Code))
	}
	var parts []string
	for _, part := range append([]string{string(w.Title), string(w.Detail), string(w.Message)}, w.listed(status)...) {
		if part = strings.TrimSpace(part); part != "" && !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	// A title that only repeats the status adds nothing to other words.
	if len(parts) > 1 && strings.EqualFold(parts[0], http.StatusText(status)) {
		parts = parts[1:]
	}
	return exception + " " + strings.Join(parts, ": ")
}

// listed reads errors: a list of texts or of refusals, or else anything, as its JSON.
func (w wireRefusal) listed(status int) []string {
	if len(w.Errors) == 0 || isBlank(w.Errors) {
		return nil
	}
	var items []json.RawMessage
	if json.Unmarshal(w.Errors, &items) != nil {
		items = []json.RawMessage{w.Errors}
	}
	reasons := make([]string, len(items))
	for i, item := range items {
		var inner wireRefusal
		_ = json.Unmarshal(item, &inner) // any other shape gives no reason
		inner.Errors = nil
		reasons[i] = cmp.Or(strings.TrimSpace(inner.reason(status)), string(textOf(item)))
	}
	return []string{strings.Join(reasons, "; ")}
}

func (c *Client) advise(failure *Error) {
	switch status := failure.Status; {
	case status == http.StatusUnauthorized:
		failure.advice = "the token was not accepted: check that it is whole and belongs to " + c.base.Host
		_ = c.token.reload() // a file in mid-rotation leaves the old token in use
		if at, ok := c.TokenExpiry(); ok && at.Before(time.Now()) {
			failure.advice = "the token expired at " + at.Format(time.RFC3339) + ": issue a new one in the web console"
			failure.final, failure.expired = c.token.file == "", true
		}
	case status == http.StatusForbidden:
		failure.advice = "either the account lacks the right, or the gateway's filter refused the headers (see user_agent and referer, and run `nubes doctor`)"
	case status >= 300 && status < 400:
		failure.advice = "the token is never sent after a redirect to another place: check the endpoint"
	}
}

// readable prepares a text of the platform's for people. Secrets go before the cut, which could split one.
func (c *Client) readable(escaped string) string {
	plain := c.unescaped(escaped[:min(len(escaped), longestText)])
	if len(plain) > longestMessage {
		return strings.ToValidUTF8(plain[:longestMessage], "") + "…"
	}
	return plain
}

func (c *Client) unescaped(escaped string) string {
	hidden := c.Secrets.Redact(escaped)
	if plain := html.UnescapeString(hidden); plain != hidden {
		hidden = c.Secrets.Redact(plain)
	}
	return strings.TrimSpace(hidden)
}

func retryAfter(header string) time.Duration {
	if at, err := http.ParseTime(header); err == nil {
		return time.Until(at)
	}
	seconds, _ := strconv.ParseInt(header, 10, 32) // absent or malformed means no advice
	return time.Duration(seconds) * time.Second
}
