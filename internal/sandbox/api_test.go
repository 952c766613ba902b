package sandbox_test

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/spec"
)

const (
	dummyID, redisID       = 1, 91
	durationAtCreate       = 198
	whereFailAtCreate      = 201
	nobody                 = "00000000-0000-4000-8000-000000000000"
	platformTimestampShape = `^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}\+0300$`
)

func (c *cloud) names(query string) string {
	c.t.Helper()
	listing := c.get("/instances" + query).want(200)
	var names []string
	for i := range listing.list("results") {
		names = append(names, listing.text(fmt.Sprintf("results.%d.displayName", i)))
	}
	return strings.Join(names, " ")
}

func (c *cloud) offered(uid string) string {
	c.t.Helper()
	shown := c.instance(uid)
	var names []string
	for i := range shown.list("availableOperations") {
		names = append(names, shown.text(fmt.Sprintf("availableOperations.%d.operation", i)))
	}
	return strings.Join(names, " ")
}

func (c *cloud) seed(count int) []string {
	c.t.Helper()
	uids, err := c.Seed("dummy", "n", count, nil)
	c.must(err)
	return uids
}

func TestAnOperationGoesFromDraftToFinished(t *testing.T) {
	c := start(t, sandbox.Options{JobTime: time.Hour})
	location := c.postInstance(dummyID, "one").want(201).location()
	uid := strings.ToLower(location)
	equal(t, "Location", location, strings.ToUpper(uid))
	c.instance(location).is("instanceUid", uid, "explainedStatus", "not created", "isCreated", "false", "state", "null")

	op := c.draft(uid, "create", params{"resourceRealm": "dummy"}, true)
	c.get("/instanceOperations/" + op + "/validate-cfs").want(200)
	c.operation(op).is("isPending", "false", "isInProgress", "false", "submitResult", "null", "dtSubmit", "null")
	c.get("/instances").is("results.0.lastOperation", "create", "results.0.lastOperationUid", strings.ToLower(op), "results.0.state", "null")

	c.postRun(op).want(201)
	pending := c.operation(op).is("isPending", "true", "dtStart", "null", "duration", "null", "stages", "[]")
	equal[any](t, "submitResult", pending.value("submitResult"), "201")
	c.instance(uid).is("operationIsPending", "true", "operationIsInProgress", "false")

	c.Advance(30 * time.Minute)
	c.operation(op).is("isInProgress", "true", "isSuccessful", "null", "dtFinish", "null",
		"stages.0.isSuccessful", "true", "stages.1.dtFinish", "null", "stages.2", "null")
	c.instance(uid).is("operationIsPending", "false", "operationIsInProgress", "true", "explainedStatus", "not created")

	c.Advance(31 * time.Minute)
	finished := c.operation(op).succeeded().is("isInProgress", "false", "duration", "2880", "stages.3.isSuccessful", "true")
	if at := finished.text("dtFinish"); !regexp.MustCompile(platformTimestampShape).MatchString(at) {
		t.Errorf("dtFinish is %s", at)
	}
	c.instance(uid).is("explainedStatus", "running", "isCreated", "true")
	c.postRun(op).want(422)
	c.postValue(op, durationAtCreate, "1").want(422)
	equal(t, "fields", c.get("/instanceOperations/"+op+"?fields=isPending,ISSUCCESSFUL").body,
		`{"instanceOperation":{"isPending":false,"isSuccessful":true}}`)
}

func TestBothBasesAnswer(t *testing.T) {
	c := start(t, sandbox.Options{})
	uid := c.seed(3)[0]
	c.base = sandbox.OldBasePath
	equal(t, "as a path", c.names("?pageSize=2&page=2"), "n-3")
	c.get("?endpoint=/instances&pageSize=2&page=2").is("results.0.displayName", "n-3")
	c.get("?endpoint=/services/1").is("svc.svcShort", "dummy", "svc.operations.0.svcOperationId", "18")
	c.post("?endpoint=/instances", params{"serviceId": dummyID, "displayName": "old"}).want(201)
	c.instance(uid).is("isCreated", "null", "explainedStatus", "running")
	c.get("/resourceRealms/available?svcId=90").is("results", `["k8s-4-ext-nubes-ru"]`)
	c.base = sandbox.BasePath
	c.get("/resourceRealms/available?svcId=90").is("results", "k8s-4-ext-nubes-ru")
	c.base = "/api/v2"
	c.get("/instances").want(404, "<html>")
}

