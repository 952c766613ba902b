package deck

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"terraform.local/nubes/internal/secret"
)

var someMoment = time.Date(2026, 3, 4, 2, 6, 7, 890e6, time.UTC)

func answering(t *testing.T, body string) *Client {
	client, _ := scripted(t, gives(body))
	return client
}

func TestInstanceInBothSpellings(t *testing.T) {
	want := &Instance{
		UID: someUID, Name: "a &amp; b", ServiceID: 90, ServiceTitle: `"PG"`, Status: "running", Phase: PhaseRunning, AtRest: PhaseRunning,
		Created: someMoment, LastOperationUID: someUID, Description: "note", Operations: []string{"suspend"},
		Params: map[string]any{"big": json.Number("9007199254740993")}, Out: map[string]any{"host": "db"},
		Vault: Vault{URL: "https://vault.invalid", UserPath: "acct/db", Fields: []string{"users", "root"}},
	}
	const common = `"displayName":"a &amp; b","svc":"&quot;PG&quot;","descr":"note","explainedStatus":"running",
		"availableOperations":[{"svcOperationId":115,"operation":"suspend"}],`
	for _, body := range []string{
		`{"instance":{` + common + `"instanceUid":"` + someUID + `","lastOperationUid":"` + someUID + `","serviceId":90,"isCreated":true,"isDeleted":false,
			"instanceConfigDtCreated":"2026-03-04T05:06:07.890+0300","state":{"params":{"big":9007199254740993},"out":{"host":"db"},
			"vault":{"url":"https://vault.invalid","userPath":"acct/db","fields":["users","root"]}}}}`,
		`{"INSTANCE":{` + common + `"INSTANCEUID":"` + strings.ToUpper(someUID) + `","lastOperationUid":"` + strings.ToUpper(someUID) + `","serviceId":"90","isDeleted":"false",
			"instanceConfigDtCreated":"2026-03-04T02:06:07.89Z","state":{"params":"{\"big\":9007199254740993}","out":"{\"host\":\"db\"}",
			"vault":{"url":"https://vault.invalid","userPath":"acct/db","fields":"users, root"}}}}`,
	} {
		same(t, "instance", must(answering(t, body).Instance(t.Context(), someUID)), want)
	}
}

func instanceWith(t *testing.T, members string) *Instance {
	return must(answering(t, `{"instance":{"instanceUid":"u","displayName":"a",`+members+`}}`).Instance(t.Context(), someUID))
}

func TestStateMayBeMissing(t *testing.T) {
	for _, members := range []string{
		`"lastOperationUid":"null"`, `"state":null,"availableOperations":null,"instanceConfigDtCreated":""`,
		`"state":{"params":null,"out":"","vault":null}`, `"state":{"params":[],"vault":{"fields":null}}`,
		`"state":""`, `"state":[]`, `"state":[ ]`, `"state":{}`, `"state":"null"`, `"state":{"vault":""}`, `"state":{"vault":[],"out":"[]"}`,
		`"state":{"vault":{"fields":""}}`, `"availableOperations":"","serviceId":null`,
	} {
		same(t, members, instanceWith(t, members), &Instance{UID: "u", Name: "a"})
	}
}

func TestEmptyIsNotHidden(t *testing.T) {
	want := &Instance{UID: "u", Name: "a", Params: map[string]any{}, Out: map[string]any{}, Vault: Vault{Fields: []string{}}}
	same(t, "instance", instanceWith(t, `"state":{"params":{},"out":"{}","vault":{"fields":[]}}`), want)
}

