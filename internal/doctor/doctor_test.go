package doctor_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/doctor"
	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/spec"
)

const token = "planted-token"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func serve(t *testing.T, handler http.Handler) deck.Config {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return deck.Config{Endpoint: server.URL + sandbox.BasePath, Token: token, Backoff: func(int) time.Duration { return 0 }}
}

func examine(t *testing.T, config deck.Config) *doctor.Report {
	return doctor.Examine(t.Context(), config, nil, func(string) {})
}

// want demands a check's verdict, and texts anywhere in the report.
func want(t *testing.T, report *doctor.Report, name string, verdict doctor.Verdict, texts ...string) {
	t.Helper()
	if !slices.ContainsFunc(report.Checks, func(c doctor.Check) bool { return c.Name == name && c.Verdict == verdict }) {
		t.Errorf("want %s to be %s in\n%s", name, verdict, report)
	}
	for _, text := range texts {
		if !strings.Contains(report.String(), text) {
			t.Errorf("want %q in\n%s", text, report)
		}
	}
}

func wantNone(t *testing.T, report *doctor.Report, texts ...string) {
	t.Helper()
	both := report.String() + string(must(json.Marshal(report)))
	for _, text := range texts {
		if strings.Contains(both, text) {
			t.Errorf("%q shows in\n%s", text, report)
		}
	}
}

