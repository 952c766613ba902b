package specsync

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2/maybe"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/spec"
)

// Report is what a sync did.
type Report struct {
	Snapshot
	// Written holds the paths of the files that are new or changed.
	Written []string
}

// Sync writes the specs of those services, chosen as by Fetch, into a folder. If it fails, the folder is as it was.
// It never removes a file.
func Sync(ctx context.Context, client *deck.Client, dir string, ids []int) (*Report, error) {
	present, err := spec.ReadFolder(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, spec.ErrNoSpec) {
		return nil, fmt.Errorf("%w\nsync writes only to a folder whose YAML files are all specs; mend or remove these, or name another", err)
	}
	builtin, err := catalog.Builtin()
	if err != nil {
		return nil, err
	}
	snapshot, err := Fetch(ctx, client, slices.Concat(present, builtin.Specs()), ids)
	if err != nil {
		return nil, err
	}
	files, err := filesFor(snapshot.Services, present, spec.Folder(dir))
	if err != nil {
		return nil, err
	}
	if err := writeAll(spec.Folder(dir), files); err != nil {
		return nil, err
	}
	report := &Report{Snapshot: *snapshot}
	for _, f := range files {
		report.Written = append(report.Written, f.path)
	}
	return report, nil
}

type file struct {
	path string
	// before is nil for a new file.
	before, after []byte
}

// filesFor returns the files that must change, having checked that the provider could load them.
func filesFor(services, present []*spec.Service, dir string) ([]file, error) {
	var files []file
	var parsed []*spec.Service
	for _, service := range services {
		f := file{path: filepath.Join(dir, service.FileName())}
		if old := withID(present, service.ID); old != nil {
			f.path = old.File
		} else if slices.ContainsFunc(present, func(other *spec.Service) bool { return other.File == f.path }) {
			return nil, fmt.Errorf("%s holds the spec of another service than %d; rename the file", f.path, service.ID)
		}
		var err error
		if f.after, err = spec.Marshal(service); err != nil {
			return nil, err
		}
		readBack, err := spec.Parse(service.FileName(), f.after)
		if err != nil {
			return nil, unusable(err)
		}
		parsed = append(parsed, readBack)
		if f.before, err = os.ReadFile(f.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if !bytes.Equal(f.before, f.after) {
			files = append(files, f)
		}
	}
	if _, err := catalog.FromSpecs(parsed); err != nil {
		return nil, unusable(err)
	}
	return files, nil
}

func unusable(err error) error {
	return fmt.Errorf("the API describes a service that cannot be used; choose the others with --services:\n%w", err)
}

// writeAll replaces each file atomically, and undoes what it wrote if one fails.
func writeAll(dir string, files []file) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for i, f := range files {
		err := maybe.WriteFile(f.path, f.after, 0o644)
		if err == nil {
			continue
		}
		for _, written := range files[:i] {
			if written.before == nil {
				err = errors.Join(err, os.Remove(written.path))
			} else {
				err = errors.Join(err, maybe.WriteFile(written.path, written.before, 0o644))
			}
		}
		return fmt.Errorf("writing %s: %w", f.path, err)
	}
	return nil
}
