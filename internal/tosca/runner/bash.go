package runner

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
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

// script is a job, as the harness takes it.
type script struct {
	Job
	options, env []string
}

// Run implements Runner.
func (Bash) Run(ctx context.Context, job Job) (map[string]any, error) {
	text, err := os.ReadFile(filepath.Join(job.Files, filepath.FromSlash(job.Entry)))
	if err != nil {
		return nil, err
	}
	s, run := script{Job: job}, script.runLocal
	for name, v := range job.Inputs {
		if strings.Contains(name, "=") || strings.Contains(name+value.Text(v), "\x00") {
			return nil, fmt.Errorf("input %q cannot be an environment variable: its name holds = or its value a NUL", name)
		}
		s.env = append(s.env, name+"="+value.Text(v))
	}
	if options := shebangOptions.FindSubmatch(runnable(job.Entry, text)); options != nil {
		s.options = []string{string(options[1])}
	}
	if job.Host != nil {
		run = script.runRemote
	}
	inherited, exported, err := run(s, ctx)
	if err != nil {
		return nil, err
	}
	outputs, before := variables(exported), variables(inherited)
	// A variable that merely came from the user's shell is no output.
	maps.DeleteFunc(outputs, func(name string, v any) bool {
		return before[name] == v && job.Inputs[name] == nil && !regexp.MustCompile(`\bexport\s(.*\s)?`+regexp.QuoteMeta(name)+`\b`).Match(text)
	})
	return outputs, nil
}

// variables reads what the harness saved.
func variables(saved string) map[string]any {
	all := map[string]any{}
	for fields := strings.Split(saved, "\x00"); len(fields) > 2; fields = fields[2:] {
		all[fields[0]] = fields[1]
	}
	return all
}

func (s script) runLocal(ctx context.Context) (inherited, exported string, err error) {
	file, err := unpack(s.Job, s.Dir)
	if err != nil {
		return "", "", err
	}
	scratch, err := os.MkdirTemp(s.Dir, ".run")
	if err != nil {
		return "", "", err
	}
	defer os.RemoveAll(scratch)
	results := filepath.Join(scratch, "outputs")
	bash := s.process("bash", append(append(s.options, "-c", harness, file, results), s.Outputs...)...)
	bash.dir, bash.env, bash.unset = filepath.Dir(file), s.env, s.Unset
	if err := bash.run(ctx); errors.Is(err, syscall.E2BIG) {
		return "", "", errors.New("the inputs are too large for environment variables; pass a file with get_artifact")
	} else if err != nil {
		return "", "", fmt.Errorf("%s: %w", s.Entry, err)
	}
	before, _ := os.ReadFile(results + ".inherited")
	after, _ := os.ReadFile(results) // a script that ends in exec leaves none
	return string(before), string(after), nil
}
