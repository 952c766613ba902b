package catalog

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"terraform.local/nubes/internal/spec"
)

func TestBuiltinFolderAsOverlayChangesNothing(t *testing.T) {
	c := must(Load("../../catalog"))
	for i, service := range loaded(t).Services {
		if diff := cmp.Diff(service, c.Services[i], cmp.AllowUnexported(Endpoint{}, Service{}, Param{}, limits{}), cmpopts.IgnoreTypes(&spec.Service{}),
			cmpopts.IgnoreFields(Service{}, "Operations")); diff != "" {
			t.Errorf("%s:\n%s", service.Name, diff)
		}
	}
}

func TestOverlayOnlyAdds(t *testing.T) {
	c := overlaid(t, map[string]string{"record.yaml": `
name: renamed
service_id: 111
operations:
  - name: create
    id: 1
    params:
      - {id: 1, code: recordType, value_list: [A, CAA]}
      - {id: 2, code: recordTTL, data_type: string, default: "60", minvalue: 60, maxvalue: 999999}
      - {id: 3, code: recordName, required: true, regex: "^x$", maxlength: 1, value_list: [x]}
      - {id: 4, code: weight, data_type: integer, required: true}
  - {name: suspend, id: 2}
`, "org.yaml": `
name: vc_org
service_id: 19
operations:
  - {name: modify, id: 1, params: [{id: 1, code: vIPConfigure, data_type: array-map-fixed, sub_params: [{code: zone, required: true}]}]}
`, "postgres.yaml": `
name: postgres
service_id: 90
operations:
  - {name: create, id: 1, params: [{id: 1, code: clusterConfiguration, data_type: map-fixed, sub_params: [{code: gpu, required: true}]}]}
  - {name: create_user, id: 2, params: [{id: 1, code: host, required: true}]}
  - {name: delete_user, id: 3, params: [{id: 1, code: host, required: true}]}
`})
	for address, values := range map[string][]string{
		"dnsrecord recordType": {"CAA", "SSHFP"}, "dnsrecord recordTTL": {"30", "999999"}, "dnsrecord recordName": {"www"},
		"vc_org vIPConfigure": {`[{"name":"a","count":"1"}]`, `[{"name":"a","count":"1","zone":"z"}]`},
	} {
		for _, value := range values {
			same(t, address+" = "+value, at(t, c, address).Check(value), nil)
		}
	}
	ttl := at(t, c, "dnsrecord recordTTL")
	same(t, "kind, default and limit", []any{ttl.Kind, ttl.Default, ttl.Check("29") != nil}, []any{Int, "3600", true})
	for _, address := range []string{"dnsrecord weight", "postgres clusterConfiguration.gpu", "postgres clusterConfiguration", "postgres_user host"} {
		same(t, address+" is required", at(t, c, address).Required, false)
	}
	user := c.Service("postgres").Subresource("user")
	same(t, "additions", [][]string{c.Service("dnsrecord").Additions, c.Service("postgres").Additions, user.Additions, c.Service("vc_org").Additions},
		[][]string{{"weight", Suspend}, {"clusterConfiguration.gpu"}, {"host"}, nil})
	same(t, "key", user.NameForm(), "USERNAME")
	same(t, "what the overlay lacks", c.Service("dnsrecord").Can(Delete), true)
	same(t, "the built-in catalog takes CAA", at(t, loaded(t), "dnsrecord recordType").Check("CAA") == nil, false)
}

func TestOverlayDescribesWhatItAddsAndChangesNoBuiltinRule(t *testing.T) {
	c := overlaid(t, map[string]string{"postgres.yaml": `
name: postgres
service_id: 90
operations:
  - {name: create, id: 1, params: [{id: 1, code: tier}]}
  - {name: create_user, id: 2, params: [{id: 1, code: apiKey}]}
`, "overrides/postgres.yaml": `
holds_data: false
operations:
  create: {timeout: 1s}
  delete: {timeout: 1h}
  recovery: {as_resource: true}
params:
  tier: {default: gold, immutable: true}
  clusterConfiguration.cpu: {default: "1", immutable: true, description: Mine.}
subresources:
  database: {holds_data: false, key: [dbOwner]}
  user:
    params:
      apiKey: {secret: true}
      role: {value_list: open}
`})
	postgres, cpu := c.Service("postgres"), at(t, c, "postgres clusterConfiguration.cpu")
	same(t, "what is new", []any{at(t, c, "postgres tier").Default, at(t, c, "postgres_user apiKey").Secret}, []any{"gold", true})
	same(t, "what was left open", []any{cpu.Description, at(t, c, "postgres_user role").Check("other").Doubtful, postgres.Operation(Delete).Timeout},
		[]any{"Mine.", true, time.Hour})
	same(t, "what is built in",
		[]any{postgres.HoldsData, postgres.Subresource("database").HoldsData, postgres.Subresource("database").NameForm(),
			cpu.Default, cpu.CreateOnly(), postgres.Operation(Create).Timeout, postgres.Operation("recovery").AsResource},
		[]any{true, true, "DB_NAME", "500", false, 20 * time.Minute, false})
}
