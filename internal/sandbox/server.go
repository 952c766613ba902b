package sandbox

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"terraform.local/nubes/internal/spec"
)

const maxBodySize = 4 << 20

// call is a request that has passed the gateway.
type call struct {
	*http.Request
	query   url.Values
	body    []byte
	oldBase bool
}

type reply struct {
	status int
	header http.Header
	body   []byte
	// reason is the text of a refusal.
	reason string
}

// object is a JSON object of the wire format.
type object map[string]any

const runRoute = "POST /instanceOperations/{uid}/run"

func (s *Sandbox) routes() *http.ServeMux {
	mux := http.NewServeMux()
	for route, handle := range map[string]func(*call) reply{
		"GET /instances":                       s.listInstances,
		"POST /instances":                      s.postInstance,
		"GET /instances/{uid}":                 s.onInstance(s.getInstance),
		"DELETE /instances/{uid}":              s.onInstance(s.deleteInstance),
		"GET /instances/{uid}/vault/{name}":    s.onInstance(s.getSecret),
		"GET /instanceOperations":              listOperations,
		"POST /instanceOperations":             s.postOperation,
		"GET /instanceOperations/{uid}":        s.onOperation(s.getOperation),
		"GET /instanceOperations/{uid}/{step}": s.onOperation(s.validateOperation),
		runRoute:                               s.onOperation(s.runOperation),
		"GET /instanceOperations/default/{id}": s.getForm,
		"GET /instanceOperationCfsParams":      s.listValues,
		"POST /instanceOperationCfsParams":     s.postValue,
		"PUT /instanceOperationCfsParams":      s.postValue,
		"GET /services":                        s.catalogPath(s.listServices),
		"GET /services/{id}":                   s.catalogPath(s.getService),
		"GET /serviceOperation/{id}":           s.catalogPath(s.getForm),
		"GET /resourceRealms/available":        s.listRealms,
		"/":                                    noSuchRoute,
	} {
		mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, handle) })
	}
	return mux
}

// ServeHTTP answers under BasePath and OldBasePath, the latter also in the form ?endpoint=/instances.
func (s *Sandbox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	rest, found := strings.CutPrefix(r.URL.Path, BasePath)
	if !found {
		rest, found = strings.CutPrefix(r.URL.Path, OldBasePath)
	}
	if !found || rest != "" && rest[0] != '/' {
		errorPage(http.StatusNotFound).send(w)
		return
	}
	query := r.URL.Query()
	if endpoint, err := url.Parse(query.Get("endpoint")); err == nil && rest == "" && isOldBase(r) {
		rest = endpoint.Path
		maps.Copy(query, endpoint.Query())
	}
	inner := r.WithContext(r.Context())
	inner.RequestURI = r.URL.RequestURI()
	inner.URL = &url.URL{Path: path.Clean("/" + rest), RawQuery: query.Encode()}
	s.mux.ServeHTTP(w, inner)
}

func isOldBase(r *http.Request) bool {
	return strings.HasPrefix(r.URL.Path, OldBasePath) || strings.HasPrefix(r.RequestURI, OldBasePath)
}

func (s *Sandbox) serve(w http.ResponseWriter, r *http.Request, handle func(*call) reply) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodySize))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		errorPage(http.StatusRequestEntityTooLarge).send(w)
	}
	if err != nil {
		return
	}
	// A request that has arrived takes effect even if its client leaves meanwhile.
	time.Sleep(s.options.Latency)

	c := &call{Request: r, query: r.URL.Query(), body: body, oldBase: isOldBase(r)}
	var answer reply
	var mishap fault
	if err := s.transact(func() error {
		s.requests[r.Pattern]++
		if refusal, refused := s.gateway(r); refused {
			answer = refusal
			return nil
		}
		if mishap = s.drawFault(r); !mishap.prevents {
			answer = s.reworded(handle(c))
		}
		return nil
	}); err != nil {
		answer = exception(err.Error())
	}
	mishap.deliver(w, answer)
}

func (r reply) send(w http.ResponseWriter) { r.sendPart(w, len(r.body)) }

