package nubes

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"terraform.local/nubes/internal/catalog"
)

const recordVersion = 1

// record is what a node owns in the cloud. Its UID, that of the instance or the parent, is empty until it owns anything.
type record struct {
	Version  int    `json:"version"`
	Endpoint string `json:"endpoint"`
	UID      string `json:"uid"`
	Name     string `json:"name"`
	// Values are those last applied, with references as UUIDs.
	Values catalog.Values `json:"values"`
}

func recordPath(dir string) string { return filepath.Join(dir, "nubes.json") }

func readRecord(dir string) (*record, error) {
	r := &record{}
	data, err := os.ReadFile(recordPath(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	} else if err == nil {
		err = json.Unmarshal(data, r)
	}
	if err == nil && r.Version > recordVersion {
		err = errors.New("a later release wrote it; use that one")
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", recordPath(dir), err)
	}
	return r, nil
}

func (r record) write(dir string) error {
	r.Version = recordVersion
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return maybe.WriteFile(recordPath(dir), data, 0o600)
}

// leftovers is a folder with the record of each object that undeploy left in the cloud, so that the next deploy takes
// it back unasked.
type leftovers string

func (l leftovers) dir(object string) string {
	return filepath.Join(string(l), fmt.Sprintf("%x", sha256.Sum256([]byte(strings.ToLower(object)))))
}

func (l leftovers) add(object string, r *record) error {
	if err := os.MkdirAll(l.dir(object), 0o700); err != nil {
		return err
	}
	return r.write(l.dir(object))
}

func (l leftovers) find(object string) (*record, error) { return readRecord(l.dir(object)) }

func (l leftovers) drop(object string) error { return os.RemoveAll(l.dir(object)) }
