//go:build peers

package lifecycle

import (
	"fmt"
	"testing"

	"terraform.local/nubes/internal/sandbox"
)

// These need no peer, but take too long for every run.

func TestPeersAStackSurvivesFaultsOverTwentySeeds(t *testing.T) {
	t.Parallel()
	for seed := range uint64(20) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { inWorld(t, sandbox.Options{Seed: seed}, weather) })
	}
}

func TestPeersAStackSurvivesFaultsUnderEachQuirk(t *testing.T) {
	t.Parallel()
	for i, quirk := range append(sandbox.Quirks(), sandbox.Transients()...) {
		t.Run(string(quirk), func(t *testing.T) {
			inWorld(t, sandbox.Options{Seed: uint64(100 + i), Quirks: []sandbox.Quirk{quirk}}, weather)
		})
	}
}
