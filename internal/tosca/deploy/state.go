package deploy

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/value"
)

// formatVersion is that of the stored state. Every later release must read every earlier one.
const formatVersion = 1

const stateFile = "instance.json"

// State is a model and how far its deployment has come.
type State struct {
	Version int          `json:"version"`
	Model   *model.Model `json:"model,omitempty"`
	// Progress holds the nodes that have begun.
	Progress map[string]*progress `json:"progress"`
	// Values holds the attributes that operations have stored, by entity and key.
	Values  map[string]map[string]any `json:"values"`
	Secrets value.Secrets             `json:"secrets"`
}

type progress struct {
	State string `json:"state"`
	Error string `json:"error,omitempty"`
	// Up says that the node has been through its whole lifecycle, and Running that it has not been stopped since.
	Up      bool `json:"up,omitempty"`
	Running bool `json:"running,omitempty"`
	// Steps holds the digest of each step that is done, or else begun or stale.
	Steps map[string]string `json:"steps"`
	// Linked holds the relationships whose operations have begun.
	Linked map[string]bool `json:"linked"`
	// Stop is the stop operation that goes with the start that ran.
	Stop *model.Operation `json:"stop,omitempty"`
	Made []made           `json:"made,omitempty"`
}

// The marks of a step that has to run.
const (
	begun = "begun"
	stale = "stale"
)

// made is what a declarative runner needs to destroy what a step made.
type made struct {
	Step   string         `json:"step"`
	Runner model.Runner   `json:"runner"`
	Bundle string         `json:"bundle,omitempty"`
	Entry  string         `json:"entry"`
	Inputs map[string]any `json:"inputs"`
	// Whole says that the step succeeded with these. A later attempt that fails does not displace them.
	Whole bool `json:"whole,omitempty"`
}

func newState() *State {
	return &State{formatVersion, &model.Model{}, map[string]*progress{}, map[string]map[string]any{}, value.Secrets{}}
}

// Read returns the state in a folder, which is empty if nothing was deployed there. It needs no lock.
func Read(dir string) (*State, error) {
	s, path := newState(), filepath.Join(dir, stateFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return nil, err
	}
	var head struct{ Version int }
	if err = json.Unmarshal(data, &head); err == nil && head.Version > formatVersion {
		return nil, fmt.Errorf("%s has format %d, and this release reads up to %d; use a later one", path, head.Version, formatVersion)
	} else if err == nil {
		err = value.Decode(data, s)
	}
	if err == nil && (head.Version < 1 || s.Model == nil || s.Progress == nil || s.Values == nil || s.Secrets == nil) {
		err = errors.New("a part is missing")
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged (%w); restore it from a copy, since it is the only record of the deployment", path, err)
	}
	return s, nil
}

// stateWriter encodes a model once, since that is most of the state and the same after every step.
type stateWriter struct {
	model   *model.Model
	encoded string
}

func (w *stateWriter) write(s State, dir string) error {
	if w.model != s.Model {
		w.model, w.encoded = s.Model, value.JSON(s.Model)
	}
	s.Model = nil
	text := strings.TrimSuffix(value.JSON(s), "}") + `,"model":` + w.encoded + "}\n"
	if err := maybe.WriteFile(filepath.Join(dir, stateFile), []byte(text), 0o600); err != nil {
		return fmt.Errorf("saving the instance model: %w", err)
	}
	return nil
}

// clone returns a state whose progress and values can be changed without changing this one's.
func (s *State) clone() *State {
	c := newState()
	c.Model, c.Secrets = s.Model, maps.Clone(s.Secrets)
	for id, p := range s.Progress {
		p := *p
		p.Steps, p.Linked, p.Made = maps.Clone(p.Steps), maps.Clone(p.Linked), slices.Clone(p.Made)
		c.Progress[id] = &p
	}
	for entity, values := range s.Values {
		c.Values[entity] = maps.Clone(values)
	}
	return c
}

// Empty reports whether nothing is deployed, nor waiting to be.
func (s *State) Empty() bool { return len(s.Model.Nodes)+len(s.Model.Outputs) == 0 }

// Substitutes returns the template that was chosen for each abstract node.
func (s *State) Substitutes() map[string]string {
	chosen := map[string]string{}
	for _, n := range s.Model.Nodes {
		if n.Substitute != nil {
			chosen[n.ID] = n.Substitute.Template
		}
	}
	return chosen
}

// environment is what an expression is evaluated in.
type environment struct {
	*State
	// pending holds the attributes that a previewed operation would have written.
	pending map[model.Cell]bool
	inputs  map[string]any
	dir     string
}

func (env environment) evaluate(e value.Expr) (value.Expr, error) {
	return e.Rewrite(func(call value.Expr) (value.Expr, error) {
		switch call.Function {
		case model.Attribute:
			cell := model.CellOf(call)
			if env.pending[cell] {
				return value.Expr{Function: value.Unknown}, nil
			}
			if p := env.Progress[cell.Entity]; p != nil && cell.Key == model.StateKey {
				return value.Const(p.State), nil
			}
			if v, stored := env.Values[cell.Entity][cell.Key]; stored {
				return value.Const(v), nil
			}
			return call.Args[2], nil
		case model.WorkflowInput:
			return value.Const(env.inputs[call.Args[0].Text()]), nil
		case model.ArtifactPath:
			return value.Const(filepath.Join(bundleDir(env.dir, call.Args[0].Text()), call.Args[1].Text())), nil
		}
		return value.Call(call.Function, call.Args...)
	})
}

func bundleDir(dir, digest string) string { return filepath.Join(dir, "artifacts", digest) }

// withMember returns a copy of a collection with a value at a path in it.
func withMember(collection any, path []string, v any) any {
	if len(path) == 0 {
		return v
	}
	list, isList := collection.([]any)
	if i, err := strconv.Atoi(path[0]); err == nil && (isList || collection == nil) && i >= 0 && i <= len(list) {
		list = slices.Clone(list)
		if i == len(list) {
			list = append(list, nil)
		}
		list[i] = withMember(list[i], path[1:], v)
		return list
	}
	members := map[string]any{}
	if old, isMap := collection.(map[string]any); isMap {
		maps.Copy(members, old)
	}
	members[path[0]] = withMember(members[path[0]], path[1:], v)
	return members
}
