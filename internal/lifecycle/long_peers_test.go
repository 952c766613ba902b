//go:build peers

package lifecycle

import (
	"encoding/json"
	"fmt"
	"testing"

	"terraform.local/nubes/internal/plan"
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

func TestPeersEveryTypeIsMadeAndDeletedUnderManyQuirksAtOnce(t *testing.T) {
	t.Parallel()
	for platform, quirks := range map[string][]sandbox.Quirk{
		"strict":    strict,
		"transient": sandbox.Transients(),
		"terse": {
			sandbox.TextValues, sandbox.OmittedSecrets, sandbox.HiddenSubresources, sandbox.BlankParts, sandbox.NoServiceID, sandbox.ActiveStatuses,
			sandbox.OtherVaultField, sandbox.OtherIDs, sandbox.BrokenForms, sandbox.OddStatuses, sandbox.FewOperations, sandbox.False500,
		},
	} {
		for _, kind := range services.ResourceTypes() {
			t.Run(platform+"/"+kind.Name, func(t *testing.T) {
				usually(t, func(w *world) {
					f, pr := exampleOf(kind), w.project()
					for _, b := range f {
						b.Policy = deleting
					}
					pr.settle(f)
					pr.settle(nil)
					for _, left := range w.alive("", "") {
						if plan.CanDelete(services.ResourceType(left.Service)) {
							w.t.Errorf("%s is %s after %v; the warnings: %q", left.Name, left.Status, left.Ran(), w.warnings)
						}
					}
				}, quirks...)
			})
		}
	}
}
