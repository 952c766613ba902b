package cli_test

import (
	"encoding/json"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tftest"
)

func sandboxEndpoint(t *testing.T, options sandbox.Options) (*sandbox.Sandbox, string) {
	t.Helper()
	cloud, err := sandbox.New(options)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(cloud)
	t.Cleanup(server.Close)
	return cloud, server.URL + sandbox.BasePath
}

// runCatalog runs `nubes catalog` and demands an exit code and some texts, on stdout or stderr.
func runCatalog(t *testing.T, w *tftest.Workspace, args string, exitCode int, texts ...string) tftest.Result {
	t.Helper()
	result := w.Nubes(strings.Fields("catalog " + args)...)
	if result.ExitCode != exitCode {
		t.Fatalf("want exit code %d from %s", exitCode, result)
	}
	for _, text := range texts {
		if !strings.Contains(result.Stdout+result.Stderr, text) {
			t.Errorf("want %q from %s", text, result)
		}
	}
	return result
}

func wantCompactJSON(t *testing.T, result tftest.Result, text string) {
	t.Helper()
	compact, err := json.Marshal(json.RawMessage(result.Stdout))
	if err != nil || !strings.Contains(string(compact), text) {
		t.Errorf("want JSON with %s from %s", text, result)
	}
}

func TestCatalogSyncThenDiff(t *testing.T) {
	_, endpoint := sandboxEndpoint(t, sandbox.Options{})
	w := tftest.NewEmpty(t, tftest.AnyCLI(t), endpoint)
	record := filepath.Join("specs", "111_dnsrecord.yaml")
	if synced := runCatalog(t, w, "sync --out specs --services 111,23", 0, "Skipped service 23"); synced.Stdout != record+"\n" {
		t.Errorf("stdout holds more than the file: %s", synced)
	}
	runCatalog(t, w, "diff builtin specs", 1, "BREAKING    nubes_postgres: removed")
	runCatalog(t, w, "diff builtin specs --services 111", 0, "Nothing changes")
	wantCompactJSON(t, runCatalog(t, w, "diff specs specs --json", 0), "[]")

	w.Write("next/record.yaml", strings.Replace(w.Read(record), "SSHFP", "SSHFP, CAA", 1))
	runCatalog(t, w, "diff specs next", 0, "compatible  nubes_dnsrecord, record_type: now also takes CAA")
	wantCompactJSON(t, runCatalog(t, w, "diff next specs --json", 1),
		`[{"type":"nubes_dnsrecord","attribute":"record_type","change":"no longer takes CAA","breaking":true}]`)

	runCatalog(t, w, "sync --out other --services 23", 1, "nothing was written", "has none of the services")
	w.Setenv("NUBES_API_TOKEN", "")
	runCatalog(t, w, "sync --out specs", 1, "NUBES_API_TOKEN")
}

func TestCatalogBrowsingNeedsNoCloud(t *testing.T) {
	w := tftest.NewEmpty(t, tftest.AnyCLI(t), "")
	w.Setenv("NUBES_API_TOKEN", "")
	if lines := strings.Count(runCatalog(t, w, "list", 0, "90   postgres ").Stdout, "\n"); lines != 1+36 {
		t.Errorf("the list has %d lines", lines)
	}
	wantCompactJSON(t, runCatalog(t, w, "list --json", 0), `"type":"nubes_postgres","service":"postgres","service_id":90`)
	for _, name := range []string{"postgres", "90", "Nubes_Postgres"} {
		runCatalog(t, w, "show "+name, 0, "      cpu (integer; default 500; at least 1)\n", "UUID or name of nubes_s3", "host (string; read-only)", "Backups are compulsory", "nubes_postgres_user")
	}
	runCatalog(t, w, "show postgres_user", 0, "postgres_id (string; required", "2 to 62 characters", "values: app_user, ddl_user",
		"uri (string; read-only; sensitive)", "standby are reserved")
	runCatalog(t, w, "show zones_v2", 0, "records (list of objects)", "      record_ttl (integer")
	wantCompactJSON(t, runCatalog(t, w, "show dnsrecord --json", 0), `"required":false,"create_only":true,"default":"3600","min":30,"max":604800`)
	runCatalog(t, w, "show s3bucket --example", 0, `s3_user_uid   = "my-s3"`)
	runCatalog(t, w, "show s3bucket --stack", 0, `resource "nubes_s3" "example"`, "s3_user_uid   = nubes_s3.example.id")
}

func TestCatalogRefusesBadUsage(t *testing.T) {
	w := tftest.NewEmpty(t, tftest.AnyCLI(t), "")
	runCatalog(t, w, "sync", 2, "--out")
	runCatalog(t, w, "sync --out specs --services postgres", 2, "--services")
	runCatalog(t, w, "sync --out specs --services 0", 2, "not the id of a service")
	runCatalog(t, w, "diff builtin", 2, "2 arg")
	runCatalog(t, w, "diff builtin builtin --services 999", 2, "neither side has a service 999")
	runCatalog(t, w, "diff builtin none", 1, "reading specs from none")
	runCatalog(t, w, "show postgress", 1, "did you mean postgres?")
	runCatalog(t, w, "show 999", 1, "nubes catalog list")
	runCatalog(t, w, "show redis --example --json", 2, "example")
	w.Setenv("NUBES_CATALOG_DIR", "none")
	runCatalog(t, w, "list", 1, "NUBES_CATALOG_DIR")
}
