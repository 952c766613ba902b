package sandbox_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"terraform.local/nubes/internal/sandbox"
)

func (a answer) code() string { return fmt.Sprint(a.status) }

func secondName(service int, name string, deleted bool) func(*cloud) string {
	return func(c *cloud) string {
		if uid := c.one("dummy"); deleted {
			c.must(c.Run(uid, "delete", nil))
		}
		return c.postInstance(service, name).code()
	}
}

func listed(queries ...string) func(*cloud) string {
	return func(c *cloud) string {
		c.seed(10)
		var pages []string
		for _, query := range queries {
			pages = append(pages, c.names(query))
		}
		return strings.Join(pages, " | ")
	}
}

func statusOf(path string) func(*cloud) string {
	return func(c *cloud) string { return c.get(path).code() }
}

func secondDraft(busy bool) func(*cloud) string {
	return func(c *cloud) string {
		c.SetJobTime(time.Hour)
		uid := c.one("dummy")
		first := c.postDraft(uid, "suspend").location()
		if busy {
			c.postRun(first).want(201)
		}
		same, other := c.postDraft(uid, "suspend"), c.postDraft(uid, "reconcile")
		return fmt.Sprint(same.status, other.status, same.location() == first && other.location() == first)
	}
}

func (c *cloud) failedCreate() string {
	uid := c.placeholder(dummyID, "one")
	c.run(uid, "create", params{"failInProgress": true}).failed("aborted")
	return uid
}

func record(recordType, value string) params {
	return params{"recordName": "www", "recordType": recordType, "recordTTL": 60, "recordInput": []params{{"record": value}}}
}

