package provider

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform.local/nubes/internal/catalog"
)

const (
	memoryKey     = "nubes"
	memoryVersion = 1
)

// memory is a resource's private state: what its attributes cannot say. State from the existing provider has none.
type memory struct {
	Version int `json:"version"`
	// OwnedSince is when the object entered this state.
	OwnedSince time.Time `json:"owned_since,omitzero"`
	// Imported lasts from an import to the first update. Until then, what the cloud does not show is recorded, not applied.
	Imported bool `json:"imported,omitempty"`
	// Foreign says that somebody else may have made the object, and given it secrets that we never saw.
	Foreign bool `json:"foreign,omitempty"`
	// Targets holds the UUID behind each reference that is spelt as a name, which saves a request at every refresh.
	Targets map[string]target `json:"targets,omitempty"`
	// Claimed lists the shared lists whose value came from the configuration, not from the cloud.
	Claimed []string `json:"claimed,omitempty"`
	// Generated lists the passwords that the configuration did not give.
	Generated []string `json:"generated,omitempty"`
	// Additions lists what an overlay gave to the type.
	Additions []string `json:"additions,omitempty"`
}

type target struct {
	Name string `json:"name"`
	UID  string `json:"uid"`
}

type privateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

func recall(ctx context.Context, private privateState, diags *diag.Diagnostics) *memory {
	stored, faults := private.GetKey(ctx, memoryKey)
	diags.Append(faults...)
	recalled := &memory{}
	if len(stored) > 0 && (json.Unmarshal(stored, recalled) != nil || recalled.Version > memoryVersion) {
		diags.AddError("State is from a newer release", "This resource was last written by a newer release of the provider. Upgrade to that release.")
	}
	return recalled
}

func (m *memory) store(ctx context.Context, private privateState, additions []string, diags *diag.Diagnostics) {
	m.Version, m.Additions = memoryVersion, additions
	if m.OwnedSince.IsZero() {
		m.OwnedSince = time.Now().UTC()
	}
	stored, _ := json.Marshal(m) // plain data always encodes
	diags.Append(private.SetKey(ctx, memoryKey, stored)...)
}

func (m *memory) noteTarget(path, name, uid string) {
	if !catalog.IsUUID(name) && catalog.IsUUID(uid) {
		if m.Targets == nil {
			m.Targets = map[string]target{}
		}
		m.Targets[path] = target{name, uid}
	}
}

// checkOverlay fails if the state has attributes that this run's catalog lacks, since the CLI would drop them without a word.
func (m *memory) checkOverlay(has func(name string) bool, diags *diag.Diagnostics) {
	if lacking := slices.DeleteFunc(slices.Clone(m.Additions), has); len(lacking) > 0 {
		diags.AddError("Catalog overlay is missing", fmt.Sprintf("This resource was written with an overlay that adds %s. "+
			"Going on without it would drop those attributes from state. Set %s to that folder again, or upgrade to a release that has them built in.",
			strings.Join(lacking, ", "), catalog.DirVariable))
	}
}
