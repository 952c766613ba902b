package scan

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"terraform.local/nubes/internal/scan/collect"
	"terraform.local/nubes/internal/scan/emit"
	"terraform.local/nubes/internal/textfile"
)

// Names of the files that a scan writes beside its code.
const (
	ReportFile  = "scan-report.json"
	SecretsFile = emit.SecretsFile
)

func (s *scanner) write(ctx context.Context) error {
	s.module.Taken = maps.Clone(s.managed.addresses)
	maps.Copy(s.module.Taken, s.folder.taken)
	code := s.module.Files()
	written := collect.Filter(s.module.Resources, func(r *emit.Resource) bool { return r.Managed == "" })
	for _, r := range written {
		s.report.addWritten(r)
	}
	s.finishReport()
	s.report.Files = []string{}
	if s.Into && len(written) == 0 {
		return nil
	}

	files := map[string][]byte{}
	for name, content := range code {
		if name != SecretsFile {
			s.report.Files = append(s.report.Files, s.freeName(name))
		} else if !s.WriteSecrets {
			continue
		}
		files[s.freeName(name)] = content
	}
	slices.Sort(s.report.Files)
	report, err := json.MarshalIndent(s.report, "", "  ")
	if err != nil {
		return err
	}
	files[s.freeName(ReportFile)], s.report.Path = append(report, '\n'), filepath.Join(s.Out, s.freeName(ReportFile))
	if s.Into {
		return s.save(files)
	}
	return s.replace(ctx, files)
}

// freeName numbers a file that the folder of --into has already: imports_2.tf.
func (s *scanner) freeName(name string) string {
	free := name
	// OpenTofu passes over a .tf file that has a .tofu of its name.
	for n := 2; s.Into && (s.exists(free) || s.exists(strings.TrimSuffix(free, ".tf")+".tofu")); n++ {
		free = numbered(name, n)
	}
	return free
}

// ending is the part of a file's name that tells the CLIs how to read it.
var ending = regexp.MustCompile(`(_override)?\..*`)

func numbered(name string, n int) string {
	return ending.ReplaceAllString(name, fmt.Sprintf("_%d$0", n))
}

func (s *scanner) exists(name string) bool {
	_, err := os.Lstat(filepath.Join(s.Out, name))
	return err == nil
}

// checkOut fails if the files cannot be written, or not without overwriting one.
func (s *scanner) checkOut(names ...string) error {
	if info, err := os.Stat(s.Out); err == nil && !info.IsDir() {
		return fmt.Errorf("--out %s is a file; name a folder", s.Out)
	}
	if s.Force && s.exists(numbered(ReportFile, 2)) {
		return fmt.Errorf("--into has added to %s, and --force would write those resources twice; use --into again, or another folder", s.Out)
	}
	if s.Force {
		_, err := s.earlierReport()
		return err
	}
	existing := collect.Filter(names, s.exists)
	if len(existing) > 0 {
		return fmt.Errorf("%s already holds %s; choose another folder, add to this one with --into, or overwrite with --force", s.Out, strings.Join(existing, ", "))
	}
	return nil
}

// earlierReport tells what an earlier scan wrote to the same folder.
func (s *scanner) earlierReport() (earlier Report, err error) {
	const maxMiB = 256
	path := filepath.Join(s.Out, ReportFile)
	// Without a report that can be read, no file is known to be ours.
	if content, err := textfile.Read(path, maxMiB); err == nil {
		_ = json.Unmarshal(content, &earlier)
	}
	if earlier.Version > reportVersion {
		return earlier, fmt.Errorf("%s has format %d, from a newer nubes; upgrade, or choose another folder", path, earlier.Version)
	}
	earlier.Files = collect.Filter(earlier.Files, func(name string) bool { return filepath.Base(name) == name && filepath.Ext(name) == ".tf" })
	return earlier, nil
}

// checkApplied fails if a resource of the earlier scan is in a state by now, and would lose its code.
func (s *scanner) checkApplied(ctx context.Context, earlier Report) error {
	kept := map[[2]string]bool{}
	for _, now := range s.report.Imported {
		kept[[2]string{now.Address, now.ID}] = true
	}
	dropped := collect.Filter(earlier.Imported, func(old Imported) bool { return !kept[[2]string{old.Address, old.ID}] })
	if len(dropped) == 0 {
		return nil
	}
	applied, err := s.statesOfOut(ctx)
	if err != nil {
		return fmt.Errorf("--force would remove the code of %s, and so %w", dropped[0].Address, err)
	}
	for _, old := range dropped {
		if applied.addresses[old.Address] || s.managed.addresses[old.Address] {
			return fmt.Errorf("%s is managed by the code in %s, and would be destroyed if --force removed that code; use --into, or another folder",
				old.Address, s.Out)
		}
	}
	return nil
}

// statesOfOut returns what the output folder manages: in its local workspaces, and in its backend.
func (s *scanner) statesOfOut(ctx context.Context) (*managed, error) {
	applied := newManaged()
	workspaces, _ := fs.Glob(os.DirFS(s.Out), localStateFile+".d/*/"+localStateFile)
	for _, name := range append(workspaces, localStateFile) {
		path := filepath.Join(s.Out, name)
		if info, err := os.Stat(path); err != nil || info.Size() == 0 {
			continue
		}
		if err := applied.addFile(path); err != nil {
			// OpenTofu may have encrypted it.
			return applied, s.pullState(ctx, applied)
		}
	}
	if code, err := readFolder(s.Out); err == nil && code.hasBackend {
		return applied, s.pullState(ctx, applied)
	}
	return applied, nil
}

// replace saves the files in place of those of an earlier scan.
func (s *scanner) replace(ctx context.Context, files map[string][]byte) error {
	names := slices.Sorted(maps.Keys(files))
	if err := s.checkOut(names...); err != nil {
		return err
	}
	earlier, err := s.earlierReport()
	if err != nil {
		return err
	}
	if err := s.checkApplied(ctx, earlier); err != nil {
		return err
	}
	if err := s.save(files); err != nil {
		return err
	}
	// A resource left over from the earlier scan has lost its import block, so a plan would create it.
	for _, name := range earlier.Files {
		if !slices.Contains(names, name) {
			err = errors.Join(err, removeIfPresent(filepath.Join(s.Out, name)))
		}
	}
	return err
}

func (s *scanner) save(files map[string][]byte) error {
	if err := os.MkdirAll(s.Out, 0o755); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path, mode := filepath.Join(s.Out, name), fs.FileMode(0o644)
		if strings.HasSuffix(name, ".tfvars") {
			// A file that is replaced would pass on its mode.
			mode = 0o600
			if err := errors.Join(ignoreInGit(s.Out, name), removeIfPresent(path)); err != nil {
				return err
			}
		}
		if err := maybe.WriteFile(path, files[name], mode); err != nil {
			return err
		}
	}
	return nil
}

func removeIfPresent(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func ignoreInGit(dir, name string) error {
	path := filepath.Join(dir, ".gitignore")
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if slices.Contains(strings.Fields(string(content)), name) {
		return nil
	}
	if len(content) > 0 && content[len(content)-1] != '\n' {
		content = append(content, '\n')
	}
	return maybe.WriteFile(path, append(content, name+"\n"...), 0o644)
}
