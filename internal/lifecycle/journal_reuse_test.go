package lifecycle

import (
	"fmt"
	"testing"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/sandbox"
)

// timesOut runs work whose job outlasts it, and then lets the job end.
func (w *world) timesOut(operation string, work func(*process) error) {
	w.t.Helper()
	w.NextJob(operation, sandbox.Stalls)
	w.wantError(work(w.run().within(time.Minute)), "Timed out")
	w.Release()
}

func TestAFinishedBackupIsNotTakenForTheNextOne(t *testing.T) {
	usually(t, func(w *world) {
		backup := object("postgres_backup", w.put("postgres", "it", nil).UID)
		w.must(w.run().create(backup))
		w.must(w.run().create(backup))
		w.want("postgres", "it", sandbox.Running, "create", "create_backup", "create_backup")
	})
}

func TestAFinishedCreateIsRecoveredWithAWarning(t *testing.T) {
	usually(t, func(w *world) {
		w.must(w.run().create(redis("it", "600")))
		wantEqual(w.t, "the count of warnings", len(w.warnings), 0)
		w.must(w.run().create(redis("it", "600")))
		w.wantWarning("earlier run", "a name of its own")
		w.want("redis", "it", sandbox.Running, "create")
	})
}

func TestASecretThatChangedSinceTheInterruptedCreateIsSentOrWarnedOf(t *testing.T) {
	usually(t, func(w *world) {
		store := w.put("k8s_openbao", "it", nil).UID
		secret := object("k8s_openbao_secrets", store, "kvName", "apps", "secretData", `{"key":"first"}`)
		w.must(w.Run(store, "create_kv", sandbox.Params{"kvName": "apps"}))
		w.timesOut("create_secrets", creating(secret))
		w.must(w.run().create(with(secret, "secretData", `{"key":"second"}`)))
		wantEqual(w.t, "the secret", fmt.Sprint(w.only("k8s_openbao", "it").Subresources["secrets"][0]["secretData"]), "map[key:second]")

		create := creating(object("pgadmin", "ui", "login", "a@example.com", "password", "first-one"))
		w.timesOut("create", create)
		w.must(create(w.run()))
		w.wantWarning("only recorded", "password")
	})
}

func TestAdoptingAUserWithAnotherPasswordIsAnError(t *testing.T) {
	usually(t, func(w *world) {
		server := w.put("mariadb", "it", nil).UID
		desired := adopting(object("mariadb_user", server, "username", "app", "password", "another-one"))
		w.must(w.Run(server, "create_user", sandbox.Params{"username": "app", "password": "the-real-one"}))
		w.wantError(w.run().create(desired), "password: configured (sensitive), but it has (sensitive)")
		w.must(w.run().create(with(desired, "password", "the-real-one")))
	})
}

func TestAStrangersSubresourceIsNeverTakenForOurs(t *testing.T) {
	usually(t, func(w *world) {
		account := w.put("s3", "it", nil).UID
		hidden := object("s3_sub_user", account, "subUserName", "app", "subUserAccess", "read")
		w.must(w.Run(account, "create_sub_user", sandbox.Params{"subUserName": "app", "subUserAccess": "full"}))
		w.timesOut("create_sub_user", creating(hidden))
		w.wantError(w.run().create(hidden), "already exists", "adopt_existing_on_create")

		// Another client makes the same user between our look and our run.
		server := w.addPostgres("db").UID
		w.before("/run", func() { w.must(w.Run(server, "create_user", sandbox.Params{"username": "app", "role": "ddl_user"})) })
		w.wantError(w.run().create(user(server, "app")), "already exists", "adopt_existing_on_create")
	}, sandbox.HiddenSubresources)
}

func TestDestroyingAListOfAdministratorsSparesThoseAdoptedInTheSameRun(t *testing.T) {
	usually(t, func(w *world) {
		org := w.put("vc_org", "it", nil).UID
		old := w.made(object("vc_org_user", org, "admins", `[{"email":"a@example.com"},{"email":"b@example.com"}]`))
		p := w.run()
		w.must(p.create(adopting(object("vc_org_user", org, "admins", `[{"email":"b@example.com"},{"email":"c@example.com"}]`))))
		w.must(p.remove(old))
		wantEqual(w.t, "the administrators", fmt.Sprint(w.only("vc_org", "it").Subresources["user"]), "[map[email:b@example.com] map[email:c@example.com]]")
	})
}

func TestALaterRunLeavesASubresourceThatWasAdoptedSince(t *testing.T) {
	usually(t, func(w *world) {
		desired := user(w.addPostgres("db").UID, "app")
		old := w.made(desired)
		heir := w.made(adopting(desired))
		w.must(w.run().remove(old))
		w.want("postgres", "db", sandbox.Running, "create", "create_user")
		w.must(w.run().remove(heir))
		w.want("postgres", "db", sandbox.Running, "create", "create_user", "delete_user")
	})
}

func TestATriggerRunsAgainForAnOccasionThatComesBack(t *testing.T) {
	usually(t, func(w *world) {
		record := w.add("flask", "it", nil)
		deploy := func(revision string) func(*process) error {
			return applying(triggered(desiredFor(record), catalog.Redeploy, revision), record)
		}
		w.timesOut("redeploy", deploy("v2"))
		w.must(deploy("v3")(w.run()))
		w.must(deploy("v2")(w.run()))
		w.want("flask", "it", sandbox.Running, "create", "redeploy", "redeploy", "redeploy")
	})
}