func TestErrorsNameTheFieldAndItsType(t *testing.T) {
	for members, want := range map[string]string{
		`"state":"planted"`:                          "field instance.state is of type string, where an object was expected",
		`"state":{"params":["planted"]}`:             "field instance.state.params is of type array, where an object was expected",
		`"state":{"vault":{"fields":{"planted":1}}}`: "field instance.state.vault.fields is of type object, where an array was expected",
		`"state":{"vault":{"url":["planted"]}}`:      "field instance.state.vault.url is of type array, where a string was expected",
		`"isDeleted":"planted"`:                      "field instance.isDeleted is of type string, where true or false was expected",
		`"serviceId":true`:                           "field instance.serviceId is of type bool, where a whole number was expected",
	} {
		client, server := scripted(t, gives(`{"instance":{"instanceUid":"u","displayName":"a",`+members+`}}`))
		wantError(t, readOne(t, client), want, TraceFileVariable)
		same(t, "requests", len(server.seen()), maxExceptions)
	}
	wantError(t, readOne(t, answering(t, `{"instance":{"instanceUid":"u"}}`)), "lacks the field instance.displayName", TraceFileVariable)
	wantError(t, readOne(t, answering(t, `[1]`)), "the answer is of type array")
}

func TestReadiness(t *testing.T) {
	for status, want := range map[string]bool{
		"Active": true, "deployed": true, "Работает": true, "": true,
		"suspended": false, "not created": false, "deleted": false, "pending": false, "running (error)": false, "Ошибка изменения": false,
	} {
		same(t, status, instanceWith(t, `"explainedStatus":"`+status+`"`).Ready(), want)
	}
}

func TestPhases(t *testing.T) {
	for members, want := range map[string][2]Phase{
		`"explainedStatus":" Running"`:                                           {PhaseRunning, PhaseRunning},
		`"explainedStatus":"suspended","isCreated":null`:                         {PhaseSuspended, PhaseSuspended},
		`"explainedStatus":"not created"`:                                        {PhaseNotCreated, PhaseNotCreated},
		`"explainedStatus":"running","isCreated":false`:                          {PhaseNotCreated, PhaseNotCreated},
		`"explainedStatus":"deleted"`:                                            {PhaseDeleted, PhaseDeleted},
		`"explainedStatus":"running","isDeleted":true,"operationIsPending":true`: {PhaseDeleted, PhaseDeleted},
		`"explainedStatus":"running","operationIsInProgress":"true"`:             {PhaseBusy, PhaseRunning},
		`"isCreated":false,"operationIsPending":1`:                               {PhaseBusy, PhaseNotCreated},
		`"explainedStatus":"Active"`:                                             {PhaseRunning, PhaseRunning},
		`"explainedStatus":"deployed","state":{"isSuspended":true}`:              {PhaseSuspended, PhaseSuspended},
		`"explainedStatus":"running (modified)"`:                                 {PhaseRunning, PhaseRunning},
		`"explainedStatus":"running, modify failed"`:                             {PhaseOther, PhaseOther},
		`"explainedStatus":"deleting"`:                                           {PhaseOther, PhaseOther},
		`"explainedStatus":"not running"`:                                        {PhaseOther, PhaseOther},
	} {
		instance := instanceWith(t, members)
		same(t, members, [2]Phase{instance.Phase, instance.AtRest}, want)
	}
}

func TestOperations(t *testing.T) {
	const finish = `"dtFinish":"2026-03-04T05:06:07.890+0300"`
	for members, want := range map[string]Operation{
		`"submitResult":null,"dtStart":"","dtFinish":"null","isPending":false,"isSuccessful":null,"errorLog":null`: {},
		`"submitResult":"201"`:                    {Started: true},
		`"submitResult":200`:                      {Started: true},
		`"isPending":true`:                        {Started: true},
		`"isInProgress":true,"isSuccessful":true`: {Started: true},
		finish + `,"isSuccessful":true`:           {Started: true, Finished: true, Succeeded: true, FinishedAt: someMoment},
		finish + `,"isSuccessful":null`:           {Started: true, Finished: true, Undecided: true, FinishedAt: someMoment, Failure: "the job ended without a verdict (isSuccessful is not set)"},
		`"dtFinish":"March, 04 2026","isSuccessful":false,"errorLog":"a &lt; ` + testToken + `"`: {Started: true, Finished: true, Failure: "a < " + secret.Redacted},
		`"submitResult":"503"`:                  {Started: true, Finished: true, Rejected: true, Failure: "the job was not accepted (503)"},
		`"submitResult":"500","dtStart":"2026"`: {Started: true},
		`"instanceUid":"ABC","operation":"modify","svcOperationId":"92","stages":[{"stage":"Один",` + finish + `,"isSuccessful":true,"stageMsg":"log"},{"stage":"Два"}]`: {
			InstanceUID: "abc", Name: "modify", DefinitionID: 92, Stages: []Stage{{Title: "Один", Finished: true, Succeeded: true}, {Title: "Два"}}},
	} {
		want.UID = someUID
		same(t, members, *must(answering(t, `{"instanceOperation":{`+members+`}}`).Operation(t.Context(), someUID)), want)
	}
}

