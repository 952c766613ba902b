// Package source reads TOSCA files, from the disk, an archive or the program itself, and collects the problems
// found in them. It bounds what a file may cost, and gives the content no meaning.
package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// MaxFileSize bounds a single template or artifact file.
const MaxFileSize = 64 << 20

// Path names a file or folder. Paths are comparable.
type Path struct {
	// volume is nil for the disk.
	volume *volume
	name   string
}

type volume struct {
	fs.FS
	label string
}

// Disk returns the path of a file on this machine.
func Disk(name string) Path { return Path{name: filepath.Clean(name)} }

// Mount returns the root of a file tree that paths cannot leave. Messages show label before each name.
func Mount(files fs.FS, label string) Path { return Path{&volume{files, label}, "."} }

func (p Path) String() string {
	if p.volume != nil {
		return p.volume.label + p.name
	}
	return p.name
}

// Base returns the last element of the path.
func (p Path) Base() string { return filepath.Base(p.name) }

// Dir returns the folder that holds p.
func (p Path) Dir() Path { return p.Join("..") }

// Join resolves a name as a template states it, with either kind of slash, against the folder p.
func (p Path) Join(name string) Path {
	name = strings.ReplaceAll(name, `\`, "/")
	switch {
	case p.volume != nil:
		return Path{p.volume, path.Join(p.name, name)}
	case filepath.IsAbs(name):
		return Disk(name)
	}
	return Disk(filepath.Join(p.name, name))
}

// Rel returns the slash-separated name of p inside dir, or false if it lies elsewhere.
func (p Path) Rel(dir Path) (string, bool) {
	name, err := filepath.Rel(dir.Abs().name, p.Abs().name)
	return filepath.ToSlash(name), err == nil && p.volume == dir.volume && filepath.IsLocal(name)
}

// Abs returns a spelling that does not depend on the working folder.
func (p Path) Abs() Path {
	if p.volume != nil {
		return p
	}
	if name, err := filepath.Abs(p.name); err == nil {
		p.name = name
	}
	return p
}

// Canonical returns one spelling for all the paths that lead to the same file.
func (p Path) Canonical() Path {
	if p = p.Abs(); p.volume == nil {
		if name, err := filepath.EvalSymlinks(p.name); err == nil {
			p.name = name
		}
	}
	return p
}

// ErrOutside is the error for a path that leads out of its archive.
var ErrOutside = errors.New("the path leads outside the archive")

// Stat describes the file.
func (p Path) Stat() (fs.FileInfo, error) {
	switch {
	case p.volume == nil:
		return os.Stat(p.name)
	case !fs.ValidPath(p.name):
		return nil, fmt.Errorf("%s: %w", p, ErrOutside)
	}
	return fs.Stat(p.volume.FS, p.name)
}

// IsFile reports whether p exists and is no folder.
func (p Path) IsFile() bool {
	info, err := p.Stat()
	return err == nil && !info.IsDir()
}

// IsDir reports whether p is a folder.
func (p Path) IsDir() bool {
	info, err := p.Stat()
	return err == nil && info.IsDir()
}

// Read returns the content of the file.
func (p Path) Read() ([]byte, error) {
	if _, err := p.Stat(); err != nil {
		return nil, err
	}
	file, err := p.open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, MaxFileSize+1))
	if len(data) > MaxFileSize {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", p, MaxFileSize>>20)
	}
	return data, err
}

func (p Path) open() (fs.File, error) {
	if p.volume == nil {
		return os.Open(p.name)
	}
	return p.volume.Open(p.name)
}

// Files lists the files in and below the folder p, in lexical order, without hidden files and folders.
func (p Path) Files() ([]Path, error) {
	files, root := os.DirFS(p.name), "."
	if p.volume != nil {
		files, root = p.volume.FS, p.name
	}
	var found []Path
	err := fs.WalkDir(files, root, func(name string, entry fs.DirEntry, err error) error {
		switch hidden := name != root && strings.HasPrefix(path.Base(name), "."); {
		case err != nil:
			return fmt.Errorf("reading %s: %w", p, err)
		case len(found) == maxEntries:
			return fmt.Errorf("%s holds more than the limit of %d files", p, maxEntries)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir():
		case p.volume != nil:
			found = append(found, Path{p.volume, name})
		case p.Join(name).IsFile():
			found = append(found, p.Join(name))
		}
		return nil
	})
	return found, err
}

// IsYAML reports whether the name ends like that of a YAML file.
func (p Path) IsYAML() bool {
	ext := strings.ToLower(path.Ext(p.name))
	return ext == ".yaml" || ext == ".yml"
}
