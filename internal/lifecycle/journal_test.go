package lifecycle

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/sandbox"
)

// runIn starts a process whose journal is a folder.
func (w *world) runIn(dir, workspace string) *process {
	p := w.runAlone()
	var err error
	p.Engine, err = Open(w.connection, services, journal.Place{Dir: dir, Workspace: workspace})
	w.must(err)
	return p
}

func (w *world) wantNoEntry(dir string) {
	w.t.Helper()
	left, err := filepath.Glob(filepath.Join(dir, "*"))
	w.must(err)
	wantEqual(w.t, "the count of files left", len(left), 0)
}

func TestWorkspacesShareAFolderButNoEntry(t *testing.T) {
	dir := t.TempDir()
	usually(t, func(w *world) {
		w.must(w.runIn(dir, "default").create(redis("it", "600")))
		w.wantError(w.runIn(dir, "staging").create(redis("it", "600")), "already exists")
		record, err := w.runIn(dir, "default").apply(redis("it", "600"), nil)
		w.must(err)
		w.want("redis", "it", sandbox.Running, "create")

		w.must(second(w.runIn(dir, "default").refresh(record)))
		w.wantError(w.runIn(dir, "default").create(redis("it", "600")), "already exists")
		w.wantNoEntry(dir)
	})
}

func TestARecordThatIsCommittedLeavesNothingInTheJournal(t *testing.T) {
	dir := t.TempDir()
	usually(t, func(w *world) {
		server := w.addPostgres("db").UID
		for _, desired := range []*plan.Desired{withQuota, user(server, "app"), operation("restart", server, "1")} {
			p := w.runIn(dir, "default")
			result, err := p.Apply(p.ctx, desired, nil, Options{})
			w.must(err)
			leftovers, err := p.Unfinished(p.ctx)
			w.must(err)
			wantEqual(w.t, "the count of leftovers until then", len(leftovers), 1)
			result.Commit()
			w.wantNoEntry(dir)
		}
	})
}

func TestAnEntryIsLockedAgainstOtherProcesses(t *testing.T) {
	dir := t.TempDir()
	usually(t, func(w *world) {
		unlock, err := w.runIn(dir, "default").journal.Lock(journal.Create.Key("redis", "it"))
		w.must(err)
		w.wantError(w.runIn(dir, "default").create(redis("IT", "600")), "Another run")
		unlock()
		w.must(w.runIn(dir, "default").create(redis("IT", "600")))
	})
}

// version1Path is where release 0.1 keeps an entry.
func (w *world) version1Path(dir, key string) string {
	sum := sha256.Sum256([]byte(w.connection.Endpoint + "\ndefault\n" + key))
	return filepath.Join(dir, fmt.Sprintf("%x.json", sum[:16]))
}

func TestAJournalThatCannotBeUsedStopsACreateBeforeAnyWrite(t *testing.T) {
	dir := t.TempDir()
	usually(t, func(w *world) {
		file := w.version1Path(dir, "create/redis/it")
		for content, says := range map[string]string{`{"version": 1, "ke`: "is damaged", `{"version": 3, "key": "create/redis/it"}`: "newer release"} {
			w.must(os.WriteFile(file, []byte(content), 0o600))
			p := w.runIn(dir, "default")
			w.wantError(p.create(redis("it", "600")), file, says)
			w.wantError(second(p.Unfinished(p.ctx)), file, says)
		}
		w.wantError(w.runIn(filepath.Join(file, "below"), "default").create(redis("it", "600")), journal.Variable)
		w.wantNoWrite()
	})
}

