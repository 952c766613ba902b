package nubes

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/plan"
)

const (
	recordVersion = 2
	// recordPattern matches the records in a state folder.
	recordPattern = "work/*/*/nubes.json"
)

// record is the file that says what a node owns in the cloud. Its UID, that of the instance or the parent, is empty
// until it owns anything. Version 1 has no field after Values.
type record struct {
	Version  int            `json:"version"`
	Endpoint string         `json:"endpoint"`
	UID      string         `json:"uid"`
	Name     string         `json:"name"`
	Values   catalog.Values `json:"values"`

	Type   string      `json:"type,omitempty"`
	Policy plan.Policy `json:"policy,omitzero"`
	Memory plan.Memory `json:"memory,omitzero"`
	// Outputs holds a digest of each output as it was last returned.
	Outputs map[string]string `json:"outputs,omitempty"`
	// Attempts are the creates that were begun, and not seen to succeed.
	Attempts []attempt `json:"attempts,omitempty"`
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

// set replaces what the node owns.
func (r *record) set(owned *plan.Record) {
	r.Type, r.Endpoint, r.UID, r.Name = owned.Type.Name, owned.Cloud.Endpoint, owned.UID, owned.Name
	r.Values, r.Policy, r.Memory = owned.Values.Texts(), owned.Policy, owned.Memory
}

// owned returns what the node owns, or nil. What version 1 does not say, it left to the node's inputs.
func (r *record) owned(inputs *plan.Desired) (*plan.Record, error) {
	t := inputs.Type
	switch {
	case r.UID == "":
		return nil, nil
	case r.Type == "":
		return r.upgraded(inputs), nil
	case r.Type != t.Name:
		return nil, fmt.Errorf("the node was deployed as a %s, and cannot become a %s; give it another name to have a new one made", r.Type, t.Name)
	}
	return &plan.Record{Type: t, UID: r.UID, Name: r.Name, Values: plan.ValuesOf(r.Values), Policy: r.Policy, Memory: r.Memory}, nil
}

// upgraded reads version 1, which holds only the values that the user wrote, and those made up for a subresource.
func (r *record) upgraded(inputs *plan.Desired) *plan.Record {
	t := inputs.Type
	owned := &plan.Record{
		Type: t, UID: r.UID, Values: plan.ValuesOf(r.Values), Policy: inputs.Policy,
		Memory: plan.Memory{Foreign: inputs.Adopt, Cloud: plan.Cloud{Endpoint: r.Endpoint}},
	}
	if t.Kind == catalog.InstanceType {
		owned.Name = r.Name
		for _, leaf := range t.Service.DeleteParams().Leaves() {
			owned.Values[leaf.Path] = inputs.Values[leaf.Path]
		}
	}
	for _, leaf := range t.Params.Leaves() {
		if !owned.Values[leaf.Path].IsKnown() {
			continue
		}
		if leaf.Shared {
			owned.Claimed = append(owned.Claimed, leaf.Path)
		}
		if leaf.Repeated || leaf.OpensAccess {
			owned.Written = append(owned.Written, leaf.Path)
		}
		if leaf.Generate && !inputs.Values[leaf.Path].IsKnown() {
			owned.Generated = append(owned.Generated, leaf.Name)
		}
	}
	return owned
}

// Instances lists the UUIDs of those that the deployment in a state folder manages.
// Version 1 does not tell an instance from an object in it, so its parents count too.
func Instances(stateDir string, services *catalog.Catalog) (uids []string, err error) {
	paths, _ := fs.Glob(os.DirFS(stateDir), recordPattern) // the pattern is well formed
	for _, path := range paths {
		r, err := readRecord(filepath.Join(stateDir, filepath.Dir(path)))
		if err != nil {
			return nil, err
		}
		if t := services.ResourceType(r.Type); r.UID != "" && (t == nil || t.Kind == catalog.InstanceType) {
			uids = append(uids, r.UID)
		}
	}
	return uids, nil
}
