package lifecycle

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"terraform.local/nubes/internal/sandbox"
)

func TestEveryCellOfTheAdoptMatrix(t *testing.T) {
	t.Parallel()
	type cell struct {
		// says is what the error holds; runs is what runs on the instance that was found, if there is no error.
		says []string
		runs string
	}
	bothWays := cell{says: []string{"already exists", "another resource_name", "adopt_existing_on_create = true"}}
	console := cell{says: []string{"already exists", "web console"}}
	wait := cell{says: []string{"already exists", "pending or in progress", "Wait"}}
	for status, row := range map[sandbox.Status][2]cell{
		sandbox.Running:    {bothWays, {}},
		sandbox.Suspended:  {bothWays, {runs: "resume"}},
		sandbox.NotCreated: {console, console},
		sandbox.Pending:    {wait, wait},
		sandbox.InProgress: {wait, wait},
		sandbox.Failed:     {console, console},
		"creating":         {console, console},
	} {
		for i, want := range row {
			t.Run(fmt.Sprintf("%s/adopt=%t", status, i == 1), func(t *testing.T) {
				usually(t, func(w *world) {
					found := w.addRedis("Db")
					w.must(w.SetStatus(found.UID, status))
					before := len(w.only("redis", "db").Operations)
					desired := redis("db", "500")
					desired.Adopt = i == 1
					record, err := w.run().apply(desired, nil)
					if want.says != nil {
						w.wantError(err, append(want.says, found.UID, "status: ")...)
						w.wantNoWrite()
						return
					}
					w.must(err)
					instance := w.only("redis", "db")
					wantEqual(w.t, "the instance", record.UID+" "+string(instance.Status), found.UID+" running")
					wantEqual(w.t, "what ran", strings.Join(instance.Ran()[before:], " "), want.runs)
				})
			})
		}
	}
	for _, adopt := range []bool{false, true} {
		t.Run(fmt.Sprintf("none, deleted and two/adopt=%t", adopt), func(t *testing.T) {
			usually(t, func(w *world) {
				w.must(w.SetStatus(w.addRedis("deleted").UID, sandbox.Deleted))
				for _, name := range []string{"none", "deleted"} {
					desired := redis(name, "500")
					desired.Adopt = adopt
					w.must(w.run().create(desired))
					w.want("redis", name, sandbox.Running, "create")
				}
				twin := w.put("redis", "NONE", nil)
				desired := redis("none", "500")
				desired.Adopt = adopt
				w.wantError(w.runAlone().create(desired), "already exists", twin.UID, w.Find("redis", "none")[0].UID, "status: running")
			})
		})
	}
}

func TestAdoptingARunningInstanceAppliesTheDifferences(t *testing.T) {
	usually(t, func(w *world) {
		w.must(w.Run(w.addRedis("it").UID, "modify", sized("memory", 4096)))
		w.must(w.run().create(adopting(redis("it", "900"))))
		instance := w.want("redis", "it", sandbox.Running, "create", "modify", "modify")
		wantEqual(w.t, "the CPU, and the memory that was omitted", instance.Param(cpu)+" "+instance.Param(memory), "900 4096")
	})
}

func TestASuspendedInstanceThatDiffersIsNotResumed(t *testing.T) {
	usually(t, func(w *world) {
		w.must(w.Run(w.addRedis("it").UID, "suspend", nil))
		w.wantError(w.run().create(adopting(redis("it", "900"))), "cluster_configuration.cpu: configured 900, but it has 500")
		w.want("redis", "it", sandbox.Suspended, "create", "suspend")
	})
}