func TestWorkInAJournalOfVersion1IsFinishedAndNotRepeated(t *testing.T) {
	t.Parallel()
	// Each returns the entry's key, its fields, the work, and what is to have run in the end.
	for name, begin := range map[string]func(w *world, client *deck.Client) (key, fields string, work func(*process) error, ran string){
		"placeholder": func(w *world, client *deck.Client) (string, string, func(*process) error, string) {
			w.must(second(client.CreatePlaceholder(context.Background(), services.Service("redis").ID, "it", "Creation token: TOKEN")))
			return "create/redis/it", `"token": "TOKEN"`, creating(redis("it", "600")), "create"
		},
		"draft of create": func(w *world, client *deck.Client) (string, string, func(*process) error, string) {
			uid, err := client.CreatePlaceholder(context.Background(), services.Service("redis").ID, "it", "Creation token: TOKEN")
			w.must(err)
			draft, err := client.Draft(context.Background(), uid, "create")
			w.must(err)
			fields := fmt.Sprintf(`"token": "TOKEN", "instance_uid": %q, "operation": "create", "operation_uid": %q`, uid, draft)
			return "create/redis/it", fields, creating(redis("it", "600")), "create"
		},
		"draft whose answer was lost": func(w *world, client *deck.Client) (string, string, func(*process) error, string) {
			record := w.addRedis("it")
			w.must(second(client.Draft(context.Background(), record.UID, "modify")))
			return "operation/" + record.UID, fmt.Sprintf(`"operation": "modify", "after": %q`, record.LastOperation), applying(redis("it", "900"), record), "create modify"
		},
		"user": func(w *world, _ *deck.Client) (string, string, func(*process) error, string) {
			uid := w.addPostgres("it").UID
			fields := w.started(uid, "create_user", sandbox.Params{"username": "app", "role": "app_user"})
			return "child/" + uid + "/user/app", fields, creating(user(uid, "app")), "create create_user"
		},
		"backup": func(w *world, _ *deck.Client) (string, string, func(*process) error, string) {
			uid := w.addPostgres("it").UID
			return "child/" + uid + "/backup/", w.started(uid, "create_backup", nil), creating(object("postgres_backup", uid)), "create create_backup"
		},
		"trigger": func(w *world, _ *deck.Client) (string, string, func(*process) error, string) {
			record := w.add("flask", "it", nil)
			fields := fmt.Sprintf(`"occasion": "%x", `, sha256.Sum256([]byte("git_revision=v2"))) + w.started(record.UID, "redeploy", nil)
			return "once/" + record.UID + "/redeploy", fields, applying(triggered(desiredFor(record), catalog.Redeploy, "v2"), record), "create redeploy"
		},
		"operation": func(w *world, _ *deck.Client) (string, string, func(*process) error, string) {
			uid := w.addPostgres("it").UID
			fields := fmt.Sprintf(`"occasion": "%x", `, sha256.Sum256([]byte(`["7",{}]`))) + w.started(uid, "restart", nil)
			return "once/" + uid + "/restart", fields, creating(operation("restart", uid, "7")), "create restart"
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			inWorld(t, sandbox.Options{Quirks: strict, JobTime: shortJob}, func(w *world) {
				key, fields, work, ran := begin(w, w.run().Client)
				file := w.version1Path(dir, key)
				w.must(os.WriteFile(file, fmt.Appendf(nil, `{"version": 1, "endpoint": %q, "workspace": "default", "key": %q, %s}`, w.connection.Endpoint, key, fields), 0o600))
				w.must(work(w.runIn(dir, "default")))
				wantEqual(w.t, "the count of drafts left", len(w.want("", "it", sandbox.Running, strings.Fields(ran)...).Drafts), 0)
				if _, err := os.Stat(file); err == nil {
					w.t.Errorf("the old file is still there")
				}
			})
		})
	}
}

// started starts an operation, and returns the fields with which version 1 notes that.
func (w *world) started(uid, operation string, params sandbox.Params) string {
	w.must(w.Start(uid, operation, params))
	instance, _ := w.Instance(uid)
	return fmt.Sprintf(`"operation": %q, "operation_uid": %q`, operation, instance.Operations[len(instance.Operations)-1].UID)
}

func TestAnInterruptedCreateIsFinishedWithTheNextToken(t *testing.T) {
	t.Parallel()
	jwt := func(signature string) string {
		return "e30." + base64.RawURLEncoding.EncodeToString([]byte(`{"sub":"robot"}`)) + "." + signature
	}
	for _, tokens := range [][2]string{{"first-token", "second-token"}, {jwt("first"), jwt("second")}} {
		dir := t.TempDir()
		inWorld(t, sandbox.Options{}, func(w *world) {
			w.connection.Token = tokens[0]
			w.timesOut("create", func(p *process) error { return w.runIn(dir, "default").within(p.timeout).create(redis("it", "600")) })
			w.connection.Token = tokens[1]
			record, err := w.runIn(dir, "default").apply(redis("it", "600"), nil)
			w.must(err)
			w.want("redis", "it", sandbox.Running, "create")
			w.must(second(w.runIn(dir, "default").refresh(record)))
			w.wantNoEntry(dir)
		})
	}
}

func TestTwoAccountsAtOneEndpointEachGetAndKeepTheirOwnInstance(t *testing.T) {
	dir := t.TempDir()
	usually(t, func(w *world) {
		accounts := []*world{w, newWorld(w.t, sandbox.Options{})}
		accounts[1].connection.Token = "another-token"
		var records [2]*plan.Record
		// The first round is killed before it can record anything.
		for range 2 {
			for i, account := range accounts {
				var err error
				records[i], err = account.runIn(dir, "default").apply(redis("it", "600"), nil)
				w.must(err)
				wantEqual(w.t, "the instance", records[i].UID, account.want("redis", "it", sandbox.Running, "create").UID)
			}
		}
		w.wantError(second(accounts[1].runIn(dir, "default").refresh(records[0])), "another cloud", "another account or token")
	})
}
