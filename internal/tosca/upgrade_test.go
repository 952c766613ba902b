package tosca_test

import (
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"terraform.local/nubes/internal/sandbox"
)

// upgrader has the templates, state folders and cloud that the program of commit 20be718 left behind.
func upgrader(t *testing.T) user {
	t.Helper()
	u := newUser(t, "")
	if err := os.CopyFS(u.Dir, os.DirFS("testdata/released-v1")); err != nil {
		t.Fatal(err)
	}
	u.Write("trace", "")
	return u
}

func TestReleasedServicesPlanEmpty(t *testing.T) {
	u := upgrader(t)
	cloud, err := sandbox.New(sandbox.Options{DataFile: u.Path("cloud.jsonl")})
	if err != nil {
		t.Fatal(err)
	}
	defer cloud.Close()
	server := httptest.NewServer(cloud)
	defer server.Close()
	u.Setenv("NUBES_API_ENDPOINT", server.URL+sandbox.BasePath)
	for _, args := range [][]string{{"nubes-account.yaml", "--state", "account"}, onNubes("services.yaml", "--state", "services")} {
		u.wantIn(u.deploy(args...).Stderr, "No changes")
	}
	u.tosca("undeploy", "--yes", "--state", "services")
	u.want(cloud.Instances("postgres")[0].Ran(), []string{"create", "create_user", "create_database", "suspend"})
}

// That release ran every script on the machine that deploys.
func TestReleasedScriptsStayWhereTheyRan(t *testing.T) {
	for name, edit := range map[string][2]string{
		"localhost":      {"server.invalid", "localhost"},
		"operation_host": {"implementation: step.sh", "implementation: { primary: step.sh, operation_host: ORCHESTRATOR }"},
		"undeploy":       {},
	} {
		t.Run(name, func(t *testing.T) {
			u := upgrader(t)
			args := []string{"scripts.yaml", "--state", "scripts", "--parallel", "1"}
			u.fails(append([]string{"plan"}, args...), "an earlier release deployed the node on this machine", "ORCHESTRATOR")
			if name != "undeploy" {
				u.Write("scripts.yaml", strings.ReplaceAll(u.Read("scripts.yaml"), edit[0], edit[1]))
				u.wantIn(u.deploy(args...).Stderr, "No changes")
			}
			u.tosca(append([]string{"undeploy", "--yes"}, args[1:]...)...)
			const id = "8dd55dfe-12c0-eb87-7800-2e2ef075edbc"
			u.wantTrace("app[1].delete=" + id + " app.delete=" + id + " module.destroy")
		})
	}
}
