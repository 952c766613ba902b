package journal

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"
)

// Variable is the environment variable that names the journal's folder.
const Variable = "NUBES_JOURNAL_DIR"

// Version is that of the files that a Folder writes, and the newest that it reads.
const Version = 2

// Place is where a journal is kept. Many endpoints, accounts and workspaces may share a folder.
type Place struct{ Dir, Workspace string }

// OfTerraform finds the journal of the root module in the current folder, as the CLIs find their data and workspace.
func OfTerraform() Place {
	data := cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform")
	selected, _ := os.ReadFile(filepath.Join(data, "environment")) // the default workspace has no such file
	return Place{
		Dir:       cmp.Or(os.Getenv(Variable), filepath.Join(data, "nubes-journal")),
		Workspace: cmp.Or(os.Getenv("TF_WORKSPACE"), strings.TrimSpace(string(selected)), "default"),
	}
}

// Owner is whose entries a journal holds.
type Owner struct {
	Endpoint string `json:"endpoint"`
	Account  string `json:"account,omitempty"`
	// Stable says that Account outlives the token. Without that, or in version 1, the next token inherits the entry.
	Stable bool `json:"stable,omitempty"`
}

// Folder is a journal that keeps each entry in a file of its own.
type Folder struct {
	place Place
	owner Owner
	// inherited holds the paths of the entries that an earlier token left.
	inherited func() map[Key]string
}

// Open does not touch the disk yet.
func Open(place Place, owner Owner) *Folder {
	f := &Folder{place: place, owner: owner}
	f.inherited = sync.OnceValue(func() map[Key]string {
		paths := map[Key]string{}
		for _, found := range f.files() {
			if !found.Stable && found.Account != owner.Account && !isLocked(found.path) {
				paths[found.Key] = found.path
			}
		}
		return paths
	})
	return f
}

type file struct {
	Version int `json:"version"`
	Owner
	Workspace string `json:"workspace"`
	Key       Key    `json:"key"`
	Entry

	path string
}

func (f *Folder) path(key Key) string {
	sum := sha256.Sum256([]byte(f.owner.Endpoint + "\n" + f.place.Workspace + "\n" + string(key) + "\n" + f.owner.Account))
	return filepath.Join(f.place.Dir, fmt.Sprintf("%x.json", sum[:16]))
}

func read(path string) (*file, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	found := &file{path: path}
	if err := json.Unmarshal(content, found); err != nil || found.Key == "" {
		return nil, fmt.Errorf("%s is damaged; remove it, and the next apply says what the earlier one left", path)
	}
	return found, nil
}

// filesIn leaves out those that cannot be read. Whoever needs one of them is told why.
func filesIn(dir string) (files []*file) {
	names, _ := os.ReadDir(dir)
	for _, name := range names {
		if filepath.Ext(name.Name()) != ".json" {
			continue
		}
		if found, _ := read(filepath.Join(dir, name.Name())); found != nil {
			files = append(files, found)
		}
	}
	return files
}

func (f *Folder) files() []*file {
	return slices.DeleteFunc(filesIn(f.place.Dir), func(found *file) bool {
		return found.Endpoint != f.owner.Endpoint || found.Workspace != f.place.Workspace
	})
}

// Workspaces lists those that have entries in a folder.
func Workspaces(dir string) (names []string) {
	for _, found := range filesIn(dir) {
		names = append(names, found.Workspace)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func isLocked(path string) bool {
	if _, err := os.Stat(path + ".lock"); err != nil {
		return false
	}
	unlock, err := lock(path)
	if err == nil {
		unlock()
	}
	return errors.Is(err, ErrLocked)
}

func (f *Folder) Lock(key Key) (func(), error) {
	if err := os.MkdirAll(f.place.Dir, 0o700); err != nil {
		return nil, err
	}
	return lock(f.path(key))
}

func lock(path string) (unlock func(), err error) {
	lock := flock.New(path + ".lock")
	locked, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		return nil, ErrLocked
	}
	// The last holder may have removed the file between our opening and locking it.
	held, _ := lock.Stat()
	if named, _ := os.Stat(lock.Path()); held == nil || named == nil || !os.SameFile(held, named) {
		return nil, errors.Join(ErrLocked, lock.Unlock())
	}
	return func() {
		_ = os.Remove(lock.Path()) // Windows refuses, and an idle lock file does no harm
		_ = lock.Unlock()          // the end of the process releases it too
	}, nil
}

func (f *Folder) Load(key Key) (*Entry, error) {
	found, err := read(f.path(key))
	if path := f.inherited()[key]; found == nil && err == nil && path != "" {
		found, err = read(path)
	}
	switch {
	case found == nil:
		return nil, err
	case found.Version > Version:
		return nil, fmt.Errorf("%s was written by a newer release, in format %d; finish the apply with that release", found.path, found.Version)
	}
	return &found.Entry, nil
}

func (f *Folder) Save(key Key, entry Entry) error {
	content, err := json.MarshalIndent(file{Version: Version, Owner: f.owner, Workspace: f.place.Workspace, Key: key, Entry: entry}, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(f.place.Dir, 0o700); err != nil {
		return err
	}
	if err := maybe.WriteFile(f.path(key), append(content, '\n'), 0o600); err != nil {
		return err
	}
	return remove(f.inherited()[key])
}

func (f *Folder) Drop(key Key) error {
	return errors.Join(remove(f.inherited()[key]), remove(f.path(key)))
}

func remove(path string) error {
	if path == "" {
		return nil
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (f *Folder) Keys() ([]Key, error) {
	keys := map[Key]bool{}
	for _, found := range f.files() {
		if found.Account == f.owner.Account || f.inherited()[found.Key] == found.path {
			keys[found.Key] = true
		}
	}
	return slices.Sorted(maps.Keys(keys)), nil
}
