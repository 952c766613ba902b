// Package artifact copies the files of an operation out of a template's folder, so that a deployment keeps what it
// ran and can be removed when the template is gone.
package artifact

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"terraform.local/nubes/internal/tffile"
	"terraform.local/nubes/internal/tosca/source"
)

const maxBundleSize = 256 << 20

// Bundle is a set of files, laid out as they were found.
type Bundle struct {
	// Digest changes with any name or content.
	Digest string
	// Entry is the name of the primary file or folder.
	Entry string
	files map[string][]byte
	// results and sensitive are worked out on first use.
	results, sensitive []string
}

// Pack reads a primary file or folder, and those it depends on.
func Pack(primary source.Path, dependencies []source.Path) (*Bundle, error) {
	roots := append([]source.Path{primary}, dependencies...)
	top := primary.Abs().Dir()
	for _, root := range roots {
		for _, inside := root.Rel(top); !inside; _, inside = root.Rel(top) {
			if _, err := top.Dir().Stat(); err != nil || top.Dir() == top {
				return nil, fmt.Errorf("%s shares no folder with %s", root, primary)
			}
			top = top.Dir()
		}
	}
	b := &Bundle{files: map[string][]byte{}}
	b.Entry, _ = primary.Rel(top)
	size := 0
	for _, root := range roots {
		files, err := list(root)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			name, _ := file.Rel(top)
			if b.files[name], err = file.Read(); err != nil {
				return nil, err
			}
			size += len(b.files[name])
			if size > maxBundleSize {
				return nil, fmt.Errorf("the files of %s are larger than the limit of %d MiB", primary, maxBundleSize>>20)
			}
		}
	}
	// Other orchestrators put each dependency beside the primary file, and artifacts written for them look there.
	for _, file := range dependencies {
		name, _ := file.Rel(top)
		if beside := path.Join(path.Dir(b.Entry), file.Base()); file.IsFile() && b.files[beside] == nil && !top.Join(beside).IsDir() {
			b.files[beside] = b.files[name]
		}
	}
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(b.files)) {
		fmt.Fprintf(sum, "%q %x\n", name, sha256.Sum256(b.files[name]))
	}
	b.Digest = fmt.Sprintf("%x", sum.Sum(nil)[:12])
	return b, nil
}

func list(root source.Path) ([]source.Path, error) {
	info, err := root.Stat()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist", root)
	} else if err != nil || !info.IsDir() {
		return []source.Path{root}, err
	}
	files, err := root.Files()
	if lock := root.Join(tffile.LockFile); lock.IsFile() {
		files = append(files, lock)
	}
	// The state of a module that was tried by hand is not ours to take over.
	files = slices.DeleteFunc(files, func(file source.Path) bool { return strings.Contains(file.Base(), ".tfstate") })
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("the folder %s is empty", root)
	}
	return files, err
}

// Save writes the bundle into dir, under its digest. That folder appears whole or not at all.
func (b *Bundle) Save(dir string) error {
	final := filepath.Join(dir, b.Digest)
	if _, err := os.Stat(final); err == nil {
		return nil
	}
	partial := final + ".partial"
	for name, data := range b.files {
		file := filepath.Join(partial, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(file, data, 0o700); err != nil {
			return err
		}
	}
	return os.Rename(partial, final)
}
