package nubes

import (
	"fmt"
	"maps"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"terraform.local/nubes/internal/lifecycle"
	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tosca/runner"
)

// deployment is a state folder and an empty cloud. Each of its calls is a run of its own.
type deployment struct {
	t             *testing.T
	cloud         *sandbox.Sandbox
	dir, endpoint string
	log           *os.File
	hidden        []any
}

func newDeployment(t *testing.T) *deployment {
	t.Parallel()
	cloud, err := sandbox.New(sandbox.Options{})
	check(t, err)
	server := httptest.NewServer(cloud)
	t.Cleanup(server.Close)
	d := &deployment{t: t, cloud: cloud, dir: t.TempDir(), endpoint: server.URL + sandbox.BasePath}
	d.log, err = os.Create(filepath.Join(d.dir, "log"))
	check(t, err)
	t.Cleanup(func() { d.log.Close() })
	return d
}

func (d *deployment) runner() *Runner {
	return NewRunner(d.dir, lifecycle.Connection{Endpoint: d.endpoint, Token: "token"})
}

func (d *deployment) job(node, kind string, given inputs) runner.Job {
	dir := filepath.Join(d.dir, "work", node, "create")
	check(d.t, os.MkdirAll(dir, 0o700))
	return runner.Job{
		Node: node, Entry: kind, Inputs: given, Dir: dir, Log: d.log,
		Hide: func(secret any) { d.hidden = append(d.hidden, secret) }, Warn: func(text string) { d.t.Log(text) },
	}
}

func (d *deployment) cache(more inputs) runner.Job {
	given := inputs{"access_configuration": inputs{"master_ip_space": "no-needed", "slave_ip_space": "no-needed"}, "cluster_configuration.memory": 1024}
	maps.Copy(given, more)
	return d.job("cache", "redis", given)
}

func (d *deployment) plan(job runner.Job) runner.Preview {
	d.t.Helper()
	posts := d.cloud.Requests("POST")
	preview, err := d.runner().Plan(d.t.Context(), job)
	check(d.t, err)
	same(d.t, d.cloud.Requests("POST"), posts)
	return preview
}

// deploy returns what was planned and the outputs, and checks that nothing is left to do.
func (d *deployment) deploy(job runner.Job) (runner.Preview, map[string]any) {
	d.t.Helper()
	preview := d.plan(job)
	job.Planned = &preview
	outputs, err := d.runner().Run(d.t.Context(), job)
	check(d.t, err)
	same(d.t, d.plan(job).Action, runner.None)
	return preview, outputs
}

func (d *deployment) undeploy(job runner.Job) runner.Preview {
	d.t.Helper()
	preview, err := d.runner().PlanDestroy(d.t.Context(), job)
	check(d.t, err)
	check(d.t, d.runner().Destroy(d.t.Context(), job))
	check(d.t, os.RemoveAll(job.Dir))
	return preview
}

func (d *deployment) only(service string) sandbox.Instance {
	d.t.Helper()
	all := d.cloud.Instances(service)
	if len(all) != 1 {
		d.t.Fatalf("want one %s, have %+v", service, all)
	}
	return all[0]
}

func TestNewNodeIsPlannedWithoutTheCloud(t *testing.T) {
	d := newDeployment(t)
	job := d.cache(nil)
	job.New, job.Dir, job.Log = true, "", nil
	same(t, d.plan(job).Action, runner.Create)

	job.Inputs["cluster_configuration.memory"] = -1
	_, err := d.runner().Plan(t.Context(), job)
	says(t, err, "cluster_configuration.memory")
	same(t, d.cloud.Requests(""), 0)
}

func TestPlanShowsChangesAndDrift(t *testing.T) {
	d := newDeployment(t)
	d.deploy(d.cache(nil))
	bigger := d.cache(inputs{"cluster_configuration.memory": 2048})
	preview, _ := d.deploy(bigger)
	same(t, preview.Changes, []string{"cluster_configuration.memory: 1024 -> 2048"})
	same(t, preview.Drift, nil)

	check(t, d.cloud.Run(d.only("redis").UID, "modify", sandbox.Params{"clusterConfiguration": inputs{"memory": 4096}}))
	preview, _ = d.deploy(bigger)
	same(t, preview.Drift, []string{"cluster_configuration.memory: 2048 -> 4096"})
	same(t, d.only("redis").Param("clusterConfiguration.memory"), "2048")
}

func TestUndeployDoesWhatItsPlanSaid(t *testing.T) {
	for name, c := range map[string]struct {
		flags           inputs
		changes, losses string
		status          sandbox.Status
	}{
		"by default": {nil, "suspends IT; its data stays", "", sandbox.Suspended},
		"kept":       {inputs{"keep_on_destroy": true}, "leaves IT as it is", "", sandbox.Running},
		"deleted":    {inputs{"delete_on_destroy": true}, "", "IT, with all that it holds", sandbox.Deleted},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDeployment(t)
			d.deploy(d.cache(c.flags))
			preview := d.undeploy(d.cache(c.flags))
			named := strings.NewReplacer("IT", `the redis instance "cache" (`+d.only("redis").UID+")")
			same(t, strings.Join(preview.Changes, "\n"), named.Replace(c.changes))
			same(t, strings.Join(preview.Losses, "\n"), named.Replace(c.losses))
			same(t, d.only("redis").Status, c.status)
		})
	}
}

func TestOnlyTheSameDeploymentTakesBackWhatItLeft(t *testing.T) {
	d := newDeployment(t)
	d.deploy(d.cache(nil))
	d.undeploy(d.cache(nil))

	other := *d
	other.dir = t.TempDir()
	job := other.cache(nil)
	job.Planned = new(other.plan(job))
	_, err := other.runner().Run(t.Context(), job)
	says(t, err, "adopt_existing_on_create")

	d.deploy(d.cache(nil))
	same(t, d.only("redis").Ran(), []string{"create", "suspend", "resume"})
}

func TestUserOfAServer(t *testing.T) {
	d := newDeployment(t)
	_, store := d.deploy(d.job("store", "s3", inputs{"display_name": "example"}))
	_, server := d.deploy(d.job("db", "postgres", inputs{
		"access_configuration": inputs{"master_ip_space": "no-needed", "slave_ip_space": "no-needed"}, "backup_configuration.s3_uid": store["id"],
	}))
	job := d.job("app", "postgres_user", inputs{"postgres_id": "db", "username": "app", "role": "ddl_user"})
	_, user := d.deploy(job)
	for _, name := range []string{"password", "uri"} {
		if text, _ := user[name].(string); text == "" || !slices.Contains(d.hidden, user[name]) {
			t.Errorf("the %s is %q, and must be set and hidden", name, text)
		}
	}

	object, err := Owned(job)
	check(t, err)
	same(t, object, &Object{Type: "nubes_postgres_user", ImportID: fmt.Sprint(server["id"], "/app"), Endpoint: d.endpoint, Arguments: job.Inputs})

	job.Inputs["keep_on_destroy"] = "yes"
	_, err = Owned(job)
	says(t, err, "keep_on_destroy must be true or false")

	managed, err := Instances(d.dir, services(t))
	check(t, err)
	same(t, managed, []string{d.only("postgres").UID, d.only("s3").UID})
}
