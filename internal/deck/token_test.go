package deck

import (
	"encoding/base64"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"terraform.local/nubes/internal/secret"
)

func jwt(claims string) string {
	return "eyJhbGciOiJIUzI1NiJ9." + base64.RawURLEncoding.EncodeToString([]byte(claims)) + ".planted"
}

// admits echoes a token that it refuses, as a careless gateway might.
func admits(token string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if sent := r.Header.Get("Authorization"); sent == "Bearer "+token {
			gives(someInstance)(w, r)
		} else {
			says(http.StatusUnauthorized, `{"error":{"code":"AUTHENTICATION_REQUIRED","message":"Bad `+sent+`"}}`)(w, r)
		}
	}
}

func TestTokenFilesAsPeopleSaveThem(t *testing.T) {
	endpoint := serve(t, admits(testToken))
	for form, content := range asSaved(testToken) {
		same(t, form, readOne(t, must(New(Config{Endpoint: endpoint, TokenFile: tempFile(t, content), Backoff: noPause, UnauthorizedWait: time.Nanosecond}))), nil)
	}
	both := Config{Endpoint: endpoint, Token: " " + testToken + "\r\n", TokenFile: tempFile(t, "another"), Backoff: noPause, UnauthorizedWait: time.Nanosecond}
	same(t, "token beside a file", readOne(t, must(New(both))), nil)
}

func TestUnusableTokens(t *testing.T) {
	endpoint := serve(t, admits(testToken))
	for _, c := range []struct{ token, file, setting, cause string }{
		{" \n", "", "api_token", "NUBES_API_TOKEN"},
		{"Bearer " + testToken, "", "api_token", `without "Bearer"`},
		{"planted-тoken", "", "api_token", "ASCII"},
		{"", tempFile(t, "\n"), "api_token_file", "one word"},
		{"", tempFile(t, "planted\nplanted\n"), "api_token_file", "line breaks"},
		{"", filepath.Join(t.TempDir(), "absent"), "api_token_file", "absent"},
		{"", t.TempDir(), "api_token_file", "cannot read"},
		{"", jwt(`{}`), "api_token_file", "looks like a token"},
	} {
		_, err := New(Config{Endpoint: endpoint, Token: c.token, TokenFile: c.file})
		wantSettingError(t, err, c.setting, c.cause)
	}
}

func TestRotatedFileRescuesReadsAndWrites(t *testing.T) {
	file := tempFile(t, jwt(`{"exp":1000}`))
	server := &script{answers: []http.HandlerFunc{admits("planted-2"), admits("planted-2"), admits("planted-3"), admits("planted-3"), admits("nothing")}}
	client := must(New(Config{Endpoint: serve(t, server), TokenFile: file, Backoff: noPause, UnauthorizedWait: time.Nanosecond}))
	writeFile(t, file, "planted-2\n")
	same(t, "read", readOne(t, client), nil)
	writeFile(t, file, "planted-3\n")
	same(t, "write", client.Run(t.Context(), someUID), nil)
	same(t, "requests", len(server.seen()), 4)

	writeFile(t, file, "")
	wantError(t, readOne(t, client), "Bad Bearer "+secret.Redacted)
	same(t, "token while the file is empty", client.token.current(), "planted-3")
}

func TestRefusedTokensAreExplained(t *testing.T) {
	for _, c := range []struct {
		token, advice string
		requests      int
	}{
		{jwt(`{"exp":1772600767}`), "the token expired at 2026-03-04T05:06:07Z", 1},
		{jwt(`{"exp":99999999999}`), "the token was not accepted", maxUnauthorized},
		{jwt(`{"exp":"soon"}`), "the token was not accepted", maxUnauthorized},
		{testToken, "the token was not accepted", maxUnauthorized},
	} {
		server := &script{answers: []http.HandlerFunc{admits("nothing")}}
		wantError(t, readOne(t, must(New(Config{Endpoint: serve(t, server), Token: c.token, Backoff: noPause, UnauthorizedWait: time.Nanosecond}))), "401", c.advice)
		same(t, "requests", len(server.seen()), c.requests)
	}
	endpoint, expired := serve(t, admits("nothing")), jwt(`{"exp":1000}`)
	wantError(t, readOne(t, must(New(Config{Endpoint: endpoint, TokenFile: tempFile(t, expired), Backoff: noPause, UnauthorizedWait: time.Nanosecond}))), "expired at 1970")
	// The gateway decides, since this machine's clock may be wrong.
	same(t, "accepted all the same", readOne(t, must(New(Config{Endpoint: serve(t, admits(expired)), Token: expired}))), nil)
}

func TestAccountOutlivesItsToken(t *testing.T) {
	account := func(token string, wantStable bool) string {
		id, stable := must(New(Config{Endpoint: "http://127.0.0.1:1", Token: token})).Account()
		same(t, "stable for "+token, stable, wantStable)
		return id
	}
	anna := account(jwt(`{"iss":"a","sub":"anna","exp":1}`), true)
	same(t, "after a rotation", account(jwt(`{"iss":"a","sub":"anna","exp":2}`), true), anna)
	ids := map[string]bool{
		anna: true, account(jwt(`{"iss":"b","sub":"anna"}`), true): true, account(jwt(`{"iss":"a","sub":7}`), true): true,
		account(jwt(`{"exp":1}`), false): true, account("opaque-1", false): true, account("opaque-2", false): true,
	}
	same(t, "different accounts", len(ids), 6)
}
