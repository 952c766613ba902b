package catalog

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	embedded "terraform.local/nubes/catalog"
	"terraform.local/nubes/internal/spec"
)

func loaded(t testing.TB) *Catalog {
	t.Helper()
	c, err := Builtin()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// at finds a parameter by its resource type and path, as in "postgres_user username".
func at(t testing.TB, c *Catalog, address string) *Param {
	t.Helper()
	name, path, _ := strings.Cut(address, " ")
	param := c.ResourceType(name).Params.Find(path)
	if param == nil {
		t.Fatalf("there is no %s", address)
	}
	return param
}

func document(text string) map[string]any { return Open(text).(map[string]any) }

func TestEveryEmbeddedSpecIsLoaded(t *testing.T) {
	specs := must(spec.ReadDir(embedded.Files, "services"))
	same(t, "services", len(loaded(t).Services), len(specs))
	for _, raw := range specs {
		same(t, raw.Name, loaded(t).ServiceByID(raw.ID).Spec, raw)
	}
}

func TestNames(t *testing.T) {
	for code, name := range map[string]string{
		"s3UserUid": "s3_user_uid", "s3Uid": "s3_uid", "needEnableAVI": "need_enable_avi", "accessIpListAPI": "access_ip_list_api",
		"recordTTL": "record_ttl", "certCA": "cert_ca", "resourceCPU": "resource_cpu", "vIPConfigure": "v_ip_configure",
		"minStr1": "min_str1", "log_connections": "log_connections", "HTTPServer": "http_server", "aBcDe": "a_bc_de",
		"2fa": "_2fa", "max-size.gb": "max_size_gb", "имяA": "___a", "count": "count_param", "resourceName": "resource_name_param",
	} {
		same(t, code, attributeName(code, true), name)
	}
	same(t, "a member", attributeName("count", false), "count")
	same(t, "label", loaded(t).Service("postgres").Params.Label("mtlsConfiguration.certCA"), "mtls_configuration.cert_ca")
}

func TestCreateAndModifyAreJoined(t *testing.T) {
	type facts struct {
		Kind                        Kind
		Default                     string
		Required, Fixed, ModifyOnly bool
		Ref                         int
	}
	for address, want := range map[string]facts{
		"dnsrecord recordInput":                  {Required: true},
		"dnsrecord recordTTL":                    {Kind: Int, Default: "3600", Fixed: true},
		"dnsrecord zoneUid":                      {Fixed: true, Ref: 109},
		"vc_nsxt ipSpaceName":                    {ModifyOnly: true},
		"vc_org vIPConfigure":                    {Kind: JSON, ModifyOnly: true},
		"postgres mtlsConfiguration.refreshCert": {Kind: Bool, ModifyOnly: true},
		"postgres deleteS3Bucket":                {Kind: Bool, Default: "false"},
		"postgres_user username":                 {Required: true, Fixed: true},
		"k8s_openbao_secrets secretData":         {Kind: JSON, Required: true},
	} {
		p := at(t, loaded(t), address)
		same(t, address, facts{p.Kind, p.Default, p.Required, p.CreateOnly(), p.AtCreate == nil && p.AtModify != nil, p.RefServiceID}, want)
	}
	same(t, "a reference that only a new instance needs", at(t, loaded(t), "dnsrecord zoneUid").NeededAtCreate(), true)
	same(t, "a reference inside an object", at(t, loaded(t), "postgres backupConfiguration.s3Uid").RefServiceID, 12)
	same(t, "immutable", at(t, loaded(t), "vc_nsxt routedNetConfiguration.ipAddrPool").CreateOnly(), true)
	same(t, "an object of a subresource", at(t, loaded(t), "nextcloud_backup startupConfiguration").Kind, JSON)
}

func TestOperationTraitsAreLayered(t *testing.T) {
	postgres, s3 := loaded(t).Service("postgres"), loaded(t).Service("s3")
	same(t, "own, common and default timeouts",
		[]time.Duration{postgres.Operation(Create).Timeout, postgres.Operation("delete_user").Timeout, postgres.Operation(Delete).Timeout},
		[]time.Duration{20 * time.Minute, 6 * time.Minute, 10 * time.Minute})
	same(t, "warning after the trial", s3.Operation(Modify).WarningFor(map[string]string{"isTrial": "false"}), "")
	same(t, "warning in the trial", s3.Operation(Modify).WarningFor(map[string]string{"isTrial": "True"}), s3.Operation(Modify).Warning)
}

func TestEveryParameterHasADescription(t *testing.T) {
	var walk func(where string, params Params)
	walk = func(where string, params Params) {
		for _, param := range params {
			if strings.HasPrefix(param.Description, "The parameter ") {
				t.Errorf("%s: %s has no description", where, param.Path)
			}
			walk(where, param.Members)
		}
	}
	for _, service := range loaded(t).Services {
		walk(service.Name, service.Params)
		walk(service.Name, service.DeleteParams())
		for _, action := range service.Actions() {
			walk(service.Name+" "+action.Name, action.Params)
		}
		for _, sub := range service.Subresources {
			walk(service.Name+" "+sub.Name, sub.Params)
		}
	}
}

func TestCreatesMayTakeAsLongAsTheyAreKnownTo(t *testing.T) {
	for name, minutes := range map[string]float64{"postgres": 20, "kafka": 20, "rabbitmq": 20, "clickhouse": 20, "k8s_openbao": 20, "mongodb": 15, "pgadmin": 15} {
		same(t, name, loaded(t).Service(name).Operation(Create).Timeout.Minutes(), minutes)
	}
}

func TestRulesSpeakInAttributeNames(t *testing.T) {
	names := slices.Concat(takenNames, credentialNames)
	var codes []string
	for _, of := range loaded(t).ResourceTypes() {
		names = append(names, TypePrefix+of.Name)
		for _, endpoint := range of.Endpoints {
			names = append(names, endpoint.Name)
		}
		for _, operation := range of.Service.Operations {
			names = append(names, TypePrefix+of.Service.Name+"_"+operation.Name)
			if strings.Contains(operation.Name, "_") {
				codes = append(codes, operation.Name)
			}
		}
		for _, param := range of.Params {
			for _, subject := range param.subjects() {
				names = append(names, subject.Name, of.Params.Label(subject.Path))
				if subject.Code != subject.Name {
					codes = append(codes, subject.Code)
				}
			}
		}
	}
	quoted, word := regexp.MustCompile("`([a-z0-9]+_[a-z0-9_.]+)"), regexp.MustCompile(`\w+`)
	for _, of := range loaded(t).ResourceTypes() {
		text := strings.Join(of.Rules(), "\n")
		for _, match := range quoted.FindAllStringSubmatch(text, -1) {
			if !slices.Contains(names, match[1]) {
				t.Errorf("the rules of %s speak of %s, which is no attribute or type", of.Name, match[1])
			}
		}
		for _, code := range word.FindAllString(strings.ReplaceAll(text, `"vdcGroup"`, ""), -1) {
			if slices.Contains(codes, code) {
				t.Errorf("the rules of %s use the API's name %s", of.Name, code)
			}
		}
	}
}

// BenchmarkBuiltin is what every start of the provider pays.
func BenchmarkBuiltin(b *testing.B) {
	for b.Loop() {
		if _, err := must(parseBuiltin()).build(); err != nil {
			b.Fatal(err)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
