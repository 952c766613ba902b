package deck

import (
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func writeFile(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func tempFile(t *testing.T, content string) string {
	return writeFile(t, filepath.Join(t.TempDir(), "file"), content)
}

// asSaved gives a text in the forms in which editors and shells write it.
func asSaved(text string) map[string]string {
	windows := strings.ReplaceAll(text+"\n", "\n", "\r\n")
	return map[string]string{
		"bare": text, "blank lines": "\n" + text + " \n\n", "CRLF": windows, "BOM": "\ufeff" + windows,
		"UTF-16": must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)),
	}
}

// The endpoint is judged as text, before there is a client that could connect.
func TestEndpoints(t *testing.T) {
	for endpoint, want := range map[string]string{
		"https://Deck.invalid/api/v1/svc/ \r\n": "https://deck.invalid/api/v1/svc",
		"http://127.0.0.2:8080/":                "http://127.0.0.2:8080",
		"http://[::1]:8080":                     "http://[::1]:8080",
		"HTTP://LOCALHOST/API":                  "http://localhost/API",
	} {
		same(t, endpoint, must(parseEndpoint(endpoint, false)).String(), want)
	}
	for endpoint, cause := range map[string]string{
		"deck.invalid/api": "not an http or https URL", "ftp://deck.invalid": "not an http or https URL",
		"https://:443": "not an http or https URL", "https://me:planted@deck.invalid:x": "not an http or https URL",
		"https://me:planted@deck.invalid": "no user", "https://deck.invalid/?token=planted": "query", "https://deck.invalid/api?": "query",
		"http://deck.invalid": "plain HTTP", "http://localhost.invalid": "plain HTTP", "http://127.0.0.1.invalid": "plain HTTP",
	} {
		_, err := parseEndpoint(endpoint, false)
		wantSettingError(t, err, "api_endpoint", cause)
	}
	if _, err := parseEndpoint("http://deck.invalid", true); err != nil {
		t.Errorf("insecure must allow plain HTTP: %v", err)
	}
}

func TestConfigFromEnv(t *testing.T) {
	for name, value := range map[string]string{"API_ENDPOINT": "e", "API_TOKEN": "t", "API_TOKEN_FILE": "f", "CA_FILE": "c", "INSECURE": "true", "USER_AGENT": "u", "REFERER": "r"} {
		t.Setenv("NUBES_"+name, value)
	}
	same(t, "config", ConfigFromEnv(), Config{Endpoint: "e", Token: "t", TokenFile: "f", CAFile: "c", Insecure: true, UserAgent: "u", Referer: "r"})
	t.Setenv("NUBES_INSECURE", "false")
	same(t, "insecure", ConfigFromEnv().Insecure, false)
}

func TestHeaders(t *testing.T) {
	requests := make(chan *http.Request, 1)
	endpoint := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests <- r
		gives(someInstance)(w, r)
	}))
	same(t, "read", readOne(t, clientOf(endpoint)), nil)
	read := <-requests
	same(t, "headers of a read", read.Header, http.Header{
		"Authorization": {"Bearer " + testToken}, "Accept": {"application/json"}, "User-Agent": {"Mozilla/5.0"}, "Accept-Encoding": {"gzip"},
	})

	custom := must(New(Config{Endpoint: endpoint, Token: testToken, UserAgent: "agent\r", Referer: endpoint + "\n"}))
	same(t, "write", custom.Run(t.Context(), someUID), nil)
	write := <-requests
	same(t, "headers of a write", []string{write.UserAgent(), write.Referer(), write.Header.Get("Content-Type")}, []string{"agent", endpoint, "application/json"})
	same(t, "connections closed", []bool{read.Close, write.Close}, []bool{false, true})

	_, err := New(Config{Endpoint: endpoint, Token: testToken, UserAgent: "two\nlines"})
	wantSettingError(t, err, "user_agent", "NUBES_USER_AGENT", "one line")
}

func TestTLS(t *testing.T) {
	answers := &script{answers: []http.HandlerFunc{func(w http.ResponseWriter, r *http.Request) {
		same(t, "protocol", r.Proto, "HTTP/1.1")
		gives(someInstance)(w, r)
	}}}
	server := httptest.NewUnstartedServer(answers)
	server.EnableHTTP2, server.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	config := Config{Endpoint: server.URL, Token: testToken}

	err := readOne(t, must(New(config)))
	wantError(t, err, "certificate", "ca_file")
	same(t, "uncertain", Uncertain(err), false)
	same(t, "requests to a server that is not trusted", len(answers.seen()), 0)

	for form, content := range asSaved(string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))) {
		config.CAFile = tempFile(t, content)
		same(t, form, readOne(t, must(New(config))), nil)
	}
	config.Endpoint = strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	wantError(t, readOne(t, must(New(config))), "not localhost")

	config.CAFile = tempFile(t, string(server.Certificate().Raw))
	_, err = New(config)
	wantSettingError(t, err, "ca_file", "PEM")
	config.CAFile += ".absent"
	_, err = New(config)
	wantSettingError(t, err, "ca_file", config.CAFile)

	config.CAFile, config.Insecure = "", true
	same(t, "insecure", readOne(t, must(New(config))), nil)

	err = readOne(t, clientOf(strings.Replace(serve(t, answers), "http:", "https:", 1)))
	wantError(t, err, "HTTP response to HTTPS client")
	same(t, "uncertain", Uncertain(err), false)
}

func TestTokenNeverFollowsToAnotherServer(t *testing.T) {
	elsewhere := &script{answers: []http.HandlerFunc{gives(someInstance)}}
	address := serve(t, elsewhere) + "/instances/" + someUID
	for _, status := range []int{301, 302, 303, 307, 308} {
		client, origin := scripted(t, says(status, "", "Location", address))
		wantError(t, readOne(t, client), "redirect", "check the endpoint")
		_, err := client.Draft(t.Context(), someUID, "modify")
		wantError(t, err, "redirect")
		same(t, "requests", len(origin.seen()), 2)
	}
	client, _ := scripted(t, says(http.StatusCreated, "", "Location", address))
	same(t, "UUID", must(client.Draft(t.Context(), someUID, "modify")), someUID)
	same(t, "requests to the other server", elsewhere.seen(), nil)
}

func TestRedirectsWithinTheServer(t *testing.T) {
	moved := says(http.StatusTemporaryRedirect, "", "Location", "/moved")
	client, server := scripted(t, moved, gives(someInstance))
	same(t, "read", readOne(t, client), nil)
	same(t, "second request", server.seen()[1], "GET /moved")

	client, server = scripted(t, moved)
	wantError(t, client.Run(t.Context(), someUID), "307")
	same(t, "requests of a write", len(server.seen()), 1)
	wantError(t, readOne(t, client), "307")
	same(t, "requests of a loop", len(server.seen()), 1+1+maxRedirects)
}
