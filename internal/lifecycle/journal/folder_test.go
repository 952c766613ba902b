package journal

import (
	"errors"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"terraform.local/nubes/internal/plan"
)

var update = flag.Bool("update", false, "write the fixture of the present version")

const (
	endpoint = "http://127.0.0.1:8080/api/v1/svc"
	uid      = "00000000-0000-4000-8000-0000000000a1"
	opUID    = "00000000-0000-4000-8000-0000000000b"
)

var (
	opaque, rotated = Owner{Endpoint: endpoint, Account: "0a"}, Owner{Endpoint: endpoint, Account: "0b"}
	alice, bob      = Owner{Endpoint: endpoint, Account: "1a", Stable: true}, Owner{Endpoint: endpoint, Account: "1b", Stable: true}
	orders          = Create.Key("postgres", "orders")
	then            = time.Date(2026, 12, 1, 10, 0, 0, 0, time.UTC)
)

var fixtures = map[string]map[Key]Entry{
	"v1": {
		orders:                        {Token: "K5T3WQ2ZLX7HN4BMRJ6YCAVD3E", InstanceUID: uid, Operation: "create", OperationUID: opUID + "1"},
		Draft.Key(uid):                {Operation: "modify", After: opUID + "1"},
		Adoption.Key(uid):             {InstanceUID: uid, AdoptedAt: then},
		Child.Key(uid, "backup", ""):  {Operation: "create_backup", Names: []string{"base-1"}},
		Child.Key(uid, "kv", ""):      {Operation: "create_kv", Made: "kvname-x1"},
		Child.Key(uid, "user", "app"): {Done: true, Operation: "create_user", OperationUID: opUID + "2"},
		Once.Key(uid, "redeploy"):     {IntentV1: "55f8fe51377aded4d32f31b7033560ff8f87458387f40b16b9cb58d9c268f443", Operation: "redeploy", OperationUID: opUID + "3"},
	},
	"v2": {
		orders: {
			Name: "Orders", Token: "K5T3WQ2ZLX7HN4BMRJ6YCAVD3E", InstanceUID: uid, Replaces: uid[:34] + "a0", Made: "Orders-x1",
			Operation: "create", OperationUID: opUID + "1", SentAt: then,
		},
		Draft.Key(uid):                {Operation: "modify", After: opUID + "1", Abandoned: opUID + "4"},
		Adoption.Key(uid):             {AdoptedAt: then},
		Child.Key(uid, "backup", ""):  {Type: "postgres_backup", Operation: "create_backup", Names: []string{"base-1"}},
		Child.Key(uid, "user", "app"): {Type: "postgres_user", Name: "App", Done: true, Unclaimed: true, Operation: "create_user", OperationUID: opUID + "2"},
		Once.Key(uid, "restart"):      {Intent: "55f8fe51377aded4d32f31b7033560ff8f87458387f40b16b9cb58d9c268f443", Operation: "restart", OperationUID: opUID + "3"},
		Update.Key(uid):               {OperationUID: opUID + "5", SentAt: then, Unshown: []string{"password"}},
		Planned.Key(uid): {
			Policy: &plan.Policy{Keep: true, Delete: true, KeepData: true, NoSuspend: true}, Withheld: []string{"deleteS3Bucket"}, Leaving: true, Deferred: true,
		},
		Kept.Key(uid):     {Items: []string{"postgres_database/shop"}},
		Restored.Key(uid): {Items: []string{opUID + "6"}},
	},
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func in(dir string, owner Owner) *Folder { return Open(Place{dir, "default"}, owner) }

func wantEntries(t *testing.T, journal Journal, want map[Key]Entry) {
	t.Helper()
	keys, err := journal.Keys()
	must(t, err)
	if !slices.Equal(keys, slices.Sorted(maps.Keys(want))) {
		t.Errorf("the keys are %v, want those of %v", keys, want)
	}
	for key, entry := range want {
		got, err := journal.Load(key)
		if diff := cmp.Diff(&entry, got); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", key, err, diff)
		}
	}
	if got, err := journal.Load(orders); want[orders].Token == "" && (got != nil || err != nil) {
		t.Errorf("%s is %v, %v, want no entry", orders, got, err)
	}
}

