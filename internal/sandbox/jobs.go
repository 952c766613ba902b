package sandbox

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"terraform.local/nubes/internal/spec"
)

// A Fate is what befalls a job, whatever its values.
type Fate string

// The fates of a job.
const (
	// Fails changes nothing and reports failure.
	Fails Fate = "fails"
	// FailsButWorks takes effect and reports failure.
	FailsButWorks Fate = "fails but works"
	// Hangs stays pending, and Stalls stays in progress, until Release.
	Hangs  Fate = "hangs"
	Stalls Fate = "stalls"
)

type plannedFate struct {
	operation string
	fate      Fate
}

var stageTitles = []string{"Подготовка", "Заполнение данных", "Запись в Vault", "Запись в CMDB"}

const (
	stagePrepare = 1
	stageFill    = 2
	stageVault   = 3
	stageRecord  = 4

	// A job is pending for this part of its time.
	pendingShare = 5
	abandonAfter = 30 * time.Second
	longestSleep = 365 * 24 * time.Hour
)

var errServiceDeleted = errors.New("Услуга удалена")

// refuseRun says why the operation cannot run on the instance as it now stands.
func (s *Sandbox) refuseRun(inst *instance, f *form) error {
	if !f.availableIn(inst.Phase) {
		return fmt.Errorf("Operation %q is not available for an instance in status %q", f.Name, inst.Phase)
	}
	if f.Name == opCreate && s.quirks[NoSecondCreate] && inst.hasRun() {
		return errors.New(`Operation "create" has already been run on this instance`)
	}
	return nil
}

// submit hands a draft to the job runner.
func (s *Sandbox) submit(op *operation) {
	now, svc := s.now(), op.form.service
	c := s.propose(op.instance, op.form, op.Sent)
	if i := slices.IndexFunc(s.fates, func(p plannedFate) bool { return p.operation == op.Name }); i >= 0 {
		op.Fate = s.fates[i].fate
		s.fates = slices.Delete(s.fates, i, i+1)
	} else if c.eval(svc.Hangs) == true {
		op.Fate = Hangs
	}
	op.SubmittedAt, op.polledAt = now, now
	if op.Fate != Hangs {
		op.StartsAt = now.Add(s.options.JobTime / pendingShare)
	}
	if op.Fate != Hangs && op.Fate != Stalls {
		millis, _ := strconv.ParseInt(text(c.eval(svc.SleepMillis)), 10, 64)
		op.EndsAt = now.Add(s.options.JobTime + time.Duration(min(millis, longestSleep.Milliseconds()))*time.Millisecond)
	}
	op.instance.busy = op
	s.jobs = append(s.jobs, op)
	s.store.touchOperation(op)
}

// start submits a draft, and returns the operation that the answer to its run names.
func (s *Sandbox) start(op *operation) *operation {
	s.submit(op)
	if op.Name == opDelete {
		return s.followUp(op)
	}
	return op
}

// followUp is the operation that the platform adds to a delete. It always fails.
func (s *Sandbox) followUp(deletion *operation) *operation {
	op := s.store.newOperation(deletion.instance, deletion.form, s.now())
	op.Cause, op.SubmittedAt = deletion.UID, deletion.SubmittedAt
	return op
}

func (s *Sandbox) finishDueJobs() {
	s.startLateRuns()
	now := s.now()
	var due []*operation
	s.jobs = slices.DeleteFunc(s.jobs, func(op *operation) bool {
		if op.EndsAt.IsZero() || now.Before(op.EndsAt) {
			return false
		}
		due = append(due, op)
		return true
	})
	slices.SortStableFunc(due, func(a, b *operation) int { return a.EndsAt.Compare(b.EndsAt) })
	for _, op := range due {
		before := op.instance.state
		stage, err := s.work(op)
		s.finish(op, stage, err)
		s.holdBack(op, before)
		if op.instance.Phase != before.Phase {
			s.maybeLag(op.instance, before.Phase)
		}
	}
}

// work does the job, and returns the stage at which it failed and why.
func (s *Sandbox) work(op *operation) (int, error) {
	if op.Fate == Fails {
		return stageFill, errors.New("Jenkins job failed: ошибка выполнения")
	}
	if s.quirks[AbandonedJobs] && !op.polledAt.IsZero() && op.EndsAt.Sub(op.polledAt) > abandonAfter {
		return stageFill, errors.New("Jenkins job aborted: nobody is waiting for it")
	}
	// The instance may have gone with its parent in the meantime.
	if op.instance.Phase == Deleted {
		return stagePrepare, errServiceDeleted
	}
	c := s.propose(op.instance, op.form, op.Sent)
	if err := c.check(); err != nil {
		return stagePrepare, err
	}
	if stage, _ := strconv.Atoi(text(c.eval(op.form.service.FailsAt))); stage > 0 {
		stage = min(stage, stageVault)
		if stage == stageVault {
			written := op.instance.state
			written.Vault = c.secrets()
			s.store.setState(op.instance, written)
		}
		return stage, fmt.Errorf("Аварийное завершение (the job aborted) at stage %d, %q", stage, stageTitles[stage-1])
	}
	c.distort()
	c.commit()

	lies := op.Fate == FailsButWorks ||
		s.plays(FalseFailures, op.instance) && (op.Name == opDelete || op.form.Kind == spec.KindSubresource)
	switch {
	case lies && op.Name == opDelete:
		return stageRecord, errServiceDeleted
	case lies:
		return stageRecord, errors.New("Jenkins job failed: timeout while reporting the result")
	default:
		return 0, nil
	}
}

func (s *Sandbox) finish(op *operation, stage int, err error) {
	op.Finished, op.FailedStage, op.instance.busy = true, stage, nil
	if err != nil {
		op.Error = err.Error()
	}
	s.store.touchOperation(op)
	for _, added := range op.instance.operations {
		if added.Cause != op.UID {
			continue
		}
		added.StartsAt, added.EndsAt, added.Finished = op.EndsAt, op.EndsAt, true
		added.Error, added.FailedStage = op.Error, stagePrepare
		if op.instance.Phase == Deleted {
			added.Error = errServiceDeleted.Error()
		}
		s.store.touchOperation(added)
	}
}
