package scan

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Names of the files that a scan writes beside one for each type.
const (
	ReportFile    = "scan-report.json"
	SecretsFile   = "secrets.auto.tfvars"
	providersFile = "providers.tf"
	importsFile   = "imports.tf"
	variablesFile = "variables.tf"
)

func (s *scanner) write(objects []*object) error {
	slices.SortFunc(objects, func(a, b *object) int {
		return cmp.Or(cmp.Compare(a.kind.Name, b.kind.Name), cmp.Compare(a.label, b.label))
	})
	inputs := variables{}
	blocks := map[string][]string{providersFile: s.renderProvider(inputs), importsFile: nil}
	for _, o := range objects {
		prefix := joinNames([]string{strings.Join(words(o.kind.Name), "_"), o.label})
		own := inputs.extract(o.draft.arguments, prefix, o.address())
		var id *variable
		if o.secretID {
			id = inputs.add(prefix+"_import_id", variable{
				description: "import ID of " + o.address(), value: cty.StringVal(o.importID), sensitive: true, unmarked: true,
			})
			own = append(own, id)
		}
		file := o.kind.Name + ".tf"
		blocks[file] = append(blocks[file], renderResource(o, s.reportWritten(o, own)))
		blocks[importsFile] = append(blocks[importsFile], renderImport(o, id))
	}
	var secrets []string
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		blocks[variablesFile] = append(blocks[variablesFile], renderVariable(inputs[name]))
		if inputs[name].sensitive && s.WriteSecrets {
			secrets = append(secrets, renderSecret(inputs[name]))
		}
	}

	s.finishReport(slices.Sorted(maps.Keys(blocks)))
	report, err := json.MarshalIndent(s.report, "", "  ")
	if err != nil {
		return err
	}
	files := map[string][]byte{ReportFile: append(report, '\n')}
	for name, content := range blocks {
		files[name] = hclwrite.Format([]byte(strings.Join(content, "\n")))
	}
	if len(secrets) > 0 {
		files[SecretsFile] = hclwrite.Format([]byte(strings.Join(secrets, "")))
	}
	return s.save(files)
}

func (s *scanner) renderProvider(inputs variables) []string {
	// A resource finds its provider by the first word of its type, which is not always the provider's name.
	localName := s.installed.name
	if types := s.provider.Types(); len(types) > 0 {
		localName, _, _ = strings.Cut(types[0], "_")
	}
	required := s.installed.source
	if parts := strings.Split(s.installed.version, "."); required.constraint == "" {
		// Only an exact constraint selects a prerelease.
		if required.constraint = s.installed.version; len(parts) == 3 && !strings.ContainsAny(parts[2], "-+") {
			required.constraint = "~> " + parts[0] + "." + parts[1]
		}
	}
	for _, input := range inputs.extract(s.settings.arguments, localName, "the provider") {
		input.optional = true
	}
	block := renderBlock(fmt.Sprintf("provider %q", localName), renderBody(s.settings.arguments, false)...)
	return []string{renderRequirements(localName, required), block + "\n"}
}

func (s *scanner) finishReport(files []string) {
	r := &s.report
	r.Version, r.Files = reportVersion, files
	r.Provider = ReportProvider{Source: s.installed.address, Version: s.installed.version, Protocol: s.provider.Protocol()}
	// An empty list is written as [], not null.
	r.Imported, r.Skipped, r.Unresolved = append([]Imported{}, r.Imported...), append([]Finding{}, r.Skipped...), append([]Finding{}, r.Unresolved...)
	sortFindings(r.Skipped)
	sortFindings(r.Unresolved)
}

// checkOut fails if the files cannot be written, or not without overwriting one.
func (s *scanner) checkOut(names ...string) error {
	if info, err := os.Stat(s.Out); err == nil && !info.IsDir() {
		return fmt.Errorf("--out %s is a file; name a folder", s.Out)
	}
	if s.Force {
		_, err := s.earlierReport()
		return err
	}
	existing := filter(names, func(name string) bool {
		_, err := os.Lstat(filepath.Join(s.Out, name))
		return err == nil
	})
	if len(existing) > 0 {
		return fmt.Errorf("%s already holds %s; choose another folder, or overwrite with --force", s.Out, strings.Join(existing, ", "))
	}
	return nil
}

// earlierReport tells what an earlier scan wrote to the same folder.
func (s *scanner) earlierReport() (earlier Report, err error) {
	path := filepath.Join(s.Out, ReportFile)
	// Without a report that can be read, no file is known to be ours.
	if content, err := readText(path); err == nil {
		_ = json.Unmarshal(content, &earlier)
	}
	if earlier.Version > reportVersion {
		return earlier, fmt.Errorf("%s has format %d, from a newer nubes; upgrade, or choose another folder", path, earlier.Version)
	}
	earlier.Files = filter(earlier.Files, func(name string) bool { return filepath.Base(name) == name && filepath.Ext(name) == ".tf" })
	return earlier, nil
}

// checkApplied fails if a resource of the earlier scan is in a known state by now, and would lose its code.
func (s *scanner) checkApplied(earlier Report) error {
	applied := maps.Clone(s.managed.addresses)
	if local, err := readStates([]string{filepath.Join(s.Out, localStateFile)}); err == nil {
		maps.Copy(applied, local.addresses)
	}
	for _, old := range earlier.Imported {
		same := func(now Imported) bool { return now.Address == old.Address && now.ID == old.ID }
		if applied[old.Address] && !slices.ContainsFunc(s.report.Imported, same) {
			return fmt.Errorf("%s is managed by the code in %s, and would be destroyed if --force removed that code; choose another folder",
				old.Address, s.Out)
		}
	}
	return nil
}

func (s *scanner) save(files map[string][]byte) error {
	names := slices.Sorted(maps.Keys(files))
	if err := s.checkOut(names...); err != nil {
		return err
	}
	earlier, err := s.earlierReport()
	if err != nil {
		return err
	}
	if err := s.checkApplied(earlier); err != nil {
		return err
	}
	if err := os.MkdirAll(s.Out, 0o755); err != nil {
		return err
	}
	for _, name := range names {
		path, mode := filepath.Join(s.Out, name), fs.FileMode(0o644)
		if name == SecretsFile {
			// A file that is replaced would pass on its mode.
			if mode, err = 0o600, errors.Join(ignoreInGit(s.Out, name), removeIfPresent(path)); err != nil {
				return err
			}
		}
		if err := maybe.WriteFile(path, files[name], mode); err != nil {
			return err
		}
	}
	// A resource left over from the earlier scan has lost its import block, so a plan would create it.
	for _, name := range earlier.Files {
		if !slices.Contains(names, name) {
			err = errors.Join(err, removeIfPresent(filepath.Join(s.Out, name)))
		}
	}
	return err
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
