//go:build peers

package lifecycle

import (
	"fmt"
	"testing"

	"terraform.local/nubes/internal/sandbox"
)

// These need no peer, but take too long under the race detector.

func TestPeersAStackSurvivesFaultsOverTwentySeeds(t *testing.T) {
	t.Parallel()
	tests := map[string]func(*testing.T){}
	for seed := range uint64(20) {
		tests[fmt.Sprint(seed)] = func(t *testing.T) { weather(t, seed) }
	}
	together(t, tests)
}

func TestPeersAStackSurvivesFaultsUnderEachQuirk(t *testing.T) {
	t.Parallel()
	tests := map[string]func(*testing.T){}
	for i, quirk := range sandbox.Quirks() {
		tests[string(quirk)] = func(t *testing.T) { weather(t, uint64(100+i), quirk) }
	}
	together(t, tests)
}
