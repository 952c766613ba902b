package doctor_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/doctor"
	"terraform.local/nubes/internal/sandbox"
)

// traceOf lists, reads and restarts on a sandbox, and returns the trace.
func traceOf(t *testing.T, prepare func(cloud *sandbox.Sandbox, uid string) error, quirks ...sandbox.Quirk) string {
	cloud, ctx := must(sandbox.New(sandbox.Options{Quirks: quirks, Lag: time.Hour})), t.Context()
	must(cloud.Seed("dummy", "other", 10, nil))
	uid := must(cloud.Create("redis", "cache", nil))
	if prepare != nil {
		if err := prepare(cloud, uid); err != nil {
			t.Fatal(err)
		}
	}
	config := serve(t, cloud)
	config.TraceFile = filepath.Join(t.TempDir(), "trace.jsonl")
	client := must(deck.New(config))
	must(client.Instances(ctx, deck.Filter{}))
	_, _ = client.Instance(ctx, uid) // some tests spoil this answer
	must(client.Secret(ctx, uid, "adminPass"))
	if _, err := client.CreatePlaceholder(ctx, 1, "other-1", ""); !deck.NameTaken(err) {
		t.Fatal(err)
	}
	draft := must(client.Draft(ctx, uid, "reconcile"))
	must(client.Form(ctx, draft))
	_ = client.Run(ctx, draft) // and this one
	must(client.Operation(ctx, draft))
	cloud.Advance(time.Hour)
	must(client.Operation(ctx, draft))
	must(client.Definition(ctx, must(client.Service(ctx, 90)).Operations[0].ID))
	return string(must(os.ReadFile(config.TraceFile)))
}

func examineTrace(text string) *doctor.Report {
	return must(doctor.ExamineTrace(strings.NewReader(text)))
}

func TestATraceOfTheSandboxIsAsAssumed(t *testing.T) {
	report := examineTrace(traceOf(t, nil))
	want(t, report, "answers", doctor.OK)
	want(t, report, "unknowns", doctor.OK, `status texts: "running"`, "the verdict at dtFinish: there at once", "the vault's envelope: {value}",
		`a taken name: answered 400 with "not unique"`, "outputs of redis: instanceUid, internalConnect, monitoring", "It does not show: rows on a page")
}

func TestATraceShowsEachQuirk(t *testing.T) {
	for quirk, c := range map[sandbox.Quirk]struct {
		answers doctor.Verdict
		text    string
	}{
		sandbox.NoServiceID:       {doctor.Warning, "GET /instances: results[].serviceId is absent; assumed: number (1 time)"},
		sandbox.NoState:           {doctor.Warning, "instance.state is absent"},
		sandbox.FlatParams:        {doctor.Warning, "redis shows parameters that the catalog lacks: "},
		sandbox.ActiveStatuses:    {doctor.OK, `status texts: "Active"`},
		sandbox.SmallPages:        {doctor.OK, "not the last: 7, where 100 were asked for"},
		sandbox.LateVerdict:       {doctor.OK, "missing at first, there at a later read"},
		sandbox.FailedSubmissions: {doctor.OK, "submitResult: 404"},
		sandbox.False500:          {doctor.OK, "the answer to run: 500"},
		sandbox.PlainVault:        {doctor.OK, "the vault's envelope: text"},
		sandbox.ErrorLists:        {doctor.OK, "the bodies of refusals: {errors}"},
	} {
		t.Run(string(quirk), func(t *testing.T) { want(t, examineTrace(traceOf(t, nil, quirk)), "answers", c.answers, c.text) })
	}
}

func TestATraceShowsTheFieldThatStoppedARun(t *testing.T) {
	report := examineTrace(traceOf(t, func(cloud *sandbox.Sandbox, uid string) error {
		return cloud.EditAnswer(uid, func(instance map[string]any) { instance["state"].(map[string]any)["out"] = 7 })
	}))
	want(t, report, "answers", doctor.Warning, "GET /instances/{uid}: instance.state.out is number; assumed: object (2 times)")
}

func TestTraceFilesAsPeopleSaveThem(t *testing.T) {
	clean := string(must(os.ReadFile("testdata/trace-1.jsonl")))
	want(t, examineTrace(clean), "answers", doctor.Warning, "instance.serviceId is absent", "401s that passed: within 4s")
	saved := examineTrace("\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n\r\n"))
	want(t, saved, "trace", doctor.OK, "requests: 2,", "instance.serviceId is absent")
	want(t, examineTrace(clean+clean[:40]), "trace", doctor.Warning, "1 line could not be read")
	for text, cause := range map[string]string{"": "holds no exchange", `{"version":4}`: "holds no exchange", `{"nubes_trace":2}`: "upgrade nubes"} {
		if _, err := doctor.ExamineTrace(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gives %v, want %q", text, err, cause)
		}
	}
}