func jwt(expiry time.Time) string {
	return "eyJhbGciOiJIUzI1NiJ9." + base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"exp":%d}`, expiry.Unix())) + ".signature"
}

func put(t *testing.T, cloud *sandbox.Sandbox, service, name string, status sandbox.Status) string {
	t.Helper()
	uid := must(cloud.Put(service, name, nil))
	if err := cloud.SetStatus(uid, status); err != nil {
		t.Fatal(err)
	}
	return uid
}

// withoutCatalog spares a test the hundreds of requests that read the catalog.
func withoutCatalog(cloud http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "/services/") {
			http.Error(w, "", http.StatusGone)
		} else {
			cloud.ServeHTTP(w, r)
		}
	}
}

func TestHealthyCloudIsOnlyRead(t *testing.T) {
	cloud := must(sandbox.New(sandbox.Options{Token: token}))
	put(t, cloud, "dummy", "web", sandbox.Running)
	report := examine(t, serve(t, cloud))
	for _, name := range []string{"settings", "endpoint", "headers", "token", "catalog", "instances", "api"} {
		want(t, report, name, doctor.OK)
	}
	want(t, report, "catalog", doctor.OK, "of 36 services, agrees", "1 running, and none in another status", "isDeleted filter: this account cannot tell")
	if cloud.Requests("") != cloud.Requests("GET") || cloud.Requests("GET /instances/") != 0 {
		t.Errorf("want no write and no read of an instance's state, got %v", cloud.RequestsByRoute())
	}
}

func TestStandWithOtherCatalogPathsAndPassingFaults(t *testing.T) {
	quirky := must(sandbox.New(sandbox.Options{Quirks: []sandbox.Quirk{sandbox.NoCatalogPaths}}))
	want(t, examine(t, serve(t, quirky)), "catalog", doctor.OK, "for 36 services, the API does not list its operations")

	flaky := must(sandbox.New(sandbox.Options{Faults: 0.1, Seed: 1, Quirks: []sandbox.Quirk{sandbox.OtherIDs}}))
	want(t, examine(t, serve(t, flaky)), "catalog", doctor.OK, "other ids on this stand", "answered 429")
}

func TestLeftoversAndObservations(t *testing.T) {
	for quirk, observed := range map[sandbox.Quirk][]string{
		sandbox.ServiceList: {"list of services: works", "list of realms: works", "isDeleted filter: works", "serviceId filter: works",
			"search by part of a name: works", "name in use again: seen", "two instances of a service: not seen", "timestamps: understood"},
		sandbox.SmallPages:     {"the first holds 7 of 15 instances", "list of services: GET /services answered 404"},
		sandbox.IgnoredFilters: {"isDeleted filter: ignored", "serviceId filter: ignored", "search by part of a name: ignored"},
		sandbox.ExactSearch:    {"search by part of a name: finds nothing"},
		sandbox.BrokenRealms:   {"list of realms: GET /resourceRealms/available answered 500"},
		sandbox.BrowsersOnly:   {"Mozilla/5.0, Referer none: accepted", "Referer none: refused"},
	} {
		t.Run(string(quirk), func(t *testing.T) {
			cloud := must(sandbox.New(sandbox.Options{Quirks: []sandbox.Quirk{quirk}}))
			must(cloud.Seed("dummy", "web", 10, nil))
			put(t, cloud, "dummy", "again", sandbox.Deleted)
			put(t, cloud, "dummy", "again", sandbox.Running)
			stuck, asleep := put(t, cloud, "redis", "stuck", sandbox.NotCreated), put(t, cloud, "postgres", "asleep", sandbox.Suspended)
			put(t, cloud, "dummy", "odd", sandbox.Failed)
			report := examine(t, serve(t, withoutCatalog(cloud)))
			want(t, report, "instances", doctor.Warning, "11 running, 1 not created, 1 suspended, 1 in another status",
				`nubes_redis "stuck" (`+stuck+", status: not created): nubes instance delete "+stuck, `nubes_postgres "asleep" (`+asleep, "adopt_existing_on_create")
			want(t, report, "api", doctor.OK, observed...)
			if failures := report.Failures(); failures != nil {
				t.Errorf("failed: %v", failures)
			}
		})
	}
}

func TestManyLeftoversAreCutShortOnlyInText(t *testing.T) {
	cloud := must(sandbox.New(sandbox.Options{}))
	for i := range 30 {
		put(t, cloud, "dummy", fmt.Sprint("old-", i), sandbox.Suspended)
	}
	report := examine(t, serve(t, withoutCatalog(cloud)))
	want(t, report, "instances", doctor.Warning, "30 suspended", "and 5 more")
	if listed := strings.Count(string(must(json.Marshal(report))), "old-"); listed != 30 {
		t.Errorf("JSON lists %d", listed)
	}
}

func TestAdviceOnHeadersWorks(t *testing.T) {
	config := serve(t, withoutCatalog(must(sandbox.New(sandbox.Options{Quirks: []sandbox.Quirk{sandbox.RefererRequired}}))))
	origin := strings.TrimSuffix(config.Endpoint, sandbox.BasePath) + "/"
	report := examine(t, config)
	want(t, report, "headers", doctor.Failed, "Set NUBES_REFERER="+origin+" ")
	want(t, report, "token", doctor.Skipped, "the headers check failed")
	config.Referer = origin
	want(t, examine(t, config), "headers", doctor.OK)

	config = serve(t, must(sandbox.New(sandbox.Options{Quirks: []sandbox.Quirk{sandbox.BrowsersOnly}})))
	config.UserAgent = "curl"
	want(t, examine(t, config), "headers", doctor.Failed, "Unset NUBES_USER_AGENT")

	config = serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }))
	want(t, examine(t, config), "headers", doctor.Failed, "No other headers help")
}

func TestTokens(t *testing.T) {
	past, soon, later := time.Now().Add(-time.Hour).UTC(), time.Now().Add(30*time.Minute).UTC(), time.Now().Add(48*time.Hour).UTC()
	strict := sandbox.Options{Quirks: []sandbox.Quirk{sandbox.ExpiringTokens}}
	for name, c := range map[string]struct {
		options sandbox.Options
		token   string
		verdict doctor.Verdict
		text    string
	}{
		"wrong":       {sandbox.Options{Token: "another"}, token, doctor.Failed, "the token was not accepted"},
		"expired":     {strict, jwt(past), doctor.Failed, "expired at " + past.Format(time.RFC3339)},
		"wrong clock": {sandbox.Options{}, jwt(past), doctor.Warning, "this machine's clock"},
		"expiring":    {strict, jwt(soon), doctor.Warning, "in 29 minutes"},
		"fresh":       {strict, jwt(later), doctor.OK, "expires at " + later.Format(time.RFC3339)},
	} {
		t.Run(name, func(t *testing.T) {
			config := serve(t, withoutCatalog(must(sandbox.New(c.options))))
			config.Token = c.token
			report := examine(t, config)
			want(t, report, "token", c.verdict, c.text)
			wantNone(t, report, c.token)
		})
	}
}

func TestBadSettingsAndEndpoints(t *testing.T) {
	cloud := withoutCatalog(must(sandbox.New(sandbox.Options{})))
	good := serve(t, cloud)
	secured, closed := httptest.NewTLSServer(cloud), httptest.NewServer(cloud)
	defer secured.Close()
	closed.Close()
	for _, c := range []struct {
		change  func(*deck.Config)
		check   string
		verdict doctor.Verdict
		text    string
	}{
		{func(c *deck.Config) { c.Token = "" }, "settings", doctor.Failed, "no API token"},
		{func(c *deck.Config) { c.TokenFile = "token.txt" }, "settings", doctor.Warning, "Unset one"},
		{func(c *deck.Config) { c.Endpoint = "http://me:" + token + "@127.0.0.1/" }, "settings", doctor.Failed, "no user"},
		{func(c *deck.Config) { c.Endpoint = strings.TrimSuffix(c.Endpoint, "/svc") }, "endpoint", doctor.Failed, "404 Not Found"},
		{func(c *deck.Config) { c.Endpoint += "/" + token }, "endpoint", doctor.Failed, "Check NUBES_API_ENDPOINT"},
		{func(c *deck.Config) { c.Endpoint = closed.URL }, "endpoint", doctor.Failed, "no answer from"},
		{func(c *deck.Config) { c.Endpoint = secured.URL }, "endpoint", doctor.Failed, "NUBES_CA_FILE"},
		{func(c *deck.Config) { c.Endpoint, c.Insecure = secured.URL+sandbox.BasePath, true }, "endpoint", doctor.Warning, "not verified"},
	} {
		config := good
		c.change(&config)
		report := examine(t, config)
		want(t, report, c.check, c.verdict, c.text)
		wantNone(t, report, token)
	}
}

func TestCatalogDifferencesNameNoValue(t *testing.T) {
	changed := must(spec.Parse("dnsrecord.yaml", must(spec.Marshal(must(catalog.Builtin()).Service("dnsrecord").Spec))))
	create := changed.Operation(catalog.Create)
	for i := range create.Params {
		switch param := &create.Params[i]; param.Code {
		case "recordTTL":
			param.Default = "54321"
		case "recordType":
			param.ValueList = append(param.ValueList, "planted-choice")
		}
	}
	create.Params = append(create.Params, spec.Param{ID: 99999, Code: "weight", Required: true})
	report := examine(t, serve(t, must(sandbox.New(sandbox.Options{Services: []*spec.Service{changed}}))))
	want(t, report, "catalog", doctor.Warning, "in 3 places, 1 of them breaking", "breaking: nubes_dnsrecord, weight: added, and required",
		"record_ttl: its default or its rules differ", "nubes catalog sync")
	wantNone(t, report, "54321", "planted-choice")
}

func TestPlatformErrorsAreNotRepeated(t *testing.T) {
	cloud := must(sandbox.New(sandbox.Options{}))
	put(t, cloud, "dummy", token, sandbox.Suspended)
	for failing, text := range map[string]string{
		"/instances": "GET /instances answered 500", "/services/": "cannot be read: reading service", "/resourceRealms": "available answered 500",
	} {
		report := examine(t, serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.URL.Path, failing) {
				http.Error(w, `{"ERROR":"planted-password"}`, http.StatusInternalServerError)
			} else {
				withoutCatalog(cloud)(w, r)
			}
		})))
		want(t, report, "settings", doctor.OK, text)
		wantNone(t, report, "planted-password", token)
	}
}

func TestBadOverlayFailsOnlyTheCatalog(t *testing.T) {
	t.Setenv(catalog.DirVariable, t.TempDir())
	report := examine(t, serve(t, must(sandbox.New(sandbox.Options{}))))
	want(t, report, "catalog", doctor.Failed, "holds no spec")
	want(t, report, "instances", doctor.OK)
}

func TestInterruptionBlamesNoCheck(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	report := doctor.Examine(ctx, serve(t, must(sandbox.New(sandbox.Options{}))), nil, func(check string) {
		if check == "catalog" {
			interrupt()
		}
	})
	want(t, report, "token", doctor.OK)
	want(t, report, "catalog", doctor.Skipped, "interrupted")
	want(t, report, "api", doctor.Skipped)
}
