package sandbox_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform.local/nubes/internal/sandbox"
)

// outcome names what a client sees of one request.
func outcome(a answer, err error) string {
	switch {
	case err != nil && a.status != 0:
		return "cut short"
	case err != nil:
		return "dropped"
	case a.header.Get("Retry-After") != "":
		return fmt.Sprintf("%d after %s", a.status, a.header.Get("Retry-After"))
	case strings.HasPrefix(a.body, "<html>"):
		return fmt.Sprintf("%d page", a.status)
	default:
		return fmt.Sprint(a.status)
	}
}

func sortedKeys(set map[string]bool) string {
	return strings.Join(slices.Sorted(maps.Keys(set)), ", ")
}

func TestRunMeetsEveryFaultBeforeOrAfterItsEffect(t *testing.T) {
	c := start(t, sandbox.Options{Seed: 1, RetryAfter: 3 * time.Second})
	uid, seen := c.one("dummy"), map[string]bool{}
	for range 120 {
		c.SetFaults(0)
		op := c.postDraft(uid, "reconcile").want(201).location()
		before := len(c.truth(uid).Operations)
		c.SetFaults(1)
		name := outcome(c.try("POST", "/instanceOperations/"+op+"/run", nil))
		if len(c.truth(uid).Operations) > before {
			name += " but ran"
		}
		seen[name] = true
	}
	equal(t, "faults", sortedKeys(seen), "401, 424, 429 after 3, 500 but ran, 502 page, 503, 504, 504 page but ran, dropped, dropped but ran")
}

// outcomes makes reads, each on a new connection: net/http would repeat one that a used connection drops.
func outcomes(t *testing.T, options sandbox.Options, count int) (all []string) {
	c := start(t, options)
	c.header.Set("Connection", "close")
	for range count {
		all = append(all, outcome(c.try("GET", "/instances", nil)))
	}
	return all
}

func TestTheSeedChoosesTheFaultsAndTheShareTheirNumber(t *testing.T) {
	options := sandbox.Options{Faults: 0.2, Seed: 7}
	first, seen, failed := outcomes(t, options, 400), map[string]bool{}, 0
	for _, name := range first {
		seen[name] = true
		if name != "200" {
			failed++
		}
	}
	equal(t, "faults", sortedKeys(seen), "200, 401, 429 after 0, 502 page, 503, 504, 504 page, cut short, dropped")
	if failed < 60 || failed > 100 {
		t.Errorf("%d of 400 requests failed, want about 80", failed)
	}
	equal(t, "the same seed repeats", slices.Equal(first[:60], outcomes(t, options, 60)), true)
	options.Seed++
	equal(t, "another seed repeats", slices.Equal(first[:60], outcomes(t, options, 60)), false)
}

func TestAStatusLagsUnderFaults(t *testing.T) {
	c := start(t, sandbox.Options{Faults: 1})
	uid := c.one("dummy")
	c.must(c.Start(uid, "suspend", nil))
	equal(t, "the truth", c.truth(uid).Status, sandbox.Suspended)
	c.SetFaults(0)
	for _, shown := range []string{"running", "running", "suspended"} {
		c.instance(uid).is("explainedStatus", shown, "operationIsInProgress", "false")
	}
}

func TestFates(t *testing.T) {
	c := start(t, sandbox.Options{})
	uid := c.one("dummy")
	for _, fate := range []sandbox.Fate{sandbox.Fails, sandbox.FailsButWorks} {
		c.NextJob("suspend", fate)
		c.run(uid, "suspend", nil).failed("Jenkins")
		equal(t, "took effect", c.truth(uid).Status == sandbox.Suspended, fate == sandbox.FailsButWorks)
	}
	for fate, flag := range map[sandbox.Fate]string{sandbox.Hangs: "isPending", sandbox.Stalls: "isInProgress"} {
		c.must(c.SetStatus(uid, sandbox.Suspended))
		c.NextJob("resume", fate)
		op := c.run(uid, "resume", nil).text("instanceOperationUid")
		c.Advance(time.Hour)
		c.operation(op).is(flag, "true")
		c.Release()
		c.operation(op).succeeded()
		c.instance(uid).is("explainedStatus", "running")
	}
}

func TestSetStatus(t *testing.T) {
	c := start(t, sandbox.Options{})
	for status, shown := range map[sandbox.Status][]string{
		sandbox.NotCreated: {"isCreated", "false"},
		sandbox.Suspended:  {"state.isSuspended", "true"},
		sandbox.Deleted:    {"isDeleted", "true"},
		sandbox.Pending:    {"operationIsPending", "true"},
		sandbox.InProgress: {"operationIsInProgress", "true"},
		sandbox.Failed:     {"explainedStatus", "failed"},
	} {
		uid := c.console("dummy", nil)
		c.must(c.SetStatus(uid, status))
		c.instance(uid).is(shown...)
		c.must(c.SetStatus(uid, sandbox.Gone))
		c.get("/instances/" + uid).want(404)
	}
}
