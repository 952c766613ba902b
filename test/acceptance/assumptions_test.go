package acceptance

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/sandbox"
)

// findings say, for each quirk of the sandbox that was probed, whether a stand has it.
type findings map[sandbox.Quirk]bool

// A probe finds those quirks that it lists.
var probes = []struct {
	quirks []sandbox.Quirk
	run    func(*stand) findings
}{
	{[]sandbox.Quirk{"duplicate-names", "case-sensitive-names", "held-names"}, probeNames},
	{[]sandbox.Quirk{"no-placeholder-delete", "few-operations", "no-second-create"}, probePlaceholders},
	{[]sandbox.Quirk{"all-operations", "omitted-secrets"}, probeState},
	{[]sandbox.Quirk{"no-second-post", "blocking-drafts"}, probeDrafts},
	{[]sandbox.Quirk{"busy-conflict"}, probeBusyInstance},
}

func probeNames(s *stand) findings {
	first := s.create("name", nil, deck.PhaseRunning)
	found := findings{"duplicate-names": s.take(first.Name) != ""}
	if found["duplicate-names"] {
		return found
	}
	found["case-sensitive-names"] = s.take(strings.ToUpper(first.Name)) != ""
	s.try(first.UID, "delete", nil)
	found["held-names"] = s.take(s.want(first.UID, deck.PhaseDeleted).Name) == ""
	return found
}

func probePlaceholders(s *stand) findings {
	untouched := s.idle(s.take(s.prefix + "untouched"))
	failed := s.create("failed", values{"failInProgress": "true"}, deck.PhaseNotCreated)
	return findings{
		"few-operations":        len(untouched.Operations) == 0,
		"no-placeholder-delete": s.refused(s.DeletePlaceholder(s.ctx, untouched.UID)),
		"no-second-create":      !s.try(failed.UID, "create", nil),
	}
}

func probeState(s *stand) findings {
	const secret = "not-a-real-secret"
	instance := s.create("state", values{"mapExample": `{"subparam1":"a","subparam2":"b","secret":"` + secret + `"}`}, deck.PhaseRunning)
	shown := fmt.Sprint(instance.Params["mapExample"])
	if strings.Contains(shown, secret) {
		s.t.Log("this stand shows a sensitive parameter unmasked")
	}
	return findings{"all-operations": slices.Contains(instance.Operations, "resume"), "omitted-secrets": !strings.Contains(shown, "secret")}
}

func probeDrafts(s *stand) findings {
	uid := s.create("drafts", nil, deck.PhaseRunning).UID
	draft, err := s.Draft(s.ctx, uid, "modify")
	s.must(err)
	s.fill(draft, nil)
	fields := s.form(draft)
	duration := slices.IndexFunc(fields, func(field deck.Field) bool { return field.Code == "durationMs" })
	if duration < 0 {
		s.t.Fatal("the form of modify has no durationMs")
	}
	found := findings{"no-second-post": s.refused(s.PostParam(s.ctx, draft, fields[duration].ID, "1"))}
	_, err = s.Draft(s.ctx, uid, "reconcile")
	found["blocking-drafts"] = s.refused(err)
	s.start(draft, nil)
	s.finish(draft)
	return found
}

func probeBusyInstance(s *stand) findings {
	uid := s.create("busy", nil, deck.PhaseRunning).UID
	running, err := s.Draft(s.ctx, uid, "modify")
	s.must(err)
	s.start(running, s.lasting())
	waiting, err := s.Draft(s.ctx, uid, "reconcile")
	s.finish(running)
	if s.refused(err) {
		return findings{"busy-conflict": true}
	}
	s.start(waiting, nil) // an unused draft may block the clean-up
	s.finish(waiting)
	return findings{"busy-conflict": false}
}

// TestAccAssumptions passes on either side of each unknown, as the provider should. Its log is its result.
func TestAccAssumptions(t *testing.T) {
	t.Parallel()
	s, found := newStand(t), findings{}
	for _, probe := range probes {
		maps.Copy(found, probe.run(s))
	}
	command := []string{"nubes", "sandbox"}
	for _, quirk := range slices.Sorted(maps.Keys(found)) {
		t.Logf("%-5v %-22s %s", found[quirk], quirk, quirk.Effect())
		if found[quirk] {
			command = append(command, "--quirk", string(quirk))
		}
	}
	t.Log("To play this stand:", strings.Join(command, " "))
}

func TestProbesFindEachQuirkAndNoOther(t *testing.T) {
	t.Parallel()
	for _, probe := range probes {
		for _, quirk := range probe.quirks {
			t.Run(string(quirk), func(t *testing.T) {
				t.Parallel()
				found := probe.run(newSandbox(t, quirk))
				maps.DeleteFunc(found, func(_ sandbox.Quirk, has bool) bool { return !has })
				if !maps.Equal(found, findings{quirk: true}) {
					t.Errorf("found %v", found)
				}
			})
		}
	}
}

func TestCleanUpRemovesOnlyItsOwn(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, "no-placeholder-delete")
	s.create("running", nil, deck.PhaseRunning)
	s.take(s.prefix + "placeholder")
	foreign := s.take("tfacc-of-another-run")
	s.cleanUp()
	if left, err := s.Instances(s.ctx, deck.Filter{}); err != nil || len(left) != 1 || !strings.EqualFold(left[0].UID, foreign) {
		t.Errorf("left %v, %v", left, err)
	}
}
