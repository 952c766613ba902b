package deploy

import (
	"maps"
	"slices"

	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/value"
)

// State is a model and how far its deployment has come.
type State struct {
	Version int `json:"version"`
	// ID tells this deployment's folders on a host from those of others.
	ID    string       `json:"id,omitempty"`
	Model *model.Model `json:"model,omitempty"`
	// Progress holds the nodes that have begun.
	Progress map[string]*progress `json:"progress"`
	// Values holds the attributes that operations have stored.
	Values  attributes    `json:"values"`
	Secrets value.Secrets `json:"secrets"`
}

// attributes holds values by entity and key.
type attributes map[string]map[string]any

func (a attributes) set(cell model.Cell, v any) {
	if a[cell.Entity] == nil {
		a[cell.Entity] = map[string]any{}
	}
	a[cell.Entity][cell.Key] = v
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
	// Unshown is the step before which a deployment last stopped for a loss. A plan asks its runner even if it is new.
	Unshown string `json:"unshown,omitempty"`
	undoRecord
}

// undoRecord is what it takes to undo a node's work.
type undoRecord struct {
	// Stop is the stop operation that goes with the start that ran.
	Stop   *model.Operation `json:"stop,omitempty"`
	Made   []made           `json:"made,omitempty"`
	Origin *origin          `json:"origin,omitempty"`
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
	// Succeeded says that the step succeeded with these. A later attempt that fails does not displace them.
	Succeeded bool `json:"whole,omitempty"`
}

// origin is what a create script made its node from.
type origin struct {
	Inputs map[string]any `json:"inputs"`
	// Read holds the attributes of other nodes that it read. Its delete gets the same, to find what it made.
	Read attributes `json:"saw,omitempty"`
}

func newState() *State {
	return &State{Version: formatVersion, Model: &model.Model{}, Progress: map[string]*progress{}, Values: attributes{}, Secrets: value.Secrets{}}
}

func (p *progress) clone() *progress {
	c := *p
	c.Steps, c.Linked, c.Made = maps.Clone(p.Steps), maps.Clone(p.Linked), slices.Clone(p.Made)
	return &c
}

// madeBy returns the index in Made of a step, or -1.
func (p *progress) madeBy(key string) int {
	return slices.IndexFunc(p.Made, func(m made) bool { return m.Step == key })
}

// deleting reports whether the node's removal has begun.
func (p *progress) deleting() bool { return p.Steps[opDelete] != "" }

// touched reports whether anything has been done for the node.
func (p *progress) touched() bool { return len(p.Steps) > 0 || p.Up }

// created is false until something has been done for the node, and while its first create has not succeeded.
func (p *progress) created() bool {
	i := p.madeBy(opCreate)
	return p.touched() && (p.Steps[opCreate] != begun || len(p.Steps) > 1 || i >= 0 && p.Made[i].Succeeded)
}

// clone returns a state whose progress and values can be changed without changing this one's.
func (s *State) clone() *State {
	c := newState()
	c.Model, c.Secrets = s.Model, maps.Clone(s.Secrets)
	for id, p := range s.Progress {
		c.Progress[id] = p.clone()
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