// sides holds, for each quirk, what one probe sees without it and with it.
var sides = map[sandbox.Quirk]struct {
	without, with string
	probe         func(*cloud) string
}{
	sandbox.SmallPages:         {"", "n-8 n-9 n-10", listed("?pageSize=100&page=2")},
	sandbox.ShiftingPages:      {"n-1 n-2 | n-3 n-4", "n-10 n-9 | n-9 n-8", listed("?pageSize=2", "?pageSize=2&page=2")},
	sandbox.IgnoredFilters:     {"", "n-1", listed("?pageSize=1&search=none&serviceId=90&isDeleted=true")},
	sandbox.ExactSearch:        {"n-1 n-10", "n-1", listed("?search=n-1")},
	sandbox.HeldNames:          {"201", "400", secondName(dummyID, "dummy-1", true)},
	sandbox.DuplicateNames:     {"400", "201", secondName(dummyID, "dummy-1", false)},
	sandbox.GlobalNames:        {"201", "400", secondName(redisID, "dummy-1", false)},
	sandbox.CaseSensitiveNames: {"400", "201", secondName(dummyID, "Dummy-1", false)},
	sandbox.BlockingDrafts:     {"201 201 false", "409 400 true", secondDraft(false)},
	sandbox.BusyConflict:       {"201 201 false", "409 400 true", secondDraft(true)},
	sandbox.ServiceList:        {"404", "200", statusOf("/services")},
	sandbox.BrowsersOnly:       {"200 200", "403 200", withHeader("User-Agent", "Mozilla/5.0")},
	sandbox.RefererRequired:    {"200 200", "403 200", withHeader("Referer", "http://localhost/")},
	sandbox.BrokenRealms:       {"200", "500", statusOf("/resourceRealms/available?svcId=90")},
	sandbox.LostPosts: {"201 true", "201 true, dropped false, dropped true", func(c *cloud) string {
		seen := map[string]bool{}
		for i := range 60 {
			name := fmt.Sprint("n-", i)
			shown := outcome(c.try("POST", "/instances", params{"serviceId": dummyID, "displayName": name}))
			seen[fmt.Sprint(shown, " ", len(c.Find("dummy", name)) == 1)] = true
		}
		return sortedKeys(seen)
	}},
	sandbox.NoSecondPost: {"200", "400", func(c *cloud) string {
		op := c.draft(c.placeholder(dummyID, "one"), "create", nil, true)
		return c.postValue(op, durationAtCreate, "1").code()
	}},
	sandbox.NoSecondCreate: {"201", "400", func(c *cloud) string { return c.postDraft(c.failedCreate(), "create").code() }},
	sandbox.NoPlaceholderDelete: {"204", "422", func(c *cloud) string {
		return c.do("DELETE", "/instances/"+c.placeholder(dummyID, "one"), nil).code()
	}},
	sandbox.AllOperations: {"delete", "create delete", func(c *cloud) string { return c.offered(c.one("s3bucket")) }},
	sandbox.FewOperations: {"create", "", func(c *cloud) string { return c.offered(c.placeholder(dummyID, "one")) }},
	sandbox.OmittedSecrets: {"*******", "null", func(c *cloud) string {
		return c.instance(c.one("pgadmin")).text("state.params.password")
	}},
	sandbox.StickyLists: {"null", "www", func(c *cloud) string {
		zone := c.one("zones_v2")
		c.run(zone, "create_record", record("A", "192.0.2.1")).succeeded()
		c.run(zone, "modify", params{"records": "[]"}).succeeded()
		return c.instance(zone).text("state.params.records.0.recordName")
	}},
	sandbox.RecordsByType: {"A null", "TXT A", func(c *cloud) string {
		zone := c.one("zones_v2")
		c.run(zone, "create_record", record("TXT", "hello")).succeeded()
		c.run(zone, "modify_record", record("A", "192.0.2.1")).succeeded()
		shown := c.instance(zone)
		return shown.text("state.params.records.0.recordType") + " " + shown.text("state.params.records.1.recordType")
	}},
	sandbox.HiddenSubresources: {"[] []", "null []", func(c *cloud) string {
		return c.instance(c.one("kafka")).text("state.out.topics") + " " + c.instance(c.one("postgres")).text("state.out.users")
	}},
	sandbox.OddStatuses: {"not created", "Ошибка создания", func(c *cloud) string {
		return c.instance(c.failedCreate()).text("explainedStatus")
	}},
	sandbox.NoCatalogPaths: {"200 200", "404 404", func(c *cloud) string {
		c.get("/instanceOperations/default/18").want(200)
		seen := c.get("/services/1").code() + " " + c.get("/serviceOperation/18").code()
		c.base = sandbox.OldBasePath
		c.get("/services/1").want(200)
		return seen
	}},
	sandbox.OtherIDs: {"18 198", "10018 10198", func(c *cloud) string {
		op := c.run(c.placeholder(dummyID, "one"), "create", nil).succeeded()
		return op.text("svcOperationId") + " " + op.text("cfsParams.0.svcOperationCfsParamId")
	}},
	sandbox.RateLimit: {"200", "200, 429 after 1", func(c *cloud) string {
		seen := map[string]bool{}
		for range 201 {
			seen[outcome(c.try("GET", "/instances", nil))] = true
			c.Advance(-time.Second) // holds the clock inside one window, however slow the machine
		}
		return sortedKeys(seen)
	}},
	sandbox.ExpiringTokens: {"200", "401", func(c *cloud) string {
		claims := fmt.Appendf(nil, `{"exp":%d}`, time.Now().Add(time.Hour).Unix())
		c.header.Set("Authorization", "Bearer e30."+base64.RawURLEncoding.EncodeToString(claims)+".x")
		c.get("/instances").want(200)
		c.Advance(2 * time.Hour)
		return c.get("/instances").code()
	}},
	sandbox.AbandonedJobs: {"running", "not created", func(c *cloud) string {
		uid := c.placeholder(dummyID, "one")
		c.run(uid, "create", params{"durationMs": 600_000})
		c.Advance(time.Hour)
		return c.instance(uid).text("explainedStatus")
	}},
	sandbox.False500: {"201 suspended", "500 suspended", func(c *cloud) string {
		uid := c.one("dummy")
		return c.postRun(c.draft(uid, "suspend", nil, true)).code() + " " + c.instance(uid).text("explainedStatus")
	}},
	sandbox.FalseFailures: {"true app true deleted", "false app false deleted", func(c *cloud) string {
		uid := c.one("postgres")
		return strings.Join([]string{
			c.run(uid, "create_user", params{"username": "app", "role": "app_user"}).text("isSuccessful"),
			c.instance(uid).text("state.out.users.0.username"),
			c.run(uid, "delete", nil).text("isSuccessful"),
			c.instance(uid).text("explainedStatus"),
		}, " ")
	}},
	sandbox.BrokenForms: {"200", "500", func(c *cloud) string {
		op := c.postDraft(c.one("dummy"), "modify").location()
		c.operation(op)
		return c.get("/instanceOperations/" + op + "?fields=cfsParams").code()
	}},
	sandbox.TextValues: {"map[string]interface {}", "string", func(c *cloud) string {
		return fmt.Sprintf("%T", c.instance(c.one("redis")).value("state.params.clusterConfiguration"))
	}},
	sandbox.PlainVault: {`{"value":"admin"}`, "admin", func(c *cloud) string {
		return c.get("/instances/" + c.one("rabbitmq") + "/vault/adminUser").body
	}},
	sandbox.OldOutputs: {"false false", "true true", func(c *cloud) string {
		shown := c.instance(c.one("postgres"))
		return fmt.Sprint(shown.value("state.out.adminPass") != nil, shown.value("state.out.internalConnect.master.master.master") != nil)
	}},
	sandbox.BrokenSuspend: {"true", "false", func(c *cloud) string {
		return c.run(c.one("rabbitmq"), "suspend", nil).text("isSuccessful")
	}},
	sandbox.ActiveStatuses: {"running running", "Active deployed", func(c *cloud) string {
		uid := c.one("redis")
		first := c.instance(uid).text("explainedStatus")
		c.run(uid, "reconcile", nil).succeeded()
		return first + " " + c.instance(uid).text("explainedStatus")
	}},
	sandbox.BlankParts: {"null false", " true", func(c *cloud) string {
		vault := c.instance(c.one("s3bucket")).text("state.vault")
		return fmt.Sprint(c.instance(c.placeholder(dummyID, "one")).text("state"), " ", vault == "" || vault == "[]")
	}},
	sandbox.NoServiceID: {"1 1", "null null", func(c *cloud) string {
		return c.instance(c.one("dummy")).text("serviceId") + " " + c.get("/instances").text("results.0.serviceId")
	}},
	sandbox.ErrorTitles: {"Not Found", "Instance not found none", func(c *cloud) string { return c.get("/instances/none").text("TITLE") }},
	sandbox.ErrorLists:  {"null", "Instance not found none", func(c *cloud) string { return c.get("/instances/none").text("errors.0.message") }},
	sandbox.OtherVaultField: {`["users"] 200 404`, `["credentials"] 404 200`, func(c *cloud) string {
		uid := c.one("s3")
		return c.instance(uid).text("state.vault.fields") + " " + c.get("/instances/"+uid+"/vault/users").code() + " " + c.get("/instances/"+uid+"/vault/credentials").code()
	}},
	sandbox.PoweredOffMachines: {"running running", "suspended running", func(c *cloud) string {
		vm := c.one("vc_vm_v3")
		c.run(c.one("vapp"), "suspend", nil).succeeded()
		off := c.instance(vm).text("explainedStatus")
		c.run(c.one("vapp"), "resume", nil).succeeded()
		return off + " " + c.instance(vm).text("explainedStatus")
	}},
	sandbox.LateVerdict: {"true true true", "true null true", func(c *cloud) string {
		c.SetLag(time.Minute)
		op := c.run(c.one("dummy"), "suspend", nil)
		c.Advance(time.Minute)
		return fmt.Sprint(op.value("dtFinish") != nil, " ", op.text("isSuccessful"), " ", c.operation(op.text("instanceOperationUid")).text("isSuccessful"))
	}},
	sandbox.LateRun: {"201 201 422 [create reconcile]", "504 null 504 [create reconcile reconcile]", func(c *cloud) string {
		c.SetLag(time.Minute)
		uid := c.one("dummy")
		op := c.draft(uid, "reconcile", nil, true)
		seen := c.postRun(op).code() + " " + c.operation(op).text("submitResult") + " " + c.postRun(op).code()
		c.Advance(time.Minute)
		c.operation(op).succeeded()
		return fmt.Sprint(seen, " ", c.truth(uid).Ran())
	}},
	sandbox.LaggingParams: {"7 7", "25 7", func(c *cloud) string {
		c.SetLag(time.Minute)
		uid := c.one("s3")
		c.run(uid, "modify", params{"maxBucketsPerUser": 7}).succeeded()
		first := c.instance(uid).text("state.params.maxBucketsPerUser")
		c.Advance(time.Minute)
		return first + " " + c.instance(uid).text("state.params.maxBucketsPerUser")
	}},
	sandbox.Passing401: {"200 200", "401 200", func(c *cloud) string {
		c.SetLag(time.Minute)
		uid := c.one("dummy")
		c.postRun(c.draft(uid, "reconcile", nil, true)).want(201)
		first := c.get("/instances").code()
		c.Advance(time.Minute)
		c.run(uid, "reconcile", nil).succeeded()
		return first + " " + c.get("/instances").code()
	}},
	sandbox.FailedSubmissions: {"201 201 201", "424 404 201", func(c *cloud) string {
		uid := c.one("dummy")
		op := c.draft(uid, "reconcile", nil, true)
		return c.postRun(op).code() + " " + c.operation(op).text("submitResult") + " " + c.postRun(c.draft(uid, "reconcile", nil, true)).code()
	}},
	sandbox.NoState:       {"true", "false", func(c *cloud) string { return fmt.Sprint(c.instance(c.one("redis")).value("state") != nil) }},
	sandbox.FlatParams:    {"null 3, null 3", "3 null, null 3", untilModified("kafka", "resourceInstances", "clusterConfiguration.replicas")},
	sandbox.UnknownShapes: {"22, 22", "null, 22", untilModified("vc_vm_v3", "accessPortList.0.port")},
	sandbox.MissingGroup:  {"off, off", "null, off", untilModified("postgres", "mtlsConfiguration.type")},
	sandbox.IgnoredValues: {"900 20", "2000 10", updated},
	sandbox.AlteredValues: {"900 20", "901 21", updated},
}

