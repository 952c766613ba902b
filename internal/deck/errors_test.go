package deck

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"

	"terraform.local/nubes/internal/secret"
)

func failureOf(t *testing.T, answer http.HandlerFunc, secrets ...string) *Error {
	t.Helper()
	client, _ := scripted(t, answer)
	client.Secrets.Add(secrets...)
	failure, ok := errors.AsType[*Error](client.Run(t.Context(), someUID))
	if !ok {
		t.Fatal("the request did not fail")
	}
	return failure
}

func TestErrorBodies(t *testing.T) {
	for body, message := range map[string]string{
		`{"TYPE":"about:blank","TITLE":"Bad Request","DETAIL":"Invalid format integer &gt; 0 recordTTL:"}`: "Invalid format integer > 0 recordTTL:",
		`{"TITLE":"Bad Request"}`: "Bad Request",
		`{"ERROR":"key [X] doesn&#39;t exist","DETAIL":"line 3","TAGCONTEXT":"/app/x.cfc"}`:     "key [X] doesn't exist line 3",
		`{"error":{"code":"AUTHENTICATION_REQUIRED","message":"Нужен вход"},"requestId":"abc"}`: "Нужен вход",
		`{"message":"once &amp;lt; only"}`:                     "once &lt; only",
		`{"detail":"lower case"}`:                              "lower case",
		`{"TITLE":"Quota spent","DETAIL":"service 12"}`:        "Quota spent: service 12",
		`{"errors":["one",{"message":"two"},{"field":"cpu"}]}`: `one; two; {"field":"cpu"}`,
		`{"message":"Invalid","errors":{"cpu":["too low"]}}`:   `Invalid: {"cpu":["too low"]}`,
		`{"errors":[],"error":null}`:                           "",
		"plain text\n":                                         "plain text",
		"\n<html><h1>Oops</h1></html>":                         "",
		"":                                                     "",
	} {
		same(t, body, failureOf(t, says(400, body)).Message, message)
	}
}

func TestKindsOfFailure(t *testing.T) {
	type kinds struct{ Uncertain, Refused, Exception, NameTaken, Concurrent bool }
	for _, c := range []struct {
		status int
		body   string
		want   kinds
	}{
		{400, `{"DETAIL":"Display name is Not Unique"}`, kinds{Refused: true, NameTaken: true}},
		{409, "", kinds{Refused: true}},
		{400, `{"TITLE":"Name is not unique","DETAIL":"a"}`, kinds{Refused: true, NameTaken: true}},
		{400, `{"unheard":{"of":"not unique"}}`, kinds{Refused: true, NameTaken: true}},
		{422, `{"message":"Concurrent operations"}`, kinds{Refused: true, Concurrent: true}},
		{422, `{"TITLE":"Concurrent operations are not supported","DETAIL":"a"}`, kinds{Refused: true, Concurrent: true}},
		{403, "", kinds{}},
		{404, "", kinds{}},
		{424, "", kinds{Uncertain: true}},
		{500, `{"ERROR":"not unique"}`, kinds{Uncertain: true, Exception: true}},
		{502, `{"error":"upstream"}`, kinds{Uncertain: true}},
	} {
		err := fmt.Errorf("wrapped: %w", failureOf(t, says(c.status, c.body)))
		same(t, err.Error(), kinds{Uncertain(err), Refused(err), Exception(err), NameTaken(err), Concurrent(err)}, c.want)
		same(t, "status", Status(err), c.status)
	}
	for _, status := range []int{400, 409} {
		same(t, "existing", failureOf(t, says(status, "", "Location", "./"+strings.ToUpper(someUID))).Existing, someUID)
	}
	same(t, "named by a redirect", failureOf(t, says(302, "", "Location", "/login?state="+someUID)).Existing, "")
}

func TestErrorsHoldNoSecret(t *testing.T) {
	const password = `planted<"&'\/ пароль`
	for _, body := range []string{
		password,
		`{"DETAIL":"planted&lt;&quot;&amp;&#39;\\/ пароль"}`,
		`{"DETAIL":"{&quot;a&quot;:&quot;planted&lt;\\&quot;&amp;&#39;\\\\/ пароль&quot;}"}`,
		`{"DETAIL":{"value":"planted<\"&'\\\/ пароль"}}`,
		`{"ERROR":"Bearer ` + testToken + `"}`,
	} {
		wantError(t, failureOf(t, says(400, body), password), secret.Redacted)
	}

	long := failureOf(t, says(400, "x"+strings.Repeat("я", longestMessage/2-5)+password+strings.Repeat("я", 5000)), password)
	wantError(t, long, "…")
	if len(long.Message) > longestMessage+len("…") || !utf8.ValidString(long.Message) {
		t.Errorf("a long message is cut badly, to %d bytes", len(long.Message))
	}

	garbled := failureOf(t, func(w http.ResponseWriter, r *http.Request) {
		connection, _, _ := http.NewResponseController(w).Hijack()
		fmt.Fprintf(connection, "HTTP/1.1 200 OK\r\n%s\r\n\r\n", r.Header.Get("Authorization"))
		_ = connection.Close()
	})
	wantError(t, garbled, "malformed", secret.Redacted)
}
