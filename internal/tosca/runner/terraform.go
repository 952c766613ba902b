package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-exec/tfexec"

	"terraform.local/nubes/internal/tfcli"
	"terraform.local/nubes/internal/tosca/value"
)

// ProgramVariable names the environment variable that chooses the program for Terraform modules.
const ProgramVariable = "NUBES_TERRAFORM"

// Terraform applies a module with its inputs as variables, and keeps its state in the job's folder.
type Terraform struct{}

// initializing serializes init, since a shared plugin cache is not safe for two at once.
var initializing sync.Mutex

func statePath(job Job) string     { return filepath.Join(job.Dir, "terraform.tfstate") }
func variablesPath(job Job) string { return filepath.Join(job.Dir, "inputs.tfvars.json") }

func prepare(ctx context.Context, job Job) (*tfexec.Terraform, error) {
	program, err := tfcli.Find(os.Getenv(ProgramVariable), ProgramVariable, tfcli.OpenTofu, tfcli.Terraform)
	if err != nil {
		return nil, err
	}
	// Each version of the module has a folder of its own, so that no file of an older one is read.
	dir := filepath.Join(job.Dir, filepath.Base(job.Files))
	module, err := unpack(job, dir)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(variablesPath(job), []byte(value.JSON(job.Inputs)), 0o600); err != nil {
		return nil, err
	}
	tf, err := tfexec.NewTerraform(module, string(program))
	if err != nil {
		return nil, err
	}
	env := map[string]string{}
	for _, variable := range os.Environ() {
		name, text, _ := strings.Cut(variable, "=")
		env[name] = text
	}
	env["TF_DATA_DIR"] = filepath.Join(job.Dir, "data")
	if err := tf.SetEnv(tfexec.CleanEnv(env)); err != nil {
		return nil, err
	}
	tf.SetStdout(job.Log)
	initializing.Lock()
	defer initializing.Unlock()
	return tf, brief(job, "init", tf.Init(ctx))
}

// brief moves the program's diagnostics from an error to the end of the log.
func brief(job Job, command string, err error) error {
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		fmt.Fprintln(job.Log, strings.TrimPrefix(err.Error(), exit.Error()))
		return fmt.Errorf("%s of the module: %w", command, exit)
	}
	return err
}

// Run implements Runner.
func (Terraform) Run(ctx context.Context, job Job) (map[string]any, error) {
	tf, err := prepare(ctx, job)
	if err != nil {
		return nil, err
	}
	state := tfexec.State(statePath(job)) //nolint:staticcheck // a backend would mean generating code into the user's module
	if err := tf.Apply(ctx, state, tfexec.VarFile(variablesPath(job))); err != nil {
		return nil, brief(job, "apply", err)
	}
	tf.SetStdout(io.Discard) // what follows shows sensitive values
	results, err := tf.Output(ctx, state)
	if err != nil {
		return nil, brief(job, "output", err)
	}
	outputs := map[string]any{}
	for name, result := range results {
		var v any
		if err := value.Decode(result.Value, &v); err != nil {
			return nil, fmt.Errorf("output %s: %w", name, err)
		}
		if outputs[name] = v; result.Sensitive {
			job.Hide(v)
		}
	}
	return outputs, nil
}

// Destroy implements Destroyer.
func (Terraform) Destroy(ctx context.Context, job Job) error {
	// An apply that failed on the module or its inputs made nothing, and destroy would fail on them as well.
	if info, err := os.Stat(statePath(job)); (errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0) && !hasBackend(job) {
		return nil
	}
	tf, err := prepare(ctx, job)
	if err != nil {
		return err
	}
	state := tfexec.State(statePath(job)) //nolint:staticcheck // as in Run
	return brief(job, "destroy", tf.Destroy(ctx, state, tfexec.VarFile(variablesPath(job))))
}

// hasBackend reports whether init recorded that the module keeps its state elsewhere.
func hasBackend(job Job) bool {
	_, err := os.Stat(filepath.Join(job.Dir, "data", "terraform.tfstate"))
	return err == nil
}