func TestTokens(t *testing.T) {
	c := start(t, sandbox.Options{})
	c.get("/instances").want(200)
	c.SetToken("right")
	c.get("/instances").want(401, "AUTHENTICATION_REQUIRED")
	c.header.Set("Authorization", "Bearer right")
	c.get("/instances").want(200)
	c.SetToken("")
	c.header.Del("Authorization")
	c.postInstance(dummyID, "one").want(401, "requestId")
	equal(t, "instances", len(c.Instances("")), 0)
}

func TestListing(t *testing.T) {
	c := start(t, sandbox.Options{})
	uids := c.seed(120)
	c.console("redis", nil)
	c.must(c.Run(uids[10], "delete", nil))
	c.must(c.SetAuxiliary(uids[109]))

	equal(t, "a default page", len(c.get("/instances?size=100").is("total", "121").list("results")), 25)
	equal(t, "the largest page", len(c.get("/instances?pageSize=500").list("results")), 100)
	c.get("/instances?pageSize=100&page=3").is("results", "[]", "total", "121")
	equal(t, "by service", c.names("?serviceId=91"), "redis-1")
	equal(t, "deleted", c.names("?isDeleted=true"), "n-11")
	equal(t, "by a part of the name", c.names("?search=N-11&pageSize=3"), "n-11 n-110 n-111")
	equal(t, "by every filter", c.names("?search=n-11&pageSize=2&isDeleted=false&isAuxiliary=false"), "n-111 n-112")
	c.get("/instances?page=0").want(400, "integer &gt; 0")
}

func TestNames(t *testing.T) {
	c := start(t, sandbox.Options{})
	uid := c.console("dummy", nil)
	c.postInstance(dummyID, "DUMMY-1").want(400, "not unique")
	c.postInstance(redisID, "dummy-1").want(201)
	c.postInstance(dummyID, " ").want(400, "displayName")
	c.must(c.Run(uid, "delete", nil))
	c.postInstance(dummyID, "dummy-1").want(201)
	c.postInstance(dummyID, "dummy-1").want(400, "not unique")

	const odd = "a \"b\"\n&amp; %20 ../${x} имя"
	uid = c.placeholder(dummyID, odd)
	c.run(uid, "create", params{"bodymessage": odd}).succeeded()
	c.instance(uid).is("displayName", odd, "state.params.bodymessage", odd)
	c.get("/instances/"+uid+"/vault/bodymessage").is("value", odd)
}

func TestBadRequests(t *testing.T) {
	c := start(t, sandbox.Options{})
	uid := c.placeholder(dummyID, "one")
	c.postInstance(9999, "x").want(400, "Unknown service")
	c.post("/instances", "{").want(400, "not valid JSON")
	c.post("/instances", strings.Repeat(" ", 4<<20+1)).want(413)
	c.get("/instances/" + nobody).want(404)
	c.get("/instances/" + uid + "/vault/none").want(404)
	c.get("/instanceOperations/" + nobody).want(404)
	c.get("/instanceOperations?instanceUid="+uid).want(500, "operator does not exist")
	c.get("/services/9999").want(404)
	c.get("/serviceOperation/9999").want(404)
	c.post("/instanceOperations", params{"instanceUid": uid, "svcOperationId": 18}).want(500, `"ERROR"`)
	c.post("/instanceOperations", params{"instanceUid": uid, "operation": "create", "svcOperationId": 92}).want(400)
	c.postDraft(uid, "fly").want(400, "no operation")
	c.postDraft(uid, "modify").want(400, "not available")
}

