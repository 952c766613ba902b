package sandbox_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"terraform.local/nubes/internal/sandbox"
)

func dataFile(t *testing.T, content string) sandbox.Options {
	t.Helper()
	path := filepath.Join(t.TempDir(), "cloud.jsonl")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return sandbox.Options{DataFile: path}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// everything is the truth about the cloud and all that the API shows of its instances.
func (c *cloud) everything() string {
	shown := []string{fmt.Sprint(c.Instances(""))}
	for _, inst := range c.Instances("") {
		shown = append(shown, c.instance(inst.UID).body)
	}
	return strings.Join(shown, "\n")
}

func TestTheCloudSurvivesARestart(t *testing.T) {
	options := sandbox.Options{DataFile: filepath.Join(t.TempDir(), "cloud.jsonl")}
	c := start(t, options)
	c.one("gitea")
	c.one("dnsrecord")
	c.run(c.one("dummy"), "delete", nil).succeeded()
	c.do("DELETE", "/instances/"+c.placeholder(dummyID, "removed"), nil).want(204)
	draft := c.draft(c.one("redis"), "suspend", nil, true)
	slow := c.run(c.placeholder(dummyID, "slow"), "create", params{"durationMs": 3_600_000}).text("instanceOperationUid")
	before := c.everything()

	// The first start reads the log, and the second what the first made of it.
	for range 2 {
		c.stop()
		c = start(t, options)
		equal(t, "the cloud", c.everything(), before)
	}
	c.postInstance(dummyID, "slow").want(400, "not unique")
	c.run(c.one("postgres"), "delete", nil).failed("has dependants")
	c.postRun(draft).want(201)
	c.Advance(2 * time.Hour)
	c.operation(slow).succeeded()
	c.instance(c.one("redis")).is("explainedStatus", "suspended")
}

func TestAVersion1FileOpensHoweverItWasSaved(t *testing.T) {
	fixture := read(t, "testdata/version1.jsonl")
	for name, content := range map[string]string{
		"as written":           fixture,
		"with a BOM and CRLF":  "\ufeff" + strings.ReplaceAll(fixture, "\n", "\r\n"),
		"with blank lines":     "\n" + strings.ReplaceAll(fixture, "\n", "\n\n"),
		"with no last newline": strings.TrimSpace(fixture),
		"cut short by a crash": fixture + `{"instances":[{"uid":"`,
	} {
		t.Run(name, func(t *testing.T) {
			c := start(t, dataFile(t, content))
			var shown []string
			for _, inst := range c.Instances("") {
				shown = append(shown, inst.Name+": "+string(inst.Status)+" after "+strings.Join(inst.Ran(), ", "))
			}
			equal(t, "instances", strings.Join(shown, "\n"), `s3-1: running after create
postgres-1: suspended after create, create_user, suspend
dummy-1: deleted after create, delete
failed: not created after create
hung: not created after create`)

			database := c.Find("postgres", "")[0]
			equal(t, "a member", database.Param("clusterConfiguration.cpu"), "500")
			equal(t, "drafts", len(database.Drafts), 1)
			c.instance(database.UID).is("state.out.users.0.username", "app", "state.out.internalSlave", "replica.example.test")
			c.instance(c.Find("dummy", "hung")[0].UID).is("operationIsPending", "true")
			c.operation(c.Find("dummy", "failed")[0].Operations[0].UID).failed("aborted").is("stages.0.isSuccessful", "false")
			c.run(c.one("s3"), "delete", nil).failed("has dependants")

			c.postRun(database.Drafts[0].UID).want(201)
			c.instance(database.UID).is("explainedStatus", "running")
			c.get("/instances/"+database.UID+"/vault/users").is("value", `{"app":{"password":"PASSWORD"}}`)
		})
	}
}

func TestABadDataFileIsRefusedAndLeftAlone(t *testing.T) {
	const header = `{"format":"nubes-sandbox","version":1}` + "\n"
	for content, want := range map[string]string{
		"my notes\n":                             "no sandbox wrote this file",
		`{"version":4,"resources":[]}`:           "no sandbox wrote this file",
		`{"format":"nubes-sandbox","version":2}`: "upgrade nubes",
		header + "{\n{}\n":                       "line 2 is damaged",
		header + `{"instances":[null]}`:          "line 2 is damaged",
		header + `{"instances":[{"uid":"a","name":"x","service_id":500}]}`: "service 500, which the catalog lacks",
	} {
		options := dataFile(t, content)
		_, err := sandbox.New(options)
		wantError(t, err, want)
		equal(t, "the file", read(t, options.DataFile), content)
	}
}

func TestADataFileServesOneSandbox(t *testing.T) {
	options := dataFile(t, "")
	start(t, options)
	_, err := sandbox.New(options)
	wantError(t, err, "another sandbox is using")
}
