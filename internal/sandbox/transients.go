package sandbox

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"time"
)

// This file holds the quirks that pass with time, or with another try.

const (
	defaultLag = 2500 * time.Millisecond
	// defaultOutage is as long as the existing provider bears 401s.
	defaultOutage = 14 * time.Second
)

func (s *Sandbox) lagTime() time.Duration { return cmp.Or(s.options.Lag, defaultLag) }

// lateRun is a run that has been answered and has not reached the job runner.
type lateRun struct {
	operation *operation
	due       time.Time
}

func (s *Sandbox) delayRun(op *operation) reply {
	s.lateRuns = append(s.lateRuns, lateRun{op, s.now().Add(s.lagTime())})
	if s.plays(False500, op.instance) {
		return false500()
	}
	return errorPage(http.StatusGatewayTimeout)
}

// startLateRuns gives each run its job, so that one which was sent twice runs twice.
func (s *Sandbox) startLateRuns() {
	s.lateRuns = slices.DeleteFunc(s.lateRuns, func(run lateRun) bool {
		op, inst := run.operation, run.operation.instance
		if s.now().Before(run.due) || inst.busy != nil {
			return false
		}
		if s.store.instance(inst.UID) == nil || s.refuseRun(inst, op.form) != nil {
			return true
		}
		if !op.isDraft() {
			op = s.store.newOperation(inst, op.form, s.now())
			op.Sent = maps.Clone(run.operation.Sent)
		}
		s.start(op)
		return true
	})
}

// rejects fails every other submission on an instance, so that one more try works, of this draft or of a new one.
func (s *Sandbox) rejects(op *operation) bool {
	inst := op.instance
	inst.rejected = s.plays(FailedSubmissions, inst) && !inst.rejected
	op.Rejected = inst.rejected
	s.store.touchOperation(op)
	return op.Rejected
}

func (s *Sandbox) withholdsVerdict(op *operation) bool {
	return s.plays(LateVerdict, op.instance) && s.now().Before(op.EndsAt.Add(s.lagTime()))
}

// staleState is what an instance showed before its last job.
type staleState struct {
	state
	until time.Time
}

func (s *Sandbox) holdBack(op *operation, before state) {
	if s.plays(LaggingParams, op.instance) && before.exists() {
		op.instance.stale = staleState{before, op.EndsAt.Add(s.lagTime())}
	}
}

// asShown returns the instance whose parameters and outputs a read sees.
func (s *Sandbox) asShown(inst *instance) *instance {
	if !s.plays(LaggingParams, inst) || !s.now().Before(inst.stale.until) {
		return inst
	}
	shown := *inst
	shown.state = inst.stale.state
	return &shown
}

// beginOutage starts the one spell of 401s that the quirk brings.
func (s *Sandbox) beginOutage() {
	if s.quirks[Passing401] && s.outageEnd.IsZero() {
		s.outageEnd = s.now().Add(cmp.Or(s.options.Lag, defaultOutage))
	}
}