// The server is loosely typed, and shell scripts quote their numbers.
func TestIdsMayComeAsText(t *testing.T) {
	c := start(t, sandbox.Options{})
	uid := c.post("/instances", params{"serviceId": "1", "displayName": "one"}).want(201).location()
	op := c.post("/instanceOperations", params{"instanceUid": uid, "operation": "create", "svcOperationId": "18"}).want(201).location()
	c.postValue(op, "198", "0").want(201)
	c.postValue(op, "many", "0").want(400)
}

func TestValuesAreCheckedAsTheyArePosted(t *testing.T) {
	c := start(t, sandbox.Options{})
	for _, bad := range []struct {
		service     int
		param       int
		value, want string
	}{
		{dummyID, durationAtCreate, "-1", "Invalid format integer &gt;= 0 durationMs"},
		{dummyID, whereFailAtCreate, "4", "not in the list"},
		{dummyID, 199, "yes", "Invalid format boolean"},
		{dummyID, 322, "", "Invalid format json"},
		{dummyID, 647, "[]", "Invalid format map-fixed"},
		{dummyID, 647, `{"param3":0}`, "mapFixed.param3"},
		{dummyID, 654, `[1]`, "Invalid format array-map-fixed"},
		{dummyID, 863, `["test","other"]`, "not in the list"},
		{dummyID, 287, "0", "has no parameter"},
		{111, 75, "my-zone", "Invalid format uuid"},
		{111, 450, "29", "out of range"},
		{12, 320, "a b", "does not match"},
		{26, 191, "ab", "Length of vappName"},
	} {
		uid := c.placeholder(bad.service, fmt.Sprint(bad))
		c.postValue(c.postDraft(uid, "create").location(), bad.param, bad.value).want(400, bad.want)
	}

	op := c.postDraft(c.placeholder(dummyID, "one"), "create").location()
	c.postValue(op, durationAtCreate, 5).want(400)
	c.postValue(op, durationAtCreate, "5").want(201)
	c.postValue(op, durationAtCreate, "0").want(200)
	c.get("/instanceOperationCfsParams?instanceOperationUid="+op).is("total", "1", "results.0.svcOperationCfsParam", "durationMs", "results.0.paramValue", "0")
	c.get("/instanceOperations/"+op+"/validate-cfs").want(400, "Required parameter failAtStart")
	c.postRun(op).want(201)
	c.operation(op).failed("Required parameter failAtStart")
}

func TestFormsLookAsOnThePlatform(t *testing.T) {
	c := start(t, sandbox.Options{})
	form := c.get("/instanceOperations/default/45?fields=operation,svcOperationId,cfsParams").inside("svcOperation")
	for i, label := range []string{"UUID Зоны", "Тип DNS-записи", "Имя записи", "Значение записи", "TTL записи (в секундах)"} {
		form.is(fmt.Sprintf("cfsParams.%d.label", i), label)
	}
	form.is("cfsParams.0.refSvcId", "109", "cfsParams.2.uniqueScope", "parent", "cfsParams.4.dataType", "integer &gt; 0")
	c.get("/serviceOperation/19").is("svcOperation.cfsParams.0.dataDescriptor.cpu.defaultValue", "500")

	domain := func() string {
		return c.get("/serviceOperation/" + c.get("/services/96").text("svc.operations.0.svcOperationId")).text("svcOperation.cfsParams.0.defaultValue")
	}
	if first := domain(); !strings.HasPrefix(first, "pgadmin-") || first == domain() {
		t.Errorf("the default domain %q is not random", first)
	}
}

func TestModifyResetsWhatIsLeftOut(t *testing.T) {
	c := start(t, sandbox.Options{})
	uid := c.console("dummy", params{"durationMs": 7, "bodymessage": "kept?", "nestedRefExample": "create only"})
	op := c.draft(uid, "modify", params{"whereFail": 2}, false)
	c.operation(op).is("cfsParams.0.svcOperationCfsParam", "durationMs", "cfsParams.0.paramValue", "0")
	c.postRun(op).want(201)
	c.operation(op).succeeded()
	for code, want := range map[string]string{"whereFail": "2", "durationMs": "0", "bodymessage": "", "nestedRefExample": "create only"} {
		equal(t, code, c.truth(uid).Param(code), want)
	}
}

