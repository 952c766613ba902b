package sandbox_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"terraform.local/nubes/internal/sandbox"
)

type params = sandbox.Params

// cloud is a sandbox on loopback, with a client that knows nothing but the wire contract.
type cloud struct {
	*sandbox.Sandbox
	t      testing.TB
	server *httptest.Server
	base   string
	header http.Header
}

func start(t testing.TB, options sandbox.Options) *cloud {
	t.Helper()
	box, err := sandbox.New(options)
	if err != nil {
		t.Fatal(err)
	}
	c := &cloud{Sandbox: box, t: t, server: httptest.NewServer(box), base: sandbox.BasePath}
	c.header = http.Header{"Authorization": {"Bearer token"}, "Content-Type": {"application/json"}}
	t.Cleanup(c.stop)
	return c
}

func quirky(t testing.TB, quirks ...sandbox.Quirk) *cloud {
	t.Helper()
	return start(t, sandbox.Options{Quirks: quirks})
}

func (c *cloud) stop() {
	c.server.Close()
	c.must(c.Close())
}

func (c *cloud) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

type answer struct {
	t      testing.TB
	status int
	header http.Header
	body   string
}

func (c *cloud) try(method, path string, body any) (answer, error) {
	var content io.Reader
	if body != nil {
		content = strings.NewReader(asText(body))
	}
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.server.URL+c.base+path, content)
	if err != nil {
		return answer{}, err
	}
	request.Header = c.header
	response, err := c.server.Client().Do(request)
	if err != nil {
		return answer{}, err
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	return answer{c.t, response.StatusCode, response.Header, string(data)}, err
}

func (c *cloud) do(method, path string, body any) answer {
	c.t.Helper()
	a, err := c.try(method, path, body)
	c.must(err)
	return a
}

func (c *cloud) get(path string) answer            { c.t.Helper(); return c.do("GET", path, nil) }
func (c *cloud) post(path string, body any) answer { c.t.Helper(); return c.do("POST", path, body) }

func (a answer) want(status int, texts ...string) answer {
	a.t.Helper()
	if a.status != status {
		a.t.Fatalf("status %d, want %d: %s", a.status, status, a.body)
	}
	for _, text := range texts {
		if !strings.Contains(a.body, text) {
			a.t.Fatalf("the answer lacks %q: %s", text, a.body)
		}
	}
	return a
}

func (a answer) location() string { return strings.TrimPrefix(a.header.Get("Location"), "./") }

// value follows a path such as "results.0.svc" into the body.
func (a answer) value(path string) any {
	a.t.Helper()
	var value any
	decoder := json.NewDecoder(strings.NewReader(a.body))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		a.t.Fatalf("%v: %s", err, a.body)
	}
	for step := range strings.SplitSeq(path, ".") {
		list, isList := value.([]any)
		if i, err := strconv.Atoi(step); isList && err == nil && i < len(list) {
			value = list[i]
			continue
		}
		object, _ := value.(map[string]any)
		value = object[step]
	}
	return value
}

func (a answer) text(path string) string { a.t.Helper(); return asText(a.value(path)) }

func (a answer) list(path string) []any {
	a.t.Helper()
	list, _ := a.value(path).([]any)
	return list
}

// is checks pairs of a path and its value as text.
func (a answer) is(pairs ...string) answer {
	a.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := a.text(pairs[i]); got != pairs[i+1] {
			a.t.Fatalf("%s is %s, want %s", pairs[i], got, pairs[i+1])
		}
	}
	return a
}

func (a answer) inside(key string) answer {
	a.t.Helper()
	a.body = a.want(200).text(key)
	return a
}

func asText(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSpace(out.String())
}

func (c *cloud) instance(uid string) answer {
	c.t.Helper()
	return c.get("/instances/" + uid).inside("instance")
}

func (c *cloud) operation(uid string) answer {
	c.t.Helper()
	return c.get("/instanceOperations/" + uid).inside("instanceOperation")
}

func (c *cloud) postInstance(serviceID int, name string) answer {
	c.t.Helper()
	return c.post("/instances", params{"serviceId": serviceID, "displayName": name, "descr": ""})
}

func (c *cloud) placeholder(serviceID int, name string) string {
	c.t.Helper()
	return strings.ToLower(c.postInstance(serviceID, name).want(201).location())
}

func (c *cloud) postDraft(uid, operation string) answer {
	c.t.Helper()
	return c.post("/instanceOperations", params{"instanceUid": uid, "operation": operation})
}

func (c *cloud) postValue(op string, id any, value any) answer {
	c.t.Helper()
	return c.post("/instanceOperationCfsParams", params{"instanceOperationUid": op, "svcOperationCfsParamId": id, "paramValue": value})
}

func (c *cloud) postRun(op string) answer {
	c.t.Helper()
	return c.post("/instanceOperations/"+op+"/run", nil)
}

var emptyForms = map[string]string{"map-fixed": "{}", "array-map-fixed": "[]", "array": "[]", "boolean": "false"}

// draft posts the values, and with complete also the default or empty form of each required parameter left.
func (c *cloud) draft(uid, operation string, values params, complete bool) string {
	c.t.Helper()
	op := c.postDraft(uid, operation).want(201).location()
	posted := 0
	for _, entry := range c.operation(op).list("cfsParams") {
		definition, _ := entry.(map[string]any)
		value, given := values[asText(definition["svcOperationCfsParam"])]
		switch {
		case given:
			posted++
		case !complete || asText(definition["isRequired"]) != "true":
			continue
		case definition["paramValue"] != nil:
			value = definition["paramValue"]
		default:
			value = emptyForms[asText(definition["dataType"])]
		}
		c.postValue(op, definition["svcOperationCfsParamId"], asText(value)).want(201)
	}
	if posted != len(values) {
		c.t.Fatalf("%s lacks some parameter of %v", operation, values)
	}
	return op
}

// run takes an operation from draft to end and returns it.
func (c *cloud) run(uid, operation string, values params) answer {
	c.t.Helper()
	op := c.draft(uid, operation, values, operation != "delete")
	c.postRun(op).want(201)
	return c.operation(op)
}

func (a answer) succeeded() answer {
	a.t.Helper()
	return a.is("errorLog", "null", "isSuccessful", "true")
}

func (a answer) failed(text string) answer {
	a.t.Helper()
	if log := a.is("isSuccessful", "false").text("errorLog"); !strings.Contains(log, text) {
		a.t.Fatalf("errorLog is %q, want %q in it", log, text)
	}
	return a
}

// console creates an instance in the console, under a new name.
func (c *cloud) console(service string, values params) string {
	c.t.Helper()
	uid, err := c.Create(service, fmt.Sprintf("%s-%d", service, len(c.Instances(service))+1), values)
	c.must(err)
	return uid
}

func (c *cloud) truth(uid string) sandbox.Instance {
	c.t.Helper()
	inst, found := c.Instance(uid)
	if !found {
		c.t.Fatalf("no instance %s", uid)
	}
	return inst
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func wantError(t testing.TB, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got the error %v, want %q in it", err, text)
	}
}
