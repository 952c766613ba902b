package deploy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/google/renameio/v2/maybe"

	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/value"
)

// formatVersion is that of the stored state. Every later release must read every earlier one.
const formatVersion = 2

// stateFile holds a State. While a command runs, and after it was killed, a line for each change follows that.
const stateFile = "instance.json"

// change is what happened between two saves. A nil entry is a removal.
type change struct {
	// Of Steps and Linked, Progress holds only the entries that differ, with zero values for those that are gone.
	Progress map[string]*progress `json:"progress,omitempty"`
	// SameUndo holds the nodes of Progress whose undoRecord, which may be large, is left out since it is unchanged.
	SameUndo map[string]bool `json:"same_reversal,omitempty"`
	Values   attributes      `json:"values,omitempty"`
	Secrets  value.Secrets   `json:"secrets,omitempty"`
}

func (c change) applyTo(s *State) {
	for id, p := range c.Progress {
		if p == nil {
			delete(s.Progress, id)
			continue
		}
		if old := s.Progress[id]; old != nil {
			p.Steps, p.Linked = patch(old.Steps, p.Steps), patch(old.Linked, p.Linked)
			if c.SameUndo[id] {
				p.undoRecord = old.undoRecord
			}
		}
		s.Progress[id] = p
	}
	for entity, values := range c.Values {
		s.Values[entity] = values
		if values == nil {
			delete(s.Values, entity)
		}
	}
	maps.Copy(s.Secrets, c.Secrets)
}

func difference[V comparable](old, next map[string]V) map[string]V {
	var gone V
	differing := map[string]V{}
	for key := range old {
		if next[key] == gone {
			differing[key] = gone
		}
	}
	for key, v := range next {
		if old[key] != v {
			differing[key] = v
		}
	}
	return differing
}

func patch[V comparable](entries, differing map[string]V) map[string]V {
	var gone V
	for key, v := range differing {
		entries[key] = v
		if v == gone {
			delete(entries, key)
		}
	}
	return entries
}

// Read returns the state in a folder, which is empty if nothing was deployed there. It needs no lock.
func Read(dir string) (*State, error) {
	path := filepath.Join(dir, stateFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return newState(), nil
	} else if err != nil {
		return nil, err
	}
	var head struct{ Version int }
	decoder, s := json.NewDecoder(bytes.NewReader(data)), newState()
	if err = decoder.Decode(&head); err == nil && head.Version > formatVersion {
		return nil, fmt.Errorf("%s has format %d, and this release reads up to %d; use a later one", path, head.Version, formatVersion)
	} else if err == nil {
		err = value.Decode(data[:decoder.InputOffset()], s)
	}
	if err == nil && (head.Version < 1 || s.Model == nil || s.Progress == nil || s.Values == nil || s.Secrets == nil) {
		err = errors.New("a part is missing")
	}
	if err == nil {
		err = s.replay(data[decoder.InputOffset():])
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged (%w); restore it from a copy, since it is the only record of the deployment", path, err)
	}
	if s.Version == 1 {
		s.Model.Local = true
		s.addOrigins()
	}
	s.Version = formatVersion
	return s, nil
}

// replay applies changes, but for a last one whose writing was cut short.
func (s *State) replay(lines []byte) error {
	for line := range bytes.Lines(lines) {
		if len(bytes.TrimSpace(line)) == 0 || !bytes.HasSuffix(line, []byte("\n")) {
			continue
		}
		var c change
		if err := value.Decode(line, &c); err != nil {
			return err
		}
		c.applyTo(s)
	}
	return nil
}

// addOrigins gives a state of version 1 what it did not record, from the values that it has now.
func (s *State) addOrigins() {
	for _, n := range s.Model.Nodes {
		if p, create := s.Progress[n.ID], n.Operations[opCreate]; p != nil && isScript(create) && p.Steps[opCreate] != "" {
			p.Origin = s.originOf(n.ID, create)
		}
	}
}

// errSaving is the cause of a failure to write the state.
var errSaving = errors.New("saving the state")

// store keeps the state file up to date, at a cost that follows the changes rather than the size of the state.
type store struct {
	path string
	// file is open for more changes, if the last write succeeded. It holds model and saved.
	file  *os.File
	model *model.Model
	saved map[string]*progress
	// nodes, entities and secrets name what has changed since.
	nodes, entities map[string]bool
	secrets         value.Secrets
}

func newStore(dir string) *store {
	return &store{path: filepath.Join(dir, stateFile), nodes: map[string]bool{}, entities: map[string]bool{}, secrets: value.Secrets{}}
}

func (w *store) save(s *State) error {
	write := w.append
	if w.file == nil || w.model != s.Model {
		write = w.rewrite
	}
	err := write(s)
	w.nodes, w.entities, w.secrets = map[string]bool{}, map[string]bool{}, value.Secrets{}
	if err != nil {
		w.close()
		return fmt.Errorf("%w: %w", errSaving, err)
	}
	return nil
}

func (w *store) append(s *State) error {
	c := change{map[string]*progress{}, map[string]bool{}, attributes{}, w.secrets}
	for id := range w.nodes {
		p, old := s.Progress[id], w.saved[id]
		if p == nil {
			c.Progress[id] = nil
			delete(w.saved, id)
			continue
		}
		if old == nil {
			old = &progress{Steps: map[string]string{}, Linked: map[string]bool{}}
			w.saved[id] = old
		}
		differing := *p
		differing.Steps, differing.Linked = difference(old.Steps, p.Steps), difference(old.Linked, p.Linked)
		old.Steps, old.Linked = patch(old.Steps, differing.Steps), patch(old.Linked, differing.Linked)
		if reflect.DeepEqual(old.undoRecord, p.undoRecord) {
			differing.undoRecord, c.SameUndo[id] = undoRecord{}, true
		}
		old.undoRecord, old.Made = p.undoRecord, slices.Clone(p.Made)
		c.Progress[id] = &differing
	}
	for entity := range w.entities {
		c.Values[entity] = s.Values[entity]
	}
	if _, err := w.file.WriteString(value.JSON(c) + "\n"); err != nil {
		return err
	}
	return w.file.Sync()
}

func (w *store) rewrite(s *State) (err error) {
	w.close()
	if err := maybe.WriteFile(w.path, []byte(value.JSON(s)+"\n"), 0o600); err != nil {
		return err
	}
	w.model, w.saved = s.Model, make(map[string]*progress, len(s.Progress))
	for id, p := range s.Progress {
		w.saved[id] = p.clone()
	}
	w.file, err = os.OpenFile(w.path, os.O_WRONLY|os.O_APPEND, 0)
	return err
}

// finish leaves the file as plain JSON. Without room for that, the changes at its end are as good.
func (w *store) finish(s *State) error {
	defer w.close()
	if w.file != nil && w.model == s.Model && w.save(s) == nil {
		_ = w.rewrite(s)
		return nil
	}
	return w.rewrite(s)
}

func (w *store) close() {
	if w.file != nil {
		_ = w.file.Close() // every write was synced
		w.file = nil
	}
}