func (r reply) sendPart(w http.ResponseWriter, length int) {
	maps.Copy(w.Header(), r.header)
	if r.status != http.StatusNoContent {
		w.Header().Set("Content-Length", strconv.Itoa(len(r.body)))
	}
	w.WriteHeader(r.status)
	_, _ = w.Write(r.body[:length])
}

func (r reply) with(name, value string) reply {
	if r.header == nil {
		r.header = http.Header{}
	}
	r.header.Set(name, value)
	return r
}

func (r reply) naming(uid string) reply { return r.with("Location", "./"+strings.ToUpper(uid)) }

func jsonReply(status int, body object) reply {
	return reply{status: status, body: encodeJSON(body)}.with("Content-Type", "application/json;charset=utf-8")
}

func success(body object) reply { return jsonReply(http.StatusOK, body) }

// created has no body, since none is known.
func created(uid string) reply { return reply{status: http.StatusCreated}.naming(uid) }

func problem(status int, format string, args ...any) reply {
	reason := escape(fmt.Sprintf(format, args...))
	refusal := jsonReply(status, object{"TYPE": "about:blank", "TITLE": http.StatusText(status), "DETAIL": reason})
	refusal.reason = reason
	return refusal
}

// reworded moves a refusal's reason to where a quirk has it.
func (s *Sandbox) reworded(r reply) reply {
	switch {
	case r.reason != "" && s.quirks[ErrorLists]:
		r.body = encodeJSON(object{"errors": []object{{"message": r.reason}}})
	case r.reason != "" && s.quirks[ErrorTitles]:
		r.body = encodeJSON(object{"TYPE": "about:blank", "TITLE": r.reason, "DETAIL": "Запрос отклонён"})
	}
	return r
}

func badRequest(err error) reply { return problem(http.StatusBadRequest, "%v", err) }

func exception(message string) reply {
	return jsonReply(http.StatusInternalServerError, object{"ERROR": message})
}

func unauthorized(message string) reply {
	return jsonReply(http.StatusUnauthorized, object{
		"error": object{"code": "AUTHENTICATION_REQUIRED", "message": message}, "requestId": uuid.NewString(),
	})
}

func errorPage(status int) reply {
	page := fmt.Sprintf("<html>\n<head><title>%d %s</title></head>\n<body><h1>%[1]d %[2]s</h1></body>\n</html>\n",
		status, http.StatusText(status))
	return reply{status: status, body: []byte(page)}.with("Content-Type", "text/html")
}

func noSuchRoute(c *call) reply {
	return jsonReply(http.StatusNotFound, object{"message": escape("No resource for " + c.Method + " " + c.URL.Path)})
}

// Defaults and patterns keep their quotes on the platform; other texts do not.
var (
	escape       = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&#39;").Replace
	escapeMarkup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
)

var moscow = time.FixedZone("MSK", 3*60*60)

func timestamp(t time.Time) string { return t.In(moscow).Format("2006-01-02T15:04:05.000-0700") }

// timestampIf is null unless the moment has come.
func timestampIf(come bool, t time.Time) any {
	if !come {
		return nil
	}
	return timestamp(t)
}

func orNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

// wants reports whether the request selects a field. One that names no fields selects them all.
func (c *call) wants(field string) bool {
	fields := c.query.Get("fields")
	if fields == "" {
		return true
	}
	for _, name := range spec.SplitList(fields) {
		if strings.EqualFold(name, field) {
			return true
		}
	}
	return false
}

func (c *call) selected(all object) object {
	maps.DeleteFunc(all, func(field string, _ any) bool { return !c.wants(field) })
	return all
}

func (c *call) decode(into any) error {
	if err := decodeJSON(c.body, into); err != nil {
		return fmt.Errorf("Invalid request body: %w", err)
	}
	return nil
}

// looseInt is a number that may come in quotes.
type looseInt int

func (n *looseInt) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(bytes.Trim(data, `"`), (*int)(n))
}

func collectionOf(results []object, total int) reply {
	return success(object{"results": append([]object{}, results...), "total": total})
}
