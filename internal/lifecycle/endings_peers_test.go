//go:build peers

package lifecycle

import (
	"testing"

	"terraform.local/nubes/internal/sandbox"
)

func TestPeersEveryWayOnAfterAnInterruptionAtAnyRequest(t *testing.T) {
	t.Parallel()
	t.Run("usual", func(t *testing.T) { tellAll(t, stop{}) })
	t.Run("strict", func(t *testing.T) { tellAll(t, stop{writes: true, after: true}, strict...) })
	t.Run("blocking", func(t *testing.T) { tellAll(t, stop{writes: true, after: true}, sandbox.BlockingDrafts) })
	for _, quirk := range append(sandbox.Transients(), sandbox.Obstacles()...) {
		t.Run(string(quirk), func(t *testing.T) { tellAll(t, stop{writes: true, after: true}, quirk) })
	}
}