// untilModified shows parameters before and after a modify that changes nothing.
func untilModified(service string, paths ...string) func(*cloud) string {
	return func(c *cloud) string {
		uid := c.one(service)
		show := func() string {
			var values []string
			for _, path := range paths {
				values = append(values, c.instance(uid).text("state.params."+path))
			}
			return strings.Join(values, " ")
		}
		before := show()
		c.must(c.Run(uid, "modify", nil))
		return before + ", " + show()
	}
}

// updated changes a member of an instance, and a subresource.
func updated(c *cloud) string {
	uid := c.one("kafka")
	c.must(c.Run(uid, "create_topic", params{"nameTopic": "jobs", "partitions": 10, "replicas": 1}))
	c.must(c.Start(uid, "modify", group("clusterConfiguration", params{"cpu": 900})))
	c.run(uid, "modify_topic", params{"nameTopic": "jobs", "partitions": 20, "replicas": 1}).succeeded()
	truth := c.truth(uid)
	return truth.Param("clusterConfiguration.cpu") + " " + asText(truth.Subresources["topic"][0]["partitions"])
}

func TestQuirksAreSwitchedWhileRunningAndForOneInstance(t *testing.T) {
	c := quirky(t)
	first, second := c.one("redis"), c.one("kafka")
	shown := func() string {
		return fmt.Sprint(c.instance(first).value("state") != nil, c.instance(second).value("state") != nil)
	}
	c.must(c.SetQuirkFor(first, sandbox.NoState, true))
	equal(t, "on for one", shown(), "false true")
	c.must(c.SetQuirk(sandbox.NoState, true))
	equal(t, "on for all", shown(), "false false")
	c.must(c.SetQuirkFor(first, sandbox.NoState, false))
	equal(t, "off for one", shown(), "true false")
	c.must(c.SetQuirk(sandbox.NoState, false))

	c.must(c.Run(second, "modify", nil))
	c.must(c.SetQuirkFor(second, sandbox.FlatParams, true))
	c.instance(second).is("state.params.resourceInstances", "3")

	c.must(c.EditAnswer(first, func(instance map[string]any) { instance["state"].(map[string]any)["params"] = "" }))
	c.instance(first).is("state.params", "")
	c.must(c.EditAnswer(first, nil))
	c.instance(first).is("state.params.clusterConfiguration.replicas", "1")

	wantError(t, c.SetQuirk(sandbox.OtherIDs, true), "at the start")
	wantError(t, c.SetQuirk("none", true), "no quirk")
	wantError(t, c.SetQuirkFor(first, sandbox.SmallPages, true), "cannot be played by one instance")
}

func withHeader(name, value string) func(*cloud) string {
	return func(c *cloud) string {
		before := c.get("/instances").code()
		c.header.Set(name, value)
		return before + " " + c.get("/instances").code()
	}
}

func TestEveryQuirkPlaysTheOtherSide(t *testing.T) {
	for _, quirk := range sandbox.AllQuirks() {
		t.Run(string(quirk), func(t *testing.T) {
			side, probed := sides[quirk]
			if !probed {
				t.Fatal("the quirk has no probe")
			}
			equal(t, "without it", side.probe(quirky(t)), side.without)
			equal(t, "with it", side.probe(quirky(t, quirk)), side.with)
		})
	}
}

func TestTheGuideListsEveryQuirk(t *testing.T) {
	guide, err := os.ReadFile("../../docs/guides/sandbox.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, quirk := range sandbox.AllQuirks() {
		if row := fmt.Sprintf("| `%s` | %s |", quirk, quirk.Effect()); !strings.Contains(string(guide), row) {
			t.Errorf("the guide lacks the row\n%s", row)
		}
	}
}
