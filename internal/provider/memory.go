package provider

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/plan"
)

const (
	memoryKey     = "nubes"
	memoryVersion = 2
)

// memory is a resource's private state: what its attributes cannot say. State from the existing provider has none.
type memory struct {
	Version int `json:"version"`
	plan.Memory
	// Unsure lasts from version 1, which did not say which values were write-only, to the next update.
	Unsure bool `json:"unsure,omitempty"`
	// Additions lists what an overlay gave to the type.
	Additions []string `json:"additions,omitempty"`
}

// recall reads private state: a JSON object with each part in base64, as the plugin framework has it.
func (d *diagnostics) recall(private []byte) *memory {
	m := &memory{}
	var parts map[string][]byte
	if json.Unmarshal(private, &parts) != nil || parts[memoryKey] == nil {
		return m
	}
	if json.Unmarshal(parts[memoryKey], m) != nil || m.Version > memoryVersion {
		d.addError("State is from a newer release", "This resource was last written by a newer release of the provider. Upgrade to that release.", nil)
	}
	m.Unsure = m.Unsure || m.Version == 1 && !m.Imported
	return m
}

// private is the inverse of recall.
func (r *resource) private(remembered plan.Memory, unsure bool) []byte {
	// Plain data always encodes.
	part, _ := json.Marshal(memory{memoryVersion, remembered, unsure, r.Additions()})
	private, _ := json.Marshal(map[string][]byte{memoryKey: part})
	return private
}

// checkOverlay fails if the state has attributes that this run's catalog lacks, since the CLI would drop them without a word.
func (r *resource) checkOverlay(m *memory, diags *diagnostics) {
	lacking := slices.DeleteFunc(slices.Clone(m.Additions), func(name string) bool {
		return r.Params.Find(name) != nil || r.Kind == catalog.InstanceType && r.Service.Can(name)
	})
	if len(lacking) > 0 {
		diags.addError("Catalog overlay is missing", fmt.Sprintf("This resource was written with an overlay that adds %s. "+
			"Going on without it would drop those attributes from state. Set %s to that folder again, or upgrade to a release that has them built in.",
			strings.Join(lacking, ", "), catalog.DirVariable), nil)
	}
}
