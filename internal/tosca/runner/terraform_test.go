package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform.local/nubes/internal/tftest"
)

func TestSummarize(t *testing.T) {
	const (
		stays   = `{"address": "vm", "mode": "managed", "change": {"actions": ["no-op"], "before": {"id": "i-1"}}}`
		resized = `{"address": "vm", "mode": "managed", "change": {"actions": ["update"], "before": {"size": 1, "tags": null}, "after": {"size": 2, "tags": {}}}}`
		rule    = `{"address": "rule", "mode": "managed", "change": {"actions": %s}}`
		id      = `"id": {"actions": ["no-op"], "after": "i-1"}`
	)
	created, replaced, deleted := fmt.Sprintf(rule, `["create"]`), fmt.Sprintf(rule, `["create", "delete"]`), fmt.Sprintf(rule, `["delete"]`)
	for name, c := range map[string]struct {
		changes, drift, outputs string
		want                    Preview
	}{
		"nothing":                  {changes: stays, want: Preview{Action: None}},
		"a data source":            {changes: `{"address": "data.x", "mode": "data", "change": {"actions": ["read"]}}`, want: Preview{Action: None}},
		"an output alone":          {outputs: `"a": {"actions": ["update"], "after_unknown": [true]}`, want: Preview{Action: Update}},
		"drift that is left alone": {changes: stays, drift: resized, want: Preview{Action: None}},
		"drift that is undone": {
			changes: resized, drift: resized, want: Preview{Action: Update, Changes: []string{"update vm (size)"}, Drift: []string{"vm has changed (size)"}},
		},
		"a removal":     {changes: stays + "," + deleted, want: Preview{Action: Update, Losses: []string{"rule"}}},
		"a replacement": {changes: stays + "," + replaced, want: Preview{Action: Replace, Losses: []string{"rule"}, Changes: []string{"replace rule"}}},
		"a replacement beside the resource that the output id names": {
			changes: stays + "," + replaced, outputs: id,
			want: Preview{Action: Update, Losses: []string{"rule"}, Changes: []string{"replace rule"}, Outputs: map[string]any{"id": "i-1"}},
		},
		"deleted outside": {changes: created, drift: deleted, want: Preview{Action: Gone, Changes: []string{"create rule"}, Drift: []string{"rule is gone"}}},
	} {
		t.Run(name, func(t *testing.T) {
			var plan tfjson.Plan
			check(t, json.Unmarshal(fmt.Appendf(nil, `{"format_version": "1.2", "resource_changes": [%s], "resource_drift": [%s], "output_changes": {%s}}`,
				c.changes, c.drift, c.outputs), &plan))
			want(t, summarize(&plan), c.want)
		})
	}
}

// useCLI makes a real CLI the one for modules, with a mirror that is empty.
func useCLI(t *testing.T, cli tftest.CLI) {
	t.Helper()
	t.Setenv("TF_CLI_CONFIG_FILE", filepath.Join(tftest.NewEmpty(t, cli, "").Home, "tftest.tfrc"))
	t.Setenv("CHECKPOINT_DISABLE", "1")
	t.Setenv(ProgramVariable, cli.Path)
}

func planAndRun(t *testing.T, job Job) (Preview, map[string]any) {
	t.Helper()
	preview, err := Terraform{}.Plan(t.Context(), job)
	if err != nil {
		t.Fatal(err, logOf(job))
	}
	job.Planned, job.Inputs = &preview, nil // only the saved plan counts
	outputs, err := Terraform{}.Run(t.Context(), job)
	if err != nil {
		t.Fatal(err, logOf(job))
	}
	return preview, outputs
}

func TestModule(t *testing.T) {
	for _, cli := range tftest.CLIs(t) {
		t.Run(cli.Name, func(t *testing.T) {
			useCLI(t, cli)
			t.Setenv("TF_VAR_region", "north")
			t.Setenv("TF_VAR_image", "the input wins")
			t.Setenv("TF_CLI_ARGS_plan", "-no-such-flag")
			other := filepath.Join(t.TempDir(), "other.tfstate")
			check(t, os.WriteFile(other, []byte(`{"version": 4, "outputs": {}}`), 0o600))
			job := newJob(t, "vm", map[string]string{"vm/main.tf": fmt.Sprintf(`
variable "image" {}
variable "region" {}
data "terraform_remote_state" "other" {
  backend = "local"
  config  = { path = %q }
}
resource "terraform_data" "vm" {
  triggers_replace = [var.image, data.terraform_remote_state.other.outputs]
  provisioner "local-exec" { command = "echo skip=$NUBES_SKIP_KEY_CHECK" }
}
output "where" { value = "${var.image} in ${var.region}" }
`, other)})
			job.Inputs = map[string]any{"image": "old", "regoin": "south"}
			_, outputs := planAndRun(t, job)
			want(t, outputs, map[string]any{"where": "old in north"})
			wantIn(t, logOf(job), "skip=1", `warning: input "regoin" has no effect: the module has no such variable; did you mean "region"`)

			job.Inputs = map[string]any{"image": "new"}
			preview, outputs := planAndRun(t, job)
			want(t, []any{preview.Action, preview.Losses, preview.Outputs}, []any{Replace, []string{"terraform_data.vm"}, outputs})

			// What a data source reads may go before the module does.
			check(t, os.Remove(other))
			preview, err := Terraform{}.PlanDestroy(t.Context(), job)
			if err != nil {
				t.Fatal(err, logOf(job))
			}
			want(t, preview.Losses, []string{"terraform_data.vm"})
			check(t, Terraform{}.Destroy(t.Context(), job))
			wantIn(t, logOf(job), "terraform_data.vm: Destruction complete", "0 added, 0 changed, 1 destroyed")
		})
	}
}

func TestModuleGetsOneInterruptAndTimeToSave(t *testing.T) {
	job := newJob(t, ".", map[string]string{"main.tf": ""})
	onPath(t, "tofu", `trap 'echo interrupt; stopping=1' INT
[[ $(ps -o pgid= $$) -eq $$ ]] && echo "apart from the terminal"
until [[ $stopping ]]; do sleep 0.01; done
sleep 0.3
echo saved
`)
	t.Setenv(ProgramVariable, "tofu")
	ctx, interrupt := context.WithCancel(t.Context())
	done := make(chan error)
	go func() {
		_, err := Terraform{}.Plan(ctx, job)
		done <- err
	}()
	await(t, func() bool { return logOf(job) != "" })
	interrupt()
	if <-done == nil {
		t.Error("an interrupted module succeeded")
	}
	want(t, logOf(job), "apart from the terminal\ninterrupt\nsaved\n")
}