func TestStateIsMaskedAndWobbles(t *testing.T) {
	c := start(t, sandbox.Options{})
	uid := c.console("dummy", params{"durationMs": 0, "mapExample": params{"secret": "hunter22"}, "arrayMapFixedExample": []params{}})
	c.instance(uid).is("state.params.mapExample.secret", "*******", "state.params.arrayMapFixedExample", "[{}]")
	for _, path := range []string{"/instances/" + uid, "/instanceOperations/" + c.truth(uid).Operations[0].UID} {
		if body := c.get(path).want(200).body; strings.Contains(body, "hunter22") {
			t.Errorf("%s shows the secret: %s", path, body)
		}
	}
	types := map[string]bool{}
	for range 20 {
		c.must(c.Run(uid, "reconcile", nil))
		types[fmt.Sprintf("%T", c.instance(uid).is("state.params.durationMs", "0").value("state.params.durationMs"))] = true
	}
	equal(t, "types of one number", len(types), 2)
}

func TestOneOperationAtATime(t *testing.T) {
	c := start(t, sandbox.Options{JobTime: time.Hour})
	uid := c.console("dummy", nil)
	drafts := make([]string, 8)
	for i := range drafts {
		drafts[i] = c.draft(uid, "reconcile", nil, true)
	}
	var group sync.WaitGroup
	answers := make([]answer, len(drafts))
	for i, op := range drafts {
		group.Go(func() { answers[i], _ = c.try("POST", "/instanceOperations/"+op+"/run", nil) })
	}
	group.Wait()
	var refused []string
	for i, a := range answers {
		if a.status != 201 {
			a.want(422, "Concurrent operations")
			refused = append(refused, drafts[i])
		}
	}
	equal(t, "refused", len(refused), len(drafts)-1)
	c.Advance(2 * time.Hour)
	c.postRun(refused[0]).want(201)
}

func TestDeleteIsFollowedByAnOperationThatFails(t *testing.T) {
	c := start(t, sandbox.Options{})
	uid := c.console("dummy", nil)
	c.do("DELETE", "/instances/"+uid, nil).want(422, "disabled when having state")
	op := c.draft(uid, "delete", nil, false)
	c.operation(c.postRun(op).want(201).location()).failed("Услуга удалена")
	c.operation(op).succeeded()
	c.instance(uid).is("isDeleted", "true", "explainedStatus", "deleted", "availableOperations", "[]")

	placeholder := c.placeholder(dummyID, "untouched")
	c.do("DELETE", "/instances/"+placeholder, nil).want(204)
	c.get("/instances/" + placeholder).want(404)
}

func TestReferences(t *testing.T) {
	c := start(t, sandbox.Options{})
	account, bucket := c.one("s3"), c.placeholder(13, "files")
	for _, wrong := range []string{nobody, c.one("redis"), strings.ToUpper(account)} {
		c.run(bucket, "create", params{"s3UserUid": wrong, "bucketName": "files"}).failed("Referenced instance not found")
	}
	c.instance(bucket).is("explainedStatus", "not created")
	c.postInstance(13, "files").want(400, "not unique")
	c.run(bucket, "create", params{"s3UserUid": account, "bucketName": "files"}).succeeded()
	c.run(account, "delete", nil).failed("has dependants")
	c.run(bucket, "delete", nil).succeeded()
	c.run(account, "delete", nil).succeeded()
}

func TestAValueIsUniqueWithinItsParent(t *testing.T) {
	c := start(t, sandbox.Options{})
	c.one("dnsrecord")
	second, values := c.placeholder(111, "second"), c.needs("dnsrecord")
	c.run(second, "create", values).failed("already in use")
	values["zoneUid"] = c.console("zones_v2", params{"zoneName": "other.test"})
	c.run(second, "create", values).succeeded()
}

