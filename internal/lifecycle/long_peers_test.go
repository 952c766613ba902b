//go:build peers

package lifecycle

import (
	"encoding/json"
	"fmt"
	"testing"

	"terraform.local/nubes/internal/sandbox"
)

// These need no peer, but take too long for every run.

func TestPeersEveryWayOnAfterAnInterruptionAtAnyRequest(t *testing.T) {
	t.Parallel()
	t.Run("usual", func(t *testing.T) { tellAll(t, stop{}) })
	t.Run("strict", func(t *testing.T) { tellAll(t, stop{writes: true, after: true}, strict...) })
	for _, quirk := range append(sandbox.Transients(), sandbox.Obstacles()...) {
		t.Run(string(quirk), func(t *testing.T) { tellAll(t, stop{writes: true, after: true}, quirk) })
	}
}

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

func TestPeersAChangeOfOneValueChangesNoOther(t *testing.T) { changeOneValueOfEachService(t, 100, 30) }

func TestPeersNoDataGoesUnasked(t *testing.T) { removeAtRandomOften(t, 1000, 400) }

func TestPeersNoObjectIsForgottenWhenAFieldOfAnAnswerHasAnotherType(t *testing.T) {
	surviveDamage(t, nil, "planted", json.Number("7"), true, []any{}, map[string]any{"planted": "planted"})
}
