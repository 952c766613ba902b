package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/google/renameio/v2/maybe"
	tfjson "github.com/hashicorp/terraform-json"

	"terraform.local/nubes/internal/suggest"
	"terraform.local/nubes/internal/tfcli"
	"terraform.local/nubes/internal/tffile"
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
}

// initializing serializes init, since a shared plugin cache is not safe for two at once.
var initializing sync.Mutex

// The CLI reads files of this kind by itself, in the order of their names. So it also has the ephemeral variables,
// which a saved plan leaves out.
const variablesFile = "zz_inputs.auto.tfvars.json"

func statePath(job Job) string { return filepath.Join(job.Dir, "terraform.tfstate") }
func dataDir(job Job) string   { return filepath.Join(job.Dir, "data") }
func planPath(job Job) string  { return filepath.Join(job.Dir, "saved.tfplan") }

// hasState reports whether anything can have been made: there is a state, or init recorded that it is kept elsewhere.
func hasState(job Job) bool {
	info, err := os.Stat(statePath(job))
	_, noBackend := os.Stat(filepath.Join(dataDir(job), "terraform.tfstate"))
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
	if err := writeVariables(job, dir); err != nil {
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

func workingCopyPath(job Job) string { return filepath.Join(job.Dir, "module.json") }

func readWorkingCopy(job Job) (workingCopy, error) {
	last := workingCopy{filepath.Base(job.Files), filepath.Base(job.Files)}
	data, err := os.ReadFile(workingCopyPath(job))
	if err == nil {
		err = json.Unmarshal(data, &last)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return last, fmt.Errorf("reading %s: %w", workingCopyPath(job), err)
	}
	return last, nil
}

// removeFrom takes the files of this version out of dir, and leaves those that the module has made.
func (w workingCopy) removeFrom(dir string, job Job) error {
	return eachFile(filepath.Join(filepath.Dir(job.Files), w.Bundle), func(name string, _ []byte) error {
		return os.RemoveAll(filepath.Join(dir, filepath.FromSlash(name)))
	})
}

// checkOut puts the job's version of the module in the place of the last one, and returns its folder. The place stays
// the same, since the module may have made files there.
func checkOut(job Job) (string, error) {
	last, err := readWorkingCopy(job)
	if err != nil {
		return "", err
	}
	dir, bundle := filepath.Join(job.Dir, last.Folder), filepath.Base(job.Files)
	if last.Bundle != bundle {
		if err := errors.Join(last.removeFrom(dir, job), os.RemoveAll(filepath.Join(dir, filepath.FromSlash(job.Entry), tffile.LockFile))); err != nil {
			return "", err
		}
	}
	if err := maybe.WriteFile(workingCopyPath(job), []byte(value.JSON(workingCopy{last.Folder, bundle})), 0o600); err != nil {
		return "", err
	}
	return unpack(job, dir)
}

func writeVariables(job Job, dir string) error {
	return os.WriteFile(filepath.Join(dir, variablesFile), []byte(value.JSON(job.Inputs)), 0o600)
}

func (m module) command(job Job, name string, args ...string) process {
	p := job.process(string(m.cli), append([]string{name, "-no-color"}, args...)...)
	p.dir, p.savesState = m.dir, true
	// These are meant for the user's own configuration.
	p.unset = []string{"TF_WORKSPACE", "TF_CLI_ARGS", "TF_CLI_ARGS_" + name}
	p.env = []string{"TF_DATA_DIR=" + dataDir(job), "TF_IN_AUTOMATION=1", "TF_INPUT=0", "NUBES_SKIP_KEY_CHECK=1"}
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

// plan saves a plan of the module in a file, and returns it.
func (m module) plan(ctx context.Context, job Job, file string, args ...string) (*tfjson.Plan, error) {
	if err := m.run(ctx, job, "plan", append(args, "-state="+statePath(job), "-out="+file)...); err != nil {
		return nil, err
	}
	text, err := m.read(ctx, job, "show", file)
	if err != nil {
		return nil, err
	}
	var plan tfjson.Plan
	plan.UseJSONNumber(true)
	if err := json.Unmarshal(text, &plan); err != nil {
		return nil, fmt.Errorf("reading the module's plan: %w", err)
	}
	for _, change := range plan.OutputChanges {
		if change.AfterSensitive == true {
			job.Hide(change.After)
		}
	}
	return &plan, nil
}

// Plan implements Planner. A new module is planned just before it runs, since it may import what it then replaces.
func (Terraform) Plan(ctx context.Context, job Job) (Preview, error) {
	if job.New {
		return Preview{Action: Create}, nil
	}
	m, err := prepare(ctx, job)
	if err != nil {
		return Preview{}, err
	}
	plan, err := m.plan(ctx, job, planPath(job))
	if err != nil {
		return Preview{}, err
	}
	declared := slices.Sorted(maps.Keys(plan.Config.RootModule.Variables))
	for _, name := range slices.Sorted(maps.Keys(job.Inputs)) {
		if !slices.Contains(declared, name) {
			job.Warn(fmt.Sprintf("input %q has no effect: the module has no such variable%s", name, suggest.Hint(name, declared)))
		}
	}
	preview := summarize(plan)
	preview.Saved = m
	return preview, nil
}

// Run implements Runner. It applies the saved plan.
func (Terraform) Run(ctx context.Context, job Job) (map[string]any, error) {
	m := job.Planned.Saved.(module)
	defer os.Remove(planPath(job))
	if err := m.run(ctx, job, "apply", "-state="+statePath(job), planPath(job)); err != nil {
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
		outputs[name] = result.Value
		if result.Sensitive {
			job.Hide(result.Value)
		}
	}
	return outputs, nil
}

// PlanDestroy implements DestroyPlanner. It goes by the state alone.
func (Terraform) PlanDestroy(ctx context.Context, job Job) (Preview, error) {
	if !hasState(job) {
		return Preview{}, nil
	}
	m, err := prepare(ctx, job)
	if err != nil {
		return Preview{}, err
	}
	file := filepath.Join(job.Dir, "destroy.tfplan")
	defer os.Remove(file)
	plan, err := m.plan(ctx, job, file, "-destroy", "-refresh=false")
	if err != nil {
		return Preview{}, err
	}
	return Preview{Losses: summarize(plan).Losses}, nil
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
	plan := []string{"-destroy", "-state=" + statePath(job), "-out=" + planPath(job)}
	// A refresh also reads the data sources, which fail on a machine that is gone.
	if err = m.run(ctx, job, "plan", plan...); err != nil && ctx.Err() == nil {
		err = m.run(ctx, job, "plan", append(plan, "-refresh=false")...)
	}
	if err != nil {
		return err
	}
	return m.run(ctx, job, "apply", "-state="+statePath(job), planPath(job))
}
