package cli_test

import (
	"io"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"

	"terraform.local/nubes/internal/tftest"
)

// serveSandbox starts the program on a free port and returns its endpoint.
func serveSandbox(t *testing.T, w *tftest.Workspace, flags ...string) (*tftest.Process, string) {
	t.Helper()
	process := w.StartProgram(tftest.Nubes(t), append([]string{"sandbox", "--listen", "127.0.0.1:0"}, flags...)...)
	return process, process.WaitFor(`(http://127\.0\.0\.1:\d+/api/v1/svc)\n`)[1]
}

// askSandbox makes a GET, or a POST if there is a body. It checks the status and returns the body and the Location.
func askSandbox(t *testing.T, address, token, body string, status int) (content, location string) {
	t.Helper()
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != status {
		t.Fatalf("%s %s: %s %s (%v), want %d", method, address, response.Status, data, err, status)
	}
	return string(data), strings.TrimPrefix(response.Header.Get("Location"), "./")
}

func TestSandboxKeepsItsCloudWhenKilled(t *testing.T) {
	w := tftest.NewEmpty(t, tftest.AnyCLI(t), "")
	w.Write("specs/queue.yaml", "name: queue\nservice_id: 500\noperations: [{name: create, id: 5000}]\n")
	flags := []string{"--data", "cloud.jsonl", "--catalog", "specs", "--token", "right", "--job-time", "1h", "--latency", "20ms", "--quirk", "service-list"}
	process, endpoint := serveSandbox(t, w, flags...)

	began := time.Now()
	askSandbox(t, endpoint+"/services", "wrong", "", http.StatusUnauthorized)
	if took := time.Since(began); took < 20*time.Millisecond {
		t.Errorf("a request took %s, less than the latency", took)
	}
	askSandbox(t, endpoint+"/services", "right", "", http.StatusOK)
	_, uid := askSandbox(t, endpoint+"/instances", "right", `{"serviceId":500,"displayName":"jobs"}`, http.StatusCreated)
	_, op := askSandbox(t, endpoint+"/instanceOperations", "right", `{"instanceUid":"`+uid+`","operation":"create"}`, http.StatusCreated)
	askSandbox(t, endpoint+"/instanceOperations/"+op+"/run", "right", "{}", http.StatusCreated)
	process.Kill()

	process, endpoint = serveSandbox(t, w, flags...)
	if shown, _ := askSandbox(t, endpoint+"/instances/"+uid, "right", "", http.StatusOK); !strings.Contains(shown, `"operationIsPending":true`) {
		t.Errorf("the job did not survive: %s", shown)
	}
	if runtime.GOOS != "windows" {
		process.Interrupt()
		if result := w.Succeeds(process.Wait()); result.Stdout != endpoint+"\n" {
			t.Errorf("stdout holds more than the endpoint: %s", result)
		}
	}
}

func TestSandboxRefusesBadFlags(t *testing.T) {
	w := tftest.NewEmpty(t, tftest.AnyCLI(t), "")
	_, endpoint := serveSandbox(t, w)
	w.Write("bad/queue.yaml", "name: queue\nservice_id: many\n")
	w.Write("notes.txt", "my notes\n")
	for _, bad := range []struct {
		flag, value string
		exitCode    int
		want        string
	}{
		{"--faults", "20", 2, "between 0 and 1"},
		{"--job-time", "5", 2, "missing unit"},
		{"--latency", "-1s", 2, "cannot be negative"},
		{"--quirk", "odd", 2, "choose among abandoned-jobs"},
		{"--listen", strings.Split(endpoint, "/")[2], 1, "choose another address"},
		{"--catalog", "none", 1, "reading specs from none"},
		{"--catalog", "bad", 1, "queue.yaml:2: service_id must be a whole number"},
		{"--data", "notes.txt", 1, "no sandbox wrote this file"},
	} {
		result := w.Nubes("sandbox", "--listen", "127.0.0.1:0", bad.flag, bad.value)
		if result.ExitCode != bad.exitCode || !strings.Contains(result.Stderr, bad.want) || result.Stdout != "" {
			t.Errorf("want exit code %d and %q from %s", bad.exitCode, bad.want, result)
		}
	}
}
