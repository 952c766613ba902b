package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform.local/nubes/internal/doctor"
	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tftest"
)

func TestDoctor(t *testing.T) {
	cloud, endpoint := sandboxEndpoint(t, sandbox.Options{Token: tftest.Token})
	uid, err := cloud.Create("dummy", "left-over", sandbox.Params{"bodymessage": "planted-secret"})
	if err != nil {
		t.Fatal(err)
	}
	if err := cloud.SetStatus(uid, sandbox.Suspended); err != nil {
		t.Fatal(err)
	}
	w := tftest.NewEmpty(t, tftest.AnyCLI(t), endpoint)
	warned := w.Succeeds(w.Nubes("doctor"))
	if all := warned.Text(); !strings.Contains(warned.Stdout, uid) || strings.Contains(all, "planted-secret") || strings.Contains(all, tftest.Token) {
		t.Errorf("want the leftover, and neither secret nor token, from %s", warned)
	}

	w.Setenv("NUBES_API_TOKEN", "another-token")
	refused := w.Nubes("doctor", "--json")
	wantCompactJSON(t, refused, `{"name":"token","status":"failed"`)
	if refused.ExitCode != 1 || !strings.Contains(refused.Stderr, "checks that failed: token") {
		t.Errorf("want a failure from %s", refused)
	}
	if misused := w.Nubes("doctor", "now"); misused.ExitCode != 2 {
		t.Errorf("want wrong usage from %s", misused)
	}
}

func TestTheProviderAndCommandsWriteATraceThatDoctorReads(t *testing.T) {
	_, endpoint := sandboxEndpoint(t, sandbox.Options{})
	w := tftest.New(t, tftest.AnyCLI(t), endpoint)
	file := filepath.Join(t.TempDir(), "trace.jsonl")
	w.Setenv("NUBES_TRACE_FILE", file)
	w.Config(`resource "nubes_pgadmin" "ui" {
  resource_name = "planted"
  login         = "planted@example.com"
  password      = "planted-password"
}`)
	w.Apply()
	w.Succeeds(w.Nubes("doctor"))
	trace, err := os.ReadFile(file)
	if text := string(trace); err != nil || strings.Contains(text, "planted") || strings.Contains(text, tftest.Token) {
		t.Errorf("want neither name, secret nor token in the trace (%v):\n%s", err, text)
	}

	w.Setenv("NUBES_API_TOKEN", "")
	report := w.Succeeds(w.Nubes("doctor", "--trace", file))
	for _, want := range []string{"every answer is as assumed", "the answer to run: 201", "masked parameters: password of pgadmin", "list of realms: answered 200"} {
		if !strings.Contains(report.Stdout, want) {
			t.Errorf("want %q from %s", want, report)
		}
	}
	if absent := w.Nubes("doctor", "--trace", "absent.jsonl"); absent.ExitCode != 1 || !strings.Contains(absent.Stderr, "absent.jsonl") {
		t.Errorf("want a failure from %s", absent)
	}
}

// killAtJob kills a process once a job of the cloud has started.
func killAtJob(t *testing.T, cloud *sandbox.Sandbox, process *tftest.Process) sandbox.Instance {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		for _, instance := range cloud.Instances("") {
			if instance.Busy {
				process.Kill()
				process.Wait()
				return instance
			}
		}
	}
	t.Fatal("no job started")
	return sandbox.Instance{}
}

func wantCheck(t *testing.T, w *tftest.Workspace, name string, verdict doctor.Verdict, text string, without ...string) {
	t.Helper()
	var report doctor.Report
	result := w.Succeeds(w.Nubes("doctor", "--json"))
	if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil {
		t.Fatal(err)
	}
	check := report.Checks[slices.IndexFunc(report.Checks, func(c doctor.Check) bool { return c.Name == name })]
	said := fmt.Sprint(check)
	if check.Verdict != verdict || !strings.Contains(said, text) || slices.ContainsFunc(without, func(word string) bool { return strings.Contains(said, word) }) {
		t.Errorf("want %s with %q and without %q, got %s", verdict, text, without, said)
	}
}

func TestDoctorTellsACreateUnderWayFromALeftover(t *testing.T) {
	t.Parallel()
	cloud, endpoint := sandboxEndpoint(t, sandbox.Options{})
	w := tftest.New(t, tftest.AnyCLI(t), endpoint)
	w.Config(`resource "nubes_s3" "store" {
  resource_name = terraform.workspace
  display_name  = terraform.workspace
}`)
	w.Succeeds(w.Run("apply", "-auto-approve"))
	wantCheck(t, w, "journal", doctor.OK, "no work is unfinished", "instance delete")

	w.Succeeds(w.Run("workspace", "new", "staging"))
	cloud.NextJob("create", sandbox.Hangs)
	made := killAtJob(t, cloud, w.Start("apply", "-auto-approve"))
	w.Succeeds(w.Run("workspace", "select", "default"))
	for _, name := range []string{"instances", "journal"} {
		wantCheck(t, w, name, doctor.Warning, "nubes operation watch "+made.Operations[0].UID, "remove", "instance delete")
	}
	cloud.Release()
	wantCheck(t, w, "journal", doctor.Warning, `workspace staging: the s3 instance "staging" (`+made.UID+") is in no state: nubes instance delete "+made.UID)
	w.Succeeds(w.Nubes("instance", "delete", made.UID, "--yes"))
	wantCheck(t, w, "journal", doctor.OK, "no work is unfinished")

	w.Write(".terraform/nubes-journal/"+strings.Repeat("0", 32)+".json", "{")
	wantCheck(t, w, "journal", doctor.Warning, "is damaged")
}

func TestDoctorReadsTheJournalOfADeployment(t *testing.T) {
	t.Parallel()
	cloud, endpoint := sandboxEndpoint(t, sandbox.Options{})
	store, err := cloud.Create("s3", "store", sandbox.Params{"displayName": "store"})
	if err != nil {
		t.Fatal(err)
	}
	w := tftest.NewEmpty(t, tftest.AnyCLI(t), endpoint)
	w.Write("t.yaml", `tosca_definitions_version: tosca_simple_yaml_1_3
imports: [nubes-profile.yaml]
topology_template:
  node_templates:
    app: { type: nubes.nodes.s3_sub_user, properties: { s3_id: store, sub_user_name: app, sub_user_access: read } }
`)
	cloud.NextJob("create_sub_user", sandbox.Hangs)
	killAtJob(t, cloud, w.StartProgram(tftest.Nubes(t), "tosca", "deploy", "t.yaml", "--yes", "--state", "prod"))
	cloud.Release()
	wantCheck(t, w, "journal", doctor.Warning, "nubes instance run "+store+" delete_sub_user --set 'sub_user_name=app'")
}
