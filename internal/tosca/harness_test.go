package tosca_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"terraform.local/nubes/internal/tftest"
	"terraform.local/nubes/internal/tosca/deploy"
)

const header = "tosca_definitions_version: tosca_simple_yaml_1_3\n"

// user is a person at work in a folder.
type user struct {
	*tftest.Workspace
	t *testing.T
}

func newUser(t *testing.T, endpoint string) user {
	t.Helper()
	t.Parallel()
	u := user{tftest.NewEmpty(t, tftest.AnyCLI(t), endpoint), t}
	u.Setenv("NUBES_TERRAFORM", u.CLI.Path)
	u.Setenv("WORK", u.Dir)
	return u
}

func (u user) copyExamples() {
	u.t.Helper()
	if err := os.CopyFS(u.Dir, os.DirFS(filepath.Join(tftest.Root(u.t), "examples", "tosca"))); err != nil {
		u.t.Fatal(err)
	}
}

func (u user) tosca(args ...string) tftest.Result {
	u.t.Helper()
	return u.Succeeds(u.Nubes(append([]string{"tosca"}, args...)...))
}

// fails runs a command that must exit with 1 and say all the texts.
func (u user) fails(args []string, texts ...string) tftest.Result {
	u.t.Helper()
	result := u.Nubes(append([]string{"tosca"}, args...)...)
	if result.ExitCode != 1 {
		u.t.Fatalf("want exit code 1: %s", result)
	}
	u.wantIn(result.Stderr, texts...)
	return result
}

func (u user) wantIn(text string, parts ...string) {
	u.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			u.t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func (u user) want(got, want any) {
	u.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		u.t.Errorf("-want +got:\n%s", diff)
	}
}

func (u user) decode(into any, args ...string) {
	u.t.Helper()
	if err := json.Unmarshal([]byte(u.tosca(append(args, "--json")...).Stdout), into); err != nil {
		u.t.Fatal(err)
	}
}

func (u user) plan(args ...string) (plan deploy.Plan) {
	u.t.Helper()
	u.decode(&plan, append([]string{"plan"}, args...)...)
	return plan
}

// deploy must succeed and leave an empty plan.
func (u user) deploy(args ...string) tftest.Result {
	u.t.Helper()
	result := u.tosca(append([]string{"deploy", "--yes"}, args...)...)
	if plan := u.plan(args...); plan.Changes() || len(plan.Operations) > 0 {
		u.t.Fatalf("the plan after a deployment is not empty: %+v", plan)
	}
	return result
}

func (u user) undeploy() tftest.Result {
	u.t.Helper()
	result := u.tosca("undeploy", "--yes")
	u.wantIn(u.tosca("status").Stdout, "Nothing is deployed")
	return result
}

func (u user) outputs() (outputs map[string]any) {
	u.t.Helper()
	u.decode(&outputs, "outputs")
	return outputs
}

func (u user) states() map[string]string {
	u.t.Helper()
	var status deploy.Status
	u.decode(&status, "status")
	states := map[string]string{}
	for _, n := range status.Nodes {
		states[n.ID] = n.State
	}
	return states
}

func (u user) edit(name, old, next string) {
	u.t.Helper()
	u.wantIn(u.Read(name), old)
	u.Write(name, strings.Replace(u.Read(name), old, next, 1))
}

// logs returns the text of all the logs.
func (u user) logs() string {
	u.t.Helper()
	paths, _ := filepath.Glob(u.Path(".nubes-tosca/logs/*/*"))
	var all strings.Builder
	for _, path := range paths {
		all.WriteString(u.Read(path))
	}
	return all.String()
}

func (u user) await(condition func() bool) {
	u.t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			u.t.Fatal("waited in vain")
		}
	}
}

// changes returns what a plan does to each node that it does not keep.
func (u user) changes(args ...string) map[string]deploy.Change {
	u.t.Helper()
	changes := map[string]deploy.Change{}
	for _, n := range u.plan(args...).Nodes {
		if n.Change != deploy.Keep {
			changes[n.ID] = n.Change
		}
	}
	return changes
}

func (u user) exists(name string) bool {
	_, err := os.Stat(u.Path(name))
	return err == nil
}
