package lifecycle

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"
)

// JournalVariable is the environment variable that names the journal's folder.
const JournalVariable = "NUBES_JOURNAL_DIR"

// JournalVersion is the version of the files that FileJournal writes, and the newest that it reads.
const JournalVersion = 1

// FileJournal keeps each entry in a file of its own. Many endpoints and workspaces may share a folder.
type FileJournal struct {
	Dir, Endpoint, Workspace string
}

type journalFile struct {
	Version   int    `json:"version"`
	Endpoint  string `json:"endpoint"`
	Workspace string `json:"workspace"`
	Key       string `json:"key"`
	Entry
}

func (j FileJournal) path(key string) string {
	sum := sha256.Sum256([]byte(j.Endpoint + "\n" + j.Workspace + "\n" + key))
	return filepath.Join(j.Dir, fmt.Sprintf("%x.json", sum[:16]))
}

func (j FileJournal) Lock(key string) (func(), error) {
	if err := os.MkdirAll(j.Dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(j.path(key) + ".lock")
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

func (j FileJournal) Load(key string) (*Entry, error) {
	content, err := os.ReadFile(j.path(key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var file journalFile
	if err := json.Unmarshal(content, &file); err != nil || file.Key != key {
		return nil, fmt.Errorf("%s is damaged; remove it, and the next apply says what the earlier one left", j.path(key))
	}
	if file.Version > JournalVersion {
		return nil, fmt.Errorf("%s was written by a newer release, in format %d; finish the apply with that release", j.path(key), file.Version)
	}
	return &file.Entry, nil
}

func (j FileJournal) Save(key string, entry Entry) error {
	content, err := json.MarshalIndent(journalFile{JournalVersion, j.Endpoint, j.Workspace, key, entry}, "", "  ")
	if err != nil {
		return err
	}
	return maybe.WriteFile(j.path(key), append(content, '\n'), 0o600)
}

func (j FileJournal) Drop(key string) error {
	if err := os.Remove(j.path(key)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
