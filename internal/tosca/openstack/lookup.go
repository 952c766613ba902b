// Package openstack finds the flavor, image and networks that fit a standard Compute. Terraform's provider cannot: its
// data sources need an exact match, and do not tell what the cloud has.
package openstack

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2/maybe"

	"terraform.local/nubes/internal/tosca/runner"
	"terraform.local/nubes/internal/tosca/value"
)

// Lookup is a runner that only reads the cloud. It keeps to its choices for as long as the same is asked, so that a
// newer image or a new flavor does not touch a server.
type Lookup struct{}

// choice is something that the cloud has.
type choice struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// record is what a node asked for, and got.
type record struct {
	Version int        `json:"version"`
	Size    sizeWanted `json:"size"`
	System  osWanted   `json:"system"`
	Flavor  choice     `json:"flavor"`
	Image   image      `json:"image"`
	Network choice     `json:"network"`
	Pool    choice     `json:"pool"`
}

const recordVersion = 1

func recordPath(job runner.Job) string { return filepath.Join(job.Dir, "lookup.json") }

func readRecord(job runner.Job) (r record, err error) {
	data, err := os.ReadFile(recordPath(job))
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	} else if err == nil {
		err = json.Unmarshal(data, &r)
	}
	if err == nil && r.Version > recordVersion {
		err = errors.New("a later release wrote it; use that one")
	}
	if err != nil {
		return r, fmt.Errorf("reading %s: %w", recordPath(job), err)
	}
	return r, nil
}

func (r record) outputs() map[string]any {
	return map[string]any{"flavor_id": r.Flavor.ID, "image_id": r.Image.ID, "network_id": r.Network.ID, "pool_name": r.Pool.Name, "user": r.Image.user()}
}

// Plan implements runner.Planner.
func (Lookup) Plan(ctx context.Context, job runner.Job) (runner.Preview, error) {
	if job.New {
		return runner.Preview{Action: runner.Create}, nil
	}
	earlier, err := readRecord(job)
	if err != nil {
		return runner.Preview{}, err
	}
	has, err := readInventory(ctx)
	if err != nil {
		return runner.Preview{}, err
	}
	r, err := has.choose(job.Inputs, earlier)
	if err != nil {
		return runner.Preview{}, err
	}
	p := runner.Preview{Action: runner.None, Outputs: r.outputs(), Saved: r}
	for part, c := range map[string][2]choice{
		"flavor": {earlier.Flavor, r.Flavor}, "image": {earlier.Image.choice, r.Image.choice},
		"network": {earlier.Network, r.Network}, "pool": {earlier.Pool, r.Pool},
	} {
		if c[0].ID != c[1].ID {
			p.Action, p.Changes = runner.Update, append(p.Changes, fmt.Sprintf("%s: %s -> %s", part, cmp.Or(c[0].Name, "none"), cmp.Or(c[1].Name, "none")))
		}
	}
	slices.Sort(p.Changes)
	return p, nil
}

// Run implements runner.Runner, for a job that was planned.
func (Lookup) Run(_ context.Context, job runner.Job) (map[string]any, error) {
	r := job.Planned.Saved.(record)
	fmt.Fprintf(job.Log, "flavor %s, image %s, network %s\n", r.Flavor.Name, r.Image.Name, r.Network.Name)
	return r.outputs(), maybe.WriteFile(recordPath(job), []byte(value.JSON(r)), 0o600)
}
