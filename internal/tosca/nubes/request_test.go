package nubes

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/tosca/runner"
)

type inputs = map[string]any

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func says(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want an error with %q", err, words)
	}
}

func services(t *testing.T) *catalog.Catalog {
	t.Helper()
	all, err := catalog.FromEnv()
	check(t, err)
	return all
}

func desired(t *testing.T, kind string, given inputs) *plan.Desired {
	t.Helper()
	d, err := desiredBy(services(t), runner.Job{Node: "Shop/db[1]", Entry: kind, Inputs: given})
	check(t, err)
	return d
}

func TestInputsBecomeValues(t *testing.T) {
	for name, c := range map[string]struct {
		kind  string
		given inputs
		want  catalog.Values
	}{
		"an object":        {"postgres", inputs{"cluster_configuration": inputs{"cpu": 750, "disk": nil}}, catalog.Values{"clusterConfiguration.cpu": "750"}},
		"a member by name": {"postgres", inputs{"cluster_configuration.cpu": 750}, catalog.Values{"clusterConfiguration.cpu": "750"}},
		"a size": {
			"postgres", inputs{"cluster_configuration.memory": "2 GiB", "convert": inputs{"cluster_configuration.memory": "MiB"}},
			catalog.Values{"clusterConfiguration.memory": "2048"},
		},
		"an unset size":     {"postgres", inputs{"convert": inputs{"cluster_configuration.memory": "MiB"}}, nil},
		"a label":           {"s3bucket", inputs{"bucket_name": "My Files", "convert": inputs{"bucket_name": "dns-label"}}, catalog.Values{"bucketName": "my-files"}},
		"a map is not flat": {"dummy", inputs{"json_example": inputs{"a": inputs{"b": "X"}}}, catalog.Values{"jsonExample": `{"a":{"b":"X"}}`}},
	} {
		t.Run(name, func(t *testing.T) { same(t, desired(t, c.kind, c.given).Values.Texts(), c.want) })
	}
}

func TestInputsNameTheObject(t *testing.T) {
	same(t, desired(t, "postgres", inputs{}).Name, plan.Text("shop-db-1"))
	same(t, desired(t, "postgres", inputs{"resource_name": "Orders"}).Name, plan.Text("Orders"))
	same(t, desired(t, "postgres", inputs{"resource_name": "Orders", "convert": inputs{"resource_name": "dns-label"}}).Name, plan.Text("orders"))
	same(t, desired(t, "postgres_user", inputs{"postgres_id": "orders"}).Parent, plan.Text("orders"))
}

func TestInputsDecideWhatUndeployDoes(t *testing.T) {
	for _, c := range []struct {
		given inputs
		want  plan.Policy
	}{
		{inputs{}, plan.Policy{}},
		{inputs{"delete_on_destroy": true}, plan.Policy{Delete: true}},
		{inputs{"delete_on_destroy": false}, plan.Policy{KeepData: true}},
		{inputs{"keep_on_destroy": "true"}, plan.Policy{Keep: true}},
		{inputs{"keep_on_destroy": false, "delete_on_destroy": nil}, plan.Policy{}},
	} {
		same(t, desired(t, "postgres", c.given).Policy, c.want)
	}
}

func TestBadInputsAreRefused(t *testing.T) {
	for _, c := range []struct {
		kind  string
		given inputs
		want  string
	}{
		{"postgress", inputs{}, `no resource type "postgress"`},
		{"postgres", inputs{"cluster_configuration": inputs{"memroy": 1}}, `did you mean "cluster_configuration.memory"?`},
		{"postgres", inputs{"keep_on_destroy": true, "delete_on_destroy": true}, "choose one"},
		{"postgres", inputs{"keep_on_destroy": "yes"}, "keep_on_destroy must be true or false"},
		{"postgres", inputs{"delete_on_destroy": "no"}, "delete_on_destroy must be true or false"},
		{"postgres", inputs{"adopt_existing_on_create": 1}, "adopt_existing_on_create must be true or false"},
		{"s3bucket", inputs{"bucket_name": "a", "convert": inputs{"bucket_name": "furlong"}}, "but not to furlong"},
		{"s3bucket", inputs{"bucket_name": "A b", "convert": inputs{"bucket_nam": "dns-label"}}, `did you mean "bucket_name"?`},
		{"s3bucket", inputs{"bucket_name": "A b", "convert": "dns-label"}, "convert must be a map"},
	} {
		_, err := desiredBy(services(t), runner.Job{Node: "it", Entry: c.kind, Inputs: c.given})
		says(t, err, c.want)
	}
}
