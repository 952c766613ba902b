package nubes

import (
	"os"
	"testing"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/plan"
)

func TestUnreadableRecordIsNotTakenForNone(t *testing.T) {
	for content, want := range map[string]string{`{"version":3,"uid":"u"}`: "a later release wrote it", `{"version":2,"ui`: "nubes.json", "": "nubes.json"} {
		dir := t.TempDir()
		check(t, os.WriteFile(recordPath(dir), []byte(content), 0o600))
		_, err := readRecord(dir)
		says(t, err, want)
	}
}

func TestRecordRulesOverTheInputs(t *testing.T) {
	stored := &record{UID: "u", Type: "postgres", Policy: plan.Policy{Keep: true}}
	owned, err := stored.owned(desired(t, "postgres", inputs{"delete_on_destroy": true}))
	check(t, err)
	same(t, owned.Policy, stored.Policy)

	_, err = stored.owned(desired(t, "redis", inputs{}))
	says(t, err, "deployed as a postgres, and cannot become a redis")
}

func TestVersion1LeavesThePolicyToTheInputs(t *testing.T) {
	stored := &record{Version: 1, Endpoint: "e", UID: "u", Name: "db", Values: catalog.Values{"clusterConfiguration.cpu": "750"}}
	owned, err := stored.owned(desired(t, "postgres", inputs{"keep_on_destroy": true, "cluster_configuration.cpu": 900}))
	check(t, err)
	same(t, owned.Policy, plan.Policy{Keep: true})
	same(t, owned.Values.Texts(), stored.Values)
	same(t, []string{owned.Cloud.Endpoint, owned.UID, owned.Name}, []string{"e", "u", "db"})
}

func TestOutputsThatDependentsHearOf(t *testing.T) {
	type outputs = map[string]any
	stored := &record{Outputs: digests(outputs{"host": "a", "status": "running", "state_out": outputs{"ip": "1", "users": []any{}}})}
	for name, c := range map[string]struct {
		now  outputs
		want []string
	}{
		"an endpoint":         {outputs{"host": "b"}, []string{"host"}},
		"a lost endpoint":     {outputs{"host": nil}, []string{"host"}},
		"a member":            {outputs{"state_out": outputs{"ip": "2"}}, []string{"state_out"}},
		"another node's user": {outputs{"host": "a", "state_out": outputs{"ip": "1", "users": []any{"app"}}}, nil},
		"the status":          {outputs{"status": "Active"}, nil},
		"one never returned":  {outputs{"port": "5432"}, nil},
	} {
		t.Run(name, func(t *testing.T) { same(t, stored.moved(c.now), c.want) })
	}
}
