package journal

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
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

// Folder is a journal that keeps each entry in a file of its own, named after a digest of its key and then its account.
// So whose a damaged file may be can still be told.
type Folder struct {
	place Place
	owner Owner
	// inherited holds, by the digest of its key, the path of each entry that an earlier token may have left.
	inherited func() map[string]string
}

// Open does not touch the disk yet.
func Open(place Place, owner Owner) *Folder {
	f := &Folder{place: place, owner: owner}
	f.inherited = sync.OnceValue(func() map[string]string {
		paths := map[string]string{}
		for _, path := range filesIn(place.Dir) {
			digest, account, _ := strings.Cut(strings.TrimSuffix(filepath.Base(path), extension), "-")
			if account == owner.Account {
				continue
			}
			if found, err := read(path); (err != nil || found != nil && !found.Stable) && !isLocked(path) {
				paths[digest] = path
			}
		}
		return paths
	})
	return f
}

const extension = ".json"

type file struct {
	Version int `json:"version"`
	Owner
	Workspace string `json:"workspace"`
	Key       Key    `json:"key"`
	Entry
}

// digest is the whole name of a file of version 1.
func (f *Folder) digest(key Key) string {
	sum := sha256.Sum256([]byte(f.owner.Endpoint + "\n" + f.place.Workspace + "\n" + string(key)))
	return fmt.Sprintf("%x", sum[:16])
}

func (f *Folder) path(key Key) string {
	return filepath.Join(f.place.Dir, f.digest(key)+"-"+f.owner.Account+extension)
}

// read returns nil if there is no such file.
func read(path string) (*file, error) {
	content, err := os.ReadFile(path)
	if path == "" || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	// A field of another type is passed over, so the version is read also from a format that we do not know.
	found := &file{}
	switch err := json.Unmarshal(content, found); {
	case found.Version > Version:
		return nil, fmt.Errorf("%s was written by a newer release, in format %d; finish the apply with that release", path, found.Version)
	case err != nil || found.Key == "":
		return nil, fmt.Errorf("%s is damaged; remove it, and the next apply says what the earlier one left", path)
	}
	return found, nil
}

var fileName = regexp.MustCompile(`^[0-9a-f]{32}(-.*)?\.json$`)

func filesIn(dir string) (paths []string) {
	names, _ := os.ReadDir(dir) // a journal with no entry may have no folder
	for _, name := range names {
		if fileName.MatchString(name.Name()) {
			paths = append(paths, filepath.Join(dir, name.Name()))
		}
	}
	return paths
}

// Workspaces lists those that have entries in a folder.
func Workspaces(dir string) (names []string) {
	for _, path := range filesIn(dir) {
		if found, _ := read(path); found != nil {
			names = append(names, found.Workspace)
		}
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

// current reads the file that holds a key's entry: our own, or else one that is inherited.
func (f *Folder) current(key Key) (path string, found *file, err error) {
	for _, path = range []string{f.path(key), f.inherited()[f.digest(key)]} {
		if found, err = read(path); found != nil || err != nil {
			break
		}
	}
	return path, found, err
}

func (f *Folder) Load(key Key) (*Entry, error) {
	_, found, err := f.current(key)
	if found == nil {
		return nil, err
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
	// An entry for an instance that we do not go on with may be another account's, and the only trace of that instance.
	path := f.inherited()[f.digest(key)]
	if earlier, _ := read(path); earlier != nil && (earlier.InstanceUID == "" || earlier.InstanceUID == entry.InstanceUID) {
		return remove(path)
	}
	return nil
}

func (f *Folder) Drop(key Key) error {
	path, found, err := f.current(key)
	if found == nil {
		return err
	}
	return remove(path)
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (f *Folder) Keys() (keys []Key, unreadable error) {
	for _, path := range filesIn(f.place.Dir) {
		found, err := read(path)
		unreadable = errors.Join(unreadable, err)
		if found != nil && (path == f.path(found.Key) || path == f.inherited()[f.digest(found.Key)]) {
			keys = append(keys, found.Key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys), unreadable
}