func TestReferencesAreCheckedBeforeAnyResume(t *testing.T) {
	usually(t, func(w *world) {
		x, y := w.put("vapp", "x", nil).UID, w.put("vapp", "y", nil).UID
		given := []string{"ipSpaceName", "no-needed", "imageVm", "Debian_13-20G", "userPublicKey", "ssh-ed25519 AAAA", "accessPortList", `[{"port":"443","type":"tcp"}]`}
		params := sandbox.Params{"vappUid": strings.ToUpper(x)}
		for i := 0; i < len(given); i += 2 {
			params[given[i]] = given[i+1]
		}
		w.must(w.SetStatus(w.put("vc_vm_v3", "vm", params).UID, sandbox.Suspended))
		adopt := func(vapp string) error {
			return w.run().create(adopting(with(object("vc_vm_v3", "vm", given...), "vappUid", vapp)))
		}
		w.wantError(adopt("y"), "vapp_uid", x+", status: running", y+", status: running")
		w.must(w.SetStatus(x, sandbox.Deleted))
		w.wantError(adopt(y), "vapp_uid", x+", status: deleted", y+", status: running")
		w.wantError(adopt(x), "vapp_uid", x+", status: deleted")
		w.wantError(adopt("x"), "vapp_uid", x+", status: deleted")
		w.wantNoWrite()

		w.must(w.SetStatus(x, sandbox.Suspended))
		w.must(adopt(x))
		w.want("vc_vm_v3", "vm", sandbox.Running, "create", "resume")
	})
}

func TestAReferenceThatNamesNothingIsAnErrorBeforeAnythingIsMade(t *testing.T) {
	usually(t, func(w *world) {
		cache := w.addRedis("cache")
		for range 2 {
			w.put("s3", "twins", nil)
		}
		for reference, says := range map[string]string{
			"nobody":                               `No s3 instance is called "nobody"`,
			"11111111-2222-4333-8444-555555555555": "no instance 11111111",
			cache.UID:                              "belongs to redis",
			"twins":                                "Give the UUID",
		} {
			w.wantError(w.run().create(object("s3bucket", "it", "s3UserUid", reference, "bucketName", "files")), "s3_user_uid", says)
		}
		w.wantNoWrite()
	})
}

func TestADomainHeldByAnotherServiceIsRefusedBeforeAnythingIsMade(t *testing.T) {
	usually(t, func(w *world) {
		owner := w.add("http", "owner", sandbox.Params{"domain": "shop"})
		w.wantError(w.run().create(object("superset", "it", "domain", "shop")), "domain is taken", owner.UID)
		w.wantNoWrite()
	})
}

func TestARefusedValueIsNamedButNotShownAndLeavesNoPlaceholder(t *testing.T) {
	usually(t, func(w *world) {
		err := w.run().create(with(redis("it", "600"), "clusterConfiguration.replicas", "4242"))
		w.wantError(err, "cluster_configuration.replicas")
		if strings.Contains(strings.SplitAfter(err.Error(), "):")[1], "4242") {
			w.t.Errorf("the error shows the value: %v", err)
		}
		wantEqual(w.t, "the count of instances", len(w.alive("redis", "it")), 0)
	})
}

func TestARunThatAnswers500WithoutStartingIsReported(t *testing.T) {
	usually(t, func(w *world) {
		w.intercept(func(rw http.ResponseWriter, r *http.Request) bool {
			if strings.HasSuffix(r.URL.Path, "/run") {
				http.Error(rw, `{"ERROR":"key [RESPONSEHEADER] doesn't exist"}`, http.StatusInternalServerError)
			}
			return strings.HasSuffix(r.URL.Path, "/run")
		})
		w.wantError(w.run().create(redis("it", "600")), "500", "RESPONSEHEADER")
		w.gateway.Store(nil)
		w.must(w.run().create(redis("it", "600")))
		wantEqual(w.t, "the count of drafts left", len(w.want("redis", "it", sandbox.Running, "create").Drafts), 0)
	})
}

func TestAnExhaustedQuotaLosesNothing(t *testing.T) {
	usually(t, func(w *world) {
		w.SetQuota(1)
		w.addRedis("first")
		w.wantError(w.run().create(redis("it", "600")), "uota")
		w.SetQuota(2)
		w.must(w.run().create(redis("it", "600")))
		wantEqual(w.t, "the status", w.only("redis", "it").Status, sandbox.Running)
	})
}

func TestAJobPendingForEverGivesNoDuplicate(t *testing.T) {
	usually(t, func(w *world) {
		desired := object("dummy", "it", "resourceRealm", "dummy", "arr", "test", "failAtStart", "true")
		for range 2 {
			w.wantError(w.run().within(time.Minute).create(desired), "pending for ever", "web console", w.only("dummy", "it").UID)
		}
		wantEqual(w.t, "the count of operations", len(w.only("dummy", "it").Operations), 1)
	}, sandbox.DuplicateNames)
}