func TestAJournalOfEachVersionOpensWhole(t *testing.T) {
	if *update {
		for key, entry := range fixtures["v2"] {
			must(t, in("testdata/v2", alice).Save(key, entry))
		}
	}
	for version, entries := range fixtures {
		dir := t.TempDir()
		must(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", version))))
		journal := in(dir, alice)
		wantEntries(t, journal, entries)
		for key, entry := range entries {
			must(t, journal.Save(key, entry))
		}
		wantEntries(t, in(dir, alice), entries)
		wantEntries(t, in(dir, bob), nil)
		for key := range entries {
			must(t, journal.Drop(key))
		}
		if left := filesIn(dir); left != nil {
			t.Errorf("%s leaves %v", version, left)
		}
	}
}

func TestEndpointsWorkspacesAndAccountsShareAFolderButNoEntry(t *testing.T) {
	dir, entry := t.TempDir(), Entry{Token: "T", InstanceUID: uid}
	must(t, in(dir, alice).Save(orders, entry))
	for _, other := range []*Folder{in(dir, bob), in(dir, opaque), Open(Place{dir, "staging"}, alice), in(dir, Owner{"https://other.test", "1a", true})} {
		wantEntries(t, other, nil)
		must(t, other.Save(orders, Entry{Token: "other"}))
		must(t, other.Drop(orders))
	}
	wantEntries(t, in(dir, alice), map[Key]Entry{orders: entry})
	if got := Workspaces(dir); !slices.Equal(got, []string{"default"}) {
		t.Errorf("the workspaces are %v", got)
	}
}

func TestTheNextOpaqueTokenInheritsAnEntry(t *testing.T) {
	dir, entry := t.TempDir(), Entry{Token: "T", InstanceUID: uid}
	must(t, in(dir, opaque).Save(orders, entry))
	unlock, err := in(dir, opaque).Lock(orders)
	must(t, err)
	wantEntries(t, in(dir, rotated), nil)
	unlock()
	wantEntries(t, in(dir, rotated), map[Key]Entry{orders: entry})

	// It may be another account after all, which then makes an instance of its own.
	other := in(dir, rotated)
	must(t, other.Save(orders, Entry{Token: "T", InstanceUID: uid[:34] + "a2"}))
	must(t, other.Drop(orders))
	wantEntries(t, in(dir, opaque), map[Key]Entry{orders: entry})

	must(t, in(dir, rotated).Drop(orders))
	wantEntries(t, in(dir, opaque), nil)
}

func TestAFileThatCannotBeReadIsNamedAndLeftAsItIs(t *testing.T) {
	for content, says := range map[string]string{
		`{"version": 1, "ke`: "is damaged",
		``:                   "is damaged",
		`{"version": 3, "key": "create/postgres/orders"}`: "newer release",
		`{"version": 3, "key": ["create"], "token": {}}`:  "newer release",
	} {
		for _, account := range []string{"-" + opaque.Account, "-" + rotated.Account, ""} {
			dir := t.TempDir()
			journal := in(dir, opaque)
			path := filepath.Join(dir, journal.digest(orders)+account+extension)
			must(t, os.WriteFile(path, []byte(content), 0o600))
			must(t, os.WriteFile(filepath.Join(dir, "notes.json"), nil, 0o600))
			must(t, journal.Save(Draft.Key(uid), Entry{Operation: "modify"}))
			_, loading := journal.Load(orders)
			keys, listing := journal.Keys()
			for _, err := range []error{loading, listing, journal.Drop(orders)} {
				if err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "notes") {
					t.Errorf("%q in %s: got %v, want %q", content, path, err, says)
				}
			}
			if len(keys) != 1 || len(filesIn(dir)) != 2 {
				t.Errorf("%q in %s: the keys are %v, and the files %v", content, path, keys, filesIn(dir))
			}
		}
	}
}

func TestAnEntryIsLockedUntilItIsReleased(t *testing.T) {
	for _, journal := range []Journal{&Memory{}, in(t.TempDir(), alice)} {
		held, err := Hold(journal, orders)
		must(t, err)
		if _, err := Hold(journal, orders); !errors.Is(err, ErrLocked) {
			t.Errorf("a second lock gave %v", err)
		}
		held.Release()
		held, err = Hold(journal, orders)
		must(t, err)
		held.Release()
	}
}

func TestANameDoesNotReachThePathOfItsEntry(t *testing.T) {
	if path := in("journal", alice).path(Create.Key("redis", "../../x")); filepath.Dir(path) != "journal" {
		t.Errorf("the path is %s", path)
	}
}