func TestStageLogsAreRedacted(t *testing.T) {
	client := answering(t, `{"instanceOperation":{"stages":[{"stage":"a","duration":1.5,"stageMsg":"&lt; `+testToken+`"}]}}`)
	want := []Stage{{Title: "a", Duration: 1500 * time.Millisecond, Log: "< " + secret.Redacted}}
	same(t, "stages", must(client.OperationWithLogs(t.Context(), someUID)).Stages, want)
}

func TestFormAndItsStandIn(t *testing.T) {
	const params = `{"cfsParams":[
		{"svcOperationCfsParamId":788,"svcOperationCfsParam":"cluster","dataType":"map-fixed","isRequired":true,"defaultValue":null,"dataDescriptor":{
			"disk":{"ISSENSITIVE":"true","defaultValue":10},"cpu":{"dataType":"integer &gt; 0","isRequired":true,"defaultValue":"500"}}},
		{"svcOperationCfsParamId":"2","svcOperationCfsParam":"realm","paramValue":"a &amp; b","defaultValue":"c","valueList":"a &amp; b, c,","dataDescriptor":""},
		{"svcOperationCfsParamId":3,"svcOperationCfsParam":"list","paramValue":"null","defaultValue":[],"valueList":[1,"2"]},
		{"svcOperationCfsParamId":4,"svcOperationCfsParam":"none","paramValue":"\"\"","defaultValue":"null","dataDescriptor":null}]}`
	want := []Field{
		{ID: 788, Code: "cluster", DataType: "map-fixed", Required: true, Members: []Field{
			{Code: "cpu", DataType: "integer > 0", Required: true, Default: "500"}, {Code: "disk", Sensitive: true, Default: "10"}}},
		{ID: 2, Code: "realm", Default: "a & b", Choices: []string{"a & b", "c"}},
		{ID: 3, Code: "list", Default: "[]", Choices: []string{"1", "2"}},
		{ID: 4, Code: "none"},
	}
	same(t, "form", must(answering(t, `{"instanceOperation":`+params+`}`).Form(t.Context(), someUID)), want)

	broken := mishaps["exception"]
	client, server := scripted(t, broken, broken, gives(`{"instanceOperation":{"svcOperationId":92}}`), gives(`{"svcOperation":`+params+`}`))
	same(t, "the service's form", must(client.Form(t.Context(), someUID)), want)
	hidden, _ := scripted(t, gives(`{"instanceOperation":{}}`), gives(`{"instanceOperation":{"svcOperationId":92}}`), gives(`{"svcOperation":`+params+`}`))
	same(t, "in place of one that is not shown", must(hidden.Form(t.Context(), someUID)), want)
	same(t, "its address", server.seen()[3], "GET /instanceOperations/default/92?fields=operation%2CsvcOperationId%2CcfsParams")
}

