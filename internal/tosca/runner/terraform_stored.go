package runner

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"terraform.local/nubes/internal/tfcli"
	"terraform.local/nubes/internal/tffile"
)

// StoredModule is a copy of a module and of its state, as a job applied them.
type StoredModule struct {
	// Dir is the root module.
	Dir   string
	State []byte

	job     Job
	module  module
	scratch string
}

// OpenStored returns the module of a job, or nil if it has made nothing. It leaves the job's folder as it is.
func OpenStored(ctx context.Context, job Job, cli tfcli.CLI) (_ *StoredModule, err error) {
	if !hasState(job) {
		return nil, nil
	}
	s := &StoredModule{job: job}
	if s.scratch, err = os.MkdirTemp("", "nubes-module"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	if s.Dir, err = copyApplied(job, filepath.Join(s.scratch, "module")); err != nil {
		return nil, fmt.Errorf("copying its module: %w", err)
	}
	s.module = module{cli: cli, dir: s.Dir}
	if s.State, err = os.ReadFile(statePath(job)); errors.Is(err, fs.ErrNotExist) || err == nil && len(s.State) == 0 {
		s.State, err = s.ask(ctx, "", "state", "pull")
	}
	if err != nil {
		return nil, err
	}
	return s, os.WriteFile(filepath.Join(s.scratch, "terraform.tfstate"), s.State, 0o600)
}

// copyApplied copies the working copy to dir with the job's own files and inputs, in place of those that a later plan
// may have left there, and returns the root module.
func copyApplied(job Job, dir string) (string, error) {
	last, err := readWorkingCopy(job)
	if err == nil {
		err = os.CopyFS(dir, os.DirFS(filepath.Join(job.Dir, last.Folder)))
	}
	if err == nil {
		err = last.removeFrom(dir, job)
	}
	if err != nil {
		return "", err
	}
	root, err := unpack(job, dir)
	if err != nil {
		return "", err
	}
	return root, writeVariables(job, root)
}

// ChildDirs returns the folders of the modules that the root module calls, by the dotted names of their calls.
func (s *StoredModule) ChildDirs() map[string]string {
	dirs := tffile.InstalledModules(dataDir(s.job))
	delete(dirs, "")
	for key, dir := range dirs {
		if !filepath.IsAbs(dir) {
			dirs[key] = filepath.Join(s.Dir, dir)
		}
	}
	return dirs
}

// Close removes the copy.
func (s *StoredModule) Close() { _ = os.RemoveAll(s.scratch) }

// Evaluate returns the JSON of an expression of one line in the root module, be it sensitive or not.
func (s *StoredModule) Evaluate(ctx context.Context, expression string) ([]byte, error) {
	// The console prints HCL, in which only base64 needs no escapes.
	line := fmt.Sprintf("nonsensitive(sensitive(base64encode(jsonencode(%s))))\n", expression)
	printed, err := s.ask(ctx, line, "console", "-state="+filepath.Join(s.scratch, "terraform.tfstate"))
	if err != nil {
		return nil, err
	}
	words := strings.Fields(" - " + string(printed)) // warnings come first
	text, err := base64.StdEncoding.DecodeString(strings.Trim(words[len(words)-1], `"`))
	if err != nil {
		return nil, errors.New("its value is known only during an apply")
	}
	return text, nil
}

func (s *StoredModule) ask(ctx context.Context, input, name string, args ...string) ([]byte, error) {
	var stdout, stderr strings.Builder
	p := s.module.command(s.job, name)
	p.args = append(append([]string{name}, args...), "-no-color")
	p.stdin, p.stdout, p.stderr, p.savesState = strings.NewReader(input), &stdout, &stderr, false
	if err := p.run(ctx); err != nil {
		return nil, fmt.Errorf("%s of the module: %w: %s", name, err, strings.Join(strings.Fields(stderr.String()), " "))
	}
	return []byte(stdout.String()), nil
}
