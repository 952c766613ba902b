package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/google/renameio/v2/maybe"
	tfjson "github.com/hashicorp/terraform-json"

	"terraform.local/nubes/internal/tfcli"
	"terraform.local/nubes/internal/tosca/value"
)

// ProgramVariable names the environment variable that chooses the program for Terraform modules.
const ProgramVariable = "NUBES_TERRAFORM"

// Terraform applies a module with its inputs as variables, and keeps its state in the job's folder.
type Terraform struct{}

// module is the initialized working copy of a job's module.
type module struct {
	cli tfcli.CLI
	dir string
	// planned says that a saved plan waits in the job's folder.
	planned bool
}

// initializing serializes init, since a shared plugin cache is not safe for two at once.
var initializing sync.Mutex

// The CLI reads files of this kind by itself, in the order of their names. So it also has the ephemeral variables,
// which a saved plan leaves out.
const variablesFile = "zz_inputs.auto.tfvars.json"

func statePath(job Job) string { return filepath.Join(job.Dir, "terraform.tfstate") }
func planPath(job Job) string  { return filepath.Join(job.Dir, "saved.tfplan") }

// hasState reports whether anything can have been made: there is a state, or init recorded that it is kept elsewhere.
func hasState(job Job) bool {
	info, err := os.Stat(statePath(job))
	_, noBackend := os.Stat(filepath.Join(job.Dir, "data", "terraform.tfstate"))
	return noBackend == nil || !errors.Is(err, fs.ErrNotExist) && (err != nil || info.Size() > 0)
}

func prepare(ctx context.Context, job Job) (module, error) {
	cli, err := tfcli.Find(os.Getenv(ProgramVariable), ProgramVariable, tfcli.OpenTofu, tfcli.Terraform)
	if err != nil {
		return module{}, err
	}
	dir, err := checkOut(job)
	if err != nil {
		return module{}, err
	}
	if err := os.WriteFile(filepath.Join(dir, variablesFile), []byte(value.JSON(job.Inputs)), 0o600); err != nil {
		return module{}, err
	}
	m := module{cli: cli, dir: dir}
	initializing.Lock()
	defer initializing.Unlock()
	return m, m.run(ctx, job, "init")
}

// workingCopy says which version of a module is in which folder.
type workingCopy struct {
	Folder string `json:"folder"`
	Bundle string `json:"bundle"`
}

// checkOut puts the job's version of the module in the place of the last one, and returns its folder. The place stays
// the same, since the module may have made files there.
func checkOut(job Job) (string, error) {
	record, bundle := filepath.Join(job.Dir, "module.json"), filepath.Base(job.Files)
	last := workingCopy{bundle, bundle}
	data, err := os.ReadFile(record)
	if err == nil {
		err = json.Unmarshal(data, &last)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("reading %s: %w", record, err)
	}
	dir := filepath.Join(job.Dir, last.Folder)
	if last.Bundle != bundle {
		remove := func(name string, _ []byte) error { return os.RemoveAll(filepath.Join(dir, filepath.FromSlash(name))) }
		if err := errors.Join(eachFile(filepath.Join(filepath.Dir(job.Files), last.Bundle), remove), remove(job.Entry+"/.terraform.lock.hcl", nil)); err != nil {
			return "", err
		}
	}
	if err := maybe.WriteFile(record, []byte(value.JSON(workingCopy{last.Folder, bundle})), 0o600); err != nil {
		return "", err
	}
	return unpack(job, dir)
}

func (m module) command(job Job, name string, args ...string) process {
	p := job.process(string(m.cli), append([]string{name, "-no-color"}, args...)...)
	p.dir, p.savesState = m.dir, true
	// These are meant for the user's own configuration.
	p.unset = []string{"TF_WORKSPACE", "TF_CLI_ARGS", "TF_CLI_ARGS_" + name}
	p.env = []string{"TF_DATA_DIR=" + filepath.Join(job.Dir, "data"), "TF_IN_AUTOMATION=1", "TF_INPUT=0"}
	return p
}

func (m module) run(ctx context.Context, job Job, name string, args ...string) error {
	if err := m.command(job, name, append([]string{"-input=false"}, args...)...).run(ctx); err != nil {
		return fmt.Errorf("%s of the module: %w", name, err)
	}
	return nil
}

// read returns the JSON that a command prints. It holds sensitive values, so it stays out of the log.
func (m module) read(ctx context.Context, job Job, name string, args ...string) ([]byte, error) {
	p := m.command(job, name, append([]string{"-json"}, args...)...)
	p.stdout = nil
	text, err := p.capture(ctx, job.Dir)
	if err != nil {
		return nil, fmt.Errorf("%s of the module: %w", name, err)
	}
	return []byte(text), nil
}

// Plan implements Planner.
func (Terraform) Plan(ctx context.Context, job Job) (Preview, error) {
	if job.New {
		return Preview{Action: Create}, nil
	}
	m, err := prepare(ctx, job)
	if err != nil || !hasState(job) {
		return Preview{Action: Create, Saved: m}, err
	}
	if err := m.run(ctx, job, "plan", "-state="+statePath(job), "-out="+planPath(job)); err != nil {
		return Preview{}, err
	}
	text, err := m.read(ctx, job, "show", planPath(job))
	if err != nil {
		return Preview{}, err
	}
	var plan tfjson.Plan
	plan.UseJSONNumber(true)
	if err := json.Unmarshal(text, &plan); err != nil {
		return Preview{}, fmt.Errorf("reading the module's plan: %w", err)
	}
	preview := summarize(&plan)
	for _, change := range plan.OutputChanges {
		if change.AfterSensitive == true {
			job.Hide(change.After)
		}
	}
	m.planned = true
	preview.Saved = m
	return preview, nil
}

// Run implements Runner.
func (t Terraform) Run(ctx context.Context, job Job) (map[string]any, error) {
	if job.Planned == nil {
		preview, err := t.Plan(ctx, job)
		if err != nil {
			return nil, err
		}
		job.Planned = &preview
	}
	m, what := job.Planned.Saved.(module), "-auto-approve"
	if m.planned {
		what = planPath(job)
		defer os.Remove(what)
	}
	if err := m.run(ctx, job, "apply", "-state="+statePath(job), what); err != nil {
		return nil, err
	}
	text, err := m.read(ctx, job, "output", "-state="+statePath(job))
	if err != nil {
		return nil, err
	}
	var results map[string]struct {
		Value     any
		Sensitive bool
	}
	if err := value.Decode(text, &results); err != nil {
		return nil, fmt.Errorf("reading the module's outputs: %w", err)
	}
	outputs := map[string]any{}
	for name, result := range results {
		if outputs[name] = result.Value; result.Sensitive {
			job.Hide(result.Value)
		}
	}
	return outputs, nil
}

// Destroy implements Destroyer.
func (Terraform) Destroy(ctx context.Context, job Job) error {
	// An apply that failed on the module or its inputs made nothing, and destroy would fail on them as well.
	if !hasState(job) {
		return nil
	}
	m, err := prepare(ctx, job)
	if err != nil {
		return err
	}
	return m.run(ctx, job, "destroy", "-state="+statePath(job), "-auto-approve")
}