func TestRequests(t *testing.T) {
	const odd = "я \"../?#%\n"
	client, server := scripted(t, says(http.StatusCreated, `{"results":[{"svcOperationCfsParam":"cpu","paramValue":5,"instanceOperationCfsParamUid":"p"}]}`, "Location", someUID))
	ctx := t.Context()
	must(client.CreatePlaceholder(ctx, 90, odd, ""))
	must(client.Draft(ctx, "i", "modify"))
	same(t, "posted", must(client.PostedParams(ctx, "o&x")), map[string]Posted{"cpu": {"p", "5"}})
	same(t, "errors", []error{
		client.PostParam(ctx, "o", 198, "0"), client.ReplaceParam(ctx, "o", 198, Posted{UID: "p"}, ""),
		client.Validate(ctx, "o"), client.Run(ctx, "o"), client.DeletePlaceholder(ctx, odd),
	}, make([]error, 5))
	must(client.Secret(ctx, "i", "a/b"))
	same(t, "requests", server.seen(), []string{
		`POST /instances {"serviceId":90,"displayName":"я \"../?#%\n","descr":""}`,
		`POST /instanceOperations {"instanceUid":"i","operation":"modify"}`,
		`GET /instanceOperationCfsParams?instanceOperationUid=o%26x`,
		`POST /instanceOperationCfsParams {"instanceOperationUid":"o","svcOperationCfsParamId":198,"paramValue":"0"}`,
		`PUT /instanceOperationCfsParams {"instanceOperationUid":"o","svcOperationCfsParamId":198,"paramValue":"","instanceOperationCfsParamUid":"p"}`,
		`GET /instanceOperations/o/validate-cfs`,
		`POST /instanceOperations/o/run {}`,
		`DELETE /instances/%D1%8F%20%22..%2F%3F%23%25%0A`,
		`GET /instances/i/vault/a%2Fb`,
	})
}

func TestWhatACreationNames(t *testing.T) {
	upper := strings.ToUpper(someUID)
	for _, answer := range []http.HandlerFunc{
		says(201, "", "Location", "./"+upper),
		says(201, "", "Location", "/x/11111111-0000-4000-8000-000000000000/instances/"+upper+"/"),
		says(201, `{"serviceId":1,"instanceUid":"`+upper+`"}`),
		says(200, `"`+upper+`"`),
	} {
		client, _ := scripted(t, answer)
		same(t, "UUID", must(client.CreatePlaceholder(t.Context(), 1, "a", "")), someUID)
	}
	_, err := answering(t, `{"instanceUid":"`+someUID+`"}`).Draft(t.Context(), someUID, "modify")
	wantError(t, err, "does not name what was made")
	same(t, "uncertain", Uncertain(err), true)
}

func TestRealms(t *testing.T) {
	for _, body := range []string{`{"results":"a, b"}`, `{"results":["a","b"],"total":2}`} {
		same(t, body, must(answering(t, body).Realms(t.Context(), 90)), []string{"a", "b"})
	}
}

func TestVaultEnvelopes(t *testing.T) {
	const users = `{"app":{"password":"x"}}`
	for body, want := range map[string]string{
		"plain &amp; <text>": "plain &amp; <text>", "007": "007", "1.50": "1.50", "{brace": "{brace", `"quoted"`: "quoted",
		`{"value":"x","name":"users"}`: "x", `{"secret":"x"}`: "x", `{"password":"x"}`: "x", `{"token":12}`: "12", `{"value":""}`: "",
		`{"data":{"value":"x"},"lease":1}`: "x", `{"record":{"token":"x"}}`: "x", `{"anything":"x"}`: "x",
		`{"value":` + users + `}`: users, `{"users":` + users + `}`: users, users: users,
		// Users may be named like an envelope.
		`{"token":{"password":"x"},"app":{"password":"y"}}`: `{"token":{"password":"x"},"app":{"password":"y"}}`,
		`{"data":{"password":"x"},"app":{"password":"y"}}`:  `{"data":{"password":"x"},"app":{"password":"y"}}`,
	} {
		same(t, body, must(answering(t, body).Secret(t.Context(), someUID, "users")), want)
	}
	for _, body := range []string{"", "<!DOCTYPE html><html>", `{"value":"planted`} {
		_, err := answering(t, body).Secret(t.Context(), someUID, "users")
		wantError(t, err, "not a whole secret")
	}
}
