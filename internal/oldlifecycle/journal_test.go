package lifecycle

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"terraform.local/nubes/internal/sandbox"
)

const fixtureUID = "00000000-0000-4000-8000-0000000000a1"

var journalV1 = map[string]Entry{
	createKey("postgres", "Orders"):     {Token: "K5T3WQ2ZLX7HN4BMRJ6YCAVD3E", InstanceUID: fixtureUID, Operation: "create", OperationUID: "00000000-0000-4000-8000-0000000000b1"},
	operationKey(fixtureUID):            {Operation: "modify", After: "00000000-0000-4000-8000-0000000000b1"},
	adoptionKey(fixtureUID):             {InstanceUID: fixtureUID, AdoptedAt: time.Date(2026, 12, 1, 10, 0, 0, 0, time.UTC)},
	childKey(fixtureUID, "backup", ""):  {Operation: "create_backup", Names: []string{"base-1"}},
	childKey(fixtureUID, "kv", ""):      {Operation: "create_kv", Made: "kvname-x1"},
	childKey(fixtureUID, "user", "App"): {Done: true, Operation: "create_user", OperationUID: "00000000-0000-4000-8000-0000000000b2"},
	onceKey(fixtureUID, "redeploy"):     {Occasion: digest("r=1"), Operation: "redeploy", OperationUID: "00000000-0000-4000-8000-0000000000b3"},
}

func TestAJournalOfVersion1OpensWhole(t *testing.T) {
	journal := FileJournal{Dir: "testdata/journal-v1", Endpoint: "http://127.0.0.1:8080/api/v1/svc", Workspace: "default"}
	for key, want := range journalV1 {
		got, err := journal.Load(key)
		if diff := cmp.Diff(&want, got); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", key, err, diff)
		}
	}
}

func TestWorkspacesAndEndpointsShareAFolderButNoEntry(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	dir := t.TempDir()
	ours := FileJournal{Dir: dir, Endpoint: "a", Workspace: "default"}
	w.must(creating(w.redis("it", "600"))(w.ctx(), w.runWith(ours)))
	for _, other := range []FileJournal{{dir, "a", "staging"}, {dir, "b", "default"}} {
		w.wantError(creating(w.redis("it", "600"))(w.ctx(), w.runWith(other)), "already exists")
	}
	w.must(creating(w.redis("it", "600"))(w.ctx(), w.runWith(ours)))

	w.runWith(ours).Recorded(Target{w.services.Service("redis"), w.want("redis", "it", sandbox.Running, "create").UID}, "it")
	w.wantError(creating(w.redis("it", "600"))(w.ctx(), w.runWith(ours)), "already exists")
	left, err := filepath.Glob(filepath.Join(dir, "*.json"))
	w.must(err)
	wantEqual(t, "the count of entries left", len(left), 0)
}

func TestAnEntryIsLockedAgainstOtherProcesses(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	journal := FileJournal{Dir: t.TempDir()}
	unlock, err := journal.Lock(createKey("redis", "it"))
	w.must(err)
	if _, err := journal.Lock(createKey("redis", "IT")); !errors.Is(err, ErrLocked) {
		t.Errorf("a second lock gave %v", err)
	}
	w.wantError(creating(w.redis("it", "600"))(w.ctx(), w.runWith(journal)), "Another run")
	unlock()
	w.must(creating(w.redis("it", "600"))(w.ctx(), w.runWith(journal)))
}

func TestAJournalThatCannotBeUsedStopsACreateBeforeAnyWrite(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	journal := FileJournal{Dir: t.TempDir()}
	file := journal.path(createKey("redis", "it"))
	for content, says := range map[string]string{
		`{"version": 1, "ke`:                       "is damaged",
		`{"version": 2, "key": "create/redis/it"}`: "newer release",
	} {
		w.must(os.WriteFile(file, []byte(content), 0o600))
		w.wantError(creating(w.redis("it", "600"))(w.ctx(), w.runWith(journal)), file, says)
	}
	w.wantError(creating(w.redis("it", "600"))(w.ctx(), w.runWith(FileJournal{Dir: filepath.Join(file, "below")})), JournalVariable)
	wantEqual(t, "the count of writes", w.Requests("POST"), 0)
	if strings.Contains(journal.path("create/redis/../../x"), "..") {
		t.Error("a name reaches the path of its entry")
	}
}
