package lifecycle

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/sandbox"
)

func (w *world) putChild(service, kind string, values catalog.Values) Child {
	uid, err := w.Put(service, "it", nil)
	w.must(err)
	return Child{w.services.Service(service).Subresource(kind), uid, values}
}

// timesOut runs work whose job outlasts it, and then lets the job end.
func (w *world) timesOut(operation string, work func(e *Engine, limit time.Duration) error) {
	w.t.Helper()
	w.NextJob(operation, sandbox.Stalls)
	w.wantError(work(w.run(), 20*time.Millisecond), "Timed out")
	w.Release()
}

func (w *world) createChild(child Child, adopt bool) func(*Engine, time.Duration) error {
	return func(e *Engine, limit time.Duration) error {
		_, _, err := e.CreateChild(w.within(w.ctx(), limit), child, adopt)
		return err
	}
}

func TestAFinishedBackupIsNotTakenForTheNextOne(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	create := w.createChild(w.putChild("postgres", "backup", nil), false)
	w.must(create(w.run(), 0))
	w.must(create(w.run(), 0))
	w.want("postgres", "it", sandbox.Running, "create", "create_backup", "create_backup")
}

func TestAFinishedCreateIsRecoveredWithAWarning(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	create := creating(w.redis("it", "600"))
	w.must(create(w.ctx(), w.run()))
	wantEqual(t, "the count of warnings", len(w.warnings), 0)
	w.must(create(w.ctx(), w.run()))
	w.wantWarning("earlier apply", "state rm")
	w.want("redis", "it", sandbox.Running, "create")
}

func TestASecretThatChangedSinceTheInterruptedCreateIsSentOrWarnedOf(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	secret := w.putChild("k8s_openbao", "secrets", catalog.Values{"kvName": "apps", "secretData": `{"key":"first"}`})
	w.must(w.Run(secret.ParentUID, "create_kv", sandbox.Params{"kvName": "apps"}))
	w.timesOut("create_secrets", w.createChild(secret, false))
	secret.Values["secretData"] = `{"key":"second"}`
	w.must(w.createChild(secret, false)(w.run(), 0))
	wantEqual(t, "the secret", fmt.Sprint(w.only("k8s_openbao", "it").Subresources["secrets"][0]["secretData"]), "map[key:second]")

	create := creating(Desired{Service: w.services.Service("pgadmin"), Name: "ui", Values: catalog.Values{"login": "a@example.com", "password": "first-one"}})
	w.timesOut("create", func(e *Engine, limit time.Duration) error { return create(w.within(w.ctx(), limit), e) })
	w.must(create(w.ctx(), w.run()))
	w.wantWarning("only recorded", "password")
}

func TestAdoptingAUserWithAnotherPasswordIsAnError(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	child := w.putChild("mariadb", "user", catalog.Values{"username": "app", "password": "another-one"})
	w.must(w.Run(child.ParentUID, "create_user", sandbox.Params{"username": "app", "password": "the-real-one"}))
	w.wantError(w.createChild(child, true)(w.run(), 0), "password = (sensitive)")
	child.Values["password"] = "the-real-one"
	w.must(w.createChild(child, true)(w.run(), 0))
}

func TestAStrangersSubresourceIsNeverTakenForOurs(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{Quirks: []sandbox.Quirk{sandbox.HiddenSubresources}})
	hidden := w.putChild("s3", "sub_user", catalog.Values{"subUserName": "app", "subUserAccess": "read"})
	w.must(w.Run(hidden.ParentUID, "create_sub_user", sandbox.Params{"subUserName": "app", "subUserAccess": "full"}))
	w.timesOut("create_sub_user", w.createChild(hidden, false))
	w.wantError(w.createChild(hidden, false)(w.run(), 0), "already exists", "adopt_existing_on_create")

	// Another client makes the same user between our look and our run.
	parent := w.addPostgres("db")
	var once sync.Once
	w.intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if strings.HasSuffix(r.URL.Path, "/run") {
			once.Do(func() {
				w.must(w.Run(parent.UID, "create_user", sandbox.Params{"username": "app", "role": "ddl_user"}))
			})
		}
		return false
	})
	w.wantError(w.createChild(user(parent, "app"), false)(w.run(), 0), "already exists", "adopt_existing_on_create")
}

func TestDestroyingAListOfAdministratorsSparesThoseAdoptedInTheSameRun(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	old := w.putChild("vc_org", "user", catalog.Values{"admins": `[{"email":"a@example.com"},{"email":"b@example.com"}]`})
	w.must(w.createChild(old, false)(w.run(), 0))
	e := w.run()
	w.must(w.createChild(Child{old.Kind, old.ParentUID, catalog.Values{"admins": `[{"email":"b@example.com"},{"email":"c@example.com"}]`}}, true)(e, 0))
	w.must(e.DestroyChild(w.ctx(), ChildRemoval{Child: old}))
	wantEqual(t, "the administrators", fmt.Sprint(w.only("vc_org", "it").Subresources["user"]), "[map[email:b@example.com] map[email:c@example.com]]")
}

func TestALaterRunLeavesASubresourceThatWasAdoptedSince(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	old := ChildRemoval{Child: user(w.addPostgres("db"), "app"), OwnedSince: time.Now().Add(-time.Hour)}
	w.must(w.Run(old.ParentUID, "create_user", sandbox.Params{"username": "app", "role": "app_user"}))
	w.must(w.createChild(old.Child, true)(w.run(), 0))
	w.must(w.run().DestroyChild(w.ctx(), old))
	w.want("postgres", "db", sandbox.Running, "create", "create_user")
	w.must(w.run().DestroyChild(w.ctx(), ChildRemoval{Child: old.Child, OwnedSince: time.Now()}))
	w.want("postgres", "db", sandbox.Running, "create", "create_user", "delete_user")
}

func TestATriggerRunsAgainForAnOccasionThatComesBack(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	target := w.add("flask", "it", nil)
	deploy := func(revision string) func(*Engine, time.Duration) error {
		return func(e *Engine, limit time.Duration) error {
			_, err := e.Update(w.within(w.ctx(), limit), target, Change{Triggers: []Trigger{{catalog.Redeploy, revision}}})
			return err
		}
	}
	w.timesOut("redeploy", deploy("v2"))
	w.must(deploy("v3")(w.run(), 0))
	w.must(deploy("v2")(w.run(), 0))
	w.want("flask", "it", sandbox.Running, "create", "redeploy", "redeploy", "redeploy")
}
