package runner

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"

	"terraform.local/nubes/internal/tosca/value"
)

//go:embed harness.bash
var harness string

// Bash runs a script with its inputs as environment variables. The variables that it exports are its outputs.
type Bash struct{}

var shebangOptions = regexp.MustCompile(`\A#!.*\s(-[eux]+)\s`)

// Run implements Runner.
func (Bash) Run(ctx context.Context, job Job) (map[string]any, error) {
	script, err := unpack(job, job.Dir)
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(script)
	if err != nil {
		return nil, err
	}
	var env, args []string
	for name, v := range job.Inputs {
		if strings.Contains(name, "=") || strings.Contains(name+value.Text(v), "\x00") {
			return nil, fmt.Errorf("input %q cannot be an environment variable: its name holds = or its value a NUL", name)
		}
		env = append(env, name+"="+value.Text(v))
	}
	if options := shebangOptions.FindSubmatch(text); options != nil {
		args = append(args, string(options[1]))
	}
	scratch, err := os.MkdirTemp(job.Dir, ".run")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	results := filepath.Join(scratch, "outputs")
	args = append(append(args, "-c", harness, script, results), job.Outputs...)
	if err := execute(ctx, job, filepath.Dir(script), env, "bash", args...); errors.Is(err, syscall.E2BIG) {
		return nil, errors.New("the inputs are too large for environment variables; pass a file with get_artifact")
	} else if err != nil {
		return nil, err
	}
	saved, _ := os.ReadFile(results) // a script that ends in exec leaves none
	outputs := map[string]any{}
	for fields := strings.Split(string(saved), "\x00"); len(fields) > 2; fields = fields[2:] {
		outputs[fields[0]] = fields[1]
	}
	return outputs, nil
}
