// Package acceptance tries the provider, and what it assumes of the API, on instances of the dummy service.
// The TestAcc tests need TF_ACC, and run on the stand that NUBES_API_ENDPOINT names. The others test the probes.
package acceptance

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"
	"time"

	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tftest"
)

const (
	dummyService = 1
	jobLimit     = 10 * time.Minute
)

type values map[string]string

// stand runs operations with no more than the API client, so that no recovery of the provider's hides what happens.
type stand struct {
	*deck.Client
	t *testing.T
	// ctx outlives the test, for the clean-up.
	ctx context.Context
	// prefix starts the name of every instance of this test, and of no other.
	prefix, realm string
	poll          time.Duration
}

func newStand(t *testing.T) *stand {
	t.Helper()
	if os.Getenv("TF_ACC") == "" {
		t.Skip("make testacc runs this")
	}
	config := deck.ConfigFromEnv()
	if strings.TrimSpace(config.Endpoint) == "" {
		t.Fatal("set NUBES_API_ENDPOINT: this suite never falls back on the production cloud")
	}
	return connect(t, config, time.Second)
}

func newSandbox(t *testing.T, quirks ...sandbox.Quirk) *stand {
	return connect(t, deck.Config{Endpoint: tftest.Sandbox(t, quirks...), Token: tftest.Token}, 10*time.Millisecond)
}

func connect(t *testing.T, config deck.Config, poll time.Duration) *stand {
	t.Helper()
	s := &stand{t: t, ctx: context.WithoutCancel(t.Context()), prefix: "tfacc-" + strings.ToLower(rand.Text()[:8]) + "-", realm: "dummy", poll: poll}
	var err error
	s.Client, err = deck.New(config)
	s.must(err)
	if realms, err := s.Realms(s.ctx, dummyService); len(realms) > 0 {
		s.realm = realms[0]
	} else if deck.Status(err) < 500 {
		s.must(err)
	}
	t.Cleanup(s.cleanUp)
	return s
}

func (s *stand) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// refused tells the platform's no from a failure, which ends the test.
func (s *stand) refused(err error) bool {
	s.t.Helper()
	if !deck.Refused(err) {
		s.must(err)
	}
	return err != nil
}

func (s *stand) waitUntil(what string, done func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(jobLimit); !done(); time.Sleep(s.poll) {
		if time.Now().After(deadline) {
			s.t.Fatalf("%s did not end within %s", what, jobLimit)
		}
	}
}

// idle reads an instance once no operation is under way.
func (s *stand) idle(uid string) (instance *deck.Instance) {
	s.t.Helper()
	s.waitUntil("the work on instance "+uid, func() bool {
		var err error
		instance, err = s.Instance(s.ctx, uid)
		s.must(err)
		return instance.Phase != deck.PhaseBusy
	})
	return instance
}

// fill posts the given values, and those that the form requires.
func (s *stand) fill(draft string, given values) {
	s.t.Helper()
	all := values{"durationMs": "0", "failAtStart": "false", "failInProgress": "false", "resourceRealm": s.realm, "arr": `["test"]`}
	maps.Copy(all, given)
	posted, err := s.PostedParams(s.ctx, draft)
	s.must(err)
	for _, field := range s.form(draft) {
		if value, ok := all[field.Code]; ok && posted[field.Code].Value == "" {
			s.must(s.PostParam(s.ctx, draft, field.ID, value))
		}
	}
}

func (s *stand) form(draft string) []deck.Field {
	s.t.Helper()
	fields, err := s.Form(s.ctx, draft)
	s.must(err)
	return fields
}

func (s *stand) start(draft string, given values) {
	s.t.Helper()
	s.fill(draft, given)
	if err := s.Run(s.ctx, draft); !deck.Uncertain(err) {
		s.must(err)
	}
}

// finish waits for a job's end, and returns the instance as the job left it.
func (s *stand) finish(draft string) *deck.Instance {
	s.t.Helper()
	var operation *deck.Operation
	s.waitUntil("operation "+draft, func() bool {
		var err error
		operation, err = s.Operation(s.ctx, draft)
		s.must(err)
		return operation.Finished
	})
	return s.idle(operation.InstanceUID)
}

// try runs an operation to its end, and reports whether the platform let it be drafted.
func (s *stand) try(uid, operation string, given values) bool {
	s.t.Helper()
	draft, err := s.Draft(s.ctx, uid, operation)
	if s.refused(err) {
		return false
	}
	s.start(draft, given)
	s.finish(draft)
	return true
}

// take returns the UUID of a new placeholder, or nothing if the name is refused.
func (s *stand) take(name string) string {
	s.t.Helper()
	uid, err := s.CreatePlaceholder(s.ctx, dummyService, name, "acceptance test")
	s.refused(err)
	return uid
}

func (s *stand) create(name string, given values, want deck.Phase) *deck.Instance {
	s.t.Helper()
	uid := s.take(s.prefix + name)
	if uid == "" || !s.try(uid, "create", given) {
		s.t.Fatalf("the stand refuses to create %s", s.prefix+name)
	}
	return s.want(uid, want)
}

func (s *stand) want(uid string, phase deck.Phase) *deck.Instance {
	s.t.Helper()
	instance := s.idle(uid)
	if instance.Phase != phase {
		s.t.Fatalf("unexpected status of %s", instance.Describe())
	}
	return instance
}

func (s *stand) own() (own []*deck.Instance) {
	s.t.Helper()
	all, err := s.Instances(s.ctx, deck.Filter{ServiceID: dummyService})
	s.must(err)
	for _, instance := range all {
		if strings.HasPrefix(strings.ToLower(instance.Name), s.prefix) {
			own = append(own, instance)
		}
	}
	return own
}

func (s *stand) cleanUp() {
	for _, instance := range s.own() {
		if s.idle(instance.UID).Phase == deck.PhaseNotCreated {
			if !s.refused(s.DeletePlaceholder(s.ctx, instance.UID)) {
				continue
			}
			s.try(instance.UID, "create", nil)
		}
		s.try(instance.UID, "delete", nil)
	}
	for _, instance := range s.own() {
		s.t.Logf("LEFT BEHIND: %s. Remove it in the web console.", instance.Describe())
	}
}

// lasting makes a job outlast the few requests that are sent meanwhile.
func (s *stand) lasting() values {
	return values{"durationMs": fmt.Sprint(max(5*s.poll, time.Second).Milliseconds())}
}