func TestSubresourcesShowInTheParent(t *testing.T) {
	c := start(t, sandbox.Options{})
	uid, user := c.one("postgres"), params{"username": "app", "role": "app_user"}
	c.run(uid, "create_user", user).succeeded()
	c.run(uid, "create_user", user).failed("already exists")
	c.instance(uid).is("state.out.users.0.username", "app", "state.vault.fields", `["users"]`)
	c.get("/instances/"+uid+"/vault/users").want(200, `{\"app\":{\"password\":\"`)
	c.run(uid, "delete_user", params{"username": "app"}).succeeded()
	c.run(uid, "delete_user", params{"username": "app"}).failed("not found")
	c.instance(uid).is("state.out.users", "[]", "state.vault.fields", "[]")
}

func TestTheDummyFailsOnRequest(t *testing.T) {
	c := start(t, sandbox.Options{})
	slow := c.run(c.placeholder(dummyID, "slow"), "create", params{"durationMs": 60_000}).is("isInProgress", "true")
	hung := c.run(c.placeholder(dummyID, "hung"), "create", params{"failAtStart": true})
	c.Advance(365 * 24 * time.Hour)
	c.operation(slow.text("instanceOperationUid")).succeeded()
	c.operation(hung.text("instanceOperationUid")).is("isPending", "true", "dtFinish", "null")

	for stage := 1; stage <= 3; stage++ {
		uid := c.placeholder(dummyID, fmt.Sprint("stage ", stage))
		failed := c.run(uid, "create", params{"failInProgress": true, "whereFail": stage, "bodymessage": "hello"}).failed("aborted")
		equal(t, "stages", len(failed.is(fmt.Sprintf("stages.%d.isSuccessful", stage-1), "false").list("stages")), stage)
		c.instance(uid).is("isCreated", "false")
		equal(t, "written to the vault", c.truth(uid).Vault["bodymessage"] == "hello", stage == 3)
	}
}

func TestRetention(t *testing.T) {
	const day = 24 * time.Hour
	for _, service := range []string{"vc_org", "vc_vdc", "vapp", "k8s_openbao"} {
		c := start(t, sandbox.Options{Retention: true})
		uid := c.one(service)
		c.postDraft(uid, "delete").want(400, "not available")
		c.run(uid, "suspend", nil).succeeded()
		c.Advance(13 * day)
		c.run(uid, "delete", nil).failed("14 days after suspend")
		c.Advance(day)
		c.run(uid, "delete", nil).succeeded()
	}
	c := start(t, sandbox.Options{Retention: true})
	uid := c.one("flask")
	c.run(uid, "suspend", nil).succeeded()
	c.run(uid, "delete", nil).succeeded()
}

func TestQuota(t *testing.T) {
	c := start(t, sandbox.Options{Quota: 1})
	first, second := c.one("dummy"), c.placeholder(dummyID, "second")
	c.run(second, "create", nil).failed("quota exceeded")
	c.run(first, "delete", nil).succeeded()
	c.run(second, "create", nil).succeeded()
}

func TestAServiceNeedsOnlyItsSpec(t *testing.T) {
	const source = `
name: queue
service_id: 500
operations:
  - {name: create, id: %d, params: [{id: 1, code: size, data_type: integer > 0, required: true, default: 2}]}
  - {name: create_topic, id: 5001, params: [{id: 2, code: topicName, required: true}]}
`
	parse := func(createID int) []*spec.Service {
		service, err := spec.Parse("queue.yaml", fmt.Appendf(nil, source, createID))
		if err != nil {
			t.Fatal(err)
		}
		return []*spec.Service{service}
	}
	c := start(t, sandbox.Options{Services: parse(5000)})
	uid := c.placeholder(500, "one")
	c.run(uid, "create", nil).succeeded()
	c.run(uid, "create_topic", params{"topicName": "jobs"}).succeeded()
	c.instance(uid).is("state.params.size", "2", "state.out.topics.0.topicName", "jobs")

	_, err := sandbox.New(sandbox.Options{Services: parse(18)})
	wantError(t, err, "queue.yaml:5: operation id 18 also belongs to create of service dummy")
}
